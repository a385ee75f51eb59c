//! Finding out whether there is a GPU that the lessons can use, and if not, what would give one.

use std::env;
use std::fmt::{self, Display};
use std::path::PathBuf;

use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
};
use cudarc::driver::sys::CUresult::{CUDA_ERROR_NO_DEVICE, CUDA_ERROR_STUB_LIBRARY};
use cudarc::driver::{DriverError, result, sys};
use emulator::install;

use super::library;
use crate::platform::{LOADER_PATH, NotLoaded};

/// The oldest driver that has every call of our bindings and can load the workbook's PTX.
const OLDEST_DRIVER: Version = Version(12, 4);

/// The compute capability that most kernels are compiled for.
const OLDEST_GPU: Version = Version(7, 5);

/// The variable that names a folder to try when the loader finds no driver, and its default.
const FOLDER_VARIABLE: &str = "WORKBOOK_DRIVER_FOLDER";
const WSL_FOLDER: &str = "/usr/lib/wsl/lib";

/// A version of CUDA, or a compute capability.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Version(i32, i32);

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// A driver that has started.
pub struct Driver {
    /// Where the loader found it.
    pub path: PathBuf,
    /// The newest CUDA that it supports.
    pub version: Version,
    /// There is at least one.
    pub gpus: Vec<Gpu>,
}

/// One of a driver's devices.
pub struct Gpu {
    /// Such as "NVIDIA H100".
    pub name: String,
    /// Its compute capability.
    pub capability: Version,
    /// The size of its memory.
    pub bytes: usize,
}

/// Why the lessons cannot use a GPU.
pub struct Unusable {
    /// What is wrong.
    pub cause: String,
    /// What to do about it, as a command.
    pub cure: String,
    /// If no driver loads, further lines that say where it was looked for.
    pub places: String,
}

fn unusable<T>(cause: impl Display, cure: impl Display) -> Result<T, Unusable> {
    Err(Unusable { cause: cause.to_string(), cure: cure.to_string(), places: String::new() })
}

impl Driver {
    /// Loads and starts the driver that cudarc would.
    pub fn find() -> Result<Self, Unusable> {
        if install::is_attached() {
            return unusable("the emulator is first on the loader path", "run the lesson directly");
        }
        let path = load().map_err(|why| {
            let cause = match why {
                NotLoaded::Absent => "no NVIDIA driver was found".into(),
                NotLoaded::Refused(said) => format!("the NVIDIA driver does not load ({said})"),
            };
            Unusable { cause, cure: or_in_wsl(GET_DRIVER).into(), places: places() }
        })?;
        let file = path.display().to_string();
        let shun = &format!("take its folder out of {LOADER_PATH}");
        // SAFETY: the library is there, and the symbol is not used.
        let lacks = |symbol: &&str| unsafe { sys::culib().get::<*const ()>(*symbol) }.is_err();
        if ["cuDriverGetVersion", "cuInit"].iter().any(lacks) {
            return unusable(format_args!("{file} is no CUDA driver"), shun);
        }
        Self::start(path).unwrap_or_else(|DriverError(code)| match code {
            CUDA_ERROR_STUB_LIBRARY => {
                unusable(format_args!("{file} is only the toolkit's stub"), shun)
            }
            CUDA_ERROR_NO_DEVICE => match env::var_os("CUDA_VISIBLE_DEVICES") {
                Some(list) => unusable(
                    format_args!("CUDA_VISIBLE_DEVICES={list:?} leaves no device"),
                    "unset that variable",
                ),
                None => unusable("the NVIDIA driver sees no device", or_in_wsl(ASK_SMI)),
            },
            _ => unusable(
                format_args!("the NVIDIA driver does not start ({code:?})"),
                or_in_wsl(ASK_SMI),
            ),
        })
    }

