//! Puts an analysis into words and pictures, for the terminal and for `report.html`.

mod bounds;
mod comparison;
mod evidence;
mod html;
mod maps;
mod overview;
mod protocol;
mod published;
mod selection;
mod tooltips;

use std::collections::HashSet;
use std::path::Path;

use chart::Drawing;
use itertools::Itertools;
use rayon::prelude::*;

use crate::analyse::{Analysis, sheet};
use crate::plot::{Overlays, Plot};
use crate::store::{write_file, write_with};
use crate::table::{self, Row, write_csv};
use crate::{Control, Result};

const TERMINAL_WIDTH: usize = 100;

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Text(String),
    /// Something that limits what the results can be taken to say.
    Caution(String),
    List(Vec<String>),
    Table(Vec<Row>),
    /// Positions in [`Report::plots`].
    Plots(Vec<usize>),
    Code(String),
    /// Shown when its title is clicked, and in print.
    Folded(String, Vec<Block>),
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Opens the page, and is all that a terminal shows.
    summary: Vec<Block>,
    body: Vec<Block>,
    /// The CSV files beside `cells.csv` and `curves.csv`, by name.
    pub tables: Vec<(&'static str, Vec<Row>)>,
    pub plots: Vec<Plot>,
    names: HashSet<String>,
}

impl Report {
    /// Only what needs no further computing.
    pub fn brief(analysis: &Analysis) -> Self {
        let mut report = Self::default();
        overview::add_status(&mut report, analysis);
        overview::add_results(&mut report, analysis);
        report
    }

    /// Call it inside [`Control::install`], as it computes in parallel.
    pub fn full(analysis: &Analysis, control: &Control) -> Result<Self> {
        let mut report = Self::default();
        let (sweeps, mut overlays) = (sheet::sweeps(&analysis.plan), Overlays::default());
        let points = crate::analyse::bounds::points(analysis, control)?;
        let variants = bounds::variants(analysis, &points);
        overview::add_status(&mut report, analysis);
        bounds::add_verdicts(&mut report, analysis, &variants);
        overview::add_results(&mut report, analysis);
        comparison::add(&mut report, analysis);
        published::add(&mut report, analysis);
        maps::add_sweeps(&mut report, analysis, &sweeps, &mut overlays, control)?;
        bounds::add_scores(&mut report, analysis, &points, &variants);
        evidence::add(&mut report, analysis, &sweeps, &mut overlays, control)?;
        maps::add_problems(&mut report, analysis);
        overview::add_cells(&mut report, analysis);
        protocol::add(&mut report, analysis);
        Ok(report)
    }

    /// Takes plots in under names of their own, and gives the block that shows them.
    fn show(&mut self, plots: impl IntoIterator<Item = Plot>) -> Block {
        let first = self.plots.len();
        for plot in plots {
            let mut names = [plot.name.clone()]
                .into_iter()
                .chain((2..).map(|copy| format!("{}-{copy}", plot.name)));
            let name = names.find(|name| self.names.insert(name.clone())).unwrap_or_default();
            self.plots.push(Plot { name, ..plot });
        }
        Block::Plots((first..self.plots.len()).collect())
    }

    /// The summary as plain text.
    pub fn summary(&self) -> String {
        let wrap = |text: &str, first, rest| {
            textwrap::fill(
                text,
                textwrap::Options::new(TERMINAL_WIDTH)
                    .initial_indent(first)
                    .subsequent_indent(rest)
                    .word_splitter(textwrap::WordSplitter::NoHyphenation),
            )
        };
        let block = |block: &Block| match block {
            Block::Heading(text) => Some(format!("== {text}")),
            Block::Text(text) => Some(wrap(text, "", "")),
            Block::Caution(text) => Some(wrap(text, "! ", "  ")),
            Block::List(items) => {
                Some(items.iter().map(|item| wrap(item, "  - ", "    ")).join("\n"))
            }
            Block::Table(rows) => Some(table::to_text(rows)),
            Block::Plots(_) | Block::Code(_) | Block::Folded(..) => None,
        };
        let text =
            self.summary.iter().filter_map(block).filter(|text| !text.is_empty()).join("\n\n");
        // A label must not be able to send commands to the terminal.
        text.replace(|c: char| c.is_control() && c != '\n', " ")
    }

    /// The page, given a drawing of each of [`Self::plots`].
    pub fn html(&self, analysis: &Analysis, drawings: &[Drawing]) -> String {
        html::page(self, analysis, drawings)
    }

    /// Writes the tables, `plots/` and `report.html`. Call it inside [`Control::install`].
    pub fn write(&self, analysis: &Analysis, folder: &Path, control: &Control) -> Result<()> {
        for (name, rows) in &self.tables {
            write_with(&folder.join(name), |out| write_csv(out, rows))?;
        }
        if analysis.plan.experiment.curves {
            write_with(&folder.join("curves.csv"), |out| write_csv(out, analysis.curve_rows()))?;
        }
        let draw = |plot: &Plot| {
            control.check()?;
            let (drawing, stem) = (plot.figure.render(), folder.join("plots").join(&plot.name));
            write_file(&stem.with_extension("svg"), &drawing.svg)?;
            write_file(&stem.with_extension("png"), drawing.png())?;
            Ok(drawing)
        };
        let drawings: Vec<_> =
            self.plots.par_iter().with_max_len(1).map(draw).collect::<Result<_>>()?;
        write_file(&folder.join(crate::job::REPORT), self.html(analysis, &drawings))
    }
}

/// Such as "0.8 (0.7 to 0.9)", from the ends of an interval around an estimate.
fn with_interval([low, estimate, high]: [f64; 3], show: fn(f64) -> String) -> String {
    if estimate.is_nan() || low.is_nan() {
        show(estimate)
    } else {
        format!("{} ({} to {})", show(estimate), show(low), show(high))
    }
}
