//! A rehearsal's own copy of the global memory that it has written.

use std::collections::HashMap;

use super::Window;

/// Memory is copied in aligned pages of this many bytes. No access lies across two.
const PAGE: u64 = 256;

#[derive(Default)]
pub struct Scratch {
    /// By the buffer's address and the page's.
    pages: HashMap<(u64, u64), Box<[u128; PAGE as usize / 16]>>,
    /// How many instructions have changed global or shared memory.
    pub changes: u64,
}

impl Scratch {
    /// The host's address for an access to `address` in `window`.
    pub fn locate(&mut self, window: &Window, address: u64, writes: bool) -> u64 {
        let start = address - address % PAGE;
        let real = |address: u64| window.host + (address - window.start);
        let copy = || {
            let mut page = Box::new([0; _]);
            let (first, end) =
                (start.max(window.start), (start + PAGE).min(window.start + window.len));
            let into = page.as_mut_ptr().cast::<u8>().wrapping_add((first - start) as usize);
            // SAFETY: `first..end` lies in the window, which is valid, and in the page.
            unsafe { into.copy_from(real(first) as *const u8, (end - first) as usize) };
            page
        };
        let page = match writes {
            true => Some(self.pages.entry((window.start, start)).or_insert_with(copy)),
            false => self.pages.get_mut(&(window.start, start)),
        };
        page.map_or(real(address), |page| page.as_mut_ptr() as u64 + address % PAGE)
    }
}
