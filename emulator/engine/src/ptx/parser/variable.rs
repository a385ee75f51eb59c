//! Declarations of variables.

use super::Parser;
use crate::ptx::lexer::Token;
use crate::ptx::{Result, Space, Type, Variable};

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
        let (mut ty, mut lanes, mut align) = (None, 1, 1);
        let (mut is_managed, mut is_pointer) = (false, false);
        while let Token::Directive(word) = self.token {
            self.advance()?;
            match word {
                "v2" => lanes = 2,
                "v4" => lanes = 4,
                // After `.ptr`, an alignment is that of what the parameter points to.
                "align" if is_pointer => _ = self.alignment()?,
                "align" => align = self.alignment()?,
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
        if lanes > 1 && (ty == Type::Pred || ty.bytes() * lanes > 16) {
            return self.fail("a vector holds at most 128 bits, and no predicates");
        }
        Ok(Element { ty, lanes, align: align.max(ty.bytes() * lanes), is_managed })
    }

    fn alignment(&mut self) -> Result<usize> {
        match self.count()? {
            bytes @ ..=MAX_ALIGN if bytes.is_power_of_two() => Ok(bytes as usize),
            bytes => {
                self.fail(format!("the alignment {bytes} is not a power of two up to {MAX_ALIGN}"))
            }
        }
    }

    /// A name, its dimensions and its initial value.
    pub(super) fn variable(
        &mut self,
        space: Space,
        element: &Element,
        is_extern: bool,
    ) -> Result<Variable<'a>> {
        let mut variable = Variable {
            line: self.lexer.line,
            name: self.word()?,
            space,
            size: 0,
            stride: element.ty.bytes(),
            align: element.align,
            is_extern,
            is_managed: element.is_managed,
            initial: Vec::new(),
            relocations: Vec::new(),
        };
        if self.token == Token::Sign('<') {
            return self.fail("only registers can be declared as `name<count>`");
        }
        if element.ty == Type::Pred {
            return self.fail("only a register can be a predicate");
        }
        if element.is_managed && space != Space::Global {
            return self.fail("only a global variable can be managed");
        }
        let mut extents = self.extents()?;
        extents.extend((element.lanes > 1).then_some(element.lanes));
        if self.eat('=')? {
            if is_extern {
                return self.fail("an `.extern` variable cannot have an initial value");
            }
            if !matches!(space, Space::Global | Space::Const) {
                return self.fail("only global and constant variables can have an initial value");
            }
            let rows = self.initial_value(&mut variable, element.ty, extents.len())?;
            if let [open @ 0, ..] = &mut extents[..] {
                *open = rows;
            }
        }
        variable.size = extents.into_iter().fold(element.ty.bytes(), usize::saturating_mul);
        let name = variable.name;
        if variable.size > MAX_SIZE {
            self.fail(format!("`{name:.80}` is too large"))
        } else if variable.size == 0 && !is_extern && space != Space::Param {
            self.fail(format!("`{name:.80}` has no size, which only an `.extern` array may lack"))
        } else if variable.initial.len() > variable.size {
            self.fail(format!("`{name:.80}` has more initial values than elements"))
        } else {
            Ok(variable)
        }
    }

    /// An array's dimensions, with 0 for `[]`.
    fn extents(&mut self) -> Result<Vec<usize>> {
        let mut extents = Vec::new();
        while self.eat('[')? {
            extents.push(if self.token == Token::Sign(']') { 0 } else { self.integer()? as usize });
            self.expect(']')?;
        }
        Ok(extents)
    }
}
