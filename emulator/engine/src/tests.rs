//! Seeded tests of the engine, on PTX that they write themselves.

use std::sync::Arc;

use report::settings::{Checks, Settings};

use super::{Cause, Fault, Launch, Module, Outcome, Quiet};
use crate::memory::{Kind, Memory, from_heap};

/// SplitMix64: seeded, so that a failure can be repeated.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

const HEADER: &str = ".version 8.4\n.target sm_90\n.address_size 64\n";

/// A kernel in which `%data` points to the buffer and `%t` is the thread's index.
fn kernel(body: &str) -> String {
    let registers = ".reg .pred %p<4>; .reg .b32 %t, %r<9>; .reg .b64 %data, %d<9>;";
    let start = "ld.param.u64 %data, [data]; mov.u32 %t, %tid.x;";
    format!("{HEADER}.entry k(.param .u64 data) {{ {registers} {start}\n{body}\n}}")
}

/// Runs one block of the kernel with this `body` on `data`.
pub fn run(body: &str, threads: u32, checks: Checks, data: &mut [u8]) -> Outcome {
    run_block(body, [threads, 1, 1], checks, data)
}

/// The same for a block of any shape.
pub fn run_block(body: &str, block: [u32; 3], checks: Checks, data: &mut [u8]) -> Outcome {
    let memory = Arc::new(Memory::new(true, from_heap));
    let module =
        Module::load(&kernel(body), &memory, 0).unwrap_or_else(|why| panic!("{why}\n{body}"));
    let buffer = memory.allocate(Kind::Device, 0, data.len()).unwrap();
    let span = memory.span(buffer.base, data.len()).unwrap();
    span.write(data);
    let (kernel, arguments) = (module.kernels()[0].clone(), buffer.base.to_le_bytes().into());
    let mut settings = Settings::default();
    settings.checks = checks;
    let outcome =
        Launch::new(kernel, [1; 3], block, arguments).run(&Quiet, &memory, &settings, None);
    span.read(data);
    outcome
}

/// Why the module is refused, or else its first kernel that is.
fn refusal(text: &str) -> String {
    match Module::load(text, &Arc::new(Memory::new(false, from_heap)), 0) {
        Ok(module) => module.refused()[0].1.to_string(),
        Err(why) => why.to_string(),
    }
}

#[test]
fn what_cannot_run_is_refused_by_name_and_line() {
    let cases = [
        ("txq.width.b32 %r1, [%d1];", "the emulator does not run `txq.width.b32`"),
        (
            "ld.global.sideways.u32 %r1, [%data];",
            "the emulator does not run `ld.global.sideways.u32`",
        ),
        ("add.u64 %r1, %t, %t;", "these are not the operands of `add.u64`"),
        ("add.u32 %r1, %data, 1;", "these are not the operands of `add.u32`"),
        ("add.s32 %r1, -%t, 1;", "these are not the operands of `add.s32`"),
        ("mov.u32 %r1, %t.b1;", "these are not the operands of `mov.u32`"),
        ("red.add.u32 %r1, [%data], 1;", "these are not the operands of `red.add.u32`"),
        (
            ".shared .u32 s; ld.global.u32 %r1, [s];",
            "these are not the operands of `ld.global.u32`",
        ),
        (
            "cp.async.cg.shared.global [%t], [%data], 4;",
            "these are not the operands of `cp.async.cg.shared.global`",
        ),
        ("add.f32 %r1, %r1, 1;", "these are not the operands of `add.f32`"),
        ("add.u32 %r1, %tid.x, 1;", "these are not the operands of `add.u32`"),
        ("ld.acquire.u32 %r1, [%data];", "the emulator does not run `ld.acquire.u32`"),
        ("ld.release.gpu.u32 %r1, [%data];", "the emulator does not run `ld.release.gpu.u32`"),
        ("ld.f16x2 %r1, [%data];", "the emulator does not run `ld.f16x2`"),
        (".global .f32 x = 1;", "a value is not of `x`'s type"),
        ("shfl.up.b32 %r1, %t, 1, 0;", "the emulator does not run `shfl.up.b32`"),
        (
            ".const .u32 c; mov.u32 %r1, c;",
            "this address has 64 bits in the emulator, too many for `mov.u32`",
        ),
        ("add.u32 %r9, %t, %t;", "`%r9` is not defined"),
        ("bra nowhere;", "`nowhere` is not defined"),
        ("call cudaLaunchDevice, ();", "`cudaLaunchDevice` is not defined"),
        (
            ".reg .f32 f; add.s32 f, f, f;",
            "`add.s32` mixes up integer and floating-point registers",
        ),
        (
            ".shared .b8 tile[49153];",
            "`tile` takes static shared memory past the limit of 49152 bytes",
        ),
    ];
    for (body, why) in cases {
        assert_eq!(refusal(&kernel(body)), format!("PTX line 5: {why}"));
    }
}

