//! Whole runs, through the public interface.

mod baselines;
mod by_hand;
mod counting;
mod determinism;
mod early_stop;
mod edges;
mod masks;
mod peers;
mod rules;

use std::sync::{Arc, Mutex};

use landscape::{Fault, Landscape, Request};
use swarm_core::{Algorithm, Kind, ON_MASKS, ON_POINTS, Setting, Value};

/// A setting from text such as "pso omega=0.5 topology=ring".
fn setting_of(algorithms: &[Arc<Algorithm>], text: &'static str) -> Setting {
    let mut words = text.split_whitespace();
    let name = words.next().unwrap();
    let mut setting =
        algorithms.iter().find(|algorithm| algorithm.name == name).unwrap().defaults();
    for (key, value) in words.map(|word| word.split_once('=').unwrap()) {
        setting.set(key, value.parse().map_or(Value::Word(value), Value::Number));
    }
    setting
}

fn setting(text: &'static str) -> Setting {
    setting_of(&ON_POINTS, text)
}

fn mask_setting(text: &'static str) -> Setting {
    setting_of(&ON_MASKS, text)
}

/// Every algorithm at its defaults, and with each option changed alone.
fn every_option(algorithms: &[Arc<Algorithm>]) -> Vec<Setting> {
    let mut all = Vec::new();
    for defaults in algorithms.iter().map(Algorithm::defaults) {
        all.push(defaults.clone());
        for (parameter, default) in defaults.iter() {
            let values = match parameter.kind {
                Kind::Choice(words) => words.iter().map(|word| Value::Word(word)).collect(),
                Kind::Count { min, .. } if default == Value::OFF => {
                    vec![Value::Number(min as f64 + 3.0)]
                }
                _ if default == Value::OFF => vec![Value::Number(0.3)],
                _ => Vec::new(),
            };
            for value in values.into_iter().filter(|&value| value != default) {
                all.push(defaults.clone());
                all.last_mut().unwrap().set(parameter.key, value);
            }
        }
    }
    all
}

/// A plain function of one point, which remembers every batch that it is asked about.
struct Spy<F> {
    function: F,
    batches: Mutex<Vec<Vec<Vec<f64>>>>,
}

impl<F: Fn(&[f64]) -> f64> Spy<F> {
    fn new(function: F) -> Self {
        Self { function, batches: Mutex::default() }
    }

    fn batches(self) -> Vec<Vec<Vec<f64>>> {
        self.batches.into_inner().unwrap()
    }
}

impl<F: Fn(&[f64]) -> f64 + Send + Sync> Landscape for Spy<F> {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let points: Vec<Vec<f64>> =
            (0..request.points.layout.count).map(|i| request.points.point(i).collect()).collect();
        request
            .values
            .iter_mut()
            .zip(&points)
            .for_each(|(value, point)| *value = (self.function)(point));
        self.batches.lock().unwrap().push(points);
        Ok(())
    }
}

fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}
