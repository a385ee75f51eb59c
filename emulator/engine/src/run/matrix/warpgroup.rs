//! `wgmma`: a product that four warps share, and that goes on while they do.
//!
//! Each warp works out its 16 rows at once. Until it waits for them, the sums count as undefined,
//! and the factors in shared memory as being read.

use super::Matrix;
use super::tile::Pieces;
use crate::isa::{Fragment, WARPGROUP};
use crate::kernel::Fault;
use crate::layout::SharedAddress;
use crate::program::{Factor, Site, Start, Touch};
use crate::registers::FULL;
use crate::run::Context;
use crate::state::{Flow, Origin, Severity, Stop, Taint};
use crate::tensor_map::Swizzle;

/// How a factor lies in shared memory, as rows of 16 bytes or of the swizzle's width.
struct Descriptor {
    start: u64,
    /// The bytes from one group of eight rows to the next, in either direction.
    leading: u64,
    stride: u64,
    /// The row of 128 bytes at which the swizzle's pattern starts.
    base: u64,
    swizzle: Swizzle,
}

impl Descriptor {
    fn decode(bits: u64) -> Self {
        let [start, leading, stride] = [0, 16, 32].map(|shift| (bits >> shift & 0x3FFF) << 4);
        let swizzle = Swizzle::of([16, 128, 64, 32][(bits >> 62) as usize]);
        Self { start, leading, stride, base: bits >> 49 & 7, swizzle }
    }

    /// The offset in shared memory of a `byte` of one `line`. A line goes into one sum, and is 32
    /// bytes long. If the factor `is_transposed`, it has an element for each sum instead.
    fn locate(&self, is_transposed: bool, line: u64, byte: u64) -> u64 {
        let (width, shift) = (self.swizzle.width(), 128 * self.base);
        let [down, across] = match is_transposed && self.swizzle == Swizzle::NONE {
            true => [self.leading, self.stride],
            false => [self.stride, self.leading],
        };
        let offset = line / 8 * down + line % 8 * width + byte / width * across + byte % width;
        self.swizzle.apply((self.start + offset).wrapping_sub(shift)).wrapping_add(shift)
    }
}

impl Context<'_> {
    pub(super) fn sources_of(&mut self, start: &Start) -> Flow<[Matrix; 3]> {
        let Start { product, factors: [a, b], touch, .. } = start;
        let first_row = self.warp.id.index % WARPGROUP * product.a.rows;
        let mut a = self.factor(a, product.a, first_row as u64, touch)?;
        let b = self.factor(b, product.b, 0, touch)?;
        if start.is_negated {
            let sign = 1 << (product.a.element.bits() - 1);
            a.values.iter_mut().for_each(|value| *value ^= sign);
        }
        if self.agreed(touch.site, start.accumulates, "whether to keep the sums")? == 0 {
            return Ok([a, b, Matrix::zero(product.c)]);
        }
        // One product may add to the sums of another without waiting for it.
        for &register in &start.sums.registers {
            self.warp.undefined.land(register, |_| true);
        }
        Ok([a, b, self.gather(&start.sums)])
    }

    /// A left factor from its row `first` on, or a right one.
    fn factor(
        &mut self,
        factor: &Factor,
        fragment: Fragment,
        first: u64,
        touch: &Touch,
    ) -> Flow<Matrix> {
        let (descriptor, is_transposed) = match *factor {
            Factor::Held(ref held) => return Ok(self.gather(held)),
            Factor::Described { descriptor, is_transposed } => (descriptor, is_transposed),
        };
        let it = Descriptor::decode(self.agreed(touch.site, descriptor, "a descriptor")?);
        // A descriptor has no room for the number of the variable that it points into.
        let variable = self.grid.shared.iter().rposition(|bytes| bytes.start as u64 <= it.start);
        let variable = SharedAddress { rank: None, variable: variable.unwrap_or(0), offset: 0 };
        let width = it.swizzle.width();
        if !is_transposed && it.swizzle != Swizzle::NONE && it.start % width + 32 > width {
            return Err(self.misaligned_descriptor(touch.site, &it));
        }

        let are_rows = fragment.is_transposed == is_transposed;
        let [first_line, first_byte] = if is_transposed { [0, 2 * first] } else { [first, 0] };
        let touch = Touch { swizzle: Some(it.swizzle), ..*touch };
        let pieces = Pieces::new(touch, fragment, are_rows, &|line, byte| {
            let offset = it.locate(is_transposed, first_line + line, first_byte + byte);
            u64::from(variable.encode()) + offset
        });
        let mut matrix = Matrix::zero(fragment);
        self.read_pieces(&pieces, &mut matrix)?;
        if self.core.observer.checks_races() {
            self.warp.products.push(0, (touch, pieces.addresses));
        }
        Ok(matrix)
    }

    pub(super) fn deal_in_flight(&mut self, start: &Start, sums: &Matrix) {
        self.deal(&start.sums, sums);
        if self.core.observer.checks_sync() {
            let (site, group) = (start.touch.site, self.warp.products.groups.open(0));
            let origin = Origin::InFlight { site, group, read: None };
            let taint = Taint { bits: u32::MAX.into(), origin, severity: Severity::Copied };
            for &register in &start.sums.registers {
                self.warp.undefined.taint_the_rest(register, taint);
            }
        }
    }

    pub(super) fn wait_for_products(&mut self, spared: u32) -> Flow {
        let groups = self.warp.products.groups;
        self.warp.undefined.land_all(|group| groups.is_due(0, group, Some(spared)));
        for (touch, addresses) in self.warp.products.take_due(FULL, Some(spared)) {
            let touch = Touch { agent: crate::program::Agent::Returner, ..touch };
            self.access_all(&touch, &addresses, &mut |_, _| {})?;
        }
        Ok(())
    }

    #[cold]
    fn misaligned_descriptor(&self, site: Site, it: &Descriptor) -> Box<Stop> {
        let width = it.swizzle.width();
        let finding = self.misuse("a misaligned descriptor", site, FULL, "uses it here")
            .note(format!(
                "it starts {} bytes into a swizzled row of {width}, so the 32 bytes that are read of each row run into the next",
                it.start % width
            ))
            .help("align the tile to 1024 bytes, and move the descriptor along its rows by 32 bytes for each product");
        Stop::new(Fault::MisalignedAddress, finding)
    }
}
