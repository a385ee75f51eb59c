//! The instructions for tensor cores.
//!
//! Each gathers whole matrices from the registers of all lanes or from memory, works on those, and
//! deals the result out again.

mod held;
mod late;
mod tile;
mod warpgroup;

use report::Finding;
use report::settings::Check;

use tile::transposed;

use super::Context;
use crate::isa::{Fragment, Product, Slice};
use crate::kernel::Fault;
use crate::program::{MatrixOperation, Multiply, Site};
use crate::registers::{FULL, Mask, Register, first_lane, mask_where};
use crate::semantics;
use crate::state::{Flow, Stop, Taint};

/// A matrix, laid out as registers hold it.
struct Matrix {
    fragment: Fragment,
    slices: Vec<Slice>,
    /// One for each element, row by row, or none at all if no element is undefined.
    taints: Vec<Option<Taint>>,
}

impl Matrix {
    fn new(fragment: Fragment, slices: Vec<Slice>) -> Self {
        Self { fragment, slices, taints: Vec::new() }
    }

    fn taint_at(&self, place: usize) -> Option<Taint> {
        *self.taints.get(place)?
    }

    fn taint(&mut self, place: usize, taint: Taint) {
        self.taints.resize(self.fragment.rows * self.fragment.columns, None);
        self.taints[place] = Some(taint);
    }

    /// Passes the taints of the factors on to the sums that they go into.
    #[cold]
    fn inherit(&mut self, product: &Product, [a, b]: [&Self; 2]) {
        let (k, n) = (product.b.rows, product.b.columns);
        for row in 0..product.a.rows {
            if let Some(taint) = (0..k).find_map(|step| a.taint_at(row * k + step)) {
                (0..n).for_each(|column| self.taint(row * n + column, taint));
            }
        }
        for column in 0..n {
            if let Some(taint) = (0..k).find_map(|step| b.taint_at(step * n + column)) {
                (0..product.a.rows).for_each(|row| self.taint(row * n + column, taint));
            }
        }
    }
}

impl Context<'_> {
    pub(super) fn matrix(&mut self, operation: &MatrixOperation, site: Site, mask: Mask) -> Flow {
        if mask != FULL {
            return Err(self.lanes_missing(site, mask));
        }
        if !matches!(operation, MatrixOperation::Load(_)) {
            self.core.observer.record(|it| it.matrix(self.warp, site, operation));
        }
        match operation {
            MatrixOperation::Multiply(multiply) => {
                let Multiply { product, sources: [a, b, c], result } = &**multiply;
                let (a, b, mut sums) = (self.gather(a), self.gather(b), self.gather(c));
                self.follow_product(site, product, [&a, &b], &mut sums);
                semantics::multiply(product, [&a.slices, &b.slices], &mut sums.slices);
                self.deal(result, &sums);
            }
            MatrixOperation::Load(tile) => {
                self.load_tile(tile)?;
                self.core.observer.record(|it| it.matrix(self.warp, site, operation));
            }
            MatrixOperation::Store(tile) => self.store_tile(tile)?,
            MatrixOperation::Transpose { from, to } => {
                let matrix = self.gather(from);
                self.deal(to, &Matrix { slices: vec![transposed(&matrix.slices[0])], ..matrix });
            }
            MatrixOperation::Start(start) => self.start_product(start)?,
            MatrixOperation::Fence => self.warp.products.fence(),
            MatrixOperation::Commit => {
                self.warp.products.groups.commit(FULL);
                self.core.observer.products_committed(self.warp.id);
            }
            MatrixOperation::Wait { spared } => self.wait_for_products(Some(*spared))?,
        }
        Ok(())
    }

    /// Counts a product, and gives the `sums` the taints that they will have.
    fn follow_product(
        &mut self,
        site: Site,
        product: &Product,
        [a, b]: [&Matrix; 2],
        sums: &mut Matrix,
    ) {
        let own_site = self.warp.own_site(self.grid.program, FULL, site);
        self.core
            .observer
            .count_product(own_site, product.a.rows * product.b.rows * product.b.columns);
        if !(a.taints.is_empty() && b.taints.is_empty()) {
            sums.inherit(product, [a, b]);
        }
        sums.taints.iter_mut().flatten().for_each(|it| *it = it.spread().used_at(own_site));
    }

    /// The value of `register`, which is `what` a whole warp must agree on.
    fn agreed(&self, site: Site, register: Register, what: &str) -> Flow<u64> {
        let values = self.warp.registers.get_all(register);
        let others = mask_where(|lane| values[lane] != values[0]);
        if others == 0 {
            return Ok(values[0]);
        }
        let label = format!("{} and {} give different ones", self.name(1), self.name(others));
        let finding = Finding::new(Check::Sync, format!("the lanes of a warp disagree on {what}"))
            .label(self.own_place(site, FULL), label)
            .help("a tile belongs to a whole warp: work out where it is from the warp's number, such as `threadIdx.x / 32`, and not from the thread's");
        Err(Stop::new(Fault::IllegalInstruction, finding))
    }

    #[cold]
    fn lanes_missing(&self, site: Site, mask: Mask) -> Box<Stop> {
        let lane = first_lane(!mask);
        let (why, cure) = match (self.warp.threads >> lane & 1, self.warp.live >> lane & 1) {
            (0, _) => ("has no thread", "launch a multiple of 32 threads in each block"),
            (_, 0) => ("has exited", EVERY_LANE),
            _ => ("has gone another way", EVERY_LANE),
        };
        let label = format!("{} gets here with {} of 32 lanes", self.name(mask), mask.count_ones());
        let finding = Finding::new(Check::Sync, "a matrix instruction that some lanes skip")
            .label(self.own_place(site, mask), label)
            .note(format!("each lane holds a part of the matrices, and lane {lane} {why}"))
            .help(cure);
        Stop::new(Fault::IllegalInstruction, finding)
    }
}

const EVERY_LANE: &str = "a condition or a `return` before it must be the same for a whole warp: at the edge of the data, fill the tile with zeros and guard only the stores";
