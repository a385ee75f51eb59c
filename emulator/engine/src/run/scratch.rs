//! A rehearsal's own copy of the global memory that it has written.

use std::collections::HashMap;

use super::Window;
use crate::registers::{LANES, Mask, lanes};

/// Memory is copied in aligned pages of this many bytes. No access lies across two.
const PAGE: u64 = 256;

#[derive(Default)]
pub struct Scratch {
    /// By the buffer's address and the page's.
    pages: HashMap<(u64, u64), Box<[u128; PAGE as usize / 16]>>,
}

impl Scratch {
    /// The host's address for each of `some` lanes' `addresses` in `window`.
    pub fn locate(
        &mut self,
        window: &Window,
        addresses: &[u64; LANES],
        some: Mask,
        writes: bool,
    ) -> [u64; LANES] {
        let (mut hosts, mut last) = ([0; LANES], None);
        for lane in lanes(some) {
            let (address, start) = (addresses[lane], addresses[lane] / PAGE * PAGE);
            last.take_if(|&mut (known, _)| known != start);
            let (_, page) = *last.get_or_insert_with(|| (start, self.page(window, start, writes)));
            hosts[lane] = page.wrapping_add(address - start);
        }
        hosts
    }

    /// The host's address for the page at `start`. It is that of a copy once anything `writes` there.
    fn page(&mut self, window: &Window, start: u64, writes: bool) -> u64 {
        let real = |address: u64| window.host.wrapping_add(address).wrapping_sub(window.start);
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
        page.map_or(real(start), |page| page.as_mut_ptr() as u64)
    }
}
