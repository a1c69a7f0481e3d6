//! An `[[algorithm]]` entry and the settings that it expands into.

use itertools::Itertools;
use lanes::Seed;
use swarm_core::{Algorithm, Parameter, Setting};

use super::node::{Fields, Node, Origin};
use super::write::Lines;
use super::{MAX_CELLS, Values};
use crate::Result;
use crate::text::list;

/// The key that sets c1 and c2 together.
pub const PHI: &str = "phi";

#[derive(Clone, Debug)]
pub struct AlgorithmEntry {
    pub algorithm: &'static Algorithm,
    pub label: String,
    /// Every parameter, in the algorithm's order. [`PHI`] may stand in the place of c1 and c2.
    pub parameters: Vec<(&'static str, Values)>,
    /// How many joint draws are made, if any parameter is drawn.
    pub samples: Option<usize>,
    /// The labels of the problems to run on; empty for all.
    pub only: Vec<String>,
    seed: Seed,
    pub(crate) origin: Origin,
}

/// Whether an algorithm is a particle swarm, and so has a φ.
pub fn has_phi(algorithm: &Algorithm) -> bool {
    algorithm.parameter("omega").is_some()
}

pub(super) fn keys(algorithm: &Algorithm) -> Vec<&'static str> {
    let parameters = algorithm.parameters.iter().map(|parameter| parameter.key);
    parameters
        .chain(has_phi(algorithm).then_some(PHI))
        .chain(["name", "label", "samples", "only"])
        .collect()
}

impl AlgorithmEntry {
    pub(super) fn read(
        node: &Node,
        choices: &'static [Algorithm],
        problems: &[&str],
        seed: Seed,
    ) -> Result<Self> {
        let fields = node.fields("an algorithm")?;
        if fields.get("name").is_none() {
            fields.allow(&choices.iter().flat_map(keys).unique().collect_vec())?;
        }
        let names = choices.iter().map(|algorithm| algorithm.name).collect_vec();
        let algorithm =
            &choices[fields.require("name", &format!("{:?}", names[0]))?.choice(&names)?];
        let fields = node.fields(algorithm.name)?;
        refuse_foreign_keys(fields, algorithm, choices)?;
        let fields = fields.allow(&keys(algorithm))?;

        let parameters = read_parameters(fields, algorithm)?;
        let drawn = parameters.iter().any(|(_, values)| matches!(values, Values::Uniform(_)));
        let samples = match fields.get("samples") {
            Some(samples) if !drawn => {
                return Err(samples.error(
                    "nothing is drawn; remove it, or give a parameter as { uniform = [low, high] }",
                ));
            }
            _ if drawn => {
                Some(fields.require("samples", "20")?.whole(1..=MAX_CELLS as u64)? as usize)
            }
            _ => None,
        };
        let only = fields.get("only").map_or(&[][..], Node::items);
        let entry = Self {
            algorithm,
            label: fields.read("label", Node::name)?.unwrap_or_else(|| algorithm.name.into()),
            parameters,
            samples,
            only: only
                .iter()
                .map(|label| label.choice(problems).map(|at| problems[at].into()))
                .try_collect()?,
            seed,
            origin: node.origin.clone(),
        };
        // Two values that contradict each other are found here, before any work.
        for index in (0..entry.settings()).take_while(|_| entry.settings() <= MAX_CELLS) {
            if let Err(conflict) = entry.setting(index).build() {
                let blamed = conflict.split(' ').find_map(|word| fields.get(word));
                return Err(blamed.map_or(fields.origin, |node| &node.origin).error(conflict));
            }
        }
        Ok(entry)
    }

    /// How many settings there are. Their numbers count through the draws fastest, and then through
    /// the parameters from the last to the first.
    pub fn settings(&self) -> usize {
        let lengths = self.parameters.iter().map(|(_, values)| values.listed().len().max(1));
        lengths.fold(self.samples.unwrap_or(1), usize::saturating_mul)
    }

    pub fn setting(&self, index: usize) -> Setting {
        let samples = self.samples.unwrap_or(1);
        let (draw, mut rest) = (index % samples, index / samples);
        let mut setting = self.algorithm.defaults();
        for (key, values) in self.parameters.iter().rev() {
            let length = values.listed().len();
            let at = rest.checked_rem(length).unwrap_or(draw);
            rest /= length.max(1);
            let value = values.at(at, || self.draw_seed().named(key));
            for key in if *key == PHI { &["c1", "c2"] } else { std::slice::from_ref(key) } {
                setting.set(key, value);
            }
        }
        setting
    }

    /// Entries that draw from the same ranges get the same draws, which pairs them.
    fn draw_seed(&self) -> Seed {
        self.parameters.iter().fold(self.seed.named("draws"), |seed, (_, values)| match values {
            Values::Uniform([low, high]) => seed.child(low.to_bits()).child(high.to_bits()),
            _ => seed,
        })
    }

    /// The parameters that differ between settings.
    pub fn swept(&self) -> impl Iterator<Item = &(&'static str, Values)> {
        self.parameters.iter().filter(|(_, values)| values.varies())
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        lines.table("algorithm");
        lines.text("name", self.algorithm.name);
        lines.text("label", &self.label);
        self.parameters.iter().for_each(|(key, values)| lines.value(key, values));
        self.samples.iter().for_each(|samples| lines.value("samples", samples));
        lines.texts("only", &self.only);
    }
}

fn refuse_foreign_keys(
    fields: Fields<'_>,
    algorithm: &Algorithm,
    choices: &[Algorithm],
) -> Result<()> {
    let own = keys(algorithm);
    for Node { key, origin, .. } in
        fields.nodes.iter().filter(|node| !own.contains(&node.key.as_str()))
    {
        let owners = choices.iter().filter(|other| keys(other).contains(&key.as_str()));
        let (owners, name) = (list(owners.map(|other| other.name), "and"), algorithm.name);
        if !owners.is_empty() {
            let own = list(&own, "and");
            return Err(origin.error(format!(
                "`{key}` is a parameter of {owners}, not of {name}; {name} takes {own}"
            )));
        } else if super::TOP_KEYS.contains(&key.as_str()) {
            return Err(origin.error(format!(
                "`{key}` holds for the whole experiment; move it above the first [[…]]"
            )));
        }
    }
    Ok(())
}

fn read_parameters(
    fields: Fields<'_>,
    algorithm: &'static Algorithm,
) -> Result<Vec<(&'static str, Values)>> {
    let phi = fields.get(PHI);
    if let (Some(_), Some(Node { key, origin, .. })) = (phi, fields.get("c1").or(fields.get("c2")))
    {
        return Err(origin.error(format!("`{key}` is given together with `phi`, which sets both c1 and c2; keep phi, or c1 and c2")));
    }
    let mut parameters = Vec::new();
    for (parameter, default) in algorithm.defaults().iter() {
        let parameter = match parameter.key {
            "c1" if phi.is_some() => &Parameter { key: PHI, ..*parameter },
            "c2" if phi.is_some() => continue,
            _ => parameter,
        };
        let values = fields.read(parameter.key, |node| Values::read(node, parameter))?;
        parameters.push((parameter.key, values.unwrap_or_else(|| Values::one(default))));
    }
    Ok(parameters)
}
