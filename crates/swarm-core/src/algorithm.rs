//! How an algorithm describes itself, so that files, help and tables need no list of their own.

use std::fmt::{self, Write};
use std::sync::Arc;

use expression::Rule;
use stability::Model;

use crate::{Alias, Optimiser, Parameter, Value};

/// Members times dimensions. A swarm of this size takes about 600 MB in each thread.
pub(crate) const MAX_COORDINATES: usize = 20_000_000;

/// Why a setting has no optimiser.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Conflict {
    /// The parameters whose values contradict each other.
    pub keys: &'static [&'static str],
    pub message: String,
}

type Build = dyn Fn(&Setting) -> Result<Box<dyn Optimiser>, Conflict> + Send + Sync;

#[derive(Clone)]
pub struct Algorithm {
    pub name: String,
    pub summary: String,
    /// The name of the implementation. Members of a family differ in `presets` alone.
    pub family: String,
    /// How it works, in a sentence or two for a methods section.
    pub method: String,
    pub parameters: Vec<Parameter>,
    pub aliases: Vec<Alias>,
    /// Defaults that replace the family's.
    pub presets: Vec<(&'static str, Value)>,
    /// Further defaults for a caller who wants an answer in a box, and not to study divergence.
    pub boxed_presets: Vec<(&'static str, Value)>,
    pub stability: Option<Arc<dyn Model>>,
    /// Its update, if that is written as text.
    pub rule: Option<Arc<Rule>>,
    /// The most members times dimensions.
    pub most_coordinates: usize,
    /// The most dimensions, or features, that it can search.
    pub most_dims: usize,
    /// Makes the optimiser for a setting.
    pub build: Arc<Build>,
}

impl Algorithm {
    /// With no aliases, presets or stability model.
    pub fn new<O: Optimiser + 'static>(
        name: &str,
        summary: &str,
        parameters: &[Parameter],
        build: impl Fn(&Setting) -> Result<O, Conflict> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            summary: summary.into(),
            family: name.into(),
            method: format!("{name} is {summary}."),
            parameters: parameters.into(),
            aliases: Vec::new(),
            presets: Vec::new(),
            boxed_presets: Vec::new(),
            stability: None,
            rule: None,
            most_coordinates: MAX_COORDINATES,
            most_dims: usize::MAX,
            build: Arc::new(move |setting| Ok(Box::new(build(setting)?))),
        }
    }

    /// A parameter, or an alias as one.
    pub fn parameter(&self, key: &str) -> Option<&Parameter> {
        let aliases = self.aliases.iter().map(|alias| &alias.parameter);
        self.parameters.iter().chain(aliases).find(|parameter| parameter.key == key)
    }

    pub fn alias(&self, key: &str) -> Option<&Alias> {
        self.aliases.iter().find(|alias| alias.parameter.key == key)
    }

    /// The key of each parameter, with each alias before the first that it sets.
    pub fn keys(&self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        for parameter in &self.parameters {
            let aliases = self.aliases.iter().filter(|alias| alias.sets[0] == parameter.key);
            keys.extend(aliases.map(|alias| alias.parameter.key));
            keys.push(parameter.key);
        }
        keys
    }

    /// Whether a key, or what it is an alias of, is one that the stability model reads.
    pub fn bears_on_stability(&self, key: &str) -> bool {
        let read = self.stability.as_ref().map_or(&[][..], |model| model.keys());
        match self.alias(key) {
            Some(alias) => alias.sets.iter().any(|key| read.contains(key)),
            None => read.contains(&key),
        }
    }

    /// The parameters that a key stands for: itself, unless it is an alias.
    pub fn meant_by(&self, key: &str) -> Vec<&'static str> {
        match self.alias(key) {
            Some(alias) => alias.sets.into(),
            None => self.parameter(key).map(|parameter| parameter.key).into_iter().collect(),
        }
    }

    pub fn defaults(self: &Arc<Self>) -> Setting {
        let values = self.parameters.iter().map(|parameter| parameter.default).collect();
        let mut setting = Setting { algorithm: self.clone(), values };
        for &(key, value) in &self.presets {
            setting.set(key, value);
        }
        setting
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A value for each parameter of an algorithm. Callers check values against their kinds.
#[derive(Clone, Debug)]
pub struct Setting {
    pub algorithm: Arc<Algorithm>,
    values: Vec<Value>,
}

impl Setting {
    fn position(&self, key: &str) -> Option<usize> {
        self.algorithm.parameters.iter().position(|parameter| parameter.key == key)
    }

    /// The value of a parameter or of an alias.
    pub fn get(&self, key: &str) -> Option<Value> {
        if let Some(position) = self.position(key) {
            return Some(self.values[position]);
        }
        let keys = self.algorithm.alias(key)?.sets;
        let shares = keys.iter().map(|key| Some(self.optional(key)? / keys.len() as f64));
        shares.sum::<Option<f64>>().map(Value::Number)
    }

    /// # Panics
    /// If the algorithm has no such parameter or alias.
    pub fn set(&mut self, key: &str, value: Value) {
        match self.position(key) {
            Some(position) => self.values[position] = value,
            None => {
                let keys = self.algorithm.alias(key).expect("a key of this algorithm").sets;
                keys.iter().for_each(|key| self.set(key, value));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Parameter, Value)> {
        self.algorithm.parameters.iter().zip(self.values.iter().copied())
    }

    /// Whether a parameter makes any difference to runs of this setting.
    pub fn heeds(&self, parameter: &Parameter) -> bool {
        parameter.needs.is_none_or(|key| self.get(key) != Some(Value::OFF))
    }

    /// How its options depart from what stability theory assumes.
    pub fn caveats(&self) -> Vec<&'static str> {
        let options = self.iter().filter(|(parameter, value)| parameter.default != *value);
        options.filter_map(|(parameter, _)| parameter.caveat).collect()
    }

    pub fn build(&self) -> Result<Box<dyn Optimiser>, Conflict> {
        (self.algorithm.build)(self)
    }

    /// The text that seeds this setting's runs. It leaves out what behaves as the family did when
    /// it was released, so that a new option changes no existing result.
    pub fn identity(&self) -> String {
        let mut identity = self.algorithm.family.clone();
        for (parameter, value) in self.iter() {
            if value != parameter.released.unwrap_or(parameter.default) && self.heeds(parameter) {
                let _ = write!(identity, " {}={value}", parameter.key);
            }
        }
        identity
    }

    /// Where this setting lies for the stability model: a value for each of its keys.
    pub fn model_point(&self) -> Vec<f64> {
        let keys = self.algorithm.stability.iter().flat_map(|model| model.keys());
        keys.map(|key| self.number(key)).collect()
    }

    /// A number that may be off.
    pub fn optional(&self, key: &str) -> Option<f64> {
        self.get(key).and_then(Value::number)
    }

    /// # Panics
    /// If the algorithm has no such numeric parameter.
    pub fn number(&self, key: &str) -> f64 {
        self.optional(key).expect("a numeric parameter of this algorithm")
    }

    pub fn particles(&self) -> usize {
        self.number(Parameter::PARTICLES.key) as usize
    }

    /// The chosen word as its enum, or the enum's default where the algorithm offers no choice.
    pub fn choice<T: std::str::FromStr + Default>(&self, key: &str) -> T {
        match self.get(key) {
            Some(Value::Word(word)) => word.parse().ok().expect("one of the parameter's words"),
            _ => T::default(),
        }
    }
}
