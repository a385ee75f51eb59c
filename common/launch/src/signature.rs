//! A kernel's parameters, and whether a launch's arguments fit them.

use std::fmt::{self, Display};

use anyhow::{Context, Result, bail};

use super::Source;
use super::declaration::Declaration;
use super::types::{Kind, Passed, Type};

/// Which side of a launch its author can change. In an exercise, the other belongs to the check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Editable {
    /// Only the kernel.
    Kernel,
    /// Only the host's code.
    Host,
    /// Either.
    Both,
}

#[derive(Clone)]
pub struct Signature {
    pub kernel: String,
    pub editable: Editable,
    parameters: Vec<Parameter>,
}

#[derive(Clone)]
struct Parameter {
    /// What messages call it.
    label: String,
    in_ptx: Type,
    in_cuda: Option<Declaration>,
}

impl Signature {
    pub fn read(source: Source, kernel: &str) -> Result<Self> {
        let entries = Vec::from_iter(entries(source.ptx));
        let Some((_, in_ptx)) = entries.iter().find(|(name, _)| *name == kernel) else {
            let names = Vec::from_iter(entries.iter().map(|(name, _)| *name));
            bail!("{} has no kernel `{kernel}`{}", source.path, why_missing(kernel, &names));
        };
        let in_cuda = Declaration::all(source.cuda, kernel).filter(|all| all.len() == in_ptx.len());

        let mut parameters = Vec::new();
        for (index, text) in in_ptx.iter().enumerate() {
            let in_ptx =
                Type::of_ptx(text).with_context(|| format!("cannot read the PTX `{text}`"))?;
            let in_cuda = in_cuda.as_ref().map(|all| all[index].clone());
            let label = match &in_cuda {
                Some(Declaration { name, .. }) if !name.is_empty() => format!("`{name}`"),
                _ => format!("parameter {}", index + 1),
            };
            parameters.push(Parameter { label, in_ptx, in_cuda });
        }
        Ok(Self { kernel: kernel.into(), editable: Editable::Both, parameters })
    }

    /// What messages call each parameter.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.label.as_str())
    }

    /// Explains the first way in which `arguments` do not fit.
    pub fn accept(&self, arguments: &[Passed]) -> Result<()> {
        let (kernel, wanted, given) = (&self.kernel, self.parameters.len(), arguments.len());
        let misfit = self.parameters.iter().zip(arguments).position(|(it, arg)| !it.accepts(*arg));
        if given == wanted {
            let Some(index) = misfit else { return Ok(()) };
            let (parameter, argument) = (&self.parameters[index], arguments[index]);
            let (label, cure) = (&parameter.label, self.cure(index, arguments));
            bail!("`{kernel}` takes {parameter} for {label} but got {argument}; {cure}");
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let count = format!("`{kernel}` takes {wanted} argument{plural} but got {given}");
        // If one was left out in the middle, it is where the types first part ways.
        match self.parameters.get(misfit.unwrap_or(given)) {
            _ if self.editable == Editable::Kernel => bail!("{count}; {}", keep(arguments)),
            Some(it) if given + 1 == wanted => bail!("{count}; {} ({it}) is missing", it.label),
            _ => bail!("{count}; its parameters are [{}]", self.list()),
        }
    }

    /// What to do about the argument at `index`, which does not fit.
    fn cure(&self, index: usize, arguments: &[Passed]) -> String {
        let (parameter, argument) = (&self.parameters[index], arguments[index]);
        let is_swapped = self.parameters.iter().zip(arguments).any(|(other, its)| {
            !other.accepts(*its) && other.accepts(argument) && parameter.accepts(*its)
        });
        match (self.editable, parameter.redeclared_for(argument)) {
            (Editable::Kernel, Some(new)) if !is_swapped => format!("declare it as `{new}`"),
            (Editable::Kernel, _) => keep(arguments),
            _ if is_swapped => format!("pass the arguments in the order [{}]", self.list()),
            (Editable::Both, Some(new)) => {
                format!("pass {}, or declare it as `{new}`", parameter.wish())
            }
            _ => format!("pass {}", parameter.wish()),
        }
    }

    fn list(&self) -> String {
        Vec::from_iter(self.parameters.iter().map(|it| format!("{} ({it})", it.label))).join(", ")
    }
}

