//! What differs when the kernel is in Rust: its name in the PTX, and one more parameter.

use std::any::type_name;

use anyhow::{Context, Result, ensure};
use common::{Kernel, Lab};
use gpu::host::Extents;
use kernels::Source;

use crate::Trial;
use crate::array::{Argument, Element};

/// A file of kernels in Rust, and the one in it that is checked.
pub struct Answer {
    source: Source,
    name: String,
}

impl Answer {
    pub fn new(source: Source, name: &str) -> Self {
        Self { source, name: name.into() }
    }

    /// The kernel, for this type if it is generic. Without a type, a generic one is for `f32`.
    pub fn load(&self, lab: &Lab, for_type: Option<&str>) -> Result<Kernel> {
        let (path, ptx, name) = (self.source.path(), self.source.ptx()?, &self.name);
        let entries = match for_type {
            Some(suffix) => vec![format!("{name}_{suffix}")],
            None => vec![name.clone(), format!("{name}_f32")],
        };
        let entry = entries.iter().find(|entry| ptx.contains(&format!(".entry {entry}(")));
        let entry = entry.with_context(|| match for_type {
            Some(suffix) => format!("`{name}` must be generic, and allow `{suffix}` for its type"),
            None => format!("{path} has no kernel `{name}`; keep that name, inside `kernel!`"),
        })?;
        // The launch would read the text as C++, so it is given none.
        Ok(lab.kernel(Source::new(path, "", ptx), entry)?.into_answer())
    }

    /// The names of the kernel's parameters.
    pub fn parameter_names(&self) -> Vec<String> {
        parameter_names(self.source.cuda(), &self.name).unwrap_or_default()
    }

    /// The extents of `arguments`, if `kernel` takes as many.
    pub fn extents(&self, kernel: &Kernel, arguments: &[&dyn Argument]) -> Result<Extents> {
        let (name, passed) = (&self.name, arguments.len());
        let taken = kernel.parameter_names().count().saturating_sub(1);
        ensure!(
            taken == passed,
            "the check passes {passed} arguments and `{name}` takes {taken}, so keep the \
             parameters that the starter has"
        );
        let mut extents = Extents::default();
        for (row, argument) in extents.0.iter_mut().zip(arguments) {
            *row = argument.extents().into();
        }
        Ok(extents)
    }
}

impl Trial<'_> {
    /// Makes later launches run a generic kernel in Rust with `T` for its type.
    pub fn for_type<T: Element>(&mut self) -> Result<()> {
        let answer = self.rust.as_ref().context("only a kernel in Rust can be generic")?;
        self.kernel = Some(answer.load(self.lab, Some(type_name::<T>()))?);
        Ok(())
    }
}

/// The words before the colons in the heading of the function `name`.
fn parameter_names(source: &str, name: &str) -> Option<Vec<String>> {
    let code = String::from_iter(source.lines().filter_map(|line| line.split("//").next()));
    let (_, rest) = ['(', '<'].iter().find_map(|next| {
        code.find(&format!("fn {name}{next}")).and_then(|at| code[at..].split_once('('))
    })?;
    let list = rest.split('{').next()?.replace("::", "");
    let names = list.split(',').filter_map(|parameter| Some(parameter.split_once(':')?.0));
    Some(names.map(|name| name.trim().into()).collect())
}

#[cfg(test)]
mod tests {
    use super::parameter_names;

    #[test]
    fn parameters_are_named_whatever_their_types() {
        let source = "// fn k(no: u8)\nfn k2(no: u8) {}\nfn k<T: Float>(\n  a: &Array<T, 2>, // b: c\n  \
                      out: &[gpu::Cell<T>],\n) { let no: u8; }";
        assert_eq!(parameter_names(source, "k").unwrap(), ["a", "out"]);
    }
}
