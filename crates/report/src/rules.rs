//! What the theory says of each entry that is a rule, beyond its edges.

use analysis::rules::{Rules, SweptRule};
use analysis::theory::{Silence, Theory};
use analysis::{Analysis, Findings, row};
use engine::text::{count, grouped};
use itertools::Itertools;

use crate::document::{Block, Document};
use crate::text::some_of;
use crate::theory::{
    DEPENDS_ON_ORIGIN, NAN, OF_ONE_COORDINATE, rate_columns, stage_name, why_silent,
};

const FIXED: &str = "With its attractors frozen, a member's mean grows by the order-1 radius in a \
    step, and its mean square by the order-2 radius: each is stable below 1. A typical path is \
    stable if the Lyapunov exponent is below 0.";

pub fn add_cautions(document: &mut Document, analysis: &Analysis, findings: &Findings) {
    let Findings { rules, bias, .. } = findings;
    let plan = &analysis.plan;
    let is_in_place = |at: usize| !plan.problems[at].shift && plan.bbob(at).is_none();
    let may_flatter = bias.is_none() && (0..plan.problems.len()).any(is_in_place);
    let fixed = rules.fixed.iter().filter(|theory| theory.ignores_origin == Some(false));
    let swept = rules.swept.iter().filter(|rule| !rule.ignores_origin);
    let biased =
        fixed.filter_map(|theory| theory.label.as_ref()).chain(swept.map(|rule| &rule.label));
    let biased = biased.collect_vec();
    let each = if biased.len() > 1 { "each of " } else { "" };
    let origin = (may_flatter && !biased.is_empty())
        .then(|| format!("The rule of {each}{} {DEPENDS_ON_ORIGIN}", some_of(&biased)));
    let undefined = rules
        .fixed
        .iter()
        .filter(|theory| theory.gives_nan)
        .filter_map(|theory| theory.label.as_ref());
    let undefined = undefined.map(|label| format!("The rule of {label} gives NaN. {NAN}"));
    let cautions = undefined.chain(rules.swept.iter().flat_map(limits_of_theory)).chain(origin);
    document.summary.extend(cautions.map(Block::Caution));
}

fn limits_of_theory(rule: &SweptRule) -> Vec<String> {
    let label = &rule.label;
    let silent: usize = rule.silent.iter().map(|&(_, settings)| settings).sum();
    let when = if rule.changes_in_time { " in its last iteration" } else { "" };
    let mut cautions = Vec::new();
    if rule.undefined > 0 {
        let settings = count(rule.settings, "setting");
        cautions.push(format!(
            "The rule of {label} gives NaN at {} of its {settings}. {NAN}",
            grouped(rule.undefined)
        ));
    }
    if rule.depends_on_the_problem && silent < rule.settings {
        cautions.push(format!("The rule of {label} {OF_ONE_COORDINATE}"));
    }
    for &(silence, settings) in &rule.silent {
        if (silence, settings) == (Silence::NotScaleFree, rule.undefined) {
            continue;
        }
        let why = why_silent(silence);
        cautions.push(if settings == rule.settings {
            format!("{label} has no stability region of its own: at every setting{when}, {why}.")
        } else {
            format!(
                "At {} of the {} of {label}{when}, {why}. They lie on neither side of its edges.",
                grouped(settings),
                count(rule.settings, "setting"),
            )
        });
    }
    if rule.changes_in_time && silent < rule.settings {
        cautions.push(format!(
            "The rule of {label} changes during a run. Its radii and edges are those of the last \
             iteration; `sweep theory` gives the first and the middle one too."
        ));
    }
    cautions
}

pub fn add_table(document: &mut Document, rules: &Rules) {
    if rules.fixed.is_empty() {
        return;
    }
    let any_stages = rules.fixed.iter().any(|theory| !theory.stages.is_empty());
    let rows_of = |theory: &Theory| {
        let stages = if theory.stages.is_empty() { &[theory.rates][..] } else { &theory.stages };
        let row = |&rates| {
            let mut row = row!["rule" => theory.label.clone().unwrap_or_default()];
            if any_stages {
                let stage = if theory.stages.is_empty() { "any".into() } else { stage_name(rates) };
                row.extend(row!["iteration" => stage]);
            }
            row.extend(rate_columns(rates));
            row.extend(row!["ignores the origin" => if theory.ignores_origin == Some(true) { "yes" } else { "no" }]);
            row
        };
        stages.iter().map(row).collect_vec()
    };
    let rates = rules.fixed.iter().flat_map(|theory| theory.stages.iter().chain([&theory.rates]));
    let silences = rates.filter_map(|rates| Silence::of(rates.radii)).unique();
    let notes = silences.map(|silence| format!(" In some rows, {}.", why_silent(silence))).join("");
    document.body.extend([
        Block::Heading("Stability of the rules".into()),
        Block::Text(format!("{FIXED}{notes}")),
        Block::Table(rules.fixed.iter().flat_map(rows_of).collect()),
    ]);
}
