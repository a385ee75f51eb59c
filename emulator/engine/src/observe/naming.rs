//! Names a buffer by the kernel's parameter that points to it.

use report::count_bytes;

use super::source::{Code, rust_parameters};
use crate::memory::{Allocation, Kind};
use crate::state::Grid;
use crate::tensor_map::TensorMap;

const MAP_BYTES: usize = 8 * TensorMap::WORDS;

impl Grid<'_> {
    /// "`out` (4000 bytes)"; without the source, "argument 1 (4000 bytes)". A buffer that no
    /// argument points to has only its number.
    pub(crate) fn name_buffer(&self, buffer: &Allocation) -> String {
        let inside = self.pointers_into(buffer);
        if inside.is_empty() || matches!(buffer.kind, Kind::Variable(_) | Kind::Constant(_)) {
            return buffer.to_string();
        }

        let names = self.parameter_names();
        let name = |&(index, _): &(usize, u64)| names[index].as_str();
        let (all, size) = (Vec::from_iter(inside.iter().map(name)), count_bytes(buffer.size));
        match inside[..] {
            [(_, address)] if address == buffer.base => format!("{} ({size})", all[0]),
            [(_, address)] => {
                format!("{buffer}, at whose byte {} {} starts", address - buffer.base, all[0])
            }
            _ => format!("the one buffer of {} ({size})", all.join(" and ")),
        }
    }

    /// The number and the address of each argument that points into `buffer`, or is a map of it.
    pub(super) fn pointers_into(&self, buffer: &Allocation) -> Vec<(usize, u64)> {
        let parameters = self.launch.kernel.parameters.iter().enumerate();
        let addresses = parameters.filter_map(|(index, bytes)| {
            let word = |at: usize| self.argument(bytes.start + 8 * at, 8);
            match bytes.len() {
                8 => Some((index, word(0))),
                MAP_BYTES => Some((index, TensorMap::decode(&std::array::from_fn(word))?.address)),
                _ => None,
            }
        });
        addresses.filter(|(_, address)| (buffer.base..buffer.end()).contains(address)).collect()
    }

    /// For each parameter, "`out`"; without the source, "argument 1".
    pub(super) fn parameter_names(&self) -> Vec<String> {
        let (text, kernel) = (self.source(0).unwrap_or_default(), &self.launch.kernel);
        if let Some(names) = rust_parameters(&text, &kernel.name, kernel.parameters.len()) {
            return names.iter().map(|name| format!("`{name}`")).collect();
        }
        let names = Code::new(&text).parameters(&kernel.name, kernel.parameters.len());
        let name = |index: usize| match names.get(index).copied().flatten() {
            Some(name) => format!("`{name}`"),
            None => format!("argument {}", index + 1),
        };
        (0..kernel.parameters.len()).map(name).collect()
    }
}
