use crate::prelude::*;

pub fn choose_device(t: &mut Trial, answer: fn(&[&str], usize, usize) -> usize) -> Result<()> {
    for (hosts, devices, expected) in [
        ("a a b b", 2, vec![0, 1, 0, 1]),
        ("a b a b", 2, vec![0, 0, 1, 1]),
        ("b a a c a b a", 3, vec![0, 0, 1, 0, 2, 1, 0]),
        ("a a a", 1, vec![0, 0, 0]),
    ] {
        let hosts: Vec<_> = hosts.split(' ').collect();
        let got = (0..hosts.len()).map(|rank| answer(&hosts, rank, devices)).collect();
        t.expect_eq(
            format!("the choices on {hosts:?} with {devices} devices each"),
            got,
            expected,
        )?;
    }
    Ok(())
}

pub fn pack_messages(t: &mut Trial) -> Result<()> {
    for [rows, width, ranks] in [[13, 11, 4], [1, 1, 1], [5, 33, 3]] {
        let nx = ranks * width;
        let (slab, messages) = (t.random::<f32>(rows * nx)?, t.output(rows * nx)?);
        t.launch(cover((nx, rows), (32, 8)), &[&messages, &slab, &rows, &width, &ranks])?;
        let column = |x| slab.iter().skip(x).step_by(nx).copied();
        t.expect("messages", &messages, (0..nx).flat_map(column))?;
    }
    Ok(())
}
