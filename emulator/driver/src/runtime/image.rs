//! Finds the PTX in an *image*, which is whatever a program gives the driver as a module's code.

use std::ffi::CString;

use engine::{Cause, Input};

use super::device::COMPUTE_CAPABILITY;
use super::{Error, fatbin};

const CUBIN_MAGIC: &[u8] = b"\x7fELF";
/// How the image that a link makes begins. Then each input has a line with its length and its name,
/// and its text.
const LINKED_MAGIC: &str = "// PTX that the emulator has linked\n";
const TARGET: u32 = (10 * COMPUTE_CAPABILITY.0 + COMPUTE_CAPABILITY.1) as u32;

pub type LoadResult<T> = Result<T, LoadError>;

/// The status of a call that takes code. If the code is at fault it has a reason, which is for a log.
pub struct LoadError(pub Error, pub Option<String>);

impl From<Error> for LoadError {
    fn from(error: Error) -> Self {
        Self(error, None)
    }
}

impl From<engine::Error> for LoadError {
    fn from(why: engine::Error) -> Self {
        let error = match why.cause {
            Cause::NewerVersion => Error::UnsupportedPtxVersion,
            Cause::Conflict | Cause::Unresolved => Error::InvalidSource,
            Cause::Malformed | Cause::Lacking => Error::InvalidPtx,
        };
        load_error(error, &why.to_string())
    }
}

fn load_error(error: Error, why: &str) -> LoadError {
    LoadError(error, Some(why.into()))
}

/// The PTX of one module. Only a program that was built with `-rdc` gives several images for it.
pub fn inputs(images: &[&[u8]]) -> LoadResult<Vec<Input>> {
    let (mut inputs, mut first_without) = (Vec::new(), None);
    for image in images {
        match inputs_in(image) {
            Ok(more) => inputs.extend(more),
            // nvcc adds the runtime for kernels to every such program, needed or not.
            Err(why @ LoadError(Error::NoBinaryForGpu, _)) => _ = first_without.get_or_insert(why),
            Err(why) => return Err(why),
        }
    }
    if inputs.len() > 1 {
        let nameless = inputs.iter_mut().zip(1..).filter(|(input, _)| input.name.is_empty());
        nameless.for_each(|(input, number)| input.name = format!("input {number}"));
    }
    first_without.filter(|_| inputs.is_empty()).map_or(Ok(inputs), Err)
}

fn inputs_in(image: &[u8]) -> LoadResult<Vec<Input>> {
    let text = if image.starts_with(CUBIN_MAGIC) {
        let why = "it is machine code (a cubin), and the emulator runs only PTX; \
                   compile it with `nvcc -ptx`";
        return Err(load_error(Error::NoBinaryForGpu, why));
    } else if image.starts_with(fatbin::MAGIC) {
        text(&best_in_fatbin(image)?)?
    } else {
        text(image)?
    };
    match text.strip_prefix(LINKED_MAGIC) {
        Some(rest) => take_apart(rest).ok_or_else(|| {
            load_error(Error::InvalidImage, "the linked image is damaged; link again")
        }),
        None => Ok(vec![Input { name: String::new(), text }]),
    }
}

/// The image that gives these inputs back.
pub fn linked(inputs: &[Input]) -> CString {
    let mut image = String::from(LINKED_MAGIC);
    for Input { name, text } in inputs {
        image += &format!("{} {name}\n{text}", text.len());
    }
    CString::new(image).expect("names are escaped, and texts end before their first zero")
}

fn take_apart(mut rest: &str) -> Option<Vec<Input>> {
    let mut inputs = Vec::new();
    while !rest.is_empty() {
        let (heading, text);
        (heading, rest) = rest.split_once('\n')?;
        let (length, name) = heading.split_once(' ')?;
        (text, rest) = rest.split_at_checked(length.parse().ok()?)?;
        inputs.push(Input { name: name.into(), text: text.into() });
    }
    Some(inputs)
}

fn text(bytes: &[u8]) -> LoadResult<String> {
    let text = String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes));
    if !text.contains(".version") {
        let why = "it is not PTX, for it has no `.version`; compile CUDA C++ with NVRTC or \
                   `nvcc -ptx`, and give a file's name only to `cuModuleLoad`";
        return Err(load_error(Error::InvalidImage, why));
    }
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// The PTX for the newest target that the device can run.
fn best_in_fatbin(image: &[u8]) -> LoadResult<Vec<u8>> {
    let damaged = |why| load_error(Error::InvalidImage, &format!("the fatbin is damaged: {why}"));
    let mut entries = fatbin::entries(image).map_err(damaged)?;
    entries.retain(|entry| entry.is_ptx);
    let fitting = entries.iter().filter(|entry| entry.target <= TARGET);
    if let Some(best) = fitting.max_by_key(|entry| (entry.target, entry.is_specific())) {
        return best.contents().map_err(damaged);
    }
    let cause = match entries.iter().map(|entry| entry.target).min() {
        Some(oldest) => {
            format!("the fatbin's PTX needs sm_{oldest}, and the emulator is sm_{TARGET}")
        }
        None => "the fatbin holds no PTX, and the emulator cannot run machine code".into(),
    };
    let why = format!("{cause}; compile it with `nvcc -arch=compute_75`");
    Err(load_error(Error::NoBinaryForGpu, &why))
}
