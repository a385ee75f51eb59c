//! Rows of 50,257 logits, read three times, twice and once, beside PyTorch.
//!
//! `cargo run --release -p ch16-softmax -- softmax-tuned`

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, Sizes};
use tensors::{Input, PyTorch, normal};

use crate::reference::{self, check_softmax};
use crate::rows::check_hard_rows;
use crate::softmax::{CLUSTER_COLUMNS, Softmax, Version};

/// The vocabulary of the language model GPT-2.
const COLUMNS: usize = 50_257;
const PEER: &str = "torch.softmax";

/// The versions that this GPU can run on such rows, from the first to the most tuned.
fn load_versions(lab: &mut Lab) -> Result<Vec<(Version, Softmax)>> {
    let mut loaded = Vec::new();
    for version in [Version::Block, Version::Online, Version::Shared, Version::Cluster] {
        let softmax = Softmax::new(&lab.context(), version, COLUMNS);
        loaded.extend(lab.unless_skipped(version.name(), softmax)?.map(|it| (version, it)));
    }
    Ok(loaded)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    // The hard rows take as much room as twelve more.
    lab.needs(|rows| Bytes {
        host: 12 * (rows + 12) * COLUMNS,
        device: 16 * (rows + 12) * COLUMNS,
    });
    let rows = lab.size(Sizes { gpu: 4096, emulator: 4, max: 1 << 14 })?;
    let (stream, versions) = (lab.stream(), load_versions(lab)?);

    let logits = normal(3, rows * COLUMNS);
    let expected = reference::softmax(&logits, COLUMNS);
    for (version, softmax) in &versions {
        let longest = if matches!(version, Version::Cluster) { CLUSTER_COLUMNS } else { 2053 };
        for columns in [3, longest - 1, longest] {
            check_hard_rows(lab, *version, columns)?;
        }
        check_softmax(lab, version.name(), &softmax.of(&stream, &logits)?, &expected);
    }

    let (logits_dev, mut out_dev) =
        (stream.clone_htod(&logits)?, stream.alloc_zeros(logits.len())?);
    let mut comparison = Comparison::default();
    let ((last, tuned), steps) = versions.split_last().expect("two versions run on every GPU");
    for (version, softmax) in steps {
        let role = if matches!(version, Version::Block) { Role::First } else { Role::Step };
        comparison.time(lab, role, version.name(), || {
            softmax.launch(&stream, &logits_dev, &mut out_dev)
        })?;
    }

    let tuned = || tuned.launch(&stream, &logits_dev, &mut out_dev);
    let inputs = [Input::new(&logits, &[rows, COLUMNS])];
    match PyTorch::peer(lab, &mut comparison, (PEER, include_str!("softmax.py")), &inputs) {
        Some((mut peer, output)) => {
            check_softmax(lab, PEER, &output, &expected);
            comparison.time_in_turn_with(lab, (last.name(), tuned), (PEER, || peer.time()))?;
        }
        None => comparison.time(lab, Role::Tuned, last.name(), tuned)?,
    }
    println!("{rows} x {COLUMNS} f32");
    comparison.report(lab, Some(2 * size_of_val(&logits[..])))
}
