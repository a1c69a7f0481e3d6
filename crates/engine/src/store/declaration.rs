//! What a folder records of an algorithm that a calling program added, so that any other program
//! can report its runs.

use serde::{Deserialize, Serialize};
use swarm_core::random::Random;
use swarm_core::{
    Algorithm, Alias, Conflict, Kind, Parameter, Setting, Value, kept_word, kept_words,
};

use crate::experiment::ProblemKind;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    pub problems: ProblemKind,
    pub name: String,
    family: String,
    summary: String,
    method: String,
    parameters: Vec<Declared>,
    aliases: Vec<Declared>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Declared {
    key: String,
    label: String,
    symbol: String,
    takes: Takes,
    /// Numbers, or else words.
    default: String,
    released: Option<String>,
    needs: Option<String>,
    /// For an alias.
    sets: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Takes {
    Reals,
    Counts,
    Words(Vec<String>),
}

impl Declaration {
    pub fn of(algorithm: &Algorithm, problems: ProblemKind) -> Self {
        let parameter = |parameter| Declared::of(parameter, &[]);
        let alias = |alias: &Alias| Declared::of(&alias.parameter, alias.sets);
        Self {
            problems,
            name: algorithm.name.clone(),
            family: algorithm.family.clone(),
            summary: algorithm.summary.clone(),
            method: algorithm.method.clone(),
            parameters: algorithm.parameters.iter().map(parameter).collect(),
            aliases: algorithm.aliases.iter().map(alias).collect(),
        }
    }

    /// The algorithm, with no optimiser for any setting.
    pub fn algorithm(&self) -> Algorithm {
        let refuse = |_: &Setting| -> Result<Random, _> {
            Err(Conflict { keys: &[], message: "its code is in another program".into() })
        };
        let parameters: Vec<_> = self.parameters.iter().map(Declared::parameter).collect();
        let alias = |alias: &Declared| Alias {
            parameter: alias.parameter(),
            sets: kept_words(&alias.sets),
        };
        Algorithm {
            family: self.family.clone(),
            method: self.method.clone(),
            aliases: self
                .aliases
                .iter()
                .filter(|alias| !alias.sets.is_empty())
                .map(alias)
                .collect(),
            ..Algorithm::new(&self.name, &self.summary, &parameters, refuse)
        }
    }
}

impl Declared {
    fn of(parameter: &Parameter, sets: &[&str]) -> Self {
        let owned = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
        Self {
            key: parameter.key.into(),
            label: parameter.label.into(),
            symbol: parameter.symbol.into(),
            takes: match parameter.kind {
                Kind::Real { .. } => Takes::Reals,
                Kind::Count { .. } => Takes::Counts,
                Kind::Choice(words) => Takes::Words(owned(words)),
            },
            default: parameter.default.to_string(),
            released: parameter.released.map(|value| value.to_string()),
            needs: parameter.needs.map(Into::into),
            sets: owned(sets),
        }
    }

    fn parameter(&self) -> Parameter {
        let kind = match &self.takes {
            Takes::Reals => Kind::ANY,
            Takes::Counts => Kind::Count { min: 0, max: usize::MAX },
            Takes::Words(choices) => Kind::Choice(kept_words(choices)),
        };
        let value = |text: &str| match text.parse() {
            Ok(number) if !matches!(kind, Kind::Choice(_)) => Value::Number(number),
            _ => Value::Word(kept_word(text)),
        };
        Parameter {
            default: value(&self.default),
            label: kept_word(&self.label),
            symbol: kept_word(&self.symbol),
            released: self.released.as_deref().map(value),
            needs: self.needs.as_deref().map(kept_word),
            ..Parameter::number(kept_word(&self.key), kind, 0.0, "")
        }
    }
}
