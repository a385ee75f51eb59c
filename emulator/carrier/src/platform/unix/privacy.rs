//! Files and folders that no other user can change.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

const GROUP_WRITES: u32 = 0o020;
const ANYONE_WRITES: u32 = 0o002;
/// In a folder with this bit, such as `/tmp`, nobody can replace another's entries.
const STICKY: u32 = 0o1000;

/// Makes `folder` and those above it, for this user alone.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Makes `folder` if need be, and insists that no other user can add to it or put another in its
/// place. The path that it gives has no links, since whoever owns a link can turn it elsewhere.
pub(crate) fn make_private(folder: &Path, home: Option<&Path>) -> io::Result<PathBuf> {
    create_private_folder(folder)?;
    let folder = folder.canonicalize()?;
    if folder.to_string_lossy().contains([':', ';']) {
        return Err(io::Error::other("the loader cannot search a path that has `:` or `;` in it"));
    }
    let (us, home) = (Us::now(), home.and_then(|home| home.canonicalize().ok()));
    for path in folder.ancestors() {
        let entry = Entry::from(&fs::metadata(path)?);
        if !(us.alone_write(entry) || path != folder && us.alone_replace_ours_in(entry)) {
            return Err(io::Error::other(format!("another user can write to {}", path.display())));
        }
        // Whoever can replace the home folder can run code as this user already.
        if Some(path) == home.as_deref() {
            break;
        }
    }
    Ok(folder)
}

/// Makes a new file, for this user alone.
pub(crate) fn create_private_file(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

/// Whether `path` is a plain file that no other user can write to.
pub(crate) fn is_private_file(path: &Path) -> bool {
    let is_private = |file: Metadata| file.is_file() && Us::now().alone_write((&file).into());
    fs::symlink_metadata(path).is_ok_and(is_private)
}

/// The owners and permissions of a file or folder.
#[derive(Clone, Copy)]
struct Entry {
    user: u32,
    group: u32,
    mode: u32,
}

impl From<&Metadata> for Entry {
    fn from(found: &Metadata) -> Self {
        Self { user: found.uid(), group: found.gid(), mode: found.mode() }
    }
}

/// This process's user, and the administrator, whom everyone has to trust.
struct Us {
    user: u32,
    group: u32,
    administrator: u32,
}

impl Us {
    fn now() -> Self {
        // SAFETY: these calls only read the process's ids.
        let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
        // Seen from inside some containers, root's files have another number than 0.
        Self { user, group, administrator: fs::metadata("/").map_or(0, |root| root.uid()) }
    }

    fn own(&self, entry: Entry) -> bool {
        [self.user, self.administrator, 0].contains(&entry.user)
    }

    fn alone_write(&self, entry: Entry) -> bool {
        // Many systems give each user a group of the same number, with nobody else in it.
        let is_own_group = entry.group == self.user && self.group == self.user;
        let others = if is_own_group { ANYONE_WRITES } else { ANYONE_WRITES | GROUP_WRITES };
        self.own(entry) && entry.mode & others == 0
    }

    fn alone_replace_ours_in(&self, folder: Entry) -> bool {
        self.own(folder) && folder.mode & STICKY != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const US: Us = Us { user: 1000, group: 1000, administrator: 0 };

    #[test]
    fn another_users_entry_is_not_trusted_whatever_its_mode() {
        for mode in [0o500, 0o755, 0o1777] {
            let theirs = Entry { user: 1001, group: 1000, mode };
            assert!(!US.alone_write(theirs) && !US.alone_replace_ours_in(theirs));
        }
        assert!(US.alone_write(Entry { user: 0, group: 0, mode: 0o755 }));
        assert!(US.alone_replace_ours_in(Entry { user: 0, group: 0, mode: 0o1777 }));
    }

    #[test]
    fn a_group_may_write_only_if_it_is_the_users_own() {
        let ours = |group, mode| Entry { user: 1000, group, mode };
        assert!(US.alone_write(ours(1000, 0o775)) && US.alone_write(ours(100, 0o755)));
        assert!(!US.alone_write(ours(100, 0o775)) && !US.alone_write(ours(1000, 0o777)));
    }
}
