//! `cp.async.bulk.tensor`: a bulk copy of one box of a tensor, which a tensor map describes.

use super::bulk::MAX_PIECES;
use crate::kernel::Fault;
use crate::layout::space_of;
use crate::program::{Action, Agent, Site, TensorCopy, Touch};
use crate::ptx::{Space, Type};
use crate::run::Context;
use crate::semantics::Format;
use crate::state::{Flow, Route, Stop};
use crate::tensor_map::{OUT_OF_BOUNDS, PIECE, Piece, TensorMap};

/// What an H100 fills a piece with, whatever the type of its elements.
const NAN: u128 = OUT_OF_BOUNDS as u128 * (u128::MAX / 0xFFFF);

impl Context<'_> {
    pub(super) fn copy_tensor(&mut self, site: Site, copy: &TensorCopy, lane: usize) -> Flow {
        let map = self.read_map(site, lane, self.addresses(copy.map, None)[lane])?;
        let coordinate = |&register| i64::from(self.warp.registers.get(register, lane) as i32);
        let corner = Vec::from_iter(copy.corner.iter().map(coordinate));
        let tile = self.addresses(copy.tile, Some(Space::Shared))[lane];
        let loads = copy.arrival.is_some();
        if let Some((fault, title, note, cure)) = broken_rule(&map, &corner, tile, loads) {
            return Err(self.refuse_copy(site, lane, fault, title, &note, cure));
        }

        let spaces =
            if loads { [Space::Global, Space::Shared] } else { [Space::Shared, Space::Global] };
        let reduction = copy.reduction.map(|operator| (operator, map.element));
        let mut route = Route::new(site, lane, spaces, reduction);
        for touch in [&mut route.read, &mut route.write] {
            touch.swizzle = Some(map.swizzle);
            touch.elements = (PIECE / map.element.bytes()).min(8) as u8;
        }
        self.core.observer.tile_named(self.grid, self.warp, &route.read, tile);
        let mut pieces = Vec::from_iter(map.pieces(&corner).take(MAX_PIECES));
        let bytes = pieces.len() * PIECE;
        self.count_bulk_copy(&route, bytes);
        pieces.retain(|piece| loads || piece.inside > 0);
        let shared = Vec::from_iter(pieces.iter().map(|it| map.swizzle.apply(tile + it.offset)));
        let Some(arrival) = copy.arrival else {
            // The hardware writes the whole piece, even where the tensor ends inside it.
            let to = pieces.iter().map(|piece| piece.address).collect();
            return self.start_bulk_store(route, shared, to);
        };
        let bits = self.read_box(&route.read, &map, &pieces)?;
        self.post(&route, arrival, &shared, &bits, bytes)
    }

    /// The bits of each piece, filled up where it lies outside the tensor.
    fn read_box(&mut self, touch: &Touch, map: &TensorMap, pieces: &[Piece]) -> Flow<Vec<u128>> {
        let size = map.element.bytes();
        let (mut wholes, mut parts) = (Vec::with_capacity(pieces.len()), Vec::new());
        for piece in pieces {
            match piece.inside {
                PIECE => wholes.push(piece.address),
                inside => parts.extend((piece.address..).take(inside).step_by(size)),
            }
        }
        let mut wholes = self.read_in_bulk(touch, &wholes)?.into_iter();
        let mut parts =
            self.read_in_bulk(&Touch { size, elements: 1, ..*touch }, &parts)?.into_iter();
        let fill = if map.fills_with_nan { NAN } else { 0 };
        let bits = pieces.iter().map(|piece| {
            let bits = match piece.inside {
                PIECE => wholes.next().unwrap_or_default(),
                inside => {
                    (0..inside).step_by(size).zip(&mut parts).map(|(at, it)| it << (8 * at)).sum()
                }
            };
            let bits = if map.element == Type::Tf32 { rounded(bits) } else { bits };
            bits | fill.unbounded_shl(8 * piece.inside as u32)
        });
        Ok(bits.collect())
    }

    fn read_map(&mut self, site: Site, lane: usize, address: u64) -> Flow<TensorMap> {
        let mut words = [0; TensorMap::WORDS];
        let note = match space_of(address) {
            Space::Local | Space::Shared => "it is a copy in local or shared memory",
            Space::Global if self.grid.memory.find(address).is_none() => {
                "it is not in device memory"
            }
            _ if !address.is_multiple_of(64) => "its address is no multiple of 64",
            _ => {
                let plain = Touch::plain(site, None, 8, Action::Load);
                let touch = Touch { agent: Agent::AsyncProxy, owner: Some(lane as u8), ..plain };
                let addresses = Vec::from_iter((address..).step_by(8).take(words.len()));
                let bits = self.read_in_bulk(&touch, &addresses)?;
                words = std::array::from_fn(|at| bits[at] as u64);
                "its bytes are not those of a map"
            }
        };
        let cure = "make the map with `cuTensorMapEncodeTiled`, and take it as a parameter `const __grid_constant__ CUtensorMap map`";
        let (fault, title) = (Fault::IllegalInstruction, "an unusable tensor map");
        TensorMap::decode(&words)
            .ok_or_else(|| self.refuse_copy(site, lane, fault, title, note, cure))
    }

    #[cold]
    pub(super) fn refuse_copy(
        &self,
        site: Site,
        lane: usize,
        fault: Fault,
        title: &str,
        note: &str,
        cure: &str,
    ) -> Box<Stop> {
        let finding = self.misuse(title, site, 1 << lane, "starts the copy here");
        Stop::new(fault, finding.note(note).help(cure))
    }
}

/// What the hardware would refuse a copy for: a fault, a title, a note and a cure.
fn broken_rule(
    map: &TensorMap,
    corner: &[i64],
    tile: u64,
    loads: bool,
) -> Option<(Fault, &'static str, String, &'static str)> {
    let (title, first_byte) =
        ("a tensor copy with invalid coordinates", corner[0] * map.element.bytes() as i64);
    let illegal = |note, cure| Some((Fault::IllegalInstruction, title, note, cure));
    if corner.len() != map.axes.len() {
        let note =
            format!("the copy has {} coordinates, and the map {}", corner.len(), map.axes.len());
        illegal(note, "give the instruction as many dimensions as the map has")
    } else if first_byte % PIECE as i64 != 0 {
        let note =
            format!("the box starts at byte {first_byte} of a row, which is no multiple of 16");
        illegal(
            note,
            "the first coordinate is the column, and counts elements: make it a multiple of 16 bytes",
        )
    } else if !loads && corner.iter().any(|&at| at < 0) {
        illegal(format!("the box starts at {corner:?}"), "only a load may start before the tensor")
    } else if !tile.is_multiple_of(128) {
        let note = format!("the tile in shared memory is {} past a multiple of 128", tile % 128);
        let cure =
            "declare the tile with `alignas(128)`, or with `alignas(1024)` if it is swizzled";
        Some((Fault::MisalignedAddress, "a misaligned tensor copy", note, cure))
    } else {
        None
    }
}

/// Rounds four `f32`s to TF32.
fn rounded(bits: u128) -> u128 {
    let one = |shift: u32| {
        let value = Format::F32.value(u64::from((bits >> shift) as u32));
        u128::from(Format::TF32.nearest(value) << 13) << shift
    };
    [0, 32, 64, 96].map(one).into_iter().sum()
}
