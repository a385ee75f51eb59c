//! What a learner reads for each kind of mistake in a kernel, and what the counters say.
//!
//! Every kernel in [`SOURCES`] is a test. One with a file of its name in this folder must draw
//! exactly that text, and must have a twin whose name ends in `_fixed`. All others must draw nothing.
//! After a change of wording, `WORKBOOK_BLESS=1` rewrites the files.

mod child;
mod tensor_map;
mod trace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::Result;
use child::{BUFFER, KERNEL, PRINTS, WITHOUT_LINES};
use cudarc::driver::LaunchConfig;
use emulator::{install, settings};
use kernels::Source;
use libtest_mimic::{Arguments, Failed, Trial};

const SOURCES: [&str; 10] = [
    "memory_mistakes",
    "init_mistakes",
    "debug_mistakes",
    "race_mistakes",
    "flag_mistakes",
    "sync_mistakes",
    "library_mistakes",
    "matrix_mistakes",
    "no_mistakes",
    "traffic",
];

#[derive(Clone, Copy)]
struct Case {
    source: Source,
    name: &'static str,
    /// Such as `<<<2, 32>>> cooperative`.
    launch: &'static str,
}

impl Case {
    fn is_traffic(self) -> bool {
        self.source.path().ends_with("/traffic.cu")
    }

    /// The blocks, the threads and any bytes of shared memory.
    fn config(self) -> LaunchConfig {
        let words = self.launch.split(|letter: char| !letter.is_ascii_digit());
        let numbers: Vec<u32> = words.filter_map(|word| word.parse().ok()).collect();
        LaunchConfig {
            grid_dim: (numbers[0], 1, 1),
            block_dim: (numbers[1], 1, 1),
            shared_mem_bytes: numbers.get(2).copied().unwrap_or(0),
        }
    }

    /// The emulator's time limit, in seconds.
    fn time_limit(self) -> &'static str {
        if self.launch.ends_with("in a hurry") { "0.5" } else { "60" }
    }
}

fn cases() -> impl Iterator<Item = Case> {
    static READ: LazyLock<[Source; 10]> = LazyLock::new(|| SOURCES.map(tests::source));
    READ.into_iter().flat_map(|source| {
        let lines = source.cuda().lines();
        lines.clone().zip(lines.skip(1)).filter_map(move |(launch, line)| {
            let head = line.strip_prefix("KERNEL ")?.split("(int").next()?;
            Some(Case { source, name: head.rsplit(' ').next()?, launch })
        })
    })
}

fn main() -> Result<()> {
    if let Ok(name) = env::var(KERNEL) {
        return child::launch(
            cases().find(|case| case.name == name).expect("the parent names a kernel"),
        );
    }
    let mut trials: Vec<_> =
        cases().map(|case| Trial::test(case.name, move || judge(case))).collect();
    macro_rules! named {
        ($($test:ident),*) => { [$(Trial::test(stringify!($test), $test)),*] };
    }
    trials.extend(named![
        without_line_information,
        any_buffer_is_rehearsed,
        the_oldest_output_is_lost,
        the_manual_quotes_real_findings,
        counters_are_those_of_an_h100,
        matrix_work_is_counted,
        a_forgotten_wait_spoils_the_result
    ]);
    let traced = cases().filter(|case| expected_file(case.name).exists() || case.is_traffic());
    trials.extend(
        traced
            .map(|case| Trial::test(format!("traced_{}", case.name), move || trace::agrees(case))),
    );
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

/// What the emulator says of a kernel, followed by the driver's status if that is an error.
fn said_of(
    name: &str,
    adjust: impl FnOnce(&mut Command) -> &mut Command,
) -> Result<String, Failed> {
    let mut command = Command::new(env::current_exe()?);
    command.env(KERNEL, name);
    install::attach(adjust(&mut command))?;
    let ended = tests::run(&mut command);
    if ended.status == Some(0) { Ok(ended.stderr) } else { Err(ended.into()) }
}

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn expected_file(name: &str) -> PathBuf {
    path(&format!("tests/findings/{name}.txt"))
}

fn judge(case: Case) -> Result<(), Failed> {
    let said = said_of(case.name, |command| command.env(settings::TIME_LIMIT, case.time_limit()))?;
    let file = expected_file(case.name);
    let is_faulty = cases().any(|other| other.name.strip_suffix("_fixed") == Some(case.name));
    if is_faulty && env::var_os("WORKBOOK_BLESS").is_some() {
        fs::write(&file, &said)?;
    }
    let expected = if is_faulty { fs::read_to_string(&file)? } else { String::new() };
    let is_finding = said.starts_with("error[") || said.starts_with("warning[");
    if said.lines().eq(expected.lines()) && is_finding == is_faulty {
        return Ok(());
    }
    Err(format!("expected:\n{expected}\nbut the emulator said:\n{said}").into())
}

fn without_line_information() -> Result<(), Failed> {
    let said = said_of("past_the_end", |command| command.env(WITHOUT_LINES, "1"))?;
    let (_, rest) = said.split_once("--> PTX:").ok_or(&said)?;
    let number: usize = rest.lines().next().unwrap_or_default().parse()?;
    let ptx = child::without_lines(tests::source("memory_mistakes").ptx()?);
    let line = ptx.lines().nth(number - 1).ok_or(&said)?.trim().replace('\t', " ");
    if line.starts_with("st.global") && said.contains(&format!("{number} | {line}")) {
        Ok(())
    } else {
        Err(said.into())
    }
}

fn any_buffer_is_rehearsed() -> Result<(), Failed> {
    for kind in ["large", "managed"] {
        let said = |name| said_of(name, |command| command.env(BUFFER, kind));
        assert!(said("overfull_ring")?.starts_with("error[race]"), "{kind}");
        assert_eq!(said("overfull_ring_fixed")? + &said("tickets_are_drawn_once")?, "", "{kind}");
    }
    Ok(())
}

fn the_oldest_output_is_lost() -> Result<(), Failed> {
    let mut command = Command::new(env::current_exe()?);
    install::attach(command.env(KERNEL, "prints_in_rounds").env(BUFFER, "full"))?;
    let ended = tests::run(&mut command);
    assert_eq!(ended.stdout.len(), 1 << 20);
    assert!(ended.stdout.starts_with("round 000034464\n"));
    assert!(ended.stdout.ends_with("round 000099999\n"));
    assert!(ended.stderr.contains("the first 34464 calls of `printf`"), "{}", ended.stderr);
    Ok(())
}

fn the_manual_quotes_real_findings() -> Result<(), Failed> {
    let manual = fs::read_to_string(path("../docs/debugging.md"))?.replace('\r', "");
    let real: String =
        cases().filter_map(|case| fs::read_to_string(expected_file(case.name)).ok()).collect();
    let real = real.replace('\r', "");
    let quotes: Vec<_> = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("text\n"))
        .filter(|block| block.contains("_mistakes.cu"))
        .collect();
    match quotes.iter().find(|quote| !real.contains(*quote)) {
        None if !quotes.is_empty() => Ok(()),
        stale => Err(format!("the emulator does not say this: {stale:?}").into()),
    }
}

