//! The user's cache. Code is loaded from it, so nobody else may be able to change it.

use std::path::{Path, PathBuf};
use std::{env, io};

use crate::platform::make_private;

const CURE: &str = "set XDG_CACHE_HOME to a folder of your own";

/// Makes the cache's folder `name`, lets `write` bring it up to date, and gives its path.
pub fn fill(name: &str, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    // `dirs` heeds this variable only on Linux.
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let [root, home] = [chosen.or_else(dirs::cache_dir), dirs::home_dir()]
        .map(|path| path.filter(|path| path.is_absolute()));
    let root = root.ok_or_else(|| io::Error::other(format!("there is no HOME; {CURE}")))?;

    let cache = root.join("cuda-workbook");
    let filled = make_private(&cache.join(name), home.as_deref());
    filled.and_then(|folder| write(&folder).map(|()| folder)).map_err(|why| {
        io::Error::other(format!("cannot use the cache {}: {why}; {CURE}", cache.display()))
    })
}
