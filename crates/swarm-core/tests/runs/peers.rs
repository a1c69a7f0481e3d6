//! CMA-ES, L-SHADE and SPSO-2011 beside `cma` and `minionpy`, whose quartiles come from
//! `benchmarks/peers/make_baselines.py`.

use std::f64::consts::PI;

use landscape::{Domain, Landscape, Pointwise};
use lanes::Seed;
use swarm_core::{Record, Task};

use crate::{setting, sphere};

const GOAL: f64 = 1e-8;

/// A row of the reference.
#[derive(Debug)]
struct Case {
    algorithm: &'static str,
    function: &'static str,
    dims: usize,
    budget: u64,
    runs: u64,
    quartiles: [f64; 3],
}

impl Case {
    fn all_of(algorithm: &str) -> Vec<Self> {
        let rows = include_str!("../data/baselines.csv").lines().skip(1);
        let cases: Vec<_> =
            rows.map(Self::parse).filter(|case| case.algorithm == algorithm).collect();
        assert_eq!(cases.len(), 10);
        cases
    }

    fn parse(row: &'static str) -> Self {
        let fields: Vec<_> = row.split(',').collect();
        Self {
            algorithm: fields[0],
            function: fields[1],
            dims: fields[2].parse().unwrap(),
            budget: fields[3].parse().unwrap(),
            runs: fields[4].parse().unwrap(),
            quartiles: [5, 6, 7].map(|column| fields[column].parse().unwrap()),
        }
    }

    fn median(&self, text: &'static str, goal: f64, measure: fn(Record) -> f64) -> f64 {
        let landscape = unimodal(self.function, self.dims);
        let domain = Domain::cube([-5.0, 5.0], self.dims);
        let task =
            Task { evaluations: self.budget, goal, ..Task::new(&landscape, &domain, u64::MAX) };
        let optimiser = setting(text).build().unwrap();
        let run = |seed| measure(task.run(&*optimiser, Seed(seed), None).unwrap());
        let mut results: Vec<f64> = (0..self.runs).map(run).collect();
        results.sort_by(f64::total_cmp);
        results[results.len() / 2]
    }
}

fn unimodal(name: &'static str, dims: usize) -> impl Landscape {
    let optimum: Vec<f64> = (1..=dims).map(|dim| 3.0 * (dim as f64).sin()).collect();
    let ramp: Vec<f64> = (0..dims).map(|dim| dim as f64 / (dims - 1) as f64).collect();
    let steepness: Vec<f64> = ramp.iter().map(|&ramp| 1e6f64.powf(ramp)).collect();
    let entry = |row: usize, column: usize| {
        let angle = PI / dims as f64 * (row as f64 + 0.5) * (column as f64 + 0.5);
        (2.0 / dims as f64).sqrt() * angle.cos()
    };
    let rotation: Vec<Vec<f64>> =
        (0..dims).map(|row| (0..dims).map(|column| entry(row, column)).collect()).collect();
    Pointwise(move |x: &[f64]| {
        let z: Vec<f64> = x.iter().zip(&optimum).map(|(x, optimum)| x - optimum).collect();
        let rotated = |dim: usize| rotation[dim].iter().zip(&z).map(|(r, z)| r * z).sum::<f64>();
        let valley = |z: &[f64]| 100.0 * (z[1] + 1.0 - (z[0] + 1.0).powi(2)).powi(2) + z[0] * z[0];
        match name {
            "sphere" => sphere(&z),
            "ellipsoid" => (0..dims).map(|dim| steepness[dim] * rotated(dim).powi(2)).sum(),
            "discus" => (1e6 - 1.0) * rotated(0).powi(2) + sphere(&z),
            "rosenbrock" => z.windows(2).map(valley).sum(),
            "powers" => (0..dims).map(|dim| rotated(dim).abs().powf(2.0 + 4.0 * ramp[dim])).sum(),
            _ => panic!("no function is called {name}"),
        }
    })
}

fn assert_needs_as_many_evaluations(text: &'static str, algorithm: &str) {
    let to_goal = |record: Record| record.goal_evaluations.map_or(f64::INFINITY, |n| n as f64);
    for case in Case::all_of(algorithm) {
        let ratio = case.median(text, GOAL, to_goal) / case.quartiles[1];
        println!("{text} on {}-D {}: {ratio:.3}", case.dims, case.function);
        assert!((0.8..=1.2).contains(&ratio), "{ratio} times {case:?}");
    }
}

#[test]
fn cma_es_needs_as_many_evaluations_as_cma() {
    assert_needs_as_many_evaluations("cma_es", "cma_es");
}

#[test]
fn so_does_cma_es_without_a_boundary() {
    assert_needs_as_many_evaluations("cma_es boundary=none", "cma_es");
}

#[test]
fn lshade_needs_as_many_evaluations_as_minionpy() {
    assert_needs_as_many_evaluations("lshade", "lshade");
}

/// There, every particle has the same number of informants. In the standard, each informs three
/// random ones, and so hears between two and three others on average.
#[test]
fn spso2011_lies_between_minionpy_with_two_informants_and_with_three() {
    for (two, three) in Case::all_of("spso_of_two").iter().zip(Case::all_of("spso_of_three")) {
        let lower = two.quartiles[0].min(three.quartiles[0]);
        let upper = two.quartiles[2].max(three.quartiles[2]);
        let median = two.median("spso2011", f64::NEG_INFINITY, |record| record.best);
        assert!((lower..=upper).contains(&median), "{median} beside {two:?} and {three:?}");
    }
}
