//! Links separately compiled PTX into one image.

use std::ffi::CString;
use std::sync::Arc;

use engine::memory::{Memory, from_heap};
use engine::{Cause, Input, Module};

use super::handle::Object;
use super::image::{self, LoadResult};
use super::{Error, Handle, Result, Runtime};

/// What a `CUlinkState` names.
#[derive(Default)]
pub(super) struct Link {
    inputs: Vec<Input>,
    /// Each image that has been handed out. The program may read it until it destroys the link.
    images: Vec<CString>,
}

impl Object for Link {
    const NOUN: &str = "link";
}

/// Loads inputs where they take none of a device's memory, to see what is wrong with them.
fn try_out(inputs: &[Input]) -> LoadResult<Module> {
    Ok(Module::link(inputs, &Arc::new(Memory::new(false, from_heap)), 0, None)?)
}

impl Runtime {
    pub fn create_link(&self) -> Result<Handle> {
        let mut state = self.state();
        state.current()?;
        Ok(state.links.add(Link::default()))
    }

    pub fn add_to_link(&self, link: Handle, images: &[&[u8]], name: &str) -> LoadResult<()> {
        let before = self.state().links.get(link)?.inputs.len();
        let mut inputs = image::inputs(images)?;
        for (index, input) in inputs.iter_mut().enumerate() {
            input.name = match name {
                "" => format!("input {}", before + index + 1),
                _ => format!("`{}`", name.escape_debug()),
            };
        }
        try_out(&inputs)?;
        self.state().links.get(link)?.inputs.extend(inputs);
        Ok(())
    }

    /// The address and the size of the linked image.
    pub fn complete_link(&self, link: Handle) -> LoadResult<(usize, usize)> {
        let inputs = self.state().links.get(link)?.inputs.clone();
        Error::InvalidValue.require(!inputs.is_empty(), "it has no input; add the PTX first")?;
        let module = try_out(&inputs)?;
        let mut refusals = module.refused().iter().map(|(_, why)| why);
        if let Some(why) = refusals.find(|why| why.cause == Cause::Unresolved) {
            return Err(why.clone().into());
        }
        let image = image::linked(&inputs);
        let place = (image.as_ptr() as usize, image.as_bytes_with_nul().len());
        self.state().links.get(link)?.images.push(image);
        Ok(place)
    }

    pub fn destroy_link(&self, link: Handle) -> Result<()> {
        self.state().links.remove(link).map(drop)
    }
}
