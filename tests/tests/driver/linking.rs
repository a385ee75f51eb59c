//! `cuLink*`: one module from PTX that was compiled in parts.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use cudarc::driver::sys::CUjit_option::*;
use cudarc::driver::sys::CUjitInputType::*;
use cudarc::driver::sys::CUresult::CUDA_SUCCESS;
use cudarc::driver::sys::*;

use crate::fatbins;
use crate::rig::*;

/// The kernel `run` stores what `answer()` gives.
const CALLER: &str = ".extern .func (.param .b32 r) answer();
    .visible .entry run(.param .u64 out) {
        .reg .b32 %v; .reg .b64 %out; .param .b32 r;
        call (r), answer, (); ld.param.b32 %v, [r];
        ld.param.u64 %out, [out]; st.u32 [%out], %v;
    }";

/// A function that runs `body`, and gives `%v`.
fn function(linkage: &str, name: &str, body: &str) -> String {
    let end = "st.param.b32 [r], %v; ret;";
    format!("{linkage} .func (.param .b32 r) {name}() {{ .reg .b32 %v; {body} {end} }}\n")
}

/// Adds what the function `name` gives to `%v`.
fn add(name: &str) -> String {
    let call = format!("call (p), {name}, (); ld.param.b32 %w, [p]; add.u32 %v, %v, %w;");
    format!("{{ .reg .b32 %w; .param .b32 p; {call} }}")
}

fn answer(linkage: &str, value: u32) -> String {
    function(linkage, "answer", &format!("mov.u32 %v, {value};"))
}

/// The linked image, or else the error log. The inputs are called `a.ptx`, `b.ptx` and so on.
fn link(inputs: &[&str]) -> Result<Vec<u8>, String> {
    let (mut log, mut link) = ([0_u8; 1000], null_mut());
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values = [log.as_mut_ptr().cast(), log.len() as _];
    ok!(cuLinkCreate_v2(2, options.as_mut_ptr(), values.as_mut_ptr(), &mut link));
    let are_added = inputs.iter().zip('a'..).all(|(input, letter)| {
        let text = format!(".version 8.4 .target sm_75 .address_size 64\n{input}\0");
        let name = CString::new(format!("{letter}.ptx")).unwrap();
        let (data, size, name) = (text.as_ptr() as _, text.len(), name.as_ptr());
        // SAFETY: the text has that size, and there are no options.
        CUDA_SUCCESS
            == unsafe {
                cuLinkAddData_v2(
                    link,
                    CU_JIT_INPUT_PTX,
                    data,
                    size,
                    name,
                    0,
                    null_mut(),
                    null_mut(),
                )
            }
    });
    let (mut image, mut size) = (null_mut(), 0);
    // SAFETY: the image has that size, and lasts as long as the link.
    let image = unsafe {
        (are_added && cuLinkComplete(link, &mut image, &mut size) == CUDA_SUCCESS)
            .then(|| std::slice::from_raw_parts(image.cast::<u8>(), size).to_vec())
    };
    ok!(cuLinkDestroy(link));
    image.ok_or_else(|| CStr::from_bytes_until_nul(&log).unwrap().to_string_lossy().into())
}

fn load(inputs: &[&str]) -> CUmodule {
    get!(cuModuleLoadData(link(inputs).unwrap().as_ptr().cast()))
}

/// What one thread of the module's kernel stores.
fn result(module: CUmodule, name: &CStr) -> i32 {
    let (kernel, out) = (get!(cuModuleGetFunction(module, name.as_ptr())), buffer(0));
    ok!(launch_shaped(kernel, ([1; 3], [1; 3], 0), DEFAULT, &[out]));
    download(out)[0]
}

fn run(inputs: &[&str]) -> i32 {
    result(load(inputs), c"run")
}

