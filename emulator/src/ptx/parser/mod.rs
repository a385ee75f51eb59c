//! A recursive-descent parser: the cursor, and a module's outermost directives.

mod expression;
mod function;
mod operand;
mod scope;
mod variable;

use std::collections::HashMap;

use super::lexer::{Lexer, Token, unescape};
use super::{Error, Literal, MAX_NESTING, MAX_TEXT_BYTES, Module, Result, Space};

/// Parses a whole module.
pub fn parse(text: &str) -> Result<Module<'_>> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::new(
            1,
            format!("the module is longer than the limit of {} MiB", MAX_TEXT_BYTES >> 20),
        ));
    }
    let mut lexer = Lexer::new(text);
    Parser { token: lexer.token()?, lexer, depth: 0, initial_bytes: 0, strides: HashMap::new() }
        .module()
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The next token.
    token: Token<'a>,
    depth: usize,
    initial_bytes: usize,
    /// The size of an element of each of the module's variables.
    strides: HashMap<&'a str, usize>,
}

impl<'a> Parser<'a> {
    fn module(&mut self) -> Result<Module<'a>> {
        let mut module = Module { target: self.header()?, ..Module::default() };
        let mut is_extern = false;
        while self.token != Token::End {
            let Token::Directive(directive) = self.token else {
                return self.expected("a directive");
            };
            let line = self.lexer.line;
            self.advance()?;
            match (directive, Space::named(directive)) {
                ("visible" | "weak" | "common" | "extern", _) => {}
                ("entry" | "func", _) => {
                    module.functions.extend(self.function(directive == "entry")?)
                }
                (_, Some(space @ (Space::Global | Space::Const | Space::Shared))) => {
                    let variables = self.variables(space, is_extern)?;
                    self.strides
                        .extend(variables.iter().map(|variable| (variable.name, variable.stride)));
                    module.variables.extend(variables);
                }
                ("file", _) => {
                    let (number, path) = self.file()?;
                    module.files.insert(number, path);
                }
                ("alias", _) => {
                    let alias = self.word()?;
                    self.expect(',')?;
                    module.aliases.insert(alias, self.word()?);
                    self.expect(';')?;
                }
                ("section", _) => self.skip_past('}')?,
                ("pragma", _) => self.skip_past(';')?,
                _ => {
                    return Err(Error::new(
                        line,
                        format!("the directive `.{directive:.80}` is not supported here"),
                    ));
                }
            }
            is_extern = directive == "extern";
        }
        Ok(module)
    }

    /// Reads `.version`, `.target` and `.address_size`, and returns the target's number.
    fn header(&mut self) -> Result<u32> {
        self.expect_directive("version")?;
        let Token::Number(Literal::Double(_)) = self.token else {
            return self.expected("a version such as 8.4");
        };
        self.advance()?;
        self.expect_directive("target")?;
        let line = self.lexer.line;
        let words = self.separated(Self::word)?;
        let number =
            |word: &&str| word.strip_prefix("sm_")?.trim_end_matches(['a', 'f']).parse().ok();
        let target = match words.iter().find_map(number) {
            Some(target @ ..=90) => target,
            Some(target) => {
                return Err(Error::new(
                    line,
                    format!("sm_{target} is newer than the emulator's sm_90"),
                ));
            }
            None => return Err(Error::new(line, "the target names no architecture such as sm_75")),
        };
        self.expect_directive("address_size")?;
        if self.token != Token::Number(Literal::Integer(64)) {
            return self.expected("an address size of 64");
        }
        self.advance()?;
        Ok(target)
    }

    fn file(&mut self) -> Result<(u32, String)> {
        let number = self.count()?;
        let Token::Text(path) = self.token else { return self.expected("a file name") };
        self.advance()?;
        while self.eat(',')? {
            self.integer()?; // The file's time and size.
        }
        Ok((number, unescape(path)))
    }

    fn advance(&mut self) -> Result<()> {
        self.token = self.lexer.token()?;
        Ok(())
    }

    /// Moves past `token` if it is next, and says whether it was.
    fn eat_token(&mut self, token: Token) -> Result<bool> {
        let found = self.token == token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn eat(&mut self, sign: char) -> Result<bool> {
        self.eat_token(Token::Sign(sign))
    }

    fn expect(&mut self, sign: char) -> Result<()> {
        if self.eat(sign)? { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn expect_directive(&mut self, name: &str) -> Result<()> {
        if self.eat_token(Token::Directive(name))? {
            Ok(())
        } else {
            self.expected(&format!("`.{name}`"))
        }
    }

    fn word(&mut self) -> Result<&'a str> {
        let Token::Word(word) = self.token else { return self.expected("a name") };
        self.advance()?;
        Ok(word)
    }

    /// A plain number that fits 32 bits.
    fn count(&mut self) -> Result<u32> {
        let Token::Number(Literal::Integer(count @ ..=0xFFFF_FFFF)) = self.token else {
            return self.expected("a whole number below 2^32");
        };
        self.advance()?;
        Ok(count as u32)
    }

    /// One or more items with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(',')? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items with commas between them, and then `end`.
    fn list<T>(&mut self, end: char, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let items = if self.token == Token::Sign(end) { Vec::new() } else { self.separated(item)? };
        self.expect(end)?;
        Ok(items)
    }

    fn skip_past(&mut self, sign: char) -> Result<()> {
        while !matches!(self.token, Token::End) && self.token != Token::Sign(sign) {
            self.advance()?;
        }
        self.expect(sign)
    }

    /// Runs `inner` one level deeper.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return self.fail(format!("nesting is deeper than the limit of {MAX_NESTING}"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        self.fail(format!("expected {what}, found {}", self.token))
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::new(self.lexer.line, message))
    }
}
