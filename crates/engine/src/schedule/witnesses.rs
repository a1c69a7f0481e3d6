//! Runs for the verdict. A plain cell stops with too few to be a significant counter-example, so a
//! few of those that speak against each claim get enough.

use itertools::Itertools;
use rayon::prelude::*;

use super::Rounds;
use super::map::Counts;
use crate::Provenance;
use crate::plan::Plan;

/// For each claim. Some may turn out to be no fair test.
const WITNESSES: usize = 4;

/// What all of a cell's runs can show against a bound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Testimony {
    DivergesInside,
    FailsInside,
    BoundedOutside,
    SucceedsOutside,
}

fn testimony(own: Counts, is_inside: bool) -> impl Iterator<Item = Testimony> {
    let shown = [
        (is_inside && own.diverged == own.runs).then_some(Testimony::DivergesInside),
        (is_inside && own.successes == 0).then_some(Testimony::FailsInside),
        (!is_inside && own.diverged == 0).then_some(Testimony::BoundedOutside),
        (!is_inside && own.successes == own.runs).then_some(Testimony::SucceedsOutside),
    ];
    shown.into_iter().flatten()
}

pub(super) fn allot(rounds: &mut Rounds, counts: &[Counts], plan: &Plan) {
    // Bonferroni's z² for this many cells is below 2 ln(cells/0.05). The rest allows for dissent.
    let enough = (3.0 * libm::log(20.0 * counts.len() as f64)).ceil() as u32;
    for (algorithm, entry) in plan.experiment.algorithms.iter().enumerate() {
        let is_read = |key| entry.algorithm.bears_on_stability(key);
        let Some(model) = &entry.algorithm.stability else { continue };
        // Any program must find the same rounds, and only one has the model of an added algorithm.
        let is_added = matches!(entry.provenance, Provenance::Added | Provenance::Absent);
        if is_added || !entry.swept().any(|(key, _)| is_read(key)) {
            continue;
        }
        for region in model.regions().iter().positions(|region| region.trial.is_some()) {
            let side = |index: usize| {
                let setting = entry.setting(index);
                // Each set of other options has a verdict of its own.
                let options =
                    entry.swept().filter(|(key, values)| !is_read(key) && !values.is_drawn());
                let options = options.filter_map(|(key, _)| setting.get(key)).join(" ");
                Some((index, options, model.contains(region, &setting.model_point())?))
            };
            let sides: Vec<_> = (0..entry.settings()).into_par_iter().filter_map(side).collect();
            let cells = plan.blocks_of(algorithm).iter().cartesian_product(&sides);
            let against = cells.flat_map(|(block, (index, options, is_inside))| {
                let cell = block.cells.start + index;
                testimony(counts[cell], *is_inside).map(move |shown| ((options, shown), cell))
            });
            for cells in against.into_group_map().into_values() {
                for share in 0..WITNESSES {
                    rounds.raise(cells[(2 * share + 1) * cells.len() / (2 * WITNESSES)], enough);
                }
            }
        }
    }
}
