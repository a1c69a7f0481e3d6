//! The exact early stop, for any rule. These are the two proofs of PSO's, made from the rule's own
//! graph and with its own machine.
//!
//! **Rest.** A member *rests* if it sits on its own best, and if interval arithmetic shows that no
//! draw can move it or take its other states beyond their present sizes, while no best changes.
//! When all rest, none ever does.
//!
//! **Escape.** While no best changes, a rule's coordinates move independently. So the first
//! coordinates alone are run to the end of the budget, with the very draws that the full run would
//! use. If every member that does not rest stays beyond the [reach](landscape::Landscape::reach) of
//! its own best all the way, no best ever changes, and the last distances show that the swarm
//! diverged. If not, the trial is thrown away.

use expression::{Attractor, Input, Span};
use landscape::{Batch, Layout};
use lanes::prelude::*;

use super::members::copy_first_coordinates;
use super::swarm::Swarm;
use crate::outcome::{DIVERGED_ABOVE, per_width, spread};
use crate::topology::Topology;
use crate::{Boundary, Evaluator, Fate, Foresight};

/// Iterations of the trial between checks for overflow and for cancellation.
const CHECK_INTERVAL: u64 = 32;
/// After a proof fails, the run grows by this share before the next is tried.
const PATIENCE: u64 = 8;
/// The reach of a member that need not stay away.
const RESTING: f64 = -1.0;

impl Swarm<'_> {
    pub(super) fn look_ahead(&mut self, now: u64, evaluator: &Evaluator<'_>) -> Option<Foresight> {
        if now <= self.unforeseeable_until || self.members.ruled.topology == Topology::Random {
            return None;
        }
        let reaches = self.reaches(evaluator)?;
        self.look_around(evaluator);
        self.unforeseeable_until = now + now / PATIENCE;
        let count = self.members.x.layout().count;
        let sitting: Vec<usize> = (0..count).filter(|&member| reaches[member] == RESTING).collect();
        if !self.all_rest(&sitting, now, evaluator) {
            return None;
        }
        let fate = if sitting.len() == count {
            Fate::of(spread(self.members.x.points(), evaluator.best_position(), self.task.domain))
        } else if let Err(failed_at) = self.run_ahead(now, &reaches, evaluator) {
            self.unforeseeable_until = self.unforeseeable_until.max(failed_at);
            return None;
        } else {
            Fate::Diverged
        };
        Some(Foresight { fate, resting: sitting.len() })
    }

    /// For each member, how far out it must stay. None if one is neither that far out now, nor on
    /// its own best.
    fn reaches(&self, evaluator: &Evaluator<'_>) -> Option<Vec<f64>> {
        let ruled = self.members.ruled;
        let may_escape = ruled.boundary == Boundary::None && ruled.v_max.is_none();
        let (x, p) = (self.members.x.points(), evaluator.own_positions().points());
        let mut reaches = Vec::new();
        for member in 0..x.layout.count {
            if x.point(member).eq(p.point(member)) {
                reaches.push(RESTING);
                continue;
            }
            let reach = self.task.landscape.reach(evaluator.own_values()[member]);
            if !may_escape || x.data[x.layout.start_of(member)].abs() <= reach {
                return None;
            }
            reaches.push(reach.max(0.0));
        }
        reaches.resize(x.layout.padded(), RESTING);
        Some(reaches)
    }

    fn all_rest(&self, sitting: &[usize], now: u64, evaluator: &Evaluator<'_>) -> bool {
        let (members, p) = (&self.members, evaluator.own_positions());
        let (update, layout) = (&members.compiled.update, p.layout());
        let rows = &members.compiled.per_coordinate.inputs;
        let row_of = |input| rows.iter().position(|own| own == input);
        let rows: Vec<Option<usize>> = update.inputs().iter().map(row_of).collect();
        let mut spans = Vec::new();
        (0..layout.dims).all(|dim| {
            let own = |member: usize| p[layout.start_of(member) + dim * layout.width];
            let any_best = Span::around((0..layout.count).map(own));
            let span = |member: usize, input: Input, row: Option<usize>, may_shrink: bool| match (
                input, row,
            ) {
                (Input::X | Input::P, _) => Span::exactly(own(member)),
                (Input::State(_), Some(row)) if may_shrink => {
                    let value = members.value(row, member, dim);
                    Span::around([-value, value])
                }
                (Input::Attractor(Attractor::Other(_)), _) => any_best,
                (Input::Attractor(Attractor::MeanOfPositions), _) => Span::Any,
                (Input::State(_) | Input::Attractor(_), Some(row)) => {
                    Span::exactly(members.value(row, member, dim))
                }
                (Input::Iteration, _) => {
                    Span::around([now, members.last_iteration].map(|t| t as f64))
                }
                (Input::Progress, _) => Span::Within([0.0, 1.0]),
                _ => members
                    .ruled
                    .of_domain(input, self.task.domain, dim)
                    .map_or(Span::Any, Span::exactly),
            };
            sitting.iter().all(|&member| {
                [true, false].into_iter().any(|may_shrink| {
                    let inputs = update.inputs().iter().zip(&rows);
                    spans.clear();
                    spans.extend(inputs.map(|(&input, &row)| span(member, input, row, may_shrink)));
                    update.keeps_states(&mut spans)
                })
            })
        })
    }

    /// Proves an escape, or gives the iteration at which the proof fails.
    fn run_ahead(&self, now: u64, reaches: &[f64], evaluator: &Evaluator<'_>) -> Result<(), u64> {
        let layout = self.members.x.layout();
        let mut p = Batch::filled(Layout { dims: 1, ..layout }, 0.0);
        copy_first_coordinates(layout, evaluator.own_positions(), &mut p);
        let mut scouts = self.members.first_coordinates();
        let budget = scouts.last_iteration;
        for iteration in now + 1..=budget {
            scouts.advance(iteration, &p);
            if dispatch!(layout.level, simd => any_within(simd, &scouts.x, reaches)) {
                return Err(iteration);
            }
            if iteration.is_multiple_of(CHECK_INTERVAL) {
                let mut moving = scouts.x.iter().zip(reaches).filter(|pair| *pair.1 != RESTING);
                if self.task.is_cancelled() {
                    return Err(iteration);
                } else if moving.all(|(x, _)| x.is_nan()) && self.nan_is_final() {
                    break;
                }
            }
        }
        let scale = per_width(self.task.domain.sides[0]);
        let is_near =
            |&&x: &&f64| (x - evaluator.best_position()[0]).abs() * scale <= DIVERGED_ABOVE;
        let far = layout.count - scouts.x[..layout.count].iter().filter(is_near).count();
        if far > layout.count / 2 { Ok(()) } else { Err(budget) }
    }

    /// Whether an x that is NaN stays so.
    fn nan_is_final(&self) -> bool {
        let update = &self.members.compiled.update;
        let span = |&input: &Input| if input == Input::X { Span::Nan } else { Span::Any };
        update.keeps_states(&mut update.inputs().iter().map(span).collect())
    }
}

#[inline(always)]
fn any_within<S: Simd>(simd: S, x: &[f64], reaches: &[f64]) -> bool {
    let mut within = S::mask64s::splat(simd, false);
    for (x, reach) in x.chunks_exact(S::f64s::LEN).zip(reaches.chunks_exact(S::f64s::LEN)) {
        within |= load(simd, x).abs().simd_le(load(simd, reach));
    }
    within.any_true()
}
