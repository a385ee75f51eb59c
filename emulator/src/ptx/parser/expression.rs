//! Constant expressions, which are worked out as they are read.

use super::Parser;
use crate::ptx::lexer::Token;
use crate::ptx::{Literal, Result};

impl Parser<'_> {
    pub(super) fn integer(&mut self) -> Result<u64> {
        match self.expression()? {
            Literal::Integer(value) => Ok(value),
            _ => self.fail("expected a whole number"),
        }
    }

    pub(super) fn expression(&mut self) -> Result<Literal> {
        self.binary(0)
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Literal> {
        let mut left = self.unary()?;
        while let Token::Sign(operator) = self.token
            && precedence(operator) > floor
        {
            self.advance()?;
            if matches!(operator, '<' | '>') {
                self.expect(operator)?;
            }
            let right = self.binary(precedence(operator))?;
            let Some(value) = apply(operator, left, right) else {
                return self.fail(format!("the operands of `{operator}` give no whole number"));
            };
            left = Literal::Integer(value);
        }
        Ok(left)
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

/// As in C; zero for a sign that is no operator. `<` and `>` stand for the shifts.
fn precedence(operator: char) -> u8 {
    match operator {
        '*' | '/' => 6,
        '+' | '-' => 5,
        '<' | '>' => 4,
        '&' => 3,
        '^' => 2,
        '|' => 1,
        _ => 0,
    }
}

fn apply(operator: char, left: Literal, right: Literal) -> Option<u64> {
    let (Literal::Integer(a), Literal::Integer(b)) = (left, right) else { return None };
    Some(match operator {
        '*' => a.wrapping_mul(b),
        '/' => (a as i64).checked_div(b as i64)? as u64,
        '+' => a.wrapping_add(b),
        '-' => a.wrapping_sub(b),
        '<' => a.checked_shl(b.try_into().ok()?)?,
        '>' => (a as i64).checked_shr(b.try_into().ok()?)? as u64,
        '&' => a & b,
        '^' => a ^ b,
        _ => a | b,
    })
}
