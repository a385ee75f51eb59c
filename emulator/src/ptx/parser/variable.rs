//! Declarations of variables, and their initial values.

use super::Parser;
use crate::ptx::lexer::Token;
use crate::ptx::{Literal, MAX_INITIAL_BYTES, Relocation, Result, Space, Type, Variable};

/// No variable is larger than this, so sums of sizes cannot overflow.
const MAX_SIZE: usize = 1 << 36;
const MAX_ALIGN: u32 = 1 << 16;

/// The words between a declaration's state space and its name.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub ty: Type,
    pub lanes: usize,
    align: usize,
    is_managed: bool,
}

impl<'a> Parser<'a> {
    /// The rest of a declaration after its state space, semicolon included.
    pub(super) fn variables(&mut self, space: Space, is_extern: bool) -> Result<Vec<Variable<'a>>> {
        let element = self.element()?;
        let variables = self.separated(|parser| parser.variable(space, &element, is_extern))?;
        self.expect(';')?;
        Ok(variables)
    }

    pub(super) fn element(&mut self) -> Result<Element> {
        let (mut ty, mut lanes, mut align, mut is_managed, mut is_pointer) =
            (None, 1, 1, false, false);
        while let Token::Directive(word) = self.token {
            self.advance()?;
            match word {
                "v2" => lanes = 2,
                "v4" => lanes = 4,
                "align" => match self.count()? {
                    // After `.ptr`, an alignment is that of what the parameter points to.
                    _ if is_pointer => {}
                    bytes if bytes.is_power_of_two() && bytes <= MAX_ALIGN => {
                        align = bytes as usize
                    }
                    bytes => {
                        return self.fail(format!(
                            "the alignment {bytes} is not a power of two up to {MAX_ALIGN}"
                        ));
                    }
                },
                "attribute" => {
                    self.expect('(')?;
                    is_managed = self.token == Token::Directive("managed");
                    self.skip_past(')')?;
                }
                "ptr" => is_pointer = true,
                _ if is_pointer && Space::named(word).is_some() => {}
                _ if ty.is_none() && Type::named(word).is_some() => ty = Type::named(word),
                _ => return self.fail(format!("`.{word:.80}` is not supported in a declaration")),
            }
        }
        let Some(ty) = ty else { return self.expected("a type") };
        Ok(Element { ty, lanes, align: align.max(ty.bytes() * lanes), is_managed })
    }

    /// A name, its dimensions and its initial value.
    pub(super) fn variable(
        &mut self,
        space: Space,
        element: &Element,
        is_extern: bool,
    ) -> Result<Variable<'a>> {
        let (line, name) = (self.lexer.line, self.word()?);
        let mut extents = Vec::new();
        while self.eat('[')? {
            extents.push(if self.token == Token::Sign(']') { 0 } else { self.integer()? as usize });
            self.expect(']')?;
        }
        extents.extend((element.lanes > 1).then_some(element.lanes));

        // The size of the whole, of one row, and so on down to one number.
        let mut sizes = vec![element.ty.bytes()];
        for extent in extents.iter().rev() {
            let size = extent.checked_mul(sizes[sizes.len() - 1]).filter(|&size| size <= MAX_SIZE);
            let Some(size) = size else { return self.fail(format!("`{name:.80}` is too large")) };
            sizes.push(size);
        }
        sizes.reverse();

        let &Element { align, is_managed, .. } = element;
        let (initial, relocations) = Default::default();
        let mut variable = Variable {
            name,
            line,
            space,
            size: sizes[0],
            stride: element.ty.bytes() * element.lanes,
            align,
            is_extern,
            is_managed,
            initial,
            relocations,
        };
        if self.eat('=')? {
            if !matches!(space, Space::Global | Space::Const) {
                return self.fail("only global and constant variables can have an initial value");
            }
            let end = self.initial_value(&mut variable, element.ty, &sizes, 0)?;
            if variable.size == 0 {
                variable.size = end;
            } else if end > variable.size {
                return self.fail(format!("`{name:.80}` has more initial values than elements"));
            }
        }
        Ok(variable)
    }

    /// Reads the value of the `sizes[0]` bytes at `at`, and returns where it ends.
    fn initial_value(
        &mut self,
        variable: &mut Variable<'a>,
        ty: Type,
        sizes: &[usize],
        at: usize,
    ) -> Result<usize> {
        if sizes.len() == 1 || !self.eat('{')? {
            return self.initial_number(variable, ty, at);
        }
        let mut end = at;
        self.list('}', |parser| {
            end = parser.nested(|parser| parser.initial_value(variable, ty, &sizes[1..], end))?;
            Ok(())
        })?;
        Ok(end.max(at + sizes[0]))
    }

    fn initial_number(
        &mut self,
        variable: &mut Variable<'a>,
        ty: Type,
        at: usize,
    ) -> Result<usize> {
        let (len, end) = (ty.bytes().min(8), at + ty.bytes());
        self.initial_bytes += end - variable.initial.len();
        if self.initial_bytes > MAX_INITIAL_BYTES {
            return self.fail(format!(
                "initial values exceed the limit of {} MiB",
                MAX_INITIAL_BYTES >> 20
            ));
        }
        variable.initial.resize(end, 0);

        let literal =
            if matches!(self.token, Token::Word(_)) { None } else { Some(self.expression()?) };
        match literal {
            None => variable.relocations.push(self.relocation(at, len, 0)?),
            // `0xFF00(name)` is one byte of an address.
            Some(Literal::Integer(mask @ 1..)) if self.eat('(')? => {
                variable.relocations.push(self.relocation(at, 1, mask.trailing_zeros())?);
                self.expect(')')?;
            }
            Some(literal) => variable.initial[at..at + len]
                .copy_from_slice(&literal.bits(ty).to_le_bytes()[..len]),
        }
        Ok(end)
    }

    fn relocation(&mut self, at: usize, len: usize, shift: u32) -> Result<Relocation<'a>> {
        let mut symbol = self.word()?;
        if symbol == "generic" && self.eat('(')? {
            symbol = self.word()?;
            self.expect(')')?;
        }
        Ok(Relocation { at, len, symbol, addend: self.offset()?, shift })
    }
}
