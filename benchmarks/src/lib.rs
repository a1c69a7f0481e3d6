//! Inputs that the benches share.

use std::sync::Arc;

use swarm_core::{Algorithm, Kind, Setting, Value};

/// An algorithm at its defaults, and then with each option changed alone.
pub fn with_each_option(algorithm: &Arc<Algorithm>) -> Vec<(String, Setting)> {
    let defaults = algorithm.defaults();
    let mut all = vec![(algorithm.name.clone(), defaults.clone())];
    for (parameter, default) in defaults.iter().filter(|_| algorithm.presets.is_empty()) {
        let values = match parameter.kind {
            Kind::Choice(words) => words.iter().map(|word| Value::Word(word)).collect(),
            Kind::Real { .. } if default == Value::OFF => vec![Value::Number(0.4)],
            _ => Vec::new(),
        };
        for value in values.into_iter().filter(|&value| value != default) {
            let mut setting = defaults.clone();
            setting.set(parameter.key, value);
            all.push((format!("{} {}={value}", algorithm.name, parameter.key), setting));
        }
    }
    all
}
