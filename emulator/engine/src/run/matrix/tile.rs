//! Matrices on their way between memory and a warp.
//!
//! Each lane moves one piece of a row or a column at a time, and eight neighbouring lanes take the
//! same piece of eight of them. That is how the hardware meets the banks of shared memory.

use super::Matrix;
use crate::isa::{Fragment, Lines, Slice};
use crate::kernel::Fault;
use crate::program::{Agent, Tile, Touch};
use crate::ptx::Space;
use crate::registers::{FULL, LANES, Mask, each_lane, lanes};
use crate::run::access::requests;
use crate::run::{Cells, Context};
use crate::state::{Flow, Origin, Pieces, Stop, Taint};

impl Pieces {
    /// The lines of the matrix in memory `are_rows`, or else columns. `locate` finds a byte of a line.
    pub(super) fn new(
        touch: Touch,
        fragment: Fragment,
        are_rows: bool,
        locate: impl Fn(u64, u64) -> u64,
    ) -> Self {
        let lines = if are_rows { fragment.rows } else { fragment.columns };
        let each = fragment.slices() * size_of::<Slice>() / touch.size / lines;
        // No lanes move the pieces of a `wgmma`, and the checks are quicker with neighbours in turn.
        let strides = if touch.agent == Agent::Thread { [1, lines] } else { [each, 1] };
        let mut addresses = vec![0; lines * each];
        for along in 0..each {
            for line in 0..lines {
                addresses[line * strides[0] + along * strides[1]] =
                    locate(line as u64, (along * touch.size) as u64);
            }
        }
        Self { touch, fragment, are_rows, addresses, strides }
    }

    /// The place in the matrix of each element of one piece.
    fn places(&self, piece: usize) -> impl Iterator<Item = usize> + use<> {
        let Fragment { element, rows, columns, .. } = self.fragment;
        let ([lines, len], [across, along]) = match self.are_rows {
            true => ([rows, columns], [columns, 1]),
            false => ([columns, rows], [1, columns]),
        };
        let count = 8 * self.touch.size / element.bits();
        let first = piece / self.strides[0] % lines * across
            + piece / self.strides[1] % (len / count) * count * along;
        (0..count).map(move |index| first + index * along)
    }

    /// The matrix, from the `bits` of the piece of each number.
    pub(super) fn assemble(&self, bits: impl Fn(usize) -> u128) -> Vec<Slice> {
        let Fragment { element, rows, columns, is_transposed, .. } = self.fragment;
        // Eight pieces of 16-bit elements are just what one register holds.
        if element.bits() == 16 {
            let mut slices = Vec::with_capacity(self.fragment.slices());
            for across in 0..columns / 8 {
                for down in 0..rows / 8 {
                    let [group, along] =
                        if self.are_rows { [down, across] } else { [across, down] };
                    let mut slice = [0; LANES];
                    for (line, words) in (8 * group..).zip(slice.as_chunks_mut::<4>().0) {
                        let piece = bits(line * self.strides[0] + along * self.strides[1]);
                        *words = [0, 32, 64, 96].map(|shift| (piece >> shift) as u32);
                    }
                    slices.push(if self.are_rows == is_transposed {
                        transposed(&slice)
                    } else {
                        slice
                    });
                }
            }
            return slices;
        }
        let mut values = vec![0; rows * columns];
        for piece in 0..self.addresses.len() {
            let bits = bits(piece);
            for (index, place) in self.places(piece).enumerate() {
                values[place] = (bits >> (index * element.bits())) as u64 & element.mask();
            }
        }
        self.fragment.pack(&values)
    }
}

/// The transpose of 8 × 8 elements of 16 bits.
pub fn transposed(slice: &Slice) -> Slice {
    each_lane(|lane| {
        let (first, shift) = (lane % 4 * 8 + lane / 8, lane / 4 % 2 * 16);
        slice[first] >> shift & 0xFFFF | slice[first + 4] >> shift << 16
    })
}

