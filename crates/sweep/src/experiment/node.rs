//! A TOML document whose every value knows where it came from, so that errors can say so.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::suggestion;
use crate::{Error, Result};

/// A line of a file, or an option of the command line.
#[derive(Clone, Debug)]
pub struct Origin {
    source: Arc<str>,
    line: Option<usize>,
}

impl Origin {
    pub fn error(&self, message: impl Display) -> Error {
        match self.line {
            Some(line) => Error::Input(format!("{}:{line}: {message}", self.source)),
            None => Error::Input(format!("{}: {message}", self.source)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Item {
    Flag(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

#[derive(Clone, Debug)]
pub struct Node {
    /// In lower case. The items of a list have the list's key.
    pub key: String,
    pub origin: Origin,
    pub item: Item,
}

struct Document {
    source: Arc<str>,
    /// None for text that has no lines to speak of.
    line_starts: Option<Vec<usize>>,
}

impl Document {
    fn origin(&self, offset: usize) -> Origin {
        let line = self
            .line_starts
            .as_ref()
            .map(|starts| starts.partition_point(|&start| start <= offset));
        Origin { source: self.source.clone(), line }
    }

    fn node(&self, key: &str, value: &Spanned<DeValue<'_>>) -> Result<Node> {
        let origin = self.origin(value.span().start);
        let too_large =
            || origin.error(format!("`{key}` is too large a number; give a smaller one"));
        let item = match value.get_ref() {
            DeValue::Boolean(flag) => Item::Flag(*flag),
            DeValue::Integer(n) => {
                Item::Integer(i128::from_str_radix(n.as_str(), n.radix()).map_err(|_| too_large())?)
            }
            DeValue::Float(x) => Item::Float(x.as_str().parse().map_err(|_| too_large())?),
            DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(
                    origin.error(format!("`{key}` is not UTF-8 text; save the file as UTF-8"))
                );
            }
            DeValue::String(text) => Item::Text(text.to_string()),
            DeValue::Datetime(date) => Item::Text(date.to_string()),
            DeValue::Array(items) => {
                Item::List(items.iter().map(|item| self.node(key, item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => self.table(table)?,
        };
        Ok(Node { key: key.to_lowercase(), origin, item })
    }

    fn table(&self, table: &DeTable<'_>) -> Result<Item> {
        table
            .iter()
            .map(|(key, value)| self.node(key.get_ref(), value))
            .collect::<Result<_>>()
            .map(Item::Table)
    }
}

impl Node {
    /// Parses a whole document. Errors name its lines if it is `numbered`.
    pub fn parse(source: &str, text: &str, numbered: bool) -> Result<Self> {
        let starts =
            || [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let document = Document { source: source.into(), line_starts: numbered.then(starts) };
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |at| at + 1);
            let line: String = text[start..].lines().next().unwrap_or_default().chars().take(80).collect();
            document.origin(offset).error(format!(
                "cannot read `{}`: {}. Write key = value, with text in straight quotes and numbers like 0.5",
                line.trim(),
                error.message()
            ))
        })?;
        let origin = Origin { source: source.into(), line: None };
        Ok(Self { key: String::new(), origin, item: document.table(table.get_ref())? })
    }

    /// "`key` = value: `problem`", at this node's origin.
    pub fn error(&self, problem: impl Display) -> Error {
        self.origin.error(format!("`{}` is {}; {problem}", self.key, self.item))
    }

    /// The items of a list, or else the node alone.
    pub fn items(&self) -> &[Self] {
        match &self.item {
            Item::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.item {
            Item::Flag(flag) => Ok(flag),
            _ => Err(self.error("give true or false, without quotes")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.item {
            Item::Text(text) if !text.trim().is_empty() => Ok(text),
            _ => Err(self.error("give some text, in quotes")),
        }
    }

    /// Text, or a number as text: a column or a class may be named by either.
    pub fn name(&self) -> Result<String> {
        match self.item {
            Item::Integer(_) | Item::Float(_) | Item::Flag(_) => Ok(self.item.to_string()),
            _ => self.text().map(Into::into),
        }
    }

    /// The position of this word among `words`, whatever its case.
    pub fn choice(&self, words: &[&str]) -> Result<usize> {
        let word = self.name().map_err(|_| self.error(suggestion("", words.iter().copied())))?;
        let found = words.iter().position(|choice| choice.eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| self.error(suggestion(&word, words.iter().copied())))
    }

    /// A finite number. −0 becomes 0.
    pub fn number(&self) -> Result<f64> {
        match self.item {
            Item::Integer(n) => Ok(n as f64),
            Item::Float(x) if x.is_finite() => Ok(x + 0.0),
            Item::Float(_) => Err(self.error("give a finite number")),
            Item::Text(ref text) if text.parse::<f64>().is_ok() => {
                Err(self.error("give a number, without quotes"))
            }
            _ => {
                Err(self
                    .error("give a number such as 0.5; several go in brackets, as in [0.4, 0.7]"))
            }
        }
    }

    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let whole = match self.item {
            Item::Integer(n) => u64::try_from(n).ok(),
            Item::Float(x) if x.fract() == 0.0 && (0.0..9e15).contains(&x) => Some(x as u64),
            _ => None,
        };
        let (least, most) = (range.start(), range.end());
        let fix = || self.error(format!("give a whole number from {least} to {most}"));
        whole.filter(|whole| range.contains(whole)).ok_or_else(fix)
    }

    /// `[low, high]`, with low below high.
    pub fn interval(&self) -> Result<[f64; 2]> {
        let [low, high] = self.items() else {
            return Err(self.error("give two numbers, [low, high]"));
        };
        let (low, high) = (low.number()?, high.number()?);
        if low >= high {
            Err(self.error("that range is empty; give [low, high], with low below high"))
        } else if !(high - low).is_finite() {
            Err(self.error("its width overflows; give a narrower range"))
        } else {
            Ok([low, high])
        }
    }

    /// The keys of this table, which describes `what`.
    pub fn fields<'a>(&'a self, what: &'a str) -> Result<Fields<'a>> {
        match &self.item {
            Item::Table(nodes) => Ok(Fields { origin: &self.origin, what, nodes }),
            _ => {
                Err(self
                    .error(format!("describe {what} in a table that starts with [[{}]]", self.key)))
            }
        }
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Integer(n) => write!(f, "{n}"),
            Self::Float(x) => write!(f, "{x:?}"),
            Self::Text(text) => write!(f, "{:?}", &text[..text.floor_char_boundary(80)]),
            Self::List(items) if items.len() <= 4 => {
                write!(f, "[{}]", itertools::join(items.iter().map(|node| &node.item), ", "))
            }
            Self::List(_) => f.write_str("a list"),
            Self::Table(_) => f.write_str("a table"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub origin: &'a Origin,
    what: &'a str,
    pub nodes: &'a [Node],
}

impl<'a> Fields<'a> {
    /// Refuses any key that is not one of `keys`.
    pub fn allow(self, keys: &[&str]) -> Result<Self> {
        for (at, node) in self.nodes.iter().enumerate() {
            let key = &node.key;
            if !keys.contains(&key.as_str()) {
                let fix = suggestion(key, keys.iter().copied());
                return Err(node.origin.error(format!("{} has no key `{key}`; {fix}", self.what)));
            } else if self.nodes[..at].iter().any(|earlier| earlier.key == *key) {
                return Err(node.origin.error(format!("`{key}` is given twice; keep one")));
            }
        }
        Ok(self)
    }

    pub fn get(self, key: &str) -> Option<&'a Node> {
        self.nodes.iter().find(|node| node.key == key)
    }

    pub fn read<T>(self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn require(self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| {
            self.origin.error(format!("{} needs `{key}`, as in {key} = {example}", self.what))
        })
    }
}
