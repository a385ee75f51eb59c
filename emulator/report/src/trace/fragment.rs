//! Which lane holds which element of a matrix.

/// A matrix in the registers of a warp.
///
/// It is cut into tiles of eight rows, which are numbered downwards and then across. Four
/// neighbouring lanes share each row of a tile, and each of them holds a `run` of its elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    /// What it is to its instruction: `A`, `B`, `sums`, `matrix 0`.
    pub name: String,
    /// The number of its first row, if it is a part of something larger.
    pub top: u32,
    /// Its rows and its columns.
    pub shape: [u32; 2],
    /// The bits of an element.
    pub bits: u32,
    /// How many neighbouring elements a lane holds.
    pub run: u32,
    /// If so, a tile has eight columns, and the lanes share those.
    pub is_transposed: bool,
}

impl Fragment {
    /// The rows and the columns of a tile.
    pub fn tile(&self) -> [u32; 2] {
        if self.is_transposed { [4 * self.run, 8] } else { [8, 4 * self.run] }
    }

    /// The lane that holds an element, and which of its registers does, counted from 0.
    pub fn holder(&self, row: u32, column: u32) -> [u32; 2] {
        let [height, width] = self.tile();
        let tile = column / width * (self.shape[0] / height) + row / height;
        let [line, along] = match self.is_transposed {
            false => [row % height, column % width],
            true => [column % width, row % height],
        };
        let index = tile * self.run + along % self.run;
        [4 * line + along / self.run, index / (32 / self.bits).max(1)]
    }
}
