//! Holds a kernel's output, so that it appears in the same order on any number of processors.

use std::io::Write;

/// What `printf` has written, with the block that wrote each piece.
#[derive(Default)]
pub struct Output {
    pieces: Vec<(u64, Vec<u8>)>,
    len: usize,
}

impl Output {
    /// Past this many bytes, output no longer waits to be put in the order of the blocks.
    const HELD: usize = 8 << 20;

    pub fn push(&mut self, block: u64, text: Vec<u8>) {
        self.len += text.len() + size_of::<(u64, Vec<u8>)>();
        self.pieces.push((block, text));
        if self.len > Self::HELD {
            std::mem::take(self).print();
        }
    }

    pub fn append(&mut self, other: Self) {
        self.pieces.extend(other.pieces);
    }

    pub fn print(mut self) {
        self.pieces.sort_by_key(|&(block, _)| block);
        let text: Vec<u8> = self.pieces.into_iter().flat_map(|(_, text)| text).collect();
        if !text.is_empty() {
            // Like C's `printf`, a kernel's carries on when nobody is reading.
            let mut stdout = std::io::stdout();
            _ = stdout.write_all(&text).and_then(|()| stdout.flush());
        }
    }
}
