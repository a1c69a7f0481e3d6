//! A plane of two parameters, in which stability regions have edges.

use std::sync::Arc;

use engine::experiment::AlgorithmEntry;
use rayon::prelude::*;
use stability::Model;
use swarm_core::Setting;

#[derive(Clone)]
pub struct Plane {
    pub model: Arc<dyn Model>,
    /// The model's point, with 0 for whatever the axes set.
    rest: Vec<f64>,
    /// For each axis, the positions in that point that it sets.
    moved: [Vec<usize>; 2],
}

impl PartialEq for Plane {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && self.rest == other.rest
            && self.moved == other.moved
    }
}

impl Plane {
    /// The plane of two keys through one of an entry's settings. None unless the stability model
    /// reads one or both, and no other key that it reads is drawn.
    pub fn of(entry: &AlgorithmEntry, through: &Setting, keys: [&str; 2]) -> Option<Self> {
        let algorithm = &entry.algorithm;
        let model = algorithm.stability.clone()?;
        let mut others = entry.parameters.iter().filter(|(key, _)| !keys.contains(key));
        if !keys.iter().any(|key| algorithm.bears_on_stability(key))
            || others.any(|(key, values)| algorithm.bears_on_stability(key) && values.is_drawn())
        {
            return None;
        }
        let moved = keys.map(|key| {
            let sets = algorithm.meant_by(key);
            (0..model.keys().len()).filter(|&at| sets.contains(&model.keys()[at])).collect()
        });
        let plane = Self { model, rest: through.model_point(), moved };
        Some(Self { rest: plane.point([0.0; 2]), ..plane })
    }

    /// A value for each of the model's keys.
    pub fn point(&self, at: [f64; 2]) -> Vec<f64> {
        let mut point = self.rest.clone();
        for (positions, value) in self.moved.iter().zip(at) {
            positions.iter().for_each(|&position| point[position] = value);
        }
        point
    }

    /// Whether the model reads what an axis sets.
    pub fn matters(&self, axis: usize) -> bool {
        !self.moved[axis].is_empty()
    }

    /// Where a region's edge crosses the line from one point to another, on whose ends its margin
    /// differs in sign.
    pub fn crossing(&self, region: usize, [mut from, mut to]: [[f64; 2]; 2]) -> [f64; 2] {
        const HALVINGS: usize = 5;
        let is_inside = |at| self.model.margin(region, &self.point(at)) > 0.0;
        let middle =
            |from: [f64; 2], to: [f64; 2]| [0, 1].map(|axis| from[axis].midpoint(to[axis]));
        let side = is_inside(from);
        for _ in 0..HALVINGS {
            let half = middle(from, to);
            if is_inside(half) == side { from = half } else { to = half }
        }
        middle(from, to)
    }

    /// A region's [margin](Model::margin) on a grid, along x first.
    pub fn margins(&self, region: usize, xs: &[f64], ys: &[f64]) -> Vec<f64> {
        let margin = |at: usize| {
            self.model.margin(region, &self.point([xs[at % xs.len()], ys[at / xs.len()]]))
        };
        (0..xs.len() * ys.len()).into_par_iter().map(margin).collect()
    }
}
