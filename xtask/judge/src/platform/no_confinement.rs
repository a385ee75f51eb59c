//! Only Linux can confine a process. Elsewhere, asking for that is an error.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;

pub fn has_landlock() -> bool {
    false
}

pub fn allow_only_files(_: &mut Command, _reads: &[&Path], _writes: &[&Path]) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn allow_only_computing(_: &mut Command) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn forbid_sockets(_: &mut Command) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
