//! Theory on a PSO grid: Luo's continuous model and the frozen discrete particle, each both exact
//! and simulated, beside what the real swarms did.

use itertools::Itertools;
use lanes::Seed;
use rayon::prelude::*;
use stability::luo::Model;
use stability::{Effort, Estimate, Setting, measure_order2_radius, order1_radius, order2_radius};
use swarm_core::Outcome;

use super::sheet::{Factor, Plane, Sweep};
use super::{Analysis, bounds};
use crate::table::{Row, row};
use crate::{Control, Result};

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
    /// Shares of the real runs, over all landscapes.
    pub diverged: f64,
    pub succeeded: f64,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub label: String,
    pub plane: Plane,
    pub axes: [Factor; 2],
    /// Along x first.
    pub sites: Vec<Site>,
}

impl Evidence {
    /// For the first panel of a sweep, if that is a grid over ω and the pulls.
    pub fn of(analysis: &Analysis, sweep: &Sweep, control: &Control) -> Result<Option<Self>> {
        let (plan, sheet) = (&analysis.plan, &sweep.sheets[0]);
        let Some(plane) =
            Plane::of(plan, sheet, &sheet.facets[0]).filter(|_| !sheet.axes[0].is_drawn())
        else {
            return Ok(None);
        };
        let variant = bounds::variant(&plan.cell(sheet.facets[0].cells[0].cell));
        let facets = sweep
            .sheets
            .iter()
            .flat_map(|sheet| sheet.facets.iter().map(move |facet| (sheet, facet)));
        let alike = facets.filter(|(sheet, facet)| {
            Plane::of(plan, sheet, facet) == Some(plane)
                && bounds::variant(&plan.cell(facet.cells[0].cell)) == variant
        });
        let cells = alike
            .flat_map(|(_, facet)| &facet.cells)
            .map(|placed| (placed.index, &analysis.cells[placed.cell]))
            .into_group_map();

        let kept = |side: usize| {
            let count = sheet.axes[side].values.len();
            (0..count).step_by(count.div_ceil(MOST_VALUES)).collect_vec()
        };
        let axes = [0, 1].map(|side| Factor {
            values: kept(side).iter().map(|&at| sheet.axes[side].values[at]).collect(),
            ..sheet.axes[side]
        });
        let coordinates = [0, 1].map(|side| sheet.axes[side].coordinates());
        let site = |(j, i): (usize, usize)| {
            control.check()?;
            let runs: u64 = cells[&[i, j]].iter().map(|cell| cell.runs).sum();
            let share = |outcome| {
                cells[&[i, j]].iter().map(|cell| cell.count(outcome)).sum::<u64>() as f64
                    / runs as f64
            };
            let setting = plane.setting([coordinates[0][i], coordinates[1][j]]);
            Ok(Site::new(
                setting,
                plan.experiment.seed,
                share(Outcome::Diverged),
                share(Outcome::Success),
            ))
        };
        let sites = kept(1)
            .into_iter()
            .cartesian_product(kept(0))
            .collect_vec()
            .into_par_iter()
            .map(site)
            .collect::<Result<_>>()?;
        let label =
            [sweep.label.as_str(), &variant].into_iter().filter(|part| !part.is_empty()).join(", ");
        Ok(Some(Self { label, plane, axes, sites }))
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
                "diverged_share" => site.diverged,
                "success_share" => site.succeeded,
            ]
        })
    }
}

impl Site {
    fn new(setting: Setting, seed: u64, diverged: f64, succeeded: f64) -> Self {
        let seed = setting.to_bits().into_iter().fold(Seed(seed).named("theory"), Seed::child);
        let model = Model::new(setting);
        let duration = model.settling_time();
        let [middle, last] = [0.5, 5.0 / 6.0].map(|share| model.moments(share * duration)[0]);
        let simulation = model.simulate(duration, Effort::Map, seed.child(0));
        let third = simulation.course.len() / 3;
        let sum = |from_end: usize| {
            simulation
                .course
                .iter()
                .rev()
                .skip(from_end)
                .take(third)
                .map(|point| point[1])
                .sum::<f64>()
        };
        let unsettled = Estimate { value: f64::INFINITY, standard_error: f64::NAN };
        Self {
            setting,
            printed_cubic_stable: model.printed_cubic().is_stable(),
            correct_cubic_stable: model.correct_cubic().is_stable(),
            moment_variance: if last < STILL_GROWING * middle { last } else { f64::INFINITY },
            sde_variance: if sum(0) < STILL_GROWING * sum(third) {
                simulation.variance
            } else {
                unsettled
            },
            order1_radius: order1_radius(setting),
            order2_radius: order2_radius(setting),
            measured_radius: measure_order2_radius(setting, Effort::Map, seed.child(1)),
            diverged,
            succeeded,
        }
    }
}
