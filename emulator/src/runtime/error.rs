//! The driver's statuses.

use std::ffi::CStr;

use crate::machine::Fault;

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! errors {
    ($($code:literal $variant:ident $name:literal $text:literal,)*) => {
        /// A `CUresult` other than success.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Error {
            $($variant = $code,)*
        }

        const WORDS: &[(Error, &str, &str)] = &[
            $((Error::$variant, concat!("CUDA_ERROR_", $name, "\0"), concat!($text, "\0")),)*
        ];
    };
}

errors! {
    1 InvalidValue "INVALID_VALUE" "invalid argument",
    2 OutOfMemory "OUT_OF_MEMORY" "out of memory",
    3 NotInitialized "NOT_INITIALIZED" "initialization error",
    4 Deinitialized "DEINITIALIZED" "driver shutting down",
    34 StubLibrary "STUB_LIBRARY" "the driver is a stub library",
    46 DeviceUnavailable "DEVICE_UNAVAILABLE" "the device is busy or unavailable",
    100 NoDevice "NO_DEVICE" "no CUDA-capable device is detected",
    101 InvalidDevice "INVALID_DEVICE" "invalid device ordinal",
    200 InvalidImage "INVALID_IMAGE" "device kernel image is invalid",
    201 InvalidContext "INVALID_CONTEXT" "invalid device context",
    209 NoBinaryForGpu "NO_BINARY_FOR_GPU" "no kernel image is available for the device",
    215 UnsupportedLimit "UNSUPPORTED_LIMIT" "limit is not supported on this architecture",
    217 PeerAccessUnsupported "PEER_ACCESS_UNSUPPORTED" "these devices have no peer access",
    218 InvalidPtx "INVALID_PTX" "a PTX JIT compilation failed",
    222 UnsupportedPtxVersion "UNSUPPORTED_PTX_VERSION" "the PTX version is not supported",
    224 UnsupportedExecAffinity "UNSUPPORTED_EXEC_AFFINITY" "execution affinity is not supported",
    300 InvalidSource "INVALID_SOURCE" "device kernel source is invalid",
    301 FileNotFound "FILE_NOT_FOUND" "file not found",
    304 OperatingSystem "OPERATING_SYSTEM" "a call to the operating system failed",
    400 InvalidHandle "INVALID_HANDLE" "invalid resource handle",
    401 IllegalState "ILLEGAL_STATE" "the operation cannot be performed in the present state",
    500 NotFound "NOT_FOUND" "named symbol not found",
    600 NotReady "NOT_READY" "device not ready",
    700 IllegalAddress "ILLEGAL_ADDRESS" "an illegal memory access was encountered",
    701 LaunchOutOfResources "LAUNCH_OUT_OF_RESOURCES" "too many resources requested for launch",
    702 LaunchTimeout "LAUNCH_TIMEOUT" "the launch timed out and was terminated",
    704 PeerAccessAlreadyEnabled "PEER_ACCESS_ALREADY_ENABLED" "peer access is already enabled",
    705 PeerAccessNotEnabled "PEER_ACCESS_NOT_ENABLED" "peer access has not been enabled",
    708 PrimaryContextActive "PRIMARY_CONTEXT_ACTIVE" "the primary context is already active",
    709 ContextIsDestroyed "CONTEXT_IS_DESTROYED" "context is destroyed",
    710 Assert "ASSERT" "device-side assert triggered",
    712 AlreadyRegistered "HOST_MEMORY_ALREADY_REGISTERED" "the memory is already registered",
    713 NotRegistered "HOST_MEMORY_NOT_REGISTERED" "the memory is not registered",
    714 HardwareStack "HARDWARE_STACK_ERROR" "hardware stack error",
    715 IllegalInstruction "ILLEGAL_INSTRUCTION" "an illegal instruction was encountered",
    716 MisalignedAddress "MISALIGNED_ADDRESS" "misaligned address",
    717 InvalidAddressSpace "INVALID_ADDRESS_SPACE" "the address is in the wrong state space",
    718 InvalidPc "INVALID_PC" "invalid program counter",
    719 LaunchFailed "LAUNCH_FAILED" "unspecified launch failure",
    720 CooperativeTooLarge "COOPERATIVE_LAUNCH_TOO_LARGE" "too many blocks in cooperative launch",
    800 NotPermitted "NOT_PERMITTED" "operation not permitted",
    801 NotSupported "NOT_SUPPORTED" "operation not supported",
    803 SystemDriverMismatch "SYSTEM_DRIVER_MISMATCH" "the display and CUDA drivers do not match",
    900 CaptureUnsupported "STREAM_CAPTURE_UNSUPPORTED" "not permitted while a stream is capturing",
    901 CaptureInvalidated "STREAM_CAPTURE_INVALIDATED" "an earlier error spoiled the capture",
    902 CaptureMerge "STREAM_CAPTURE_MERGE" "the operation would merge two captures",
    903 CaptureUnmatched "STREAM_CAPTURE_UNMATCHED" "the capture did not begin in this stream",
    904 CaptureUnjoined "STREAM_CAPTURE_UNJOINED" "capturing stream has unjoined work",
    905 CaptureIsolation "STREAM_CAPTURE_ISOLATION" "a capture cannot wait for uncaptured work",
    906 CaptureImplicit "STREAM_CAPTURE_IMPLICIT" "the default stream would wait for a capture",
    907 CapturedEvent "CAPTURED_EVENT" "the event was last recorded in a capturing stream",
    908 CaptureWrongThread "STREAM_CAPTURE_WRONG_THREAD" "another thread began the capture",
    909 Timeout "TIMEOUT" "wait operation timed out",
    912 InvalidClusterSize "INVALID_CLUSTER_SIZE" "invalid cluster size",
    999 Unknown "UNKNOWN" "unknown error",
}

impl Error {
    /// The name and the description of a status, which may be success.
    pub fn words(code: i32) -> Option<(&'static CStr, &'static CStr)> {
        if code == 0 {
            return Some((c"CUDA_SUCCESS", c"no error"));
        }
        let (_, name, text) = WORDS.iter().find(|(error, ..)| *error as i32 == code)?;
        let terminated = |text: &'static str| CStr::from_bytes_with_nul(text.as_bytes()).ok();
        terminated(name).zip(terminated(text))
    }

    /// Fails with this error unless `condition` holds.
    pub fn unless(self, condition: bool) -> Result<()> {
        if condition { Ok(()) } else { Err(self) }
    }
}

impl From<Error> for i32 {
    fn from(error: Error) -> Self {
        error as Self
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::IllegalAddress | Fault::StackOverflow => Self::IllegalAddress,
            Fault::MisalignedAddress => Self::MisalignedAddress,
            Fault::IllegalInstruction => Self::IllegalInstruction,
            Fault::InvalidPc => Self::InvalidPc,
            Fault::Assert => Self::Assert,
            Fault::Trap => Self::LaunchFailed,
            Fault::Timeout => Self::LaunchTimeout,
        }
    }
}
