//! `cargo xtask bench`: the tuned kernels beside their peers.
//!
//! Each case is a program that checks and times its own versions. This gathers their metrics.

use std::path::{Path, PathBuf};

use ::pages::Measured;
use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Command, arg};
use common::device::{Driver, Unusable};
use common::runner::worst_status;
use common::{Table, cell, refuse, unable};
use serde_json::{Value, json};
use xtask::lessons::{Outcome, Profile};
use xtask::write_file;

use crate::{bundle, pages};

/// Each case's name, lesson and program.
const CASES: &[(&str, &str, &str)] = &[
    ("vec-add", "ch01-increment", "vec-add"),
    ("saxpy", "ch13-interop", "saxpy-tuned"),
    ("transpose", "ch05-transpose", "transpose-tuned"),
    ("sum", "ch09-reductions", "sum-tuned"),
    ("row-sums", "ch13-data-regions", "row-sums-tuned"),
    ("compact", "ch06-compact", "compact-tuned"),
    ("pi", "ch09-curand", "pi-tuned"),
    ("option", "ch09-curand", "option-tuned"),
    ("jacobi", "ch10-laplace", "jacobi-tuned"),
    ("derivative-x", "ch10-derivatives", "derivative-x-tuned"),
    ("derivative-y", "ch10-derivatives", "derivative-y-tuned"),
    ("derivative-z", "ch10-derivatives", "derivative-z-tuned"),
    ("ns2d", "ch11-ns2d", "ns2d-tuned"),
    ("ray-tracer", "ch12-ray-tracer", "tuned"),
    ("rust-saxpy", "ch14-rust-kernels", "rust-saxpy"),
    ("rust-sum", "ch14-rust-kernels", "rust-sum"),
    ("rust-transpose", "ch14-rust-cooperation", "rust-transpose"),
    ("rust-ray-tracer", "ch12-ray-tracer", "rust-ray-tracer"),
    ("matmul-f32", "ch15-matmul", "matmul-tuned"),
    ("matmul-bf16", "ch15-tensor-cores", "matmul-bf16"),
    ("linear-gelu", "ch15-tensor-cores", "linear-gelu"),
    ("softmax", "ch16-softmax", "softmax-tuned"),
    ("layer-norm", "ch16-softmax", "layer-norm"),
    ("attention", "ch16-attention", "attention-tuned"),
    ("histogram", "ch17-scan-and-sort", "histogram"),
    ("scan", "ch17-scan-and-sort", "scan"),
    ("sort", "ch17-scan-and-sort", "sort"),
    ("convolution", "ch17-convolution", "convolution-tuned"),
];

pub fn command() -> Command {
    Command::new("bench").about("Time the tuned kernels beside their peers, on a GPU").args([
        arg!(--json "Print one JSON object for each case, and nothing else"),
        arg!(-v --verbose "Show what the programs print, which includes the steps of the tuning"),
        arg!(--record "Also make every run that the pages quote, and keep all that is printed")
            .conflicts_with_all(["json", "CASE"]),
        arg!([CASE] ... "Time only these cases")
            .value_parser(Vec::from_iter(CASES.iter().map(|case| case.0))),
    ])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let wanted: Vec<&String> = options.get_many("CASE").unwrap_or_default().collect();
    let mut cases = CASES.to_vec();
    cases.retain(|(case, ..)| wanted.is_empty() || wanted.iter().any(|name| name == case));
    let device = gpu_name()?;
    let checkout = options.get_flag("record").then(checkout).transpose()?;

    let packages: Vec<String> = cases.iter().map(|(_, lesson, _)| lesson.to_string()).collect();
    let lessons = bundle::lessons_or_build(&packages, Profile::Release)?;

    let (mut results, mut statuses) = (Vec::new(), Vec::new());
    let mut measured = Measured { device: device.clone(), ..Measured::default() };
    for (case, package, program) in cases {
        eprintln!("Timing {case}");
        let lesson = lessons.iter().find(|lesson| lesson.name == package);
        let lesson = lesson.with_context(|| format!("{package} is missing"))?;
        let Outcome { status, record, text } =
            lesson.run(program, &["--device", "gpu"], options.get_flag("verbose"))?;
        let record = record.with_context(|| format!("{package} {program} gave no verdict"))?;
        let result = result(case, &device, &record);
        if options.get_flag("json") {
            println!("{result}");
        }
        results.push(result);
        statuses.push(status);
        // A lesson's page then quotes the very run that the summary is of.
        measured.output.insert(format!("{package} {program}"), text);
    }
    if !options.get_flag("json") {
        println!("{device}\n{}", summary(&results));
    }
    let status = worst_status(statuses);
    if let Some(checkout) = checkout {
        ensure!(status == 0, "nothing is recorded unless every case passes");
        measured.output.insert("xtask bench".into(), format!("{device}\n{}\n", summary(&results)));
        record(&checkout, measured)?;
    }
    Ok(status)
}

