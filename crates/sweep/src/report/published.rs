//! Published tables beside ours.

use itertools::Itertools;

use super::{Block, Report, with_interval};
use crate::analyse::Analysis;
use crate::analyse::published::{self, Match};
use crate::plot;
use crate::table::{Field, Row, row};
use crate::text::{count, number, percent};

pub fn add(report: &mut Report, analysis: &Analysis) {
    let mut file = Vec::new();
    for table in analysis
        .plan
        .experiment
        .published
        .iter()
        .filter(|table| !table.rows.is_empty() && !table.measures.is_empty())
    {
        let matches = published::matches(analysis, table);
        file.extend(matches.iter().map(|figure| published::row(analysis, table, figure)));
        let agreement = |measure: &&str| {
            let figures = matches
                .iter()
                .filter(|figure| figure.measure == *measure && !figure.published.is_nan());
            let tally = |test: fn(&&Match) -> bool| figures.clone().filter(test).count();
            row![
                "measure" => measure.replace('_', " "),
                "published figures" => figures.clone().count(),
                "inside our interval" => tally(|figure| figure.agrees()),
                "above it" => tally(|figure| figure.published > figure.ours[2]),
                "below it" => tally(|figure| figure.published < figure.ours[0]),
                "undefined here" => tally(|figure| figure.ours[1].is_nan()),
            ]
        };
        let rows = matches.chunks(table.measures.len()).map(side_by_side).collect_vec();
        let plots = report.show(plot::comparison::published(&table.source, &matches));
        report.summary.extend([
            Block::Heading(format!("Beside {}", table.source)),
            Block::Table(table.measures.iter().map(agreement).collect()),
        ]);
        if analysis.plan.experiment.selects_features() && file.len() == matches.len() {
            report.summary.push(Block::Caution("Our intervals cover the searches on one division into folds. Another `seed` moves every accuracy, often by a point or more.".into()));
        }
        report.body.extend([Block::Heading(format!("{}, in {}", table.source, count(rows.len(), "row"))),
            Block::Text("Ours have 95% bootstrap intervals, over an entry's cells (such as its random pairs) or, if it has one cell, over its runs. A success rate's is never narrower than its Wilson interval.".into()),
            plots,
            Block::Table(rows),
        ]);
    }
    if !file.is_empty() {
        report.tables.push(("published.csv", file));
    }
}

fn side_by_side(figures: &[Match]) -> Row {
    let mut row = row!["algorithm" => &figures[0].algorithm, "problem" => &figures[0].problem];
    for figure in figures {
        let is_share = figure.measure == "success_rate" || figure.measure.ends_with("accuracy");
        let name = figure.measure.replace('_', " ");
        row.extend(row![
            format!("{name}: published") => if is_share { Field::Share(figure.published) } else { Field::Real(figure.published) },
            format!("{name}: ours") => with_interval(figure.ours, if is_share { percent } else { number }),
        ]);
    }
    row
}
