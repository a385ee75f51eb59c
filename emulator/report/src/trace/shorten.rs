//! Cuts a trace down to a size.

use super::{Action, Block, Moment, Step, Trace};

/// A warp keeps at least this many first steps, and as many before each side of a finding.
const FEWEST_STEPS: usize = 16;
/// A block has at most this many warps.
const WARPS: usize = 32;

const SHORTENED: &str = "To keep the page small, only each warp's first and last steps are here.";

impl Trace {
    /// About how long its JSON is.
    pub fn bytes(&self) -> usize {
        let weight = |step: &Step| {
            let lanes = step.lanes.count_ones() as usize;
            match &step.action {
                Action::Access { size, offsets, .. } => {
                    136 + offsets.len() * (9 + 2 * *size as usize)
                }
                Action::Matrix { fragments, .. } => 80 + 80 * fragments.len(),
                Action::Shuffle { .. } | Action::Vote { .. } => 120 + lanes * 21,
                _ => 42,
            }
        };
        let steps = self.blocks.iter().flat_map(|block| &block.steps).map(weight);
        steps.chain(self.sources.iter().map(|(_, text)| text.len())).sum()
    }

    /// Drops steps from the middle of the longest warps until it has at most `bytes`, if it can.
    pub fn shorten(&mut self, bytes: usize) {
        let mut first = self.blocks.iter().map(|block| block.steps.len()).max().unwrap_or(0);
        while first > FEWEST_STEPS && self.bytes() > bytes {
            first = (first * 3 / 4).max(FEWEST_STEPS);
            let mut is_cut = false;
            for (number, block) in self.blocks.iter_mut().enumerate() {
                let sides = self.findings.iter_mut().flat_map(|finding| &mut finding.sides);
                let moments = sides.filter_map(|side| side.moment.as_mut());
                is_cut |= block.shorten(first, moments.filter(|it| it.block == number).collect());
            }
            if is_cut && !self.left_out.iter().any(|said| said.contains("first and last steps")) {
                self.left_out.push(SHORTENED.into());
            }
        }
    }
}

impl Block {
    /// Leaves each warp its `first` steps, a quarter as many last ones, and those that lead up to
    /// one of the `moments`. Returns whether it dropped any.
    fn shorten(&mut self, first: usize, moments: Vec<&mut Moment>) -> bool {
        let (mut before, mut after, mut is_skipping) = ([0; WARPS], [0; WARPS], [false; WARPS]);
        self.steps.iter().for_each(|step| after[step.warp as usize] += 1);
        let (mut kept, mut places, mut is_cut) = (Vec::new(), Vec::new(), false);
        for (index, step) in self.steps.drain(..).enumerate() {
            let warp = step.warp as usize;
            let leads_up =
                |moment: &&mut Moment| (index..index + FEWEST_STEPS).contains(&moment.step);
            let is_wanted =
                before[warp] < first || after[warp] <= first / 4 || moments.iter().any(leads_up);
            let stays = is_wanted && step.action != Action::Gap;
            (before[warp], after[warp]) = (before[warp] + 1, after[warp] - 1);
            is_cut |= !is_wanted;
            places.push(kept.len());
            match (stays, std::mem::replace(&mut is_skipping[warp], !stays)) {
                (true, _) => kept.push(step),
                (false, false) => kept.push(Step { action: Action::Gap, ..step }),
                (false, true) => {}
            }
        }
        moments.into_iter().for_each(|moment| moment.step = places[moment.step]);
        self.steps = kept;
        is_cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::{Finding, Side};

    #[test]
    fn a_shortened_trace_keeps_its_ends_and_its_findings() {
        let step =
            |line| Step { warp: line % 2, file: "".into(), line, lanes: 1, action: Action::Run };
        let moment = Some(Moment { block: 0, step: 5001, thread: 32 });
        let sides = vec![Side { file: "".into(), line: 5001, text: String::new(), moment }];
        let (title, notes) = Default::default();
        let mut trace = Trace {
            blocks: vec![Block { index: [0; 3], steps: (0..10_000).map(step).collect() }],
            findings: vec![Finding { is_warning: false, title, sides, notes, help: None }],
            ..Trace::default()
        };
        trace.shorten(10_000);

        let (steps, moment) = (&trace.blocks[0].steps, trace.findings[0].sides[0].moment.unwrap());
        assert!(trace.bytes() <= 10_000 && trace.left_out == [SHORTENED]);
        assert_eq!([0, moment.step, steps.len() - 1].map(|at| steps[at].line), [0, 5001, 9999]);
        assert_eq!(steps.iter().filter(|step| step.action == Action::Gap).count(), 4);
    }
}