#[test]
fn a_name_before_coordinates_refuses_only_its_kernel() {
    let cases = [
        (
            ".global .texref far;",
            "tex.1d.v4.u32.s32 {%r1, %r2, %r3, %r4}, [far, {%t}];",
            Cause::Lacking,
        ),
        (
            ".extern .global .align 64 .b8 far[128];",
            "cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [far, {%t}], [%t];",
            Cause::Unresolved,
        ),
    ];
    for (declaration, body, cause) in cases {
        let memory = Arc::new(Memory::new(false, from_heap));
        let module = Module::load(&(kernel(body) + declaration), &memory, 0).unwrap();
        assert_eq!(module.refused()[0].1.cause, cause);
    }
}

#[test]
fn an_instruction_must_be_no_newer_than_the_target() {
    let text = kernel("redux.sync.add.u32 %r1, %t, -1;").replace("sm_90", "sm_75");
    assert_eq!(refusal(&text), "PTX line 5: `redux.sync.add.u32` needs a target of sm_80 or newer");
}

/// Accesses that share a base are checked together, so each way of leaving the buffer is tried.
#[test]
fn a_load_faults_exactly_when_a_lane_strays() {
    let mut random = Random(1);
    for _ in 0..1500 {
        let (ty, size) = *random.pick(&[("u8", 1), ("u16", 2), ("u32", 4), ("u64", 8)]);
        let (threads, step) = (*random.pick(&[32, 32, 17, 48]), random.below(3) as i64 * size);
        let (wrap, row) = (*random.pick(&[16, 64]), random.below(40) as i64 * size);
        let mut offset = || (random.below(24) as i64 - 2) * size + i64::from(random.below(40) == 0);
        let offsets = [offset(), offset(), offset()];
        let bases: Vec<_> = (0..threads).map(|t| t % wrap * step + t / wrap * row).collect();
        let len = (bases.iter().max().unwrap() + (16 + random.below(12) as i64) * size) as usize;

        // Each thread puts the low bytes of its three values at the front, once all have read.
        let to = if size == 8 { "%d" } else { "%r" };
        let loads = (3..)
            .zip(offsets)
            .map(|(n, offset)| format!("ld.global.{ty} {to}{n}, [%d1+{offset}];"));
        let body = format!(
            "rem.u32 %r1, %t, {wrap}; div.u32 %r2, %t, {wrap}; mad.wide.u32 %d2, %r1, {step}, %data;
             mad.wide.u32 %d1, %r2, {row}, %d2; {} bar.sync 0; cvt.u64.u32 %d2, %t; add.u64 %d2, %d2, %data;
             xor.b{bits} {to}6, {to}3, {to}4; xor.b{bits} {to}7, {to}6, {to}5; st.global.u8 [%d2], {to}7;",
            String::from_iter(loads),
            bits = if size == 8 { 64 } else { 32 },
        );
        let before: Vec<u8> = (0..len.max(threads as usize)).map(|_| random.next() as u8).collect();
        let starts = || bases.iter().flat_map(|base| offsets.map(|offset| base + offset));
        let is_valid = starts()
            .all(|start| start >= 0 && start % size == 0 && start + size <= before.len() as i64);

        let mut after = before.clone();
        let outcome =
            run(&body, threads as u32, *random.pick(&[Checks::NONE, Checks::ALL]), &mut after);
        assert_eq!(outcome.fault.is_none(), is_valid, "{body}");
        for (base, &result) in bases.iter().zip(&after).filter(|_| is_valid) {
            assert_eq!(
                result,
                offsets.iter().fold(0, |bits, offset| bits ^ before[(base + offset) as usize]),
                "{body}"
            );
        }
    }
}

