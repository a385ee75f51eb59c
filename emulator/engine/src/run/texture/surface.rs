//! `suld` and `sust`.

use crate::isa::{Outside, SurfaceAccess};
use crate::program::TexelAccess;
use crate::registers::{LANES, Mask, first_lane, lanes};
use crate::run::Context;
use crate::state::Flow;
use crate::texture::{Image, View};

impl Context<'_> {
    pub(in crate::run) fn surface(
        &mut self,
        it: SurfaceAccess,
        access: &TexelAccess,
        mask: Mask,
    ) -> Flow {
        let (mut inside, mut addresses) = (0, [0; LANES]);
        for (handle, alike) in self.partition(access.handle, mask) {
            let Some(View::Surface(image)) = self.grid.memory.views.get(handle) else {
                return Err(self.unusable(access, first_lane(alike), "surface"));
            };
            for lane in lanes(alike) {
                if let Some(address) = self.locate_on_surface(it, access, &image, lane)? {
                    (inside, addresses[lane]) = (inside | 1 << lane, address);
                }
            }
        }
        let (len, mut loaded) = (it.ty.bytes(), [[0; LANES]; 4]);
        self.access(&access.touch, inside, &addresses, &mut |warp, cells| {
            let mut changed = 0;
            for (index, &register) in access.values.iter().enumerate() {
                for lane in lanes(cells.lanes) {
                    if it.stores {
                        let value = warp.registers.get(register, lane);
                        changed |= Mask::from(cells.store(lane, index, len, value)) << lane;
                    } else {
                        loaded[index][lane] = cells.load(lane, index, len);
                    }
                }
            }
            changed
        })?;
        for (&register, values) in access.values.iter().zip(&loaded).filter(|_| !it.stores) {
            self.warp.registers.set_all(register, mask, values);
        }
        Ok(())
    }

    /// `None` if the access is to be left out.
    fn locate_on_surface(
        &self,
        it: SurfaceAccess,
        access: &TexelAccess,
        image: &Image,
        lane: usize,
    ) -> Flow<Option<u64>> {
        let (layer, [x, y, z]) = self.place_of(access, lane);
        let wanted = [x, y, if it.geometry.is_layered { layer } else { z }].map(|it| it as i32);
        let (extent, size) = (image.extent(), access.touch.size);
        if !(x as usize).is_multiple_of(size) {
            let note = format!("x is {}, which is no multiple of the {size} bytes", wanted[0]);
            let cure = "a surface's x counts bytes: multiply the column by the size of an element";
            return Err(self.refuse_texel(access, lane, "a misaligned surface access", note, cure));
        }
        let last = [(extent[0] / size).saturating_sub(1) * size, extent[1] - 1, extent[2] - 1];
        let nearest = [0, 1, 2].map(|axis| (wanted[axis].max(0) as usize).min(last[axis]));
        let fits = size <= extent[0];
        match it.outside {
            _ if fits && nearest.map(|it| it as i32) == wanted => Ok(Some(image.locate(nearest))),
            Outside::Clamp if fits => Ok(Some(image.locate(nearest))),
            Outside::Zero => Ok(None),
            _ => {
                let title = format!("out-of-bounds {} of a surface", access.touch.action.noun());
                let note = format!("in bytes, rows and slices, {wanted:?} lies outside {extent:?}");
                let cure =
                    "compare the coordinates with the array's size, or give `cudaBoundaryModeZero`";
                Err(self.refuse_texel(access, lane, &title, note, cure))
            }
        }
    }
}
