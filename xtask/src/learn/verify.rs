//! `learn verify`: checks the exercises themselves.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use xtask::exercises::{Exercise, Variant};

use super::WRONG_ANSWER;
use super::judge::Judge;
use super::stage::Answer;
use super::verdict::{Kind, Verdict};

/// What should come of an answer.
struct Expectation<'a> {
    /// Which of the exercise's answers it is.
    role: String,
    /// Words in its failure. A right answer has none.
    fails_with: Option<&'a str>,
}

impl Expectation<'_> {
    fn complaint(&self, verdict: &Verdict) -> Option<String> {
        let (role, output) = (&self.role, &verdict.output);
        match self.fails_with {
            None if output.contains("warning[") => Some(format!("{role} is warned of:\n{output}")),
            None if verdict.passed() && verdict.kind != Kind::OnlyOptimised => None,
            None => Some(format!("{role} fails:\n{output}")),
            Some(_) if verdict.passed() => Some(format!("{role} passes")),
            Some(words) if output.contains(words) => None,
            Some(words) => Some(format!("{role} fails, but not with `{words}`:\n{output}")),
        }
    }
}

/// An exercise's solution, starter and other answers.
fn cases(exercise: &Exercise) -> Result<Vec<(Answer<'_>, Expectation<'_>)>> {
    let name = exercise.name();
    ensure!(exercise.hints.len() >= 2, "{name} needs at least two hints");
    ensure!(!exercise.wrong.is_empty(), "{name} needs a wrong answer");

    let expect = |role: &str, fails_with| Expectation { role: role.into(), fails_with };
    let solution = Answer::tracked(exercise, &exercise.solution())?;
    let starter = Answer::tracked(exercise, &exercise.starter())?;
    let mut cases = vec![(starter, expect("the starter", Some(&exercise.fails_with)))];
    for (list, variants) in [("wrong", &exercise.wrong), ("right", &exercise.right)] {
        for (variant, number) in variants.iter().zip(1..) {
            let role = format!("{list} answer {number}");
            let words = variant.fails_with.as_deref();
            ensure!(
                words.is_some() == (list == "wrong"),
                "{role} of {name}: each wrong answer has `fails_with`, and no right one"
            );
            let text = changed(&solution.text, name, variant)?;
            cases.push((
                Answer { exercise, path: solution.path.clone(), text },
                expect(&role, words),
            ));
        }
    }
    cases.push((solution, expect("the solution", None)));
    Ok(cases)
}

/// The text of a variant of the solution to the exercise `name`.
fn changed(solution: &str, name: &str, Variant { replace, with, .. }: &Variant) -> Result<String> {
    let old = match replace {
        Some(old) => old,
        None => body(solution, name).with_context(|| format!("the solution has no `{name}`"))?,
    };
    let count = solution.matches(old).count();
    ensure!(count == 1, "the solution of {name} has `{old}` {count} times, not once");
    Ok(solution.replace(old, with))
}

/// The lines between the braces of the function `name`.
fn body<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!(" {name}("))?.1.split_once(" {\n")?;
    Some(&rest[..=rest.find("\n}\n")?])
}

pub fn run(exercises: &[&Exercise], json: bool) -> Result<u8> {
    let cases = exercises.iter().copied().map(cases).collect::<Result<Vec<_>>>()?;
    let (answers, expectations): (Vec<_>, Vec<_>) = cases.into_iter().flatten().unzip();
    let verdicts = Judge::new()?.answers(&answers)?;

    if let Some(broken) = verdicts.iter().find(|verdict| !verdict.compiled()) {
        eprintln!("{}", broken.output);
        return Ok(WRONG_ANSWER);
    }

    let mut sound = 0;
    for exercise in exercises {
        let (name, package) = (exercise.name(), &exercise.package);
        let own = (0..answers.len()).filter(|&index| answers[index].exercise.name() == name);
        let complaints: Vec<_> =
            own.filter_map(|index| expectations[index].complaint(&verdicts[index])).collect();
        sound += usize::from(complaints.is_empty());
        if json {
            let status = if complaints.is_empty() { "passed" } else { "failed" };
            let reason = (!complaints.is_empty()).then(|| complaints.join("\n"));
            let record =
                json!({ "name": name, "package": package, "status": status, "reason": reason });
            println!("{record}");
        } else {
            complaints.iter().for_each(|complaint| println!("{name}: {complaint}\n"));
        }
    }
    if !json {
        let (count, judged) = (exercises.len(), answers.len());
        println!("{sound} of {count} exercises are sound ({judged} answers were judged).");
    }
    Ok(if sound == exercises.len() { 0 } else { WRONG_ANSWER })
}
