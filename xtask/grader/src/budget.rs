//! What an answer may cost, and what it must use. The emulator does the counting, so a GPU applies
//! no limit.

use std::fmt::{self, Display};

use anyhow::{Result, ensure};
use common::Counters;

use crate::Trial;
use crate::queued::longest_chain;

/// The steps that are ample for a thread whose task is one element. A thread that does the work of
/// its whole warp takes more.
pub const FEW_STEPS: usize = 48;

/// Something that the latest launch has spent, or the host code that was last observed.
#[derive(Clone, Copy)]
pub enum Cost {
    /// 32-byte sectors of global memory that loads, stores and atomics touch.
    Sectors,
    /// Those that loads touch.
    LoadedSectors,
    /// A warp's loads, stores and atomics in global memory.
    Requests,
    /// Its stores and atomics there.
    Writes,
    /// A warp's accesses to shared memory.
    SharedRequests,
    /// Passes through shared memory beyond the fewest possible.
    BankConflicts,
    /// Atomics, counted once for each thread. Those inside cooperative groups do not count.
    Atomics,
    /// Those on global memory.
    GlobalAtomics,
    /// Bytes that asynchronous copies bring to shared memory.
    AsyncBytes,
    /// Bytes that bulk copies move, either way.
    BulkBytes,
    /// Multiply-adds on tensor cores.
    TensorMultiplyAdds,
    /// A warp's shuffles.
    Shuffles,
    /// Its shuffles and votes.
    ShufflesAndVotes,
    /// Its shuffles, and its accesses to shared memory.
    Exchanges,
    /// Its accesses to any memory, its shuffles and its votes.
    WarpSteps,
    /// Lanes that a mask names, and that end without making the call.
    AbsentLanes,
    /// A warp's fences.
    Fences,
    /// Branches at which a warp split.
    DivergentBranches,
    /// Instructions, counted once for each warp.
    Instructions,
    /// The accesses, shuffles and votes of the longest-running thread, and of those it waits for.
    Steps,
    /// Bytes that each thread keeps outside its registers.
    LocalBytes,
    /// Copies in any direction.
    Copies,
    /// Copies from the host.
    Uploads,
    /// Copies to the host.
    Downloads,
    /// Calls of library functions with this word in their names.
    LibraryCalls(&'static str),
    /// The longest chain of operations in which each waits for the one before.
    InARow,
}

/// Where the amount of a cost is found.
enum Meter {
    Counter(fn(&Counters) -> u64),
    LocalBytes,
    /// The number of queued operations with this word in their names.
    Operations(&'static str),
    Chain,
}

impl Cost {
    /// What learners call it, and how it is measured.
    fn meter(self) -> (&'static str, Meter) {
        use Meter::{Counter, Operations};
        match self {
            Self::Sectors => ("sectors", Counter(Counters::sectors)),
            Self::LoadedSectors => ("sectors loaded", Counter(|c| c.global_load_sectors)),
            Self::Requests => ("global requests", Counter(Counters::global_requests)),
            Self::Writes => {
                ("global writes", Counter(|c| c.global_store_requests + c.global_atomic_requests))
            }
            Self::SharedRequests => ("shared requests", Counter(Counters::shared_requests)),
            Self::BankConflicts => ("bank conflicts", Counter(Counters::bank_conflicts)),
            Self::Atomics => ("atomics", Counter(|c| c.atomics() - c.group_atomics)),
            Self::GlobalAtomics => ("global atomics", Counter(|c| c.global_atomics)),
            Self::AsyncBytes => ("bytes copied asynchronously", Counter(|c| c.async_copy_bytes)),
            Self::BulkBytes => ("bytes copied in bulk", Counter(|c| c.bulk_copy_bytes)),
            Self::TensorMultiplyAdds => {
                ("multiply-adds on tensor cores", Counter(|c| c.matrix_multiply_adds))
            }
            Self::Shuffles => ("shuffles", Counter(|c| c.shuffles)),
            Self::ShufflesAndVotes => ("shuffles and votes", Counter(|c| c.shuffles + c.votes)),
            Self::Exchanges => {
                ("shuffles and shared requests", Counter(|c| c.shuffles + c.shared_requests()))
            }
            Self::WarpSteps => (
                "steps of all warps",
                Counter(|c| c.global_requests() + c.shared_requests() + c.shuffles + c.votes),
            ),
            Self::AbsentLanes => ("absent lanes", Counter(|c| c.absent_lanes)),
            Self::Fences => ("fences", Counter(|c| c.fences)),
            Self::DivergentBranches => ("divergent branches", Counter(|c| c.divergent_branches)),
            Self::Instructions => ("warp instructions", Counter(|c| c.warp_instructions)),
            Self::Steps => ("steps of the longest thread", Counter(|c| c.longest_thread)),
            Self::LocalBytes => ("bytes of local memory", Meter::LocalBytes),
            Self::Copies => ("copies", Operations("copy from")),
            Self::Uploads => ("uploads", Operations("from host")),
            Self::Downloads => ("downloads", Operations("to host")),
            Self::LibraryCalls(word) => ("library calls", Operations(word)),
            Self::InARow => ("operations in a row", Meter::Chain),
        }
    }
}

/// The error for an answer whose results are right, with what is wrong with how it got them.
#[derive(Debug)]
pub struct WrongMethod(pub String);

impl Display for WrongMethod {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the results are right, but {}", self.0)
    }
}

/// An amount of some cost, and its budget.
#[derive(Clone, Copy)]
pub struct Spending {
    pub spent: usize,
    pub limit: usize,
}

impl Trial<'_> {
    /// Allows no more than `limit` of a cost that the task names. The check goes on past an excess,
    /// to learn whether the results are right in every case.
    pub fn budget(&mut self, cost: Cost, limit: usize) -> Result<()> {
        let (what, Some(spent)) = (cost.meter().0, self.spent(cost)?) else { return Ok(()) };
        if spent > limit && self.excess.is_none() {
            let lines = self.worst_lines(cost)?;
            self.excess =
                Some(format!("over budget in {what}: {spent}, and the limit is {limit}{lines}"));
        }
        let worst = self.costs.entry(what).or_insert(Spending { spent, limit });
        if spent + worst.limit > worst.spent + limit {
            *worst = Spending { spent, limit };
        }
        Ok(())
    }

