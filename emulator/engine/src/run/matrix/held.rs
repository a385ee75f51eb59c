//! Matrices on their way out of a warp's registers, and back in.

use super::Matrix;
use crate::isa::Slice;
use crate::program::Held;
use crate::registers::{FULL, LANES, Register, each_lane};
use crate::run::Context;
use crate::state::Taint;

impl Context<'_> {
    pub(super) fn gather(&mut self, held: &Held) -> Matrix {
        let mut slices = Vec::with_capacity(held.fragment.slices());
        for &register in &held.registers {
            if let Register::Narrow(index) = register {
                slices.extend_from_slice(std::slice::from_ref(self.warp.registers.values(index)));
                continue;
            }
            let all = self.warp.registers.get_all(register);
            let halves = [0, 32].map(|shift| all.map(|bits| (bits >> shift) as u32));
            slices.extend(&halves[..held.fragment.element.bits().div_ceil(32)]);
        }
        let mut matrix = Matrix::new(held.fragment, slices);
        if self.has_taints(held) {
            self.gather_taints(held, &mut matrix);
        }
        matrix
    }

    pub(super) fn deal(&mut self, held: &Held, matrix: &Matrix) {
        let each = held.fragment.element.bits().div_ceil(32);
        for (&register, slices) in held.registers.iter().zip(matrix.slices.chunks(each).cycle()) {
            match register {
                Register::Narrow(index) => self.warp.registers.set_row(index, FULL, slices[0]),
                _ => self.warp.registers.set_all(register, FULL, &joined(slices)),
            }
        }
        if !matrix.taints.is_empty() || self.has_taints(held) {
            self.deal_taints(held, matrix);
        }
    }

    fn has_taints(&self, held: &Held) -> bool {
        let undefined = &self.warp.undefined;
        !undefined.is_empty() && held.registers.iter().any(|&it| undefined.of(it).is_some())
    }

    #[cold]
    fn gather_taints(&self, held: &Held, matrix: &mut Matrix) {
        let (element, per_register) = (held.fragment.element, held.fragment.element.per_register());
        for (index, places) in held.fragment.places().enumerate() {
            let taints = self.warp.undefined.of(held.registers[index / per_register]);
            let shift = index % per_register * element.bits();
            for (place, taint) in places.into_iter().zip(taints.into_iter().flatten()) {
                if let Some(taint) = taint.and_then(|it| it.on(it.bits >> shift & element.mask())) {
                    matrix.taint(place, taint);
                }
            }
        }
    }

    #[cold]
    fn deal_taints(&mut self, held: &Held, matrix: &Matrix) {
        let (element, places) = (held.fragment.element, Vec::from_iter(held.fragment.places()));
        for (&register, parts) in
            held.registers.iter().zip(places.chunks(element.per_register()).cycle())
        {
            self.warp.undefined.assign(register, FULL, |lane| {
                let taints = parts.iter().enumerate().filter_map(|(part, places)| {
                    matrix.taint_at(places[lane])?.on(element.mask() << (part * element.bits()))
                });
                taints.reduce(Taint::merge)
            });
        }
    }
}

/// The values of a wide register, from its lowest slice up.
fn joined(slices: &[Slice]) -> [u64; LANES] {
    each_lane(|lane| slices.iter().rfold(0, |bits, slice| bits << 32 | u64::from(slice[lane])))
}