impl Parameter {
    fn accepts(&self, argument: Passed) -> bool {
        match argument {
            Passed::Value(Type { kind: Kind::Integer, .. }) if self.pointer().is_some() => false,
            Passed::Value(ty) | Passed::Address(ty) => self.in_ptx.matches(ty),
            Passed::Buffer(element) => {
                let may_be_pointer =
                    self.in_ptx.matches(Type::of::<u64>()) && self.number().is_none();
                may_be_pointer && self.element().is_none_or(|ours| ours.may_view(element))
            }
        }
    }

    fn pointer(&self) -> Option<&Declaration> {
        self.in_cuda.as_ref().filter(|declared| declared.indirections > 0)
    }

    fn number(&self) -> Option<Type> {
        self.in_cuda.as_ref()?.number()
    }

    fn element(&self) -> Option<Type> {
        self.in_cuda.as_ref()?.element()
    }

    /// What the host should pass.
    fn wish(&self) -> String {
        match (self.number().or(self.element()).and_then(|ty| ty.names), self.pointer()) {
            (Some((rust, _)), Some(_)) => format!("a buffer of `{rust}`"),
            (None, Some(declared)) => format!("a buffer that holds `{}`", declared.base),
            (Some((rust, _)), None) => format!("a value of type `{rust}`"),
            (None, None) => self.in_ptx.to_string(),
        }
    }

    /// The declaration that would accept `argument`, such as `const float* in`.
    fn redeclared_for(&self, argument: Passed) -> Option<String> {
        let Declaration { name, is_const, .. } = self.in_cuda.as_ref()?;
        let qualifier = if *is_const { "const " } else { "" };
        Some(format!("{qualifier}{} {name}", argument.in_cuda()?).trim_end().into())
    }
}

impl Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.pointer() {
            Some(Declaration { base, indirections: 1, .. }) => write!(f, "a pointer to `{base}`"),
            Some(_) => write!(f, "a pointer"),
            None => self.in_ptx.fmt(f),
        }
    }
}

/// Advice for a learner who has changed the parameters of an exercise's kernel.
fn keep(arguments: &[Passed]) -> String {
    let types = arguments.iter().map(|it| it.in_cuda().unwrap_or_else(|| it.to_string()));
    let types = Vec::from_iter(types).join(", ");
    format!("the check passes ({types}), so keep the parameters that the starter has")
}

/// The end of the sentence "... has no kernel `wanted`", given the `names` that it has.
fn why_missing(wanted: &str, names: &[&str]) -> String {
    let heading = format!("`extern \"C\" __global__ void {wanted}(...)`");
    match names.iter().find(|name| mangled_parts(name).any(|part| part == wanted)) {
        Some(name) => format!(", because C++ has renamed it to {name}; declare it as {heading}"),
        None if names.is_empty() => format!(", nor any other; a kernel is declared as {heading}"),
        None => format!(", only {}; the names must be the same", names.join(", ")),
    }
}

