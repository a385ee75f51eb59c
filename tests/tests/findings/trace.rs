//! Holds the trace of each test kernel against its findings and its counters.

use std::fs;

use emulator::settings;
use emulator::trace::{Action, Choice, Kind, Page, Space, Trace, Tracing};
use libtest_mimic::Failed;
use serde_json::Value;

use super::{Case, expected_file, launch_record, said_of};

pub fn agrees(case: Case) -> Result<(), Failed> {
    let expected = fs::read_to_string(expected_file(case.name)).ok();
    let folder = tests::folder();
    let (file, report) = (folder.path().join("trace.html"), folder.path().join("report"));
    let tracing = Tracing::new(&file, Choice::default())?;
    let said = said_of(case.name, |command| {
        tracing.attach(command);
        command.env(settings::TIME_LIMIT, case.time_limit()).env(settings::REPORT, &report)
    })?;
    assert_eq!(said, expected.unwrap_or_default(), "tracing changes {}", case.name);
    tracing.finish(case.name)?;

    let page = Page::read(&file)?;
    let trace = page.traces().next().ok_or("the page has no trace")?;
    sides_are_steps(trace, &said);
    if case.is_traffic() {
        costs_are_the_counters(trace, &launch_record(&report)?);
    }
    Ok(())
}

/// Each thread that a finding names is found at that line, doing what is said of it, unless the real
/// run never got there.
fn sides_are_steps(trace: &Trace, said: &str) {
    let kernel = &trace.kernel;
    assert_eq!(trace.findings.len(), said.matches(" in kernel `").count(), "{kernel}");
    for side in trace.findings.iter().flat_map(|finding| &finding.sides) {
        let Some(moment) = side.moment else {
            let is_unreached =
                said.contains("in another order") || OTHER_ORDERS.contains(&&**kernel);
            assert!(!side.text.starts_with("thread") || is_unreached, "{kernel}: {}", side.text);
            continue;
        };
        let block = &trace.blocks[moment.block];
        let (step, thread) = (&block.steps[moment.step], moment.thread);
        assert!(side.text.starts_with(&format!("thread {thread} of block {}", block.index[0])));
        assert_eq!((step.warp, step.line), (thread / 32, side.line), "{kernel}");
        assert!(step.active().any(|lane| lane == thread % 32), "{kernel}");
        if let Action::Access { kind, .. } = step.action {
            let opposite = if kind == Kind::Read { "writes here" } else { "reads here" };
            assert!(!side.text.ends_with(opposite), "{kernel}: {}, in {step:?}", side.text);
        }
    }
}

/// Kernels with a race that only a rehearsal meets.
const OTHER_ORDERS: [&str; 1] = ["volatile_claim"];

fn costs_are_the_counters(trace: &Trace, launch: &Value) {
    for (counter, space, wanted) in [
        ("global_load_sectors", Space::Global, Kind::Read),
        ("global_store_sectors", Space::Global, Kind::Write),
        ("global_atomic_sectors", Space::Global, Kind::Atomic),
        ("shared_load_wavefronts", Space::Shared, Kind::Read),
        ("shared_store_wavefronts", Space::Shared, Kind::Write),
        ("shared_atomic_wavefronts", Space::Shared, Kind::Atomic),
    ] {
        let steps = trace.blocks.iter().flat_map(|block| &block.steps);
        let costs = steps.map(|step| match step.action {
            Action::Access { buffer, kind, cost, .. }
                if (trace.buffers[buffer].space, kind) == (space, wanted) =>
            {
                cost
            }
            _ => 0,
        });
        assert_eq!(launch[counter], costs.sum::<u32>(), "{counter} of {}", trace.kernel);
    }
}
