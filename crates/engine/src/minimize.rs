//! One run of one setting on a function in a box.

use std::sync::atomic::AtomicU64;

use landscape::Domain;
use lanes::Seed;
use swarm_core::{Record, Restraint};

use crate::execute::{Context, Objective};
use crate::experiment::{Attempt, Budget, Draft, MAX_DIMS};
use crate::plan::{Limits, limit_population};
use crate::{Control, Error, Registry, Result, Supplied};

const DEFAULT_ITERATIONS: u64 = 1000;

/// Minimises `function`, which is never called outside `domain`, until it is below `goal`.
///
/// `draft` has one algorithm, and may have a `seed` and a budget. Parameters that it leaves out
/// have the algorithm's [defaults for a box](swarm_core::Algorithm::boxed_presets).
pub fn minimize(
    function: Supplied,
    domain: Domain,
    goal: f64,
    draft: &Draft,
    registry: &Registry,
    control: &Control,
) -> Result<Record> {
    let Attempt { mut algorithm, seed, budget } =
        Attempt::read(draft, registry, DEFAULT_ITERATIONS)?;
    for (key, value) in algorithm.algorithm.boxed_presets.clone() {
        algorithm.presume(key, value);
    }
    let setting = algorithm.only_setting()?;
    let optimiser = setting.build().map_err(Error::input)?;
    if optimiser.restraint() == Some(Restraint::Undefined) {
        let message =
            "the rule gives NaN; look for a root, power or logarithm of a negative number";
        return Err(Error::input(message).about("rule"));
    }
    let dims = domain.dims();
    let most = MAX_DIMS.min(setting.algorithm.most_dims);
    if dims > most {
        let name = &setting.algorithm.name;
        return Err(Error::input(format!(
            "there are {dims} bounds; give at most {most} for {name}"
        )));
    }
    limit_population(&setting.algorithm, optimiser.population(dims), dims, budget)
        .map_err(Error::input)?;
    let limits =
        Limits::of(optimiser.fixed_iterations(dims).map_or(budget, Budget::Iterations), dims);
    // Every box has the draws of run 0 on the unit cube, so that scaling it only scales the run.
    let seed = Seed(seed).named(&setting.identity()).named(&format!("custom {dims} domain=0,1"));

    let done = AtomicU64::new(0);
    let context = Context::new(control, &done);
    let objective = Objective::boxed(function, domain, goal);
    let instance = objective.instance(0);
    let task = objective.task(&instance, limits, context);
    objective.carry_out(task, &*optimiser, seed.child(0), None, context)
}