/// Threads of one block read and write a few words, in rounds with a barrier between them.
#[test]
fn races_are_those_that_comparing_every_pair_of_accesses_finds() {
    let (mut random, mut racy) = (Random(2), 0);
    for _ in 0..1500 {
        let (mut body, mut accesses, mut round, mut warp_round) =
            (String::from("mov.u32 %r5, 0;"), Vec::new(), 0, 0);
        for _ in 0..2 + random.below(4) {
            let (stride, start, first) = (
                *random.pick(&[0, 1, 1, 1, 2]),
                *random.pick(&[0, 0, 0, 1, 32, 200]),
                random.below(64),
            );
            let end = *random.pick(&[first + 1, first + 1, 64]);
            let kind = *random.pick(&[
                "ld.global.u32 %r2, [%d1]",
                "st.global.u32 [%d1], %r5",
                "red.global.add.u32 [%d1], 1",
            ]);
            // Every store has a value of its own, since equal ones may overlap.
            body += &format!(
                "mad.lo.u32 %r1, %t, {stride}, {start}; mad.wide.u32 %d1, %r1, 4, %data; mad.lo.u32 %r5, %t, 1024, {};
                 setp.ge.u32 %p1, %t, {first}; setp.lt.and.u32 %p2, %t, {end}, %p1; @%p2 {kind};\n",
                (1 + accesses.len()) << 16
            );
            accesses
                .extend((first..end).map(|thread| {
                    (thread, thread * stride + start, &kind[..2], round, warp_round)
                }));
            match random.below(4) {
                0 => (round, body) = (round + 1, body + "bar.sync 0;"),
                1 => (warp_round, body) = (warp_round + 1, body + "bar.warp.sync -1;"),
                _ => {}
            }
        }
        let races = accesses.iter().any(|a| {
            accesses.iter().any(|b| {
                let is_ordered = a.0 == b.0 || a.3 != b.3 || a.0 / 32 == b.0 / 32 && a.4 != b.4;
                a.1 == b.1 && (a.2 != b.2 || a.2 == "st") && !is_ordered
            })
        });
        racy += usize::from(races);
        let outcome = run(&body, 64, Checks::ALL, &mut [0; 4 * 400]);
        assert_eq!((outcome.fault, !outcome.findings.is_empty()), (None, races), "{body}");
    }
    assert!((300..1200).contains(&racy), "{racy} programs race, so one verdict is hardly tested");
}

#[test]
fn lanes_meet_again_after_a_loop_that_they_leave_at_different_times() {
    // The code after the loop stands before it in the text, and the loop has two ways back.
    let body = "mov.u32 %r1, 0; bra loop;
        done: activemask.b32 %r2; mad.wide.u32 %d1, %t, 4, %data; st.global.u32 [%d1], %r2; ret;
        loop: add.u32 %r1, %r1, 1; setp.eq.u32 %p1, %r1, %t; @%p1 bra loop;
        setp.gt.u32 %p2, %r1, %t; @%p2 bra done; bra loop;";
    let mut masks = [0; 4 * 32];
    assert_eq!(run(body, 32, Checks::ALL, &mut masks).fault, None);
    assert_eq!(masks, [0xFF; 4 * 32]);
}