    /// Rules out a short cut, which spends more than `limit`. `fault` says what is wrong with it.
    pub fn at_most(&self, cost: Cost, limit: usize, fault: &str) -> Result<()> {
        let Some(spent) = self.spent(cost)?.filter(|&spent| spent > limit) else { return Ok(()) };
        let (what, lines) = (cost.meter().0, self.worst_lines(cost)?);
        let figures = format!("{what}: {spent}, and the limit is {limit}");
        self.require(false, &format!("{fault}\n\n{}{figures}{lines}", self.launched()))
    }

    /// Requires a technique, which cannot do the task with fewer than `least`.
    pub fn at_least(&self, cost: Cost, least: usize, fault: &str) -> Result<()> {
        let Some(spent) = self.spent(cost)?.filter(|&spent| spent < least) else { return Ok(()) };
        let figures = format!("{}: {spent}, and it takes at least {least}", cost.meter().0);
        self.require(false, &format!("{fault}\n\n{}{figures}", self.launched()))
    }

    /// Requires that the threads have shared the work, so that none took more than `steps`.
    pub fn in_parallel(&self, steps: usize) -> Result<()> {
        let fault = "too few threads do the work, or they take turns; share it out among them all";
        self.at_most(Cost::Steps, steps, fault)
    }

    /// Requires something of the way in which an answer works. Once that is over a budget, it has
    /// been told so, and only its results still matter.
    pub fn require(&self, holds: bool, fault: &str) -> Result<()> {
        ensure!(holds || !self.has_budgets || self.excess.is_some(), WrongMethod(fault.into()));
        Ok(())
    }

    /// The amount of `cost`, if it has been counted and budgets apply.
    pub fn spent(&self, cost: Cost) -> Result<Option<usize>> {
        if !self.has_budgets {
            return Ok(None);
        }
        Ok(match cost.meter().1 {
            Meter::Counter(count) => self.lab.counters()?.map(|all| count(&all) as usize),
            Meter::LocalBytes if self.rust.is_some() => {
                Some(local_bytes_unless_panicking(&self.code))
            }
            Meter::LocalBytes => Some(local_bytes(&self.code)),
            Meter::Operations(word) => Some(self.queued.count(word)),
            Meter::Chain => Some(longest_chain(&self.queued.operations)),
        })
    }

    /// The source lines that spend the most of `cost`, as a paragraph to end a message with.
    fn worst_lines(&self, cost: Cost) -> Result<String> {
        let by_line = if matches!(cost, Cost::Steps) { Cost::WarpSteps } else { cost };
        let (what, Meter::Counter(measure)) = by_line.meter() else { return Ok(String::new()) };
        let lines = self.lab.read_report(|report| report.worst_lines(what, measure))?;
        let lines = lines.filter(|lines| !lines.is_empty());
        Ok(lines.map(|lines| format!("\n\nWorst lines:{lines}")).unwrap_or_default())
    }
}

/// The sum of all functions' local arrays, each declared as `__local_depot0[64]`. The driver would
/// tell only the kernel's own.
fn local_bytes(ptx: &str) -> usize {
    let size = |rest: &str| {
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('[')?;
        rest.split_once(']')?.0.parse::<usize>().ok()
    };
    ptx.split("__local_depot").skip(1).filter_map(size).sum()
}

/// The same without the functions that never return. In Rust those report a panic, which every
/// bounds check can call, and no thread of a right answer does.
fn local_bytes_unless_panicking(ptx: &str) -> usize {
    let functions = ptx.split(".func").flat_map(|part| part.split(".entry"));
    functions.filter(|function| function.contains("ret;")).map(local_bytes).sum()
}
