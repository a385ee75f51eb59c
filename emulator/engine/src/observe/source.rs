//! Reads from a kernel's source the little that its PTX does not say.

use std::ops::Range;

/// The words and the chief punctuation of a source file, each with its line.
pub struct Code<'a>(pub Vec<(usize, &'a str)>);

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut tokens = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            let code = line.split("//").next().unwrap_or_default();
            for piece in code.split_inclusive(|letter| !is_letter(letter)) {
                let word = piece.trim_end_matches(|letter| !is_letter(letter));
                let mark = Some(&piece[word.len()..]).filter(|mark| "(){};,*=".contains(mark));
                let both = [word, mark.unwrap_or_default()];
                tokens.extend(
                    both.into_iter().filter(|token| !token.is_empty()).map(|token| (number, token)),
                );
            }
        }
        Self(tokens)
    }

    /// The names of the `count` parameters of the function whose symbol is `symbol`.
    pub fn parameters(&self, symbol: &str, count: usize) -> Vec<Option<&'a str>> {
        let is_named = |name: &str| report::is_symbol_of(symbol, name);
        let starts =
            (1..self.0.len()).filter(|&at| self.0[at].1 == "(" && is_named(self.0[at - 1].1));
        let definition = |open: usize| {
            let (mut names, mut depth, mut is_default) = (vec![None], 0, false);
            for (at, &(_, token)) in self.0.iter().enumerate().skip(open) {
                match (token, depth) {
                    ("(", _) => depth += 1,
                    (")", 1) => return (self.0.get(at + 1)?.1 == "{").then_some(names),
                    (")", _) => depth -= 1,
                    (",", 1) => (_, is_default) = (names.push(None), false),
                    ("=", 1) => is_default = true,
                    ("*" | "const" | "__restrict__" | "__restrict", _) => *names.last_mut()? = None,
                    (word, 1) if !is_default => *names.last_mut()? = Some(word),
                    _ => {}
                }
            }
            None
        };
        starts.filter_map(definition).find(|names| names.len() == count).unwrap_or_default()
    }

    /// The tokens from `start` to the first `;` or `}` that leaves no bracket open.
    pub fn statement(&self, start: usize) -> Range<usize> {
        let mut open = 0;
        let len = self.0[start..].iter().position(|&(_, token)| {
            open += i32::from(matches!(token, "(" | "{")) - i32::from(matches!(token, ")" | "}"));
            open <= 0 && matches!(token, ";" | "}")
        });
        start..len.map_or(self.0.len(), |len| start + len + 1)
    }
}

/// The names of the `count` parameters of a kernel in Rust, if `text` defines it. A generic kernel's
/// `symbol` ends in its type. A kernel's last parameter is not in the source, and a device loop's
/// first is the plan that stands for its index.
pub fn rust_parameters(text: &str, symbol: &str, count: usize) -> Option<Vec<String>> {
    let code = String::from_iter(text.lines().flat_map(|line| line.split("//").next()));
    let generic = symbol.rsplit_once('_').map(|(name, _)| format!("fn {name}<"));
    let start = code.find(&format!("fn {symbol}(")).or_else(|| code.find(&generic?))?;
    let list = code[start..].split_once('(')?.1.split(['{', '-']).next()?.replace("::", "");
    let mut before_colons = list.split(':');
    before_colons.next_back();
    let name = |before: &str| before.rsplit(',').next().unwrap_or_default().trim().to_string();
    let mut names = Vec::from_iter(before_colons.map(name));
    if names.len() == count {
        *names.first_mut()? = "plan".into();
    } else {
        names.push("extents".into());
    }
    (names.len() == count).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::{Code, rust_parameters};

    #[test]
    fn parameters_in_rust_are_the_words_before_the_colons() {
        let text = "// fn k(no: u8)\nfn k2(no: u8) {}\n\
            fn k<T: Float>(a: &Array<T, 2>, // b: c\n out: &[gpu::Cell<T>],\n) { let no: u8; }\n\
            fn relax([x, y]: [usize; 2], new: &mut f64) -> Max<f64> {}";
        assert_eq!(rust_parameters(text, "k_f32", 3).unwrap(), ["a", "out", "extents"]);
        assert_eq!(rust_parameters(text, "relax", 2).unwrap(), ["plan", "new"]);
        assert_eq!(rust_parameters(text, "relax", 5), None);
        assert_eq!(rust_parameters("void k(int n) {}", "k", 1), None);
    }

    #[test]
    fn parameters_are_those_of_the_definition() {
        let text = "void add(float *, const float *, int);\n\
            __global__ void __launch_bounds__(64) add(float* __restrict__ c, // the sum, then\n\
            const float *, int n = max(1, 2)) {}";
        assert_eq!(Code::new(text).parameters("add", 3), [Some("c"), None, Some("n")]);
        assert_eq!(Code::new(text).parameters("_Z3addPfPKfi", 3)[0], Some("c"));
        assert_eq!(Code::new(text).parameters("add", 2), []);
    }
}
