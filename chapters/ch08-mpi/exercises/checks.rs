use crate::prelude::*;

pub fn choose_device(t: &mut Trial, answer: fn(&[&str], usize, usize) -> usize) -> Result<()> {
    for (hosts, devices, expected) in [
        ("a a b b", 2, vec![0, 1, 0, 1]),
        ("a b a b", 2, vec![0, 0, 1, 1]),
        ("b a a c a b a", 3, vec![0, 0, 1, 0, 2, 1, 0]),
        ("a a a", 1, vec![0, 0, 0]),
        ("n1 n10 n2 n10 n1 n1 n2 n1 n1 n10", 4, vec![0, 0, 0, 1, 1, 2, 1, 3, 0, 2]),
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
    for [rows, width, ranks] in [[2, 3, 2], [13, 11, 4], [1, 1, 1], [5, 33, 3], [67, 41, 6]] {
        let nx = ranks * width;
        let (slab, messages) = (t.random::<f32>(rows * nx)?, t.output(rows * nx)?);
        t.launch(cover((nx, rows), (32, 8)), &[&messages, &slab, &rows, &width, &ranks])?;
        let column = |x| slab.iter().skip(x).step_by(nx).copied();
        t.expect("messages", &messages, (0..nx).flat_map(column))?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}
