//! An experiment as TOML, with every default written out.

use std::fmt::{self, Display};

use itertools::Itertools;
use swarm_core::Value;

use super::{Budget, Experiment, ProblemEntry, Values, bound};

/// A key with its value, as TOML.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub key: &'static str,
    pub value: String,
}

impl Term {
    pub(crate) fn new(key: &'static str, value: impl Display) -> Self {
        Self { key, value: value.to_string() }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.key, self.value)
    }
}

enum Line {
    Table(&'static str),
    /// A term on which the runs, or the numbers of the cells, depend.
    Defining(Term),
    Other(Term),
    /// A defining term that stands for the one before it, and is not written out.
    Unwritten(Term),
}

#[derive(Default)]
pub(super) struct Lines {
    lines: Vec<Line>,
}

pub(super) fn quoted(text: &str) -> String {
    // A JSON string is a TOML string, but for one character. It also stays on one line.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007F")
}

/// Text of several lines, which stay lines where TOML allows.
fn as_lines(text: &str) -> String {
    let is_plain = |c: char| !c.is_control() || c == '\n' || c == '\t';
    if text.ends_with('\n') && text.chars().all(is_plain) && !text.contains("'''") {
        format!("'''\n{text}'''")
    } else {
        quoted(text)
    }
}

pub(super) fn numbers(numbers: &[f64]) -> Values {
    Values::Listed(numbers.iter().copied().map(Value::Number).collect())
}

impl Lines {
    pub fn table(&mut self, name: &'static str) {
        self.lines.push(Line::Table(name));
    }

    pub fn value(&mut self, key: &'static str, value: impl Display) {
        self.lines.push(Line::Defining(Term::new(key, value)));
    }

    pub fn text(&mut self, key: &'static str, text: &str) {
        self.value(key, quoted(text));
    }

    /// Text that is written as it was given, and counts by its `meaning`.
    pub fn code(&mut self, key: &'static str, text: &str, meaning: &str) {
        self.lines.push(Line::Other(Term::new(key, as_lines(text))));
        self.lines.push(Line::Unwritten(Term::new(key, quoted(meaning))));
    }

    /// Nothing, for an empty list.
    pub fn texts(&mut self, key: &'static str, texts: &[String]) {
        if !texts.is_empty() {
            self.value(key, format!("[{}]", texts.iter().map(|text| quoted(text)).join(", ")));
        }
    }

    /// Keeps the last term out of folders' names and cells' keys. A new option must do so wherever
    /// it behaves as the release did, or it would orphan users' folders.
    pub fn last_defines_nothing(&mut self) {
        if let Some(Line::Defining(term)) = self.lines.pop() {
            self.lines.push(Line::Other(term));
        }
    }

    /// An option that came after the release, which behaved as `released`.
    pub fn later_option(&mut self, key: &'static str, word: &str, released: &str) {
        self.text(key, word);
        if word == released {
            self.last_defines_nothing();
        }
    }

    pub fn into_toml(self) -> String {
        let text = |line| match line {
            Line::Table(name) => format!("\n[[{name}]]\n"),
            Line::Defining(term) | Line::Other(term) => format!("{term}\n"),
            Line::Unwritten(_) => String::new(),
        };
        self.lines.into_iter().map(text).collect()
    }

    pub fn defining_terms(self) -> Vec<Term> {
        let defining = |line| match line {
            Line::Defining(term) | Line::Unwritten(term) => Some(term),
            Line::Table(_) | Line::Other(_) => None,
        };
        self.lines.into_iter().filter_map(defining).collect()
    }
}

impl Experiment {
    pub fn to_toml(&self) -> String {
        let mut lines = self.lines();
        self.bounds.iter().for_each(|stated| bound::write(stated, &mut lines));
        self.published.iter().for_each(|table| table.write(&mut lines));
        lines.into_toml()
    }

    /// The lines of [`Self::to_toml`] that say which cells there are: not `runs`, `watch_fate`,
    /// bounds, published figures, or where the data lies.
    pub fn definition(&self) -> String {
        let text = |line| match line {
            Line::Table(name) => Some(format!("[[{name}]]")),
            Line::Defining(term) | Line::Unwritten(term) => Some(term.to_string()),
            Line::Other(_) => None,
        };
        self.lines().lines.into_iter().filter_map(text).join("\n")
    }

    /// The keys at the top on which every run depends.
    pub fn terms(&self) -> Vec<Term> {
        self.head().defining_terms()
    }

    fn head(&self) -> Lines {
        let mut lines = Lines::default();
        lines.value("seed", self.seed);
        if self.run_seed != self.seed {
            lines.value("run_seed", self.run_seed);
        }
        lines.value("runs", self.runs);
        lines.last_defines_nothing();
        match self.budget {
            Budget::Iterations(iterations) => lines.value("iterations", iterations),
            Budget::Evaluations(evaluations) => lines.value("evaluations", evaluations),
            Budget::EvaluationsPerDim(each) => lines.value("evaluations_per_dim", each),
        }
        if self.kind.conventions().has_goal {
            lines.value("stop_at_goal", self.stop_at_goal);
            lines.value("watch_fate", self.watch_fate);
            lines.last_defines_nothing();
        }
        lines.value("curves", self.curves);
        lines
    }

    fn lines(&self) -> Lines {
        let mut lines = self.head();
        // It decides which runs there are, but no run depends on it.
        self.adaptive.write(&mut lines);
        self.given_algorithms().iter().for_each(|entry| entry.write(&mut lines));
        for problem in &self.problems {
            match problem {
                ProblemEntry::Landscape(entry) => entry.write(&mut lines),
                ProblemEntry::Dataset(entry) => entry.write(&mut lines),
            }
        }
        lines
    }
}
