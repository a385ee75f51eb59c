//! Says that a `wgmma` lacks its fence.

use report::Finding;
use report::settings::Check;

use crate::observe::Findings;
use crate::program::Site;
use crate::registers::FULL;
use crate::state::{Grid, Warp};

pub fn report_unfenced_product(grid: &Grid, warp: &Warp, site: Site, findings: &mut Findings) {
    let site = warp.own_site(grid.program, FULL, site);
    findings.warn([site; 2], None, || {
        Finding::warning(Check::Sync, "a missing `wgmma.fence`")
            .label(grid.place(site), format!("{} starts a product here", grid.name_thread(warp.id, FULL)))
            .note("PTX asks for the fence before the first product, and after threads have changed the sums; the assembler may add one of its own")
            .help("begin each batch of products with `wgmma.fence`")
    });
}
