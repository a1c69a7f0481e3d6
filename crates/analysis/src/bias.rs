//! Does an algorithm profit from an optimum at the centre?
//!
//! Wherever a landscape is run both shifted and not, the ratio of the geometric means of the runs'
//! errors says how much worse the shift makes it. Over several landscapes the ratios are pooled by
//! their geometric mean. After Kudela (2023), a ratio above 10 is a bias.

use engine::experiment::Form;
use engine::plan::Plan;
use itertools::Itertools;

use crate::rows::{Field, Row};
use crate::statistics::sum_of_means;
use crate::{Analysis, FEW_CELLS, row};

/// Smaller errors count as this.
pub const LEAST_ERROR: f64 = 1e-8;
pub const BIASED_ABOVE: f64 = 10.0;
/// An optimum within this share of the domain's width from a point lies at that point.
const NEAR: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Bias {
    /// The most biased first.
    pub algorithms: Vec<Tested>,
    /// The entries that have too many settings for a test each.
    pub left_out: Vec<usize>,
    /// Whether some error is measured from the least value that any run found.
    pub has_unknown_optimum: bool,
    /// Whether runs stopped at a goal above the least error, which is then the floor.
    pub is_floored_at_goal: bool,
    /// Whether some landscape has a single shift for all its runs.
    pub has_one_shift: bool,
    /// The problems that are [no test](Blindness::OffCentre). They are pooled only if all are such.
    pub off_centre: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Tested {
    /// The entry's label, with any swept parameters.
    pub algorithm: String,
    pub overall: Ratio,
    pub landscapes: Vec<OnLandscape>,
}

#[derive(Clone, Debug)]
pub struct OnLandscape {
    /// The one that is not shifted.
    pub problem: usize,
    /// The geometric means of the errors, as it is and shifted.
    pub errors: [f64; 2],
    pub ratio: Ratio,
}

#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// The shifted error over the other, between the ends of its 95% interval.
    pub estimate: [f64; 3],
    /// Why a small one would clear nothing.
    pub blindness: Option<Blindness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blindness {
    /// The optimum is far from the centre and the origin even without a shift.
    OffCentre,
    /// Every run got to the floor, with a shift and without.
    Solved,
}

/// An algorithm's runs on a pair of twins.
struct Logs<'a> {
    twins: &'a Twins,
    /// The logarithms of the errors, as it is and shifted.
    errors: [Vec<f64>; 2],
}

impl Logs<'_> {
    fn blindness(&self) -> Option<Blindness> {
        let is_solved = self.errors.iter().flatten().all(|&error| error <= self.twins.floor.ln());
        if self.twins.is_centred {
            is_solved.then_some(Blindness::Solved)
        } else {
            Some(Blindness::OffCentre)
        }
    }
}

impl Ratio {
    fn of(logs: &[&Logs<'_>]) -> Self {
        let weighted = |logs: &Vec<f64>, weight: f64| logs.iter().map(|log| weight * log).collect();
        let weight = 1.0 / logs.len() as f64;
        let terms = logs.iter().flat_map(|Logs { errors: [plain, shifted], .. }| {
            [weighted(plain, -weight), weighted(shifted, weight)]
        });
        let blindness = logs.iter().map(|logs| logs.blindness()).reduce(Option::and).flatten();
        Self { estimate: sum_of_means(&terms.collect_vec()).map(f64::exp), blindness }
    }

    /// None unless the whole interval is on one side, and could have been on the other.
    pub fn is_biased(self) -> Option<bool> {
        let [low, _, high] = self.estimate;
        let is_decided = low > BIASED_ABOVE || high <= BIASED_ABOVE;
        (is_decided && self.blindness.is_none()).then_some(low > BIASED_ABOVE)
    }

    fn columns(self) -> Row {
        let [low, ratio, high] = self.estimate;
        let biased = self.is_biased().map_or("unknown", |is| if is { "yes" } else { "no" });
        row!["ratio" => ratio, "ratio_low" => low, "ratio_high" => high, "biased" => biased]
    }
}

/// A problem, and the same one shifted.
struct Twins {
    problems: [usize; 2],
    least: f64,
    is_least_known: bool,
    is_centred: bool,
    floor: f64,
}

impl Twins {
    fn all(analysis: &Analysis) -> Vec<Self> {
        let plan = &analysis.plan;
        let but_for_the_shift = |&at: &usize| {
            let form = Form { shift: false, ..plan.problems[at].form() };
            let terms = plan.landscape(at).map(|entry| entry.terms(form, 0.0)).unwrap_or_default();
            terms
                .iter()
                .filter(|term| !["instance", "optimum", "outside"].contains(&term.key))
                .join("\n")
        };
        let all = 0..plan.problems.len();
        if all.clone().all(|at| !plan.problems[at].shift) {
            return Vec::new();
        }
        let plain =
            all.clone().filter(|&at| !plan.problems[at].shift).into_group_map_by(but_for_the_shift);
        let twins = all.filter(|&at| plan.problems[at].shift).filter_map(|shifted| {
            let alike = plain.get(&but_for_the_shift(&shifted))?.iter();
            let nearest =
                alike.min_by_key(|&&at| plan.problems[at].entry != plan.problems[shifted].entry)?;
            Some(Self::of([*nearest, shifted], analysis))
        });
        // Runs that served twice would not be independent.
        twins.unique_by(|twins| twins.problems[0]).collect()
    }

