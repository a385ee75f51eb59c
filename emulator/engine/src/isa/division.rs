//! Notices an integer division by zero. A GPU goes on with an undefined result.

use super::truncate;
use crate::program::{Op, Site};
use crate::ptx::Type;
use crate::registers::{Register, mask_where};

/// `divide`, which also tells the observer of the lanes whose `divisor` is zero.
pub fn watched(divide: Op, site: Site, divisor: Register, ty: Type) -> Op {
    Box::new(move |cx, mask| {
        if cx.core.observer.follows_values {
            let divisors = cx.warp.registers.get_all(divisor);
            let lanes = mask & mask_where(|lane| truncate(divisors[lane], ty) == 0);
            cx.core.observer.divided_by_zero(cx.warp, site, lanes);
        }
        divide(cx, mask)
    })
}
