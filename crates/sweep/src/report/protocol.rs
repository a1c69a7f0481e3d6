//! The exact protocol, in words fit for a methods section.

use itertools::Itertools;
use swarm_core::{COLLAPSED_BELOW, DIVERGED_ABOVE, Value};

use super::{Block, Report};
use crate::analyse::Analysis;
use crate::experiment::{
    AlgorithmEntry, Budget, DatasetEntry, Function, LandscapeEntry, ProblemEntry, Values,
};
use crate::plan::DatasetFacts;
use crate::text::{count, list};

pub fn add(report: &mut Report, analysis: &Analysis) {
    let (experiment, manifest) = (&analysis.plan.experiment, &analysis.manifest);
    let budget = match experiment.budget {
        Budget::Iterations(iterations) => {
            format!("{} after the initial evaluation (iteration 0)", count(iterations, "iteration"))
        }
        Budget::Evaluations(evaluations) => format!(
            "{}, the initial ones included, rounded down to whole iterations",
            count(evaluations, "evaluation")
        ),
    };
    let problems = experiment.problems.iter().enumerate().map(|(at, problem)| match problem {
        ProblemEntry::Landscape(entry) => landscape(entry),
        ProblemEntry::Dataset(entry) => {
            dataset(entry, &analysis.plan.datasets[at], experiment.runs)
        }
    });
    let rules = experiment
        .algorithms
        .iter()
        .map(|entry| entry.algorithm)
        .unique_by(|algorithm| algorithm.family)
        .map(|algorithm| algorithm.rule);
    report.body.extend([
        Block::Heading("Protocol".into()),
        Block::Text(format!(
            "Results are from sweep {} (numerics version {}), with seed {}; they are the same, bit for bit, on any number of threads. \
             Each of {} was run {} independently, with a budget of {budget}. {}",
            manifest.version,
            manifest.numerics,
            experiment.seed,
            count(analysis.plan.cell_count(), "cell"),
            count(experiment.runs, "time"),
            rules.format(" "),
        )),
        Block::List(experiment.algorithms.iter().map(algorithm).chain(problems).collect()),
        Block::Text(if experiment.selects_features() { SCORING.into() } else { measures(experiment.stop_at_goal) }),
        Block::Folded("experiment.toml, which gives these results again".into(), vec![Block::Code(experiment.to_toml())]),
    ]);
}

const SCORING: &str = "A mask's score is the cross-validated accuracy of an RBF C-SVC, one class against one, with ties going to the smaller mask. \
    Numbers are z-scored; a text column is one feature, whose unequal values lie at squared distance 2/(1 − Σp²). \
    The nested accuracy repeats imputing, scaling and one whole search inside each stratified outer fold, and tests on the fold's held-out rows; \
    its interval is Wilson's over those rows.";

fn measures(stop_at_goal: bool) -> String {
    format!(
        "A run succeeds at the first iteration whose best value is below the goal, and then {}. A failed run has diverged if the median max-norm \
         distance of its members to the best point ends above {DIVERGED_ABOVE} domain widths, has collapsed if it ends below {COLLAPSED_BELOW:e}, and is otherwise roaming. \
         Success rates have 95% Wilson intervals. Mean iterations are over successful runs. ERT is the evaluations of all runs, a success counting \
         those to the goal and a failure its whole budget, over the successes. Arithmetic is in double precision.",
        if stop_at_goal { "stops" } else { "goes on to the end of its budget" }
    )
}

fn algorithm(entry: &AlgorithmEntry) -> String {
    let parameter = |(key, values): &(&str, Values)| match values {
        Values::Listed(values) if values.len() == 1 => format!("{key} = {}", values[0]),
        Values::Listed(values) => format!("{key} ∈ {{{}}}", values.iter().join(", ")),
        Values::Range { log, values, .. } => {
            let spacing = if *log { "geometrically" } else { "evenly" };
            format!(
                "{key} at {} {spacing} spaced values from {} to {}",
                values.len(),
                values[0],
                values[values.len() - 1]
            )
        }
        Values::Uniform([low, high]) => {
            format!("{key} uniform in [{}, {}]", Value::Number(*low), Value::Number(*high))
        }
    };
    let draws = entry.samples.map(|samples| count(samples, "joint draw"));
    let parameters = entry.parameters.iter().map(parameter).chain(draws);
    format!(
        "{}: {}.",
        entry.label,
        [entry.algorithm.name.into()].into_iter().chain(parameters).join("; ")
    )
}

fn landscape(entry: &LandscapeEntry) -> String {
    let function = match &entry.function {
        Function::Builtin(builtin) => builtin.formula,
        Function::Formula { text, .. } => text,
        Function::Supplied(_) => "a function of the user's",
    };
    let moved = [(entry.shift, ", shifted"), (entry.rotate, ", rotated")]
        .map(|(on, word)| if on { word } else { "" })
        .concat();
    let [low, high] = entry.domain.map(Value::Number);
    format!(
        "{}: {function}{moved}, in {} dimensions on [{low}, {high}], with goal {}. A point outside the domain {}.",
        entry.label,
        list(&entry.dims, "and"),
        list(entry.goals.iter().dedup().map(|&goal| Value::Number(goal)), "and"),
        if entry.fenced { "scores +∞" } else { "is evaluated like any other" },
    )
}

fn dataset(entry: &DatasetEntry, facts: &DatasetFacts, runs: u32) -> String {
    let scoring = &entry.scoring;
    let nested = match scoring.nested.min(runs) {
        0 => "no nested estimate".into(),
        runs => {
            format!("{} outer folds in {} of each cell", scoring.outer_folds, count(runs, "run"))
        }
    };
    format!(
        "{}: {}, {} and {} classes; {} {} folds, and {nested}; C = {}, γ = {}.{} SHA-256 {}.",
        entry.label,
        count(facts.rows, "row"),
        count(facts.features.len(), "feature"),
        facts.classes.len(),
        scoring.folds,
        if scoring.cyclic { "cyclic" } else { "stratified, shuffled" },
        scoring.c,
        scoring.gamma.map_or("1/k for k chosen features".into(), |gamma| gamma.to_string()),
        facts.notes.iter().map(|note| format!(" Note: {note}.")).join(""),
        facts.sha256.join(", "),
    )
}
