//! Copies and memsets of one, two or three dimensions.

use std::sync::Arc;

use engine::Fault;
use engine::memory::{Access, Span};
use report::Finding;
use report::settings::Check;

use super::queue::Purpose;
use super::task::{Action, Task};
use super::{BufferFacts, CheckedMemory, Extent, Handle, Result, Runtime, Side};

/// Pageable sources up to this size are set aside, so that their copy can stay in the queue.
const STAGED: usize = 64 << 10;

/// How a copy or memset was asked for.
#[derive(Clone, Copy)]
pub enum Mode {
    /// In the default stream. It returns when the host's memory is no longer involved.
    Blocking,
    In(Handle),
}

impl Mode {
    fn stream(self) -> Handle {
        if let Self::In(stream) = self { stream } else { 0 }
    }
}

/// A checked copy. Its sides are pageable only if they really are.
struct Transfer {
    to: Side,
    from: Side,
    extent: Extent,
    /// The source's bytes, if they were set aside.
    staged: Option<Vec<u8>>,
}

impl Transfer {
    fn run(&self, memory: &mut CheckedMemory) -> std::result::Result<(), Fault> {
        let Self { mut to, from, extent: Extent { width, .. }, .. } = *self;
        for row in self.extent.rows() {
            let (source, target) = (from.offset(row), to.offset(row));
            let bytes = match &self.staged {
                Some(staged) => Some(&staged[source..][..width]),
                None => from.pageable.as_ref().map(|host| host.bytes(source, width)),
            };
            let (source_at, target_at) = (from.address + source as u64, to.address + target as u64);
            match (bytes, &mut to.pageable) {
                (Some(bytes), Some(host)) => host.bytes_mut(target, width).copy_from_slice(bytes),
                (Some(bytes), None) => memory.span(target_at, width, Access::Write)?.write(bytes),
                (None, Some(host)) => {
                    memory
                        .span(source_at, width, Access::Read)?
                        .read(host.bytes_mut(target, width));
                }
                (None, None) => {
                    let source = memory.span(source_at, width, Access::Read)?;
                    memory.span(target_at, width, Access::Write)?.copy_from(&source);
                }
            }
        }
        Ok(())
    }
}

impl Runtime {
    pub fn copy(&self, mut to: Side, mut from: Side, extent: Extent, mode: Mode) -> Result<()> {
        let stream = self.stream_facts(mode.stream())?.id;
        if extent.is_empty() {
            return Ok(());
        }
        let target = self.locate_target(&mut to, extent, "the destination of a copy")?;
        let source = self.locate(&mut from, extent, "the source of a copy")?;
        if let Some(span) = &source
            && to.address != from.address
            && to.overlaps(&from, extent)
        {
            self.reporter.finding(&overlap(span));
        }
        let (leaves_host, enters_host) = (!is_on_device(&source), !is_on_device(&target));
        let place = |is_host| if is_host { "host" } else { "device" };
        let kind = if from.len(extent) != to.len(extent) { "pitched copy" } else { "copy" };
        let name = format!("{kind} from {} to {}", place(leaves_host), place(enters_host));

        let must_finish = target.is_none()
            || leaves_host && enters_host
            || self.blocks(mode, [&source, &target].into_iter().any(is_host_visible))?;
        // The program may reuse a pageable source at once: set it aside, or else copy it now.
        let is_captured = self.state().tail(stream)?.is_some();
        let can_stage = !is_captured && !must_finish && from.len(extent) <= STAGED;
        let staged = from.pageable.filter(|_| can_stage);
        let staged = staged.map(|host| host.bytes(0, from.len(extent)).to_vec());
        let must_hurry = source.is_none() && staged.is_none();
        let partners = self.partners(stream, [&source, &target])?;

        let is_pageable = source.is_none() || target.is_none();
        let transfer = Transfer { to, from, extent, staged };
        let download = source.filter(|_| enters_host);
        let call = move |memory: &mut CheckedMemory| {
            transfer.run(memory)?;
            download.iter().filter_map(never_written).for_each(|finding| memory.report(&finding));
            Ok(())
        };
        let task = Arc::new(Task { name, action: Action::Call(Box::new(call)), is_pageable });
        let health = self.state().health(stream)?;
        match self.submit_across(stream, &partners, task)? {
            Some(done) if must_finish => self.wait(&done),
            Some(done) if must_hurry => self.queue.advance(self, Purpose::Hurry(&done)),
            _ => return Ok(()),
        }
        health.check()
    }

