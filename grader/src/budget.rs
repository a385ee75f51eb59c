//! Limits on what an answer may cost. The emulator does the counting, so a GPU applies none.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use common::internal::Operation;
use common::{Counters, Lab};

use crate::Trial;

/// Something that a kernel spends.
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
}

impl Cost {
    fn of(self, spent: &Counters) -> (&'static str, u64) {
        match self {
            Self::Sectors => ("sectors", spent.global_load_sectors + spent.global_store_sectors),
            Self::Requests => {
                ("global requests", spent.global_load_requests + spent.global_store_requests)
            }
            Self::BankConflicts => ("bank conflicts", spent.bank_conflicts()),
            Self::DivergentBranches => ("divergent branches", spent.divergent_branches),
            Self::Instructions => ("warp instructions", spent.warp_instructions),
        }
    }
}

/// The copies, launches and library calls that host code queued. A GPU does not tell.
pub struct Queued(Option<Vec<Operation>>);

impl Queued {
    /// Requires that the work was done on the device, by a kernel or call with `word` in its name.
    pub fn require(&self, word: &str) -> Result<()> {
        ensure!(
            self.count(word) != Some(0),
            "the results are right, but `{word}` did not make them"
        );
        Ok(())
    }

    /// Requires that `count` devices each ran a kernel with `word` in its name.
    pub fn require_on_devices(&self, word: &str, count: usize) -> Result<()> {
        let Some(operations) = &self.0 else { return Ok(()) };
        let launches = operations.iter().filter(|operation| operation.name.contains(word));
        let used = launches.map(|launch| launch.stream.0).collect::<HashSet<_>>().len();
        ensure!(used == count, "the results are right, but {used} of {count} devices made them");
        Ok(())
    }

    /// Allows at most `limit` operations with `word` in their names, which are called `what`.
    pub fn budget(&self, what: &str, word: &str, limit: usize) -> Result<()> {
        self.count(word).map_or(Ok(()), |count| within(what, count as u64, limit as u64))
    }

    fn count(&self, word: &str) -> Option<usize> {
        Some(self.0.as_ref()?.iter().filter(|operation| operation.name.contains(word)).count())
    }

    /// Allows no chain of more than `limit` operations in which each waits for the one before.
    pub fn budget_in_a_row(&self, limit: u64) -> Result<()> {
        let Some(operations) = &self.0 else { return Ok(()) };
        let mut chains = HashMap::new();
        for Operation { id, after, name, .. } in operations {
            let before = after.iter().filter_map(|id| chains.get(id)).max().unwrap_or(&0);
            chains.insert(id, before + u64::from(name != "free"));
        }
        within("operations in a row", chains.into_values().max().unwrap_or(0), limit)
    }
}

impl Trial<'_> {
    /// Limits what the latest launch has cost.
    pub(crate) fn budget(&self, cost: Cost, limit: u64) -> Result<()> {
        let Some(counters) = self.lab.counters()? else { return Ok(()) };
        let (what, spent) = cost.of(&counters);
        within(what, spent, limit)
    }

    /// Limits the local memory that each thread of the kernel has.
    pub(crate) fn budget_local_bytes(&self, limit: u64) -> Result<()> {
        let Some(kernel) = self.kernel.as_ref().filter(|_| self.lab.is_emulated()) else {
            return Ok(());
        };
        within("bytes of local memory", kernel.local_size_bytes()?.try_into()?, limit)
    }

    /// Calls host code, and notes what it queues.
    pub(crate) fn observe<R>(&self, work: impl FnOnce(&Lab) -> Result<R>) -> Result<(R, Queued)> {
        self.lab.context().synchronize()?;
        let earlier = self.lab.operations()?.map_or(0, |operations| operations.len());
        let result = work(self.lab)?;
        self.lab.context().synchronize()?;
        Ok((result, Queued(self.lab.operations()?.map(|mut all| all.split_off(earlier)))))
    }
}

fn within(what: &str, spent: u64, limit: u64) -> Result<()> {
    ensure!(
        spent <= limit,
        "the results are right, but over budget in {what}: {spent}, and the limit is {limit}"
    );
    println!("{what}: {spent}, within the budget of {limit}");
    Ok(())
}
