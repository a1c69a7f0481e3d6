//! What the theory says of each entry that is a rule, beyond its edges.

use engine::{Control, Result};
use itertools::Itertools;
use rayon::prelude::*;
use stability::Effort;

use crate::Analysis;
use crate::theory::{Silence, Theory, gives_nan};

/// Each costs a simulation, and a longer table would not be read.
const MOST_ENTRIES: usize = 60;
/// Of a sweep's settings, this many are tried for whether they ignore the origin.
const ORIGIN_TRIALS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The entries that sweep nothing that their stability depends on.
    pub fixed: Vec<Theory>,
    pub swept: Vec<SweptRule>,
}

#[derive(Clone, Debug)]
pub struct SweptRule {
    pub label: String,
    pub settings: usize,
    /// How many of them the theory is silent on, for each reason.
    pub silent: Vec<(Silence, usize)>,
    pub changes_in_time: bool,
    pub depends_on_the_problem: bool,
    /// How many of the settings give NaN.
    pub undefined: usize,
    /// False if any setting that was tried depends on it.
    pub ignores_origin: bool,
}

impl Rules {
    pub fn of(analysis: &Analysis, control: &Control) -> Result<Self> {
        let entries = analysis.plan.experiment.algorithms.iter();
        let mut rules = Self::default();
        for entry in entries.filter(|entry| entry.algorithm.rule.is_some()).take(MOST_ENTRIES) {
            control.check()?;
            let Some(model) = &entry.algorithm.stability else { continue };
            if !entry.swept().any(|(key, _)| entry.algorithm.bears_on_stability(key)) {
                rules.fixed.push(Theory::of_entry(entry, 1.0, false)?);
                continue;
            }
            let settings = entry.settings();
            let point = |index| entry.setting(index).model_point();
            let silence = |index| {
                control.check().map(|()| Silence::of(model.radii(&point(index), Effort::Map)))
            };
            let silences: Vec<_> =
                (0..settings).into_par_iter().map(silence).collect::<Result<_>>()?;
            let counts = silences.iter().flatten().counts();
            let tried = (0..settings).rev().step_by(settings.div_ceil(ORIGIN_TRIALS) | 1);
            rules.swept.push(SweptRule {
                label: entry.label.clone(),
                settings,
                silent: silences.iter().flatten().unique().map(|why| (*why, counts[why])).collect(),
                changes_in_time: model.changes_in_time(),
                depends_on_the_problem: model.depends_on_the_problem(),
                undefined: (0..settings)
                    .into_par_iter()
                    .filter(|&at| gives_nan(&entry.setting(at)))
                    .count(),
                ignores_origin: tried.map(point).all(|at| model.ignores_origin(&at) == Some(true)),
            });
        }
        Ok(rules)
    }
}
