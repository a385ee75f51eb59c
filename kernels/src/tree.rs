//! The kernel files on disk, and whether their PTX is current.
//!
//! The build script and `cargo xtask ptx` share this module, so they always agree.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The version of NVRTC that makes all committed PTX.
pub const NVRTC_VERSION: &str = "12.4.127";
/// The version of libcu++ and CUB that kernels include.
pub const CCCL_VERSION: &str = "12.6.77";

/// The folders of this crate in which `#include` looks, before it looks among NVIDIA's headers.
pub const HEADER_FOLDERS: [&str; 2] = ["include", "libc"];

/// A line that starts like this gives its file more compiler options.
const DIRECTIVE: &str = "// nvrtc:";

/// What follows the stamp in PTX that clang has made. Such PTX runs, but is not for committing.
pub const BY_CLANG: &str = ", with clang";

/// One `.cu` file in a chapter's folder.
pub struct Unit {
    /// Such as `ch04`.
    pub chapter: String,
    /// The file's name without `.cu`.
    pub name: String,
    /// Where the source is.
    pub cuda: PathBuf,
    /// Where the PTX belongs.
    pub ptx: PathBuf,
    /// The first line of PTX that is current: a fingerprint of everything that goes into it.
    pub stamp: String,
}

impl Unit {
    /// The file `FOLDER/CHAPTER/NAME.cu`, whose PTX belongs in `FOLDER/ptx/CHAPTER`. The `root` is
    /// this crate's folder, which has the shared headers.
    pub fn at(root: &Path, cuda: PathBuf) -> io::Result<Self> {
        let name_of = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
        let folder = cuda.parent().unwrap_or(root);
        let (chapter, name) = (name_of(folder), name_of(&cuda));
        let ptx = folder.with_file_name("ptx").join(format!("{chapter}/{name}.ptx"));
        let stamp =
            format!("// Made by `cargo xtask ptx` from sources {:016x}", hash(root, &cuda)?);
        Ok(Self { chapter, name, cuda, ptx, stamp })
    }

    /// Whether the PTX was made from the source as it is now.
    pub fn is_fresh(&self) -> bool {
        self.is_stamped("") || self.is_by_clang()
    }

    /// Whether it was, and by clang.
    pub fn is_by_clang(&self) -> bool {
        self.is_stamped(BY_CLANG)
    }

    fn is_stamped(&self, ending: &str) -> bool {
        let stamp = format!("{}{ending}", self.stamp);
        read(&self.ptx).is_ok_and(|ptx| ptx.lines().next() == Some(&stamp))
    }
}

/// Every kernel file under `folder`, in order.
pub fn units(root: &Path, folder: &Path) -> io::Result<Vec<Unit>> {
    files(folder, "cu")?.into_iter().map(|cuda| Unit::at(root, cuda)).collect()
}

/// The files `root/*/*.extension`, in order, without the hidden ones that editors leave.
pub fn files(root: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in fs::read_dir(root)? {
        let folder = folder?.path();
        if folder.is_dir() {
            for file in fs::read_dir(folder)? {
                let file = file?;
                let hidden = file.file_name().to_string_lossy().starts_with('.');
                if !hidden && file.path().extension().is_some_and(|found| found == extension) {
                    files.push(file.path());
                }
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Reads text as the compiler should see it: without a byte order mark, and with plain newlines.
pub fn read(path: &Path) -> io::Result<String> {
    let named = |why: io::Error| io::Error::new(why.kind(), format!("{}: {why}", path.display()));
    let bytes = fs::read(path).map_err(named)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The compiler options for a source: those of its `// nvrtc:` lines, and the defaults.
pub fn options(source: &str) -> Vec<&str> {
    let directives = source.lines().filter_map(|line| line.strip_prefix(DIRECTIVE));
    let mut options: Vec<_> = directives.flat_map(str::split_whitespace).collect();
    let sets = |options: &[&str], names: [&str; 2]| {
        options.iter().any(|option| names.iter().any(|name| option.starts_with(name)))
    };
    if !sets(&options, ["-arch", "--gpu-arch"]) {
        options.push("-arch=compute_75");
    }
    if !sets(&options, ["-std", "--std"]) {
        options.push("-std=c++17");
    }
    options.push("-lineinfo");
    options
}

/// The path and text of a source, and of every header of ours that it reaches.
pub fn inputs(root: &Path, cuda: &Path) -> io::Result<Vec<(PathBuf, String)>> {
    let mut inputs = vec![(cuda.canonicalize()?, read(cuda)?)];
    let mut next = 0;
    while let Some((file, text)) = inputs.get(next).cloned() {
        for name in text.lines().filter_map(included) {
            let shared = HEADER_FOLDERS.map(|folder| root.join(folder).join(name));
            let places = [file.with_file_name(name)].into_iter().chain(shared);
            if let Some(header) = places.flat_map(|place| place.canonicalize()).next()
                && inputs.iter().all(|(known, _)| *known != header)
            {
                let text = read(&header)?;
                inputs.push((header, text));
            }
        }
        next += 1;
    }
    Ok(inputs)
}

/// Hashes the compiler's version, its options and its inputs.
fn hash(root: &Path, cuda: &Path) -> io::Result<u64> {
    let mut text = [NVRTC_VERSION, CCCL_VERSION, &options(&read(cuda)?).join(" ")].join(" ");
    for (_, input) in inputs(root, cuda)? {
        text.extend(["\0", &input]);
    }
    // FNV-1a, because std's hasher may change between releases and stamps are committed.
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    Ok(text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// The file that a line includes, if it is an `#include`.
fn included(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['"', '<', '>']).nth(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stamp of a kernel that reaches `inner.cuh` through another header.
    fn stamp(source: &str, inner: &str) -> String {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("ch01/a.cu", source),
            ("ch01/outer.cuh", "# include <inner.cuh>\n#include \"outer.cuh\"\n"),
            ("include/inner.cuh", inner),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        units(root.path(), root.path()).unwrap().remove(0).stamp
    }

    #[test]
    fn a_stamp_follows_the_source_and_the_headers_that_it_reaches() {
        let source = "#include \"outer.cuh\"\n";
        assert_ne!(stamp(source, "int a;"), stamp(source, "int b;"));
        assert_ne!(stamp("int a;", ""), stamp("int b;", ""));
        assert_eq!(stamp("int a;", "int b;"), stamp("int a;", "int c;"));
    }

    #[test]
    fn a_stamp_ignores_line_endings_and_byte_order_marks() {
        assert_eq!(
            stamp("#include \"outer.cuh\"\n", "int a;\n"),
            stamp("\u{feff}#include \"outer.cuh\"\r\n", "\u{feff}int a;\r")
        );
    }

    #[test]
    fn a_file_may_choose_its_standard() {
        assert_eq!(
            options("// nvrtc: -std=c++20"),
            ["-std=c++20", "-arch=compute_75", "-lineinfo"]
        );
    }

    #[test]
    fn a_file_may_choose_its_target() {
        assert!(options("").contains(&"-arch=compute_75"));
        assert_eq!(
            options("// nvrtc: -arch=compute_90 -fmad=false\n"),
            ["-arch=compute_90", "-fmad=false", "-std=c++17", "-lineinfo"]
        );
    }
}