#[test]
fn inputs_use_each_others_functions_and_variables_in_any_order() {
    anywhere(0, || {
        open(0);
        let sum = ".reg .b32 %c; ld.global.u32 %v, [table+4]; ld.const.u32 %c, [base];
            add.u32 %v, %v, %c;";
        let middle = ".extern .global .u32 table[]; .extern .const .u32 base;".to_owned()
            + &function(".visible", "answer", sum);
        let data = ".visible .global .u32 table[2] = {1, 2}; .visible .const .u32 base = 40;";
        assert_eq!(run(&[CALLER, &middle, data]), 42);

        let (module, mut size) = (load(&[data, &middle, CALLER]), 0);
        let table = get!(cuModuleGetGlobal_v2(&mut size, module, c"table".as_ptr()));
        ok!(cuMemsetD32_v2(table, 60, 2));
        assert_eq!((result(module, c"run"), size), (100, 8));
    });
}

#[test]
fn a_name_without_linkage_is_private_to_its_input() {
    anywhere(0, || {
        open(0);
        // Each input has a `secret` and a `helper`, and `public` gives the first of those.
        let part = |linkage: &str, secret: u32, public: &str, more: &str| {
            format!("{linkage} .global .u32 secret = {secret};")
                + &function(linkage, "helper", "ld.global.u32 %v, [secret];")
                + &function(".visible", public, &format!("mov.u32 %v, 0; {} {more}", add("helper")))
        };
        let first = ".extern .func (.param .b32 r) second(); .extern .func (.param .b32 r) third();"
            .to_owned()
            + &part("", 100, "answer", &(add("second") + &add("third")));
        for linkage in ["", ".visible"] {
            let (second, third) = (part("", 20, "second", ""), part(linkage, 3, "third", ""));
            assert_eq!(run(&[CALLER, &first, &second, &third]), 123);
        }
        assert!(link(&[CALLER, &answer("", 1)]).unwrap_err().contains("answer"));
    });
}

#[test]
fn a_weak_definition_gives_way_to_a_strong_one() {
    anywhere(0, || {
        open(0);
        let (weak, strong) = (&*answer(".weak", 1), &*answer(".visible", 2));
        assert_eq!(run(&[CALLER, weak, weak]), 1);
        assert_eq!(run(&[CALLER, weak, strong]), 2);
        assert_eq!(run(&[strong, weak, CALLER]), 2);

        let reader = ".weak .global .u32 x = 3;".to_owned()
            + &function(".visible", "answer", "ld.global.u32 %v, [x];");
        assert_eq!(run(&[CALLER, &reader, ".visible .global .u32 x = 4;"]), 4);
    });
}

#[test]
fn the_largest_common_variable_is_kept() {
    anywhere(0, || {
        open(0);
        let [small, large] = [2, 8].map(|len| format!(".common .global .u32 x[{len}];"));
        let user = small.clone() + &function(".visible", "answer", "ld.global.u32 %v, [x];");
        let (module, mut size) = (load(&[CALLER, &user, &large, &small]), 0);
        ok!(cuModuleGetGlobal_v2(null_mut(), &mut size, module, c"x".as_ptr()));
        assert_eq!(size, 32);
    });
}

/// Inputs that do not link, a word of any driver's log, and the emulator's whole log.
fn mistakes() -> [(Vec<String>, &'static str, &'static str); 5] {
    let with_caller =
        |others: &[&str]| Vec::from_iter([CALLER].iter().chain(others).map(|it| it.to_string()));
    let strong = &*answer(".visible", 1);
    let reader = ".extern .global .u32 wide;".to_owned()
        + &function(".visible", "answer", "ld.global.u32 %v, [wide];");
    [
        (
            with_caller(&[]),
            "answer",
            "PTX line 5 of `a.ptx`: `answer` is declared but not defined; link the code that defines it",
        ),
        (
            with_caller(&[strong, strong]),
            "answer",
            "PTX line 2 of `c.ptx`: `answer` has been defined already, at line 2 of `b.ptx`",
        ),
        (
            with_caller(&[&strong.replace("answer()", "answer(.param .b32 x)")]),
            "answer",
            "PTX line 2 of `a.ptx`: `answer` differs in type or size from its definition at line 2 of `b.ptx`",
        ),
        (
            with_caller(&[&reader, ".visible .global .u64 wide;"]),
            "wide",
            "PTX line 2 of `b.ptx`: `wide` differs in type or size from its definition at line 2 of `c.ptx`",
        ),
        (
            with_caller(&[&function(".visible", "answer", "\nfrobnicate;")]),
            "frobnicate",
            "PTX line 3 of `b.ptx`: the emulator does not run `frobnicate`",
        ),
    ]
}

