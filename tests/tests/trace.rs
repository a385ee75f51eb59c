//! `--trace`: what is recorded, how it is chosen, and where it is written. The page itself is tested
//! in a browser, by `tests/browser`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use emulator::trace::{Action, Block, Kind, Page, Space, Step, Trace};
use tempfile::TempDir;
use tests::{Ended, binary, folder, plain, run};

const LAUNCHER: &str = env!("CARGO_BIN_EXE_launcher");

/// A temporary folder for the page that `--trace` writes.
struct Output(TempDir);

impl Output {
    fn new() -> Self {
        Self(folder())
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("trace.html")
    }

    fn launcher(&self, arguments: &str) -> Command {
        let mut command = plain(LAUNCHER);
        command.args(arguments.split(' ')).arg("--trace").arg(self.file());
        command
    }

    fn launch(&self, arguments: &str) -> Ended {
        run(&mut self.launcher(arguments))
    }

    fn page(&self) -> Page {
        Page::read(&self.file()).unwrap()
    }
}

/// The one trace of a run that ends with `status`.
fn trace(arguments: &str, status: i32) -> Trace {
    let output = Output::new();
    output.launch(arguments).assert(status, "The trace is in");
    let [trace] = Vec::from_iter(output.page().traces().cloned()).try_into().unwrap();
    trace
}

/// The text of a step's line.
fn line<'a>(trace: &'a Trace, step: &Step) -> &'a str {
    let (_, text) = trace.sources.iter().find(|(file, _)| *file == step.file).unwrap();
    text.lines().nth(step.line as usize - 1).unwrap().trim()
}

/// The steps in which a warp does more than compute.
fn actions(block: &Block) -> impl Iterator<Item = &Step> {
    block.steps.iter().filter(|step| step.action != Action::Run)
}

fn indices(trace: &Trace) -> Vec<u32> {
    trace.blocks.iter().map(|block| block.index[0]).collect()
}

#[test]
fn an_access_has_its_lanes_cells_and_values() {
    let trace = trace("--kernels add_seven --trace-block 15", 0);
    assert_eq!((trace.grid, trace.block, trace.launch), ([20, 1, 1], [64, 1, 1], 1));
    assert_eq!(trace.left_out, ["The trace has 1 of the launch's 20 blocks."]);
    // Of the second warp, only threads 992 to 999 are inside the array.
    let steps = Vec::from_iter(actions(&trace.blocks[0]).filter(|step| step.warp == 1));
    let [read, write, exit] = steps[..] else { panic!("{steps:?}") };
    for (step, name, wanted, first) in
        [(read, "in", Kind::Read, 992), (write, "out", Kind::Write, 999)]
    {
        let Action::Access { buffer, kind, size: 4, offsets, values, cost: 1, .. } = &step.action
        else {
            panic!("{step:?}")
        };
        let buffer = &trace.buffers[*buffer];
        assert_eq!((&*buffer.name, buffer.space, buffer.bytes), (name, Space::Global, 4000));
        assert_eq!((*kind, step.lanes, line(&trace, step)), (wanted, 0xff, "out[i] = in[i] + 7;"));
        assert_eq!(*offsets, Vec::from_iter((992..1000).map(|index| 4 * index)));
        assert_eq!(*values, Vec::from_iter(first..first + 8));
    }
    assert_eq!((&exit.action, exit.lanes), (&Action::Exit, u32::MAX));
}

#[test]
fn no_warp_passes_a_barrier_before_all_have_come() {
    let trace = trace("--kernels turn_a_tile", 0);
    assert_eq!(indices(&trace), [0, 1], "a tiny launch is traced whole");
    let name = |step: &Step| match step.action {
        Action::Access { buffer, cost, .. } => format!("{}:{cost}", trace.buffers[buffer].name),
        Action::Barrier { released } => (if released { "go" } else { "wait" }).into(),
        _ => "end".into(),
    };
    assert_eq!(
        Vec::from_iter(actions(&trace.blocks[0]).map(name)).join(" "),
        "in:4 tile:32 wait in:5 tile:32 wait go go tile:32 out:32 end tile:32 out:32 end"
    );
}

#[test]
fn the_arms_of_a_branch_have_their_own_lanes() {
    let trace = trace("--kernels odd_and_even", 0);
    let lanes = |start: &str| {
        let steps = trace.blocks[0].steps.iter().filter(|it| line(&trace, it).starts_with(start));
        steps.fold(0, |lanes, step| lanes | step.lanes)
    };
    assert_eq!(["if", "atomicAdd", "out["].map(lanes), [u32::MAX, 0xaaaa_aaaa, 0x5555_5555]);
}

