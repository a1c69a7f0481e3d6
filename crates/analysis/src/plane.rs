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
    /// reads both, and no other key that it reads is drawn.
    pub fn of(entry: &AlgorithmEntry, through: &Setting, keys: [&str; 2]) -> Option<Self> {
        let algorithm = &entry.algorithm;
        let model = algorithm.stability.clone()?;
        let mut others = entry.parameters.iter().filter(|(key, _)| !keys.contains(key));
        if !keys.iter().all(|key| algorithm.bears_on_stability(key))
            || others.any(|(key, values)| algorithm.bears_on_stability(key) && values.is_drawn())
        {
            return None;
        }
        let moved = keys.map(|key| {
            let sets = algorithm.alias(key).map_or(&[key][..], |alias| alias.sets).to_vec();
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

    /// Whether an axis sets a [pull](Model::pulls).
    pub fn is_pull(&self, axis: usize) -> bool {
        self.moved[axis].iter().all(|&at| self.model.pulls().contains(&self.model.keys()[at]))
    }

    /// A region's [margin](Model::margin) on a grid, along x first.
    pub fn margins(&self, region: usize, xs: &[f64], ys: &[f64]) -> Vec<f64> {
        let row =
            |&y: &f64| xs.iter().map(move |&x| self.model.margin(region, &self.point([x, y])));
        ys.par_iter().flat_map_iter(row).collect()
    }
}
