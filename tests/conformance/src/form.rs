//! Turns the lines of `instructions.txt` into kernels.

use anyhow::{Context, Result};

use crate::operand::{ROWS, Type};

/// The threads of a block.
pub const BLOCK: usize = 128;

/// One thing to try: an instruction, or a few, with a type for each operand.
pub struct Form {
    /// Its text in the table, with every choice made.
    pub text: String,
    pub sources: Vec<Type>,
    pub results: Vec<Type>,
    /// The text with registers in place of types.
    code: String,
}

/// Every form of the table, in order.
pub fn all() -> Result<Vec<Form>> {
    let lines = include_str!("../instructions.txt").lines();
    let patterns = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    patterns.flat_map(expand).map(Form::parse).collect()
}

/// Makes every choice that the braces in `pattern` offer.
fn expand(pattern: &str) -> Vec<String> {
    let Some(((before, choices), after)) =
        pattern.split_once('}').and_then(|(start, after)| Some((start.split_once('{')?, after)))
    else {
        return vec![pattern.to_owned()];
    };
    choices.split(',').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
}

impl Form {
    fn parse(text: String) -> Result<Self> {
        let opcodes = text.split(';').filter_map(|statement| statement.split_whitespace().next());
        let named: Vec<_> = opcodes.flat_map(|op| op.split('.')).filter_map(Type::named).collect();
        let (mut sources, mut results, mut code) = (Vec::new(), Vec::new(), String::new());
        let mut rest = text.as_str();
        while let Some(start) = rest.find(['%', '=']) {
            let (before, operand) = rest.split_at(start);
            let name =
                operand[1..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let ty = match name.parse::<usize>() {
                Ok(number) => named.get(number.wrapping_sub(1)).copied(),
                Err(_) => Type::named(name),
            };
            let (list, stem) =
                if operand.starts_with('%') { (&mut sources, 's') } else { (&mut results, 'd') };
            code += &format!("{before}%{stem}{}", list.len());
            list.push(ty.with_context(|| format!("`{name}` is no type in `{text}`"))?);
            rest = &operand[1 + name.len()..];
        }
        code += rest;
        Ok(Self { text, sources, results, code })
    }

    /// A module with a kernel `run`, whose threads each run the form on one row.
    ///
    /// Its parameters point to the sources and the results, both stored as a column of 64-bit
    /// words for each operand, and to 16 spare bytes for each row.
    pub fn ptx(&self) -> String {
        let (mut loads, mut stores) = (String::new(), String::new());
        for (index, ty) in self.sources.iter().enumerate() {
            let (register, place) = (format!("%s{index}"), format!("[in+{}]", 8 * ROWS * index));
            loads += &match ty.register_bits() {
                1 => format!(
                    ".reg .pred {register}; ld.global.b32 t, {place}; setp.ne.b32 {register}, t, 0;\n"
                ),
                n => format!(".reg .b{n} {register}; ld.global.b{n} {register}, {place};\n"),
            };
        }
        for (index, ty) in self.results.iter().enumerate() {
            let (register, place) = (format!("%d{index}"), format!("[out+{}]", 8 * ROWS * index));
            let (kind, store) = match ty.register_bits() {
                1 => (
                    "pred".into(),
                    format!("selp.b32 t, 1, 0, {register}; st.global.b32 {place}, t;\n"),
                ),
                n => (format!("b{n}"), format!("st.global.b{n} {place}, {register};\n")),
            };
            loads += &format!(".reg .{kind} {register};\n");
            stores += &store;
        }
        let (code, shared_bytes) = (self.code.replace('<', "{").replace('>', "}"), 16 * BLOCK);
        format!(
            ".version 8.4
            .target sm_90
            .address_size 64
            .visible .entry run(.param .u64 sources, .param .u64 results, .param .u64 spare) {{
            .reg .pred p; .reg .b16 h; .reg .b32 t, thread, row, shared;
            .reg .b64 w, in, out, global, generic;
            .shared .align 16 .b8 cells[{shared_bytes}];
            .local .align 16 .b8 local[16];
            mov.u32 thread, %tid.x; mov.u32 row, %ctaid.x; mad.lo.u32 row, row, {BLOCK}, thread;
            ld.param.u64 in, [sources]; mad.wide.u32 in, row, 8, in;
            ld.param.u64 out, [results]; mad.wide.u32 out, row, 8, out;
            ld.param.u64 global, [spare]; mad.wide.u32 global, row, 16, global;
            cvta.global.u64 generic, global;
            mov.u32 shared, cells; mad.lo.u32 shared, thread, 16, shared;
            {loads}{code};
            {stores}ret;
            }}\n"
        )
    }
}
