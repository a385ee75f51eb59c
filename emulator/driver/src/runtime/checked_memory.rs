//! How a copy, a memset or a library call reads and writes global memory while it runs.

use engine::Fault;
use engine::memory::{Access, Footprint, Kind, REGISTER_FOR_WRITING, Span};
use report::Finding;
use report::settings::{Check, Injection};

use super::Runtime;
use super::race::verb;
use super::refusal::in_one_line;
use crate::host::tell;

/// Global memory, for one call. It reports bad addresses, and notes what is touched for the race check.
pub struct CheckedMemory<'a> {
    pub(super) runtime: &'a Runtime,
    /// The call's name, for findings.
    pub(super) name: &'a str,
    pub(super) footprint: Option<&'a mut Footprint>,
}

impl CheckedMemory<'_> {
    pub fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Fault> {
        if !bytes.is_empty() {
            self.span(address, bytes.len(), Access::Read)?.read(bytes);
        }
        Ok(())
    }

    /// Stores results, unless the settings say to drop them.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        if !bytes.is_empty() {
            let span = self.span(address, bytes.len(), Access::Write)?;
            if self.runtime.settings.injection != Some(Injection::DropStores) {
                span.write(bytes);
            }
        }
        Ok(())
    }

    /// Checks bounds alone, without touching anything.
    pub fn check(&self, address: u64, len: usize) -> Result<(), Fault> {
        if len == 0 { Ok(()) } else { self.find(address, len, "reaches").map(drop) }
    }

    pub(super) fn span(&mut self, address: u64, len: usize, access: Access) -> Result<Span, Fault> {
        let span = self.find(address, len, verb(access))?;
        if access != Access::Read && span.allocation.kind == Kind::ReadOnly {
            let title = format!("{} writes read-only memory", self.name);
            let finding = Finding::new(Check::Memory, title).help(REGISTER_FOR_WRITING);
            return Err(self.fault(&finding.note(format!("the address is in {}", span.allocation))));
        }
        if let Some(footprint) = &mut self.footprint {
            footprint.add((access, None), Some(span.addresses()));
        }
        Ok(span)
    }

    fn find(&self, address: u64, len: usize, verb: &str) -> Result<Span, Fault> {
        self.runtime.memory.span(address, len).map_err(|stray| {
            let title = format!("{} {verb} outside device memory", self.name);
            let help = "check the pointer and the sizes, and free a buffer only after its last use";
            self.fault(&Finding::new(Check::Memory, title).note(stray.to_string()).help(help))
        })
    }

    pub(super) fn report(&self, finding: &Finding) {
        self.runtime.reporter.finding(finding);
    }

    /// Reports the cause of a fault, which is said even if its check is off.
    fn fault(&self, finding: &Finding) -> Fault {
        if !self.runtime.settings.checks.has(finding.check) {
            tell(&format!("emulator: {}", in_one_line(finding)));
        }
        self.report(finding);
        Fault::IllegalAddress
    }
}
