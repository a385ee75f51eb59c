//! Child processes, and short ways to make raw calls.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_void};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use std::{env, ptr, thread};

use cudarc::driver::sys::*;
use kernels::Source;

const CHILD: &str = "WORKBOOK_TEST_CHILD";
/// The elements in a buffer, and the threads in a launch.
pub const N: usize = 32;
pub const BYTES: usize = N * size_of::<i32>();
pub const DEFAULT: CUstream = ptr::null_mut();
pub const BLOCKING: u32 = 0;
pub const NON_BLOCKING: u32 = 1;

thread_local!(pub static SURPRISES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Makes a raw call, and notes a status other than the one given. The test fails at its end.
macro_rules! expect {
    ($status:ident, $call:expr) => {{
        #[allow(unused_unsafe)]
        // SAFETY: tests pass pointers that are valid or that the driver is documented to refuse.
        let status = format!("{:?}", unsafe { $call });
        if !status.ends_with(concat!("_", stringify!($status))) {
            let surprise = format!("{}:{}: {status}: {}", file!(), line!(), stringify!($call));
            $crate::rig::SURPRISES.with_borrow_mut(|all| all.push(surprise));
        }
    }};
}

/// Makes a raw call that must succeed.
macro_rules! ok {
    ($call:expr) => {
        expect!(SUCCESS, $call)
    };
}

/// Makes a raw call that must succeed, and gives what it stores through its first argument.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut result = std::mem::MaybeUninit::zeroed();
        ok!($function(result.as_mut_ptr(), $($argument),*));
        // SAFETY: the driver's results are plain data, and the call has stored one.
        unsafe { result.assume_init() }
    }};
}

/// What a child process wrote.
pub struct Said {
    pub stdout: String,
    pub stderr: String,
}

impl Said {
    /// Asserts that standard error has one line for each of `causes`, in their order.
    #[track_caller]
    pub fn assert_lines(&self, causes: &[&str]) {
        let lines = Vec::from_iter(self.stderr.lines());
        let agree = lines.iter().zip(causes).all(|(line, cause)| line.contains(cause));
        assert!(agree && lines.len() == causes.len(), "expected {causes:#?} in\n{}", self.stderr);
    }
}

/// Runs a test that any device passes. On the emulator, `findings` is how many it draws.
pub fn anywhere(findings: usize, test: fn()) {
    anywhere_with(&[], findings, test);
}

/// The same, with these environment variables.
pub fn anywhere_with(variables: &[(&str, &str)], findings: usize, test: fn()) {
    let on_gpu = env::var("WORKBOOK_DEVICE").is_ok_and(|device| device == "gpu");
    let said = in_child(!on_gpu, variables, test);
    assert!(on_gpu || said.stderr.matches("error[").count() == findings, "{}", said.stderr);
}

/// Runs a test on the emulator, under every check and with these settings.
pub fn emulated(settings: &[(&str, &str)], test: fn()) -> Said {
    in_child(true, settings, test)
}

fn in_child(is_emulated: bool, settings: &[(&str, &str)], test: fn()) -> Said {
    if env::var_os(CHILD).is_some() {
        let result = std::panic::catch_unwind(test);
        if cfg!(windows) {
            run_queued_work();
        }
        SURPRISES.with_borrow(|all| all.iter().for_each(|surprise| eprintln!("{surprise}")));
        std::process::exit((result.is_err() || !SURPRISES.with_borrow(Vec::is_empty)).into());
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
    if is_emulated {
        emulator::install::attach(child.env_remove(emulator::settings::VISIBLE_DEVICES)).unwrap();
    }
    child.env(CHILD, "1").env(emulator::settings::CHECK, "all").envs(settings.iter().copied());
    let output = child.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{}\n{stderr}", output.status);
    Said { stdout, stderr }
}

/// The emulator does this by itself when a process exits, except on Windows. Beginning a watch has
/// the same effect, and needs no context.
fn run_queued_work() {
    // SAFETY: the driver's initialisers are harmless, and this is the function's type.
    unsafe {
        let Ok(driver) = libloading::Library::new(emulator::install::file_name("cuda")) else {
            return;
        };
        if let Ok(begin) = driver.get::<extern "C" fn(*const u8) -> u32>(b"emulatorBeginWatch") {
            begin(ptr::null());
        }
    }
}

/// Makes a device's primary context current.
pub fn open(device: i32) -> CUcontext {
    ok!(cuInit(0));
    let context = get!(cuDevicePrimaryCtxRetain(device));
    ok!(cuCtxSetCurrent(context));
    context
}

pub fn ptx() -> &'static str {
    static SOURCE: LazyLock<Source> = LazyLock::new(|| tests::source("driver"));
    SOURCE.ptx().unwrap()
}

pub fn module() -> CUmodule {
    let text = CString::new(ptx()).unwrap();
    get!(cuModuleLoadData(text.as_ptr().cast()))
}

pub fn kernel(name: &CStr) -> CUfunction {
    get!(cuModuleGetFunction(module(), name.as_ptr()))
}

/// A kernel `k` for sm_90, from what follows its name in PTX.
pub fn kernel_from(rest: &str) -> CUfunction {
    let text = format!(".version 8.4 .target sm_90 .address_size 64 .visible .entry k{rest}");
    let text = CString::new(text).unwrap();
    get!(cuModuleGetFunction(get!(cuModuleLoadData(text.as_ptr().cast())), c"k".as_ptr()))
}

/// Loads an image as a library, with no options.
pub fn load_library(image: *const c_void) -> CUlibrary {
    get!(cuLibraryLoadData(image, 0 as _, 0 as _, 0, 0 as _, 0 as _, 0))
}

