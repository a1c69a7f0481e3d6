//! Theory on a grid of standard particles: Luo's continuous model and the frozen discrete particle,
//! each both exact and simulated, beside what the real swarms did.

use std::cmp::Reverse;
use std::collections::HashMap;

use engine::{Control, Result};
use itertools::Itertools;
use lanes::Seed;
use rayon::prelude::*;
use stability::luo::Model;
use stability::{
    EDGE, Effort, Estimate, Setting, measure_order2_radius, order1_radius, order2_radius,
};
use swarm_core::{Parameter, Value};

use crate::bounds::{Point, Pool, Variant, bits};
use crate::plane::Plane;
use crate::rows::Row;
use crate::statistics::{quantile, sorted};
use crate::verdict::doubt_of_bounded;
use crate::{Analysis, row};

/// A finer grid is thinned to about this many values an axis.
const MOST_VALUES: usize = 50;
/// A variance that grows by more than this from the middle third of a simulation to the last has
/// not settled. Growth without damping, the slowest there is, gives 5/3.
const STILL_GROWING: f64 = 4.0 / 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub setting: Setting,
    pub printed_cubic_stable: bool,
    pub correct_cubic_stable: bool,
    /// The variance of ξ by the moment equations and by the SDE; infinite if it does not settle.
    pub moment_variance: f64,
    pub sde_variance: Estimate,
    pub order1_radius: f64,
    pub order2_radius: f64,
    pub measured_radius: Estimate,
    pub swarms: Swarms,
}

/// The real runs of a setting, over all problems.
#[derive(Clone, Copy, Debug, Default)]
pub struct Swarms {
    pub pool: Pool,
    /// Those that ended bounded, and could have diverged.
    shown_bounded: u64,
}

impl Swarms {
    /// None where that was not seen.
    pub fn most_are_bounded(self) -> Option<bool> {
        if 2 * self.shown_bounded > self.pool.runs {
            Some(true)
        } else {
            (self.pool.runs > 0 && 2 * self.pool.diverged >= self.pool.runs).then_some(false)
        }
    }

    pub fn most_succeed(self) -> Option<bool> {
        (self.pool.runs > 0).then_some(2 * self.pool.successes > self.pool.runs)
    }
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub parameter: Parameter,
    pub values: Vec<f64>,
}

#[derive(Clone)]
pub struct Evidence {
    /// The entry's label, with its options.
    pub label: String,
    pub plane: Plane,
    pub axes: [Axis; 2],
    /// Along x first.
    pub sites: Vec<Site>,
}

/// The median and the largest relative error of some measurements; NaN without any.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub median: f64,
    pub largest: f64,
}

impl Errors {
    fn of(pairs: impl Iterator<Item = [f64; 2]>) -> Self {
        let errors = pairs.map(|[measured, exact]| (measured / exact - 1.0).abs());
        let errors = sorted(errors.filter(|error| error.is_finite()));
        Self { median: quantile(&errors, 0.5), largest: quantile(&errors, 1.0) }
    }
}

impl Evidence {
    /// For an entry that is a grid over two keys of its model, at the first value of every other.
    pub fn of(
        algorithm: usize,
        variants: &[Variant],
        analysis: &Analysis,
        control: &Control,
    ) -> Result<Option<Self>> {
        let plan = &analysis.plan;
        let entry = &plan.experiment.algorithms[algorithm];
        let Some(axes) = axes(entry) else { return Ok(None) };
        let keys = axes.each_ref().map(|axis| axis.parameter.key);
        let Some(plane) = Plane::of(entry, &entry.setting(0), keys) else { return Ok(None) };
        let cells = plan.blocks_of(algorithm).iter().flat_map(|block| block.cells.clone());
        let (first, last) = cells.minmax().into_option().unwrap_or_default();
        let has_first =
            |variant: &&Variant| variant.points.binary_search_by_key(&first, |p| p.cell).is_ok();
        let Some(variant) = variants.iter().find(has_first) else { return Ok(None) };

        let own = variant.points.iter().filter(|point| (first..=last).contains(&point.cell));
        let points: HashMap<_, Vec<&Point>> = own.into_group_map_by(|point| bits(&point.site.at));
        let site = |(&y, &x): (&f64, &f64)| {
            control.check()?;
            let at = plane.point([x, y]);
            let mut swarms = Swarms::default();
            for point in &points[&bits(&at)] {
                let cell = analysis.cells[point.cell].minima();
                swarms.pool.add(cell);
                if doubt_of_bounded(point, &*plane.model, analysis).is_none() {
                    swarms.shown_bounded += cell.bounded();
                }
            }
            Ok(plane
                .model
                .particle(&at)
                .map(|setting| Site::new(setting, plan.experiment.seed, swarms)))
        };
        let grid = axes[1].values.iter().cartesian_product(&axes[0].values).collect_vec();
        let sites: Option<Vec<Site>> = grid.into_par_iter().map(site).collect::<Result<_>>()?;
        let options =
            variant.options.iter().map(|(parameter, value)| format!("{} = {value}", parameter.key));
        let label = [entry.label.clone()].into_iter().chain(options).join(", ");
        Ok(sites.map(|sites| Self { label, plane, axes, sites }))
    }

