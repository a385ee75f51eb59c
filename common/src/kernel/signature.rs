//! A kernel's parameters: their types from the PTX, and their names from the CUDA C++.

use std::fmt::{self, Display};

use anyhow::{Context, Result, bail};
use kernels::Source;

/// As much of a type as PTX records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Pointer,
    Integer {
        bytes: usize,
    },
    Float {
        bytes: usize,
    },
    /// A struct or an array.
    Other {
        bytes: usize,
    },
}

impl Type {
    pub(super) fn of_rust(name: &str, bytes: usize) -> Self {
        match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "f" => Self::Float { bytes },
            "i" | "u" | "isize" | "usize" | "bool" => Self::Integer { bytes },
            _ => Self::Other { bytes },
        }
    }

    /// Reads a declaration such as `.param .u32 n` or `.param .align 8 .b8 view[24]`.
    fn of_ptx(declaration: &str) -> Option<Self> {
        let (class, bits) = declaration.split_whitespace().find_map(|word| {
            let (class, bits) = word.strip_prefix('.')?.split_at_checked(1)?;
            Some((class, bits.parse::<usize>().ok()?))
        })?;
        let bytes = bits / 8;
        Some(match (class, declaration.split(['[', ']']).nth(1)) {
            (_, Some(count)) => Self::Other { bytes: bytes * count.parse::<usize>().ok()? },
            ("f", None) => Self::Float { bytes },
            ("u" | "s", None) => Self::Integer { bytes },
            _ => Self::Other { bytes },
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::Pointer => size_of::<u64>(),
            Self::Integer { bytes } | Self::Float { bytes } | Self::Other { bytes } => bytes,
        }
    }

    /// Sizes must agree, and a float is never mistaken for an integer. An integer may be an address.
    fn accepts(self, argument: Self) -> bool {
        let same_kind = match (self, argument) {
            (Self::Other { .. }, _) | (_, Self::Other { .. }) => true,
            _ => matches!(self, Self::Float { .. }) == matches!(argument, Self::Float { .. }),
        };
        same_kind && self.bytes() == argument.bytes()
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Pointer => write!(f, "a pointer"),
            Self::Integer { bytes: 1 } => write!(f, "an 8-bit integer"),
            Self::Integer { bytes } => write!(f, "a {}-bit integer", 8 * bytes),
            Self::Float { bytes } => write!(f, "a {}-bit float", 8 * bytes),
            Self::Other { bytes } => write!(f, "a value of {bytes} bytes"),
        }
    }
}

#[derive(Clone)]
pub struct Signature {
    pub kernel: String,
    /// What messages call each parameter, and its type.
    parameters: Vec<(String, Type)>,
}

impl Signature {
    pub fn read(source: Source, kernel: &str) -> Result<Self> {
        let entries = || source.ptx().into_iter().flat_map(|ptx| functions(ptx, ".entry"));
        let Some((_, in_ptx)) = entries().find(|(name, _)| *name == kernel) else {
            let names: Vec<_> = entries().map(|(name, _)| name).collect();
            bail!(
                "{} has no kernel `{kernel}`, only {}. Is it declared `extern \"C\"`?",
                source.path(),
                if names.is_empty() { "other code".into() } else { names.join(", ") }
            );
        };
        // A kernel that a macro declares has no parameter names to find, so it gets numbers.
        let in_cuda = functions(source.cuda(), "__global__")
            .find(|(name, declarations)| *name == kernel && declarations.len() == in_ptx.len());

        let mut parameters = Vec::new();
        for (index, declaration) in in_ptx.iter().enumerate() {
            let found = Type::of_ptx(declaration);
            let found = found.with_context(|| format!("cannot read the PTX `{declaration}`"))?;
            parameters.push(match in_cuda.as_ref().map(|(_, declarations)| declarations[index]) {
                Some(cuda) if cuda.contains('*') => {
                    (format!("`{}`", last_word(cuda)), Type::Pointer)
                }
                Some(cuda) => (format!("`{}`", last_word(cuda)), found),
                None => (format!("parameter {}", index + 1), found),
            });
        }
        Ok(Self { kernel: kernel.into(), parameters })
    }

