//! Which parameters matter?

use engine::experiment::Values;
use engine::plan::Plan;
use engine::schedule::race::{Standing, Standings};
use itertools::Itertools;
use swarm_core::Value;

use super::cell_of;

/// Drawn values are cut into at most this many groups.
const MOST_GROUPS: usize = 10;

#[derive(Clone, Debug)]
pub struct Influence {
    /// One that the winner's entry sweeps, or `algorithm` for the choice of the entry.
    pub key: &'static str,
    /// Of the variance of the settings' mean ranks, what it explains alone, less what chance would
    /// (Kelley's ε²). NaN if nothing else varies, or if the ranks do not.
    pub share: f64,
    /// Its values in the best tenth of the entry's settings, the best first.
    pub good_values: Vec<Value>,
}

impl Influence {
    pub(super) fn all(standings: &Standings, plan: &Plan) -> Vec<Self> {
        let winner = standings.winner().algorithm;
        let own =
            standings.overall.iter().filter(|own| own.entrant.algorithm == winner).collect_vec();
        let of_parameter = |(key, values): &(&'static str, Values)| {
            let value = |own: &&Standing| cell_of(own.entrant, plan).value(key);
            let ranked =
                own.iter().filter_map(|own| Some((value(own)?, own.mean_rank))).collect_vec();
            let good = ranked[..ranked.len().div_ceil(10)].iter().map(|&(value, _)| value);
            Self {
                key,
                good_values: good.unique_by(Value::to_string).collect(),
                share: explained(&groups(ranked, values.is_drawn())),
            }
        };
        let mut all = plan.experiment.algorithms[winner].swept().map(of_parameter).collect_vec();
        if plan.experiment.given_algorithms().len() > 1 {
            let ranks = standings.overall.iter().map(|own| (own.entrant.algorithm, own.mean_rank));
            let groups =
                ranks.into_group_map().into_iter().sorted_by_key(|&(algorithm, _)| algorithm);
            let share = explained(&groups.map(|(_, ranks)| ranks).collect_vec());
            all.extend((!share.is_nan()).then_some(Self {
                key: "algorithm",
                share,
                good_values: Vec::new(),
            }));
        }
        all.sort_by(|a, b| b.share.total_cmp(&a.share));
        all
    }
}

/// The ranks at each value, or in each stretch of drawn values.
fn groups(mut ranked: Vec<(Value, f64)>, is_drawn: bool) -> Vec<Vec<f64>> {
    let ranks = |group: &[(Value, f64)]| group.iter().map(|&(_, rank)| rank).collect();
    if is_drawn {
        ranked.sort_by(|a, b| a.0.number().unwrap_or(0.0).total_cmp(&b.0.number().unwrap_or(0.0)));
        let groups = ranked.len().isqrt().clamp(1, MOST_GROUPS);
        ranked.chunks(ranked.len().div_ceil(groups)).map(ranks).collect()
    } else {
        ranked.sort_by_cached_key(|(value, _)| value.to_string());
        ranked.chunk_by(|a, b| a.0 == b.0).map(ranks).collect()
    }
}

fn explained(groups: &[Vec<f64>]) -> f64 {
    let squares = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    let all = groups.concat();
    let within =
        groups.iter().map(|group| squares(group)).sum::<f64>() / (all.len() - groups.len()) as f64;
    (1.0 - within / (squares(&all) / (all.len() - 1) as f64)).clamp(0.0, 1.0)
}
