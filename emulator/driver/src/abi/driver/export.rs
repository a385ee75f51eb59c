//! How the driver's calls are exported.

use crate::abi::guard;
use crate::runtime::{Error, Result, explained};

/// Exports functions whose bodies give a `Result`, and that say why they fail. `fn a | b(..)` has
/// two names.
///
/// With `#[also(ptsz)]` a function has a twin whose name ends in `_ptsz`. That is what `cuda.h`
/// calls when each thread has a default stream of its own.
macro_rules! calls {
    ($(
        $(#[also($suffix:ident)])?
        fn $name:ident $(| $alias:ident)* ($($parameters:tt)*) $body:block
    )*) => {
        $(calls!(@each [$($suffix)?] $name $($alias)*, ($($parameters)*), $body);)*
    };
    (@each $suffix:tt $($name:ident)+, $parameters:tt, $body:block) => {
        $(calls!(@one $suffix $name, $parameters, $body);)+
    };
    (@one [$($suffix:ident)?] $name:ident, $parameters:tt, $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name $parameters -> i32 {
            $crate::abi::driver::export::answer(stringify!($name), &|| $body)
        }

        $(const _: () = {
            #[unsafe(export_name = concat!(stringify!($name), "_", stringify!($suffix)))]
            unsafe extern "C" fn twin $parameters -> i32 {
                $crate::runtime::with_per_thread_default_stream(&|| {
                    $crate::abi::driver::export::answer(stringify!($name), &|| $body)
                })
            }
        };)?
    };
}
pub(super) use calls;

pub fn answer(name: &str, body: &dyn Fn() -> Result<()>) -> i32 {
    guard(Error::Unknown, &|| explained(name, body))
}