impl Context<'_> {
    pub(super) fn load_tile(&mut self, tile: &Tile) -> Flow {
        let pieces = self.pieces_of(tile)?;
        // The warp moves a tile as one, so none of its lanes can be early or late for that.
        self.core.observer.warp_synchronised(self.warp, FULL);
        let mut bits = vec![0; pieces.addresses.len()];
        let matrix = self.read_pieces(&pieces, &mut |first, cells| {
            lanes(cells.lanes).for_each(|lane| bits[first + lane] = cells.load_all(lane));
        })?;
        self.core.observer.warp_synchronised(self.warp, FULL);
        self.deal(&tile.held, &Matrix { slices: pieces.assemble(|piece| bits[piece]), ..matrix });
        Ok(())
    }

    pub(super) fn store_tile(&mut self, tile: &Tile) -> Flow {
        let (pieces, matrix) = (self.pieces_of(tile)?, self.gather(&tile.held));
        // Sums from beyond the edge of the data may be staged in shared memory, and left there.
        let is_shared = pieces.touch.space_at(pieces.addresses[0]) == Space::Shared;
        let may_stage = |it: &Taint| is_shared && matches!(it.origin, Origin::Unwritten(_));
        if let Some(taint) = matrix.taints.iter().flatten().find(|taint| !may_stage(taint)) {
            self.report_undefined(taint.origin, tile.touch.site, 0);
        }
        let (values, bits) =
            (matrix.fragment.unpack(&matrix.slices), matrix.fragment.element.bits());
        self.core.observer.warp_synchronised(self.warp, FULL);
        for (first, mask, addresses) in requests(&pieces.addresses) {
            for lane in lanes(mask).filter(|_| !matrix.taints.is_empty()) {
                for (index, place) in pieces.places(first + lane).enumerate() {
                    if let Some(taint) = matrix.taint_at(place).filter(may_stage) {
                        let bytes = index * bits / 8..(index + 1) * bits / 8;
                        self.warp.undefined.blanks.extend(bytes.map(|byte| (lane, byte)));
                        self.warp.undefined.blanks_origin = Some(taint.origin);
                    }
                }
            }
            self.access(&pieces.touch, mask, &addresses, &mut |_, cells| {
                let mut changed = 0;
                for lane in lanes(cells.lanes) {
                    let elements = pieces.places(first + lane).enumerate();
                    let piece: u128 =
                        elements.map(|(at, place)| u128::from(values[place]) << (at * bits)).sum();
                    for index in 0..pieces.touch.size / 8 {
                        let word = (piece >> (64 * index)) as u64;
                        changed |= Mask::from(cells.store(lane, index, 8, word)) << lane;
                    }
                }
                changed
            })?;
            self.warp.undefined.forget_blanks();
        }
        self.core.observer.warp_synchronised(self.warp, FULL);
        Ok(())
    }

    /// Shows each request to `take`, with the number of its first piece. The matrix that it returns
    /// has only taints, and no values.
    pub(super) fn read_pieces(
        &mut self,
        pieces: &Pieces,
        take: &mut dyn FnMut(usize, &Cells),
    ) -> Flow<Matrix> {
        let mut matrix = Matrix::new(pieces.fragment, Vec::new());
        self.core.charge_pieces(pieces.addresses.len());
        for (first, mask, addresses) in requests(&pieces.addresses) {
            self.access(&pieces.touch, mask, &addresses, &mut |_, cells| {
                take(first, cells);
                0
            })?;
            while let Some((part, lane, taint)) = self.warp.undefined.loaded.pop() {
                // The init check sees a piece as eight parts at most.
                let places = Vec::from_iter(pieces.places(first + lane));
                let each = places.len() / usize::from(pieces.touch.elements);
                places[part * each..][..each].iter().for_each(|&place| matrix.taint(place, taint));
            }
        }
        Ok(matrix)
    }

    fn pieces_of(&self, tile: &Tile) -> Flow<Pieces> {
        let &Tile { ref held, lines, address, stride, touch } = tile;
        let (fragment, starts) = (held.fragment, self.addresses(address, touch.space));
        if lines == Lines::RowPerLane {
            if let Some(&start) =
                starts[..fragment.rows].iter().find(|start| !start.is_multiple_of(16))
            {
                return Err(self.misaligned_tile(&touch, start, 0));
            }
            return Ok(Pieces::new(touch, fragment, true, |row, _| starts[row as usize]));
        }
        self.agreed(touch.site, address.base, "a tile's address")?;
        let stride = self.agreed(touch.site, stride, "a tile's stride")?
            * fragment.element.bits() as u64
            / 8;
        if !(starts[0] | stride).is_multiple_of(touch.size as u64) {
            return Err(self.misaligned_tile(&touch, starts[0], stride));
        }
        Ok(Pieces::new(touch, fragment, lines == Lines::Rows, |line, byte| {
            starts[0].wrapping_add(line * stride + byte)
        }))
    }

    #[cold]
    fn misaligned_tile(&self, touch: &Touch, start: u64, stride: u64) -> Box<Stop> {
        let (size, noun) = (touch.size as u64, touch.action.noun());
        let note = match start % size {
            0 => format!("its stride is {stride} bytes, which is no multiple of {size}"),
            excess => format!("the address of a row is {excess} past a multiple of {size}"),
        };
        let finding = self.misuse(&format!("misaligned {noun} of a tile"), touch.site, FULL, "moves it here")
            .note(note)
            .help("start a tile at a multiple of 32 bytes, and pad its rows to a multiple of 16 bytes");
        Stop::new(Fault::MisalignedAddress, finding)
    }
}
