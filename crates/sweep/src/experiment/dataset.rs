//! A `[[dataset]]` entry.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use feature_select::{FoldOrder, MAX_ROWS, ReadOptions, Svm, Table};
use itertools::Itertools;
use lanes::Seed;

use super::node::{Fields, Node, Origin};
use super::write::Lines;
use super::{MAX_RUNS, Source, Study};
use crate::Result;

pub(super) const KEYS: &[&str] = &[
    "path",
    "label",
    "target",
    "drop",
    "keep",
    "text",
    "missing",
    "positive",
    "header",
    "separator",
    "decimal",
    "sheet",
    "folds",
    "fold_order",
    "c",
    "gamma",
    "sample",
    "nested",
    "outer_folds",
];

/// How masks are scored, whatever table they belong to.
#[derive(Clone, Debug)]
pub struct Scoring {
    pub folds: usize,
    /// Whether row i goes to fold i mod `folds`, in place of a stratified shuffle.
    pub cyclic: bool,
    pub c: f64,
    /// None is 1/k for k chosen features.
    pub gamma: Option<f64>,
    /// The most rows that a search sees.
    pub sample: usize,
    /// How many of each cell's runs also get a nested estimate.
    pub nested: u32,
    pub outer_folds: usize,
}

impl Default for Scoring {
    fn default() -> Self {
        Self {
            folds: 10,
            cyclic: false,
            c: 1.0,
            gamma: None,
            sample: 1500,
            nested: 1,
            outer_folds: 5,
        }
    }
}

impl Scoring {
    pub fn svm(&self) -> Result<Svm, feature_select::Error> {
        Svm::new(self.c, self.gamma)
    }

    /// The same for every algorithm and run of an experiment with this `seed`.
    pub fn fold_order(&self, seed: u64) -> FoldOrder {
        if self.cyclic { FoldOrder::Cyclic } else { FoldOrder::Shuffled(Seed(seed).named("folds")) }
    }

    fn read(fields: Fields<'_>) -> Result<Self> {
        let default = Self::default();
        let count = |key, least, most, default: usize| {
            Ok::<_, crate::Error>(
                fields.read(key, |node| node.whole(least..=most))?.map_or(default, |n| n as usize),
            )
        };
        let gamma = |node: &Node| {
            if node.choice(&["auto"]).is_ok() { Ok(None) } else { node.number().map(Some) }
        };
        let all_rows = fields.get("sample").is_some_and(|node| node.choice(&["all"]).is_ok());
        let scoring = Self {
            folds: count("folds", 2, 1000, default.folds)?,
            cyclic: fields.read("fold_order", |node| node.choice(&["shuffled", "cyclic"]))?
                == Some(1),
            c: fields.read("c", Node::number)?.unwrap_or(default.c),
            gamma: fields.read("gamma", gamma)?.flatten(),
            sample: if all_rows {
                MAX_ROWS
            } else {
                count("sample", 10, MAX_ROWS as u64, default.sample)?
            },
            nested: count("nested", 0, MAX_RUNS, default.nested as usize)? as u32,
            outer_folds: count("outer_folds", 2, 100, default.outer_folds)?,
        };
        scoring.svm().map_err(|error| fields.origin.error(error))?;
        Ok(scoring)
    }
}

#[derive(Clone, Debug)]
pub struct DatasetEntry {
    pub label: String,
    /// Absolute. The rows of several files are joined.
    pub paths: Vec<PathBuf>,
    pub reading: ReadOptions,
    pub scoring: Scoring,
    origin: Origin,
    /// What to do about a file that is not there.
    if_missing: &'static str,
}

impl DatasetEntry {
    pub(super) fn read(node: &Node, source: &Source) -> Result<Self> {
        let fields = node.fields("a data set")?.allow(KEYS)?;
        let path = fields.require("path", "\"table.csv\"")?;
        let paths: Vec<_> = path
            .items()
            .iter()
            .map(|path| path.text().map(|path| source.locate(path)))
            .try_collect()?;
        let stem = paths
            .first()
            .and_then(|path| path.file_stem())
            .ok_or_else(|| path.error("name at least one file"))?;
        let columns =
            |key| fields.get(key).map_or(&[][..], Node::items).iter().map(Node::name).try_collect();
        Ok(Self {
            label: fields
                .read("label", Node::name)?
                .unwrap_or_else(|| stem.to_string_lossy().into()),
            reading: ReadOptions {
                target: fields.read("target", Node::name)?,
                drop: columns("drop")?,
                keep: columns("keep")?,
                text: columns("text")?,
                missing: fields.read("missing", word)?.unwrap_or_default(),
                positive: fields.read("positive", Node::name)?,
                header: fields.read("header", word)?,
                separator: fields.read("separator", word)?,
                decimal: fields.read("decimal", word)?,
                sheet: fields.read("sheet", Node::name)?,
            },
            scoring: Scoring::read(fields)?,
            paths,
            origin: node.origin.clone(),
            if_missing: match Study::find(&source.title) {
                Ok(_) => {
                    "download the study's data with scripts/get-uci DIR, and name that folder with --data DIR"
                }
                Err(_) if source.numbered => {
                    "correct `path`, or name the data's folder with --data DIR"
                }
                Err(_) => "check its name and folder",
            },
        })
    }

    pub fn read_table(&self) -> Result<Table> {
        match self.paths.iter().find(|path| !path.exists()) {
            Some(missing) => Err(self.origin.error(format!(
                "there is no file {}; {}",
                missing.display(),
                self.if_missing
            ))),
            None => Ok(Table::read(&self.paths, &self.reading)?),
        }
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        let Self { reading, scoring, .. } = self;
        lines.table("dataset");
        lines.text("label", &self.label);
        lines
            .texts("path", &self.paths.iter().map(|path| path.display().to_string()).collect_vec());
        for (key, value) in [
            ("target", reading.target.clone()),
            ("positive", reading.positive.clone()),
            ("missing", Some(reading.missing.to_string())),
            ("header", reading.header.map(|word| word.to_string())),
            ("separator", reading.separator.map(|word| word.to_string())),
            ("decimal", reading.decimal.map(|word| word.to_string())),
            ("sheet", reading.sheet.clone()),
        ] {
            value.iter().for_each(|value| lines.text(key, value));
        }
        lines.texts("drop", &reading.drop);
        lines.texts("keep", &reading.keep);
        lines.texts("text", &reading.text);
        lines.value("folds", scoring.folds);
        lines.text("fold_order", if scoring.cyclic { "cyclic" } else { "shuffled" });
        lines.numbers("c", &[scoring.c]);
        match scoring.gamma {
            Some(gamma) => lines.numbers("gamma", &[gamma]),
            None => lines.text("gamma", "auto"),
        }
        lines.value("sample", scoring.sample);
        lines.value("nested", scoring.nested);
        lines.value("outer_folds", scoring.outer_folds);
    }
}

fn word<T: FromStr<Err: Display>>(node: &Node) -> Result<T> {
    let text = match &node.item {
        super::node::Item::Text(text) => text.clone(),
        _ => node.name()?,
    };
    text.parse().map_err(|error| node.origin.error(format!("`{}`: {error}", node.key)))
}
