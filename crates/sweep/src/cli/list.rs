//! `sweep list`.

use itertools::Itertools;
use landscape::BUILTINS;
use swarm_core::{Algorithm, Kind, ON_MASKS, ON_POINTS, Value};

use crate::experiment::STUDIES;
use crate::table::{row, to_text};

pub fn text() -> String {
    let studies = STUDIES
        .iter()
        .map(|study| row!["study" => study.name, "what it does" => study.summary()])
        .collect_vec();
    let landscapes = BUILTINS.iter().map(|builtin| {
        let ([low, high], goal) = (builtin.domain, (builtin.goal)(builtin.dims));
        let goal = if (builtin.goal)(1000) == 1000.0 { format!("{goal} (= dims)") } else { Value::Number(goal).to_string() };
        row!["landscape" => builtin.name, "dims" => builtin.dims, "domain" => format!("[{low}, {high}]"), "goal" => goal]
    });
    format!(
        "STUDIES\n\n{}\n\nLANDSCAPES\n\n{}\n\nALGORITHMS FOR LANDSCAPES\n\n{}\n\nALGORITHMS FOR FEATURE SELECTION\n\n{}",
        to_text(&studies),
        to_text(&landscapes.collect_vec()),
        ON_POINTS.iter().map(algorithm).join("\n\n"),
        ON_MASKS.iter().map(algorithm).join("\n\n"),
    )
}

/// A member of a family shows only the defaults that set it apart.
fn algorithm(algorithm: &'static Algorithm) -> String {
    let differs = |key| {
        algorithm.presets.is_empty() || algorithm.presets.iter().any(|preset| preset.0 == key)
    };
    let defaults = algorithm.defaults();
    let rows = defaults.iter().filter(|(parameter, _)| differs(parameter.key)).map(
        |(parameter, default)| {
            let meaning = match parameter.kind {
                Kind::Choice(words) => format!("{}: {}", parameter.help, words.join(", ")),
                _ => parameter.help.into(),
            };
            row!["key" => parameter.key, "default" => default.to_string(), "meaning" => meaning]
        },
    );
    format!("{}: {}\n{}", algorithm.name, algorithm.summary, to_text(&rows.collect_vec()))
        .trim_end()
        .into()
}
