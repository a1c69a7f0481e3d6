/// What is wrong with an expression, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {message}")]
pub struct Error {
    /// In characters from the start of the text, counted from 1.
    pub column: usize,
    pub message: String,
}

impl Error {
    pub(crate) fn new(column: usize, message: impl Into<String>) -> Self {
        Self { column, message: message.into() }
    }

    pub(crate) fn on_line(self, line: usize) -> RuleError {
        RuleError { line, error: self }
    }

    /// The message, and then `text` around the column, with a mark under it.
    pub fn shown_in(&self, text: &str) -> String {
        let skipped = self.column.saturating_sub(50);
        let visible = |c: char| if c.is_control() { ' ' } else { c };
        let shown: String = text.chars().skip(skipped).take(90).map(visible).collect();
        format!("{self}\n    {shown}\n    {:>1$}", "^", self.column - skipped)
    }
}

/// What is wrong with a line of a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, {error}")]
pub struct RuleError {
    /// Counted from 1. The error's column is within this line.
    pub line: usize,
    pub error: Error,
}

impl RuleError {
    /// As [`Error::shown_in`], given the whole rule.
    pub fn shown_in(&self, text: &str) -> String {
        let line = text.lines().nth(self.line - 1).unwrap_or_default();
        format!("line {}, {}", self.line, self.error.shown_in(line))
    }
}

/// A name, in lower case, and where it first stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    pub line: usize,
    pub column: usize,
}

impl Mention {
    pub fn error(&self, message: impl Into<String>) -> RuleError {
        Error::new(self.column, message).on_line(self.line)
    }
}
