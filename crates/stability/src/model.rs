//! What theory offers for an algorithm, in a form that names no algorithm.

use std::sync::Arc;

use lanes::Seed;

use crate::{Effort, Estimate, Setting};

/// A published or derived region in which an algorithm is said to be stable.
#[derive(Clone, Debug)]
pub struct Region {
    /// Its name in files.
    pub name: String,
    /// Its name in a legend.
    pub label: String,
    pub condition: String,
    pub basis: Basis,
    /// Its name in the heading of a verdict, if it is put on trial.
    pub trial: Option<String>,
    /// Its place among the edges that are drawn on maps, if it is one.
    pub drawn: Option<usize>,
    /// Whether its edge is found numerically, which is slow.
    pub is_simulated: bool,
}

/// What a region rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The frozen member's order-1 radius, order-2 radius or exponent.
    Mean,
    MeanSquare,
    TypicalPath,
    /// A paper's reasoning.
    Paper,
    /// The experiment states it.
    Stated,
}

/// What kind of random map a frozen member follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Linear,
    ScaleFree,
    /// The theory does not apply.
    Neither,
    /// There is no frozen member.
    Unknown,
}

/// How a frozen member grows in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radii {
    pub shape: Shape,
    /// The factors on its mean and on its mean square.
    pub order1: Estimate,
    pub order2: Estimate,
}

impl Radii {
    pub const fn undefined(shape: Shape) -> Self {
        Self { shape, order1: Estimate::UNDEFINED, order2: Estimate::UNDEFINED }
    }

    /// Whether it lands on its attractors, whatever they are. That says nothing of a swarm.
    pub fn vanish(self) -> bool {
        self.order2.value == 0.0
    }

    pub fn are_informative(self) -> bool {
        self.order2.value > 0.0
    }
}

/// The stability of an algorithm's member whose attractors are frozen.
///
/// `at` has a value for each of [`Self::keys`], and `region` is a position in [`Self::regions`].
pub trait Model: Send + Sync {
    /// The parameters that stability depends on.
    fn keys(&self) -> &[&'static str];

    fn regions(&self) -> Vec<Region>;

    /// None where the theory does not apply, or says nothing.
    fn contains(&self, region: usize, at: &[f64]) -> Option<bool>;

    /// Continuous, positive inside the region and negative outside; NaN where it is neither.
    fn margin(&self, region: usize, at: &[f64]) -> f64;

    fn radii(&self, at: &[f64], effort: Effort) -> Radii;

    /// The growth of a typical path's logarithm in a step. For a map it is precise only near 0.
    fn exponent(&self, at: &[f64], effort: Effort) -> Estimate;

    /// The order-2 radius, by simulation.
    fn measure(&self, at: &[f64], effort: Effort, seed: Seed) -> Estimate;

    /// Whether moving a member and all that it sees moves its next position alike.
    fn ignores_origin(&self, at: &[f64]) -> Option<bool>;

    /// For a member that changes in time, the model at a `progress` from 0 to 1. Without this it
    /// is that of the last iteration.
    fn at_progress(&self, _progress: f64) -> Option<Arc<dyn Model>> {
        None
    }

    fn changes_in_time(&self) -> bool {
        self.at_progress(1.0).is_some()
    }

    /// Whether the member reads its dimensions or its range, so that the frozen one, which has one
    /// coordinate in ±1, is not that of a run.
    fn depends_on_the_problem(&self) -> bool {
        false
    }

    /// Higher for a setting that makes a more convincing counter-example.
    fn plausibility(&self, _at: &[f64]) -> u8 {
        0
    }

    /// The setting as a standard particle, if the member is one, for which Luo's model is made.
    fn particle(&self, _at: &[f64]) -> Option<Setting> {
        None
    }
}
