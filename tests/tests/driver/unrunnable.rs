//! A kernel that the emulator cannot run fails alone.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use cudarc::driver::sys::*;

use crate::rig::*;

/// A module with these declarations, a kernel `odd` that has this body, and a harmless one after it.
fn module_with(declarations: &str, body: &str) -> CString {
    let text = format!(
        ".version 8.4 .target sm_90 .address_size 64
        {declarations}
        .visible .entry odd() {{ .reg .b32 %r<8>; .reg .b64 %d; {body} ret; }}
        .visible .entry fine(.param .u64 out) {{
            .reg .b64 %out; ld.param.u64 %out, [out]; st.u32 [%out], 7; ret;
        }}"
    );
    CString::new(text).unwrap()
}

const TEXTURE: &str = "txq.width.b32 %r0, [%d];";

/// The declarations, the body, and the cause.
const CASES: [(&str, &str, &str); 11] = [
    ("", TEXTURE, "PTX line 3: the emulator does not run `txq.width.b32`"),
    (
        "",
        "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};",
        "does not run `mma.sync.aligned.m8n8k128",
    ),
    ("", "fence.proxy.tensormap::generic.release.gpu;", "does not run `fence.proxy.tensormap"),
    (".global .texref image;", "mov.u64 %d, image;", "and no reference such as `image`"),
    (".extern .func absent();", "call absent;", "`absent` is declared but not defined; link the"),
    (".extern .global .u32 far;", "ld.u32 %r0, [far];", "`far` is declared but not defined"),
    (
        ".extern .func deep(); .func near() { call deep; }",
        "call near;",
        "line 2: `deep` is declared",
    ),
    (
        ".extern .func last(); .global .u64 table = last; .global .u64 tables = table;",
        "ld.u64 %d, [tables];",
        "`last` is declared but not defined",
    ),
    (
        ".extern .func cudaLaunchDevice();",
        "call cudaLaunchDevice;",
        "no runtime for kernels to call",
    ),
    (".const .u32 c;", "mov.u32 %r0, c;", "this address has 64 bits in the emulator"),
    (
        ".func lookup() { .reg .b32 %r<2>; .reg .b64 %d; suq.width.b32 %r0, [%d]; }",
        "call lookup;",
        "`suq.",
    ),
];

#[test]
fn the_rest_of_its_module_runs() {
    let said = emulated(&[], || {
        open(0);
        for (declarations, body, _) in CASES {
            let module = get!(cuModuleLoadData(module_with(declarations, body).as_ptr().cast()));
            expect!(INVALID_PTX, cuModuleGetFunction(&mut null_mut(), module, c"odd".as_ptr()));
            let (fine, out) = (get!(cuModuleGetFunction(module, c"fine".as_ptr())), buffer(0));
            ok!(launch_shaped(fine, ([1; 3], [1; 3], 0), DEFAULT, &[out]));
            assert_eq!(download(out)[0], 7);
        }
    });
    said.assert_lines(&["the kernel `odd` cannot run"; CASES.len()]);
    said.assert_lines(&CASES.map(|(.., cause)| cause));
}

#[test]
fn it_is_listed_and_its_launch_says_why_it_fails() {
    let said = emulated(&[], || {
        open(0);
        let image = module_with("", TEXTURE);
        let (image, mut both, mut name) = (image.as_ptr().cast(), [null_mut(); 2], null());
        ok!(cuModuleEnumerateFunctions(both.as_mut_ptr(), 2, get!(cuModuleLoadData(image))));
        ok!(cuFuncGetName(&mut name, both[1]));
        // SAFETY: the name lasts as long as the module.
        assert_eq!(unsafe { CStr::from_ptr(name) }, c"odd");
        expect!(INVALID_PTX, launch_shaped(both[1], ([1; 3], [1; 3], 0), DEFAULT, &[]));

        let library = load_library(image);
        expect!(INVALID_PTX, cuLibraryGetKernel(&mut null_mut(), library, c"odd".as_ptr()));
        ok!(cuLibraryGetKernel(&mut null_mut(), library, c"fine".as_ptr()));
    });
    for call in ["cuLaunchKernel", "cuLibraryGetKernel"] {
        let line = format!("{call} failed: the kernel `odd` cannot run: PTX line 3: the emulator");
        assert!(said.stderr.contains(&line), "{}", said.stderr);
    }
}

#[test]
fn a_mistake_still_refuses_the_whole_module() {
    anywhere(0, || {
        open(0);
        for body in ["frobnicate;", "ld.sideways.u32 %r0, [%d];", "call undeclared;", "add.u32 %d;"]
        {
            let image = module_with("", body);
            expect!(INVALID_PTX, cuModuleLoadData(&mut null_mut(), image.as_ptr().cast()));
        }
    });
}
