//! Finds threads that get in the way of bulk copies and `wgmma` in shared memory.
//!
//! Those two reach memory by a path of their own, the *async proxy*. It sees what a thread wrote only
//! after `fence.proxy.async`, and it may go on reading until its thread waits.

use report::Finding;
use report::settings::Check;

use super::{Event, Findings, Target};
use crate::layout::SharedAddress;
use crate::program::{Action, Agent, Site, Touch};
use crate::registers::Mask;
use crate::state::{Buffer, Grid, Warp, WarpId};
use crate::tensor_map::{PIECE, Swizzle};

/// The resident blocks, by slot.
#[derive(Default)]
pub struct Proxies(Vec<Block>);

#[derive(Default)]
struct Block {
    /// How often any of its threads has passed a proxy fence. PTX lets the writer or the reader do it.
    fences: u32,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Default)]
struct Piece {
    writer: Writer,
    /// How many asynchronous reads of it are under way, and who started the last.
    open_reads: u32,
    last_reader: User,
}

#[derive(Clone, Copy, Default)]
enum Writer {
    #[default]
    Other,
    /// A thread of the block, after this many of its fences.
    Thread(User, u32),
    TensorCopy(User, Swizzle),
}

#[derive(Clone, Copy, Default)]
struct User {
    site: Site,
    block: u32,
    thread: u16,
}

impl Proxies {
    pub fn start_block(&mut self, grid: &Grid, first: WarpId) {
        self.0.resize_with(self.0.len().max(first.slot + 1), Block::default);
        let pieces = &mut self.0[first.slot].pieces;
        pieces.clear();
        pieces.resize(
            grid.shared.last().map_or(0, |last| last.end.div_ceil(PIECE)),
            Piece::default(),
        );
    }

    pub fn fence(&mut self, warp: WarpId) {
        let fences = &mut self.0[warp.slot].fences;
        *fences = fences.wrapping_add(1);
    }

    pub fn access(&mut self, event: &Event, findings: &mut Findings) {
        let Target::Shared { rank, variable } = event.target else { return };
        let touch = event.touch;
        if touch.has_phases || touch.agent == Agent::Thread && touch.action == Action::Load {
            return;
        }
        let Block { fences, pieces } = &mut self.0[event.slot(rank)];
        let start = event.grid.shared[variable].start;
        for run in event.runs {
            for lane in run.lanes() {
                let offset = run.offset_of(lane, touch.size);
                let piece = &mut pieces[(start + offset) / PIECE];
                let user = User {
                    site: event.site,
                    block: event.warp.block as u32,
                    thread: event.warp.thread(lane) as u16,
                };
                let meeting = || Meeting { event, user, offset };
                if touch.action.writes() {
                    if piece.open_reads > 0 {
                        meeting().overwrites(piece.last_reader, findings);
                    }
                    piece.writer = match (touch.agent, touch.swizzle) {
                        (Agent::Thread, _) if rank == event.warp.rank => {
                            Writer::Thread(user, *fences)
                        }
                        (_, Some(swizzle)) => Writer::TensorCopy(user, swizzle),
                        _ => Writer::Other,
                    };
                    continue;
                }
                match (touch.agent, piece.writer, touch.swizzle) {
                    (Agent::AsyncReadEnd, ..) => {
                        piece.open_reads = piece.open_reads.saturating_sub(1)
                    }
                    (_, Writer::Thread(writer, then), _) if then == *fences => {
                        meeting().lacks_fence(writer, findings)
                    }
                    (_, Writer::TensorCopy(writer, theirs), Some(ours)) if ours != theirs => {
                        meeting().mismatches(writer, [ours, theirs], findings);
                    }
                    _ => {}
                }
                if touch.agent == Agent::AsyncReadStart {
                    (piece.open_reads, piece.last_reader) = (piece.open_reads + 1, user);
                }
            }
        }
    }
}

/// Warns if `some` lanes that exit have started a bulk copy that may still read shared memory.
pub fn look_for_unfinished_stores(grid: &Grid, warp: &Warp, some: Mask, findings: &mut Findings) {
    for store in warp.bulk_stores.pending.iter().filter(|it| some >> it.route.lane() & 1 == 1) {
        let (Some(&address), site) = (store.from.first(), store.route.read.site) else { continue };
        let buffer = Buffer::Shared(SharedAddress::decode(address as u32).variable);
        findings.warn([site; 2], buffer, || {
            let label =
                format!("{} starts it here", grid.name_thread(warp.id, 1 << store.route.lane()));
            Finding::warning(
                Check::Race,
                "a thread exits before its bulk copy has read shared memory",
            )
            .label(grid.place(site), label)
            .note("when the block ends, its shared memory may go to another")
            .help("end with `cp.async.bulk.commit_group` and `cp.async.bulk.wait_group.read 0`")
        });
    }
}

