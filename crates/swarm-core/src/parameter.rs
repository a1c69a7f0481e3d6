//! How an algorithm describes itself, so that files, help and tables need no list of their own.

use std::fmt;

use crate::Optimiser;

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
}

impl Parameter {
    pub const PARTICLES: Self = Self::number(
        "particles",
        Kind::Count { min: 1, max: MAX_PARTICLES },
        30.0,
        "size of the population",
    );

    pub const fn number(key: &'static str, kind: Kind, default: f64, help: &'static str) -> Self {
        Self { key, kind, default: Value::Number(default), help }
    }

    /// A choice whose default is the first of `words`.
    pub const fn choice(
        key: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { key, kind: Kind::Choice(words), default: Value::Word(words[0]), help }
    }
}

/// Makes the optimiser for a setting, or says which values contradict each other.
type Build = fn(&Setting) -> Result<Box<dyn Optimiser>, String>;

#[derive(Debug)]
pub struct Algorithm {
    pub name: &'static str,
    pub summary: &'static str,
    /// The name of the implementation. Members of a family differ in `presets` alone.
    pub family: &'static str,
    /// How it works, in a sentence or two for a methods section.
    pub rule: &'static str,
    pub parameters: &'static [Parameter],
    /// Defaults that replace the family's.
    pub presets: &'static [(&'static str, Value)],
    pub(crate) build: Build,
}

impl Algorithm {
    pub fn parameter(&self, key: &str) -> Option<&'static Parameter> {
        self.parameters.iter().find(|parameter| parameter.key == key)
    }

    pub fn defaults(&'static self) -> Setting {
        let values = self.parameters.iter().map(|parameter| parameter.default).collect();
        let mut setting = Setting { algorithm: self, values };
        for &(key, value) in self.presets {
            setting.set(key, value);
        }
        setting
    }
}

/// A value for each parameter of an algorithm. Callers check values against their [`Kind`].
#[derive(Clone, Debug)]
pub struct Setting {
    pub algorithm: &'static Algorithm,
    values: Vec<Value>,
}

impl Setting {
    pub fn get(&self, key: &str) -> Option<Value> {
        self.iter().find(|(parameter, _)| parameter.key == key).map(|(_, value)| value)
    }

    /// # Panics
    /// If the algorithm has no such parameter.
    pub fn set(&mut self, key: &str, value: Value) {
        let index = self.algorithm.parameters.iter().position(|parameter| parameter.key == key);
        self.values[index.expect("a parameter of this algorithm")] = value;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Parameter, Value)> {
        self.algorithm.parameters.iter().zip(self.values.iter().copied())
    }

    pub fn build(&self) -> Result<Box<dyn Optimiser>, String> {
        (self.algorithm.build)(self)
    }

    /// The text that seeds this setting's runs. It leaves out the family's defaults, so that a new
    /// option changes no existing result.
    pub fn identity(&self) -> String {
        let changed = self.iter().filter(|(parameter, value)| parameter.default != *value);
        let changed: String = changed.map(|(p, value)| format!(" {}={value}", p.key)).collect();
        format!("{}{changed}", self.algorithm.family)
    }

    pub(crate) fn optional(&self, key: &str) -> Option<f64> {
        self.get(key).and_then(Value::number)
    }

    pub(crate) fn number(&self, key: &str) -> f64 {
        self.optional(key).expect("a numeric parameter of this algorithm")
    }

    pub(crate) fn particles(&self) -> usize {
        self.number(Parameter::PARTICLES.key) as usize
    }

    /// The chosen word as its enum, or the enum's default where the algorithm offers no choice.
    pub(crate) fn choice<T: std::str::FromStr + Default>(&self, key: &str) -> T {
        match self.get(key) {
            Some(Value::Word(word)) => word.parse().ok().expect("one of the parameter's words"),
            _ => T::default(),
        }
    }
}
