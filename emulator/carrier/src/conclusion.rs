//! What is said when a command has run on the emulator, and the exit status that goes with it.

use std::process::ExitStatus;

use report::tally::{Count, Tally};

use crate::platform::{LOADER_PATH, exit_code, signal_of};

/// The exit status of a run that ended well, but was not checked or not recorded in full.
const INCOMPLETE: u8 = 3;

/// Sums up a command that ended with `status`, and gives the status to pass on. If a trace was asked
/// for, `trace` is what came of writing it.
pub fn conclude(status: ExitStatus, tally: &Tally, trace: Option<Result<String, String>>) -> u8 {
    let mut gaps = gaps(tally, status);
    match trace {
        Some(Ok(news)) => eprintln!("{news}"),
        Some(Err(why)) => gaps.push(why),
        None => {}
    }
    gaps.iter().for_each(|gap| eprintln!("error: {gap}"));
    let (errors, warnings) = (tally.get(Count::Errors), tally.get(Count::Warnings));
    let (mistakes, remarks) = (counted(errors, "mistake"), counted(warnings, "warning"));
    match (errors, warnings) {
        (0, 0) => {}
        (_, 0) => eprintln!("The emulator found {mistakes}."),
        (0, _) => eprintln!("The emulator gave {remarks}, and found no mistake."),
        _ => eprintln!("The emulator found {mistakes}, and gave {remarks}."),
    }
    match status.code() {
        _ if errors > 0 => 1,
        Some(0) if !gaps.is_empty() => INCOMPLETE,
        Some(_) => exit_code(status),
        // As in a shell, death by a signal shows as 128 plus its number.
        None => signal_of(status).map_or(1, |signal| 128 + signal as u8),
    }
}

/// The reasons why a lack of findings proves nothing.
fn gaps(tally: &Tally, status: ExitStatus) -> Vec<String> {
    let mut gaps = Vec::new();
    if signal_of(status).is_some() {
        gaps.push(format!("the command died of {status}"));
    }
    if tally.get(Count::Starts) == 0 {
        gaps.push(format!(
            "the command never loaded and started the emulator, so nothing was checked; it must \
             find libcuda through {LOADER_PATH}, keep its environment, and call cuInit"
        ));
    }
    if let unrun @ 1.. = tally.get(Count::Unrun) {
        gaps.push(format!(
            "the command left {} unrun, and so unchecked; synchronize before the program ends",
            counted(unrun, "queued operation")
        ));
    }
    if tally.get(Count::Lacks) > 0 {
        gaps.push("the emulator could not run all that the command asked of it; see above".into());
    }
    if let lost @ 1.. = tally.get(Count::LostRecords) {
        gaps.push(format!("cannot write the report, which lacks {}", counted(lost, "record")));
    }
    gaps
}

fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
