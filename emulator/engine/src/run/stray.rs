//! Explains an address that a thread may not use.

use report::count_bytes;

use super::Context;
use crate::kernel::Fault;
use crate::layout::{LOCAL_REGION, SharedAddress};
use crate::memory::{Kind, REGISTER_FOR_WRITING, Stray};
use crate::program::Touch;
use crate::ptx::Space;
use crate::state::{Buffer, Stop};

const CHECK_THE_INDEX: &str =
    "compare the index with the array's length before using it: `if (i < n)`";
const CHECK_THE_SIGN: &str =
    "the index is negative: check its lower bound too, as in `if (i >= 0 && i < n)`";
const CHECK_THE_LAYOUT: &str = "check the address, the sizes and the strides in the descriptor or the tensor map against those of the array";
const PASS_DEVICE_MEMORY: &str = "pass the kernel a buffer that was allocated for the device, and check the order of its arguments";
const OPEN_THE_POOL: &str = "peer access leaves out pools, where cudarc allocates: open the pool with `cuMemPoolSetAccess`, or copy the data to this device";

/// A title, a note and a cure.
type Diagnosis = (String, String, &'static str);

impl Context<'_> {
    #[cold]
    pub(super) fn misaligned(&mut self, touch: &Touch, lane: usize, address: u64) -> Box<Stop> {
        let size = touch.size as u64;
        let buffer = match self.window(touch, address).filter(|window| window.holds(address, 1)) {
            Some(window) => self
                .core
                .windows
                .target(window.region)
                .map(|target| (target.buffer(), address - window.start)),
            None if touch.space_at(address) == Space::Local => None,
            None => return self.stray(touch, lane, address),
        };
        let name = |(buffer, offset): (Buffer, u64)| buffer.name_byte(self.grid, offset as usize);
        let place = buffer.map(|byte| format!(", at {},", name(byte))).unwrap_or_default();
        let note = format!("the address{place} is {} past a multiple of {size}", address % size);
        let cure = "cast a pointer to a wider type only where it is aligned for that type";
        self.stop(
            Fault::MisalignedAddress,
            touch,
            lane,
            (format!("misaligned {}", touch.action.noun()), note, cure),
        )
    }

    #[cold]
    pub(super) fn stray(&mut self, touch: &Touch, lane: usize, address: u64) -> Box<Stop> {
        let (title, note, cure) = match touch.space_at(address) {
            Space::Global | Space::Const => self.stray_global(touch, address),
            Space::Shared => self.stray_shared(touch, address as u32),
            Space::Local => self.stray_local(touch, lane, address),
            Space::Param => (
                format!("invalid {} of the kernel's arguments", touch.action.noun()),
                "arguments are read-only, and end with the last parameter".into(),
                CHECK_THE_INDEX,
            ),
        };
        let cure = if touch.swizzle.is_some() { CHECK_THE_LAYOUT } else { cure };
        self.stop(Fault::IllegalAddress, touch, lane, (title, note, cure))
    }

    fn stray_global(&self, touch: &Touch, address: u64) -> Diagnosis {
        let noun = touch.action.noun();
        match self.grid.memory.find(address) {
            Some(buffer) if !self.grid.can_reach(&buffer) => {
                let note = format!(
                    "{buffer} is on device {}, and the kernel runs on device {}",
                    buffer.device, self.grid.launch.device
                );
                return (
                    format!("{noun} of another device's memory"),
                    note,
                    match buffer.pool_guests.get() {
                        Some(_) => OPEN_THE_POOL,
                        None => "enable peer access, or copy the data to this device",
                    },
                );
            }
            Some(buffer) if touch.action.writes() && matches!(buffer.kind, Kind::Constant(_)) => {
                return (
                    format!("{noun} of constant memory"),
                    format!("{buffer} is `__constant__`"),
                    "only the host can change constant memory",
                );
            }
            Some(buffer) if touch.action.writes() && buffer.kind == Kind::ReadOnly => {
                let note = format!("the address is in {buffer}");
                return (format!("{noun} of read-only memory"), note, REGISTER_FOR_WRITING);
            }
            _ => {}
        }
        let stray = self.grid.memory.explain(address, touch.size);
        let (title, cure) = match stray {
            Stray::Outside { ref buffer, offset, .. } => {
                let space = if let Kind::Constant(_) = buffer.kind { "constant" } else { "global" };
                (format!("out-of-bounds {noun} of {space} memory"), index_cure(offset))
            }
            Stray::Freed { .. } => (
                format!("{noun} of freed memory"),
                "keep the buffer alive until the last kernel that uses it has run",
            ),
            Stray::Null { .. } => (format!("{noun} through a null pointer"), PASS_DEVICE_MEMORY),
            Stray::Unknown => (format!("{noun} through a wild pointer"), PASS_DEVICE_MEMORY),
        };
        let note = match &stray {
            Stray::Outside { buffer, .. } | Stray::Freed { buffer, .. } => {
                stray.to_string().replace(&buffer.to_string(), &self.grid.name_buffer(buffer))
            }
            _ => stray.to_string(),
        };
        (title, note, cure)
    }

    fn stray_shared(&self, touch: &Touch, address: u32) -> Diagnosis {
        let noun = touch.action.noun();
        let rank = SharedAddress::decode(address).rank;
        if let Some(rank) =
            rank.filter(|&rank| self.shared.get(rank).is_some_and(|memory| memory.is_retired))
        {
            let note =
                format!("the block of rank {rank} has exited, and its shared memory went with it");
            return (
                format!("{noun} of the shared memory of a block that has ended"),
                note,
                "end the kernel with `cluster.sync()`",
            );
        }
        let title = format!("out-of-bounds {noun} of shared memory");
        if let Some(rank) = rank.filter(|&rank| (2..=rank).contains(&self.shared.len())) {
            return (
                title,
                format!("the address leads to rank {rank} of a cluster of {}", self.shared.len()),
                CHECK_THE_INDEX,
            );
        }
        let offset_in = |variable: usize| {
            let rank = rank.filter(|_| self.shared.len() > 1);
            let start = SharedAddress { rank, variable, offset: self.grid.shared[variable].start };
            i64::from(address) - i64::from(start.encode())
        };
        let count = self.grid.program.shared.len();
        let variable =
            (1..=count).min_by_key(|&variable| offset_in(variable).abs()).unwrap_or(count);
        let (name, len) =
            (&self.grid.program.shared[variable - 1].name, self.grid.shared[variable].len());
        let cure = if variable == count && offset_in(variable) >= 0 {
            "the launch's `shared_mem_bytes` sets the size of an `extern __shared__` array"
        } else {
            index_cure(offset_in(variable))
        };
        (title, outside(offset_in(variable), touch, name, len), cure)
    }

    fn stray_local(&mut self, touch: &Touch, lane: usize, address: u64) -> Diagnosis {
        // The nearest start of a region, since the index may be negative.
        let start = (address as u32 as u64 + LOCAL_REGION / 2) / LOCAL_REGION * LOCAL_REGION;
        let len = self
            .warp
            .stacks
            .get_mut(lane)
            .and_then(|stack| stack.region(start))
            .map(|region| region.len());
        let offset = i64::from(address as u32) - start as i64;
        let [first, _] = touch.array.unwrap_or_default();
        let note = match (len, touch.array) {
            (Some(_), Some([_, end])) => {
                outside(offset - i64::from(first), touch, "a local array", (end - first) as usize)
            }
            (Some(len), None) => outside(offset, touch, "the function's local arrays", len),
            (None, _) => {
                return (
                    format!("{} of local memory that is gone", touch.action.noun()),
                    "the address is in no function that the thread is still in".into(),
                    "a function's variables end when it returns: have the caller pass in an array of its own",
                );
            }
        };
        (
            format!("out-of-bounds {} of local memory", touch.action.noun()),
            note,
            index_cure(offset - i64::from(first)),
        )
    }

    fn stop(
        &self,
        fault: Fault,
        touch: &Touch,
        lane: usize,
        (title, note, cure): Diagnosis,
    ) -> Box<Stop> {
        let finding = self.misuse(
            &title,
            touch.site,
            1 << touch.lane_for(lane),
            &touch.action.phrase(touch.size),
        );
        Stop::new(fault, finding.note(note).help(cure))
    }
}

fn index_cure(offset: i64) -> &'static str {
    if offset < 0 { CHECK_THE_SIGN } else { CHECK_THE_INDEX }
}

fn outside(offset: i64, touch: &Touch, name: &str, len: usize) -> String {
    format!(
        "bytes {offset}..{} lie outside {name} ({})",
        offset + touch.size as i64,
        count_bytes(len)
    )
}
