//! Problems on which the runs do not measure what they seem to.

use crate::{Analysis, Minima};

/// Some of a problem's cells.
#[derive(Clone, Copy, Debug)]
pub struct Affected {
    pub problem: usize,
    pub cells: usize,
    pub all_cells: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Doubts {
    /// Most runs never found a finite value.
    pub blind: Vec<Affected>,
    /// Most evaluations were of points outside a fenced domain.
    pub mostly_outside: Vec<Affected>,
    /// The goal is not above the least value.
    pub unreachable_goals: Vec<usize>,
    /// Problems, each with the share of runs that met the goal at iteration 0.
    pub easy_goals: Vec<(usize, f64)>,
}

impl Doubts {
    pub fn of(analysis: &Analysis) -> Self {
        let plan = &analysis.plan;
        let mut doubts = Self::default();
        for problem in 0..plan.problems.len() {
            let Some(entry) = plan.landscape(problem) else { continue };
            let cells = plan.cells_on(problem).map(|id| analysis.cells[id].minima());
            let affected = |test: fn(&Minima) -> bool| {
                let count = cells.clone().filter(|cell| test(cell)).count();
                (count > 0).then(|| Affected {
                    problem,
                    cells: count,
                    all_cells: cells.clone().count(),
                })
            };
            doubts.blind.extend(affected(Minima::is_blind));
            doubts.mostly_outside.extend(affected(|cell| cell.outside_share > 0.5));

            if entry.function.is_ours()
                && plan.problems[problem].goal <= 0.0
                && plan.experiment.stop_at_goal
            {
                doubts.unreachable_goals.push(problem);
            }
            let pooled = |count: fn(&Minima) -> f64| -> f64 {
                plan.cells_on(problem)
                    .map(|id| analysis.weight(id) * count(analysis.cells[id].minima()))
                    .sum()
            };
            let instant =
                pooled(|cell| cell.instant_successes.into()) / pooled(|cell| cell.runs() as f64);
            // Around the box, BBOB's slope is flat at its least value, and no goal is hard enough.
            let is_bbobs_own = entry.function.bbob().is_some()
                && plan.problems[problem].goal <= landscape::bbob::LAST_TARGET;
            // One lucky start among thousands says nothing of the goal.
            if instant >= 0.01 && !is_bbobs_own {
                doubts.easy_goals.push((problem, instant));
            }
        }
        doubts
    }
}
