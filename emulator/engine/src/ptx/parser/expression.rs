//! Constant expressions, which are worked out as they are read.

use super::Parser;
use crate::ptx::lexer::Token;
use crate::ptx::number::Number;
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
        let number = self.conditional()?;
        self.whole(number)
    }

    pub(super) fn expression(&mut self) -> Result<Literal> {
        self.conditional().map(Number::literal)
    }

    fn whole(&self, number: Number) -> Result<u64> {
        number.bits().map_or_else(|| self.fail("expected a whole number"), Ok)
    }

    fn conditional(&mut self) -> Result<Number> {
        let condition = self.binary(0)?;
        if !self.eat('?')? {
            return Ok(condition);
        }
        let if_true = self.nested(Self::conditional)?;
        self.expect(':')?;
        let if_false = self.nested(Self::conditional)?;
        Ok(if self.whole(condition)? == 0 { if_false } else { if_true })
    }

    /// An expression whose operators all come from `OPERATORS[loosest..]`.
    fn binary(&mut self, loosest: usize) -> Result<Number> {
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator()
            && level >= loosest
        {
            for _ in 0..operator.len() {
                self.advance()?;
            }
            let right = self.binary(level + 1)?;
            let Some(value) = left.binary(operator, right) else {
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

    fn unary(&mut self) -> Result<Number> {
        let number = match self.token {
            Token::Number(number) => number,
            Token::Word("WARP_SZ") => Number::Signed(32),
            Token::Sign('(') => return self.bracket(),
            Token::Sign(sign @ ('+' | '-' | '~' | '!')) => {
                self.advance()?;
                let value = self.nested(Self::unary)?.unary(sign);
                return value
                    .map_or_else(|| self.fail(format!("`{sign}` needs a whole number")), Ok);
            }
            _ => return self.expected("a number"),
        };
        self.advance()?;
        Ok(number)
    }

    /// An expression in round brackets, or a cast.
    fn bracket(&mut self) -> Result<Number> {
        self.expect('(')?;
        if let Token::Directive(ty @ ("s64" | "u64")) = self.token {
            self.advance()?;
            self.expect(')')?;
            let operand = self.nested(Self::unary)?;
            return Ok(Number::integer(self.whole(operand)?, ty == "s64"));
        }
        let inner = self.nested(Self::conditional)?;
        self.expect(')')?;
        Ok(inner)
    }
}
