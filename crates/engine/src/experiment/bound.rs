//! A `[[bound]]` table: a condition under which an algorithm is said to be stable.

use std::collections::HashMap;
use std::sync::Arc;

use expression::{Condition, Mention};
use itertools::Itertools;
use stability::{Model, StatedBound, WithStated};
use swarm_core::{Algorithm, Value};

use super::AlgorithmEntry;
use super::item::Node;
use super::write::Lines;
use crate::Result;
use crate::text::{list, suggestion};

pub(super) const KEYS: &[&str] = &["name", "stable"];
/// Each is drawn, and is judged for each entry.
const MAX_BOUNDS: usize = 50;

pub(super) fn read(node: &Node) -> Result<StatedBound> {
    let fields = node.fields("a bound")?.allow(KEYS)?;
    let stable = fields.require("stable", "\"abs(omega) < 1 and phi < 2*(1 + omega)\"")?;
    let text = stable.text()?;
    let condition = Condition::parse(text)
        .map_err(|error| stable.blame(format!("`stable`, {}", error.shown_in(text))))?;
    if condition.parameters().next().is_none() {
        return Err(stable.error("it reads no parameter; write a condition on an algorithm's keys"));
    }
    let name = fields.read("name", Node::name)?;
    let name = name.unwrap_or_else(|| text.split_whitespace().join(" "));
    Ok(StatedBound { name, text: text.into(), condition })
}

/// Reads the bounds, and adds each to the stability model of every entry that it applies to.
pub(super) fn read_all(
    nodes: &[Node],
    entries: &mut [AlgorithmEntry],
) -> Result<Vec<Arc<StatedBound>>> {
    if let Some(excess) = nodes.get(MAX_BOUNDS) {
        return Err(excess.blame(format!("the limit is {MAX_BOUNDS} [[bound]] entries; use fewer")));
    }
    let mut bounds: Vec<Arc<StatedBound>> = Vec::new();
    for node in nodes {
        let bound = read(node)?;
        let mut applied = entries.iter().filter(|entry| applies(&bound, entry)).peekable();
        if applied.peek().is_none() {
            return Err(node.fields("")?.require("stable", "")?.blame(why_idle(&bound, entries)));
        }
        let models = applied.filter_map(|entry| entry.algorithm.stability.as_ref());
        let mut names = models.flat_map(|model| model.regions()).map(|region| region.name);
        if names.contains(&bound.name) || bounds.iter().any(|earlier| earlier.name == bound.name) {
            let name = &bound.name;
            return Err(
                node.blame(format!("there is a bound {name:?} already; give another `name`"))
            );
        }
        bounds.push(Arc::new(bound));
    }

    // Entries share a model where they can, as it remembers its answers.
    let mut models: HashMap<_, Option<Arc<dyn Model>>> = HashMap::new();
    for entry in entries {
        let own = bounds.iter().filter(|bound| applies(bound, entry)).cloned().collect_vec();
        let algorithm = &entry.algorithm;
        let key = (algorithm.family.clone(), own.iter().map(Arc::as_ptr).collect_vec());
        let stability = models.entry(key).or_insert_with(|| {
            let inner = algorithm.stability.clone();
            if own.is_empty() {
                return inner;
            }
            Some(Arc::new(WithStated::new(inner, &own, |key| algorithm.meant_by(key))))
        });
        entry.algorithm =
            Arc::new(Algorithm { stability: stability.clone(), ..(**algorithm).clone() });
    }
    Ok(bounds)
}

/// Whether every setting of the entry has a number for this key.
fn has_number(entry: &AlgorithmEntry, key: &str) -> bool {
    let meant = entry.algorithm.meant_by(key);
    let is_word = |value: &Value| value.number().is_none();
    let mut values = meant.iter().filter_map(|key| entry.values(key));
    !meant.is_empty() && !values.any(|values| values.listed().iter().any(is_word))
}

fn applies(bound: &StatedBound, entry: &AlgorithmEntry) -> bool {
    bound.condition.parameters().all(|mention| has_number(entry, &mention.name))
}

fn why_idle(bound: &StatedBound, entries: &[AlgorithmEntry]) -> String {
    let is_known = |key: &&str| entries.iter().any(|entry| has_number(entry, key));
    let parameters = bound.condition.parameters();
    let Some(unknown @ Mention { name, .. }) =
        parameters.clone().find(|own| !is_known(&&*own.name))
    else {
        let names = list(parameters.map(|mention| &mention.name), "and");
        return format!("no one algorithm has all of {names}; write a bound for each algorithm");
    };
    let keys = entries.iter().flat_map(|entry| entry.algorithm.keys()).filter(is_known).unique();
    let message = format!("no algorithm here has a number `{name}`; {}", suggestion(name, keys));
    format!("`stable`, {}", unknown.error(message).error.shown_in(&bound.text))
}

pub(super) fn write(bound: &StatedBound, lines: &mut Lines) {
    lines.table("bound");
    lines.text("name", &bound.name);
    lines.text("stable", &bound.text);
}
