//! The emulator's driver, as a program sees it through cudarc.
//!
//! Each test runs again in a process of its own, on the emulator. With `WORKBOOK_DEVICE=gpu`, those
//! that hold on any device run on the GPU instead, which shows that they expect the right things.

#[macro_use]
mod rig;

mod algorithms;
mod contexts;
mod environment;
mod fatbins;
mod findings;
mod graphs;
#[cfg(target_os = "linux")]
mod growth;
mod hazards;
mod kernels;
mod libraries;
mod library_kernels;
mod linking;
mod lookup;
mod memory;
mod ordering;
mod pointers;
mod refusals;
mod regions;
mod streams;
mod tensor_maps;
mod textures;
mod unrunnable;
mod waits;

tests::ignored_off_linux!(growth);
