//! `tex` and `tld4`.

use crate::isa::Sample;
use crate::program::{LoadUse, TexelAccess, Touch};
use crate::registers::{LANES, Mask, each_lane, first_lane, lanes, mask_where};
use crate::run::Context;
use crate::semantics::texture::{Tap, taps, widen};
use crate::state::Flow;
use crate::texture::{Geometry, Image, Sampler, Shape, View};

/// The corners of a cell in the order in which `tld4` gives them.
const GATHERED: [usize; 4] = [2, 3, 1, 0];

/// For each channel, each lane's value.
type Channels = [[u64; LANES]; 4];

impl Context<'_> {
    pub(in crate::run) fn sample(&mut self, it: Sample, access: &TexelAccess, mask: Mask) -> Flow {
        for (handle, alike) in self.partition(access.handle, mask) {
            let lane = first_lane(alike);
            let Some(View::Texture(image, sampler)) = self.grid.memory.views.get(handle) else {
                return Err(self.unusable(access, lane, "texture"));
            };
            if !suits(it.geometry, image.geometry) {
                let note = format!("it is for `{}`", function_for(image.geometry));
                let title = format!("`{}` on the wrong kind of texture", function_for(it.geometry));
                let cure = "call that function, or make the texture from memory of the right kind";
                return Err(self.refuse_texel(access, lane, &title, note, cure));
            }
            let results = self.sample_one(it, access, (&image, &sampler), alike)?;
            for (&register, values) in access.values.iter().zip(&results) {
                self.warp.registers.set_all(register, alike, values);
            }
        }
        Ok(())
    }

    /// Samples one texture.
    fn sample_one(
        &mut self,
        Sample { geometry, gathers, .. }: Sample,
        access: &TexelAccess,
        texture @ (image, sampler): (&Image, &Sampler),
        mask: Mask,
    ) -> Flow<Channels> {
        let (texel, blends) = (image.texel, sampler.filters || gathers.is_some());
        let mut cells = [[Tap::default(); 8]; LANES];
        for lane in lanes(mask) {
            cells[lane] = taps(texture, geometry.shape, self.place_of(access, lane), blends);
        }
        let corner = |corner: usize| each_lane(|lane| cells[lane][corner]);
        let mut touch =
            Touch { size: texel.bytes(), elements: texel.channels as u8, ..access.touch };

        if let Some(channel) = gathers {
            let mut results = [[0; LANES]; 4];
            (touch.size, touch.elements) = (texel.channel_bytes, 1);
            // Only the first result could be followed, so a texel counts at once or not at all.
            let counts = |index: usize| {
                !access.touch.is_speculative && access.touch.load_uses[index] == LoadUse::Used
            };
            for index in (0..4).filter(|_| channel < texel.channels) {
                touch.load_uses[0] = if counts(index) { LoadUse::Used } else { LoadUse::Dropped };
                let taps = corner(GATHERED[index]);
                results[index] = self.read_texels(&touch, texture, channel, &taps, mask)?[channel];
            }
            return Ok(results);
        }
        if !blends {
            return self.read_texels(&touch, texture, 0, &corner(0), mask);
        }
        let mut sums = [[0.0; LANES]; 4];
        for taps in (0..8).map(corner) {
            let weighty = mask_where(|lane| taps[lane].weight != 0.0);
            let values = self.read_texels(&touch, texture, 0, &taps, weighty)?;
            for (sums, values) in sums.iter_mut().zip(&values) {
                for lane in lanes(weighty) {
                    sums[lane] +=
                        taps[lane].weight * f64::from(f32::from_bits(values[lane] as u32));
                }
            }
        }
        Ok(sums.map(|sums| sums.map(|sum| (sum as f32).to_bits().into())))
    }

    /// Reads as many channels as `touch` has elements, from the `first` on.
    fn read_texels(
        &mut self,
        touch: &Touch,
        (&Image { texel, .. }, sampler): (&Image, &Sampler),
        first: usize,
        taps: &[Tap; LANES],
        mask: Mask,
    ) -> Flow<Channels> {
        let mut values = sampler.border.map(|bits| [bits.into(); LANES]);
        let inside = mask & mask_where(|lane| taps[lane].address.is_some());
        let offset = (first * texel.channel_bytes) as u64;
        let addresses = each_lane(|lane| taps[lane].address.unwrap_or(0) + offset);
        self.access(touch, inside, &addresses, &mut |_, cells| {
            for (index, values) in values[first..].iter_mut().enumerate() {
                for lane in lanes(cells.lanes) {
                    let bits = (index < touch.elements.into())
                        .then(|| cells.load(lane, index, texel.channel_bytes));
                    values[lane] = widen(bits.unwrap_or(0), texel, sampler.promotes).into();
                }
            }
            0
        })?;
        Ok(values)
    }
}

/// Programs often read an array of one row with `tex1D`, so the number of axes may differ.
fn suits(wanted: Geometry, found: Geometry) -> bool {
    let have_axes = matches!((wanted.shape, found.shape), (Shape::Axes(_), Shape::Axes(_)));
    wanted == found || have_axes && wanted.is_layered == found.is_layered
}

/// Its name in CUDA C++.
fn function_for(Geometry { shape, is_layered }: Geometry) -> String {
    let layered = if is_layered { "Layered" } else { "" };
    match shape {
        Shape::Buffer => "tex1Dfetch".into(),
        Shape::Axes(axes) => format!("tex{axes}D{layered}"),
        Shape::Cube => format!("texCubemap{layered}"),
    }
}
