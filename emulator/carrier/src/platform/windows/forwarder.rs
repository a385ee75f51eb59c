//! A DLL that has no code, and sends the loader to another one for each function.
//!
//! A copy of the emulator would have a state of its own, so that cuBLAS would not know the driver's
//! memory. The layout is in Microsoft's "PE Format", under "The .edata Section".

use std::error::Error;

use object::LittleEndian;
use object::pe::{self, ImageExportDirectory};
use object::read::pe::PeFile64;
use object::write::pe::{NtHeaders, Writer};

const SECTION_ALIGNMENT: u32 = 0x1000;
const FILE_ALIGNMENT: u32 = 0x200;

/// A DLL with the exports of `library`, whose file is called `stem`.dll.
pub fn to(stem: &str, library: &[u8]) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let library = PeFile64::parse(library)?;
    let exports = library.export_table()?.ok_or("the library exports nothing")?;
    // They are in the sorted order that the loader relies on.
    let names = exports.name_iter().map(|(name, _)| exports.name_from_pointer(name));
    // The only section comes right after the page of the headers.
    let section = export_section(stem, &names.collect::<Result<Vec<_>, _>>()?, SECTION_ALIGNMENT);

    let mut bytes = Vec::new();
    let mut writer = Writer::new(true, SECTION_ALIGNMENT, FILE_ALIGNMENT, &mut bytes);
    writer.reserve_dos_header_and_stub();
    writer.reserve_nt_headers(pe::IMAGE_NUMBEROF_DIRECTORY_ENTRIES);
    writer.reserve_section_headers(1);
    let range = writer.reserve_edata_section(section.len().try_into()?);
    assert_eq!(range.virtual_address, SECTION_ALIGNMENT);
    writer.write_dos_header_and_stub()?;
    writer.write_nt_headers(headers(library.nt_headers().file_header.machine.get(LittleEndian)));
    writer.write_section_headers();
    writer.write_section(range.file_offset, &section);
    Ok(bytes)
}

/// A directory, three tables and their texts, to be loaded at `start`. An export whose address lies
/// within this section is a text, `LIBRARY.NAME`, which says where it really is.
fn export_section(stem: &str, names: &[&[u8]], start: u32) -> Vec<u8> {
    let count = names.len() as u32;
    let addresses_at = start + size_of::<ImageExportDirectory>() as u32;
    let names_at = addresses_at + 4 * count;
    let ordinals_at = names_at + 4 * count;
    let texts_at = ordinals_at + 2 * count;

    let mut texts = b"forwarder.dll\0".to_vec();
    let (mut addresses, mut name_pointers) = (Vec::new(), Vec::new());
    for name in names {
        let text_at = texts_at + texts.len() as u32;
        texts.extend([stem.as_bytes(), b".", name, b"\0"].concat());
        addresses.push(text_at);
        name_pointers.push(text_at + stem.len() as u32 + 1);
    }

    // After the flags, the time and the version come the DLL's name and its first ordinal.
    let directory = [0, 0, 0, texts_at, 1, count, count, addresses_at, names_at, ordinals_at];
    let words = directory.into_iter().chain(addresses).chain(name_pointers);
    let ordinals = (0..count as u16).flat_map(u16::to_le_bytes);
    words.flat_map(u32::to_le_bytes).chain(ordinals).chain(texts).collect()
}

/// What a linker writes by default for a 64-bit DLL that has no entry point.
fn headers(machine: pe::Machine) -> NtHeaders {
    NtHeaders {
        machine,
        time_date_stamp: 0,
        characteristics: pe::IMAGE_FILE_EXECUTABLE_IMAGE
            | pe::IMAGE_FILE_LARGE_ADDRESS_AWARE
            | pe::IMAGE_FILE_DLL,
        major_linker_version: 14,
        minor_linker_version: 0,
        address_of_entry_point: 0,
        image_base: 0x1_8000_0000,
        major_operating_system_version: 6,
        minor_operating_system_version: 2,
        major_image_version: 0,
        minor_image_version: 0,
        major_subsystem_version: 6,
        minor_subsystem_version: 2,
        subsystem: pe::IMAGE_SUBSYSTEM_WINDOWS_CUI,
        dll_characteristics: pe::IMAGE_DLLCHARACTERISTICS_HIGH_ENTROPY_VA
            | pe::IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE
            | pe::IMAGE_DLLCHARACTERISTICS_NX_COMPAT,
        size_of_stack_reserve: 1 << 20,
        size_of_stack_commit: 1 << 12,
        size_of_heap_reserve: 1 << 20,
        size_of_heap_commit: 1 << 12,
    }
}
