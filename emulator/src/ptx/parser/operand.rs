//! The operands of an instruction.

use super::Parser;
use super::scope::Draft;
use crate::ptx::lexer::Token;
use crate::ptx::{Operand, Result};

impl<'a> Parser<'a> {
    /// One operand. Only in a `call` do round brackets make a list.
    pub(super) fn operand(&mut self, draft: &mut Draft<'a>, opcode: &str) -> Result<Operand<'a>> {
        let operand = if self.eat('{')? {
            Operand::List(self.list('}', |parser| parser.simple_operand(draft))?)
        } else if opcode.starts_with("call") && self.eat('(')? {
            Operand::List(self.list(')', |parser| parser.simple_operand(draft))?)
        } else if self.eat('[')? {
            let address = Operand::Address(Box::new(self.simple_operand(draft)?), self.offset()?);
            // Only texture and tensor instructions have more here; they are refused by name later.
            self.skip_past(']')?;
            address
        } else {
            let operand = self.simple_operand(draft)?;
            if self.eat('[')? { self.array_element(draft, operand, opcode)? } else { operand }
        };
        if self.eat('|')? {
            return Ok(Operand::Pair(Box::new([operand, self.simple_operand(draft)?])));
        }
        Ok(operand)
    }

    /// The rest of `name[3]`, which is the element's address to `mov` and the element to the rest.
    fn array_element(
        &mut self,
        draft: &Draft<'a>,
        mut array: Operand<'a>,
        opcode: &str,
    ) -> Result<Operand<'a>> {
        let (stride, offset) = match &mut array {
            Operand::Variable(index, offset) => (draft.function.variables[*index].stride, offset),
            Operand::Name(name, offset) if self.strides.contains_key(name) => {
                (self.strides[name], offset)
            }
            _ => return self.fail("only a variable can have an index"),
        };
        *offset = self.integer()?.wrapping_mul(stride as u64);
        self.expect(']')?;
        Ok(if opcode.starts_with("mov") { array } else { Operand::Address(Box::new(array), 0) })
    }

    /// A register, a name or a number.
    pub(super) fn simple_operand(&mut self, draft: &mut Draft<'a>) -> Result<Operand<'a>> {
        let is_name = |token| matches!(token, Token::Word(word) if word != "WARP_SZ");
        let negated =
            matches!(self.token, Token::Sign('!' | '-')) && is_name(self.lexer.clone().token()?);
        if negated {
            self.advance()?;
        } else if !is_name(self.token) {
            return Ok(Operand::Literal(self.expression()?));
        }
        let word = self.word()?;
        let (name, selector) = word.split_once('.').unwrap_or((word, ""));
        Ok(match draft.find(name) {
            Some(Operand::Register { index, .. }) => Operand::Register { index, negated, selector },
            _ if negated => return self.fail(format!("`{word:.80}` is not a register")),
            Some(vector @ Operand::List(_)) if selector.is_empty() => vector,
            Some(Operand::List(elements)) => {
                let names = [["x", "r"], ["y", "g"], ["z", "b"], ["w", "a"]];
                match elements.into_iter().zip(names).find(|(_, names)| names.contains(&selector)) {
                    Some((element, _)) => element,
                    None => return self.fail(format!("the vector has no element `{word:.80}`")),
                }
            }
            Some(Operand::Variable(index, _)) if selector.is_empty() => {
                Operand::Variable(index, self.offset()?)
            }
            _ if word == "_" => Operand::Sink,
            _ => Operand::Name(word, self.offset()?),
        })
    }

    /// The `+4` or `-4` after a name, or zero.
    pub(super) fn offset(&mut self) -> Result<u64> {
        if matches!(self.token, Token::Sign('+' | '-')) { self.integer() } else { Ok(0) }
    }
}
