//! Inputs that the benches share.

use std::sync::Arc;

use landscape::{Batch, Domain, Landscape, Layout, Request, Transform};
use lanes::{Aligned, Level, Seed};
use swarm_core::{Algorithm, Kind, Setting, Value};

/// Points all over a domain, with no ceilings that would spare a landscape any work.
pub struct Swarm<'a> {
    landscape: &'a dyn Landscape,
    batch: Batch,
    ceilings: Aligned<f64>,
    values: Aligned<f64>,
    scratch: Aligned<f64>,
}

impl<'a> Swarm<'a> {
    pub fn new(landscape: &'a dyn Landscape, domain: &Domain, points: usize) -> Self {
        let layout = Layout::new(Level::new(), points, domain.dims());
        let mut batch = Batch::filled(layout, 0.0);
        let origin = vec![0.0; domain.dims()];
        for point in 0..points {
            let inside = Transform::draw(Seed(point as u64), domain, &origin, true, false).optimum;
            batch.set_point(point, &inside);
        }
        Self {
            landscape,
            batch,
            ceilings: layout.per_point(f64::INFINITY),
            values: layout.per_point(0.0),
            scratch: Aligned::filled(0.0, landscape.scratch_len(layout)),
        }
    }

    pub fn evaluate(&mut self) {
        let Self { landscape, batch, ceilings, values, scratch } = self;
        let request = Request { points: batch.points(), ceilings, values, scratch };
        landscape.evaluate(request).expect("only a supplied function can fail");
    }
}

/// An algorithm at its defaults, and then with each option changed alone.
pub fn with_each_option(algorithm: &Arc<Algorithm>) -> Vec<(String, Setting)> {
    let defaults = algorithm.defaults();
    let mut all = vec![(algorithm.name.clone(), defaults.clone())];
    for (parameter, default) in defaults.iter().filter(|_| algorithm.presets.is_empty()) {
        let values = match parameter.kind {
            Kind::Choice(words) => words.iter().map(|word| Value::Word(word)).collect(),
            Kind::Real { .. } if default == Value::OFF => vec![Value::Number(0.4)],
            _ => Vec::new(),
        };
        for value in values.into_iter().filter(|&value| value != default) {
            let mut setting = defaults.clone();
            setting.set(parameter.key, value);
            all.push((format!("{} {}={value}", algorithm.name, parameter.key), setting));
        }
    }
    all
}