#[test]
fn shuffles_and_votes_have_their_paths_and_values() {
    let trace = trace("--kernels sum_a_warp", 0);
    let mut seen = Vec::new();
    for step in actions(&trace.blocks[0]) {
        match &step.action {
            Action::Shuffle { sources, values, element, .. } => {
                assert!(line(&trace, step).contains("__shfl_down_sync") && sources[31] == 31);
                seen.push(format!("{} from {}", element.text(values[0]), sources[0]));
            }
            Action::Vote { values, .. } => seen.push(format!("ballot {}", values[0] & 1)),
            _ => {}
        }
    }
    assert_eq!(seen.join(", "), "8 from 16, 16 from 8, 32 from 4, 64 from 2, 128 from 1, ballot 1");
}

#[test]
fn a_finding_brings_its_launch_and_its_blocks_along() {
    let output = Output::new();
    output
        .launch("--kernels add_seven,far_race --trace-kernel add_seven")
        .assert(1, "The trace is");
    let page = output.page();
    let [chosen, race] = Vec::from_iter(page.traces())[..] else { panic!("{page:?}") };
    assert_eq!((indices(chosen), indices(race)), (vec![0], vec![40, 800]));
    let sides = race.findings[0].sides.iter().map(|side| {
        let moment = side.moment.unwrap();
        let step = &race.blocks[moment.block].steps[moment.step];
        let Action::Access { kind, offsets, .. } = &step.action else { panic!("{step:?}") };
        (moment.thread, *kind, offsets[0])
    });
    assert_eq!(Vec::from_iter(sides), [(9, Kind::Read, 20), (3, Kind::Write, 20)]);
}

#[test]
fn a_fault_is_the_last_step_of_its_block() {
    let trace = trace("--kernels no_bounds_check", 1);
    assert_eq!(indices(&trace), [0, 15]);
    let last = trace.blocks[1].steps.last().unwrap();
    assert_eq!((&last.action, last.warp, line(&trace, last)), (&Action::Fault, 1, "out[i] = i;"));
}

#[test]
fn a_long_run_is_cut_and_still_shows_its_end() {
    let output = Output::new();
    output.launch("--kernels long_loop").assert(1, "The trace is in");
    assert!(fs::metadata(output.file()).unwrap().len() < 5 << 20);
    let page = output.page();
    let trace = page.traces().next().unwrap();
    assert!(trace.left_out.concat().contains("first and last steps"));
    assert!(trace.blocks[0].steps.iter().any(|step| step.action == Action::Gap));
    assert!(trace.findings.iter().flat_map(|it| &it.sides).all(|side| side.moment.is_some()));
}

#[test]
fn one_of_thousands_of_launches_can_be_chosen() {
    let output = Output::new();
    output.launch("--kernels odd_and_even --times 2000 --trace-launch 1500").assert(0, "The trace");
    let run = &output.page().runs[0];
    let counts = actions(&run.traces[0].blocks[0]).filter_map(|step| match &step.action {
        Action::Access { kind: Kind::Atomic, values, .. } => Some(values[0]),
        _ => None,
    });
    assert_eq!((run.traces.len(), Vec::from_iter(counts)), (1, vec![16 * 1500]));
    assert!(run.operations.len() == 400 && run.more_operations > 1600);
}

#[test]
fn a_choice_that_matches_nothing_lists_what_there_was() {
    let output = Output::new();
    for (choice, complaint) in [
        ("--trace-kernel add", "no kernel `add` ran"),
        ("--trace-launch 4", "there was no launch 4"),
        ("--trace-block 1,1", "no chosen grid has a block 1,1,0"),
    ] {
        let ended = output.launch(&format!("--kernels add_seven --times 3 {choice}"));
        ended.assert(2, complaint);
        ended.assert(2, "add_seven: 3 launches, the first with a grid of 20 x 1 x 1 blocks");
        assert!(!output.file().exists());
    }
    output.launch("--trace-block 1,2,3,4").assert(2, "one to three whole numbers");
    output.launch("--trace-launch 0").assert(2, "invalid value '0'");
    run(plain(LAUNCHER).args(["--trace-kernel", "add_seven"])).assert(2, "required arguments");
}

#[test]
fn a_trace_takes_the_emulator() {
    let output = Output::new();
    output
        .launch("--kernels add_seven --device gpu")
        .assert(2, "only the emulator can make a trace");
    run(output.launcher("--kernels add_seven").env("WORKBOOK_DEVICE", "gpu"))
        .assert(0, "The trace");
}

