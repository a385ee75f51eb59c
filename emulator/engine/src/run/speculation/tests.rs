//! Holds speculative runs to what a single worker makes of the same launch.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use report::settings::Settings;

use self::Speculation::*;
use crate::memory::{Kind, Memory, from_heap};
use crate::tests::Random;
use crate::{Host, Launch, Module};

const BLOCKS: usize = 5;
const THREADS: usize = 64;
/// The bytes of each of the two buffers.
const LEN: usize = 4096;

/// Its clocks go on by `tick` whenever they are read. If they stand still, the first blocks never
/// seem to have taken long enough for a speculation.
#[derive(Default)]
struct Ticking {
    tick: Duration,
    readings: AtomicU64,
    has_lent_processors: AtomicBool,
    told: Mutex<Vec<String>>,
}

impl Host for Ticking {
    fn time(&self) -> Duration {
        self.tick * self.readings.fetch_add(1, Relaxed) as u32
    }

    fn processor_time(&self) -> Duration {
        self.tick * self.readings.load(Relaxed) as u32
    }

    fn processors(&self) -> usize {
        self.has_lent_processors.store(true, Relaxed);
        3
    }

    fn tell(&self, line: &str) {
        self.told.lock().unwrap().push(line.into());
    }
}

/// `%full`, `%half` and `%tile` point to two buffers and a shared array, and `%own`, `%fresh` and
/// `%cell` to the thread's own word in each. `%v` is a value of its own, and `%late` holds in the last block.
fn kernel(body: &str) -> String {
    format!(
        ".version 8.4 .target sm_90 .address_size 64
         .entry k(.param .u64 full, .param .u64 half) {{
             .reg .pred %p, %late; .reg .b32 %t, %b, %g, %v, %r;
             .reg .b64 %full, %half, %tile, %own, %fresh, %cell, %d;
             .shared .align 16 .b8 tile[1024];
             ld.param.u64 %full, [full]; ld.param.u64 %half, [half]; cvta.shared.u64 %tile, tile;
             mov.u64 %d, %globaltimer; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;
             mad.lo.u32 %g, %b, {THREADS}, %t; mad.lo.u32 %v, %g, 0x1234567, 0x3F800000;
             mad.wide.u32 %own, %g, 4, %full; mad.wide.u32 %fresh, %g, 4, %half;
             mad.wide.u32 %cell, %t, 4, %tile; setp.gt.u32 %late, %b, {BLOCKS} - 2;
             mad.wide.u32 %d, %t, 16, %tile; st.v2.u64 [%d], {{1, 2}}; bar.sync 0;
             {body}
         }}"
    )
}

/// All that a launch leaves behind. Its first buffer starts out written, and its second only for
/// the words of half the threads.
fn effects(text: &str, host: &Ticking) -> impl PartialEq + use<> {
    let memory = Arc::new(Memory::new(true, from_heap));
    let module = Module::load(text, &memory, 0).unwrap_or_else(|why| panic!("{why}\n{text}"));
    let buffers = [LEN, 2 * BLOCKS * THREADS].map(|written| {
        let buffer = memory.allocate(Kind::Device, 0, LEN).unwrap();
        memory.span(buffer.base, written).unwrap().fill([1, 2, 3, 64]);
        buffer
    });
    let arguments = buffers.iter().flat_map(|buffer| buffer.base.to_le_bytes()).collect();
    let [grid, block] = [BLOCKS, THREADS].map(|count| [count as u32, 1, 1]);
    let launch = Launch::new(module.kernels()[0].clone(), grid, block, arguments);
    let outcome = launch.run(host, &memory, &Settings::default(), None);

    let findings = Vec::from_iter(outcome.findings.iter().map(|it| it.render(&|_| None)));
    let contents = buffers.map(|buffer| {
        let mut bytes = vec![0; LEN];
        memory.span(buffer.base, LEN).unwrap().read(&mut bytes);
        (bytes, buffer.written.as_ref().unwrap().gaps(0..LEN))
    });
    (outcome.fault, findings, contents, host.told.lock().unwrap().clone())
}

#[derive(Debug, PartialEq)]
enum Speculation {
    NotTried,
    Kept,
    RolledBack,
}

/// Runs the kernel with this `body` both ways, and sees that they have the same effects.
fn compare(body: &str) -> Speculation {
    let text = kernel(body);
    let [still, running] =
        [0, 1].map(|tick| Ticking { tick: Duration::from_millis(tick), ..Ticking::default() });
    assert!(effects(&text, &still) == effects(&text, &running), "{body}");
    assert!(!still.has_lent_processors.into_inner());
    // Each warp reads the clock as it starts, and the first worker does so twice.
    match running.readings.into_inner() as usize {
        _ if !running.has_lent_processors.into_inner() => NotTried,
        readings if readings == BLOCKS * THREADS / 32 + 2 => Kept,
        _ => RolledBack,
    }
}

