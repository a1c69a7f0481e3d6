//! The values that an experiment's keys are given, before they are checked.

use std::fmt::{self, Display};
use std::sync::Arc;

use feature_select::Table;

use crate::{Origin, Supplied};

#[derive(Clone, Debug)]
pub enum Item {
    Flag(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
    /// For a landscape's `function`.
    Function(Supplied),
    /// For a data set's `table`.
    Data(Arc<Table>),
}

/// A value that knows where it came from, so that errors can say so.
#[derive(Clone, Debug)]
pub struct Node {
    /// In lower case. The items of a list have the list's key.
    pub key: String,
    pub origin: Origin,
    pub item: Item,
}

impl Item {
    /// `steps` evenly spaced values, both ends included.
    pub fn range(from: f64, to: f64, steps: u32) -> Self {
        Self::table([("from", from), ("to", to), ("steps", steps.into())])
    }

    /// `steps` geometrically spaced values.
    pub fn log_range(from: f64, to: f64, steps: u32) -> Self {
        let values: [Self; 4] = [from.into(), to.into(), steps.into(), true.into()];
        Self::table(["from", "to", "steps", "log"].into_iter().zip(values))
    }

    /// Random draws, as many as the entry's `samples`.
    pub fn uniform(low: f64, high: f64) -> Self {
        Self::table([("uniform", [low, high])])
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(|item| Node::new("", item, &Origin::Unknown)).collect())
    }

    pub fn table(fields: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Self>)>) -> Self {
        let fields = fields.into_iter();
        Self::Table(
            fields.map(|(key, item)| Node::new(key.as_ref(), item, &Origin::Unknown)).collect(),
        )
    }
}

impl Node {
    /// Gives the origin to all that the item holds.
    pub(super) fn new(key: &str, item: impl Into<Item>, origin: &Origin) -> Self {
        let item = match item.into() {
            Item::List(nodes) => Item::List(
                nodes.into_iter().map(|node| Self::new(key, node.item, origin)).collect(),
            ),
            Item::Table(nodes) => Item::Table(
                nodes.into_iter().map(|node| Self::new(&node.key, node.item, origin)).collect(),
            ),
            single => single,
        };
        Self { key: key.to_lowercase(), origin: origin.clone(), item }
    }
}

macro_rules! item_from {
    ($($variant:ident: $($from:ty),+;)+) => {$($(
        impl From<$from> for Item {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

item_from! {
    Flag: bool;
    Integer: i32, u32, i64, u64;
    Float: f64;
    Text: &str, String;
    Function: Supplied;
    Data: Table;
}

impl From<usize> for Item {
    fn from(value: usize) -> Self {
        Self::Integer(value as i128)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Item {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Item {
    fn from(items: [T; N]) -> Self {
        Self::list(items)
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
            Self::Function(_) => f.write_str("a function"),
            Self::Data(_) => f.write_str("a data set"),
        }
    }
}
