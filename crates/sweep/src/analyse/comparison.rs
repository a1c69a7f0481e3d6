//! Is A better than B, where, and how sure is that? For the algorithm entries of one setting each.

use itertools::Itertools;
use lanes::Seed;
use rayon::prelude::*;

use super::statistics::{
    ALPHA, MannWhitney, bootstrap, friedman, holm, mann_whitney, quantile, sorted,
};
use super::{Analysis, Sample};
use crate::table::{Field, Row, row};

/// The pairs grow with the square of this; later entries are left out.
pub const MOST_CONTENDERS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Failed runs rank last, and tie.
    EvaluationsToGoal,
    Best,
    Accuracy,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::EvaluationsToGoal => "evaluations to the goal",
            Self::Best => "best value",
            Self::Accuracy => "search accuracy",
        }
    }

    /// Turns a measured value into one of which less is better, and back.
    fn loss(self, value: f64) -> f64 {
        if self == Self::Accuracy { -value } else { value }
    }
}

/// One entry on one problem.
#[derive(Clone, Debug)]
pub struct Contender {
    pub algorithm: usize,
    pub cell: usize,
    /// The least value, the quartiles and the greatest.
    pub summary: [f64; 5],
    /// The bootstrap interval around the ERT; NaN without a success.
    pub ert: [f64; 3],
    /// What ranks it on this problem: ERT, the median best value, or mean accuracy.
    pub score: f64,
}

#[derive(Clone, Debug)]
pub struct Pair {
    /// Positions among the contest's contenders.
    pub sides: [usize; 2],
    /// Its `a12` is the chance that a run of the first is the better.
    pub test: MannWhitney,
    /// Corrected over the pairs of this problem.
    pub p_holm: f64,
}

impl Pair {
    /// The better and the worse, if the difference is significant.
    pub fn decided(&self) -> Option<[usize; 2]> {
        let [a, b] = self.sides;
        (self.p_holm < ALPHA).then_some(if self.test.a12 > 0.5 { [a, b] } else { [b, a] })
    }
}

#[derive(Clone, Debug)]
pub struct Contest {
    pub problem: usize,
    pub contenders: Vec<Contender>,
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub measure: Measure,
    pub contests: Vec<Contest>,
    /// Friedman's mean rank of each entry that is in every contest, best first.
    pub mean_ranks: Vec<(usize, f64)>,
    pub friedman_p: f64,
}

impl Comparison {
    /// None unless some problem has two such entries with runs.
    pub fn of(analysis: &Analysis) -> Option<Self> {
        let experiment = &analysis.plan.experiment;
        let measure = match (experiment.selects_features(), experiment.stop_at_goal) {
            (true, _) => Measure::Accuracy,
            (false, true) => Measure::EvaluationsToGoal,
            (false, false) => Measure::Best,
        };
        let contests: Vec<_> = (0..analysis.plan.problems.len())
            .into_par_iter()
            .filter_map(|problem| contest(analysis, problem, measure))
            .collect();
        let everywhere =
            |&algorithm: &usize| contests.iter().all(|contest| contest.of(algorithm).is_some());
        let ranked = contests
            .first()?
            .contenders
            .iter()
            .map(|contender| contender.algorithm)
            .filter(everywhere)
            .collect_vec();
        let losses = |contest: &Contest| {
            ranked
                .iter()
                .filter_map(|&algorithm| contest.of(algorithm))
                .map(|c| measure.loss(c.score))
                .collect()
        };
        let (ranks, friedman_p) = friedman(&contests.iter().map(losses).collect_vec());
        let mean_ranks =
            ranked.iter().copied().zip(ranks).sorted_by(|a, b| a.1.total_cmp(&b.1)).collect();
        Some(Self { measure, contests, mean_ranks, friedman_p })
    }

    pub fn mean_rank(&self, algorithm: usize) -> f64 {
        self.mean_ranks.iter().find(|rank| rank.0 == algorithm).map_or(f64::NAN, |rank| rank.1)
    }

    /// On how many problems one entry is significantly better than another.
    pub fn wins(&self, winner: usize, loser: usize) -> usize {
        let won = |contest: &&Contest| {
            let mut decided = contest.pairs.iter().filter_map(Pair::decided);
            decided.any(|sides| {
                sides.map(|side| contest.contenders[side].algorithm) == [winner, loser]
            })
        };
        self.contests.iter().filter(won).count()
    }

