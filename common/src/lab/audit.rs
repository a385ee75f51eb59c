//! `--audit-memory`, with which the tests hold a program's [`Bytes`] to what it really allocates.

use std::iter;

use anyhow::{Context, Result, ensure};
use cudarc::driver::sys;

use super::memory::{ChosenSize, Needs};
use crate::{Bytes, Lab, Sizes, heap};

/// What need not be declared: tables, scalars, and small cases of a fixed size.
const SLACK: Bytes = Bytes { host: 64 << 10, device: 16 << 10 };
/// The size is doubled until the program may use this much, which dwarfs the slack.
const ENOUGH_BYTES: usize = 512 << 10;
/// A size whose limit is no higher than this may be the side of a square.
const LONGEST_SIDE: usize = 1 << 15;

/// A size at which the program's memory shows clearly.
pub(super) fn size_to_audit(needs: Option<&Needs>, Sizes { emulator, max, .. }: Sizes) -> usize {
    let double = |&size: &usize| {
        let Bytes { host, device } = allowance(needs, size, max);
        (host + device < ENOUGH_BYTES && 2 * size <= max).then_some(2 * size)
    };
    iter::successors(Some(emulator), double).last().unwrap_or(emulator)
}

/// What a program has declared for `size`, or else that size's share of [`Bytes::UNDECLARED`].
fn allowance(needs: Option<&Needs>, size: usize, max: usize) -> Bytes {
    let fraction = (size as f64 / max as f64).powi(if max <= LONGEST_SIDE { 2 } else { 1 });
    let share = |bytes: usize| (bytes as f64 * fraction) as usize;
    let Bytes { host, device } = Bytes::UNDECLARED;
    needs.map_or(Bytes { host: share(host), device: share(device) }, |needs| needs(size))
}

impl Lab {
    pub(super) fn is_audited(&self) -> bool {
        self.options.is_set("audit-memory")
    }

    /// Checks that the program has declared all that it used, and no more than twice that.
    /// The margin lets programs share a declaration, and libraries have their work space.
    pub(crate) fn audit_memory(&mut self) -> Result<()> {
        let Some(ChosenSize { size, max, needs }) =
            self.chosen.take().filter(|_| self.is_audited())
        else {
            return Ok(());
        };
        let (used, allowed) = (peak()?, allowance(needs.as_ref(), size, max));
        for (place, used, allowed, slack) in [
            ("host", used.host, allowed.host, SLACK.host),
            ("device", used.device, allowed.device, SLACK.device),
        ] {
            let claim = format!(
                "`lab.needs` fits the {used} bytes that a size of {size} takes on the {place} \
                 (it allows {allowed})"
            );
            let is_excessive = needs.is_some() && allowed > 2 * used + slack;
            self.check(claim, used <= allowed + slack && !is_excessive);
        }
        Ok(())
    }
}

/// The most that this process has held, as far as the allocator and the emulator know.
fn peak() -> Result<Bytes> {
    ensure!(
        cfg!(feature = "audit"),
        "only a build with the feature `common/audit` can audit memory"
    );
    type Query = unsafe extern "C" fn(on_devices: &mut usize, pinned: &mut usize) -> i32;
    let (mut device, mut pinned) = (0, 0);
    // SAFETY: the driver is loaded, and if it has a function of this name then that is its type.
    unsafe {
        let query = sys::culib().get::<Query>("workbook_peak_memory");
        query.ok().context("only the emulator can audit memory")?(&mut device, &mut pinned);
    }
    Ok(Bytes { host: heap::peak() + pinned, device })
}
