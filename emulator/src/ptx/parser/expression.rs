//! Constant expressions, which are worked out as they are read.

use super::Parser;
use crate::ptx::lexer::Token;
use crate::ptx::{Literal, Result};

/// The binary operators, from those that bind loosest to those that bind tightest, as in C.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

impl Parser<'_> {
    pub(super) fn integer(&mut self) -> Result<u64> {
        match self.expression()? {
            Literal::Integer(value) => Ok(value),
            _ => self.fail("expected a whole number"),
        }
    }

    pub(super) fn expression(&mut self) -> Result<Literal> {
        let condition = self.binary(0)?;
        if !self.eat('?')? {
            return Ok(condition);
        }
        let if_true = self.nested(Self::expression)?;
        self.expect(':')?;
        let if_false = self.nested(Self::expression)?;
        Ok(if condition == Literal::Integer(0) { if_false } else { if_true })
    }

    /// An expression whose operators all come from `OPERATORS[loosest..]`.
    fn binary(&mut self, loosest: usize) -> Result<Literal> {
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator()
            && level >= loosest
        {
            for _ in 0..operator.len() {
                self.advance()?;
            }
            let right = self.binary(level + 1)?;
            let Some(value) = apply(operator, left, right) else {
                return self.fail(format!("the operands of `{operator}` give no number"));
            };
            left = value;
        }
        Ok(left)
    }

    /// The longest operator that starts at this token, with its level in `OPERATORS`.
    fn operator(&self) -> Option<(usize, &'static str)> {
        let first = match self.token {
            Token::Sign(',' | ';' | ']') => return None,
            Token::Sign(sign) => sign,
            Token::Word("%") => '%',
            _ => return None,
        };
        let all = OPERATORS.iter().enumerate().flat_map(|(level, operators)| {
            operators.iter().map(move |&operator| (level, operator))
        });
        all.filter(|(_, operator)| {
            operator.strip_prefix(first).is_some_and(|rest| self.lexer.continues_with(rest))
        })
        .max_by_key(|(_, operator)| operator.len())
    }

    fn unary(&mut self) -> Result<Literal> {
        let token = self.token;
        if !matches!(
            token,
            Token::Number(_) | Token::Word("WARP_SZ") | Token::Sign('(' | '+' | '-' | '~' | '!')
        ) {
            return self.expected("a number");
        }
        self.advance()?;
        Ok(match token {
            Token::Number(literal) => literal,
            // A cast keeps all 64 bits.
            Token::Sign('(') if matches!(self.token, Token::Directive("s64" | "u64")) => {
                self.advance()?;
                self.expect(')')?;
                self.nested(Self::unary)?
            }
            Token::Sign('(') => {
                let inner = self.nested(Self::expression)?;
                self.expect(')')?;
                inner
            }
            Token::Sign(sign) => match (sign, self.nested(Self::unary)?) {
                ('+', literal) => literal,
                ('-', Literal::Integer(value)) => Literal::Integer(value.wrapping_neg()),
                ('-', Literal::Single(bits)) => Literal::Single(bits ^ 1 << 31),
                ('-', Literal::Double(bits)) => Literal::Double(bits ^ 1 << 63),
                ('~', Literal::Integer(value)) => Literal::Integer(!value),
                ('!', Literal::Integer(value)) => Literal::Integer((value == 0).into()),
                _ => return self.fail(format!("`{sign}` needs a whole number")),
            },
            _ => Literal::Integer(32),
        })
    }
}

fn apply(operator: &str, left: Literal, right: Literal) -> Option<Literal> {
    match (left, right) {
        (Literal::Integer(a), Literal::Integer(b)) => {
            on_integers(operator, a as i64, b as i64).map(|value| Literal::Integer(value as u64))
        }
        (Literal::Double(a), Literal::Double(b)) => {
            let (a, b) = (f64::from_bits(a), f64::from_bits(b));
            let value = match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                _ => return None,
            };
            Some(Literal::Double(value.to_bits()))
        }
        _ => None,
    }
}

fn on_integers(operator: &str, a: i64, b: i64) -> Option<i64> {
    Some(match operator {
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => (a as u64).checked_rem(b as u64)? as i64,
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "&" => a & b,
        "^" => a ^ b,
        "|" => a | b,
        "&&" => (a != 0 && b != 0).into(),
        _ => (a != 0 || b != 0).into(),
    })
}
