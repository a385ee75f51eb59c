//! The initial values of variables.

use super::Parser;
use crate::ptx::{Literal, Relocation, Result, Type, Variable};

impl<'a> Parser<'a> {
    /// Reads a value with `depth` levels of braces, and returns how many items the outermost has.
    ///
    /// The PTX ISA pads a short row with zeros. The driver does not: the next row follows at once.
    pub(super) fn initial_value(
        &mut self,
        variable: &mut Variable<'a>,
        ty: Type,
        depth: usize,
    ) -> Result<usize> {
        if depth == 0 {
            return self.initial_number(variable, ty).map(|()| 1);
        }
        self.expect('{')?;
        let item = |parser: &mut Self| {
            parser.nested(|parser| parser.initial_value(variable, ty, depth - 1)).map(drop)
        };
        Ok(self.list('}', item)?.len())
    }

    fn initial_number(&mut self, variable: &mut Variable<'a>, ty: Type) -> Result<()> {
        let bits = if self.token.is_name() {
            self.relocation(variable, ty.bytes().min(8), 0)?
        } else {
            match self.expression()? {
                Literal::Integer(mask @ 1..) if self.eat('(')? => self.one_byte(variable, mask)?,
                literal if literal.suits(ty) => literal.bits(ty),
                _ => return self.fail(format!("a value is not of `{:.80}`'s type", variable.name)),
            }
        };
        variable.initial.extend(&u128::from(bits).to_le_bytes()[..ty.bytes()]);
        Ok(())
    }

    /// The rest of `0xFF00(x)`, which picks one byte of an address or a number.
    fn one_byte(&mut self, variable: &mut Variable<'a>, mask: u64) -> Result<u64> {
        let shift = mask.trailing_zeros();
        let byte = if self.token.is_name() {
            self.relocation(variable, 1, shift)?
        } else {
            (self.integer()? & mask) >> shift
        };
        self.expect(')')?;
        Ok(byte)
    }

    /// Notes that the variable's next `len` bytes hold an address, and returns a zero to stand in.
    fn relocation(&mut self, variable: &mut Variable<'a>, len: usize, shift: u32) -> Result<u64> {
        let mut symbol = self.word()?;
        if symbol == "generic" && self.eat('(')? {
            symbol = self.word()?;
            self.expect(')')?;
        }
        let (at, addend) = (variable.initial.len(), self.offset()?);
        variable.relocations.push(Relocation { at, len, symbol, addend, shift });
        Ok(0)
    }
}
