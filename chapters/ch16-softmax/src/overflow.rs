//! Softmax by its formula and in the stable form, on rows that are short enough to follow by hand.
//!
//! `cargo run --release -p ch16-softmax -- overflow`

use anyhow::Result;
use common::{Lab, Table};

use crate::reference::{self, MASKED, check_softmax};
use crate::softmax::{Softmax, Version};

const COLUMNS: usize = 3;
const ROWS: [[f32; COLUMNS]; 5] = [
    [1.0, 2.0, 3.0],
    [101.0, 102.0, 103.0],
    [-203.0, -202.0, -201.0],
    [1.0, MASKED, 3.0],
    [MASKED, MASKED, MASKED],
];

pub fn run(lab: &mut Lab) -> Result<()> {
    let (context, stream, logits) = (lab.context(), lab.stream(), ROWS.as_flattened());
    let naive = Softmax::new(&context, Version::Naive, COLUMNS)?.of(&stream, logits)?;
    let stable = Softmax::new(&context, Version::Thread, COLUMNS)?.of(&stream, logits)?;

    let expected = reference::softmax(logits, COLUMNS);
    check_softmax(lab, "softmax_thread", &stable, &expected);
    check_softmax(lab, "softmax_naive", &naive[..COLUMNS], &expected[..COLUMNS]);
    let far_from_zero = &naive[COLUMNS..3 * COLUMNS];
    lab.check("the formula fails far from 0", far_from_zero.iter().all(|p| p.is_nan()));

    let mut table = Table::new(["logits", "softmax_naive", "softmax_thread"]);
    for ((row, naive), stable) in ROWS.iter().zip(naive.chunks(COLUMNS)).zip(stable.chunks(COLUMNS))
    {
        table.row([format!("{row:.0?}"), format!("{naive:.3?}"), format!("{stable:.3?}")]);
    }
    println!("{table}");
    Ok(())
}
