//! Which settings cannot be told from the winner?

use engine::plan::Plan;
use engine::schedule::race::{Entrant, Standing, Standings};
use engine::schedule::{Field, Mark, Rounds, Score};
use itertools::{Itertools, izip};
use lanes::Seed;
use rand::RngExt;
use rayon::prelude::*;

use crate::statistics::ALPHA;

/// Fewer runs than this are too few to resample.
pub(super) const LEAST_RUNS: u32 = 8;

/// A setting on one problem.
struct Resampled {
    /// The score that it has in the field.
    raced: Score,
    scores: Vec<Score>,
}

/// Those whose mean rank, with runs resampled, is too often as good as the winner's. The winner's
/// runs in the race are the lucky ones, so its fresh ones stand for it.
pub(super) fn not_told_apart(
    rivals: Vec<Standing>,
    standings: &Standings,
    rounds: &Rounds,
    plan: &Plan,
) -> Vec<Standing> {
    let experiment = &plan.experiment;
    if experiment.runs < LEAST_RUNS {
        return rivals;
    }
    let resamples = (1_000_000 / (experiment.runs as usize * plan.problems.len())).clamp(100, 1000);
    let resample = |entrant: Entrant, marks_of: &dyn Fn(usize) -> Vec<Mark>| {
        let on_problem = |cell: usize| {
            let mut rng = Seed(experiment.run_seed).named("runners-up").child(cell as u64).rng();
            let marks = marks_of(cell);
            let score = |_| {
                let drawn =
                    marks.iter().map(|_| marks[rng.random_range(0..marks.len())]).collect_vec();
                Score::of(drawn.into_iter(), experiment)
            };
            Resampled {
                raced: Score::of(rounds.marks(cell), experiment),
                scores: (0..resamples).map(score).collect(),
            }
        };
        entrant.cells(plan).map(on_problem).collect_vec()
    };
    let winner = resample(standings.winner(), &|cell| rounds.fresh_marks(cell).collect());
    let is_as_good = |rival: &Standing| {
        let rival = resample(rival.entrant, &|cell| rounds.marks(cell).collect());
        let total_lead = |at: usize| -> f64 {
            izip!(&winner, &rival, &standings.fields)
                .map(|(winner, rival, field)| lead(winner, rival, field, at))
                .sum()
        };
        let as_good = (0..resamples).filter(|&at| total_lead(at) <= 0.0).count();
        as_good as f64 >= ALPHA / 2.0 * resamples as f64
    };
    rivals.into_par_iter().filter(is_as_good).collect()
}

/// The ranks by which the winner is ahead, once both have a resample's scores in place of their own.
fn lead(winner: &Resampled, rival: &Resampled, field: &Field, resample: usize) -> f64 {
    let rank = |own: &Resampled, other: &Resampled| {
        let score = own.scores[resample];
        let behind = |other: Score| f64::from(score.order(&other) as i8 + 1) / 2.0;
        field.rank(score) - behind(own.raced) - behind(other.raced) + behind(other.scores[resample])
    };
    rank(rival, winner) - rank(winner, rival)
}