/// The namespaces and the name in a C++ symbol such as `_ZN4mine5scaleEPf`. Each follows its length.
fn mangled_parts(symbol: &str) -> impl Iterator<Item = &str> {
    let mut rest = symbol.strip_prefix("_Z").unwrap_or_default().trim_start_matches(['N', 'L']);
    std::iter::from_fn(move || {
        let (length, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
        let part;
        (part, rest) = after.split_at_checked(length.parse().ok()?)?;
        Some(part)
    })
}

/// The name and parameter declarations of each kernel.
fn entries(ptx: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    ptx.split(".entry").skip(1).filter_map(|rest| {
        let (name, list) = rest.split_once(')')?.0.split_once('(')?;
        let declarations = list.split(',').map(str::trim).filter(|text| !text.is_empty());
        Some((name.trim(), declarations.collect()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: Source = Source {
        path: "scale.cu",
        cuda: r#"extern "C" __global__ void scale(float* a, float by, int n) {}
           extern "C" __global__ void copy(const float4* in, size_t n) {}"#,
        ptx: ".target sm_90a
         .visible .entry scale(.param .u64 p0, .param .f32 p1, .param .u32 p2) {}
         .visible .entry copy(.param .u64 p0, .param .u64 p1) {}
         .visible .entry blur(.param .align 8 .b8 p0[24]) {}
         .visible .entry _Z4fillPi(.param .u64 p0) {}",
    };

    fn buffer<T>() -> Passed {
        Passed::Buffer(Type::of::<T>())
    }

    fn value<T>(value: T) -> Passed {
        Passed::value(&value)
    }

    fn verdict_for(editable: Editable, kernel: &str, arguments: &[Passed]) -> String {
        let signature = Signature::read(SOURCE, kernel).map(|it| Signature { editable, ..it });
        let verdict = signature.and_then(|signature| signature.accept(arguments));
        verdict.map_or_else(|why| why.to_string(), |()| "accepted".into())
    }

    fn verdict(kernel: &str, arguments: &[Passed]) -> String {
        verdict_for(Editable::Both, kernel, arguments)
    }

    #[test]
    fn fitting_arguments_are_accepted() {
        let buffers = [buffer::<f32>(), buffer::<u8>(), buffer::<[f32; 2]>()];
        for a in buffers.into_iter().chain([value(0x7f00_0000_0000_u64), value(0_usize)]) {
            assert_eq!(verdict("scale", &[a, value(2f32), value(7u32)]), "accepted");
            assert_eq!(verdict("copy", &[a, value(7usize)]), "accepted");
        }
        assert_eq!(verdict("blur", &[value([0u64; 3])]), "accepted");
    }

    #[test]
    fn a_missing_argument_is_named() {
        assert_eq!(
            verdict("scale", &[buffer::<f32>(), value(2f32)]),
            "`scale` takes 3 arguments but got 2; `n` (a 32-bit integer) is missing"
        );
        assert_eq!(
            verdict("scale", &[value(2f32), value(7)]),
            "`scale` takes 3 arguments but got 2; `a` (a pointer to `float`) is missing"
        );
        assert_eq!(
            verdict("blur", &[value(2f32), value(2f32)]),
            "`blur` takes 1 argument but got 2; its parameters are [parameter 1 (a value of 24 bytes)]"
        );
    }

    #[test]
    fn the_cure_is_on_the_side_that_can_be_edited() {
        let arguments = [buffer::<f32>(), value(2f32), value(7usize)];
        for (editable, cure) in [
            (Editable::Kernel, "declare it as `size_t n`"),
            (Editable::Host, "pass a value of type `i32`"),
            (Editable::Both, "pass a value of type `i32`, or declare it as `size_t n`"),
        ] {
            assert_eq!(
                verdict_for(editable, "scale", &arguments),
                format!("`scale` takes a 32-bit integer for `n` but got a 64-bit integer; {cure}")
            );
        }
        let too_few = verdict_for(Editable::Kernel, "copy", &arguments);
        assert!(too_few.contains("got 3; the check passes (float*, float, size_t), so keep"));
    }

    #[test]
    fn a_wrong_kind_or_element_is_refused() {
        let (by, n, floats) = (value(2f32), value(7), buffer::<f32>());
        for (kernel, arguments, words) in [
            ("scale", &[floats, n, n][..], "a 32-bit float for `by` but got a 32-bit integer"),
            (
                "scale",
                &[buffer::<f64>(), by, n],
                "for `a` but got a buffer of `f64`; pass a buffer of `f32`",
            ),
            ("scale", &[buffer::<i32>(), by, n], "or declare it as `int* a`"),
            (
                "scale",
                &[value(7u64), by, n],
                "a pointer to `float` for `a` but got a 64-bit integer",
            ),
            ("copy", &[buffer::<f64>(), value(7usize)], "declare it as `const double* in`"),
            ("copy", &[floats, floats], "a 64-bit integer for `n` but got a buffer of `f32`"),
            ("copy", &[value(7usize), floats], "pass the arguments in the order [`in` "),
        ] {
            let verdict = verdict(kernel, arguments);
            assert!(verdict.contains(words), "{verdict}");
        }
    }

    #[test]
    fn a_kernel_that_is_not_found_gets_the_reason() {
        assert!(
            verdict("scal", &[]).starts_with("scale.cu has no kernel `scal`, only scale, copy")
        );
        assert!(verdict("fill", &[]).contains("renamed it to _Z4fillPi; declare it as `extern"));
        assert!(why_missing("scale", &["_Z15scale_and_shiftPf"]).starts_with(", only"));
        assert!(why_missing("scale", &["_ZN12_GLOBAL__N_15scaleEPf"]).contains("renamed it"));
    }
}