    /// Whether a call's mode makes it wait. One that stays on the device usually does not.
    fn blocks(&self, mode: Mode, involves_host: bool) -> Result<bool> {
        match mode {
            Mode::Blocking => self.preferences(|it| Ok(involves_host || it.waits_for_copies())),
            Mode::In(_) => Ok(false),
        }
    }

    /// In the default stream, a copy between two devices takes its turn on both. This gives the
    /// default streams of the contexts that own its ends, if it is such a copy.
    fn partners(&self, stream: Handle, ends: [&Option<Span>; 2]) -> Result<Vec<Handle>> {
        let [Some(one), Some(other)] = ends else { return Ok(Vec::new()) };
        if one.allocation.device == other.allocation.device
            || ends.into_iter().any(is_host_visible)
            || !self.state().streams.get(stream)?.is_default()
        {
            return Ok(Vec::new());
        }
        let owners = [one, other].map(|end| self.buffer_facts(end.allocation.base));
        let mut state = self.state();
        let default_stream =
            |owner: BufferFacts| Some(state.context(owner.context).ok()?.default_stream);
        Ok(owners.into_iter().flatten().filter_map(default_stream).collect())
    }

    /// A copy that the work of both contexts, and of the current one, waits for and precedes.
    /// Within one context it is an ordinary copy.
    pub fn copy_between(
        &self,
        [one, other]: [Handle; 2],
        to: Side,
        from: Side,
        extent: Extent,
    ) -> Result<()> {
        if self.context_id(one)? == self.context_id(other)? {
            return self.copy(to, from, extent, Mode::Blocking);
        }
        [one, other, 0].into_iter().try_for_each(|context| self.synchronize_context(context))?;
        self.copy(to, from, extent, Mode::Blocking)?;
        self.synchronize_stream(0)
    }

    /// Repeats a value of 1, 2 or 4 bytes.
    pub fn fill(&self, mut to: Side, extent: Extent, value: &[u8], mode: Mode) -> Result<()> {
        let stream = self.stream_facts(mode.stream())?.id;
        if extent.is_empty() {
            return Ok(());
        }
        let target = self.locate_target(&mut to, extent, "the destination of a memset")?;
        let size = value.len();
        if !(to.address as usize | to.offset((1, 0))).is_multiple_of(size) {
            let title = "the destination of a memset is misaligned";
            let why = format!("its address and its pitch must be multiples of {size}");
            let help = "offsets count bytes, so multiply an index by the size of an element";
            return self.refuse(&Finding::new(Check::Memory, title).note(why).help(help));
        }
        let word: [u8; 4] = std::array::from_fn(|index| value[index % size]);
        let call = move |memory: &mut CheckedMemory| {
            for row in extent.rows() {
                let address = to.address + to.offset(row) as u64;
                let span = memory.span(address, extent.width, Access::Write)?;
                match size {
                    1 => span.fill([word[0]]),
                    2 => span.fill([word[0], word[1]]),
                    _ => span.fill(word),
                }
            }
            Ok(())
        };
        let must_finish = self.blocks(mode, is_host_visible(&target))?;
        let health = self.state().health(stream)?;
        match self.submit(stream, Task::new("memset", Action::Call(Box::new(call))))? {
            Some(done) if must_finish => self.wait(&done),
            _ => return Ok(()),
        }
        health.check()
    }
}

fn overlap(source: &Span) -> Finding {
    Finding::new(Check::Memory, "the source and the destination of a copy overlap")
        .note(format!("both lie in {}, and a GPU copies in no set order", source.allocation))
        .help("copy through a second buffer")
}

fn is_on_device(span: &Option<Span>) -> bool {
    span.as_ref().is_some_and(|span| span.allocation.kind.is_on_device())
}

fn is_host_visible(span: &Option<Span>) -> bool {
    span.as_ref().is_none_or(|span| span.allocation.kind.is_host_visible())
}

/// A download may well include padding that nothing wrote, but not be made of it.
fn never_written(source: &Span) -> Option<Finding> {
    let (buffer, addresses) = (&source.allocation, source.addresses());
    let bytes = (addresses.start - buffer.base) as usize..(addresses.end - buffer.base) as usize;
    buffer.written.as_ref()?.first(bytes.clone(), true).is_none().then(|| {
        Finding::new(Check::Init, "a copy to the host reads memory that nothing wrote")
            .note(format!("nothing has written any of bytes {bytes:?} of {buffer}"))
            .help("check that the kernel that should fill the buffer ran, and ran first")
    })
}
