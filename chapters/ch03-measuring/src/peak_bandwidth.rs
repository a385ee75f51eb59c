//! Works out each device's theoretical bandwidth from its memory's clock and width.
//!
//! `cargo run -p ch03-measuring -- peak-bandwidth`

use anyhow::Result;
use common::Tolerance::Relative;
use common::{Lab, Table, cell};
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE,
};

/// The wires between a GPU and its memory.
pub struct Bus {
    clock_khz: i32,
    width_bits: i32,
}

impl Bus {
    pub fn of(device: &CudaContext) -> Result<Self> {
        Ok(Self {
            clock_khz: device.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)?,
            width_bits: device.attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)?,
        })
    }

    /// Data moves on both edges of the clock. The product would overflow an `i32`.
    pub fn peak_gb_per_s(&self) -> f64 {
        let transfers_per_s = 2.0 * 1e3 * f64::from(self.clock_khz);
        transfers_per_s * f64::from(self.width_bits) / 8.0 / 1e9
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let a100 = Bus { clock_khz: 1_215_000, width_bits: 5120 };
    lab.check_close("an A100's peak", a100.peak_gb_per_s(), 1555.2, Relative(1e-12));

    let mut table = Table::new(["device", "clock (kHz)", "bus (bits)", "peak GB/s"]);
    for ordinal in 0..CudaContext::device_count()? {
        let device = CudaContext::new(ordinal.try_into()?)?;
        let bus @ Bus { clock_khz, width_bits } = Bus::of(&device)?;
        let peak = cell(bus.peak_gb_per_s(), 1);
        table.row([device.name()?, clock_khz.to_string(), width_bits.to_string(), peak]);
        lab.check(format!("device {ordinal} has a memory clock"), clock_khz > 0);
        lab.check(format!("device {ordinal} has a memory bus"), width_bits > 0);
    }
    println!("{table}");
    if lab.is_emulated() {
        println!("The emulator reports an H100's memory. That says nothing of its own speed.");
    }
    Ok(())
}
