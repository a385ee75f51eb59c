//! What each exercise is worth.

use std::collections::HashMap;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, arg};
use judge::{Grade, Mark};
use xtask::exercises::Exercise;

use super::{Course, without_path};

pub struct Points {
    /// By the exercise's name. Any other is worth 1.
    worth: HashMap<String, f64>,
    /// The share of that which an answer gets if it is right but over budget.
    over_budget: f64,
}

impl Points {
    pub fn options() -> [Arg; 2] {
        let points = arg!(--points <"NAME=POINTS"> "What an exercise, or each in a lesson, is worth [default: 1]");
        let share = arg!(--"over-budget" <SHARE> "The share of its points for an answer that is right but over budget");
        [
            points.action(ArgAction::Append).value_delimiter(',').value_parser(name_and_points),
            share.default_value("0").value_parser(share_of_points),
        ]
    }

    pub fn asked_by(options: &ArgMatches, course: &Course) -> Result<Self> {
        let mut worth = HashMap::new();
        for (name, points) in options.get_many::<(String, f64)>("points").unwrap_or_default() {
            let exercises = course.select(&[without_path(name)])?;
            worth.extend(exercises.iter().map(|exercise| (exercise.name().into(), *points)));
        }
        Ok(Self { worth, over_budget: *options.get_one("over-budget").expect("it has a default") })
    }

    pub fn worth(&self, exercise: &Exercise) -> f64 {
        self.worth.get(exercise.name()).copied().unwrap_or(1.0)
    }

    pub fn earned(&self, mark: &Mark) -> f64 {
        let share = match mark.grade() {
            Grade::Passed => 1.0,
            Grade::OverBudget => self.over_budget,
            _ => 0.0,
        };
        total([share * self.worth(&mark.exercise)])
    }
}

/// A sum to four decimal places, so that 0.1 and 0.2 make 0.3.
pub fn total(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().fold(0.0, |sum, points| sum + points) * 1e4).round() / 1e4
}

fn name_and_points(text: &str) -> Result<(String, f64), &'static str> {
    let (name, points) = text.split_once('=').unwrap_or_default();
    let points = points.trim().parse().ok().filter(|points| (0.0..1e9).contains(points));
    Ok((
        name.trim().into(),
        points.ok_or("write a name and a number of 0 or more, as in triple=2.5")?,
    ))
}

fn share_of_points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be from 0 to 1")
}
