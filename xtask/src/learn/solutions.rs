//! The bundle's `solutions`: every solution with its check, as a lesson that needs no compiler.

use std::path::Path;

use anyhow::{Result, ensure};
use xtask::exercises::{self, Language};
use xtask::lessons::Profile;

use super::stage::{Answer, Stage};
use super::toolchain::Toolchain;
use crate::nvrtc::Build;

/// Builds it for the exercises of `lessons`, or for all.
pub fn build_solutions(lessons: &[String], executable: &Path) -> Result<()> {
    let mut exercises = exercises::all()?;
    exercises.retain(|exercise| lessons.is_empty() || lessons.contains(&exercise.package));
    let solutions =
        exercises.iter().map(|exercise| Answer::tracked(exercise, &exercise.solution()));
    let solutions = solutions.collect::<Result<Vec<_>>>()?;

    let (toolchain, stage) = (Toolchain::build(Profile::Release)?, Stage::new(&solutions)?);
    let mut builds = Vec::new();
    for (index, exercise) in exercises.iter().enumerate() {
        if exercise.language() == Language::Cuda {
            builds.push(toolchain.compile_kernel(&stage, index, Build::Optimised)?);
        }
    }
    let main = stage.main(exercises.iter().map(|exercise| exercise.name().into()).enumerate());
    builds.push(toolchain.rustc(&stage, &main, executable)?);
    for build in builds {
        let log = String::from_utf8_lossy(&build.stderr);
        ensure!(build.status.success(), "a solution does not compile:\n{log}");
    }
    Ok(())
}
