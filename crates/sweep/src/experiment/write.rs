//! An experiment as TOML, with every default written out.

use std::fmt::Display;

use itertools::Itertools;
use swarm_core::Value;

use super::{Budget, Experiment, ProblemEntry, Values};

#[derive(Default)]
pub(super) struct Lines {
    lines: Vec<String>,
}

pub(super) fn quoted(text: &str) -> String {
    // A JSON string is a TOML string, but for one character. It also stays on one line.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007F")
}

impl Lines {
    pub fn table(&mut self, name: &str) {
        self.lines.extend([String::new(), format!("[[{name}]]")]);
    }

    pub fn value(&mut self, key: &str, value: impl Display) {
        self.lines.push(format!("{key} = {value}"));
    }

    pub fn text(&mut self, key: &str, text: &str) {
        self.value(key, quoted(text));
    }

    /// Nothing, for an empty list.
    pub fn texts(&mut self, key: &str, texts: &[String]) {
        if !texts.is_empty() {
            self.value(key, format!("[{}]", texts.iter().map(|text| quoted(text)).join(", ")));
        }
    }

    pub fn numbers(&mut self, key: &str, numbers: &[f64]) {
        self.value(key, Values::Listed(numbers.iter().copied().map(Value::Number).collect()));
    }
}

impl Experiment {
    pub fn to_toml(&self) -> String {
        let mut lines = self.lines();
        self.published.iter().for_each(|table| table.write(&mut lines));
        lines.lines.join("\n") + "\n"
    }

    /// The lines of [`Self::to_toml`] on which a run's result depends: not `runs`, published
    /// figures, or where the data lies.
    pub fn defining_lines(&self) -> Vec<String> {
        let defines = |line: &String| {
            !(line.is_empty() || line.starts_with("runs = ") || line.starts_with("path = "))
        };
        self.lines().lines.into_iter().filter(defines).collect()
    }

    fn lines(&self) -> Lines {
        let mut lines = Lines::default();
        lines.value("seed", self.seed);
        lines.value("runs", self.runs);
        match self.budget {
            Budget::Iterations(iterations) => lines.value("iterations", iterations),
            Budget::Evaluations(evaluations) => lines.value("evaluations", evaluations),
        }
        if !self.selects_features() {
            lines.value("stop_at_goal", self.stop_at_goal);
        }
        lines.value("curves", self.curves);
        self.algorithms.iter().for_each(|entry| entry.write(&mut lines));
        for problem in &self.problems {
            match problem {
                ProblemEntry::Landscape(entry) => entry.write(&mut lines),
                ProblemEntry::Dataset(entry) => entry.write(&mut lines),
            }
        }
        lines
    }
}