fn log_of(inputs: &[String]) -> String {
    link(&Vec::from_iter(inputs.iter().map(String::as_str))).unwrap_err()
}

#[test]
fn inputs_that_do_not_fit_together_are_refused() {
    anywhere(0, || {
        open(0);
        for (inputs, word, _) in mistakes() {
            assert!(log_of(&inputs).contains(word), "{inputs:?}");
        }
    });
}

#[test]
fn a_refusal_names_the_input_and_the_line() {
    let said = emulated(&[], || {
        open(0);
        for (inputs, _, log) in mistakes() {
            assert_eq!(log_of(&inputs), log);
        }
    });
    let lines = mistakes().map(|(.., log)| format!("emulator: cannot link: {log}\n"));
    assert_eq!(said.stderr, lines.concat());
}

#[test]
fn a_finding_has_the_source_lines_of_each_input() {
    let said = emulated(&[], || {
        open(0);
        // Both inputs call their source file number 1.
        let caller = ".file 1 \"caller.cu\"\n .extern .func store(.param .b64 p);
            .visible .entry run(.param .u64 out) {
                .reg .b32 %v; .reg .b64 %out; .param .b64 p;
                .loc 1 11 0\n ld.param.u64 %out, [out]; ld.u32 %v, [%out];
                st.param.b64 [p], %out; call store, (p);
            }";
        let callee = ".file 1 \"callee.cu\"\n .visible .func store(.param .b64 p) {
                .reg .b32 %t; .reg .b64 %p; .reg .pred %others;
                .loc 1 22 0\n ld.param.u64 %p, [p]; mov.u32 %t, %tid.x; setp.ne.u32 %others, %t, 0;
                @!%others st.u32 [%p], 1; ret;
            }";
        let kernel = get!(cuModuleGetFunction(load(&[caller, callee]), c"run".as_ptr()));
        launch(kernel, DEFAULT, &[buffer(0)]);
        ok!(cuCtxSynchronize());
    });
    for words in ["data race", "caller.cu:11", "callee.cu:22"] {
        assert!(said.stderr.contains(words), "{}", said.stderr);
    }
}

#[test]
fn files_and_fatbins_can_be_linked_and_the_image_is_a_library_too() {
    anywhere(0, || {
        open(0);
        let (mut link, mut image) = (null_mut(), null_mut());
        ok!(cuLinkCreate_v2(0, null_mut(), null_mut(), &mut link));
        for path in ["caller", "callee"].map(fatbins::path) {
            ok!(cuLinkAddFile_v2(link, CU_JIT_INPUT_FATBINARY, path.as_ptr(), 0, 0 as _, 0 as _));
        }
        ok!(cuLinkComplete(link, &mut image, &mut 0));
        let library = load_library(image);
        assert_eq!(result(get!(cuLibraryGetModule(library)), c"run"), 42);
        ok!(cuLinkDestroy(link));
    });
}

#[test]
fn a_program_built_with_rdc_is_linked_as_it_loads() {
    emulated(&[], || {
        open(0);
        let empty = [0x0010_0001_BA55_ED50_u64, 0];
        let [caller, callee, runtime] = ["caller", "callee", "too_new"].map(fatbins::fatbin);
        let parts = [caller.as_ptr(), callee.as_ptr(), runtime.as_ptr(), null_mut()];
        let wrapper =
            fatbins::Wrapper(0x4662_43B1, 2, empty.as_ptr().cast(), parts.as_ptr().cast());
        assert_eq!(result(wrapper.load(), c"run"), 42);
    });
}
