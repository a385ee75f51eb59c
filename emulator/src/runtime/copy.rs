//! Copies and memsets of one, two or three dimensions.

use super::device::MAX_PITCH;
use super::pageable::Pageable;
use super::queue::Purpose;
use super::task::{Action, Reach, Task};
use super::{Error, Handle, Result, Runtime};
use crate::machine::Fault;
use crate::memory::{Access, Kind, Span, Stray};
use crate::report::Finding;
use crate::settings::Check;

/// Pageable sources up to this size are set aside, so that their copy can stay in the queue.
const STAGED: usize = 64 << 10;
/// Where a process's own memory can lie.
const HOST_ADDRESSES: std::ops::Range<u64> = 1 << 12..1 << 47;

/// The box of bytes to copy or set.
#[derive(Clone, Copy)]
pub struct Extent {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}

impl Extent {
    pub fn line(width: usize) -> Self {
        Self { width, height: 1, depth: 1 }
    }

    fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }

    fn rows(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.depth).flat_map(move |z| (0..self.height).map(move |y| (y, z)))
    }
}

/// Where such a box lies.
#[derive(Clone, Copy)]
pub struct Side {
    address: u64,
    /// Set if the address may be the program's ordinary memory.
    pageable: Option<Pageable>,
    pitch: usize,
    layer_pitch: usize,
}

impl Side {
    /// In memory that the driver knows.
    pub fn device(address: u64) -> Self {
        Self { address, pageable: None, pitch: 0, layer_pitch: 0 }
    }

    /// In any memory.
    ///
    /// # Safety
    /// Unless the driver knows the address, it must be as [`Pageable::new`] requires.
    pub unsafe fn anywhere(address: u64) -> Self {
        // SAFETY: passed on to the caller; known addresses are never used as pageable.
        Self { pageable: Some(unsafe { Pageable::new(address) }), ..Self::device(address) }
    }

    /// With these distances in bytes between rows and between layers.
    pub fn pitched(self, pitch: usize, layer_pitch: usize) -> Self {
        Self { pitch, layer_pitch, ..self }
    }

    fn offset(&self, (y, z): (usize, usize)) -> usize {
        y.saturating_mul(self.pitch).saturating_add(z.saturating_mul(self.layer_pitch))
    }

