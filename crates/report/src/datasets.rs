//! What a report shows of feature selections: the features chosen, and what their accuracy is worth.

use analysis::comparison::Contender;
use analysis::rows::{Field, Row};
use analysis::{Analysis, CellSummary, Selections, row};
use engine::experiment::Experiment;
use engine::plan::DatasetFacts;
use engine::text::{count, name_list, number, percent};
use itertools::Itertools;

use crate::document::{Block, Document};
use crate::plot::{Measure, Plot, curves, selection};
use crate::presentation::{Presentation, Tooltip};
use crate::text::with_interval;

/// `cells.csv` and `--json` name all the features of a larger mask.
const MOST_NAMES: usize = 60;

const BIAS: &str =
    "Search accuracy is optimistic, since the search chose its features on those very folds.";
const WITH_NESTED: &str = "Quote the nested accuracy: it repeats the whole search without the rows \
    that it is then tested on. “All features” is tested on the same rows.";
const WITHOUT_NESTED: &str =
    "Do not quote it alone: `nested = 1` gives an estimate that holds on new rows.";
const IDLE: &str = "the nested accuracy is not clearly above that of always answering the \
    commonest class, so these features may tell nothing";
const BEST_SETTING: &str = "Where there are many cells, an entry with several settings is shown at \
    that with the highest mean search accuracy and, of equals, the fewest features.";
const METHOD: &str = "A mask's score is the cross-validated accuracy of an RBF C-SVC, one class \
    against one, with ties going to the smaller mask. Numbers are z-scored; a text column is one \
    feature, whose unequal values lie at squared distance 2/(1 − Σp²). The nested accuracy repeats \
    imputing, scaling and one whole search inside each stratified outer fold, and tests on the \
    fold's held-out rows; its interval is Wilson's over those rows.";

pub struct OfDatasets;

impl Presentation for OfDatasets {
    fn add_results(&self, document: &mut Document, analysis: &Analysis) {
        let plan = &analysis.plan;
        // A study of many tables is summed up in one, with the details further down.
        let is_study = plan.datasets.len() > 3 && plan.experiment.algorithms.len() > 1;
        if is_study {
            let table = Block::Table(nested_accuracies(analysis));
            document.summary.extend([Block::Heading("Nested accuracy".into()), table]);
        }
        let section = if is_study { &mut document.body } else { &mut document.summary };
        for (problem, facts) in plan.datasets.iter().enumerate() {
            section.extend(of_table(analysis, problem, facts));
        }
        let has_nested = analysis.cells.iter().any(|cell| !cell.selections().nested.is_empty());
        let advice = if has_nested { WITH_NESTED } else { WITHOUT_NESTED };
        document.summary.push(Block::Text(format!("{BIAS} {advice}")));
        if plan.experiment.algorithms.iter().any(|entry| entry.settings() > 1) {
            document.summary.push(Block::Text(BEST_SETTING.into()));
        }
    }

    fn measures(&self) -> &'static [Measure] {
        &[Measure::Accuracy, Measure::Features]
    }

    fn overview_measures(&self, _experiment: &Experiment) -> &'static [Measure] {
        &[Measure::Accuracy]
    }

    fn problems_heading(&self) -> &'static str {
        "The searches"
    }

    fn problem_plots(&self, analysis: &Analysis, problem: usize) -> Vec<Plot> {
        let mut plots = Vec::new();
        if analysis.plan.experiment.curves {
            plots.push(curves::of_selections(analysis, problem));
        }
        plots.push(selection::frequency(analysis, problem));
        plots.extend(selection::confusion(analysis, problem));
        plots
    }

    fn tooltip(&self, cell: &CellSummary) -> Tooltip {
        let selections = cell.selections();
        let figures = format!(
            "search accuracy {}, nested {}, {} features",
            percent(selections.mean_accuracy),
            percent(selections.nested_accuracy()),
            number(selections.mean_features())
        );
        Tooltip { outcomes: count(cell.runs, "run"), figures }
    }

    fn contender_columns(&self, contender: &Contender, _cell: &CellSummary) -> Row {
        let [_, low, median, high, _] = contender.summary;
        row!["median (quartiles)" => with_interval([low, median, high], percent)]
    }

    fn published_caution(&self) -> Option<&'static str> {
        Some(
            "Our intervals cover the searches on one division into folds. Another `seed` moves \
             every accuracy, often by a point or more.",
        )
    }

    fn method(&self, _experiment: &Experiment) -> String {
        METHOD.into()
    }
}