    /// Where the correct cubic is stable and the printed one is not.
    pub fn disputed(&self) -> impl Iterator<Item = &Site> + Clone {
        self.sites.iter().filter(|site| site.correct_cubic_stable && !site.printed_cubic_stable)
    }

    /// Of the SDE's variance, against D/(aφ).
    pub fn variance_errors(&self) -> Errors {
        let pair = |site: &Site| {
            Some([site.sde_variance.value, Model::new(site.setting).stationary_variance()?])
        };
        Errors::of(self.sites.iter().filter_map(pair))
    }

    pub fn radius_errors(&self) -> Errors {
        Errors::of(self.sites.iter().map(|site| [site.measured_radius.value, site.order2_radius]))
    }

    /// The share of settings whose measured and exact radii lie on the same side of 1.
    pub fn radius_agreement(&self) -> f64 {
        let agrees = |site: &&Site| site.measured_is_stable() == site.order2_is_stable();
        self.sites.iter().filter(agrees).count() as f64 / self.sites.len() as f64
    }

    /// Its rows of `theory.csv`.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.sites.iter().map(|site| {
            row![
                "algorithm" => &self.label,
                "omega" => site.setting.omega,
                "phi" => site.setting.phi(),
                "c1" => site.setting.c1,
                "c2" => site.setting.c2,
                "printed_cubic_stable" => site.printed_cubic_stable,
                "correct_cubic_stable" => site.correct_cubic_stable,
                "moment_variance" => site.moment_variance,
                "sde_variance" => site.sde_variance.value,
                "sde_variance_se" => site.sde_variance.standard_error,
                "order1_radius" => site.order1_radius,
                "order2_radius" => site.order2_radius,
                "measured_order2_radius" => site.measured_radius.value,
                "measured_order2_radius_se" => site.measured_radius.standard_error,
                "diverged_share" => site.swarms.pool.diverged_rate(),
                "success_share" => site.swarms.pool.success_rate(),
            ]
        })
    }
}

/// The two swept keys of the model that have the most values, thinned. None if anything is drawn.
fn axes(entry: &engine::experiment::AlgorithmEntry) -> Option<[Axis; 2]> {
    let algorithm = &entry.algorithm;
    let swept = entry.swept().filter(|(key, _)| algorithm.bears_on_stability(key)).enumerate();
    let longest = swept.sorted_by_key(|(_, (_, values))| Reverse(values.listed().len())).take(2);
    let axes = longest.sorted_by_key(|&(at, _)| at).filter_map(|(_, (key, values))| {
        let stride = values.listed().len().div_ceil(MOST_VALUES).max(1);
        let values = values.listed().iter().step_by(stride).copied().filter_map(Value::number);
        Some(Axis { parameter: *algorithm.parameter(key)?, values: values.collect() })
    });
    axes.collect_array().filter(|_| entry.samples.is_none())
}

impl Site {
    fn new(setting: Setting, seed: u64, swarms: Swarms) -> Self {
        let seed = setting.to_bits().into_iter().fold(Seed(seed).named("theory"), Seed::child);
        let model = Model::new(setting);
        let duration = model.settling_time();
        let [middle, last] = [0.5, 5.0 / 6.0].map(|share| model.moments(share * duration)[0]);
        let simulation = model.simulate(duration, Effort::Map, seed.child(0));
        let third = simulation.course.len() / 3;
        let variances = simulation.course.iter().rev().map(|point| point[1]);
        let last_third: f64 = variances.clone().take(third).sum();
        let middle_third: f64 = variances.skip(third).take(third).sum();
        let unsettled = Estimate { value: f64::INFINITY, standard_error: f64::NAN };
        Self {
            setting,
            printed_cubic_stable: model.printed_cubic().is_stable(),
            correct_cubic_stable: model.correct_cubic().is_stable(),
            moment_variance: if last < STILL_GROWING * middle { last } else { f64::INFINITY },
            sde_variance: if last_third < STILL_GROWING * middle_third {
                simulation.variance
            } else {
                unsettled
            },
            order1_radius: order1_radius(setting),
            order2_radius: order2_radius(setting),
            measured_radius: measure_order2_radius(setting, Effort::Map, seed.child(1)),
            swarms,
        }
    }

    pub fn moments_settle(&self) -> bool {
        self.moment_variance.is_finite()
    }

    pub fn sde_settles(&self) -> bool {
        self.sde_variance.value.is_finite()
    }

    pub fn order1_is_stable(&self) -> bool {
        self.order1_radius < 1.0 - EDGE
    }

    pub fn order2_is_stable(&self) -> bool {
        self.order2_radius < 1.0 - EDGE
    }

    pub fn measured_is_stable(&self) -> bool {
        self.measured_radius.value < 1.0
    }
}
