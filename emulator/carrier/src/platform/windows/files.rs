//! Temporary files, private ones, links and locks.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{self, Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

use crate::platform::files::create_temporary_file;

/// A file that goes away however this process ends, or a folder that goes away when it is dropped.
pub struct Temporary {
    path: PathBuf,
    file: Option<File>,
}

impl Temporary {
    /// An empty file, which other processes can open by its name.
    pub fn file() -> io::Result<Self> {
        file_for_children().map(|(file, path)| Self { path, file: Some(file) })
    }

    /// Takes charge of the folder at `path`.
    pub fn at(path: PathBuf) -> io::Result<Self> {
        Ok(Self { path, file: None })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if self.file.is_none() {
            _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// An empty file that goes away when it is closed.
pub fn nameless_file() -> io::Result<File> {
    Ok(file_for_children()?.0)
}

/// Such a file, and the name by which child processes open it.
pub(crate) fn file_for_children() -> io::Result<(File, PathBuf)> {
    let (path, mut options) = (create_temporary_file()?, File::options());
    let file =
        options.read(true).append(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(&path)?;
    Ok((file, path))
}

/// Fills `bytes` from `offset` on. Each process has a position of its own, which appending ignores.
pub(crate) fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

/// Opens the file whose lock stands for `folder`, since a folder cannot be locked.
pub fn folder_lock(folder: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(folder.join(".lock"))
}

/// Gives the file `target` a second name. A hard link serves, since a symbolic one takes privileges.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    fs::hard_link(link.as_ref().with_file_name("").join(target), link)
}

// What is new inherits the rights of its folder. The cache and the temporary files are in the user's
// profile unless the user moves them, and no other user can enter that.

pub(crate) fn make_private(folder: &Path, _home: Option<&Path>) -> io::Result<PathBuf> {
    create_private_folder(folder)?;
    path::absolute(folder)
}

pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub(crate) fn create_private_file(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub(crate) fn is_private_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file())
}
