//! A `[[dataset]]` entry.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use feature_select::{FoldOrder, MAX_ROWS, ReadOptions, Svm, Table};
use itertools::Itertools;
use lanes::Seed;

use super::item::{Item, Node};
use super::node::Fields;
use super::write::{Lines, numbers};
use super::{DataPlace, MAX_RUNS, Term};
use crate::{Origin, Result, Switch};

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

/// Those of the keys that do not say how a file is read.
const SCORING_KEYS: &[&str] = KEYS.split_at(12).1;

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
        let gamma =
            |node: &Node| if node.is_word("auto") { Ok(None) } else { node.number().map(Some) };
        let cyclic = |node: &Node| node.pick(&[("shuffled", false), ("cyclic", true)]);
        let sample = match fields.get("sample") {
            Some(node) if node.is_word("all") => MAX_ROWS as u64,
            _ => fields.whole("sample", 10..=MAX_ROWS as u64, default.sample as u64)?,
        };
        let scoring = Self {
            folds: fields.whole("folds", 2..=1000, default.folds as u64)? as usize,
            cyclic: fields.read("fold_order", cyclic)?.unwrap_or(default.cyclic),
            c: fields.read("c", Node::number)?.unwrap_or(default.c),
            gamma: fields.read("gamma", gamma)?.flatten(),
            sample: sample as usize,
            nested: fields.whole("nested", 0..=MAX_RUNS, default.nested.into())? as u32,
            outer_folds: fields.whole("outer_folds", 2..=100, default.outer_folds as u64)? as usize,
        };
        scoring.svm().map_err(|error| fields.origin.error(error))?;
        Ok(scoring)
    }
}

#[derive(Clone, Debug)]
pub enum Data {
    /// Absolute paths. The rows of several files are joined.
    Files(Vec<PathBuf>),
    /// A table that the calling program holds. Its runs cannot be kept in a folder.
    Held(Arc<Table>),
}

#[derive(Clone, Debug)]
pub struct DatasetEntry {
    pub label: String,
    pub data: Data,
    pub reading: ReadOptions,
    pub scoring: Scoring,
    origin: Origin,
    if_missing: Option<&'static str>,
}

impl DatasetEntry {
    pub(super) fn read(node: &Node, place: &DataPlace) -> Result<Self> {
        let fields = node.fields("a data set")?;
        let (data, default_label) = match fields.get("table") {
            Some(Node { item: Item::Data(table), .. }) => {
                fields.allow(&[&["table", "label"], SCORING_KEYS].concat())?;
                (Data::Held(table.clone()), "table".into())
            }
            _ => read_files(fields.allow(KEYS)?, place)?,
        };
        let columns = |key| fields.items(key).iter().map(Node::name).try_collect();
        Ok(Self {
            label: fields.read("label", Node::name)?.unwrap_or(default_label),
            data,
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
            origin: node.origin.clone(),
            if_missing: place.if_missing,
        })
    }

    pub fn paths(&self) -> &[PathBuf] {
        match &self.data {
            Data::Files(paths) => paths,
            Data::Held(_) => &[],
        }
    }

    pub fn read_table(&self) -> Result<Arc<Table>> {
        if let Some(missing) = self.paths().iter().find(|path| !path.exists()) {
            let fix = self.if_missing.unwrap_or("check its name and folder");
            let message = format!("there is no file {}; {fix}", missing.display());
            let error = self.origin.error(message).about("path");
            let takes_folder = self.if_missing.is_some();
            return Err(if takes_folder { error.mended_with(Switch::Data) } else { error });
        }
        match &self.data {
            Data::Files(paths) => Ok(Arc::new(Table::read(paths, &self.reading)?)),
            Data::Held(table) => Ok(table.clone()),
        }
    }

    /// All that a run depends on, the files' contents aside.
    pub(crate) fn terms(&self) -> Vec<Term> {
        let mut lines = Lines::default();
        self.write_options(&mut lines);
        lines.defining_terms()
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        lines.table("dataset");
        lines.text("label", &self.label);
        if let Data::Files(paths) = &self.data {
            lines.texts("path", &paths.iter().map(|path| path.display().to_string()).collect_vec());
            lines.last_defines_nothing();
        }
        self.write_options(lines);
    }

    fn write_options(&self, lines: &mut Lines) {
        let Self { reading, scoring, .. } = self;
        for (key, value) in [
            ("target", reading.target.clone()),
            ("positive", reading.positive.clone()),
            ("missing", Some(reading.missing.to_string())),
            ("header", reading.header.map(|word| word.to_string())),
            ("separator", reading.separator.map(|word| word.to_string())),
            ("decimal", reading.decimal.map(|word| word.to_string())),
            ("sheet", reading.sheet.clone()),
        ] {
            if let Some(value) = value {
                lines.text(key, &value);
            }
        }
        lines.texts("drop", &reading.drop);
        lines.texts("keep", &reading.keep);
        lines.texts("text", &reading.text);
        lines.value("folds", scoring.folds);
        lines.text("fold_order", if scoring.cyclic { "cyclic" } else { "shuffled" });
        lines.value("c", numbers(&[scoring.c]));
        match scoring.gamma {
            Some(gamma) => lines.value("gamma", numbers(&[gamma])),
            None => lines.text("gamma", "auto"),
        }
        lines.value("sample", scoring.sample);
        lines.value("nested", scoring.nested);
        lines.value("outer_folds", scoring.outer_folds);
    }
}

/// With the first file's name, as a label.
fn read_files(fields: Fields<'_>, place: &DataPlace) -> Result<(Data, String)> {
    let node = fields.require("path", "\"table.csv\"")?;
    let locate = |path: &Node| path.text().map(|path| place.locate(path));
    let paths: Vec<_> = node.items().iter().map(locate).try_collect()?;
    let stem = paths.first().and_then(|path| path.file_stem());
    let stem = stem.ok_or_else(|| node.error("name at least one file"))?.to_string_lossy().into();
    Ok((Data::Files(paths), stem))
}

fn word<T: FromStr<Err: Display>>(node: &Node) -> Result<T> {
    let text = match &node.item {
        Item::Text(text) => text.clone(),
        _ => node.name()?,
    };
    text.parse().map_err(|error| node.blame(format!("`{}`: {error}", node.key)))
}