fn counters_are_those_of_an_h100() -> Result<(), Failed> {
    let lines = include_str!("traffic.tsv").lines().filter(|line| !line.starts_with('#'));
    let table: Vec<Vec<_>> = lines.map(|line| line.split('\t').collect()).collect();
    for case in cases().filter(|case| case.is_traffic()) {
        let launch = counters_of(case.name)?;
        let measured = table.iter().find(|row| row[0] == case.name).ok_or("a kernel has no row")?;
        for (field, measured) in table[0].iter().zip(measured).skip(1) {
            assert_eq!(launch[field], measured.parse::<u64>()?, "{field} of {}", case.name);
        }
    }
    Ok(())
}

fn matrix_work_is_counted() -> Result<(), Failed> {
    // Two rounds of four warps, each of which multiplies 16 x 32 by 32 x 8.
    let launch = counters_of("stage_refilled_in_use_fixed")?;
    assert_eq!(launch["matrix_products"], 8);
    assert_eq!(launch["matrix_multiply_adds"], 8 * 16 * 32 * 8);
    assert_eq!(launch["bulk_copy_bytes"], 2048);
    assert_eq!(launch["global_load_sectors"], 2048 / 32);
    assert_eq!(launch["shared_load_requests"], 0);
    // Rows of 32 bytes put eight of them on only half of the banks.
    let launch = counters_of("unwritten_row_in_a_sum_fixed")?;
    assert_eq!(launch["shared_load_requests"], 2);
    assert_eq!(launch["shared_load_wavefronts"], 2 * 4 * 2);
    Ok(())
}

fn a_forgotten_wait_spoils_the_result() -> Result<(), Failed> {
    for name in [
        "read_before_its_phase",
        "one_box_not_counted",
        "source_overwritten",
        "sums_before_the_wait",
        "tile_changed_under_a_product",
    ] {
        let result = |name: &str, checks| -> Result<Vec<i32>, Failed> {
            let said =
                said_of(name, |command| command.env(settings::CHECK, checks).env(PRINTS, "1"))?;
            Ok(serde_json::from_str::<Vec<_>>(&said)?[..64].into())
        };
        let right = result(&format!("{name}_fixed"), "all")?;
        assert_eq!(result(&format!("{name}_fixed"), "none")?, right, "{name}");
        assert_ne!(result(name, "none")?, right, "{name}");
    }
    Ok(())
}

/// Launches a kernel, and gives its counters.
fn counters_of(name: &str) -> Result<serde_json::Value, Failed> {
    let report = tempfile::NamedTempFile::new()?;
    said_of(name, |command| command.env(settings::REPORT, report.path()))?;
    launch_record(report.path())
}

/// The record of the first launch in a `report`.
fn launch_record(report: &Path) -> Result<serde_json::Value, Failed> {
    let records = fs::read_to_string(report)?;
    let launch = records.lines().find(|record| record.contains(r#""type":"launch""#));
    Ok(serde_json::from_str(launch.ok_or("no launch was reported")?)?)
}
