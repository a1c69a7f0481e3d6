//! The parameters that algorithms declare, and their values.

use std::collections::HashMap;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

pub const MAX_PARTICLES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Word(&'static str),
}

impl Value {
    /// The default of a number that is off unless it is given.
    pub const OFF: Self = Self::Word("none");

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Word(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // The same text as below, but sooner.
            Self::Number(n) if (1.0..1e15).contains(n) && n.fract() == 0.0 => {
                write!(f, "{}", *n as u64)
            }
            Self::Number(n) if *n == 0.0 || (1e-4..1e15).contains(&n.abs()) => write!(f, "{n}"),
            Self::Number(n) => write!(f, "{n:e}"),
            Self::Word(word) => f.write_str(word),
        }
    }
}

/// The values that a parameter takes. Ranges include both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Real { min: f64, max: f64 },
    Count { min: usize, max: usize },
    Choice(&'static [&'static str]),
}

impl Kind {
    pub const ANY: Self = Self::Real { min: f64::MIN, max: f64::MAX };
    pub const NOT_NEGATIVE: Self = Self::Real { min: 0.0, max: f64::MAX };
    pub const SHARE: Self = Self::Real { min: 0.0, max: 1.0 };
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub key: &'static str,
    pub kind: Kind,
    pub default: Value,
    pub help: &'static str,
    /// Its name on an axis, and its name in a sentence. Both are the key by default.
    pub label: &'static str,
    pub symbol: &'static str,
    /// For an option that came after its algorithm was released: the value that behaves as the
    /// algorithm did then. Only other values count in seeds and in folders' names.
    pub released: Option<Value>,
    /// A parameter that must not be [off](Value::OFF) for this one to have any effect.
    pub needs: Option<&'static str>,
    /// How any value but the default bears on the algorithm's stability model.
    pub caveat: Option<&'static str>,
}

impl Parameter {
    pub const PARTICLES: Self = Self::number(
        "particles",
        Kind::Count { min: 1, max: MAX_PARTICLES },
        30.0,
        "size of the population",
    );

    pub const fn number(key: &'static str, kind: Kind, default: f64, help: &'static str) -> Self {
        Self {
            key,
            kind,
            default: Value::Number(default),
            help,
            label: key,
            symbol: key,
            released: None,
            needs: None,
            caveat: None,
        }
    }

    /// A choice whose default is the first of `words`.
    pub const fn choice(
        key: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { default: Value::Word(words[0]), ..Self::number(key, Kind::Choice(words), 0.0, help) }
    }
}

/// A key that gives several parameters one value. Read back, it is their mean.
#[derive(Clone, Copy, Debug)]
pub struct Alias {
    pub parameter: Parameter,
    pub sets: &'static [&'static str],
}

/// A word that is only known at run time, as a parameter needs it.
pub fn kept_word(text: &str) -> &'static str {
    kept_words(&[text.to_owned()])[0]
}

/// Parameters borrow their words for good, so each distinct list is kept, once.
pub fn kept_words(texts: &[String]) -> &'static [&'static str] {
    static KEPT: LazyLock<Mutex<HashMap<Vec<String>, &[&str]>>> = LazyLock::new(Mutex::default);
    let keep = || &*Vec::from_iter(texts.iter().map(|text| &*text.clone().leak())).leak();
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).entry(texts.into()).or_insert_with(keep)
}
