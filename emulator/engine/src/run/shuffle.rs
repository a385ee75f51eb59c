//! Shuffles: each lane reads a register of another.

use std::array;
use std::sync::LazyLock;

use super::Context;
use super::collective::Party;
use crate::isa::Direction;
use crate::program::Collective;
use crate::registers::{FULL, LANES, Mask, Register, Word, each_lane, mask_where};

impl Context<'_> {
    pub(super) fn shuffle(&mut self, parties: &[Party], direction: Direction, present: Mask) {
        // Hardware leaves the value of an absent lane undefined. In practice it is zero.
        let mut values = [0; LANES];
        for &(collective, some) in parties {
            let own = self.warp.registers.narrow(collective.sources[0]);
            values = if some == FULL {
                *own
            } else {
                each_lane(|lane| Word::blend(some & 1 << lane != 0, own[lane], values[lane]))
            };
        }
        for &(collective, some) in parties {
            let (registers, [_, asked, bounds]) = (&mut self.warp.registers, collective.sources);
            let uniform = registers.uniform(asked).zip(registers.uniform(bounds));
            let route = match uniform
                .and_then(|(asked, bounds)| direction.usual_route(asked, bounds))
            {
                Some(route) => route,
                None => &direction.route(&{ *registers.narrow(asked) }, registers.narrow(bounds)),
            };
            self.deliver(collective, route, &values, [some, present]);
        }
    }

    /// A shuffle that all 32 lanes have reached together.
    pub(super) fn shuffle_whole_warp(&mut self, collective: &Collective, route: &Route) {
        self.core.observer.lanes_met(self.grid, self.warp, collective.site, FULL, FULL);
        let values = *self.warp.registers.narrow(collective.sources[0]);
        self.deliver(collective, route, &values, [FULL; 2]);
    }

    /// Gives `some` lanes those of the `values` that they ask for.
    #[inline(always)]
    fn deliver(
        &mut self,
        collective: &Collective,
        (sources, valid): &Route,
        values: &[u32; LANES],
        [some, present]: [Mask; 2],
    ) {
        let (registers, value) = (&mut self.warp.registers, collective.sources[0]);
        if let Register::Narrow(result) = collective.result {
            let row = registers.row_mut(result, some);
            for lane in (0..LANES).filter(|lane| some >> lane & 1 == 1) {
                row[lane] = values[sources[lane] as usize % LANES];
            }
        }
        registers.set_predicate(collective.flag, some, *valid);
        self.warp.undefined.define(Register::Predicate(collective.flag), some);
        let (warp, site) = (&*self.warp, collective.site);
        self.core.observer.record(|it| it.shuffle(warp, site, some, sources, values));
        self.follow_shuffle(site, [value, collective.result], [some, present], sources);
    }
}

/// The lane that each lane reads, and the lanes for which that is not merely themselves because the
/// one that they asked for is out of bounds.
pub type Route = ([u32; LANES], Mask);

/// The routes of the usual shuffles, by their direction and by what all lanes ask for.
static WHOLE_WARP_ROUTES: LazyLock<[[Route; LANES]; 4]> = LazyLock::new(|| {
    [Direction::Up, Direction::Down, Direction::Butterfly, Direction::Index].map(|direction| {
        array::from_fn(|asked| {
            direction.route(&[asked as u32; LANES], &[direction.whole_warp(); LANES])
        })
    })
});

impl Direction {
    /// The bounds of a shuffle that does not cut the warp into segments.
    fn whole_warp(self) -> u32 {
        if self == Self::Up { 0 } else { 31 }
    }

    /// The route if all lanes have these operands, and they do not cut the warp into segments.
    pub(super) fn usual_route(self, asked: u32, bounds: u32) -> Option<&'static Route> {
        (bounds == self.whole_warp())
            .then(|| &WHOLE_WARP_ROUTES[self as usize][asked as usize % LANES])
    }

    fn route(self, asked: &[u32; LANES], bounds: &[u32; LANES]) -> Route {
        let segment = |lane: usize| bounds[lane] as i32 >> 8 & 31;
        let limits = each_lane(|lane| {
            lane as i32 & segment(lane) | bounds[lane] as i32 & 31 & !segment(lane)
        });
        let asked = |lane: usize| asked[lane] as i32 & 31;
        let wanted = match self {
            Self::Up => each_lane(|lane| lane as i32 - asked(lane)),
            Self::Down => each_lane(|lane| lane as i32 + asked(lane)),
            Self::Butterfly => each_lane(|lane| lane as i32 ^ asked(lane)),
            Self::Index => {
                each_lane(|lane| lane as i32 & segment(lane) | asked(lane) & !segment(lane))
            }
        };
        // Going up, the limit is a lower one; flipping all bits reverses the comparison.
        let flip = if self == Self::Up { -1 } else { 0 };
        let is_valid = |lane: usize| wanted[lane] ^ flip <= limits[lane] ^ flip;
        (
            each_lane(|lane| Word::blend(is_valid(lane), wanted[lane] as u32, lane as u32)),
            mask_where(is_valid),
        )
    }
}
