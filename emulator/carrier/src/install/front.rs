//! A *front* is an empty library that brings the emulator with it, under a name such as `libcublas.so.12`.
//!
//! The loader takes all links to one file for one library. It lists a front under its own name, and
//! so the emulator sees which version the program asked for.

/// The front that the build script has linked, with `PLACEHOLDER` for its SONAME.
const FRONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/front.so"));
const PLACEHOLDER: &[u8] = env!("PLACEHOLDER").as_bytes();

/// The bytes of the front called `name`.
pub fn named(name: &str) -> Vec<u8> {
    let mut bytes = FRONT.to_vec();
    let start = bytes.windows(PLACEHOLDER.len()).position(|text| text == PLACEHOLDER);
    let soname = &mut bytes[start.expect("the build script sets it")..][..PLACEHOLDER.len()];
    soname.fill(0);
    soname[..name.len()].copy_from_slice(name.as_bytes());
    // The same text names the library's version, whose definition also holds a hash of it.
    let [old, new] = [PLACEHOLDER, name.as_bytes()].map(|text| elf_hash(text).to_ne_bytes());
    bytes.as_chunks_mut().0.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
    bytes
}

fn elf_hash(name: &[u8]) -> u32 {
    name.iter().fold(0, |hash, &byte| {
        let hash = (hash << 4).wrapping_add(byte.into());
        (hash ^ (hash >> 24 & 0xf0)) & 0x0fff_ffff
    })
}
