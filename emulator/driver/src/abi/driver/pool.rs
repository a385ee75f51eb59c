//! Stream-ordered allocation and memory pools.

use super::{Location, calls, lacking, require};
use crate::abi::pointer::{In, Out};
use crate::runtime::{Error, Handle, PoolAttribute, Result, started};

const PINNED: u32 = 1;
const MANAGED: u32 = 2;
const READ: u32 = 1;
const READ_WRITE: u32 = 3;

/// The start of `CUmemPoolProps`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Properties {
    allocation_type: u32,
    handle_types: u32,
    location: Location,
    security: usize,
    max_size: usize,
}

/// `CUmemAccessDesc`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Grant {
    location: Location,
    flags: u32,
}

/// A pool reserves just what it uses, so those attributes come to the same.
fn attribute(number: u32) -> Result<PoolAttribute> {
    match number {
        1..=3 => Ok(PoolAttribute::ReusePolicy(number as usize - 1)),
        4 => Ok(PoolAttribute::ReleaseThreshold),
        5 | 7 => Ok(PoolAttribute::Used),
        6 | 8 => Ok(PoolAttribute::MostUsed),
        _ => Err(Error::no_such("CUmemPool_attribute", number)),
    }
}

calls! {
    #[also(ptsz)]
    fn cuMemAllocAsync(address: Out<u64>, size: usize, stream: Handle) {
        address.given()?.set(started()?.allocate_in_stream(size, None, stream)?)
    }

    #[also(ptsz)]
    fn cuMemAllocFromPoolAsync(address: Out<u64>, size: usize, pool: Handle, stream: Handle) {
        address.given()?.set(started()?.allocate_in_stream(size, Some(pool), stream)?)
    }

    #[also(ptsz)]
    fn cuMemFreeAsync(address: u64, stream: Handle) {
        started()?.free_in_stream(address, stream)
    }

    fn cuDeviceGetDefaultMemPool(pool: Out<Handle>, device: i32) {
        let runtime = started()?;
        pool.set(runtime.default_pool(runtime.device(device)?))
    }

    fn cuDeviceGetMemPool(pool: Out<Handle>, device: i32) {
        let runtime = started()?;
        pool.set(runtime.current_pool(runtime.device(device)?))
    }

    fn cuDeviceSetMemPool(device: i32, pool: Handle) {
        let runtime = started()?;
        runtime.set_current_pool(runtime.device(device)?, pool)
    }

    fn cuMemPoolCreate(pool: Out<Handle>, properties: In<Properties>) {
        let Properties { allocation_type, handle_types, location, max_size, .. } =
            properties.get()?;
        if allocation_type == MANAGED {
            return lacking("a pool of managed memory");
        }
        require(allocation_type == PINNED, "set `allocType` to `CU_MEM_ALLOCATION_TYPE_PINNED`")?;
        if handle_types != 0 || location.kind > Location::DEVICE {
            return lacking("a memory pool on the host or shared with other processes");
        }
        pool.given()?.set(started()?.create_pool(location.device()?, max_size))
    }

    fn cuMemPoolDestroy(pool: Handle) {
        started()?.destroy_pool(pool)
    }

    fn cuMemPoolTrimTo(pool: Handle, _bytes_to_keep: usize) {
        started()?.pool_attribute(pool, PoolAttribute::Used).map(drop)
    }

    fn cuMemPoolGetAttribute(pool: Handle, number: u32, value: Out<u64>) {
        let attribute = attribute(number)?;
        let found = started()?.pool_attribute(pool, attribute)?;
        match attribute {
            PoolAttribute::ReusePolicy(_) => value.cast().set(found as u32),
            _ => value.set(found),
        }
    }

    fn cuMemPoolSetAttribute(pool: Handle, number: u32, value: In<u64>) {
        let attribute = attribute(number)?;
        let value = match attribute {
            PoolAttribute::ReusePolicy(_) => value.cast::<u32>().get()?.into(),
            _ => value.get()?,
        };
        started()?.set_pool_attribute(pool, attribute, value)
    }

    fn cuMemPoolGetAccess(flags: Out<u32>, pool: Handle, location: In<Location>) {
        let is_admitted = started()?.pool_admits(pool, location.get()?.device()?)?;
        flags.set(if is_admitted { READ_WRITE } else { 0 })
    }

    fn cuMemPoolSetAccess(pool: Handle, grants: In<Grant>, count: usize) {
        grants.slice(count)?.iter().try_for_each(|grant| {
            let why = "a device gets all access to a pool or none; give PROT_READWRITE or PROT_NONE";
            Error::NotSupported.require(grant.flags != READ, why)?;
            require(matches!(grant.flags, 0 | READ_WRITE), why)?;
            started()?.set_pool_access(pool, grant.location.device()?, grant.flags != 0)
        })
    }
}