/// Warns if the tile at `address` would be aligned for its swizzle, but that its variable is not.
pub fn look_at_alignment(
    grid: &Grid,
    warp: &Warp,
    touch: &Touch,
    address: u64,
    findings: &mut Findings,
) {
    let SharedAddress { variable, offset, .. } = SharedAddress::decode(address as u32);
    let swizzle = touch.swizzle.filter(|&swizzle| swizzle != Swizzle::NONE);
    let (Some(swizzle), Some(bytes)) = (swizzle, grid.shared.get(variable)) else { return };
    let (width, lanes) = (swizzle.width() as usize, 1 << touch.lane_for(0));
    let is_in_first_row = |offset: usize| offset % (8 * width) < width;
    if !bytes.contains(&offset) || is_in_first_row(offset) || !is_in_first_row(offset - bytes.start)
    {
        return;
    }
    let (site, buffer) = (warp.own_site(grid.program, lanes, touch.site), Buffer::Shared(variable));
    findings.warn([site; 2], buffer, || {
        let (byte, repeat) = (buffer.name_byte(grid, offset - bytes.start), 8 * width);
        Finding::warning(Check::Race, "a swizzled tile is not aligned for its swizzle")
            .label(grid.place(site), format!("{} uses it here", grid.name_thread(warp.id, lanes)))
            .note(format!("the address of {byte} is {} past a multiple of {repeat}", offset % repeat))
            .note("the swizzle follows the address, so code that works it out from a row's number takes the wrong elements")
            .help(format!("declare the variable with `alignas({repeat})`"))
    });
}

/// A `user` comes to the piece at `offset` after another.
struct Meeting<'a> {
    event: &'a Event<'a>,
    user: User,
    offset: usize,
}

impl Meeting<'_> {
    #[cold]
    fn overwrites(self, reader: User, findings: &mut Findings) {
        let finding = Finding::new(Check::Race, "shared memory is written while it is still being read")
            .help("if the write is meant to come first, put a fence and a barrier before the read starts; if not, wait for the reader, with `wgmma.wait_group` or `cp.async.bulk.wait_group.read` after its `commit_group`, and only then pass the barrier that lets the writer go on");
        let deeds = ["writes here", "starts an asynchronous read here"];
        self.report(finding, reader, deeds, "and the read has not been waited for", findings);
    }

    #[cold]
    fn lacks_fence(self, writer: User, findings: &mut Findings) {
        let finding = Finding::new(Check::Race, "a missing proxy fence")
            .help("have each thread that writes run `fence.proxy.async` before the barrier");
        let flaw = "and a barrier alone does not show a thread's write to a bulk copy or a `wgmma`";
        self.report(
            finding,
            writer,
            ["starts an asynchronous read here", "writes here"],
            flaw,
            findings,
        );
    }

    #[cold]
    fn mismatches(self, writer: User, swizzles: [Swizzle; 2], findings: &mut Findings) {
        let title = "a tile is read with another swizzle than it was written with";
        // What a copy leaves unswizzled may have been swizzled in global memory already.
        let finding = match swizzles[1] {
            Swizzle::NONE => Finding::warning(Check::Race, title),
            _ => Finding::new(Check::Race, title),
        };
        let [ours, theirs] = swizzles.map(|swizzle| match swizzle {
            Swizzle::NONE => "no swizzle".into(),
            _ => format!("a swizzle of {} bytes", swizzle.width()),
        });
        let cure = "give both the same: for 128, 64 and 32 bytes, the top two bits of a descriptor are 1, 2 and 3, and a map's numbers are 3, 2 and 1";
        let deeds = [format!("reads here with {ours}"), format!("copies here with {theirs}")];
        let flaw = "so its elements are taken for others";
        self.report(
            finding.help(cure),
            writer,
            deeds.each_ref().map(String::as_str),
            flaw,
            findings,
        );
    }

    fn report(
        self,
        mut finding: Finding,
        other: User,
        deeds: [&str; 2],
        flaw: &str,
        findings: &mut Findings,
    ) {
        let (grid, buffer, users) =
            (self.event.grid, self.event.target.buffer(), [self.user, other]);
        let (is_warning, sites) = (finding.is_warning, users.map(|user| user.site));
        let byte = self.offset;
        let describe = || {
            for (user, deed) in users.into_iter().zip(deeds) {
                let thread = grid.launch.name_thread(user.block.into(), user.thread.into());
                finding = finding.label(grid.place(user.site), format!("{thread} {deed}"));
            }
            finding.note(format!("both use {}, {flaw}", buffer.name_byte(grid, byte)))
        };
        match is_warning {
            true => findings.warn(sites, buffer, describe),
            false => findings.add(Check::Race, sites, Some(buffer), describe),
        }
    }
}
