//! The three kinds of stream. cudarc makes only two of them.

use std::fmt::{self, Display};
use std::ops::Deref;
use std::sync::Arc;

use anyhow::Result;
use common::Lab;
use cudarc::driver::CudaStream;
use cudarc::driver::result::stream::{self as driver, StreamKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The context's default stream. It takes turns with all the blocking streams.
    Null,
    /// Waits for the null stream's earlier work, and holds up its later work.
    Blocking,
    /// Waits only for what it is told to.
    NonBlocking,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Blocking => "blocking",
            Self::NonBlocking => "non-blocking",
        })
    }
}

/// A stream of any kind. It dereferences to cudarc's.
pub struct Stream {
    stream: Arc<CudaStream>,
    kind: Kind,
}

impl Stream {
    pub fn new(lab: &Lab, kind: Kind) -> Result<Self> {
        let context = lab.context();
        let stream = match kind {
            Kind::Null => context.default_stream(),
            Kind::Blocking if lab.flag("non-blocking") => return Self::new(lab, Kind::NonBlocking),
            Kind::Blocking => {
                context.bind_to_thread()?;
                let handle = driver::create(StreamKind::Default)?;
                // SAFETY: the handle is this context's, and lives as long as anything refers to it.
                unsafe { context.wrap_borrowed_stream(handle) }
            }
            Kind::NonBlocking => context.new_stream()?,
        };
        Ok(Self { stream, kind })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }
}

impl Deref for Stream {
    type Target = Arc<CudaStream>;

    fn deref(&self) -> &Self::Target {
        &self.stream
    }
}

impl Drop for Stream {
    /// cudarc sees to the other kinds. If a buffer still refers to the stream, it has to stay.
    fn drop(&mut self) {
        if self.kind == Kind::Blocking && Arc::get_mut(&mut self.stream).is_some() {
            // SAFETY: this is the last use of the handle. Work that is queued still gets done.
            self.context().record_err(unsafe { driver::destroy(self.cu_stream()) });
        }
    }
}
