//! The order of the pages: the course, chapter by chapter, and then the manual.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask::exercises::Exercise;
use xtask::lessons::{self, chapter};
use xtask::{file_names, root};

const CHAPTERS: [&str; 17] = [
    "First steps",
    "Accuracy and debugging",
    "Measuring",
    "Synchronisation",
    "Optimisation",
    "Porting",
    "CUDA C++ and the libraries",
    "Several GPUs",
    "Monte Carlo",
    "Finite differences",
    "Fourier transforms",
    "Ray tracing",
    "Data regions",
    "Kernels in Rust",
    "Matrix products",
    "Softmax and attention",
    "Parallel patterns",
];

/// The page in `docs` that ends the course.
const LAST_PAGE: &str = "your-own-project.md";

/// The pages in `docs` that are for the course's readers, and not a part of the manual.
const COMPANIONS: [&str; 3] = ["cpp.md", "helpers.md", "glossary.md"];

/// A heading of the table of contents, and the Markdown files under it.
pub struct Part {
    pub title: String,
    pub pages: Vec<PathBuf>,
}

/// Lessons come in the order of their `exercises`. Otherwise the README's `links` decide.
pub fn parts(exercises: &[Exercise], links: &[PathBuf]) -> Result<Vec<Part>> {
    let place = |lesson: &String| exercises.iter().position(|first| first.package == *lesson);
    let readme = |lesson: &String| PathBuf::from(format!("chapters/{lesson}/README.md"));
    let listed = |page: &PathBuf| links.iter().rposition(|link| link == page).unwrap_or(usize::MAX);
    let mut lessons = lessons::names(&[])?;
    lessons.sort_by_key(|lesson| {
        (chapter(lesson), place(lesson).unwrap_or(usize::MAX), listed(&readme(lesson)))
    });

    let mut parts = Vec::new();
    for lessons in lessons.chunk_by(|a, b| chapter(a) == chapter(b)) {
        let number = chapter(&lessons[0]).unwrap_or_default();
        let title = CHAPTERS.get(number.wrapping_sub(1)).unwrap_or(&"More lessons");
        let pages = lessons.iter().map(readme);
        parts.push(Part { title: format!("{number}. {title}"), pages: pages.collect() });
    }

    let names = file_names(&root().join("docs"))?.into_iter().filter(|name| name.ends_with(".md"));
    let mut pages: Vec<_> = names.map(|name| Path::new("docs").join(name)).collect();
    pages.sort_by_key(listed);
    let last = pages.extract_if(.., |page| page.ends_with(LAST_PAGE)).collect();
    parts.push(Part { title: "After the lessons".into(), pages: last });
    let is_companion = |page: &mut PathBuf| COMPANIONS.iter().any(|name| page.ends_with(name));
    let companions = pages.extract_if(.., is_companion).collect();
    parts.push(Part { title: "Beside the course".into(), pages: companions });
    pages.push("CONTRIBUTING.md".into());
    parts.push(Part { title: "Manual".into(), pages });
    Ok(parts)
}
