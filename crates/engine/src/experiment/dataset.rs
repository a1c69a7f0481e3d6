//! A `[[dataset]]` entry.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use feature_select::{Grouping, Missing, ReadOptions, Scaling, Svm, Table};
use itertools::Itertools;

use super::item::{Item, Node};
use super::node::Fields;
use super::scoring::{self, Method, Score, Scoring};
use super::write::Lines;
use super::{DataPlace, Term};
use crate::{Origin, Result, Switch};

/// Those that say how a file is read.
const READING_KEYS: &[&str] = &[
    "path",
    "label",
    "target",
    "drop",
    "keep",
    "text",
    "group",
    "missing",
    "positive",
    "header",
    "separator",
    "decimal",
    "sheet",
];

/// Those whose defaults are not what version 0.1.0 did.
const CHANGED_DEFAULTS: [&str; 5] = ["method", "score", "scale", "group", "missing"];

pub(super) static KEYS: LazyLock<Vec<&str>> =
    LazyLock::new(|| [READING_KEYS, scoring::KEYS].concat());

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
    /// The changed defaults that it relies on.
    unstated: Vec<&'static str>,
    origin: Origin,
    if_missing: Option<&'static str>,
}

impl DatasetEntry {
    pub(super) fn read(node: &Node, place: &DataPlace) -> Result<Self> {
        let fields = node.fields("a data set")?;
        let (data, default_label) = match fields.get("table") {
            Some(Node { item: Item::Data(table), .. }) => {
                fields.allow(&[&["table", "label", "missing"], scoring::KEYS].concat())?;
                (Data::Held(table.clone()), "table".into())
            }
            _ => read_files(fields.allow(&KEYS)?, place)?,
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
                used: Vec::new(),
                group: fields.read("group", Node::name)?.map(Grouping::from).unwrap_or_default(),
                positive: fields.read("positive", Node::name)?,
                header: fields.read("header", word)?,
                separator: fields.read("separator", word)?,
                decimal: fields.read("decimal", word)?,
                sheet: fields.read("sheet", Node::name)?,
            },
            scoring: Scoring::read(fields)?,
            unstated: CHANGED_DEFAULTS
                .into_iter()
                .filter(|key| fields.get(key).is_none())
                .collect(),
            origin: node.origin.clone(),
            if_missing: place.if_missing,
        })
    }

    /// Gives each key that it does not state the value that behaves as version 0.1.0 did. Returns
    /// whether there was any.
    pub(crate) fn presume_released(&mut self) -> bool {
        let unstated = std::mem::take(&mut self.unstated);
        for &key in &unstated {
            match key {
                "method" => self.scoring.method = Method::Search,
                "score" => self.scoring.score = Score::Accuracy,
                "scale" => self.scoring.ranks_long_tails = false,
                "group" => self.reading.group = Grouping::None,
                _ => self.reading.missing = Missing::Impute,
            }
        }
        !unstated.is_empty()
    }

    /// For an experiment that is about the algorithms, which tests would leave nothing to do.
    pub(super) fn search_by_default(&mut self) {
        if self.unstated.contains(&"method") {
            self.scoring.method = Method::Search;
        }
    }

    pub fn scaling(&self) -> Scaling {
        self.scoring.scaling(self.reading.missing)
    }

    pub fn svm(&self, table: &Table) -> Result<Svm> {
        let svm = Svm::new(self.scoring.c, self.scoring.gamma)?;
        Ok(svm.with_balance(self.scoring.is_balanced(table)).with_scaling(self.scaling()))
    }

    /// What the user should be told of how its table is read and scaled.
    pub fn notes(&self, table: &Table) -> Vec<String> {
        let mut notes = table.notes(self.scoring.folds);
        let ranked = table.describe(self.scaling().ranked_features(table));
        if !ranked.is_empty() {
            notes.push(format!("scaled by ranks, as a few values lie far out: {ranked}"));
        }
        notes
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
        lines.later_option("group", &reading.group.to_string(), "none");
        scoring.write(lines);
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
