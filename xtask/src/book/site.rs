//! Gathers the site's files, by following links from the README, the lessons and the manual.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use kernels::tree;
use xtask::exercises::{self, Exercise};
use xtask::root;

use super::excerpts::{LANGUAGES, Sources};
use super::{course, markdown};

const README: &str = "README.md";
const PICTURES: [&str; 4] = ["gif", "jpg", "png", "svg"];

/// What mdBook is given, and what was found wrong on the way.
pub struct Site {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Broken links and stale excerpts.
    pub faults: Vec<String>,
    /// How many excerpts were checked.
    pub excerpts: usize,
    /// The table of contents so far.
    summary: String,
    sources: Sources,
    exercises: Vec<Exercise>,
}

impl Site {
    pub fn gather() -> Result<Self> {
        let mut site = Self {
            files: BTreeMap::new(),
            faults: Vec::new(),
            excerpts: 0,
            summary: String::new(),
            sources: Sources::read()?,
            exercises: exercises::all()?,
        };
        let from_readme = site.add_page(README.as_ref(), "")?;
        let parts = course::parts(&site.exercises, &from_readme)?;
        // A page with a place of its own is not listed under the first page that links to it.
        let placed = parts.iter().flat_map(|part| &part.pages);
        site.files.extend(placed.map(|page| (address(page), Vec::new())));

        for part in &parts {
            site.summary += &format!("\n# {}\n\n", part.title);
            for page in &part.pages {
                if !root().join(page).exists() {
                    site.faults.push(format!("there is no {}", page.display()));
                    continue;
                }
                let linked = site.add_page(page, "- ")?;
                site.add_linked(linked)?;
            }
        }
        site.add_linked(from_readme)?;
        site.files.insert("SUMMARY.md".into(), site.summary.clone().into());
        Ok(site)
    }

    /// Adds, under the latest page, those of `files` that are new, and what they link to in turn.
    fn add_linked(&mut self, mut files: Vec<PathBuf>) -> Result<()> {
        while !files.is_empty() {
            let file = files.remove(0);
            if PICTURES.contains(&extension(&file)) {
                self.files.insert(address(&file), fs::read(root().join(&file))?);
            } else if !self.files.contains_key(&address(&file)) {
                files.extend(self.add_page(&file, "  - ")?);
            }
        }
        Ok(())
    }

    /// Adds the page for a file or folder, and gives the files that it links to.
    fn add_page(&mut self, file: &Path, bullet: &str) -> Result<Vec<PathBuf>> {
        let is_prose = extension(file) == "md";
        let mut text = if is_prose { tree::read(&root().join(file))? } else { self.listing(file)? };
        let place = |text: &str, offset| {
            format!("{}:{}", file.display(), text[..offset].matches('\n').count() + 1)
        };
        for block in markdown::blocks(&text).filter(|_| is_prose) {
            if LANGUAGES.contains(&&*block.language) {
                self.excerpts += 1;
                if let Some(line) = self.sources.first_stray_line(file, block.code) {
                    let place = place(&text, block.start);
                    self.faults.push(format!("{place}: no source file has `{}`", line.trim()));
                }
            }
        }

        let (here, mut linked) = (address(file), Vec::new());
        let to_the_top = "../".repeat(here.components().count() - 1);
        let mut spans = markdown::destinations(&text);
        // From the last to the first, so that each change leaves the other spans as they are.
        spans.sort_by_key(|span| std::cmp::Reverse(span.start));
        for span in spans {
            if let Some(target) = resolve(file, &text[span.clone()]) {
                text.replace_range(span, &format!("{to_the_top}{}", address(&target).display()));
                linked.insert(0, target);
            } else {
                let place = place(&text, span.start);
                self.faults.push(format!("{place}: there is no {}", &text[span]));
            }
        }

        let name = file.file_name().and_then(OsStr::to_str).unwrap_or_default();
        let title = markdown::title(&text).filter(|_| is_prose).unwrap_or(name);
        self.summary += &format!("{bullet}[{title}](<{}>)\n", here.display());
        // mdBook's highlighter knows C++, and not CUDA.
        self.files.insert(here, text.replace("```cuda\n", "```cpp\n").into());
        Ok(linked)
    }

    /// Markdown that shows a source file, an exercise or a folder.
    fn listing(&self, file: &Path) -> Result<String> {
        let path = root().join(file);
        let mut page = format!("# `{}`\n\n", file.display());
        if path.is_dir() {
            let entries: Result<Vec<_>, _> = fs::read_dir(&path)?.collect();
            let mut names: Vec<_> = entries?.iter().map(fs::DirEntry::file_name).collect();
            names.sort();
            let folder = file.file_name().unwrap_or_default().display();
            for name in names.iter().filter_map(|name| name.to_str()) {
                page += &match path.join(name).is_dir() {
                    true => format!("- `{name}/`\n"),
                    false => format!("- [`{name}`]({folder}/{name})\n"),
                };
            }
            return Ok(page);
        }
        page += &code(&path)?;
        if let Some(exercise) = self.exercises.iter().find(|exercise| exercise.starter() == path) {
            let folded = |title: &str, text: &str| {
                format!("\n<details><summary>{title}</summary>\n\n{text}\n\n</details>\n")
            };
            page += &format!("\nTo try it, run `cargo xtask learn check {}`.\n", exercise.name());
            for (number, hint) in (1..).zip(&exercise.hints) {
                page += &folded(&format!("Hint {number}"), hint);
            }
            page += &folded("Solution", &code(&exercise.solution())?);
        }
        Ok(page)
    }
}

fn code(path: &Path) -> Result<String> {
    let language = match extension(path) {
        "rs" => "rust",
        "cu" | "cuh" => "cuda",
        "toml" => "toml",
        _ => "text",
    };
    Ok(markdown::fenced(language, &tree::read(path)?))
}

fn extension(file: &Path) -> &str {
    file.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// Where the page or picture for one of the repository's files is in the site.
fn address(file: &Path) -> PathBuf {
    if file.ends_with(README) {
        file.with_file_name("index.md")
    } else if extension(file) == "md" || PICTURES.contains(&extension(file)) {
        file.into()
    } else {
        Path::new("source").join(file).with_added_extension("md")
    }
}

/// The file that a link on `page` leads to. As on GitHub, a folder stands for its README.
fn resolve(page: &Path, link: &str) -> Option<PathBuf> {
    let mut target = page.parent()?.to_owned();
    for component in Path::new(link).components() {
        match component {
            Component::Normal(name) => target.push(name),
            Component::ParentDir if target.pop() => {}
            Component::CurDir => {}
            _ => return None,
        }
    }
    [target.join(README), target].into_iter().find(|file| root().join(file).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_leads_to_a_file_in_the_repository_or_nowhere() {
        let from_a_lesson = |link| {
            let target = resolve("chapters/ch04-shfl/README.md".as_ref(), link)?;
            Some(address(&target).display().to_string())
        };
        assert_eq!(from_a_lesson("../ch01-errors").unwrap(), "chapters/ch01-errors/index.md");
        assert_eq!(from_a_lesson("../../Cargo.toml").unwrap(), "source/Cargo.toml.md");
        for link in ["src/missing.rs", "../../..", "/"] {
            assert_eq!(from_a_lesson(link), None);
        }
    }
}
