//! Reads checked values out of [`Node`]s, with errors that name the place, the key and the fix.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::item::{Item, Node};
use crate::text::suggestion;
use crate::{Error, Origin, Result};

impl Node {
    /// "`key` is value; `problem`", at this node's origin.
    pub(super) fn error(&self, problem: impl Display) -> Error {
        self.blame(format!("`{}` is {}; {problem}", self.key, self.item))
    }

    /// An error in words of the caller's own.
    pub(super) fn blame(&self, message: impl Display) -> Error {
        self.origin.error(message).about(&self.key)
    }

    /// The items of a list, or else the node alone.
    pub(super) fn items(&self) -> &[Self] {
        match &self.item {
            Item::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn flag(&self) -> Result<bool> {
        match self.item {
            Item::Flag(flag) => Ok(flag),
            _ => Err(self.error("give true or false, without quotes")),
        }
    }

    pub(super) fn text(&self) -> Result<&str> {
        match &self.item {
            Item::Text(text) if !text.trim().is_empty() => Ok(text),
            _ => Err(self.error("give some text, in quotes")),
        }
    }

    /// Text, or a number as text: a column or a class may be named by either.
    pub(super) fn name(&self) -> Result<String> {
        match self.item {
            Item::Integer(_) | Item::Float(_) | Item::Flag(_) => Ok(self.item.to_string()),
            _ => self.text().map(Into::into),
        }
    }

    /// The position of this word among `words`, whatever its case.
    pub(super) fn choice(&self, words: &[&str]) -> Result<usize> {
        let word = self.name().map_err(|_| self.error(suggestion("", words.iter().copied())))?;
        let found = words.iter().position(|choice| choice.eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| self.error(suggestion(&word, words.iter().copied())))
    }

    /// Whether it is this word, whatever its case.
    pub(super) fn is_word(&self, word: &str) -> bool {
        self.name().is_ok_and(|own| own.trim().eq_ignore_ascii_case(word))
    }

    /// The value that goes with this word.
    pub(super) fn pick<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        Ok(choices[self.choice(&words)?].1)
    }

    /// A finite number. −0 becomes 0.
    pub(super) fn number(&self) -> Result<f64> {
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

    pub(super) fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let whole = match self.item {
            Item::Integer(n) => u64::try_from(n).ok(),
            Item::Float(x) if x.fract() == 0.0 && (0.0..9e15).contains(&x) => Some(x as u64),
            _ => None,
        };

        let fix =
            || self.error(format!("give a whole number from {} to {}", range.start(), range.end()));
        whole.filter(|whole| range.contains(whole)).ok_or_else(fix)
    }

    /// `[low, high]`, with low below high.
    pub(super) fn interval(&self) -> Result<[f64; 2]> {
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
    pub(super) fn fields<'a>(&'a self, what: &'a str) -> Result<Fields<'a>> {
        match &self.item {
            Item::Table(nodes) => Ok(Fields { origin: &self.origin, what, nodes }),
            _ => {
                Err(self
                    .error(format!("describe {what} in a table that starts with [[{}]]", self.key)))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub origin: &'a Origin,
    pub what: &'a str,
    pub nodes: &'a [Node],
}

impl<'a> Fields<'a> {
    /// Refuses any key that is not one of `keys`.
    pub(super) fn allow(self, keys: &[&str]) -> Result<Self> {
        for (at, node) in self.nodes.iter().enumerate() {
            let key = &node.key;
            if !keys.contains(&key.as_str()) {
                let fix = suggestion(key, keys.iter().copied());
                return Err(node.blame(format!("{} has no key `{key}`; {fix}", self.what)));
            } else if self.nodes[..at].iter().any(|earlier| earlier.key == *key) {
                return Err(node.blame(format!("`{key}` is given twice; keep one")));
            }
        }
        Ok(self)
    }

    pub(super) fn get(self, key: &str) -> Option<&'a Node> {
        self.nodes.iter().find(|node| node.key == key)
    }

    pub(super) fn read<T>(
        self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub(super) fn flag(self, key: &str, default: bool) -> Result<bool> {
        Ok(self.read(key, Node::flag)?.unwrap_or(default))
    }

    pub(super) fn whole(self, key: &str, range: RangeInclusive<u64>, default: u64) -> Result<u64> {
        Ok(self.read(key, |node| node.whole(range))?.unwrap_or(default))
    }

    /// The items of a list, one value alone, or none.
    pub(super) fn items(self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub(super) fn require(self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| {
            let message = format!("{} needs `{key}`, as in {key} = {example}", self.what);
            self.origin.error(message).about(key)
        })
    }
}
