//! `cargo xtask book`: the lessons and the manual as an mdBook site.
//!
//! Nothing is written for the site alone. Its pages are the repository's Markdown files, and the
//! source files that those link to.

mod course;
mod excerpts;
mod listing;
mod markdown;
mod site;

use std::io::ErrorKind;
use std::{fs, process};

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Command, arg};
use common::platform::end_with_parent;
use common::unable;
use site::Site;
use xtask::lessons::{self, Profile};
use xtask::{root, write_file};

use crate::pages;

/// How to get the program that turns the pages into HTML.
pub const GET_MDBOOK: &str = "install it with `cargo install mdbook`";

pub fn command() -> Command {
    Command::new("book").about("Build the lessons and the manual as a site in target/book").args([
        arg!(--open "Show the site in a browser"),
        arg!(--check "Only look for broken links and stale excerpts, which needs no mdbook")
            .conflicts_with("open"),
    ])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let mut site = Site::gather()?;
    site.faults.iter().for_each(|fault| eprintln!("{fault}"));
    if options.get_flag("check") {
        ensure!(site.faults.is_empty(), "the pages do not match the files");
        println!("The links and all {} excerpts are current.", site.excerpts);
        return Ok(0);
    }

    // The traces take minutes to build, so look for mdBook first.
    let found = process::Command::new("mdbook").arg("--version").output();
    if found.is_err_and(|why| why.kind() == ErrorKind::NotFound) {
        return Err(unable(format_args!("mdbook was not found; {GET_MDBOOK}")));
    }

    for lesson in pages::open(root(), lessons::build(&[], Profile::Dev)?)? {
        for (picture, trace) in lesson.traces()? {
            site.add_trace(picture.strip_prefix(root())?, trace);
        }
    }

    let folder = root().join("target/book");
    let pages = folder.join("pages");
    if pages.exists() {
        fs::remove_dir_all(&pages)?;
    }
    write_file(&folder.join("book.toml"), include_str!("book.toml"))?;
    write_file(&folder.join("book.css"), include_str!("book.css"))?;
    for (path, bytes) in &site.files {
        write_file(&pages.join(path), bytes)?;
    }

    let mut mdbook = process::Command::new("mdbook");
    mdbook.arg("build").arg(&folder).args(options.get_flag("open").then_some("--open"));
    let status = end_with_parent(mdbook.env("MDBOOK_LOG", "warn")).status();
    ensure!(status.context("cannot run mdbook")?.success(), "mdbook failed");
    println!("Wrote {}", folder.join("html/index.html").display());
    Ok(0)
}
