//! What an answer may cost. The emulator does the counting, so a GPU applies no limit.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use common::internal::Operation;
use common::{Counters, Lab};

use crate::Trial;

/// Something that the latest launch has spent, or the host code that was last observed.
#[derive(Clone, Copy)]
pub enum Cost {
    /// 32-byte sectors of global memory, loaded or stored.
    Sectors,
    /// A warp's loads and stores of global memory.
    Requests,
    /// Passes through shared memory beyond the fewest possible.
    BankConflicts,
    /// Branches at which a warp split.
    DivergentBranches,
    /// Instructions, counted once for each warp.
    Instructions,
    /// Bytes that each thread keeps outside its registers.
    LocalBytes,
    /// Copies in any direction.
    Copies,
    /// Copies from the host.
    Uploads,
    /// Calls of library functions with this word in their names.
    LibraryCalls(&'static str),
    /// The longest chain of operations in which each waits for the one before.
    InARow,
}

impl Trial<'_> {
    /// Calls host code, and notes the copies, launches and library calls that it queues.
    pub(crate) fn observe<R>(&mut self, work: impl FnOnce(&Lab) -> Result<R>) -> Result<R> {
        self.lab.context().synchronize()?;
        let earlier = self.lab.operations()?.map_or(0, |operations| operations.len());
        let result = work(self.lab)?;
        self.lab.context().synchronize()?;
        self.queued = self.lab.operations()?.map(|mut all| all.split_off(earlier));
        Ok(result)
    }

    /// Requires that the observed work was done by a kernel or call with `word` in its name.
    pub(crate) fn require(&self, word: &str) -> Result<()> {
        ensure!(
            self.count(word) != Some(0),
            "the results are right, but `{word}` did not make them"
        );
        Ok(())
    }

    /// Requires that `count` devices each ran a kernel with `word` in its name.
    pub(crate) fn require_on_devices(&self, word: &str, count: usize) -> Result<()> {
        let Some(queued) = &self.queued else { return Ok(()) };
        let launches = queued.iter().filter(|operation| operation.name.contains(word));
        let used = launches.map(|launch| launch.stream.0).collect::<HashSet<_>>().len();
        ensure!(used == count, "the results are right, but {used} of {count} devices made them");
        Ok(())
    }

    /// Allows no more than `limit` of `cost`.
    pub(crate) fn budget(&mut self, cost: Cost, limit: u64) -> Result<()> {
        if self.lab.flag("no-budgets") {
            return Ok(());
        }
        let (what, Some(spent)) = self.spent(cost)? else { return Ok(()) };
        ensure!(
            spent <= limit,
            "the results are right, but over budget in {what}: {spent}, and the limit is {limit}"
        );
        self.budgets_kept.insert(what, format!("{what}: {spent}, within the budget of {limit}"));
        Ok(())
    }

    /// What learners call `cost`, and its amount if that has been counted.
    fn spent(&self, cost: Cost) -> Result<(&'static str, Option<u64>)> {
        let counters = self.lab.counters()?;
        let launch = |count: fn(&Counters) -> u64| counters.as_ref().map(count);
        Ok(match cost {
            Cost::Sectors => {
                ("sectors", launch(|c| c.global_load_sectors + c.global_store_sectors))
            }
            Cost::Requests => {
                ("global requests", launch(|c| c.global_load_requests + c.global_store_requests))
            }
            Cost::BankConflicts => ("bank conflicts", launch(Counters::bank_conflicts)),
            Cost::DivergentBranches => ("divergent branches", launch(|c| c.divergent_branches)),
            Cost::Instructions => ("warp instructions", launch(|c| c.warp_instructions)),
            Cost::LocalBytes => ("bytes of local memory", self.local_bytes()?),
            Cost::Copies => ("copies", self.count("copy")),
            Cost::Uploads => ("uploads", self.count("from host")),
            Cost::LibraryCalls(word) => ("library calls", self.count(word)),
            Cost::InARow => ("operations in a row", self.queued.as_deref().map(longest_chain)),
        })
    }

    fn local_bytes(&self) -> Result<Option<u64>> {
        let kernel = self.kernel.as_ref().filter(|_| self.lab.is_emulated());
        kernel.map(|kernel| Ok(kernel.local_size_bytes()?.try_into()?)).transpose()
    }

    fn count(&self, word: &str) -> Option<u64> {
        let queued = self.queued.as_ref()?;
        Some(queued.iter().filter(|operation| operation.name.contains(word)).count() as u64)
    }
}

/// Freeing a buffer is queued too, but is no work.
fn longest_chain(queued: &[Operation]) -> u64 {
    let mut chains = HashMap::new();
    for Operation { id, after, name, .. } in queued {
        let before = after.iter().filter_map(|id| chains.get(id)).max().unwrap_or(&0);
        chains.insert(id, before + u64::from(name != "free"));
    }
    chains.into_values().max().unwrap_or(0)
}