/// The driver's call of this name in CUDA 13.0, for those that cudarc's bindings lack.
///
/// # Safety
/// `F` must be its type.
pub unsafe fn look_up<F>(name: &CStr, flags: u64) -> F {
    let mut call = ptr::null_mut();
    ok!(cuGetProcAddress_v2(name.as_ptr(), &mut call, 13000, flags, ptr::null_mut()));
    assert!(!call.is_null(), "{name:?}");
    // SAFETY: the caller's promise.
    unsafe { std::mem::transmute_copy(&call) }
}

/// Pointers to arguments. Narrower parameters take a value's low bytes.
pub fn pointers(arguments: &[u64]) -> Vec<*mut c_void> {
    arguments.iter().map(|argument| ptr::from_ref(argument).cast_mut().cast()).collect()
}

pub fn launch_shaped(
    kernel: CUfunction,
    ([gx, gy, gz], [bx, by, bz], shared): ([u32; 3], [u32; 3], u32),
    stream: CUstream,
    arguments: &[u64],
) -> CUresult {
    let (mut arguments, extra) = (pointers(arguments), ptr::null_mut());
    // SAFETY: each test passes its kernel's arguments.
    unsafe {
        cuLaunchKernel(
            kernel,
            gx,
            gy,
            gz,
            bx,
            by,
            bz,
            shared,
            stream,
            arguments.as_mut_ptr(),
            extra,
        )
    }
}

/// Launches one block of [`N`] threads.
pub fn launch(kernel: CUfunction, stream: CUstream, arguments: &[u64]) {
    ok!(launch_shaped(kernel, ([1; 3], [N as u32, 1, 1], 0), stream, arguments));
}

/// A device buffer full of `value`.
pub fn buffer(value: i32) -> CUdeviceptr {
    let buffer = get!(cuMemAlloc_v2(BYTES));
    ok!(cuMemsetD32_v2(buffer, value as u32, N));
    ok!(cuCtxSynchronize());
    buffer
}

pub fn download(buffer: CUdeviceptr) -> [i32; N] {
    let mut host = [0; N];
    ok!(cuMemcpyDtoH_v2(host.as_mut_ptr().cast(), buffer, BYTES));
    host
}

/// Reads pinned or managed memory without the driver's knowledge.
pub fn peek(address: u64) -> [i32; N] {
    // SAFETY: tests pass such a buffer of `BYTES` bytes.
    unsafe { (address as *const [i32; N]).read_volatile() }
}

pub fn streams<const COUNT: usize>(flags: u32) -> [CUstream; COUNT] {
    [(); COUNT].map(|()| get!(cuStreamCreate(flags)))
}

/// Makes `second` wait for what is in `first` now.
pub fn chain(first: CUstream, second: CUstream) {
    let event = get!(cuEventCreate(0));
    ok!(cuEventRecord(event, first));
    ok!(cuStreamWaitEvent(second, event, 0));
}

/// A copy of `[width, height]` bytes between any two `(address, pitch)`.
pub fn plane(to: (u64, usize), from: (u64, usize), [width, height]: [usize; 2]) -> CUDA_MEMCPY2D {
    CUDA_MEMCPY2D {
        srcXInBytes: 0,
        srcY: 0,
        srcMemoryType: CUmemorytype::CU_MEMORYTYPE_UNIFIED,
        srcHost: ptr::null(),
        srcDevice: from.0,
        srcArray: ptr::null_mut(),
        srcPitch: from.1,
        dstXInBytes: 0,
        dstY: 0,
        dstMemoryType: CUmemorytype::CU_MEMORYTYPE_UNIFIED,
        dstHost: ptr::null_mut(),
        dstDevice: to.0,
        dstArray: ptr::null_mut(),
        dstPitch: to.1,
        WidthInBytes: width,
        Height: height,
    }
}

pub const PATIENCE: Duration = Duration::from_secs(20);

/// Holds a stream up until the sender that this returns is dropped.
pub fn gate(stream: CUstream) -> Sender<()> {
    unsafe extern "C" fn wait(receiver: *mut c_void) {
        // SAFETY: `gate` made the box for this one call.
        _ = unsafe { Box::from_raw(receiver.cast::<Receiver<()>>()) }.recv_timeout(PATIENCE);
    }
    let (sender, receiver) = channel();
    ok!(cuLaunchHostFunc(stream, Some(wait), Box::into_raw(Box::new(receiver)).cast()));
    sender
}

/// Whether `call` waits for a stream, which a host function holds up for a moment.
pub fn waits_for(stream: CUstream, call: impl FnOnce()) -> bool {
    let (closed, (returned, news)) = (gate(stream), channel::<()>());
    let opener = thread::spawn(move || {
        let has_returned = news.recv_timeout(Duration::from_secs(1)).is_ok();
        drop(closed);
        !has_returned
    });
    call();
    _ = returned.send(());
    let has_waited = opener.join().unwrap();
    ok!(cuCtxSynchronize());
    has_waited
}

pub fn begin(stream: CUstream) {
    ok!(cuStreamBeginCapture_v2(stream, CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL));
}

/// Makes an executable graph of what `submit` puts in a stream.
pub fn capture(stream: CUstream, flags: u64, submit: impl FnOnce()) -> CUgraphExec {
    let mut graph = ptr::null_mut();
    begin(stream);
    submit();
    ok!(cuStreamEndCapture(stream, &mut graph));
    let executable = get!(cuGraphInstantiateWithFlags(graph, flags));
    ok!(cuGraphDestroy(graph));
    executable
}
