//! Holds the code that pages quote to the files that it comes from.
//!
//! An excerpt may leave lines out, have comments of its own, and break its lines differently.
//! Otherwise each of its paragraphs must be in one file, in the same order.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use kernels::tree;
use xtask::{bare_code, root};

/// The languages of the blocks that are excerpts.
pub const LANGUAGES: [&str; 2] = ["cuda", "rust"];

/// Every source file, by its path from the root, as [`bare_code`] gives it.
pub struct Sources(Vec<(PathBuf, String)>);

impl Sources {
    pub fn read() -> Result<Self> {
        let (mut sources, mut folders) = (Vec::new(), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(root().join(&folder))? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if entry.file_type()?.is_dir() {
                    let is_ours = !name.starts_with('.') && name != "target" && name != "answers";
                    folders.extend(is_ours.then(|| folder.join(name)));
                } else if [".rs", ".cu", ".cuh"].iter().any(|ending| name.ends_with(ending)) {
                    sources.push((folder.join(name), bare_code(&tree::read(&entry.path())?)));
                }
            }
        }
        Ok(Self(sources))
    }

    /// The first line of `excerpt` that is not to be found where `page` may quote from.
    pub fn first_stray_line<'a>(&self, page: &Path, excerpt: &'a str) -> Option<&'a str> {
        // A twin in another lesson, or in an exercise, must not hide that the original has changed.
        let lesson = page.parent().filter(|_| page.starts_with("chapters"));
        let may_quote = |file: &Path| {
            !file.starts_with("chapters")
                || lesson.is_none_or(|lesson| file.starts_with(lesson.join("src")))
        };
        excerpt.split("\n\n").find_map(|paragraph| {
            let lines: Vec<_> = paragraph.lines().collect();
            let files = self.0.iter().filter(|(file, _)| may_quote(file));
            let found = files.map(|(_, source)| lines_found(&lines, source)).max();
            lines.get(found.unwrap_or(0)).copied()
        })
    }
}

/// How many of `lines` are in `source`, one after another.
fn lines_found(lines: &[&str], mut source: &str) -> usize {
    let mut find = |line: &str| source.split_once(&bare_code(line)).map(|(_, rest)| source = rest);
    lines.iter().take_while(|line| find(line).is_some()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stray(excerpt: &str) -> Option<&str> {
        let files = [
            ("chapters/ch01-a/src/a.rs", "let a = 1; // one\nlet b =\n    2;\nlet c = 3;"),
            ("chapters/ch01-b/src/b.rs", "let d = 4;"),
            ("kernels/ch01/a.cu", "int e = 5;\n// int f = 6;"),
        ];
        let sources = Sources(files.map(|(path, code)| (path.into(), bare_code(code))).into());
        sources.first_stray_line("chapters/ch01-a/README.md".as_ref(), excerpt)
    }

    #[test]
    fn an_excerpt_may_skip_lines_and_have_its_own_comments() {
        assert_eq!(stray("  let a = 1;  // the first\n// ...\nlet c = 3;\n"), None);
        assert_eq!(stray("let b = 2;\n\nint e = 5;\n"), None);
    }

    #[test]
    fn changed_reordered_and_borrowed_lines_are_found() {
        assert_eq!(stray("let a = 1;\nlet b = 20;"), Some("let b = 20;"));
        assert_eq!(stray("let c = 3;\nlet a = 1;"), Some("let a = 1;"));
        assert_eq!(stray("let d = 4;"), Some("let d = 4;"));
        assert_eq!(stray("int f = 6;"), Some("int f = 6;"));
    }
}
