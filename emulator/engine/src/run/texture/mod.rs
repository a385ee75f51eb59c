//! Textures and surfaces. Their texels are read and written like any other global memory.

mod sample;
mod surface;

use super::Context;
use crate::kernel::Fault;
use crate::program::TexelAccess;
use crate::state::Stop;
use crate::texture::View;

impl Context<'_> {
    /// For a lane whose handle stands for no `noun`.
    #[cold]
    fn unusable(&self, access: &TexelAccess, lane: usize, noun: &str) -> Box<Stop> {
        let handle = self.warp.registers.get(access.handle, lane);
        let note = match self.grid.memory.views.get(handle) {
            Some(View::Texture(..)) => "the handle is a texture's".into(),
            Some(View::Surface(_)) => "the handle is a surface's".into(),
            None => format!("the handle {handle:#x} has been destroyed, or was never made"),
        };
        let cure =
            format!("pass the {noun} object by value, and keep it until its last kernel has run");
        self.refuse_texel(access, lane, &format!("an unusable {noun} object"), note, &cure)
    }

    /// A lane's layer and coordinates.
    fn place_of(&self, access: &TexelAccess, lane: usize) -> (u32, [u32; 3]) {
        let get = |register| self.warp.registers.get(register, lane) as u32;
        (get(access.layer), access.coordinates.map(get))
    }

    #[cold]
    fn refuse_texel(
        &self,
        TexelAccess { touch, .. }: &TexelAccess,
        lane: usize,
        title: &str,
        note: String,
        cure: &str,
    ) -> Box<Stop> {
        let does = format!("tries a {} here", touch.action.noun());
        let finding = self.misuse(title, touch.site, 1 << lane, &does);
        Stop::new(Fault::IllegalAddress, finding.note(note).help(cure))
    }
}
