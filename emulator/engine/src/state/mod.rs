//! What a launch holds while it runs. The executor changes it, and the observers read it.

mod bulk;
mod copies;
mod grid;
mod groups;
mod history;
mod products;
mod special;
mod stack;
mod undefined;
mod undo;
mod warp;

pub use bulk::{BulkLoad, BulkStore, BulkStores, Route};
pub use copies::{Copies, PendingCopy};
pub use grid::{Buffer, Grid};
pub use groups::Groups;
pub use history::{History, Visit};
pub use products::{PendingProduct, Pieces, Products, Source};
use report::Finding;
pub use undefined::{Location, Origin, Read, Severity, Taint, TaintedBranch, Taints, Undefined};
pub use undo::Originals;
pub use warp::{Awaited, Group, Warp, WarpId};

use crate::kernel::Fault;

/// The result of running some instructions.
pub type Flow<T = ()> = Result<T, Box<Stop>>;

/// Why a kernel cannot go on.
pub struct Stop {
    pub fault: Fault,
    pub finding: Option<Finding>,
}

impl Stop {
    pub fn new(fault: Fault, finding: impl Into<Option<Finding>>) -> Box<Self> {
        Box::new(Self { fault, finding: finding.into() })
    }
}
