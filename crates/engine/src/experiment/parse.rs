//! TOML as [`Node`]s.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::item::{Item, Node};
use crate::{Origin, Result};

struct Document<'a> {
    origin: &'a Origin,
    line_starts: Vec<usize>,
}

/// The keys of a whole document. Those of a [named](Origin::Named) one know their lines.
pub(super) fn parse(origin: &Origin, text: &str) -> Result<Vec<Node>> {
    let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let document = Document { origin, line_starts: [0].into_iter().chain(later_starts).collect() };
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let start = document.line_starts[document.line(offset) - 1];
        let line = text[start..].lines().next().unwrap_or_default();
        document.origin(offset).error(format!(
            "cannot read `{}`: {}. Write key = value, with text in straight quotes and numbers \
             like 0.5",
            line[..line.floor_char_boundary(80)].trim(),
            error.message()
        ))
    })?;
    document.table(table.get_ref())
}

impl Document<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn origin(&self, offset: usize) -> Origin {
        match self.origin {
            Origin::Named(name) => Origin::Line(name.clone(), self.line(offset)),
            other => other.clone(),
        }
    }

    /// Text that stands in the file as it is knows where each of its lines is.
    fn origin_of(&self, value: &Spanned<DeValue<'_>>) -> Origin {
        let span = value.span();
        if let DeValue::String(text) = value.get_ref()
            && let Origin::Line(file, last) = self.origin(span.end - 1)
            && let breaks @ 1.. = text.matches('\n').count()
            && last - self.line(span.start) >= breaks
        {
            return Origin::Lines(file, last - breaks);
        }
        self.origin(span.start)
    }

    fn node(&self, key: &str, value: &Spanned<DeValue<'_>>) -> Result<Node> {
        let origin = self.origin_of(value);
        let refuse = |why: &str| origin.error(format!("`{key}` is {why}")).about(key);
        let too_large = || refuse("too large a number; give a smaller one");
        let item = match value.get_ref() {
            DeValue::Boolean(flag) => Item::Flag(*flag),
            DeValue::Integer(n) => {
                Item::Integer(i128::from_str_radix(n.as_str(), n.radix()).map_err(|_| too_large())?)
            }
            DeValue::Float(x) => Item::Float(x.as_str().parse().map_err(|_| too_large())?),
            DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(refuse("not UTF-8 text; save the file as UTF-8"));
            }
            DeValue::String(text) => Item::Text(text.to_string()),
            DeValue::Datetime(date) => Item::Text(date.to_string()),
            DeValue::Array(items) => {
                Item::List(items.iter().map(|item| self.node(key, item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Item::Table(self.table(table)?),
        };
        Ok(Node { key: key.to_lowercase(), origin, item })
    }

    fn table(&self, table: &DeTable<'_>) -> Result<Vec<Node>> {
        table.iter().map(|(key, value)| self.node(key.get_ref(), value)).collect()
    }
}
