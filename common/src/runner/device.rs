//! Finding out whether there is a GPU that the lessons can use.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
};
use cudarc::driver::{DriverError, result, sys};
use emulator::install;
use emulator::settings::{self, Settings};

/// The oldest driver that can load the workbook's PTX, as 1000 × major + 10 × minor.
const OLDEST_DRIVER: i32 = 12_040;

/// The compute capability that most kernels are compiled for.
const OLDEST_GPU: (i32, i32) = (7, 5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Gpu,
    Emulator,
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Emulator => "emulator",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Gpu, Self::Emulator].into_iter().find(|backend| backend.name() == name)
    }
}

/// How many GPUs there are, or why none is usable.
pub fn count_gpus() -> Result<usize, String> {
    if install::is_attached() {
        return Err("the emulator is first on the loader path".into());
    }
    // cudarc panics on a missing library or symbol, so both are looked for before any call.
    // SAFETY: loading the driver runs only its own initialisers.
    if !unsafe { sys::is_culib_present() } {
        return Err("no NVIDIA driver was found".into());
    }
    for symbol in ["cuDriverGetVersion", "cuInit"] {
        // SAFETY: the library is there, and the symbol is not used.
        if unsafe { sys::culib().get::<*const ()>(symbol) }.is_err() {
            return Err(format!("the libcuda that was found has no {symbol}"));
        }
    }
    ask_driver().unwrap_or_else(|DriverError(code)| {
        Err(match code {
            sys::CUresult::CUDA_ERROR_STUB_LIBRARY => "libcuda is only the toolkit's stub".into(),
            sys::CUresult::CUDA_ERROR_NO_DEVICE => NO_DEVICE.into(),
            _ => format!("the NVIDIA driver does not start ({code:?})"),
        })
    })
}

const NO_DEVICE: &str = "the NVIDIA driver sees no device";

fn ask_driver() -> Result<Result<usize, String>, DriverError> {
    result::init()?;
    let mut version = 0;
    // SAFETY: the call writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    if version < OLDEST_DRIVER {
        let [found, needed] =
            [version, OLDEST_DRIVER].map(|code| format!("{}.{}", code / 1000, code % 1000 / 10));
        return Ok(Err(format!("the NVIDIA driver is for CUDA {found}, and {needed} is needed")));
    }
    let count = result::device::get_count()?;
    if count < 1 {
        return Ok(Err(NO_DEVICE.into()));
    }

    let device = result::device::get(0)?;
    let name = result::device::get_name(device)?;
    // SAFETY: `device` came from the driver.
    let attribute = |which| unsafe { result::device::get_attribute(device, which) };
    let major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    Ok(if name.contains("Emulated") {
        Err("the libcuda that was found is the emulator".into())
    } else if (major, minor) < OLDEST_GPU {
        let (needed_major, needed_minor) = OLDEST_GPU;
        Err(format!(
            "the {name} has compute capability {major}.{minor}, \
             and {needed_major}.{needed_minor} is needed"
        ))
    } else {
        Ok(count as usize)
    })
}

/// Makes `command` run on the emulator, and report to `reports` as well as to the user's files.
pub fn emulate(command: &mut Command, reports: &[&Path]) -> io::Result<()> {
    let inherited = Settings::from_env().map_err(io::Error::other)?.reports;
    let reports = inherited.into_iter().chain(reports.iter().map(PathBuf::from));
    command.env(settings::REPORT, join(reports)?);
    // The roots only help findings to quote their lines, so one that cannot be listed is no error.
    if let Ok(roots) = join(source_roots()) {
        command.env(settings::SOURCES, roots);
    }
    install::attach(command)
}

/// The folders that the file names in PTX may be relative to.
pub fn source_roots() -> Vec<PathBuf> {
    let repository = Path::new(kernels::FOLDER).parent().map(PathBuf::from);
    let bundle = env::current_exe().ok().and_then(|exe| exe.parent().map(PathBuf::from));
    let chosen = Settings::from_env().unwrap_or_default().sources;
    chosen.into_iter().chain(bundle).chain(repository).collect()
}

fn join(paths: impl IntoIterator<Item = PathBuf>) -> io::Result<OsString> {
    env::join_paths(paths).map_err(io::Error::other)
}
