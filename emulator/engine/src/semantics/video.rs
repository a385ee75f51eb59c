//! The video instructions, which compute on selected bytes and halves of 32-bit registers.
//!
//! An H100 has none of the scalar ones, and the sequences that stand in for them depart from the
//! ISA when they overflow 32 bits, saturate a merged byte or merge into `h1`. These follow the ISA.

use super::bits::limit;
use super::compare::Relation;
use super::{Formula, Integer, mask, require, take_clamp, take_from};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, B32, S32, U32};

pub fn decode(name: &str, words: &mut Modifiers, selectors: &[&str]) -> Option<Formula> {
    let stem = name.strip_suffix(['2', '4']).unwrap_or(name);
    let take_type = |words: &mut Modifiers| words.take_type().filter(|ty| matches!(ty, U32 | S32));
    let result = if stem == "vset" { U32 } else { take_type(words)? };
    let types = [result, take_type(words)?, take_type(words)?];
    let saturate = stem != "vset" && words.take("sat");
    if name == "vmad" {
        return multiply_add(types, saturate, words, selectors);
    }
    let operation = match (stem, stem == name) {
        ("vadd", _) => Operation::Plain(|a, b| a + b),
        ("vsub", _) => Operation::Plain(|a, b| a - b),
        ("vabsdiff", _) => Operation::Plain(|a, b| (a - b).abs()),
        ("vmin", _) => Operation::Plain(i128::min),
        ("vmax", _) => Operation::Plain(i128::max),
        ("vavrg", false) => Operation::Plain(|a, b| (a + b + (a + b).signum()) / 2),
        ("vset", _) => Operation::Compare(Relation::take(S32, words)?),
        ("vshl" | "vshr", true) if types[2] == U32 => {
            Operation::Shift { left: stem == "vshl", clamp: take_clamp(words)? }
        }
        _ => return None,
    };
    match &name[stem.len()..] {
        "" => scalar(operation, types, saturate, words, selectors),
        lanes => simd(operation, lanes.parse().ok()?, types, saturate, words, selectors),
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Plain(fn(i128, i128) -> i128),
    Compare(Relation),
    Shift { left: bool, clamp: bool },
}

impl Operation {
    fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Plain(function) => function(a, b),
            Self::Compare(relation) => relation.holds(Some(a.cmp(&b))).into(),
            Self::Shift { left: true, clamp } => a << limit(b as u64, clamp),
            Self::Shift { left: false, clamp } => a >> limit(b as u64, clamp),
        }
    }
}

/// A byte, a half or the whole of a register.
#[derive(Clone, Copy)]
struct Field {
    int: Integer,
    index: u32,
}

impl Field {
    fn select(ty: Type, selector: &str) -> Option<Self> {
        let (bits, index) = match selector.as_bytes() {
            [] => (32, 0),
            [b'h', digit @ b'0'..=b'1'] => (16, digit - b'0'),
            [b'b', digit @ b'0'..=b'3'] => (8, digit - b'0'),
            _ => return None,
        };
        Some(Self { int: Integer::of(ty).with_bits(bits), index: index.into() })
    }

    fn read(self, register: u64) -> i128 {
        self.int.value_at(register, self.index)
    }

    fn replace(self, register: u64, value: i128) -> u64 {
        let shift = self.int.bits * self.index;
        let place = mask(self.int.bits) << shift;
        register & !place | (value as u64) << shift & place
    }
}

/// One operation, whose result is then combined with a third source or merged into it.
fn scalar(
    operation: Operation,
    types: [Type; 3],
    saturate: bool,
    words: &mut Modifiers,
    selectors: &[&str],
) -> Option<Formula> {
    let field = |operand: usize| Field::select(types[operand], selectors.get(operand)?);
    let (target, left, right) = (field(0)?, field(1)?, field(2)?);
    let add: fn(i128, i128) -> i128 = |a, b| a + b;
    let secondary = take_from(words, &[("add", add), ("min", i128::min), ("max", i128::max)]);
    let merges = target.int.bits < 32;
    require(!(merges && secondary.is_some()) && selectors[3..].iter().all(|s| s.is_empty()))?;
    let sources = vec![B32; if merges || secondary.is_some() { 3 } else { 2 }];
    Some(Formula::new(types[0], &sources, move |[a, b, c, ..]| {
        let value = operation.apply(left.read(a), right.read(b));
        let value = if saturate { target.int.saturate(value) } else { value };
        target.replace(c, secondary.map_or(value, |combine| combine(value, target.read(c))))
    }))
}

/// The same operation in two or four lanes, which are added to a third source or merged into it.
fn simd(
    operation: Operation,
    lanes: u32,
    types: [Type; 3],
    saturate: bool,
    words: &mut Modifiers,
    selectors: &[&str],
) -> Option<Formula> {
    let &[written, left, right, ""] = selectors else { return None };
    // A selector names parts from the highest lane down. Those of `b` are numbered after `a`'s.
    let fields = |ty, selector: &str, first: u32| -> Option<Vec<Field>> {
        let field = |index| Field { int: Integer::of(ty).with_bits(32 / lanes), index };
        if selector.is_empty() {
            return Some((first..first + lanes).map(field).collect());
        }
        let digits = selector.strip_prefix(if lanes == 2 { 'h' } else { 'b' })?;
        digits.chars().rev().map(|digit| digit.to_digit(2 * lanes).map(field)).collect()
    };
    let written = fields(types[0], written, 0)?;
    let (left, right) = (fields(types[1], left, 0)?, fields(types[2], right, lanes)?);
    require(left.len() == lanes as usize && right.len() == lanes as usize)?;
    require(written.iter().all(|target| target.index < lanes))?;
    let accumulates = !saturate && words.take("add");
    Some(Formula::new(types[0], &[B32; 3], move |[a, b, c, ..]| {
        written.iter().fold(c, |result, target| {
            let (lane, both) = (target.index as usize, b << 32 | a);
            let value = operation.apply(left[lane].read(both), right[lane].read(both));
            if accumulates {
                result.wrapping_add(value as u64)
            } else {
                target.replace(result, if saturate { target.int.saturate(value) } else { value })
            }
        })
    }))
}

fn multiply_add(
    types: [Type; 3],
    saturate: bool,
    words: &mut Modifiers,
    selectors: &[&str],
) -> Option<Formula> {
    let &["", a, b, c @ ("" | "-")] = selectors else { return None };
    let field = |ty, selector: &str| Field::select(ty, selector.trim_start_matches('-'));
    let (left, right) = (field(types[1], a)?, field(types[2], b)?);
    let (negates_product, negates_c) = (a.starts_with('-') != b.starts_with('-'), c == "-");
    let plus_one = words.take("po");
    let adjustments = [plus_one, negates_product, negates_c].map(i128::from).iter().sum::<i128>();
    require(adjustments <= 1)?;
    let scale = take_from(words, &[("shr7", 7), ("shr15", 15)]).unwrap_or(0);
    let signed = left.int.signed || right.int.signed || negates_product || negates_c;
    let sum = Integer { bits: 32, signed };
    Some(Formula::new(types[0], &[B32; 3], move |[a, b, c, ..]| {
        // Negating is complementing, and then adding one.
        let product = left.read(a) * right.read(b);
        let product = if negates_product { !product } else { product };
        let value = (product + sum.value(if negates_c { !c } else { c }) + adjustments) >> scale;
        (if saturate { sum.saturate(value) } else { value }) as u64
    }))
}