    /// The bytes from the box's first to its last.
    fn len(&self, extent: Extent) -> usize {
        self.offset((extent.height - 1, extent.depth - 1)).saturating_add(extent.width)
    }
}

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
    fn run(&self, reach: &mut Reach) -> std::result::Result<(), Fault> {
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
                (Some(bytes), None) => reach.span(target_at, width, Access::Write)?.write(bytes),
                (None, Some(host)) => {
                    reach.span(source_at, width, Access::Read)?.read(host.bytes_mut(target, width));
                }
                (None, None) => {
                    let source = reach.span(source_at, width, Access::Read)?;
                    reach.span(target_at, width, Access::Write)?.copy_from(&source);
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
        let target = self.locate(&mut to, extent, "the destination of a copy")?;
        let source = self.locate(&mut from, extent, "the source of a copy")?;
        let (leaves_host, enters_host) = (!is_on_device(&source), !is_on_device(&target));
        let place = |is_host| if is_host { "host" } else { "device" };
        let name = format!("copy from {} to {}", place(leaves_host), place(enters_host));

        let is_captured = self.state().tail(stream)?.is_some();
        let shares_memory = [&source, &target].into_iter().any(is_host_visible);
        let must_finish = target.is_none()
            || leaves_host && enters_host
            || matches!(mode, Mode::Blocking) && shares_memory;
        let can_stage = !is_captured && !must_finish && from.len(extent) <= STAGED;
        let staged = from.pageable.filter(|_| can_stage);
        let staged = staged.map(|host| host.bytes(0, from.len(extent)).to_vec());
        let must_hurry = source.is_none() && staged.is_none();

        let transfer = Transfer { to, from, extent, staged };
        let download = source.filter(|_| enters_host);
        let call = move |reach: &mut Reach| {
            transfer.run(reach)?;
            download.iter().filter_map(never_written).for_each(|finding| reach.report(&finding));
            Ok(())
        };
        let health = self.state().health(stream)?;
        match self.submit(stream, Task::new(&name, Action::Call(Box::new(call))))? {
            Some(done) if must_finish => self.wait(&done),
            Some(done) if must_hurry => self.queue.advance(self, Purpose::Hurry(&done)),
            _ => return Ok(()),
        }
        health.check()
    }

    /// A copy that the work of both contexts, and of the current one, waits for and precedes.
    pub fn copy_between(
        &self,
        contexts: [Handle; 2],
        to: Side,
        from: Side,
        extent: Extent,
    ) -> Result<()> {
        contexts
            .into_iter()
            .chain([0])
            .try_for_each(|context| self.synchronize_context(context))?;
        self.copy(to, from, extent, Mode::Blocking)?;
        self.synchronize_stream(0)
    }

    /// Repeats a value of 1, 2 or 4 bytes.
    pub fn fill(&self, mut to: Side, extent: Extent, value: &[u8], mode: Mode) -> Result<()> {
        let stream = self.stream_facts(mode.stream())?.id;
        if extent.is_empty() {
            return Ok(());
        }
        let target = self.locate(&mut to, extent, "the destination of a memset")?;
        let size = value.len();
        if !(to.address as usize | to.offset((extent.height.min(2) - 1, 0))).is_multiple_of(size) {
            let finding = Finding::new(Check::Memory, "the destination of a memset is misaligned")
                .note(format!(
                    "values of {size} bytes need an address and a pitch that {size} divides"
                ));
            self.reporter.finding(&finding);
            return Err(Error::InvalidValue);
        }
        let word: [u8; 4] = std::array::from_fn(|index| value[index % size]);
        self.queue_call(stream, "memset", move |reach| {
            for row in extent.rows() {
                let address = to.address + to.offset(row) as u64;
                let span = reach.span(address, extent.width, Access::Write)?;
                match size {
                    1 => span.fill([word[0]]),
                    2 => span.fill([word[0], word[1]]),
                    _ => span.fill(word),
                }
            }
            Ok(())
        })?;
        match mode {
            Mode::Blocking if is_host_visible(&target) => self.synchronize_stream(stream),
            _ => Ok(()),
        }
    }

    /// Checks one side, and returns its bytes unless they are pageable.
    fn locate(&self, side: &mut Side, extent: Extent, role: &str) -> Result<Option<Span>> {
        let refuse = |fault: &str, why: String, help: &str| {
            let finding = Finding::new(Check::Memory, format!("{role} {fault}"));
            self.reporter.finding(&finding.note(why).help(help));
            Err(Error::InvalidValue)
        };
        let Extent { width, height, depth } = extent;
        let (pitch, layer_pitch) = (side.pitch, side.layer_pitch);
        if (height > 1 || depth > 1) && !(width..=MAX_PITCH).contains(&pitch) {
            let why = format!("its rows are {width} bytes long and start {pitch} bytes apart");
            return refuse("has a bad pitch", why, "a pitch is in bytes, and at least the width");
        }
        if depth > 1 && layer_pitch / pitch < height {
            let why =
                format!("its layers of {height} rows start {} rows apart", layer_pitch / pitch);
            return refuse("has a bad height", why, "give the height of the whole array");
        }
        let len = side.len(extent);
        match self.memory.span(side.address, len) {
            Ok(span) => {
                side.pageable = None;
                Ok(Some(span))
            }
            Err(stray) if side.pageable.is_some() && is_ordinary(side.address, len, &stray) => {
                Ok(None)
            }
            Err(stray @ Stray::Outside { .. }) => refuse(
                "is out of bounds",
                stray.to_string(),
                "check the offset and the length, which the driver counts in bytes",
            ),
            Err(stray) => refuse(
                "is not a live buffer",
                stray.to_string(),
                "check the order of the arguments, and free a buffer only after its last use",
            ),
        }
    }
}

/// Whether bytes that no buffer holds can be the program's own.
fn is_ordinary(address: u64, len: usize, stray: &Stray) -> bool {
    let is_drivers = match stray {
        Stray::Outside { buffer, .. } => (buffer.base..buffer.end()).contains(&address),
        Stray::Freed { buffer, .. } => buffer.kind != Kind::Registered,
        Stray::Null { .. } | Stray::Unknown { .. } => false,
    };
    let ends = [address, address.saturating_add(len as u64)];
    !is_drivers && ends.iter().all(|end| HOST_ADDRESSES.contains(end))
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