    /// Explains the first way in which `arguments` do not fit.
    pub fn accept(&self, arguments: &[Type]) -> Result<()> {
        let (kernel, wanted, given) = (&self.kernel, self.parameters.len(), arguments.len());
        let misfit =
            self.parameters.iter().zip(arguments).find(|((_, ty), arg)| !ty.accepts(**arg));
        if given == wanted {
            let Some(((name, ty), argument)) = misfit else { return Ok(()) };
            bail!("`{kernel}` takes {ty} for {name} but got {argument}");
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let count = format!("`{kernel}` takes {wanted} argument{plural} but got {given}");
        // If one was left out in the middle, it is where the types first part ways.
        match misfit.map(|(parameter, _)| parameter).or(self.parameters.get(given)) {
            Some((name, ty)) if given + 1 == wanted => bail!("{count}; {name} ({ty}) is missing"),
            _ => {
                let list = self.parameters.iter().map(|(name, ty)| format!("{name} ({ty})"));
                bail!("{count}; its parameters are [{}]", list.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// The compute capability that some PTX is for, as 10 × major + minor.
pub fn target(ptx: &str) -> Option<i32> {
    let (_, rest) = ptx.split_once(".target sm_")?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The version of the PTX language that a module is written in, such as `8.4`.
pub fn version(ptx: &str) -> Option<&str> {
    ptx.split_once(".version")?.1.split_whitespace().next()
}

/// The name and parameter declarations of each function that follows `keyword`.
fn functions<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    text.split(keyword).skip(1).filter_map(|rest| {
        let mut lists = rest.split(')').map_while(|list| list.rsplit_once('('));
        // Attributes such as `__launch_bounds__(256)` come before the name.
        let (head, list) = lists.find(|(head, _)| !last_word(head).starts_with("__"))?;
        let declarations = list.split(',').map(str::trim).filter(|text| !text.is_empty());
        Some((last_word(head), declarations.collect()))
    })
}

fn last_word(text: &str) -> &str {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.rfind(|word| !word.is_empty()).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: Source = Source::new(
        "scale.cu",
        "extern \"C\" __global__ void __launch_bounds__(256) scale(float* a, float by, int n) {}",
        ".target sm_90a
         .visible .entry scale(.param .u64 p0, .param .f32 p1, .param .u32 p2) {}
         .visible .entry blur(.param .align 8 .b8 p0[24]) {}",
    );
    const F32: Type = Type::Float { bytes: 4 };
    const I32: Type = Type::Integer { bytes: 4 };

    fn verdict(kernel: &str, arguments: &[Type]) -> String {
        let verdict = Signature::read(SOURCE, kernel).and_then(|found| found.accept(arguments));
        verdict.map_or_else(|why| why.to_string(), |()| "accepted".into())
    }

    #[test]
    fn fitting_arguments_are_accepted() {
        assert_eq!(verdict("scale", &[Type::Pointer, F32, I32]), "accepted");
        assert_eq!(verdict("scale", &[Type::of_rust("u64", 8), F32, I32]), "accepted");
        assert_eq!(verdict("blur", &[Type::of_rust("lesson::View", 24)]), "accepted");
        assert_eq!(target(SOURCE.ptx().unwrap()), Some(90));
    }

    #[test]
    fn a_missing_argument_is_named() {
        assert_eq!(
            verdict("scale", &[Type::Pointer, F32]),
            "`scale` takes 3 arguments but got 2; `n` (a 32-bit integer) is missing"
        );
        assert_eq!(
            verdict("scale", &[F32, I32]),
            "`scale` takes 3 arguments but got 2; `a` (a pointer) is missing"
        );
        assert_eq!(
            verdict("blur", &[F32, F32]),
            "`blur` takes 1 argument but got 2; its parameters are [parameter 1 (a value of 24 bytes)]"
        );
    }

    #[test]
    fn a_wrong_size_or_kind_is_named() {
        assert_eq!(
            verdict("scale", &[Type::Pointer, F32, Type::of_rust("usize", 8)]),
            "`scale` takes a 32-bit integer for `n` but got a 64-bit integer"
        );
        assert_eq!(
            verdict("scale", &[Type::Pointer, I32, F32]),
            "`scale` takes a 32-bit float for `by` but got a 32-bit integer"
        );
    }

    #[test]
    fn an_unknown_kernel_gets_a_list_of_the_known() {
        assert!(
            verdict("scal", &[]).starts_with("scale.cu has no kernel `scal`, only scale, blur.")
        );
    }
}
