//! Tells a thread that returned before a barrier from one that went round it.
//!
//! `if (i >= n) return;` is allowed, and an `if (i < n)` around the rest of the kernel is not. They
//! compile to the same PTX, so only the source can say which it was.

use std::ops::Range;

use report::Place;

use crate::observe::source::Code;
use crate::program::Site;
use crate::state::Grid;

/// How a thread that has exited left the way to a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlyExit {
    Returned,
    WentRound,
    Unknown,
}

impl EarlyExit {
    /// How a thread left, if its last decision was at `branch`.
    pub fn at(grid: &Grid, branch: Site) -> Self {
        let source = |site| {
            let Place::Source { line, .. } = grid.place(site) else { return None };
            Some((grid.source(site)?, line as usize))
        };
        let Some((text, line)) = source(branch) else { return Self::Unknown };
        // The compiler may have merged the condition with one in the kernel that called its function.
        let kernel_returns =
            || source(0).is_none_or(|(text, line)| Code::new(&text).may_return_around(line));
        match Code::new(&text).early_exit(line) {
            Self::WentRound if kernel_returns() => Self::Unknown,
            early_exit => early_exit,
        }
    }
}

impl Code<'_> {
    fn early_exit(&self, line: usize) -> EarlyExit {
        let is_decision =
            |&at: &usize| self.0[at].0 == line && matches!(self.0[at].1, "if" | "for" | "while");
        let decisions: Vec<_> = (0..self.0.len()).filter(is_decision).collect();
        match decisions[..] {
            [] => EarlyExit::Unknown,
            _ if !self.may_return_around(line) => EarlyExit::WentRound,
            [only] if self.ends_in_return(only) => EarlyExit::Returned,
            _ => EarlyExit::Unknown,
        }
    }

    /// Whether the last thing in the `if` at token `start` is a `return`.
    fn ends_in_return(&self, start: usize) -> bool {
        let statement: Vec<_> =
            self.0[self.statement(start)].iter().map(|&(_, token)| token).collect();
        matches!(
            statement[..],
            ["if", .., ")", "return", ";"] | ["if", .., "{" | ";" | "}", "return", ";", "}"]
        )
    }

    /// Whether the outermost declaration around `line` has a `return`, or assembly that may exit.
    fn may_return_around(&self, line: usize) -> bool {
        let next =
            |done: &Range<usize>| (done.end < self.0.len()).then(|| self.statement(done.end));
        let declarations = std::iter::successors(next(&(0..0)), next).map(|tokens| &self.0[tokens]);
        let mut around = declarations
            .filter(|tokens| (tokens[0].0..=tokens[tokens.len() - 1].0).contains(&line))
            .peekable();
        around.peek().is_none()
            || around.flatten().any(|&(_, token)| matches!(token, "return" | "asm"))
    }
}

#[cfg(test)]
mod tests {
    use super::EarlyExit::*;
    use super::*;

    #[test]
    fn the_source_says_how_a_thread_left() {
        let cases = [
            ("if (i >= n) return;", Returned),
            ("if (i >= n &&\n f(i)) {\n out[i] = 0;\n return;\n }", Returned),
            ("if (i < n) { __syncthreads(); } // no return", WentRound),
            ("for (; i < n; i += returns) __syncthreads();", WentRound),
            ("if (i < n) { __syncthreads();\n if (done) return; }", Unknown),
            ("while (more) { __syncthreads(); return; }", Unknown),
            ("LEAVE_UNLESS(i < n);", Unknown),
        ];
        for (body, expected) in cases {
            let text = format!("int f() {{ return 1; }}\r\nvoid k() {{\r\n{body}\r\n}}\r\n");
            assert_eq!(Code::new(&text).early_exit(3), expected, "{body}");
        }
    }
}
