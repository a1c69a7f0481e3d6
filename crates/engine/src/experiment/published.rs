//! A `[[published]]` table: a paper's figures, to be set beside the measured ones.

use itertools::Itertools;

use super::ProblemKind;
use super::item::{Item, Node};
use super::write::{Lines, quoted};
use crate::Result;

#[derive(Clone, Debug)]
pub struct Published {
    pub source: String,
    /// What each row's figures are.
    pub measures: Vec<&'static str>,
    pub rows: Vec<PublishedRow>,
}

#[derive(Clone, Debug)]
pub struct PublishedRow {
    /// The labels of an algorithm entry and of a problem.
    pub algorithm: String,
    pub problem: String,
    /// NaN where the paper gives none.
    pub figures: Vec<f64>,
}

impl Published {
    pub(super) fn read(
        node: &Node,
        algorithms: &[&str],
        problems: &[&str],
        kind: ProblemKind,
    ) -> Result<Self> {
        let fields = node.fields("a published table")?.allow(&["source", "measures", "rows"])?;
        let known = kind.conventions().measures;
        let measures = fields.require("measures", &format!("[{:?}]", known[0]))?.items();
        let measures: Vec<_> =
            measures.iter().map(|name| name.choice(known).map(|at| known[at])).try_collect()?;
        let figure = |node: &Node| match &node.item {
            Item::Text(text) if text.is_empty() => Ok(f64::NAN),
            _ => node.number(),
        };
        let row = |node: &Node| match node.items() {
            [algorithm, problem, figures @ ..] if figures.len() == measures.len() => {
                Ok(PublishedRow {
                    algorithm: algorithms[algorithm.choice(algorithms)?].into(),
                    problem: problems[problem.choice(problems)?].into(),
                    figures: figures.iter().map(figure).try_collect()?,
                })
            }
            _ => Err(node
                .error("a row is [algorithm's label, problem's label, a figure for each measure]")),
        };
        let rows = fields
            .require("rows", "[[\"pso\", \"sphere\", 0.9]]")?
            .items()
            .iter()
            .map(row)
            .try_collect()?;
        Ok(Self {
            source: fields.require("source", "\"Smith 2020, Table 1\"")?.name()?,
            measures,
            rows,
        })
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        let figure =
            |figure: &f64| if figure.is_nan() { quoted("") } else { format!("{figure:?}") };
        let row = |row: &PublishedRow| {
            let labels = [quoted(&row.algorithm), quoted(&row.problem)];
            format!(
                "    [{}],\n",
                labels.into_iter().chain(row.figures.iter().map(figure)).join(", ")
            )
        };
        lines.table("published");
        lines.text("source", &self.source);
        lines.value("measures", format!("{:?}", self.measures));
        lines.value("rows", format!("[\n{}]", self.rows.iter().map(row).join("")));
    }
}
