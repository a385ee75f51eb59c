//! What a learner reads for each kind of mistake in a kernel, and what the counters say.
//!
//! Every kernel in [`SOURCES`] is a test. One with a file of its name in this folder must draw
//! exactly that text, and must have a twin whose name ends in `_fixed`. All others must draw nothing.
//! After a change of wording, `WORKBOOK_BLESS=1` rewrites the files.

mod tensor_map;
mod trace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::Result;
use cudarc::driver::{CudaContext, DevicePtr, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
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
/// Tells a child process which kernel to launch.
const KERNEL: &str = "WORKBOOK_TEST_KERNEL";
/// Tells it to take the line information out of the PTX.
const WITHOUT_LINES: &str = "WORKBOOK_TEST_WITHOUT_LINES";
/// Tells it how to make the first buffer instead: `large`, `managed`, or `full` of 100,000.
const BUFFER: &str = "WORKBOOK_TEST_BUFFER";
/// Tells it to print the first buffer at the end.
const PRINTS: &str = "WORKBOOK_TEST_PRINTS";
const N: usize = 1000;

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
        return launch(cases().find(|case| case.name == name).expect("the parent names a kernel"));
    }
    let mut trials: Vec<_> =
        cases().map(|case| Trial::test(case.name, move || judge(case))).collect();
    trials.push(Trial::test("without_line_information", without_line_information));
    trials.push(Trial::test("any_buffer_is_rehearsed", any_buffer_is_rehearsed));
    trials.push(Trial::test("the_oldest_output_is_lost", the_oldest_output_is_lost));
    trials.push(Trial::test("the_manual_quotes_real_findings", the_manual_quotes_real_findings));
    trials.push(Trial::test("counters_are_those_of_an_h100", counters_are_those_of_an_h100));
    trials.push(Trial::test("matrix_work_is_counted", matrix_work_is_counted));
    trials.push(Trial::test(
        "a_forgotten_wait_spoils_the_result",
        a_forgotten_wait_spoils_the_result,
    ));
    let traced = cases().filter(|case| expected_file(case.name).exists() || case.is_traffic());
    trials.extend(
        traced
            .map(|case| Trial::test(format!("traced_{}", case.name), move || trace::agrees(case))),
    );
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn launch(case: Case) -> Result<()> {
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let keeps = |line: &&str| {
        env::var_os(WITHOUT_LINES).is_none() || !line.trim_start().starts_with(".loc\t")
    };
    let ptx: Vec<_> = case.source.ptx()?.lines().filter(keeps).collect();
    let module = context.load_module(Ptx::from_src(ptx.join("\n")))?;
    let kernel = module.load_function(case.name)?;

    let kind = env::var(BUFFER).unwrap_or_default();
    let zeros = match &kind[..] {
        "full" => stream.clone_htod(&[100_000; N])?,
        "large" => stream.alloc_zeros::<i32>(1 << 25)?,
        _ => stream.alloc_zeros::<i32>(N)?,
    };
    // SAFETY: it is filled before anything reads it.
    let mut managed = unsafe { context.alloc_unified::<i32>(N, true) }?;
    managed.as_mut_slice()?.fill(0);
    let counting = stream.clone_htod(&Vec::from_iter(0..N as i32))?;
    if case.source.path().ends_with("/matrix_mistakes.cu") {
        tensor_map::set(&module, &stream, counting.device_ptr(&stream).0)?;
    }
    // SAFETY: only the emulator reads these buffers, and it checks every access.
    let (fresh, freed) = unsafe { (stream.alloc::<i32>(N)?, stream.alloc::<i32>(N)?) };
    let dangling = freed.device_ptr(&stream).0;
    drop(freed);

    let words = case.launch.split(|letter: char| !letter.is_ascii_digit());
    let numbers: Vec<u32> = words.filter_map(|word| word.parse().ok()).collect();
    let shared_mem_bytes = numbers.get(2).copied().unwrap_or(0);
    let config = LaunchConfig {
        grid_dim: (numbers[0], 1, 1),
        block_dim: (numbers[1], 1, 1),
        shared_mem_bytes,
    };
    let mut launch = stream.launch_builder(&kernel);
    if kind == "managed" { launch.arg(&managed) } else { launch.arg(&zeros) }
        .arg(&counting)
        .arg(&fresh)
        .arg(&dangling);
    // SAFETY: as above.
    unsafe {
        if case.launch.ends_with("cooperative") {
            launch.launch_cooperative(config)
        } else {
            launch.launch(config)
        }
    }?;
    if let Err(fault) = stream.synchronize() {
        eprintln!("{:?}", fault.0);
    } else if env::var_os(PRINTS).is_some() {
        eprintln!("{:?}", stream.clone_dtoh(&zeros)?);
    }
    Ok(())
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
    let limit = if case.launch.ends_with("in a hurry") { "0.5" } else { "60" };
    let said = said_of(case.name, |command| command.env(settings::TIME_LIMIT, limit))?;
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
    let mut lines = tests::source("memory_mistakes")
        .ptx()?
        .lines()
        .filter(|line| !line.trim_start().starts_with(".loc\t"));
    let line = lines.nth(number - 1).ok_or(&said)?.trim().replace('\t', " ");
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

/// The report's record of a kernel's launch.
fn counters_of(name: &str) -> Result<serde_json::Value, Failed> {
    let report = tempfile::NamedTempFile::new()?;
    said_of(name, |command| command.env(settings::REPORT, report.path()))?;
    let records = fs::read_to_string(&report)?;
    let launch = records.lines().find(|record| record.contains(r#""type":"launch""#));
    Ok(serde_json::from_str(launch.ok_or("no launch was reported")?)?)
}
