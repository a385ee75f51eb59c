//! Which launches and blocks to trace. Like the other settings, this travels in the environment.

use std::path::PathBuf;

use serde_json::{Value, from_value, json};

use crate::is_symbol_of;

/// The variable that holds a [`Choice`], as JSON.
pub const VARIABLE: &str = "WORKBOOK_TRACE";
/// The variable that may name a process on the page, such as by the program that it runs.
pub const LABEL: &str = "WORKBOOK_TRACE_LABEL";

/// A grid of up to this many threads is traced whole, unless blocks are chosen.
const TINY_GRID: u64 = 256;
/// It may have at most this many blocks.
const FEW_BLOCKS: u64 = 8;

/// What to trace, and where to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// The file that traces, operations and findings are appended to, each with its `process`.
    pub journal: PathBuf,
    /// The kernel, or else all of them.
    pub kernel: Option<String>,
    /// Its launch, counted from 1, or else the first.
    pub launch: Option<u64>,
    /// The blocks, or else the first.
    pub blocks: Vec<[u32; 3]>,
    /// Whether the last block goes with the first. It is the one that the data may not fill.
    pub has_last_block: bool,
}

impl Choice {
    /// Whether the kernel with this symbol is chosen.
    pub fn has_kernel(&self, symbol: &str) -> bool {
        self.kernel.as_ref().is_none_or(|name| is_symbol_of(symbol, name))
    }

    /// Whether that kernel's launch of this number is.
    pub fn has_launch(&self, symbol: &str, number: u64) -> bool {
        self.has_kernel(symbol) && self.launch.unwrap_or(1) == number
    }

    /// The chosen blocks that a launch of this shape has.
    pub fn blocks_of(&self, grid: [u32; 3], block: [u32; 3]) -> Vec<[u32; 3]> {
        let volume =
            |shape: [u32; 3]| shape.map(u64::from).into_iter().fold(1, u64::saturating_mul);
        if !self.blocks.is_empty() {
            let is_inside = |index: &[u32; 3]| (0..3).all(|axis| index[axis] < grid[axis]);
            return self.blocks.iter().copied().filter(is_inside).collect();
        }
        let is_tiny = volume(grid) <= FEW_BLOCKS && volume(grid) * volume(block) <= TINY_GRID;
        let count = if is_tiny { volume(grid) as u32 } else { 1 };
        let [width, height, _] = grid;
        let firsts = (0..count).map(|at| [at % width, at / width % height, at / width / height]);
        firsts.chain(self.has_last_block.then_some(grid.map(|side| side - 1))).collect()
    }

    /// The value for [`VARIABLE`].
    pub fn to_text(&self) -> String {
        let json = json!({
            "journal": self.journal.to_string_lossy(),
            "kernel": self.kernel,
            "launch": self.launch,
            "blocks": self.blocks,
            "has_last_block": self.has_last_block,
        });
        json.to_string()
    }

    /// Undoes [`Self::to_text`].
    pub fn from_text(text: &str) -> Result<Self, String> {
        let parse = || -> serde_json::Result<Self> {
            let json: Value = serde_json::from_str(text)?;
            Ok(Self {
                journal: from_value(json["journal"].clone())?,
                kernel: from_value(json["kernel"].clone())?,
                launch: from_value(json["launch"].clone())?,
                blocks: from_value(json["blocks"].clone())?,
                has_last_block: json["has_last_block"] == true,
            })
        };
        parse().map_err(|why| format!("{why}; it is for `--trace` to set"))
    }
}
