use regions::Offload;

use crate::prelude::*;

pub fn hoist_region(
    t: &mut Trial,
    answer: fn(&Lab, &Offload, &[f32], &mut [f32]) -> Result<()>,
) -> Result<()> {
    let acc = Offload::new(t.lab.stream());
    for n in [6, 1000, 33, 1] {
        let (x, before) = (t.values::<f32>(n), t.values::<f32>(n));
        let mut y = before.clone();
        t.given(&[("x", &x), ("y", &y)]);
        let loops = acc.activity().launches;
        t.observe(|lab| answer(lab, &acc, &x, &mut y))?;
        t.expect("y", &y, (0..n).map(|i| before[i] + 10.0 * x[i]))?;
        t.expect_eq("arrays left on the device", acc.present_count(), 0)?;
        t.made_by("axpy_loop", 4 * n)?;
        t.require(
            acc.activity().launches > loops,
            "the parallel loops no longer go through `acc`",
        )?;
        t.budget(Cost::Copies, 3)?;
    }
    Ok(())
}

type Reporting = fn(&Lab, &Offload, &[f32], &mut [f32]) -> Result<Vec<f32>>;

pub fn progress_report(t: &mut Trial, answer: Reporting) -> Result<()> {
    let acc = Offload::new(t.lab.stream());
    for n in [6, 1000, 1] {
        let (x, mut y) = (t.values::<f32>(n), t.values::<f32>(n));
        let before = y.clone();
        let after = |turns: f32, i: usize| before[i] + turns * x[i];
        t.given(&[("x", &x), ("y", &y)]);
        let notes = t.observe(|lab| answer(lab, &acc, &x, &mut y))?;
        t.expect("notes", &notes, [1.0, 2.0, 3.0].map(|turns| after(turns, 0)))?;
        t.expect("y", &y, (0..n).map(|i| after(3.0, i)))?;
        t.made_by("axpy_loop", 3 * n)?;
        t.at_least(Cost::Downloads, 3, "the notes were not fetched from the device")?;
        t.budget(Cost::Uploads, 2)?;
    }
    Ok(())
}
