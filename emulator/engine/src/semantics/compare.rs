//! Comparisons, and selections that depend on them.

use std::cmp::Ordering;

use super::softfloat::Format;
use super::{Formula, Inputs, Integer, element, mask, part, require, take_from};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, *};

pub fn decode(name: &str, words: &mut Modifiers) -> Option<Formula> {
    let ty = words.take_type()?;
    match name {
        "setp" => set_predicates(ty, words),
        "set" => set_value(ty, words),
        "testp" => classify(ty, words),
        _ if !matches!(ty, B16 | B32 | B64 | U16 | U32 | U64 | S16 | S32 | S64 | F32 | F64) => None,
        "selp" => {
            Some(Formula::new(ty, &[ty, ty, Pred], |[a, b, c, ..]| if c != 0 { a } else { b }))
        }
        _ => {
            let tested = words.take_type().filter(|tested| matches!(tested, S32 | F32))?;
            let order = Order::take(tested, words)?;
            Some(Formula::new(ty, &[ty, ty, tested], move |[a, b, c, ..]| {
                if order.of(c, 0).is_some_and(Ordering::is_ge) { a } else { b }
            }))
        }
    }
}

/// A comparison such as `le`, as the set of outcomes for which it is true.
#[derive(Clone, Copy)]
pub struct Relation(u8);

impl Relation {
    const LESS: u8 = 1;
    const EQUAL: u8 = 2;
    const GREATER: u8 = 4;
    const UNORDERED: u8 = 8;

    /// Takes a comparison that applies to `ty`.
    pub fn take(ty: Type, words: &mut Modifiers) -> Option<Self> {
        let unsigned = !ty.is_float() && !ty.is_signed();
        let ordered = |word: &str| match (word, unsigned) {
            ("eq", _) => Some(Self::EQUAL),
            ("ne", _) => Some(Self::LESS | Self::GREATER),
            ("lt", _) | ("lo", true) => Some(Self::LESS),
            ("le", _) | ("ls", true) => Some(Self::LESS | Self::EQUAL),
            ("gt", _) | ("hi", true) => Some(Self::GREATER),
            ("ge", _) | ("hs", true) => Some(Self::GREATER | Self::EQUAL),
            _ => None,
        };
        let outcomes = words.take_with(|word| match (word, word.strip_suffix('u')) {
            _ if !ty.is_float() => ordered(word),
            ("num", _) => Some(!Self::UNORDERED),
            ("nan", _) => Some(Self::UNORDERED),
            (_, Some(stem)) => Some(ordered(stem)? | Self::UNORDERED),
            _ => ordered(word),
        });
        outcomes.map(Self)
    }

    pub fn holds(self, ordering: Option<Ordering>) -> bool {
        let outcome = match ordering {
            Some(Ordering::Less) => Self::LESS,
            Some(Ordering::Equal) => Self::EQUAL,
            Some(Ordering::Greater) => Self::GREATER,
            None => Self::UNORDERED,
        };
        self.0 & outcome != 0
    }
}

/// Joins a truth value with a predicate operand.
#[derive(Clone, Copy)]
pub enum Connective {
    And,
    Or,
    Xor,
}

impl Connective {
    pub fn take(words: &mut Modifiers) -> Option<Self> {
        take_from(words, &[("and", Self::And), ("or", Self::Or), ("xor", Self::Xor)])
    }

    pub fn join(self, truth: bool, predicate: u64) -> bool {
        match self {
            Self::And => truth & (predicate != 0),
            Self::Or => truth | (predicate != 0),
            Self::Xor => truth ^ (predicate != 0),
        }
    }
}

/// How two registers of some type are ordered.
#[derive(Clone, Copy)]
enum Order {
    Integer(Integer),
    Float { format: Format, flush: bool },
}