fn of_table(analysis: &Analysis, problem: usize, facts: &DatasetFacts) -> Vec<Block> {
    let cells = analysis.featured_cells(problem);
    let DatasetFacts { label, target, classes, .. } = facts;
    let rows = count(facts.rows, "row");
    let mut blocks = vec![
        Block::Heading(format!("{label}: {rows}, {} classes of {target}", classes.len())),
        Block::List(cells.iter().filter_map(|&id| choice(analysis, id, problem)).collect()),
        Block::Table(cells.iter().map(|&id| accuracies(analysis, id)).collect()),
    ];
    let tells_nothing = |&id: &usize| analysis.cells[id].selections().may_tell_nothing();
    if !cells.is_empty() && cells.iter().all(tells_nothing) {
        blocks.push(Block::Caution(IDLE.into()));
    }
    blocks.extend(facts.notes.iter().cloned().map(Block::Caution));
    blocks
}

fn choice(analysis: &Analysis, id: usize, problem: usize) -> Option<String> {
    let names = analysis.chosen(problem, &analysis.cells[id].selections().best()?.mask);
    let more = if names.len() > MOST_NAMES { ", … (cells.csv has all)" } else { "" };
    Some(format!(
        "{} keeps {} of {}: {}{more}",
        analysis.plan.cell(id).title(),
        names.len(),
        count(analysis.plan.problems[problem].dims, "feature"),
        name_list(&names[..names.len().min(MOST_NAMES)], ", ")
    ))
}

fn accuracies(analysis: &Analysis, id: usize) -> Row {
    let selections = analysis.cells[id].selections();
    let mut row = row![
        "algorithm" => analysis.plan.cell(id).title(),
        "features" => selections.mean_features(),
        "search accuracy" => Field::Share(selections.mean_accuracy),
    ];
    if analysis.plan.experiment.runs > 1 {
        row.extend(row![
            "sd" => Field::Share(selections.sd_accuracy),
            "best run" => Field::Share(selections.best_accuracy()),
        ]);
    }
    row.extend(row![
        "nested accuracy (95%)" => with_interval(selections.nested_interval(), percent),
        "all features" => Field::Share(selections.all_features_accuracy()),
        "commonest class" => Field::Share(selections.majority_share()),
    ]);
    row
}

/// A row for each data set, and a column for each algorithm entry, at its best setting.
fn nested_accuracies(analysis: &Analysis) -> Vec<Row> {
    let plan = &analysis.plan;
    let row = |(problem, facts): (usize, &DatasetFacts)| {
        let best = |algorithm: usize| {
            let block = plan.blocks_on(problem).find(|block| block.algorithm == algorithm)?;
            Some(analysis.cells[analysis.best_cell(block.cells.clone())?.cell].selections())
        };
        let bests = (0..plan.experiment.algorithms.len()).map(best).collect_vec();
        let all = bests.iter().flatten().map(|best| best.all_features_accuracy());
        let all = Field::Share(all.fold(f64::NAN, f64::max));
        let mut row = row!["data set" => &facts.label, "all features" => all];
        for (entry, best) in plan.experiment.algorithms.iter().zip(bests) {
            let accuracy = best.map_or(f64::NAN, Selections::nested_accuracy);
            row.extend(row![entry.label.clone() => Field::Share(accuracy)]);
        }
        row
    };
    plan.datasets.iter().enumerate().map(row).collect()
}
