//! `cargo xtask pages`: refreshes the output and the pictures on the lessons' pages.

use std::path::Path;

use ::pages::{Lesson, Measured};
use anyhow::{Result, ensure};
use clap::{ArgMatches, Command, arg};
use kernels::tree;
use xtask::lessons::{self, Profile};
use xtask::{root, write_file};

pub fn command() -> Command {
    Command::new("pages").about("Refresh the output and the pictures on the lessons' pages").args([
        arg!(--check "Change nothing, and fail if anything is stale"),
        arg!([LESSON] ... "Only the pages of these lessons"),
    ])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let wanted: Vec<String> = options.get_many("LESSON").unwrap_or_default().cloned().collect();
    let (measured, mut faults) = (Measured::read(root())?, 0);
    let built = lessons::build(&wanted, Profile::Dev)?;
    let mut all = open(root(), built.clone())?;
    // The manual quotes `xtask bench`, and the README a finding of one lesson.
    all.push(Lesson::open("xtask", root().join("docs"), &std::env::current_exe()?)?);
    if let Some(quoted) = built.iter().find(|lesson| lesson.name == "ch04-atomics") {
        all.push(Lesson::open(&quoted.name, root().into(), &quoted.executable)?);
    }
    for lesson in all {
        for (file, text) in lesson.refreshed(&measured)? {
            let name = file.strip_prefix(root())?.display();
            match text {
                Ok(text) if tree::read(&file).is_ok_and(|old| old == text) => continue,
                Ok(text) if !options.get_flag("check") => {
                    println!("Writing {name}");
                    write_file(&file, text)?;
                    continue;
                }
                Ok(_) => eprintln!("{name} is stale; run `cargo xtask pages`"),
                Err(why) => eprintln!("{name}: {why:#}"),
            }
            faults += 1;
        }
    }
    ensure!(faults == 0, "{faults} parts of the pages are not current");
    println!("The pages are current.");
    Ok(0)
}

/// The pages of these lessons in the checkout at `root`.
pub fn open(root: &Path, lessons: Vec<lessons::Lesson>) -> Result<Vec<Lesson>> {
    let folder = |name: &str| root.join("chapters").join(name);
    lessons.iter().map(|it| Lesson::open(&it.name, folder(&it.name), &it.executable)).collect()
}
