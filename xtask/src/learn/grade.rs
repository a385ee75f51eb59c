//! `learn grade`: a verdict on every answer in a folder, which is only read.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use kernels::tree;
use rayon::prelude::*;
use serde_json::json;
use xtask::essence;
use xtask::exercises::Exercise;

use super::judge::Judge;
use super::stage::Answer;
use super::submission::Submission;
use super::verdict::{Kind, Verdict};
use super::{Course, WRONG_ANSWER};

/// What came of one exercise.
struct Mark {
    /// The file that has the answer, or else where `learn` would have put it.
    path: PathBuf,
    /// Files with other code, which could have been meant too.
    rivals: Vec<PathBuf>,
    /// There is none if the answer is missing, or still the starter.
    verdict: Option<Verdict>,
}

pub fn run(course: &Course, exercises: &[&Exercise]) -> Result<u8> {
    let folder = &course.answers.folder;
    // A learner who has not begun has no folder. Any other that is missing was mistyped.
    ensure!(folder.is_dir() || course.answers.is_default, "{} is no folder", folder.display());
    let submission = Submission::search(folder, &course.exercises)?;

    let judge = Judge::new()?;
    let marks = exercises.par_iter().map(|exercise| {
        mark(&judge, exercise, course.answers.path(exercise), submission.files_for(exercise))
    });
    let marks = marks.collect::<Result<Vec<_>>>()?;

    let mut notes = Vec::new();
    for (exercise, Mark { path, rivals, verdict }) in exercises.iter().zip(&marks) {
        let unattempted = || json!({ "status": "unattempted", "reason": null, "output": "" });
        let mut fields = verdict.as_ref().map_or_else(unattempted, Verdict::to_json);
        fields["path"] = path.to_string_lossy().into();
        fields["could_also_be"] = names(rivals).into();
        fields["unrecognised"] = names(&submission.unrecognised).into();
        let [status, reason] = ["status", "reason"].map(|name| fields[name].as_str().unwrap_or(""));
        let (name, reason) = (exercise.name(), reason.lines().next().unwrap_or_default());
        let line = format!("{status:11}  {name:22}  {reason}");
        course.report(exercise, line.trim_end(), fields);

        if !rivals.is_empty() {
            let rivals = names(rivals).join(" or ");
            notes.push(format!("{name} is in {}, but could also be {rivals}", path.display()));
        } else if *path != course.answers.path(exercise) {
            notes.push(format!("{name} is in {}", path.display()));
        }
    }
    let unrecognised = names(&submission.unrecognised).into_iter();
    notes.extend(unrecognised.map(|path| format!("{path} was not recognised as an answer")));

    let verdicts = marks.iter().flat_map(|mark| &mark.verdict);
    let passed = verdicts.filter(|verdict| verdict.passed()).count();
    if course.json {
        notes.iter().for_each(|note| eprintln!("note: {note}"));
    } else {
        println!();
        notes.iter().for_each(|note| println!("note: {note}"));
        println!("{passed} of {} passed", exercises.len());
    }
    Ok(if passed == exercises.len() { 0 } else { WRONG_ANSWER })
}

/// Chooses among the `usual` file and those that were `found`, and judges the one chosen.
fn mark(judge: &Judge, exercise: &Exercise, usual: PathBuf, found: &[PathBuf]) -> Result<Mark> {
    let starter = tree::read(&exercise.starter())?;
    let paths = [&usual].into_iter().filter(|path| path.exists());
    let paths = paths.chain(found.iter().filter(|path| **path != usual));

    // Copies of the starter, or of another file, leave no doubt about what was meant.
    let mut known = vec![essence(&starter)];
    let (mut attempts, mut reworded) = (Vec::<(&Path, io::Result<Answer>)>::new(), None);
    for path in paths {
        match Answer::read(exercise, path) {
            Ok(answer) if answer.text == starter => {}
            Ok(answer) if essence(&answer.text) == known[0] => _ = reworded.get_or_insert(answer),
            Ok(answer) if known.contains(&essence(&answer.text)) => {}
            read => {
                known.extend(read.iter().map(|answer| essence(&answer.text)));
                attempts.push((path, read));
            }
        }
    }

    let mut attempts = attempts.into_iter();
    let Some((path, read)) = attempts.next() else {
        // An editor may have reformatted it, or an earlier workbook have worded its task otherwise.
        let path = reworded.as_ref().map_or(usual, |answer| answer.path.clone());
        let verdict = reworded.map(|answer| judge.answer(Ok(answer))).transpose()?;
        return Ok(Mark { path, rivals: Vec::new(), verdict: verdict.filter(Verdict::passed) });
    };
    let rivals: Vec<PathBuf> = attempts.map(|(path, _)| path.into()).collect();
    let verdict = if path == usual || rivals.is_empty() {
        judge.answer(read)?
    } else {
        let all = format!("{} or {}", path.display(), names(&rivals).join(" or "));
        Verdict::failure(
            Kind::Other,
            &format!("the answer could be {all}; keep only one of them"),
            "",
        )
    };
    Ok(Mark { path: path.into(), rivals, verdict: Some(verdict) })
}

fn names(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.display().to_string()).collect()
}
