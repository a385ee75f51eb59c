//! Holds the shortcuts to what each thread would get by itself.

use std::collections::HashMap;

use report::settings::Checks;

use crate::isa::Opcode;
use crate::semantics::formula;
use crate::tests::{Random, run, run_block};

/// Indices and constants go through random integer arithmetic, near where values wrap round.
#[test]
fn ramps_give_what_each_lane_computes() {
    let opcodes = "add.s32 add.s64 sub.s32 sub.s64 neg.s32 neg.s64 mul.lo.s32 mul.lo.s64 mad.lo.s32 \
        mul.wide.s32 mul.wide.u32 mad.wide.s32 mad.wide.u32 shl.b32 shl.b64 shr.u32 and.b32 \
        cvt.s64.s32 cvt.u64.u32 cvt.u32.u64 min.s32 selp.b32 setp.lt.s32 setp.le.u32 setp.eq.s32 \
        setp.ge.u64 setp.gt.s64 setp.lt.f32 shr.b32 shr.b64 cvt.u64.s32 cvt.s64.u32 cvt.s32.s64";
    let opcodes = Vec::from_iter(opcodes.split_whitespace());
    let edges: [u64; 7] = [0, 0, 1 << 25, 1 << 29, 1 << 31, 1 << 32, 1 << 63];
    let mut random = Random(4);
    for _ in 0..600 {
        let width = *random.pick(&[8, 16, 16, 64]);
        let mut body = String::from("mov.u32 %r1, %tid.y; mad.lo.u32 %r8, %r1, ");
        body += &format!("{width}, %t; cvt.u64.u32 %d1, %t; setp.lt.u32 %p1, %t, 5;\n");
        let mut values: HashMap<String, [u64; 64]> = HashMap::from([
            ("%t".into(), std::array::from_fn(|t| t as u64 % width)),
            ("%r1".into(), std::array::from_fn(|t| t as u64 / width)),
            ("%d1".into(), std::array::from_fn(|t| t as u64 % width)),
            ("%p1".into(), std::array::from_fn(|t| (t as u64 % width < 5).into())),
        ]);
        for name in ["%r2", "%d2"] {
            let value = random.pick(&edges).wrapping_sub(random.below(20) as u64);
            let bits = if name == "%r2" { 32 } else { 64 };
            body += &format!("mov.b{bits} {name}, {value};");
            values.insert(name.into(), [value & u64::MAX >> (64 - bits); 64]);
        }
        let registers = |bits| match bits {
            1 => ["%p1"; 3],
            32 => ["%r1", "%r2", "%t"],
            _ => ["%d1", "%d2", "%d1"],
        };
        for _ in 0..6 {
            let text = *random.pick(&opcodes);
            let Opcode::Arithmetic(arithmetic) = Opcode::decode(text, &[]) else {
                panic!("{text}")
            };
            let mut inputs = [[0; 5]; 64];
            let (bits, is_guarded) = (arithmetic.results[0].bits(), random.below(8) == 0);
            let result = registers(bits)[random.below(2)];
            body += &format!("{} {text} {result}", if is_guarded { "@%p1" } else { "" });
            for (index, ty) in arithmetic.sources.iter().enumerate() {
                let small = random.below(40) as u64;
                let (name, row) = match *random.pick(&registers(ty.bits())) {
                    _ if index == 1 && !ty.is_float() && random.below(2) == 0 => {
                        (small.to_string(), [small; 64])
                    }
                    name => (name.into(), values[name]),
                };
                body += &format!(", {name}");
                inputs.iter_mut().zip(row).for_each(|(inputs, value)| inputs[index] = value);
            }
            body += ";\n";
            let (evaluate, guard) = (formula(&arithmetic), values["%p1"]);
            for (t, value) in values.get_mut(result).unwrap().iter_mut().enumerate() {
                if !is_guarded || guard[t] == 1 {
                    *value = evaluate(inputs[t])[0] & u64::MAX >> (64 - bits);
                }
            }
        }
        body += "mad.wide.u32 %d8, %r8, 32, %data; selp.u64 %d3, 1, 0, %p1; st.v2.u32 [%d8], {%r1, %r2};
            st.u64 [%d8+8], %d1; st.u64 [%d8+16], %d2; st.u64 [%d8+24], %d3;";

        let mut data = [0; 64 * 32];
        let shape = [width as u32, 64 / width as u32, 1];
        assert_eq!(run_block(&body, shape, Checks::NONE, &mut data).fault, None);
        let expected = (0..64).flat_map(|t| {
            let [r1, r2, d1, d2, p1] = ["%r1", "%r2", "%d1", "%d2", "%p1"].map(|it| values[it][t]);
            [r2 << 32 | r1, d1, d2, p1]
        });
        assert!(expected.flat_map(u64::to_le_bytes).eq(data), "{body}");
    }
}

/// The loads may leave the buffer, and a factor or an early sum may be wanted afterwards.
#[test]
fn a_fused_sum_of_products_gives_what_its_instructions_do() {
    const LEN: usize = 64;
    let mut random = Random(5);
    for _ in 0..600 {
        let steps = [random.below(2), random.below(3)];
        let offsets = [(); 3].map(|()| [random.below(36), random.below(3)]);
        let mut body = format!(
            ".reg .f32 a<3>, b<3>, s<4>; cvt.rn.f32.u32 s0, %t;
             mad.wide.u32 %d1, %t, {}, %data; mad.wide.u32 %d2, %t, {}, %data;",
            4 * steps[0],
            4 * steps[1]
        );
        for (n, [a, b]) in offsets.iter().enumerate() {
            body += &format!(
                "ld.global.f32 a{n}, [%d1+{}]; ld.global.f32 b{n}, [%d2+{}]; fma.rn.f32 s{}, a{n}, b{n}, s{n};",
                4 * a,
                4 * b,
                n + 1
            );
        }
        let extra = random.below(3);
        body += &format!(
            "add.f32 s3, s3, {}; bar.sync 0; mad.wide.u32 %d3, %t, 4, %data; st.global.f32 [%d3], s3;",
            ["0f00000000", "s1", "a1"][extra]
        );

        let numbers = [(); LEN].map(|()| random.below(1000) as f32 / 7.0);
        let sum = |t: usize| {
            let (mut sums, mut factors) = (vec![t as f32], Vec::new());
            for [a, b] in offsets {
                let (a, b) = (numbers.get(t * steps[0] + a)?, numbers.get(t * steps[1] + b)?);
                sums.push(a.mul_add(*b, sums[factors.len()]));
                factors.push(*a);
            }
            Some(sums[3] + [0.0, sums[1], factors[1]][extra])
        };
        let expected: Option<Vec<_>> = (0..32).map(sum).collect();
        let mut data = Vec::from_iter(numbers.into_iter().flat_map(f32::to_le_bytes));
        let outcome = run(&body, 32, *random.pick(&[Checks::NONE, Checks::ALL]), &mut data);
        let sums = data.as_chunks().0[..32].iter().copied().map(f32::from_le_bytes);
        assert_eq!(outcome.fault.is_none().then(|| Vec::from_iter(sums)), expected, "{body}");
    }
}
