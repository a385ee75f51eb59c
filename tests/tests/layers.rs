//! Holds `common` and the emulator to their layers, and all calls of the operating system to one module.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use xtask::{file_names, root};

/// Each file in `folder`, named from there, and its code without the comments.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let (folder, mut sources) = (root().join(folder), Vec::new());
    let mut paths = vec![folder.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(file_names(&path).unwrap().iter().map(|name| path.join(name)));
        } else if path.extension() == Some("rs".as_ref()) {
            let text = fs::read_to_string(&path).unwrap();
            let code = Vec::from_iter(text.lines().filter_map(|line| line.split("//").next()));
            sources.push((path.strip_prefix(&folder).unwrap().into(), code.join("\n")));
        }
    }
    assert!(!sources.is_empty());
    sources
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names that follow `prefix`, as in `crate::a::b` or `crate::{a, b::c};`.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let names = code.split(prefix).skip(1).flat_map(|rest| match rest.chars().next() {
        Some('{') => Vec::from_iter(words(rest.split(';').next().unwrap())),
        Some('*') => Vec::new(),
        _ => Vec::from_iter(words(rest).next()),
    });
    names.collect()
}

#[test]
fn no_module_of_common_imports_a_higher_one() {
    check_layers("common/src", &["platform", "device", "kernel", "lab", "runner"]);
}

#[test]
fn no_module_of_the_engine_imports_a_higher_one() {
    let order = ["ptx", "isa", "program", "link", "state", "observe", "run", "module", "tests"];
    check_layers("emulator/engine/src", &order);
}

#[test]
fn no_module_of_the_command_imports_a_higher_one() {
    check_layers("emulator/cli/src", &["platform", "home", "runner", "emulate", "new"]);
}

#[test]
fn no_module_of_the_driver_imports_a_higher_one() {
    check_layers("emulator/driver/src", &["platform", "host", "runtime", "libraries", "abi"]);
}

/// The layers are the order in which `lib.rs` declares its modules. That has to agree with the
/// `main` ones, of which the last is the highest. Tests may import anything.
fn check_layers(folder: &str, main: &[&str]) {
    let sources = sources(folder)
        .into_iter()
        .filter(|(file, _)| !file.ends_with("tests.rs") && file != "main.rs");
    let (lib, modules): (Vec<_>, Vec<_>) =
        sources.partition(|(file, _)| file.as_os_str() == "lib.rs");
    let mut layers: HashMap<&str, usize> =
        names_after("mod ", &lib[0].1).into_iter().zip(0..).collect();
    let order = Vec::from_iter(main.iter().map(|module| layers[module]));
    assert!(order.is_sorted() && layers.values().max() == order.last());
    // What `lib.rs` exports again is in the layer of the module that it comes from.
    for export in lib[0].1.split("pub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let layer = names.next().and_then(|module| layers.get(module)).copied().unwrap_or(0);
        names.for_each(|name| _ = layers.entry(name).or_insert(layer));
    }

    for (file, code) in &modules {
        let own = layers[words(file.to_str().unwrap()).next().unwrap()];
        let code = code.split("\nmod tests {").next().unwrap();
        let way_out = "super::".repeat(file.iter().count() - usize::from(file.ends_with("mod.rs")));
        for name in [names_after("crate::", code), names_after(&way_out, code)].concat() {
            let is_higher = layers.get(name).is_some_and(|&layer| layer > own);
            assert!(!is_higher, "{} imports `{name}` from a higher layer", file.display());
        }
    }
}

#[test]
fn only_the_platform_module_calls_the_operating_system() {
    const CRATES: &[&str] = &[
        "common",
        "common/algorithms",
        "common/figures",
        "common/launch",
        "common/regions",
        "common/tensors",
        "emulator/carrier",
        "emulator/cli",
        "emulator/driver",
        "emulator/report",
        "emulator/runtime",
        "emulator/testing",
        "kernels",
        "kernels/compiler",
        "kernels/gpu",
        "xtask",
        "xtask/grader",
        "xtask/judge",
        "xtask/pages",
    ];
    const CALLS: [&str; 6] =
        ["libc::", "os::unix", "os::fd", "\"/proc", "os::windows", "windows_sys"];
    for folder in CRATES.iter().map(|name| format!("{name}/src")) {
        for (file, code) in sources(&folder) {
            let call = CALLS.iter().find(|call| code.contains(*call));
            let is_platform = file.with_extension("").starts_with("platform");
            assert!(is_platform || call.is_none(), "{folder}/{} uses {call:?}", file.display());
        }
    }
}

/// A checkout on Windows has no symbolic links, and a package can hold no file from outside it.
#[test]
fn the_copies_of_files_are_current() {
    for (original, copy) in [
        ("LICENSE", "emulator/cli/starter/both/support/LICENSE"),
        ("emulator/report/src/counters.rs", "emulator/testing/src/counters.rs"),
    ] {
        let [wanted, found] = [original, copy].map(|file| fs::read(root().join(file)).unwrap());
        assert!(wanted == found, "copy {original} to {copy}");
    }
}