    fn start(path: PathBuf) -> Result<Result<Self, Unusable>, DriverError> {
        let version = version()?;
        if version < OLDEST_DRIVER {
            return Ok(unusable(
                format_args!(
                    "the NVIDIA driver is for CUDA {version}, and {OLDEST_DRIVER} is needed"
                ),
                "update the driver to release 550 or later",
            ));
        }
        result::init()?;
        let gpus =
            (0..result::device::get_count()?).map(Gpu::ask).collect::<Result<Vec<_>, _>>()?;
        if gpus.is_empty() {
            return Err(DriverError(CUDA_ERROR_NO_DEVICE));
        }
        Ok(Ok(Self { path, version, gpus }))
    }

    /// How many GPUs there are, if the first one can run the lessons.
    pub fn usable_gpus(&self) -> Result<usize, Unusable> {
        let Gpu { name, capability, .. } = &self.gpus[0];
        if name.contains("Emulated") {
            unusable(format_args!("{} is the emulator", self.path.display()), "remove that file")
        } else if *capability < OLDEST_GPU {
            unusable(
                format_args!(
                    "the {name} has compute capability {capability}, and {OLDEST_GPU} is needed"
                ),
                "choose a newer one with CUDA_VISIBLE_DEVICES",
            )
        } else {
            Ok(self.gpus.len())
        }
    }
}

impl Gpu {
    fn ask(ordinal: i32) -> Result<Self, DriverError> {
        let device = result::device::get(ordinal)?;
        // SAFETY: `device` came from the driver.
        let attribute = |which| unsafe { result::device::get_attribute(device, which) };
        Ok(Self {
            name: result::device::get_name(device)?,
            capability: Version(
                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            ),
            // SAFETY: likewise.
            bytes: unsafe { result::device::total_mem(device) }?,
        })
    }
}

/// Loads the driver for cudarc, and gives its path. Each process has to do this for itself.
pub fn load() -> Result<PathBuf, NotLoaded> {
    let by_name = || library::load_as_cudarc_does("cuda");
    by_name().or_else(|why| match library::load_first(last_resort().into_iter()) {
        // Once a library is loaded, the loader knows it by the name that it gives itself.
        Ok(_) => by_name(),
        Err(NotLoaded::Absent) => Err(why),
        Err(refusal) => Err(refusal),
    })
}

/// WSL brings Windows' driver, but not every distribution tells its loader where that is.
fn last_resort() -> Option<PathBuf> {
    let folder = env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty());
    let folder = PathBuf::from(folder.unwrap_or(WSL_FOLDER.into()));
    cfg!(target_os = "linux").then(|| folder.join("libcuda.so.1"))
}

fn places() -> String {
    let folders = install::loader_path().into_iter().map(|folder| folder.display().to_string());
    let places = folders
        .chain(["the system's library folders".into()])
        .chain(last_resort().map(|file| file.display().to_string()));
    places.fold("\nThese places were tried:".into(), |list, place| format!("{list}\n  {place}"))
}

const GET_DRIVER: &str = match cfg!(target_os = "macos") {
    true => "go to a machine with Linux or Windows",
    false => "install NVIDIA's driver",
};
const ASK_SMI: &str = "find out why nvidia-smi shows none";

/// Under WSL the driver is Windows' own, and one that is installed in Linux only hides it.
fn or_in_wsl(cure: &str) -> &str {
    match env::var_os("WSL_DISTRO_NAME") {
        Some(_) => {
            "install the driver in Windows, and put /usr/lib/wsl/lib first in LD_LIBRARY_PATH"
        }
        None => cure,
    }
}

/// The newest CUDA that the driver supports.
pub fn version() -> Result<Version, DriverError> {
    let mut code = 0;
    // SAFETY: the call writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut code) }.result()?;
    Ok(Version(code / 1000, code % 1000 / 10))
}

/// Whether the driver that loads is the emulator. It is not if the cache forbids running code.
pub fn is_the_emulator() -> bool {
    library::load_as_cudarc_does("cuda").is_ok_and(|path| install::is_emulator(&path))
}