    /// The rows of `comparison.csv`: one for each pair on each problem.
    pub fn rows(&self, analysis: &Analysis) -> Vec<Row> {
        let experiment = &analysis.plan.experiment;
        let label = |contender: &Contender| &experiment.algorithms[contender.algorithm].label;
        let row = |contest: &Contest, pair: &Pair| {
            let problem = &analysis.plan.problems[contest.problem];
            let [a, b] = pair.sides.map(|side| &contest.contenders[side]);
            let mut row = row![
                experiment.problem_key() => &problem.label,
                "dims" => problem.dims,
                "measure" => self.measure.name(),
                "algorithm_a" => label(a),
                "algorithm_b" => label(b),
                "u" => pair.test.u,
                "p_value" => pair.test.p,
                "p_holm" => pair.p_holm,
                "a12" => pair.test.a12,
                "better" => pair.decided().map_or(Field::EMPTY, |[better, _]| label(&contest.contenders[better]).into()),
            ];
            for (side, contender) in [("a", a), ("b", b)] {
                row.extend(row![
                    format!("runs_{side}") => analysis.cells[contender.cell].runs,
                    format!("median_{side}") => contender.summary[2],
                    format!("ert_{side}") => contender.ert[1],
                    format!("ert_low_{side}") => contender.ert[0],
                    format!("ert_high_{side}") => contender.ert[2],
                    format!("mean_rank_{side}") => self.mean_rank(contender.algorithm),
                ]);
            }
            row.extend(row!["friedman_p" => self.friedman_p]);
            row
        };
        self.contests
            .iter()
            .flat_map(|contest| contest.pairs.iter().map(move |pair| row(contest, pair)))
            .collect()
    }
}

impl Contest {
    pub fn of(&self, algorithm: usize) -> Option<&Contender> {
        self.contenders.iter().find(|contender| contender.algorithm == algorithm)
    }
}

fn contest(analysis: &Analysis, problem: usize, measure: Measure) -> Option<Contest> {
    let blocks = analysis
        .plan
        .blocks_on(problem)
        .filter(|block| block.cells.len() == 1 && analysis.cells[block.cells.start].runs > 0);
    let blocks =
        Some(blocks.take(MOST_CONTENDERS).collect_vec()).filter(|blocks| blocks.len() > 1)?;
    let enter = |block: &crate::plan::Block| {
        let (cell, summary) = (block.cells.start, &analysis.cells[block.cells.start]);
        let samples = &summary.detail().samples;
        let value = |sample: &Sample| {
            if measure == Measure::EvaluationsToGoal {
                sample.evaluations_to_goal()
            } else {
                sample.best
            }
        };
        let values = sorted(samples.iter().map(value));
        let [low, high] = if summary.successes() == 0 {
            [f64::NAN; 2]
        } else {
            ert_interval(samples, analysis.plan.cell(cell).seed())
        };
        let score = match measure {
            Measure::EvaluationsToGoal => summary.cost / summary.successes() as f64,
            Measure::Best => summary.median_best(),
            // Rounded, so that equal totals tie whatever the order of their sum.
            Measure::Accuracy => (summary.mean_best * 1e12).round() / 1e12,
        };
        let five = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&values, share));
        (
            Contender {
                algorithm: block.algorithm,
                cell,
                summary: five,
                ert: [low, summary.ert(), high],
                score,
            },
            values,
        )
    };
    let (contenders, values): (Vec<_>, Vec<_>) = blocks.into_par_iter().map(enter).unzip();
    let sides = (0..contenders.len()).array_combinations().collect_vec();
    let test = |&[a, b]: &[usize; 2]| match mann_whitney(&values[a], &values[b]) {
        test if measure == Measure::Accuracy => MannWhitney { a12: 1.0 - test.a12, ..test },
        test => test,
    };
    let tests = sides.iter().map(test).collect_vec();
    let corrected = holm(&tests.iter().map(|test| test.p).collect_vec());
    let pairs = itertools::izip!(sides, tests, corrected)
        .map(|(sides, test, p_holm)| Pair { sides, test, p_holm })
        .collect();
    Some(Contest { problem, contenders, pairs })
}

/// A resample without a success has an infinite ERT.
fn ert_interval(samples: &[Sample], seed: Seed) -> [f64; 2] {
    bootstrap(samples.len(), seed.named("bootstrap"), |drawn| {
        let add = |(cost, successes), at: usize| {
            (
                cost + samples[at].cost as f64,
                successes + f64::from(samples[at].goal_iteration.is_some()),
            )
        };
        let (cost, successes) = drawn.fold((0.0, 0.0), add);
        cost / successes
    })
}