/// The checkout that the command is run in. A bundle has none of its own.
fn checkout() -> Result<PathBuf> {
    let here = std::env::current_dir()?;
    let found = here.ancestors().find(|folder| folder.join(Measured::FILE).exists());
    found.map_or_else(|| refuse("--record must be run inside a checkout"), |it| Ok(it.into()))
}

fn record(checkout: &Path, mut measured: Measured) -> Result<()> {
    let lessons = pages::open(checkout, bundle::lessons_or_build(&[], Profile::Release)?)?;
    lessons.iter().try_for_each(|lesson| lesson.record(&mut measured))?;
    write_file(&checkout.join(Measured::FILE), measured.to_text()?)?;
    println!("Wrote {}. Run `cargo xtask pages` to put it on the pages.", Measured::FILE);
    Ok(())
}

fn gpu_name() -> Result<String> {
    let name = |driver: Driver| driver.usable_gpus().map(|_| driver.gpus[0].name.clone());
    Driver::find().and_then(name).map_err(|Unusable { cause, cure, places }| {
        unable(format_args!("there is no GPU to time: {cause}; {cure}{places}"))
    })
}

/// What `--json` prints for a case. A program that did not pass has no times.
fn result(case: &str, device: &str, record: &Value) -> Value {
    let (status, reason) = (&record["status"], &record["reason"]);
    let mut result = json!({ "case": case, "device": device, "status": status, "reason": reason });
    let metrics = if status == "passed" { &record["metrics"] } else { &Value::Null };
    let figures = ["ours_ms", "peer_ms", "book_ms", "copy_fraction"];
    for name in figures.into_iter().chain(["peer", "peer_missing", "left_out"]) {
        result[name] = metrics[name].clone();
    }
    result
}

/// A table of the results, and then the reason for each gap in it.
fn summary(results: &[Value]) -> String {
    let mut table = Table::new([
        "case",
        "book ms",
        "peer ms",
        "ours ms",
        "book/ours",
        "peer/ours",
        "% of copy",
        "peer",
    ]);
    let mut gaps = String::new();
    for result in results {
        let text = |name| result[name].as_str().unwrap_or_default();
        let [book, peer, ours, copy] =
            ["book_ms", "peer_ms", "ours_ms", "copy_fraction"].map(|name| result[name].as_f64());
        table.row([
            text("case"),
            &cell(book, 4),
            &cell(peer, 4),
            &cell(ours, 4),
            &cell(book.zip(ours).map(|(book, ours)| book / ours), 2),
            &cell(peer.zip(ours).map(|(peer, ours)| peer / ours), 2),
            &cell(copy.map(|fraction| 100.0 * fraction), 0),
            text("peer"),
        ]);
        if text("status") != "passed" {
            gaps += &format!("\n{} {}: {}", text("case"), text("status"), text("reason"));
        } else if peer.is_none() {
            gaps += &format!("\nThe peer of {} is missing: {}", text("case"), text("peer_missing"));
        }
        for step in result["left_out"].as_array().into_iter().flatten().flat_map(Value::as_str) {
            gaps += &format!("\n{} ran without {step}, which needs a newer GPU", text("case"));
        }
    }
    format!("{table}{gaps}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary_of(record: Value) -> String {
        summary(&[result("sum", "a GPU", &record)])
    }

    #[test]
    fn each_case_names_a_program_of_its_lesson() {
        for (_, lesson, program) in CASES {
            let programs = xtask::lessons::declared_programs(lesson).unwrap();
            assert!(programs.iter().any(|name| name == program), "{lesson} has no {program}");
        }
    }

    #[test]
    fn a_missing_peer_has_a_reason_and_no_time() {
        let metrics = json!({ "ours_ms": 0.5, "peer": "CUB", "peer_missing": "no nvcc" });
        assert_eq!(
            summary_of(json!({ "status": "passed", "metrics": metrics })),
            "case  ours ms  peer\nsum    0.5000  CUB\nThe peer of sum is missing: no nvcc"
        );
    }

    #[test]
    fn a_step_that_was_left_out_is_named() {
        let metrics = json!({ "ours_ms": 0.5, "peer_ms": 1.0, "left_out": ["sum_tuned"] });
        let summary = summary_of(json!({ "status": "passed", "metrics": metrics }));
        assert!(summary.ends_with("\nsum ran without sum_tuned, which needs a newer GPU"));
    }

    #[test]
    fn a_wrong_result_has_no_times() {
        let metrics = json!({ "ours_ms": 0.5, "peer_ms": 1.0 });
        assert_eq!(
            summary_of(json!({ "status": "failed", "reason": "too large", "metrics": metrics })),
            "case\nsum\nsum failed: too large"
        );
    }
}
