//! Gathers the site's files, by following links from the README, the lessons and the manual.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use anyhow::Result;
use kernels::tree;
use xtask::exercises::{self, Exercise};
use xtask::root;

use super::excerpts::{LANGUAGES, Sources};
use super::{course, listing, markdown};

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
            let entries = site.add_linked(links.into())?;
            if !entries.is_empty() {
                summary += &format!("  - [{title}]()\n    - {}\n", entries.join("\n    - "));
            }
        }
        site.files.insert("SUMMARY.md".into(), summary.into());
        Ok(site)
    }

    /// Adds the page of the trace that `picture` was drawn from, and a link under the picture.
    pub fn add_trace(&mut self, picture: &Path, trace: String) {
        let (page, image) = (picture.with_extension("html"), format!("{})", url(picture)));
        let link = format!("{image}\n\n[Step through this run](../../{})", url(&page));
        for (_, bytes) in self.files.iter_mut().filter(|(file, _)| extension(file) == "md") {
            *bytes = String::from_utf8_lossy(bytes).replace(&image, &link).into();
        }
        self.files.insert(page, trace.into());
    }

    /// Adds those of `files` that are new, and what they link to in turn. Gives their entries.
    fn add_linked(&mut self, mut files: VecDeque<PathBuf>) -> Result<Vec<String>> {
        let mut entries = Vec::new();
        while let Some(file) = files.pop_front() {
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
        let name = file.file_name().and_then(OsStr::to_str).unwrap_or_default();
        let (mut text, title) = if extension(file) == "md" {
            let text = tree::read(&root().join(file))?;
            self.check_excerpts(file, &text);
            self.check_sections(file, &text)?;
            let title = markdown::title(&text).unwrap_or(name).to_owned();
            (text, title)
        } else {
            (listing::page(file, &self.exercises)?, name.to_owned())
        };
        let links = self.redirect_links(file, &mut text);
        let entry = format!("[{title}](<{}>)", url(&address(file)));
        // mdBook's highlighter knows C++, and not CUDA.
        self.files.insert(address(file), text.replace("```cuda\n", "```cpp\n").into());
        Ok(Page { title, entry, links })
    }

    fn check_excerpts(&mut self, file: &Path, text: &str) {
        for block in markdown::blocks(text).filter(|block| LANGUAGES.contains(&&*block.language)) {
            self.excerpts += 1;
            if let Some(line) = self.sources.first_stray_line(file, block.code) {
                let place = place(file, text, block.start);
                self.faults.push(format!("{place}: no source file has `{}`", line.trim()));
            }
        }
    }

    fn check_sections(&mut self, file: &Path, text: &str) -> Result<()> {
        for (start, link, anchor) in markdown::section_links(text) {
            let target = if link.is_empty() { Some(file.into()) } else { resolve(file, &link) };
            let Some(target) = target else { continue };
            if !markdown::anchors(&tree::read(&root().join(&target))?).any(|it| it == anchor) {
                let place = place(file, text, start);
                self.faults.push(format!("{place}: {} has no section #{anchor}", target.display()));
            }
        }
        Ok(())
    }

    /// Makes the links in the `text` of `file` lead to pages of the site. Gives the files of those.
    fn redirect_links(&mut self, file: &Path, text: &mut String) -> Vec<PathBuf> {
        let to_the_top = "../".repeat(address(file).components().count() - 1);
        let (mut spans, mut links) = (markdown::destinations(text), Vec::new());
        // From the last to the first, so that each change leaves the other spans as they are.
        spans.sort_by_key(|span| Reverse(span.start));
        for span in spans {
            if let Some(target) = resolve(file, &text[span.clone()]) {
                text.replace_range(span, &format!("{to_the_top}{}", url(&address(&target))));
                links.insert(0, target);
            } else {
                let place = place(file, text, span.start);
                self.faults.push(format!("{place}: there is no {}", &text[span]));
            }
        }
        links
    }
}

/// `file:line`, for an offset in the file's `text`.
fn place(file: &Path, text: &str, offset: usize) -> String {
    format!("{}:{}", file.display(), text[..offset].matches('\n').count() + 1)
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

/// A path as a link has it, with slashes on Windows too.
fn url(path: &Path) -> String {
    path.display().to_string().replace(MAIN_SEPARATOR, "/")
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
            Some(url(&address(&target)))
        };
        assert_eq!(from_a_lesson("../ch01-errors").unwrap(), "chapters/ch01-errors/index.md");
        assert_eq!(from_a_lesson("../../Cargo.toml").unwrap(), "source/Cargo.toml.md");
        for link in ["src/missing.rs", "../../..", "/"] {
            assert_eq!(from_a_lesson(link), None);
        }
    }
}