impl Order {
    fn take(ty: Type, words: &mut Modifiers) -> Option<Self> {
        if matches!(ty, B16 | B32 | B64 | U16 | U32 | U64 | S16 | S32 | S64) {
            return Some(Self::Integer(Integer::of(ty)));
        }
        let flush = matches!(ty, F16 | F16x2 | F32) && words.take("ftz");
        Some(Self::Float { format: Format::of(element(ty))?, flush })
    }

    fn of(self, a: u64, b: u64) -> Option<Ordering> {
        match self {
            Self::Integer(int) => Some(int.value(a).cmp(&int.value(b))),
            Self::Float { format, flush } => {
                let value = |bits| format.value(format.flush_if(flush, bits));
                value(a).partial_cmp(&value(b))
            }
        }
    }
}

/// What `set` and `setp` have in common.
#[derive(Clone, Copy)]
struct Test {
    ty: Type,
    order: Order,
    relation: Relation,
    connective: Option<Connective>,
}

impl Test {
    fn take(ty: Type, words: &mut Modifiers) -> Option<Self> {
        let (order, relation) = (Order::take(ty, words)?, Relation::take(ty, words)?);
        Some(Self { ty, order, relation, connective: Connective::take(words) })
    }

    fn sources(self) -> Vec<Type> {
        [self.ty; 2].into_iter().chain(self.connective.map(|_| Pred)).collect()
    }

    /// The outcomes for both halves of a pair, or else for the comparison and its opposite.
    fn outcomes(self, [a, b, predicate, ..]: Inputs) -> [u64; 2] {
        let holds = |a, b| self.relation.holds(self.order.of(a, b));
        let truths = if element(self.ty) == self.ty {
            let truth = holds(a, b);
            [truth, !truth]
        } else {
            [0, 1].map(|half| holds(part(a, 16, half), part(b, 16, half)))
        };
        truths.map(|truth| self.connective.map_or(truth, |c| c.join(truth, predicate)).into())
    }
}

fn set_predicates(ty: Type, words: &mut Modifiers) -> Option<Formula> {
    let test = Test::take(ty, words)?;
    let evaluate = Box::new(move |inputs| test.outcomes(inputs));
    Some(Formula::with_outputs(&[Pred; 2], &test.sources(), evaluate))
}

/// `set` writes "true" as 1.0 to a floating-point result, and as all ones to an integer.
fn set_value(result: Type, words: &mut Modifiers) -> Option<Formula> {
    let test = Test::take(words.take_type()?, words)?;
    let paired = element(test.ty) != test.ty;
    let truth = match result {
        U32 | S32 if paired => mask(16),
        U16 | S16 | U32 | S32 if !paired => mask(result.bits()),
        F16 | Bf16 | F32 if !paired => Format::of(result)?.one(),
        F16x2 | Bf16x2 if result == test.ty => Format::of(element(result))?.one(),
        _ => return None,
    };
    let upper_truth = if paired { truth << 16 } else { 0 };
    Some(Formula::new(result, &test.sources(), move |inputs| {
        let [lower, upper] = test.outcomes(inputs);
        lower * truth + upper * upper_truth
    }))
}

/// `testp`, for which zero is a normal number.
fn classify(ty: Type, words: &mut Modifiers) -> Option<Formula> {
    require(matches!(ty, F32 | F64))?;
    let format = Format::of(ty)?;
    let property: fn(f64, bool) -> bool = words.take_with(|word| {
        Some(match word {
            "finite" => |x: f64, _| x.is_finite(),
            "infinite" => |x: f64, _| x.is_infinite(),
            "number" => |x: f64, _| !x.is_nan(),
            "notanumber" => |x: f64, _| x.is_nan(),
            "normal" => |x: f64, subnormal: bool| x.is_finite() && !subnormal,
            "subnormal" => |_, subnormal| subnormal,
            _ => return None,
        })
    })?;
    Some(Formula::new(Pred, &[ty], move |[a, ..]| {
        property(format.value(a), format.flush_if(true, a) != a).into()
    }))
}