#[test]
fn a_jump_past_its_table_faults() {
    let body = "table: .branchtargets a, b; brx.idx %t, table; a: ret; b: ret;";
    assert_eq!(run(body, 2, Checks::NONE, &mut [0]).fault, None);
    assert_eq!(run(body, 3, Checks::NONE, &mut [0]).fault, Some(Fault::InvalidPc));
}

#[test]
fn local_arrays_are_told_apart_however_their_move_is_spelt() {
    for ty in ["u64", "b64", "s64"] {
        // Each thread writes one word of the first of two arrays, which has room for two.
        let body = format!(
            ".local .align 4 .b8 __local_depot0[16]; .reg .b64 %SPL; mov.{ty} %SPL, __local_depot0;
            add.u64 %d1, %SPL, 0; add.u64 %d2, %SPL, 8;
            mul.wide.u32 %d3, %t, 4; add.s64 %d4, %d1, %d3; st.local.u32 [%d4], %t;"
        );
        assert_eq!(run(&body, 2, Checks::ALL, &mut [0]).fault, None, "{ty}");
        assert_eq!(run(&body, 3, Checks::ALL, &mut [0]).fault, Some(Fault::IllegalAddress), "{ty}");
    }
}

#[test]
fn a_race_gets_the_same_cure_however_its_index_is_spelt() {
    let cure = |index: &str| {
        let body = format!(
            "mov.u32 %r1, %ctaid.x; mad.lo.u32 %r2, %r1, 32, %t; {index};
            mad.wide.u32 %d1, %r4, 4, %data; st.global.u32 [%d1], %t;"
        );
        run(&body, 32, Checks::ALL, &mut [0; 16]).findings.remove(0).help
    };
    assert_eq!(cure("bfe.u32 %r4, %r2, 3, 2"), cure("shr.u32 %r3, %r2, 3; and.b32 %r4, %r3, 3"));
}

#[test]
fn too_large_an_alloca_is_named_as_a_stack_overflow() {
    let outcome = run("alloca.u64 %d1, 1 << 20;", 1, Checks::ALL, &mut [0]);
    assert_eq!(outcome.fault, Some(Fault::StackOverflow));
    assert_eq!(outcome.findings[0].title, "a stack overflow");
}

/// A quick cousin of the fuzz target.
#[test]
fn damaged_modules_get_an_error_with_a_line() {
    let sound = kernel(
        ".shared .align 8 .b8 tile[64]; .local .u32 own[4]; { .param .b32 p; st.param.b32 [p], %t; call (p), f, (p); }
         again: ld.shared.v2.u32 {%r1, _}, [tile+8]; shfl.sync.up.b32 %r2|%p1, %r1, 1, 0, -1; @!%p1 bra again;
         atom.global.cas.b32 %r3, [g], 0f3F800000, (1<<4)+2; mov.b64 {%r4, %r5}, %data; bar.red.popc.u32 %r6, 0, %p1;
         .loc 1 2 3\n cp.async.ca.shared.global [tile], [%data], 4; mbarrier.init.shared.b64 [tile], 1; cvta.local.u64 %d1, own;",
    ) + ".func (.param .b32 r) f(.param .b32 a) { .const .u16 c[] = {~0U >> 60, 2}; .reg .b32 i; ld.u16 i, c[i+1]; ret; } .global .u64 g[2] = {f, generic(g)+8}; .file 1 \"k.cu\"";
    let memory = Arc::new(Memory::new(false, from_heap));
    assert!(Module::load(&sound, &memory, 0).is_ok());
    let pieces: Vec<_> = sound.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
    let mut random = Random(3);
    for _ in 0..4000 {
        let mut damaged = pieces.clone();
        for _ in 0..1 + random.below(3) {
            let (at, other) = (random.below(pieces.len()), *random.pick(&pieces));
            damaged[at] = *random.pick(&["", other, other, "4294967296 ", "é"]);
        }
        let text = damaged.concat();
        if let Err(why) = Module::load(&text, &memory, 0) {
            assert!((1..=text.lines().count() + 1).contains(&(why.line as usize)), "{why}");
        }
    }
    assert_eq!(memory.used(0), 0);
}
