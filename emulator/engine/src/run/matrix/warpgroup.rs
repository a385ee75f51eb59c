//! `wgmma`: a product that four warps share, and that goes on while they do.
//!
//! Each warp has 16 rows of it. The checks hear of its reads at the start and again at the wait, since
//! they may come at any time between. The work itself is left until [`late`](super::late).

use super::Matrix;
use crate::isa::{Fragment, WARPGROUP};
use crate::kernel::Fault;
use crate::layout::SharedAddress;
use crate::program::{Agent, Factor, Site, Start, Touch};
use crate::registers::{FULL, LANES};
use crate::run::Context;
use crate::state::{Flow, PendingProduct, Pieces, Source, Stop};
use crate::tensor_map::Swizzle;

/// Beyond this many, a warp's products end unasked: a loop that never waits must not fill the host.
const MAX_PENDING: usize = 256;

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
        let offset = line / 8 * down
            + line % 8 * width
            + (byte >> width.ilog2()) * across
            + (byte & (width - 1));
        self.swizzle.apply((self.start + offset).wrapping_sub(shift)).wrapping_add(shift)
    }
}

impl Context<'_> {
    pub(super) fn start_product(&mut self, start: &Start) -> Flow {
        let &Start { product, factors: [ref a, ref b], ref touch, is_negated, .. } = start;
        let first_row = self.warp.id.index % WARPGROUP * product.a.rows;
        let (left, a) = self.factor(a, product.a, first_row as u64, touch)?;
        let agent = if first_row == 0 { Agent::AsyncReadStart } else { Agent::AsyncReadJoin };
        let (right, b) = self.factor(b, product.b, 0, &Touch { agent, ..*touch })?;
        let mut sums =
            match self.agreed(touch.site, start.accumulates, "whether to keep the sums")? {
                0 => Matrix::new(product.c, vec![[0; LANES]; product.c.slices()]),
                _ => {
                    // One product may add to the sums of another without waiting for it.
                    start
                        .sums
                        .registers
                        .iter()
                        .for_each(|&it| self.warp.undefined.land(it, |_| true));
                    self.gather(&start.sums)
                }
            };
        if self.warp.products.lacks_fence(&sums.slices[0]) {
            self.core.observer.product_unfenced(self.grid, self.warp, touch.site);
        }
        self.follow_product(touch.site, &product, [&a, &b], &mut sums);

        let pending = PendingProduct {
            site: touch.site,
            number: self.warp.products.next_number(),
            group: self.warp.products.groups.open(0),
            product,
            factors: [left, right],
            is_negated,
            sums: std::mem::take(&mut sums.slices),
            is_done: false,
        };
        sums.slices.extend((0..pending.sums.len()).map(|index| pending.stand_in(index)));
        self.deal(&start.sums, &sums);
        self.warp.products.pending.push(pending);
        if self.warp.products.pending.len() > MAX_PENDING {
            self.wait_for_products(None)
        } else {
            Ok(())
        }
    }

    /// A left factor from its row `first` on, or a right one. The matrix has only its taints.
    fn factor(
        &mut self,
        factor: &Factor,
        fragment: Fragment,
        first: u64,
        touch: &Touch,
    ) -> Flow<(Source, Matrix)> {
        let (descriptor, is_transposed) = match *factor {
            Factor::Held(ref held) => {
                held.registers.iter().for_each(|&register| self.use_early(register, false));
                let mut matrix = self.gather(held);
                return Ok((Source::Held(std::mem::take(&mut matrix.slices)), matrix));
            }
            Factor::Described { descriptor, is_transposed } => (descriptor, is_transposed),
        };
        let it = Descriptor::decode(self.agreed(touch.site, descriptor, "a descriptor")?);
        // A descriptor has no room for the number of the variable that it points into.
        let variable = self.grid.shared.iter().rposition(|bytes| bytes.start as u64 <= it.start);
        let variable = SharedAddress { rank: None, variable: variable.unwrap_or(0), offset: 0 };
        let (width, variable) = (it.swizzle.width(), u64::from(variable.encode()));
        if !is_transposed && it.swizzle != Swizzle::NONE && it.start % width + 32 > width {
            return Err(self.misaligned_descriptor(touch.site, &it));
        }

        let are_rows = fragment.is_transposed == is_transposed;
        let [first_line, first_byte] = if is_transposed { [0, 2 * first] } else { [first, 0] };
        let touch = Touch { swizzle: Some(it.swizzle), ..*touch };
        if it.base == 0 {
            self.core.observer.tile_named(self.grid, self.warp, &touch, variable + it.start);
        }
        let pieces = Pieces::new(touch, fragment, are_rows, |line, byte| {
            variable + it.locate(is_transposed, first_line + line, first_byte + byte)
        });
        let matrix = self.read_pieces(&pieces, &mut |_, _| {})?;
        Ok((Source::Shared(pieces), matrix))
    }

    /// Ends all products, or those in committed groups but for the `spared` newest.
    pub(super) fn wait_for_products(&mut self, spared: Option<u32>) -> Flow {
        let groups = self.warp.products.groups;
        let is_due = |group| groups.is_due(0, group, spared);
        let count = self.warp.products.pending.partition_point(|it| is_due(it.group));
        self.warp.undefined.land_all(is_due);
        self.core.observer.warp_synchronised(self.warp, FULL);
        let ended = self.deliver_products(count);
        for factor in ended.iter().flat_map(|it| &it.factors) {
            if let Source::Shared(pieces) = factor
                && pieces.touch.agent == Agent::AsyncReadStart
                && self.core.observer.checks_races()
            {
                let touch = Touch { agent: Agent::AsyncReadEnd, ..pieces.touch };
                self.access_all(&touch, &pieces.addresses, &mut |_, _| {})?;
            }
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
