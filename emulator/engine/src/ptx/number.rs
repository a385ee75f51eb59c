//! The numbers of constant expressions: how they are written, and what operators make of them.

use super::Literal;

/// Integers have 64 bits. Their type decides how they divide, compare and shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Signed(i64),
    Unsigned(u64),
    /// The exact bits of a `0f` literal, on which there is no arithmetic.
    Single(u32),
    Double(f64),
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let integer = |text: &str, radix| {
            let digits = text.strip_suffix('U').unwrap_or(text);
            let bits = u64::from_str_radix(digits, radix).ok()?;
            Some(Self::integer(bits, digits == text && i64::try_from(bits).is_ok()))
        };
        match text.as_bytes() {
            [b'0', b'f' | b'F', digits @ ..] if digits.len() == 8 => {
                u32::from_str_radix(&text[2..], 16).ok().map(Self::Single)
            }
            [b'0', b'd' | b'D', digits @ ..] if digits.len() == 16 => {
                u64::from_str_radix(&text[2..], 16).ok().map(f64::from_bits).map(Self::Double)
            }
            [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
            [b'0', b'b' | b'B', ..] => integer(&text[2..], 2),
            _ if text.contains(['.', 'e', 'E']) => text.parse().ok().map(Self::Double),
            [b'0', ..] => integer(text, 8),
            _ => integer(text, 10),
        }
    }

    pub fn integer(bits: u64, is_signed: bool) -> Self {
        if is_signed { Self::Signed(bits as i64) } else { Self::Unsigned(bits) }
    }

    /// The bits of an integer.
    pub fn bits(self) -> Option<u64> {
        match self {
            Self::Signed(value) => Some(value as u64),
            Self::Unsigned(value) => Some(value),
            Self::Single(_) | Self::Double(_) => None,
        }
    }

    pub fn literal(self) -> Literal {
        match self {
            Self::Signed(value) => Literal::Integer(value as u64),
            Self::Unsigned(value) => Literal::Integer(value),
            Self::Single(bits) => Literal::Single(bits),
            Self::Double(value) => Literal::Double(value.to_bits()),
        }
    }

    pub fn unary(self, operator: char) -> Option<Self> {
        Some(match (operator, self) {
            ('+', _) => self,
            ('-', Self::Double(value)) => Self::Double(-value),
            ('-', _) => Self::integer(self.bits()?.wrapping_neg(), self.is_signed()),
            ('~', _) => Self::Unsigned(!self.bits()?),
            _ => Self::truth(self.bits()? == 0),
        })
    }

    /// `None` if the operator does not apply to these types, or divides an integer by zero.
    pub fn binary(self, operator: &str, other: Self) -> Option<Self> {
        if let (Self::Double(a), Self::Double(b)) = (self, other) {
            return Some(Self::Double(match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                _ => return compare(a, operator, b),
            }));
        }
        let is_signed = match operator {
            "<<" | ">>" => self.is_signed(),
            "%" => false,
            _ => self.is_signed() && other.is_signed(),
        };
        let widen = |bits| if is_signed { i128::from(bits as i64) } else { i128::from(bits) };
        let (a, b) = (widen(self.bits()?), widen(other.bits()?));
        let value = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a.wrapping_mul(b),
            "/" => a.checked_div(b)?,
            "%" => a.checked_rem(b)?,
            "<<" => a << (b & 63),
            ">>" => a >> (b & 63),
            "&" => a & b,
            "^" => a ^ b,
            "|" => a | b,
            "&&" => return Some(Self::truth(a != 0 && b != 0)),
            "||" => return Some(Self::truth(a != 0 || b != 0)),
            _ => return compare(a, operator, b),
        };
        Some(Self::integer(value as u64, is_signed))
    }

    fn is_signed(self) -> bool {
        matches!(self, Self::Signed(_))
    }

    fn truth(holds: bool) -> Self {
        Self::Signed(holds.into())
    }
}

fn compare<T: PartialOrd>(a: T, operator: &str, b: T) -> Option<Number> {
    Some(Number::truth(match operator {
        "<" => a < b,
        ">" => a > b,
        "<=" => a <= b,
        ">=" => a >= b,
        "==" => a == b,
        "!=" => a != b,
        _ => return None,
    }))
}
