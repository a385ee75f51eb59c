use crate::prelude::*;

type Entries = Vec<(u32, u32, f32)>;
type Csr = (Vec<u32>, Vec<u32>, Vec<f32>);

/// A matrix with up to `most` entries in a row, and some rows empty. If the number of rows is
/// even, the first and the last are among those.
fn sparse(t: &mut Trial, rows: usize, columns: usize, most: usize) -> Csr {
    let (mut starts, mut places) = (vec![0], Vec::new());
    for (row, length) in t.values::<u32>(rows).into_iter().enumerate() {
        let mut chosen = t.permutation(columns);
        let is_empty = row % 5 == 3 || (rows.is_multiple_of(2) && (row == 0 || row == rows - 1));
        chosen.truncate(if is_empty { 0 } else { 1 + length as usize % most });
        chosen.sort();
        places.extend(chosen);
        starts.push(places.len() as u32);
    }
    let values = t.values(places.len());
    (starts, places, values)
}

pub fn to_csr(t: &mut Trial, answer: fn(u32, Entries) -> Csr) -> Result<()> {
    for (rows, width) in [(4, 3), (1, 1), (69, 45)] {
        let (starts, columns, values) = sparse(t, rows, width, 6);
        let row_of = |k| starts.partition_point(|&start| start <= k) as u32 - 1;
        let entry = |k| (row_of(k), columns[k as usize], values[k as usize]);
        let got = answer(rows as u32, t.permutation(values.len()).into_iter().map(entry).collect());
        t.expect("starts", &got.0, starts)?;
        t.expect("columns", &got.1, columns)?;
        t.expect("values", &got.2, values)?;
    }
    let (_, columns, values) = answer(2, vec![(1, 0, 0.0), (0, 3_000_000, 1.0), (0, 65_535, 1.0)]);
    t.expect("columns, in a very wide matrix", &columns, [65_535, 3_000_000, 0])?;
    t.expect("values, of which one is zero", &values, [1.0, 1.0, 0.0])?;
    let (starts, ..) = answer(5, vec![(2, 0, 0.0)]);
    t.expect("starts, when only row 2 of 5 has an entry", &starts, [0, 0, 0, 1, 1, 1])?;
    t.expect("starts, with no entries", &answer(2, Vec::new()).0, [0, 0, 0])
}

pub fn sparse_product(t: &mut Trial) -> Result<()> {
    let short = RAGGED_2D.into_iter().chain([(1000, 20)]).map(|(rows, width)| (rows, width, 9));
    for (rows, width, most) in short.chain([(64, 90, 80)]) {
        let (starts, columns, values) = sparse(t, rows, width, most);
        let (starts, columns, values) = (t.upload(starts)?, t.upload(columns)?, t.upload(values)?);
        let (x, y) = (t.random::<f32>(width)?, t.output::<f32>(rows)?);
        t.launch(cover(rows, 32), &[&y, &starts, &columns, &values, &x, &rows])?;
        let term = |k| values[k as usize] * x[columns[k as usize] as usize];
        t.expect("y", &y, starts.windows(2).map(|row| (row[0]..row[1]).map(term).sum()))?;
        t.in_parallel((2 * FEW_STEPS).max(10 * most))?;
    }
    Ok(())
}
