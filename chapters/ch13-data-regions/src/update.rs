//! Inside a region the two copies drift apart, until an update refreshes one from the other.
//!
//! `cargo run -p ch13-data-regions -- update`

use anyhow::Result;
use common::{Lab, Table};
use kernels::ch13::LOOPS;
use regions::{Error, Offload};

use crate::{N, fresh};

/// The device writes case 1. The host writes case 2 and may upload it, then writes case 3 and may
/// download over it. Gives what the host is left with.
fn round_trip(lab: &Lab, acc: &Offload, upload: bool, download: bool) -> Result<Vec<f32>> {
    let fill = lab.kernel(LOOPS, "fill")?;
    let mut a = [0f32; N];
    let mut a = acc.create(&mut a)?;
    // SAFETY: `fill` writes N elements.
    unsafe { acc.parallel_loop(&fill, N, (&mut a[..], fresh(1)[0], 1f32)) }?;

    a.copy_from_slice(&fresh(2));
    acc.when(upload).update_device(&a)?;
    a.copy_from_slice(&fresh(3));
    acc.when(download).update_host(&mut a)?;
    Ok(a.to_vec())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let acc = Offload::new(lab.stream());
    let mut table = Table::new(["upload", "download", "a[0]", "whose value"]);
    for (upload, download, case, whose) in [
        (true, true, 2, "the uploaded one"),
        (false, true, 1, "the device's older one"),
        (true, false, 3, "the host's own"),
    ] {
        let a = round_trip(lab, &acc, upload, download)?;
        table.row([upload.to_string(), download.to_string(), a[0].to_string(), whose.into()]);
        lab.check_all(format!("a with upload {upload} and download {download}"), &a, fresh(case));
    }
    println!("{table}");

    let mut absent = fresh(4);
    lab.check_eq("uploading absent data", acc.update_device(&absent), Err(Error::Absent));
    lab.check_eq("downloading absent data", acc.update_host(&mut absent), Err(Error::Absent));
    Ok(())
}
