use crate::prelude::*;

pub fn turn_tiles(t: &mut Trial) -> Result<()> {
    for (nx, ny) in RAGGED_2D.into_iter().chain([(96, 64)]) {
        let (input, out) = (t.random::<f32>(nx * ny)?, t.output(nx * ny)?);
        t.launch(cover((nx, ny), (32, 32)), &[&out, &input, &nx, &ny])?;
        t.expect("out", &out, (0..nx * ny).map(|i| input[i % ny * nx + i / ny]))?;
        t.in_parallel(64)?;
    }
    t.budget(Cost::Sectors, 1700)
}

pub fn spread_banks(t: &mut Trial) -> Result<()> {
    turn_tiles(t)?;
    t.budget(Cost::BankConflicts, 0)
}
