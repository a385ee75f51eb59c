//! A `libnvrtc.so` that stands in front of NVIDIA's, for programs that compile kernels as they run.
//!
//! It fetches NVIDIA's if the program has none, supplies missing headers, and sees to it that a
//! finding can quote its line. It depends on nothing but `std`, so one call of rustc builds it.

mod compiler;
#[cfg_attr(unix, path = "platform/unix.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;
mod sources;
mod variables;

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::{ptr, slice};

use compiler::{compiler, tell};

type Program = *mut c_void;
type Text = *const c_char;

const SUCCESS: c_int = 0;
const INTERNAL_ERROR: c_int = 11;

/// Calls the function of this name in NVIDIA's library. Each argument is a pointer or an integer.
macro_rules! call {
    ($name:ident($($argument:expr),*)) => {
        match compiler().and_then(|compiler| compiler.library.function(stringify!($name))) {
            Some(function) => {
                let function: unsafe extern "C" fn($(call!(@any $argument)),*) -> c_int =
                    std::mem::transmute(function);
                function($($argument),*)
            }
            None => INTERNAL_ERROR,
        }
    };
    (@any $argument:expr) => { _ };
}

/// Exports functions that only pass the call on, to the function named after the arrow if any is.
macro_rules! forward {
    ($($name:ident $parameters:tt $(=> $other:ident)?;)*) => {
        $(forward!(@one $name $parameters $($other)? $name);)*
    };
    (@one $name:ident($($parameter:ident),*) $callee:ident $($unused:ident)?) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: usize),*) -> c_int {
            // SAFETY: the caller promises what NVIDIA's function asks. Each argument is a register.
            unsafe { call!($callee($($parameter),*)) }
        }
    };
}

// Older versions of cudarc look up every function at once, so all are here.
forward! {
    nvrtcVersion(major, minor);
    nvrtcGetNumSupportedArchs(count);
    nvrtcGetSupportedArchs(list);
    nvrtcDestroyProgram(program);
    nvrtcAddNameExpression(program, expression);
    nvrtcGetLoweredName(program, expression, name);
    nvrtcGetProgramLogSize(program, size);
    nvrtcGetProgramLog(program, log);
    nvrtcGetPTXSize(program, size);
    nvrtcGetPTX(program, ptx);
    // The emulator cannot run machine code, and the calls that load it take PTX too.
    nvrtcGetCUBINSize(program, size) => nvrtcGetPTXSize;
    nvrtcGetCUBIN(program, cubin) => nvrtcGetPTX;
    nvrtcGetNVVMSize(program, size);
    nvrtcGetNVVM(program, code);
    nvrtcGetLTOIRSize(program, size);
    nvrtcGetLTOIR(program, code);
    nvrtcGetOptiXIRSize(program, size);
    nvrtcGetOptiXIR(program, code);
    nvrtcGetTileIRSize(program, size);
    nvrtcGetTileIR(program, code);
    nvrtcGetPCHHeapSize(size);
    nvrtcSetPCHHeapSize(size);
    nvrtcGetPCHCreateStatus(program);
    nvrtcGetPCHHeapSizeRequired(program, size);
    nvrtcSetFlowCallback(program, callback, payload);
    nvrtcGetBundledHeadersInfo(info, log);
    nvrtcInstallBundledHeaders(path, flags, log);
    nvrtcRemoveBundledHeaders(path, log);
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetErrorString(status: c_int) -> Text {
    match compiler().and_then(|compiler| compiler.library.function("nvrtcGetErrorString")) {
        // SAFETY: NVIDIA's function has the same type as this one.
        Some(it) => unsafe {
            std::mem::transmute::<*const c_void, extern "C" fn(c_int) -> Text>(it)(status)
        },
        None => c"NVRTC_ERROR_INTERNAL_ERROR".as_ptr(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcCreateProgram(
    program: *mut Program,
    source: Text,
    name: Text,
    count: c_int,
    headers: *const Text,
    names: *const Text,
) -> c_int {
    // SAFETY: the caller promises what NVIDIA's function asks, and that function copies the texts.
    unsafe {
        let (Some(text), Some(header_texts), Some(header_names)) =
            (text(source), texts(headers, count), texts(names, count))
        else {
            return call!(nvrtcCreateProgram(program, source, name, count, headers, names));
        };
        let source = sources::placed(text, self::text(name).unwrap_or_default());
        let headers = header_texts.into_iter().zip(header_names);
        let headers = Vec::from_iter(headers.map(|(text, name)| sources::placed(text, name)));
        let headers = pointers(&headers);
        call!(nvrtcCreateProgram(program, source.as_ptr(), name, count, headers.as_ptr(), names))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcCompileProgram(
    program: Program,
    count: c_int,
    options: *const Text,
) -> c_int {
    // SAFETY: the caller promises what NVIDIA's function asks.
    unsafe {
        let (Some(compiler), Some(given)) = (compiler(), texts(options, count)) else {
            return call!(nvrtcCompileProgram(program, count, options));
        };
        let compile = |options: &[CString]| {
            let (count, options) = (options.len() as c_int, pointers(options));
            call!(nvrtcCompileProgram(program, count, options.as_ptr()))
        };
        let mut options = compiler.options(&given);
        let status = compile(&options);
        // Headers are supplied only on demand, so that the program's own always come first.
        let missing = (status != SUCCESS).then(|| missing_header(program)).flatten();
        let Some(header) = missing else { return status };
        options.extend(compiler.header_options());
        let status = compile(&options);
        if status == SUCCESS {
            tell(&format!(
                "NVRTC was given no folder that has <{header}>, so cuda-emulate supplied it; on a \
                 GPU the program has to name one"
            ));
        }
        status
    }
}

/// The header for lack of which `program` did not compile, if that was why.
unsafe fn missing_header(program: Program) -> Option<String> {
    let mut size = 0usize;
    // SAFETY: the caller answers for `program`, and the log has the size that is asked for.
    let log = unsafe {
        call!(nvrtcGetProgramLogSize(program, &raw mut size));
        let mut log = vec![0u8; size + 1];
        call!(nvrtcGetProgramLog(program, log.as_mut_ptr()));
        String::from_utf8_lossy(&log).into_owned()
    };
    Some(log.split_once(" open source file \"")?.1.split('"').next()?.into())
}

/// A string of C's, unless it is null.
unsafe fn text<'call>(text: Text) -> Option<&'call CStr> {
    // SAFETY: the caller answers for a pointer that is not null.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// A list of such strings, unless it is one that NVRTC will refuse.
unsafe fn texts<'call>(list: *const Text, count: c_int) -> Option<Vec<&'call CStr>> {
    let list = if count == 0 { ptr::dangling() } else { list };
    let count = usize::try_from(count).ok().filter(|_| !list.is_null())?;
    // SAFETY: the caller answers for a list that is not null.
    unsafe { slice::from_raw_parts(list, count).iter().map(|&it| text(it)).collect() }
}

fn pointers(texts: &[CString]) -> Vec<Text> {
    texts.iter().map(|text| text.as_ptr()).collect()
}
