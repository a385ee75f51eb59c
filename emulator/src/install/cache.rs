//! The user's cache. Code is loaded from it, so nobody else may be able to write to it.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

const CURE: &str = "set XDG_CACHE_HOME to a folder of your own";

/// Makes the cache's folder `name`, lets `write` bring it up to date, and gives its path.
pub fn fill(name: &str, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let home = env::home_dir().filter(|path| path.is_absolute());
    let root = chosen.or(home.map(|home| home.join(".cache")));
    let root = root.ok_or_else(|| io::Error::other(format!("there is no HOME; {CURE}")))?;

    let ours = root.join("cuda-workbook");
    let folder = ours.join(name);
    let filled = if root.to_string_lossy().contains([':', ';']) {
        Err(io::Error::other("the loader cannot search a path that has `:` or `;` in it"))
    } else {
        make_private(&root, true)
            .and_then(|()| make_private(&ours, false))
            .and_then(|()| make_private(&folder, false))
            .and_then(|()| write(&folder))
    };
    let explain = |why| format!("cannot use the cache {}: {why}; {CURE}", ours.display());
    filled.map(|()| folder).map_err(|why| io::Error::other(explain(why)))
}

/// Makes a folder if need be, and insists that only this user, or root, can change what is in it.
/// One that `may_be_shared` can be like `/tmp`, where nobody can replace another's entries.
fn make_private(folder: &Path, may_be_shared: bool) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::metadata(folder)?;
    // SAFETY: these calls only read the process's ids.
    let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
    // Many systems give each user a group of the same number, with nobody else in it.
    let others = if (found.gid(), group) == (user, user) { 0o002 } else { 0o022 };
    let is_guarded = found.mode() & others == 0 || may_be_shared && found.mode() & 0o1000 != 0;
    if is_guarded && [user, 0].contains(&found.uid()) {
        Ok(())
    } else {
        Err(io::Error::other(format!("another user can write to {}", folder.display())))
    }
}