#[test]
fn a_speculation_is_kept_only_if_no_order_could_show() {
    let cases = [
        (Kept, "st.u32 [%fresh], %v;"),
        (
            Kept,
            "ld.u32 %r, [%own]; st.u32 [%own], %v; ld.u32 %r, [%own]; @%late st.u32 [%own], %r;",
        ),
        (Kept, "ld.u32 %r, [%own]; ld.u32 %v, [%own+4]; ld.u32 %v, [%full]; st.u32 [%fresh], %v;"),
        (Kept, "cvt.u64.u32 %d, %g; add.u64 %d, %d, %full; st.u8 [%d], %v;"),
        (Kept, "red.add.u32 [%full], %v; red.max.u32 [%half], %v; red.add.f32 [%tile], %v;"),
        (Kept, "ld.u32 %r, [%cell]; st.u32 [%cell], %v; bar.sync 0; ld.u32 %r, [%cell+4];"),
        (Kept, "red.add.u32 [%full], %v; red.add.s32 [%full], %v;"),
        (NotTried, "red.add.f32 [%full], %v;"),
        (NotTried, "atom.add.u32 %r, [%full], 1; st.u32 [%fresh], %r;"),
        (NotTried, "st.u32 [%own], %v; bar.sync 0; ld.u32 %r, [%own+4];"),
        (NotTried, "st.u32 [%tile], %v;"),
        (RolledBack, "st.u32 [%own], %v; @%late ld.u32 %r, [%own-256];"),
        (RolledBack, "st.u32 [%own], %v; @%late st.u32 [%own-768], %v;"),
        (
            RolledBack,
            "ld.u32 %r, [%own]; @%late ld.u32 %r, [%own+4]; bar.sync 0; st.u32 [%own], %v;",
        ),
        (RolledBack, "@%late st.u32 [%full], %v;"),
        (
            RolledBack,
            "st.u32 [%own], %v; cvt.u64.u32 %d, %g; add.u64 %d, %d, %full; @%late st.u8 [%d+2048], %v;",
        ),
        (RolledBack, "red.add.u32 [%full], %v; @%late red.max.u32 [%full], %v;"),
        (RolledBack, "red.add.u32 [%full], %v; @%late ld.u32 %r, [%full];"),
        (RolledBack, "ld.u32 %r, [%fresh]; add.u32 %r, %r, 1; st.u32 [%fresh], %r;"),
        (RolledBack, "@%late st.u32 [%tile], %v;"),
        (
            RolledBack,
            "ld.u32 %r, [%tile]; setp.eq.and.u32 %p, %t, 63, %late; @%p st.u32 [%tile], %v;",
        ),
        (
            RolledBack,
            "ld.u32 %r, [%cell]; bar.sync 0; setp.lt.and.u32 %p, %t, 32, %late;
             @%p ld.u32 %r, [%cell+4]; @%p st.u32 [%cell], %v;",
        ),
        (RolledBack, "red.add.u32 [%own], 1; @%late st.u32 [%own+4096], %v;"),
        (RolledBack, "st.u32 [%fresh], %v; @%late trap;"),
    ];
    for (expected, body) in cases {
        assert_eq!(compare(body), expected, "{body}");
    }
}

/// Some threads of some blocks load, store or update an element each, at `index` from `base`.
fn statement(random: &mut Random, [base, index]: [&str; 2]) -> String {
    let (access, size) = *random.pick(&[
        ("ld.u32 %r, [%d]; @%p add.u32 %v, %v, %r", 4),
        ("ld.u32 %r, [%d]; @%p add.u32 %v, %v, %r", 4),
        ("ld.u8 %r, [%d]; @%p add.u32 %v, %v, %r", 1),
        ("st.u32 [%d], %v", 4),
        ("st.u32 [%d], %v", 4),
        ("st.u8 [%d], %v", 1),
        ("st.v2.u32 [%d], {%v, %t}", 8),
        ("red.add.u32 [%d], %v", 4),
    ]);
    let stride = *random.pick(&[size, size, 4.max(size), 8, 0]);
    let (start, barrier) = (*random.pick(&[0, 0, size, 256]), *random.pick(&["", "bar.sync 0;"]));
    let (block, thread) = (random.below(BLOCKS), random.below(THREADS) * random.below(2));
    format!(
        "mad.wide.u32 %d, {index}, {stride}, {base}; add.u64 %d, %d, {start};
         setp.ge.u32 %p, %b, {block}; setp.ge.and.u32 %p, %t, {thread}, %p; @%p {access}; {barrier}\n"
    )
}

#[test]
fn a_speculation_changes_neither_findings_nor_memory() {
    let (mut random, mut all) = (Random(4), Vec::new());
    for _ in 0..400 {
        let array = *random.pick(&[["%full", "%g"], ["%half", "%g"], ["%tile", "%t"]]);
        let statements = (0..1 + random.below(3)).map(|_| statement(&mut random, array));
        all.push(compare(&String::from_iter(statements)));
    }
    for kind in [Kept, RolledBack] {
        assert!(all.iter().filter(|&it| *it == kind).count() > 80, "too few were {kind:?}");
    }
}
