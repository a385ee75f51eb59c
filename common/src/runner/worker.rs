//! Runs one program in this process, and judges it.

use anyhow::Result;
use cudarc::driver::CudaContext;
use emulator::settings::DEVICES;

use super::emergency;
use super::fault::Fault;
use super::outcome::{Cause, Outcome, Verdict, describe};
use crate::device::driver;
use crate::lab::{Emulation, Results};
use crate::options::Options;
use crate::report::Report;
use crate::{Check, Lab, Program, platform, skip};

/// How many failed checks are spelled out.
const MOST_FAILURES: usize = 8;

/// Runs `program` and judges it, without printing the verdict.
pub fn attempt(program: &Program, options: &Options, emulation: Option<Emulation>) -> Outcome {
    let is_emulated = emulation.is_some();
    if !is_emulated && driver::load().is_err() {
        return no_device("its driver no longer loads", is_emulated).into();
    }
    let mut lab = match Lab::new(*program.devices.start(), options.clone(), emulation) {
        Ok(lab) => lab,
        Err(error) => return no_device(&describe(&error), is_emulated).into(),
    };
    let ended = emergency::without_panics(|| run_to_the_end(program, &mut lab));
    let broke_off = ended.is_err();
    let fault = broke_off.then(Fault::current).flatten();
    platform::flush_device_output();
    let mut findings = Vec::new();
    let reviewed = unexpected_findings(program, &lab).and_then(|found| {
        found.iter().for_each(|finding| lab.fail(finding));
        findings.extend(found.into_iter().take(MOST_FAILURES));
        review(program, options, &mut lab, !broke_off)
    });

    let Results { checks_made, failures, metrics } = lab.close();
    let ended = fault.map_or(ended, |fault| Err(fault.blame(emergency::journal())));
    let verdict = judge(ended.and(reviewed), checks_made, &failures);
    Outcome { verdict, metrics, findings, broke_off }
}

fn no_device(why: &str, is_emulated: bool) -> Verdict {
    let reason = if is_emulated {
        format!("the emulator does not start: {why}; its own message says why")
    } else {
        format!(
            "cannot open the GPU: {why}; see in nvidia-smi whether another process holds it, \
             or use --device emulator"
        )
    };
    Verdict::Failed(reason, Cause::Device)
}

fn run_to_the_end(program: &Program, lab: &mut Lab) -> Result<()> {
    let (needed, found) = (*program.devices.start(), CudaContext::device_count()? as usize);
    if found < needed {
        return skip(format_args!("{needed} devices are needed; set {DEVICES} to that or more"));
    }
    (program.body)(lab)?;
    // Work that the program left queued may yet fault.
    let may_fault = [Check::Memory, Check::Sync].iter().any(|c| program.expected.contains(c));
    match lab.context().synchronize() {
        Err(fault) if !may_fault => Err(fault.into()),
        _ => Ok(()),
    }
}

/// A line for each mistake that the emulator found and the program did not make on purpose.
fn unexpected_findings(program: &Program, lab: &Lab) -> Result<Vec<String>> {
    let findings = lab.findings()?;
    let unexpected = findings.iter().filter(|finding| !program.expected.contains(&finding.check));
    let titles = unexpected.map(|finding| finding.message.lines().next().unwrap_or_default());
    Ok(titles.map(|title| format!("the emulator found a mistake: {title}")).collect())
}

/// Makes the checks that the runner adds to the program's, and prints what the options call for.
fn review(program: &Program, options: &Options, lab: &mut Lab, finished: bool) -> Result<()> {
    let findings = lab.findings()?;
    if finished {
        for &check in &program.expected {
            if lab.detects(check) {
                let claim = format!("the emulator's {} check finds the mistake", check.name());
                lab.check(claim, findings.iter().any(|finding| finding.check == check));
            }
        }
        lab.audit_memory()?;
        for name in lab.ignored_options() {
            eprintln!("note: --{name} has no effect on {}", program.name);
        }
    }
    if options.is_set("profile") {
        let profile = lab.read_report(Report::profile)?;
        println!("\n{}\n", profile.unwrap_or_else(|| profiler_advice(program, options)));
    }
    Ok(())
}

fn profiler_advice(program: &Program, options: &Options) -> String {
    let quote = |word: String| {
        let plain = word.chars().all(|c| c.is_alphanumeric() || "/._-=".contains(c));
        if plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let exe = std::env::current_exe().unwrap_or_default().display().to_string();
    let words = [exe, program.name.into()].into_iter().chain(options.arguments_for_programs());
    let command = words.map(quote).collect::<Vec<_>>().join(" ");
    format!(
        "On a GPU, counters come from Nsight Compute and the timeline from Nsight Systems:\n  \
         ncu --section MemoryWorkloadAnalysis_Tables --section SourceCounters {command}\n  \
         nsys profile --stats=true {command}"
    )
}

fn judge(ended: Result<()>, checks_made: usize, failures: &[String]) -> Verdict {
    let mut reasons: Vec<_> = failures.iter().take(MOST_FAILURES).cloned().collect();
    if failures.len() > MOST_FAILURES {
        reasons.push(format!("and {} more checks failed", failures.len() - MOST_FAILURES));
    }
    match ended.map_err(|error| Verdict::of_error(&error)) {
        Err(verdict) if reasons.is_empty() => return verdict,
        Err(Verdict::Failed(reason, _)) => reasons.push(reason),
        Ok(()) if checks_made == 0 => reasons.push("the program made no check".into()),
        _ => {}
    }
    if reasons.is_empty() {
        Verdict::Passed
    } else {
        Verdict::Failed(reasons.join("\n"), Cause::Program)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::refuse;

    #[test]
    fn only_a_program_that_checked_something_passes() {
        assert_eq!(judge(Ok(()), 1, &[]), Verdict::Passed);
        assert_eq!(
            judge(Ok(()), 0, &[]),
            Verdict::Failed("the program made no check".into(), Cause::Program)
        );
    }

    #[test]
    fn a_skip_does_not_hide_a_failed_check() {
        assert_eq!(judge(skip("no MPI"), 0, &[]), Verdict::Skipped("no MPI".into()));
        assert_eq!(
            judge(skip("no MPI"), 1, &["sum".into()]),
            Verdict::Failed("sum".into(), Cause::Program)
        );
    }

    #[test]
    fn a_refusal_is_bad_usage() {
        assert_eq!(
            judge(refuse("too big"), 0, &[]),
            Verdict::Failed("too big".into(), Cause::Usage)
        );
    }
}
