//! Bounds that an experiment states, beside those of a model.

use std::sync::Arc;

use expression::Condition;
use lanes::Seed;

use crate::{Basis, Effort, Estimate, Model, Radii, Region, Setting, Shape};

#[derive(Clone, Debug)]
pub struct StatedBound {
    pub name: String,
    pub text: String,
    pub condition: Condition,
}

/// A model, if there is one, whose regions follow the stated ones. Only those are on trial.
#[derive(Clone)]
pub struct WithStated {
    inner: Option<Arc<dyn Model>>,
    /// The inner model's come first.
    keys: Vec<&'static str>,
    bounds: Vec<Applied>,
}

#[derive(Clone)]
struct Applied {
    bound: Arc<StatedBound>,
    /// For each of its parameters, the positions of the keys whose mean that is.
    sources: Vec<Vec<usize>>,
}

impl WithStated {
    /// `keys_of` gives the keys that a bound's parameter is the mean of: itself, unless an alias.
    pub fn new(
        inner: Option<Arc<dyn Model>>,
        bounds: &[Arc<StatedBound>],
        keys_of: impl Fn(&str) -> Vec<&'static str>,
    ) -> Self {
        let mut keys = inner.as_ref().map_or(Vec::new(), |model| model.keys().to_vec());
        let mut applied = Vec::new();
        for bound in bounds {
            let mut sources = Vec::new();
            for parameter in bound.condition.parameters() {
                let own = keys_of(&parameter.name);
                let new: Vec<_> = own.iter().filter(|key| !keys.contains(key)).collect();
                keys.extend(new);
                sources.push((0..keys.len()).filter(|&at| own.contains(&keys[at])).collect());
            }
            applied.push(Applied { bound: bound.clone(), sources });
        }
        Self { inner, keys, bounds: applied }
    }

    /// Asks the inner model about its part of a point.
    fn ask<T>(&self, at: &[f64], question: impl FnOnce(&dyn Model, &[f64]) -> T) -> Option<T> {
        self.inner.as_deref().map(|model| question(model, &at[..model.keys().len()]))
    }
}

impl Applied {
    fn margin(&self, at: &[f64]) -> f64 {
        let mean = |keys: &Vec<usize>| keys.iter().map(|&key| at[key] / keys.len() as f64).sum();
        self.bound.condition.margin(&self.sources.iter().map(mean).collect::<Vec<f64>>())
    }
}

impl Model for WithStated {
    fn keys(&self) -> &[&'static str] {
        &self.keys
    }

    fn regions(&self) -> Vec<Region> {
        let stated = self.bounds.iter().enumerate().map(|(at, Applied { bound, .. })| Region {
            name: bound.name.clone(),
            label: bound.name.clone(),
            condition: bound.text.split_whitespace().collect::<Vec<_>>().join(" "),
            basis: Basis::Stated,
            trial: Some(format!("the bound “{}”", bound.name)),
            drawn: Some(at),
            is_simulated: false,
        });
        let inner = self.inner.iter().flat_map(|model| model.regions()).map(|region| Region {
            trial: None,
            drawn: region.drawn.filter(|_| region.basis != Basis::Paper),
            ..region
        });
        stated.chain(inner).collect()
    }

    fn contains(&self, region: usize, at: &[f64]) -> Option<bool> {
        match self.bounds.get(region) {
            Some(bound) => Some(bound.margin(at) > 0.0),
            None => self.ask(at, |model, at| model.contains(region - self.bounds.len(), at))?,
        }
    }

    fn margin(&self, region: usize, at: &[f64]) -> f64 {
        match self.bounds.get(region) {
            Some(bound) => bound.margin(at),
            None => self
                .ask(at, |model, at| model.margin(region - self.bounds.len(), at))
                .unwrap_or(f64::NAN),
        }
    }

    fn radii(&self, at: &[f64], effort: Effort) -> Radii {
        self.ask(at, |model, at| model.radii(at, effort))
            .unwrap_or(Radii::undefined(Shape::Unknown))
    }

    fn exponent(&self, at: &[f64], effort: Effort) -> Estimate {
        self.ask(at, |model, at| model.exponent(at, effort)).unwrap_or(Estimate::UNDEFINED)
    }

    fn measure(&self, at: &[f64], effort: Effort, seed: Seed) -> Estimate {
        self.ask(at, |model, at| model.measure(at, effort, seed)).unwrap_or(Estimate::UNDEFINED)
    }

    fn ignores_origin(&self, at: &[f64]) -> Option<bool> {
        self.ask(at, |model, at| model.ignores_origin(at))?
    }

    fn at_progress(&self, progress: f64) -> Option<Arc<dyn Model>> {
        let inner = Some(self.inner.as_ref()?.at_progress(progress)?);
        Some(Arc::new(Self { inner, ..self.clone() }))
    }

    fn changes_in_time(&self) -> bool {
        self.inner.as_ref().is_some_and(|model| model.changes_in_time())
    }

    fn depends_on_the_problem(&self) -> bool {
        self.inner.as_ref().is_some_and(|model| model.depends_on_the_problem())
    }

    fn plausibility(&self, at: &[f64]) -> u8 {
        self.ask(at, |model, at| model.plausibility(at)).unwrap_or(0)
    }

    fn particle(&self, at: &[f64]) -> Option<Setting> {
        self.ask(at, |model, at| model.particle(at))?
    }
}
