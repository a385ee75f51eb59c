use crate::prelude::*;

pub fn four_at_once(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([4102]) {
        let (input, out) = (t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n.div_ceil(4), 128), &[&out, &input, &n])?;
        t.expect_within(0.0, "out", &out, input.to_vec())?;
    }
    t.budget(Cost::Requests, 90)
}

pub fn odd_and_even(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([2048]) {
        let a = t.random::<f32>(n)?;
        t.launch(cover(n, 128), &[&a, &n])?;
        t.expect("a", &a, (0..n).map(|i| if i % 2 == 0 { a[i].sin() } else { a[i].exp() }))?;
    }
    t.budget(Cost::DivergentBranches, 4)
}

pub fn still_in_flight(t: &mut Trial) -> Result<()> {
    for n in [640, 128] {
        let (input, out) = (t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n, 128), &[&out, &input])?;
        t.expect("out", &out, input.chunks(128).flat_map(|part| part.iter().rev().copied()))?;
    }
    Ok(())
}
