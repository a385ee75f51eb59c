//! The driver's statuses.

use std::ffi::CStr;

use engine::Fault;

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
    5 ProfilerDisabled "PROFILER_DISABLED" "the profiler is off for this run",
    6 ProfilerNotInitialized "PROFILER_NOT_INITIALIZED" "the profiler has not been set up",
    7 ProfilerAlreadyStarted "PROFILER_ALREADY_STARTED" "the profiler is running already",
    8 ProfilerAlreadyStopped "PROFILER_ALREADY_STOPPED" "the profiler has stopped already",
    34 StubLibrary "STUB_LIBRARY" "the driver is a stub library",
    36 CallRequiresNewerDriver "CALL_REQUIRES_NEWER_DRIVER" "the call needs a newer driver",
    46 DeviceUnavailable "DEVICE_UNAVAILABLE" "the device is busy or unavailable",
    100 NoDevice "NO_DEVICE" "no CUDA-capable device is detected",
    101 InvalidDevice "INVALID_DEVICE" "invalid device ordinal",
    102 DeviceNotLicensed "DEVICE_NOT_LICENSED" "the device has no valid licence",
    200 InvalidImage "INVALID_IMAGE" "device kernel image is invalid",
    201 InvalidContext "INVALID_CONTEXT" "invalid device context",
    202 ContextAlreadyCurrent "CONTEXT_ALREADY_CURRENT" "the context is current already",
    205 MapFailed "MAP_FAILED" "mapping failed",
    206 UnmapFailed "UNMAP_FAILED" "unmapping failed",
    207 ArrayIsMapped "ARRAY_IS_MAPPED" "the array is mapped",
    208 AlreadyMapped "ALREADY_MAPPED" "the resource is mapped already",
    209 NoBinaryForGpu "NO_BINARY_FOR_GPU" "no kernel image is available for the device",
    210 AlreadyAcquired "ALREADY_ACQUIRED" "the resource has been acquired already",
    211 NotMapped "NOT_MAPPED" "the resource is not mapped",
    212 NotMappedAsArray "NOT_MAPPED_AS_ARRAY" "the resource is not mapped as an array",
    213 NotMappedAsPointer "NOT_MAPPED_AS_POINTER" "the resource is not mapped as a pointer",
    214 EccUncorrectable "ECC_UNCORRECTABLE" "memory has an error that ECC cannot correct",
    215 UnsupportedLimit "UNSUPPORTED_LIMIT" "limit is not supported on this architecture",
    216 ContextAlreadyInUse "CONTEXT_ALREADY_IN_USE" "another thread is using the context",
    217 PeerAccessUnsupported "PEER_ACCESS_UNSUPPORTED" "these devices have no peer access",
    218 InvalidPtx "INVALID_PTX" "a PTX JIT compilation failed",
    219 InvalidGraphicsContext "INVALID_GRAPHICS_CONTEXT" "the graphics context is invalid",
    220 NvlinkUncorrectable "NVLINK_UNCORRECTABLE" "NVLink has an error that it cannot correct",
    221 JitCompilerNotFound "JIT_COMPILER_NOT_FOUND" "the PTX compiler is missing",
    222 UnsupportedPtxVersion "UNSUPPORTED_PTX_VERSION" "the PTX version is not supported",
    223 JitCompilationDisabled "JIT_COMPILATION_DISABLED" "compiling PTX is turned off",
    224 UnsupportedExecAffinity "UNSUPPORTED_EXEC_AFFINITY" "execution affinity is not supported",
    225 UnsupportedDevsideSync "UNSUPPORTED_DEVSIDE_SYNC" "a kernel cannot wait for the device",
    226 Contained "CONTAINED" "a device error was contained",
    300 InvalidSource "INVALID_SOURCE" "device kernel source is invalid",
    301 FileNotFound "FILE_NOT_FOUND" "file not found",
    302 SharedObjectSymbolNotFound "SHARED_OBJECT_SYMBOL_NOT_FOUND" "a symbol is missing",
    303 SharedObjectInitFailed "SHARED_OBJECT_INIT_FAILED" "a shared object did not start",
    304 OperatingSystem "OPERATING_SYSTEM" "a call to the operating system failed",
    400 InvalidHandle "INVALID_HANDLE" "invalid resource handle",
    401 IllegalState "ILLEGAL_STATE" "the operation cannot be performed in the present state",
    402 LossyQuery "LOSSY_QUERY" "the answer would leave something out",
    500 NotFound "NOT_FOUND" "named symbol not found",
    600 NotReady "NOT_READY" "device not ready",
    700 IllegalAddress "ILLEGAL_ADDRESS" "an illegal memory access was encountered",
    701 LaunchOutOfResources "LAUNCH_OUT_OF_RESOURCES" "too many resources requested for launch",
    702 LaunchTimeout "LAUNCH_TIMEOUT" "the launch timed out and was terminated",
    703 LaunchIncompatibleTexturing "LAUNCH_INCOMPATIBLE_TEXTURING" "wrong texturing mode",
    704 PeerAccessAlreadyEnabled "PEER_ACCESS_ALREADY_ENABLED" "peer access is already enabled",
    705 PeerAccessNotEnabled "PEER_ACCESS_NOT_ENABLED" "peer access has not been enabled",
    708 PrimaryContextActive "PRIMARY_CONTEXT_ACTIVE" "the primary context is already active",
    709 ContextIsDestroyed "CONTEXT_IS_DESTROYED" "context is destroyed",
    710 Assert "ASSERT" "device-side assert triggered",
    711 TooManyPeers "TOO_MANY_PEERS" "there are too many peers",
    712 AlreadyRegistered "HOST_MEMORY_ALREADY_REGISTERED" "the memory is already registered",
    713 NotRegistered "HOST_MEMORY_NOT_REGISTERED" "the memory is not registered",
    714 HardwareStack "HARDWARE_STACK_ERROR" "hardware stack error",
    715 IllegalInstruction "ILLEGAL_INSTRUCTION" "an illegal instruction was encountered",
    716 MisalignedAddress "MISALIGNED_ADDRESS" "misaligned address",
    717 InvalidAddressSpace "INVALID_ADDRESS_SPACE" "the address is in the wrong state space",
    718 InvalidPc "INVALID_PC" "invalid program counter",
    719 LaunchFailed "LAUNCH_FAILED" "unspecified launch failure",
    720 CooperativeTooLarge "COOPERATIVE_LAUNCH_TOO_LARGE" "too many blocks in cooperative launch",
    721 TensorMemoryLeak "TENSOR_MEMORY_LEAK" "a kernel did not free its tensor memory",
    800 NotPermitted "NOT_PERMITTED" "operation not permitted",
    801 NotSupported "NOT_SUPPORTED" "operation not supported",
    802 SystemNotReady "SYSTEM_NOT_READY" "the system is not ready",
    803 SystemDriverMismatch "SYSTEM_DRIVER_MISMATCH" "the display and CUDA drivers do not match",
    804 CompatNotSupportedOnDevice "COMPAT_NOT_SUPPORTED_ON_DEVICE" "no forward compatibility",
    805 MpsConnectionFailed "MPS_CONNECTION_FAILED" "cannot connect to MPS",
    806 MpsRpcFailure "MPS_RPC_FAILURE" "a call to the MPS server failed",
    807 MpsServerNotReady "MPS_SERVER_NOT_READY" "the MPS server is not ready",
    808 MpsMaxClientsReached "MPS_MAX_CLIENTS_REACHED" "MPS has too many clients",
    809 MpsMaxConnectionsReached "MPS_MAX_CONNECTIONS_REACHED" "MPS has too many connections",
    810 MpsClientTerminated "MPS_CLIENT_TERMINATED" "MPS has ended this client",
    811 CdpNotSupported "CDP_NOT_SUPPORTED" "kernels cannot launch kernels here",
    812 CdpVersionMismatch "CDP_VERSION_MISMATCH" "two kinds of dynamic parallelism are mixed",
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
    910 GraphExecUpdateFailure "GRAPH_EXEC_UPDATE_FAILURE" "the graph cannot be updated so",
    911 ExternalDevice "EXTERNAL_DEVICE" "a device outside CUDA failed",
    912 InvalidClusterSize "INVALID_CLUSTER_SIZE" "invalid cluster size",
    913 FunctionNotLoaded "FUNCTION_NOT_LOADED" "the function is not loaded",
    914 InvalidResourceType "INVALID_RESOURCE_TYPE" "the resource is of the wrong type",
    915 InvalidResourceConfiguration "INVALID_RESOURCE_CONFIGURATION" "too few resources",
    916 KeyRotation "KEY_ROTATION" "changing the encryption keys failed",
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
