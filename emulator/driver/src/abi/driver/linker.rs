//! Linking.

use std::ffi::c_char;
use std::hash::BuildHasherDefault;
use std::sync::{Mutex, MutexGuard};

use super::jit::Log;
use super::{calls, image};
use crate::abi::pointer::{In, Out};
use crate::mutex::lock;
use crate::runtime::{ByHandle, Error, Handle, LoadError, LoadResult, Result, started};

// The `CUjitInputType`s.
const CUBIN: u32 = 0;
const PTX: u32 = 1;
const FATBIN: u32 = 2;
const NVVM: u32 = 5;

/// The log of each link, which its later calls write to.
fn logs() -> MutexGuard<'static, ByHandle<Log>> {
    static LOGS: Mutex<ByHandle<Log>> =
        Mutex::new(ByHandle::with_hasher(BuildHasherDefault::new()));
    lock(&LOGS)
}

fn report<T>(link: Handle, own: Log, result: LoadResult<T>) -> Result<T> {
    let log = logs().get(&link).copied().unwrap_or_default();
    own.or(log).report("link", result)
}

fn add(link: Handle, kind: u32, images: &[&[u8]], name: &str) -> LoadResult<()> {
    match kind {
        // An image shows what it is, and what a link has made passes for a cubin.
        CUBIN | PTX | FATBIN => started()?.add_to_link(link, images, name),
        ..=NVVM => {
            let why = "the emulator links only PTX and fatbins, and no objects, archives or NVVM; \
                       compile each file with `nvcc -rdc=true -ptx`";
            Err(LoadError(Error::NotSupported, Some(why.into())))
        }
        _ => Err(Error::no_such("CUjitInputType", kind).into()),
    }
}

calls! {
    fn cuLinkCreate | cuLinkCreate_v2(
        count: u32, options: In<u32>, values: Out<usize>, link: Out<Handle>,
    ) {
        let (link, log) = (link.given()?, Log::among(count, options, values)?);
        let handle = started()?.create_link()?;
        logs().insert(handle, log);
        link.set(handle)
    }

    fn cuLinkAddData | cuLinkAddData_v2(
        link: Handle, kind: u32, data: In<c_char>, size: usize, name: In<c_char>,
        count: u32, options: In<u32>, values: Out<usize>,
    ) {
        let name = if name.is_null() { String::new() } else { name.text()? };
        let log = Log::among(count, options, values)?;
        report(link, log, add(link, kind, &image::of_size(data, size)?, &name))
    }

    fn cuLinkAddFile | cuLinkAddFile_v2(
        link: Handle, kind: u32, path: In<c_char>, count: u32, options: In<u32>, values: Out<usize>,
    ) {
        let log = Log::among(count, options, values)?;
        report(link, log, add(link, kind, &[&image::in_file(path)?], &path.text()?))
    }

    fn cuLinkComplete(link: Handle, image: Out<usize>, size: Out<usize>) {
        let linked = report(link, Log::default(), started()?.complete_link(link))?;
        image.set(linked.0)?;
        size.set_if_given(linked.1)
    }

    fn cuLinkDestroy(link: Handle) {
        logs().remove(&link);
        started()?.destroy_link(link)
    }
}
