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
    sources: Sources,
    exercises: Vec<Exercise>,
}

/// A page that has been added.
struct Page {
    title: String,
    /// Its link in the table of contents.
    entry: String,
    /// The files that it links to.
    links: Vec<PathBuf>,
}

impl Site {
    pub fn gather() -> Result<Self> {
        let mut site = Self {
            files: BTreeMap::new(),
            faults: Vec::new(),
            excerpts: 0,
            sources: Sources::read()?,
            exercises: exercises::all()?,
        };
        let readme = site.add_page(README.as_ref())?;
        let (mut summary, mut pages) = (format!("{}\n", readme.entry), Vec::new());
        for part in course::parts(&site.exercises, &readme.links)? {
            summary += &format!("\n# {}\n\n", part.title);
            for file in &part.pages {
                let page = site.add_page(file)?;
                summary += &format!("- {}\n", page.entry);
                pages.push(page);
            }
        }

        // These come last, so that the page after a lesson is the next lesson.
        summary += "\n# Appendix\n\n- [Source files]()\n";
        for Page { title, links, .. } in pages.into_iter().chain([readme]) {
            let entries = site.add_linked(links)?;
            if !entries.is_empty() {
                summary += &format!("  - [{title}]()\n    - {}\n", entries.join("\n    - "));
            }
        }
        site.files.insert("SUMMARY.md".into(), summary.into());
        Ok(site)
    }

    /// Adds those of `files` that are new, and what they link to in turn. Gives their entries.
    fn add_linked(&mut self, mut files: Vec<PathBuf>) -> Result<Vec<String>> {
        let mut entries = Vec::new();
        while !files.is_empty() {
            let file = files.remove(0);
            if PICTURES.contains(&extension(&file)) {
                self.files.insert(address(&file), fs::read(root().join(&file))?);
            } else if !self.files.contains_key(&address(&file)) {
                let page = self.add_page(&file)?;
                entries.push(page.entry);
                files.extend(page.links);
            }
        }
        Ok(entries)
    }

    /// Adds the page for a file or folder.
    fn add_page(&mut self, file: &Path) -> Result<Page> {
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

        let (here, mut links) = (address(file), Vec::new());
        let to_the_top = "../".repeat(here.components().count() - 1);
        let mut spans = markdown::destinations(&text);
        // From the last to the first, so that each change leaves the other spans as they are.
        spans.sort_by_key(|span| std::cmp::Reverse(span.start));
        for span in spans {
            if let Some(target) = resolve(file, &text[span.clone()]) {
                text.replace_range(span, &format!("{to_the_top}{}", address(&target).display()));
                links.insert(0, target);
            } else {
                let place = place(&text, span.start);
                self.faults.push(format!("{place}: there is no {}", &text[span]));
            }
        }

        let name = file.file_name().and_then(OsStr::to_str).unwrap_or_default();
        let title = markdown::title(&text).filter(|_| is_prose).unwrap_or(name).to_owned();
        let entry = format!("[{title}](<{}>)", here.display());
        // mdBook's highlighter knows C++, and not CUDA.
        self.files.insert(here, text.replace("```cuda\n", "```cpp\n").into());
        Ok(Page { title, entry, links })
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
            page += &format!("\nTo try it, run `cargo xtask learn {}`.\n", exercise.name());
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
