use std::fmt::Display;
use std::path::Path;

/// Bad input. The message names the place, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: Kind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    UnknownColumn,
    Other,
}

impl Error {
    /// For code that works on a table, and refuses its own input in the same way.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: Kind::Other, message: message.into() }
    }

    /// Whether a column was asked for by a name or a number that the table does not have.
    pub fn is_unknown_column(&self) -> bool {
        self.kind == Kind::UnknownColumn
    }

    pub(crate) fn unknown_column(column: impl Display, advice: impl Display) -> Self {
        let message = format!("there is no column {column}; {advice}");
        Self { kind: Kind::UnknownColumn, message }
    }

    pub(crate) fn in_row(row: usize, message: impl Display) -> Self {
        Self::new(format!("row {row}: {message}"))
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { message: format!("{}: {self}", path.display()), ..self }
    }
}

/// An option as both the command line and an experiment file spell it.
pub(crate) fn option(name: &str, value: impl Display) -> String {
    let value = value.to_string();
    let plain = value.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    let value = if plain { value } else { quoted(&value) };
    format!("--{name} {value} (the key `{name}` in an experiment)")
}

/// A user's text in a message: on one line, and not too long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String = text.chars().take(LONGEST).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("{shown:?}")
}

/// The first few of `items`, and how many more there are.
pub(crate) fn some_of(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Such as "1 row" or "2 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
