//! Advice about managed memory, prefetches and attachment.

use engine::memory::Kind;

use super::{Location, calls, check_flags, require};
use crate::abi::pointer::{In, Out};
use crate::runtime::{Error, Handle, Hint, HintValue, Result, started};

/// What stands in place of a device's ordinal for the host, and for nowhere.
const CPU: i32 = -1;
const NOWHERE: i32 = -2;
/// The host's memory is all in one NUMA node.
const NODE: i32 = 0;

impl Location {
    const HOST_NUMA: u32 = 3;
    const CURRENT_HOST_NUMA: u32 = 4;

    fn of(ordinal: i32) -> Self {
        Self { kind: if ordinal == CPU { Self::HOST } else { Self::DEVICE }, id: ordinal }
    }

    fn ordinal(self) -> i32 {
        if self.kind == Self::DEVICE { self.id } else { CPU }
    }

    /// Checks it, and gives it as a program reads it back.
    fn checked(self) -> Result<Self> {
        match self.kind {
            Self::DEVICE => self.device().map(|_| self),
            Self::HOST => Ok(Self::of(CPU)),
            Self::HOST_NUMA => {
                require(self.id == NODE, "the host has one NUMA node; give 0").map(|()| self)
            }
            Self::CURRENT_HOST_NUMA => Ok(self),
            kind => Err(Error::no_such("CUmemLocationType", kind)),
        }
    }
}

fn advise(address: u64, len: usize, advice: u32, location: Location) -> Result<()> {
    const YES: HintValue = (0, 0);
    let preferred = || match location.kind {
        Location::CURRENT_HOST_NUMA => Ok(Location { kind: Location::HOST_NUMA, id: NODE }),
        _ => location.checked(),
    };
    let user = || {
        let why = "a NUMA node accesses nothing; give a location of the type DEVICE or HOST";
        require(location.checked()?.kind <= Location::HOST, why)?;
        Ok::<_, Error>(Hint::AccessedBy(location.ordinal()))
    };
    let (hint, value) = match advice {
        1 => (Hint::ReadMostly, Some(YES)),
        2 => (Hint::ReadMostly, None),
        3 => (Hint::PreferredLocation, Some(preferred().map(|it| (it.kind, it.id))?)),
        4 => (Hint::PreferredLocation, None),
        5 => (user()?, Some(YES)),
        6 => (user()?, None),
        _ => return Err(Error::no_such("CUmem_advise", advice)),
    };
    started()?.advise(address, len, hint, value)
}

fn prefetch(address: u64, len: usize, location: Location, stream: Handle) -> Result<()> {
    let runtime = started()?;
    runtime.refuse_in_capture(stream)?;
    let Location { kind, id } = location.checked()?;
    runtime.advise(address, len, Hint::LastPrefetch, Some((kind, id)))?;
    runtime.queue_call(stream, "prefetch", |_| Ok(()))
}

/// Writes the `CUmem_range_attribute` of this number into `size` bytes.
fn describe(values: Out<i32>, size: usize, number: u32, address: u64, len: usize) -> Result<()> {
    const ACCESSED_BY: u32 = 3;
    let runtime = started()?;
    let is_list = number == ACCESSED_BY && size > 0 && size.is_multiple_of(size_of::<i32>());
    require(is_list || size == size_of::<i32>(), "give a size of 4 bytes for each value")?;
    let hint = |hint| runtime.hint(address, len, hint);
    let part = |which, of: fn(Location) -> i32, otherwise| {
        values.set(hint(which)?.map_or(otherwise, |(kind, id)| of(Location { kind, id })))
    };
    match number {
        1 => values.set(hint(Hint::ReadMostly)?.is_some().into()),
        2 => part(Hint::PreferredLocation, Location::ordinal, NOWHERE),
        4 => part(Hint::LastPrefetch, Location::ordinal, NOWHERE),
        5 => part(Hint::PreferredLocation, |it| it.kind as i32, 0),
        6 => part(Hint::PreferredLocation, |it| it.id, NOWHERE),
        7 => part(Hint::LastPrefetch, |it| it.kind as i32, 0),
        8 => part(Hint::LastPrefetch, |it| it.id, NOWHERE),
        ACCESSED_BY => {
            let mut users = Vec::new();
            for ordinal in CPU..runtime.visible.len() as i32 {
                users.extend(hint(Hint::AccessedBy(ordinal))?.map(|_| ordinal));
            }
            let user = |index| users.get(index).copied().unwrap_or(NOWHERE);
            (0..size / size_of::<i32>()).try_for_each(|index| values.set_at(index, user(index)))
        }
        _ => Err(Error::no_such("CUmem_range_attribute", number)),
    }
}

calls! {
    fn cuMemAdvise(address: u64, len: usize, advice: u32, device: i32) {
        advise(address, len, advice, Location::of(device))
    }

    fn cuMemAdvise_v2(address: u64, len: usize, advice: u32, location: Location) {
        advise(address, len, advice, location)
    }

    #[also(ptsz)]
    fn cuMemPrefetchAsync(address: u64, len: usize, device: i32, stream: Handle) {
        prefetch(address, len, Location::of(device), stream)
    }

    #[also(ptsz)]
    fn cuMemPrefetchAsync_v2(address: u64, len: usize, to: Location, flags: u32, stream: Handle) {
        check_flags(flags, 0)?;
        prefetch(address, len, to, stream)
    }

    fn cuMemRangeGetAttribute(value: Out<i32>, size: usize, number: u32, address: u64, len: usize) {
        describe(value, size, number, address, len)
    }

    fn cuMemRangeGetAttributes(
        values: In<Out<i32>>, sizes: In<usize>, numbers: In<u32>, count: usize, address: u64,
        len: usize,
    ) {
        (0..count).try_for_each(|index| {
            describe(values.at(index)?, sizes.at(index)?, numbers.at(index)?, address, len)
        })
    }

    #[also(ptsz)]
    fn cuStreamAttachMemAsync(stream: Handle, address: u64, len: usize, flags: u32) {
        const SINGLE: u32 = 4;
        let runtime = started()?;
        runtime.refuse_in_capture(stream)?;
        let is_whole = runtime.buffer_facts(address).is_some_and(|facts| {
            let buffer = facts.allocation;
            buffer.kind == Kind::Managed && address == buffer.base && [0, buffer.size].contains(&len)
        });
        require(is_whole, "give the whole of a buffer from `cuMemAllocManaged`")?;
        require(
            matches!(flags, 1 | 2) || flags == SINGLE && stream > 1,
            "give one `CU_MEM_ATTACH` flag, and SINGLE only with a stream that you created",
        )
    }
}
