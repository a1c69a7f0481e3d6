//! How many of BBOB's targets each algorithm reaches, and how soon.

use analysis::ecdf::Ecdf;
use analysis::rows::Field;
use analysis::{Analysis, FEW_CELLS, row};
use itertools::Itertools;

use crate::document::{Block, Document};
use crate::plot;
use crate::text::entry_labels;

const TARGETS: &str = "Each BBOB function has 51 targets, from 100 down to 1e-8 above its least \
    value. This is the share of them that a run reaches within the budget, over all functions.";
const RESTARTS: &str = "A curve is the share of targets reached against the evaluations spent. \
    Beyond the budget it rests on simulated restarts, as in COCO: a run that misses a target is \
    followed by others, drawn with replacement, until one reaches it. A population's evaluations \
    count together, at the end of its iteration. ecdf.csv has the numbers.";

pub fn add(document: &mut Document, analysis: &Analysis, ecdf: &Ecdf) {
    if !ecdf.sheets.is_empty() {
        let algorithms = ecdf
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.curves)
            .map(|curve| &curve.algorithm)
            .unique();
        let row = |algorithm: &String| {
            let shares = ecdf.sheets.iter().map(|sheet| {
                let own = sheet
                    .curves
                    .iter()
                    .find(|curve| curve.algorithm == *algorithm && curve.group.is_none());
                let share = own.map_or(f64::NAN, |curve| curve.reached);
                (format!("{}-D", sheet.dims).into(), Field::Share(share))
            });
            row!["algorithm" => algorithm].into_iter().chain(shares).collect()
        };
        document.summary.extend([
            Block::Heading("Targets reached on BBOB".into()),
            Block::Text(TARGETS.into()),
            Block::Table(algorithms.map(row).collect()),
        ]);
        let overall = document.show(plot::ecdf::over_all(analysis, ecdf));
        document.body.extend([
            Block::Heading("Targets against evaluations".into()),
            Block::Text(RESTARTS.into()),
            overall,
        ]);
        for sheet in &ecdf.sheets {
            if let Some(plot) = plot::ecdf::by_group(analysis, sheet) {
                let groups = vec![document.show([plot])];
                document
                    .body
                    .push(Block::Folded(format!("By group, in {} dimensions", sheet.dims), groups));
            }
        }
    }
    let cautions = [
        ecdf.is_uneven.then(|| {
            "The algorithms did not all run on the same functions, so their shares cannot be \
             compared."
                .into()
        }),
        ecdf.sheets.iter().any(|sheet| sheet.has_unequal_budgets).then(|| {
            "The budgets differ in evaluations, so the table is no fair comparison. The curves are; or give \
             `evaluations_per_dim`."
                .into()
        }),
        ecdf.stops_short.then(|| {
            "Runs stopped at a goal above 1e-8, so the targets below it count as missed. For the \
             whole curve, leave `goal` at its default."
                .into()
        }),
        (!ecdf.left_out.is_empty()).then(|| {
            let labels = entry_labels(&ecdf.left_out, analysis);
            format!("There is no ECDF of an entry with more than {FEW_CELLS} settings: {labels}.")
        }),
    ];
    document.summary.extend(cautions.into_iter().flatten().map(Block::Caution));
}
