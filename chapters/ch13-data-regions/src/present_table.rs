//! Watches the present table as regions begin, nest and end.
//!
//! `cargo run -p ch13-data-regions -- present-table`

use anyhow::Result;
use common::{Lab, Table};
use kernels::ch13::LOOPS;
use regions::{Error, Offload};

use crate::{N, fresh};

/// a goes in; b is first under a false condition, and then comes out.
fn nested_regions(lab: &mut Lab, acc: &Offload) -> Result<()> {
    let assign = lab.kernel(LOOPS, "assign")?;
    let (a, mut b) = (fresh(1), fresh(2));

    let mut table = Table::new(["where", "a", "b"]);
    let mut look = |place: &str, a: &[f32], b: &[f32], expected: [bool; 2]| {
        let present = [a, b].map(|array| acc.is_present(array));
        let [a, b] = present.map(|is| if is { "present" } else { "absent" });
        table.row([place, a, b]);
        lab.check_eq(format!("a and b present {place}"), present, expected);
    };

    look("before", &a, &b, [false, false]);
    {
        let a = acc.copy_in(&a)?;
        look("in copy_in(a)", &a, &b, [true, false]);
        {
            let mut b = acc.when(false).copy_out(&mut b)?;
            look("in when(false).copy_out(b)", &a, &b, [true, false]);
            {
                let mut b = acc.copy_out(&mut b)?;
                look("in copy_out(b)", &a, &b, [true, true]);
                // SAFETY: `assign` reads N elements of the first array and writes N of the second.
                unsafe { acc.parallel_loop(&assign, N, (&a[..], &mut b[..])) }?;
            }
            look("after copy_out(b)", &a, &b, [true, false]);
        }
    }
    look("after", &a, &b, [false, false]);

    println!("{table}");
    lab.check_all("b", &b, a);
    let activity = acc.activity();
    lab.check_eq("uploads and downloads", [activity.uploads, activity.downloads], [1, 1]);
    Ok(())
}

fn entering_twice(lab: &mut Lab, acc: &Offload) -> Result<()> {
    let (mut a, uploads) = (fresh(3), acc.activity().uploads);
    acc.when(false).enter_copy_in(&a)?;
    lab.check("a false condition enters nothing", !acc.is_present(&a));

    acc.enter_copy_in(&a)?;
    a.copy_from_slice(&fresh(4));
    acc.enter_copy_in(&a)?;
    lab.check_eq("uploads for two entries", acc.activity().uploads - uploads, 1);

    acc.when(false).exit_delete(&a)?;
    acc.exit_copy_out(&mut a)?;
    lab.check("one exit leaves the array present", acc.is_present(&a));
    lab.check_all("a after one exit", &a, fresh(4));
    acc.exit_copy_out(&mut a)?;
    lab.check("the second exit leaves it absent", !acc.is_present(&a));
    lab.check_all("a after both exits", &a, fresh(3));
    lab.check_eq("a third exit", acc.exit_delete(&a), Err(Error::Absent));
    Ok(())
}

fn parts_of_an_array(lab: &mut Lab, acc: &Offload) -> Result<()> {
    let a = fresh(5);
    lab.check_eq("`present` on absent data", acc.present(&a).err(), Some(Error::Absent));

    let front = acc.copy_in(&a[..16])?;
    let middle = acc.present(&front[4..12])?;
    let middle_on_device = acc.stream().clone_dtoh(&acc.use_device(&middle)?)?;
    lab.check_all("the device's copy of a sub-range", &middle_on_device, &a[4..12]);
    lab.check("the rest of the array is absent", !acc.is_present(&a[16..]));
    lab.check_eq("a clause on all of it", acc.copy_in(&a).err(), Some(Error::PartlyPresent));
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let acc = Offload::new(lab.stream());
    nested_regions(lab, &acc)?;
    entering_twice(lab, &acc)?;
    parts_of_an_array(lab, &acc)?;
    lab.check_eq("arrays left in the table", acc.present_count(), 0);
    lab.check_eq("bytes left allocated", acc.activity().allocated_bytes, 0);
    Ok(())
}