#[test]
fn only_an_earlier_trace_is_replaced() {
    let output = Output::new();
    output.launch("--kernels add_seven").assert(0, "The trace is in");
    output.launch("--kernels sum_a_warp").assert(0, "The trace is in");
    assert_eq!(output.page().traces().next().unwrap().kernel, "sum_a_warp");

    fs::write(output.file(), "my notes").unwrap();
    let ended = output.launch("--kernels add_seven");
    ended.assert(2, "it exists and is not a trace");
    assert_eq!((&*ended.stdout, &*fs::read_to_string(output.file()).unwrap()), ("", "my notes"));

    let nowhere = output.0.path().join("missing/trace.html");
    run(plain(LAUNCHER).arg("--trace").arg(nowhere)).assert(2, "cannot write the trace to");
    assert_eq!(fs::read_dir(output.0.path()).unwrap().count(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix")]
fn emulate_traces_any_command() {
    let output = Output::new();
    let emulate = |words: &[&str]| {
        run(binary("xtask").args(["emulate", "--trace"]).arg(output.file()).arg("--").args(words))
    };
    emulate(&["true"]).assert(3, "no work reached the emulator");
    emulate(&[LAUNCHER, "--kernels", "sum_a_warp"]).assert(0, "The trace is in");
    assert_eq!(output.page().traces().next().unwrap().kernel, "sum_a_warp");
}

#[test]
fn markup_in_a_source_stays_inside_the_data() {
    let output = Output::new();
    output.launch("--kernels add_seven").assert(0, "The trace is in");
    let html = fs::read_to_string(output.file()).unwrap();
    assert!(output.page().traces().next().unwrap().sources[0].1.contains("</script><script>"));
    assert_eq!((html.matches("</script").count(), html.matches("<img").count()), (2, 0));
    assert_eq!(output.page().to_html(), html);
}

/// What warp 0 does with matrices and in bulk, each with its line.
fn matrix_steps(kernel: &str) -> Vec<String> {
    let trace = trace(&format!("--file traced_matrices --kernels {kernel}"), 0);
    let told = trace.blocks[0].steps.iter().filter(|step| step.warp == 0).filter_map(|step| {
        let action = match &step.action {
            Action::Matrix { instruction, fragments } => {
                let each = fragments.iter().map(|it| format!(" {} {:?}", it.name, it.shape));
                instruction.clone() + &String::from_iter(each)
            }
            Action::Access { buffer, kind, offsets, is_bulk: true, .. } => {
                format!("{kind:?} {} of {}", offsets.len(), trace.buffers[*buffer].name)
            }
            _ => return None,
        };
        Some(format!("{}: {action}", line(&trace, step).split('(').next().unwrap()))
    });
    told.collect()
}

#[test]
fn matrices_and_bulk_copies_are_one_step_each_at_the_kernels_own_line() {
    let squares = "ldmatrix matrix 0 [8, 8] matrix 1 [8, 8] matrix 2 [8, 8] matrix 3 [8, 8]";
    let expected = [
        format!("load_matrices: {squares}"),
        format!("load_transposed_matrices: {squares}"),
        "mma: mma A [16, 16] B [16, 8] sums [16, 8]".into(),
    ];
    assert_eq!(matrix_steps("one_product"), expected);
    let expected = [
        "copy_in_bulk: Read 64 of in",
        "copy_in_bulk: Write 64 of tile",
        "wgmma: wgmma sums [16, 128]",
        "wgmma: Read 288 of tile",
    ];
    assert_eq!(matrix_steps("warpgroup_product"), expected);
}

#[test]
fn pictures_show_fragments_and_the_phases_of_ldmatrix() {
    let picture = |kernel: &str, keys: &str| {
        let folder = folder();
        let run = format!("run = '--file traced_matrices --kernels {kernel}'");
        fs::create_dir(folder.path().join("pictures")).unwrap();
        let list = format!("[it]\n{run}\nkernel = '{kernel}'\n{keys}");
        fs::write(folder.path().join("pictures/pictures.toml"), list).unwrap();
        let lesson = pages::Lesson::open("launcher", folder.path().into(), LAUNCHER.as_ref());
        let svg = lesson.unwrap().refreshed(&Default::default()).unwrap().remove(0).1.unwrap();
        let texts = svg.split("</text>").filter_map(|piece| piece.rsplit('>').next());
        Vec::from_iter(texts).join(" ")
    };
    let product = picture("one_product", "draw = 'fragments'");
    assert!(product.contains("A, 16 × 16 4 registers"), "{product}");
    assert!(product.contains(" 0 0 1 1 2 2 3 3 0 0 1 1 2 2 3 3 4 4 5 5 "), "{product}");
    let product = picture("warpgroup_product", "draw = 'fragments'");
    assert!(product.contains("sums, 64 × 128 64 registers") && product.contains("warp 3 48"));
    // Rows of 32 bytes put eight of them on only half of the banks.
    let banks = picture("one_product", "draw = 'banks'\nlines = ['load_matrices']");
    assert!(banks.contains("in 8 wavefronts; the lanes are served 8 at a time"), "{banks}");
    assert!(banks.contains("24 to 31 24 28 24 28"), "{banks}");
}