    fn of(problems: [usize; 2], analysis: &Analysis) -> Self {
        let plan = &analysis.plan;
        let known = analysis.least_value(problems[0]).and(analysis.least_value(problems[1]));
        let cells = problems.iter().flat_map(|&problem| plan.cells_on(problem));
        let found =
            cells.map(|id| analysis.cells[id].minima().least_best).fold(f64::INFINITY, f64::min);
        let least = known.unwrap_or(found);
        let goals = problems.iter().filter(|_| plan.experiment.stop_at_goal);
        let floor =
            goals.map(|&problem| plan.problems[problem].goal - least).fold(LEAST_ERROR, f64::max);
        Self {
            problems,
            least,
            is_least_known: known.is_some(),
            is_centred: is_centred(problems[0], plan),
            floor,
        }
    }

    /// The logarithms of a setting's errors on each. None unless it has runs on both.
    fn logs(&self, algorithm: usize, setting: usize, analysis: &Analysis) -> Option<Logs<'_>> {
        let logs = |problem: usize| {
            let block =
                analysis.plan.blocks_on(problem).find(|block| block.algorithm == algorithm)?;
            let runs = analysis.cells[block.cells.start + setting].minima().samples();
            let errors =
                runs.iter().map(|run| (run.best - self.least).max(self.floor).min(f64::MAX));
            (!runs.is_empty()).then(|| errors.map(f64::ln).collect())
        };
        Some(Logs { twins: self, errors: [logs(self.problems[0])?, logs(self.problems[1])?] })
    }
}

/// Whether a problem's optimum lies at the centre of its domain, or at the origin.
fn is_centred(problem: usize, plan: &Plan) -> bool {
    plan.landscape(problem).filter(|entry| entry.function.bbob().is_none()).is_some_and(|entry| {
        let dims = plan.problems[problem].dims;
        let optimum = entry.optimum_in(dims, 0);
        let lies_at = |point: fn(f64, f64) -> f64| {
            let mut coordinates = optimum.iter().zip(entry.domain(dims).sides);
            coordinates
                .all(|(own, [low, high])| (own - point(low, high)).abs() <= NEAR * (high - low))
        };
        lies_at(f64::midpoint) || lies_at(|_, _| 0.0)
    })
}

impl Bias {
    /// None unless some landscape is run both shifted and not.
    pub fn of(analysis: &Analysis) -> Option<Self> {
        let plan = &analysis.plan;
        let twins = Twins::all(analysis);
        if twins.is_empty() {
            return None;
        }
        let entries = plan.experiment.algorithms.iter().enumerate();
        let (few, many): (Vec<_>, Vec<_>) =
            entries.partition(|(_, entry)| entry.settings() <= FEW_CELLS);
        let settings = few
            .iter()
            .flat_map(|&(at, entry)| (0..entry.settings()).map(move |setting| (at, setting)));
        let tested = settings
            .filter_map(|(algorithm, setting)| Tested::of(algorithm, setting, &twins, analysis));
        let has_one_shift = |twins: &Twins| {
            plan.landscape(twins.problems[1]).is_some_and(|entry| entry.instances.len() == 1)
        };
        Some(Self {
            algorithms: tested
                .sorted_by(|a, b| b.overall.estimate[1].total_cmp(&a.overall.estimate[1]))
                .collect(),
            left_out: many.iter().map(|&(at, _)| at).collect(),
            has_unknown_optimum: twins.iter().any(|twins| !twins.is_least_known),
            is_floored_at_goal: twins.iter().any(|twins| twins.floor > LEAST_ERROR),
            has_one_shift: twins.iter().any(has_one_shift),
            off_centre: twins
                .iter()
                .filter(|twins| !twins.is_centred)
                .map(|twins| twins.problems[0])
                .collect(),
        })
    }

    /// The rows of `bias.csv`: for each algorithm, one for all its landscapes and one for each.
    pub fn rows<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = Row> + 'a {
        self.algorithms.iter().flat_map(move |tested| {
            let row = move |own: Option<&OnLandscape>| {
                let problem = own.map(|own| &analysis.plan.problems[own.problem]);
                let [plain, shifted] = own.map_or([f64::NAN; 2], |own| own.errors);
                let head = row![
                    "algorithm" => &tested.algorithm,
                    "landscape" => problem.map_or("all", |problem| &problem.label),
                    "dims" => problem.map_or(Field::EMPTY, |problem| problem.dims.into()),
                    "rotate" => problem.map_or(Field::EMPTY, |problem| problem.rotate.into()),
                    "error" => plain,
                    "shifted_error" => shifted,
                ];
                [head, own.map_or(tested.overall, |own| own.ratio).columns()].concat()
            };
            [None].into_iter().chain(tested.landscapes.iter().map(Some)).map(row)
        })
    }
}

impl Tested {
    fn of(algorithm: usize, setting: usize, twins: &[Twins], analysis: &Analysis) -> Option<Self> {
        let logs =
            twins.iter().filter_map(|twins| twins.logs(algorithm, setting, analysis)).collect_vec();
        let on_landscape = |logs: &Logs<'_>| OnLandscape {
            problem: logs.twins.problems[0],
            errors: logs
                .errors
                .each_ref()
                .map(|logs| (logs.iter().sum::<f64>() / logs.len() as f64).exp()),
            ratio: Ratio::of(&[logs]),
        };
        let first = analysis.plan.blocks_of(algorithm).first().filter(|_| !logs.is_empty())?;
        Some(Self {
            algorithm: analysis.plan.cell(first.cells.start + setting).title(),
            overall: Ratio::of(&logs.iter().max_set_by_key(|logs| logs.twins.is_centred)),
            landscapes: logs.iter().map(on_landscape).collect(),
        })
    }
}
