//! Stands for `cargo.exe` and `rustc.exe` under Wine, and runs Linux's program of the same name.

use std::error::Error;
use std::ffi::{CString, c_char};
use std::{env, fs, io, process, ptr};

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn __wine_unix_spawnvp(arguments: *const *const c_char, wait: i32) -> i32;
}

/// Wine's pipes are not Linux's, so the output goes through files.
const SCRIPT: &str = r#"cd "$1" && shift && "$@" >"$0.out" 2>"$0.err""#;

fn main() -> Result<(), Box<dyn Error>> {
    let drive_c = format!("{}/drive_c/", env::var("WINEPREFIX")?);
    let for_linux =
        |word: String| word.replace('\\', "/").replace("Z:/", "/").replace("C:/", &drive_c);
    let log = env::temp_dir().join(format!("bridge-{}", process::id()));
    let paths = [log.clone(), env::current_dir()?].map(|path| path.display().to_string());
    let bootstrap = format!("RUSTC_BOOTSTRAP={}", env::var("RUSTC_BOOTSTRAP").unwrap_or_default());
    let program = env::current_exe()?.with_extension("").display().to_string();

    let mut words = Vec::from(["/bin/sh", "-c", SCRIPT].map(String::from));
    words.extend(paths.into_iter().chain(["env".into()]));
    words.extend(env::var_os("RUSTC_BOOTSTRAP").map(|_| bootstrap));
    // On Windows, rustc builds for Windows unless it is told otherwise.
    let lacks_target =
        program.ends_with("rustc") && !env::args().any(|it| it.starts_with("--target"));
    words.extend([program].into_iter().chain(env::args().skip(1)));
    words.extend(lacks_target.then(|| "--target=x86_64-pc-windows-gnu".into()));
    let words: Result<Vec<_>, _> = words.into_iter().map(for_linux).map(CString::new).collect();
    let words = words?;
    let pointers = Vec::from_iter(words.iter().map(|word| word.as_ptr()).chain([ptr::null()]));
    // SAFETY: the list holds C strings, and ends with null.
    let status = unsafe { __wine_unix_spawnvp(pointers.as_ptr(), 1) };

    io::copy(&mut fs::File::open(log.with_extension("out"))?, &mut io::stdout())?;
    io::copy(&mut fs::File::open(log.with_extension("err"))?, &mut io::stderr())?;
    process::exit(status)
}
