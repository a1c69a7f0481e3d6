//! Each algorithm against its equations, worked out with plain numbers from the same draws.

use landscape::Domain;
use lanes::Seed;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use swarm_core::Task;

use crate::{Spy, setting, sphere};

const SEED: Seed = Seed(42);
const MEMBERS: usize = 6;
const DIMS: usize = 3;
const STEPS: u64 = 8;
const SIDE: [f64; 2] = [-4.0, 6.0];

type Points = Vec<Vec<f64>>;

struct Stream(Xoshiro256Plus);

impl Stream {
    fn all(seed: Seed) -> Vec<Self> {
        (0..MEMBERS as u64)
            .map(|member| Self(Xoshiro256Plus::seed_from_u64(seed.child(member).0)))
            .collect()
    }

    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 12) as f64 / 2f64.powi(52)
    }

    fn pair(&mut self) -> (f64, f64) {
        let bits = self.0.next_u64();
        ((bits >> 32) as f64 / 2f64.powi(32), f64::from(bits as u32) / 2f64.powi(32))
    }
}

fn scatter(streams: &mut [Stream], low: f64, chaotic: bool) -> Points {
    let point = |stream: &mut Stream| {
        let mut y: f64 = 0.0;
        let coordinate = |dim| {
            let fresh = stream.unit();
            y = if chaotic && dim > 0 { (1.0 - 2.0 * y * y).abs() } else { fresh };
            low + (SIDE[1] - SIDE[0]) * y
        };
        (0..DIMS).map(coordinate).collect()
    };
    streams.iter_mut().map(point).collect()
}

fn best_of(points: &Points, members: impl IntoIterator<Item = usize>) -> Vec<f64> {
    members
        .into_iter()
        .map(|i| &points[i])
        .min_by(|a, b| sphere(a).total_cmp(&sphere(b)))
        .unwrap()
        .clone()
}

fn keep_bests(bests: &mut Points, points: &Points) {
    for (best, point) in
        bests.iter_mut().zip(points).filter(|(best, point)| sphere(point) < sphere(best))
    {
        best.clone_from(point);
    }
}

#[track_caller]
fn check(text: &'static str, expected: &[Points]) {
    let (spy, domain, mut setting) = (Spy::new(sphere), Domain::cube(SIDE, DIMS), setting(text));
    setting.set("particles", swarm_core::Value::Number(MEMBERS as f64));
    Task::new(&spy, &domain, STEPS).run(&*setting.build().unwrap(), SEED, None).unwrap();
    let batches = spy.batches();
    assert_eq!(batches.len(), expected.len());
    for (iteration, (ours, expected)) in batches.iter().zip(expected).enumerate() {
        let close = ours.concat().iter().zip(expected.concat()).all(|(a, b)| (a - b).abs() < 1e-8);
        assert!(close, "{text}, iteration {iteration}:\n{ours:?}\n{expected:?}");
    }
}

struct Swarm {
    omega: fn(u64) -> f64,
    neighbours: fn(usize) -> Vec<usize>,
    limit: f64,
    moving_start: bool,
    confine: fn(f64) -> f64,
    /// The factor on the velocity of a coordinate that was confined.
    at_wall: f64,
}

const PLAIN: Swarm = Swarm {
    omega: |_| 0.6,
    neighbours: |_| (0..MEMBERS).collect(),
    limit: f64::INFINITY,
    moving_start: false,
    confine: |x| x,
    at_wall: 0.0,
};

fn swarm(rules: Swarm) -> Vec<Points> {
    let (mut others, mut firsts) = (Stream::all(SEED.child(0)), Stream::all(SEED.child(1)));
    let mut x = scatter(&mut others, SIDE[0], false);
    let mut v = if rules.moving_start {
        scatter(&mut others, -5.0, false)
    } else {
        vec![vec![0.0; DIMS]; MEMBERS]
    };
    let (mut p, mut history) = (x.clone(), vec![x.clone()]);
    for t in 1..=STEPS {
        for i in 0..MEMBERS {
            let g = best_of(&p, (rules.neighbours)(i));
            for j in 0..DIMS {
                let (r1, r2) = if j == 0 { firsts[i].pair() } else { others[i].pair() };
                let pulled = (rules.omega)(t) * v[i][j]
                    + 1.2 * r1 * (p[i][j] - x[i][j])
                    + 2.5 * r2 * (g[j] - x[i][j]);
                v[i][j] = pulled.clamp(-rules.limit, rules.limit);
                let free = x[i][j] + v[i][j];
                x[i][j] = (rules.confine)(free);
                if (x[i][j] - free).abs() > 1e-12 {
                    v[i][j] *= rules.at_wall;
                }
            }
        }
        keep_bests(&mut p, &x);
        history.push(x.clone());
    }
    history
}

#[test]
fn pso_follows_its_equations() {
    check("pso omega=0.6 c1=1.2 c2=2.5", &swarm(PLAIN));
}

#[test]
fn pso_options_follow_theirs() {
    check(
        "pso omega=0.9 c1=1.2 c2=2.5 omega_end=0.2",
        &swarm(Swarm { omega: |t| 0.9 - 0.1 * (t - 1) as f64, ..PLAIN }),
    );
    check("pso omega=0.6 c1=1.2 c2=2.5 v_max=0.2", &swarm(Swarm { limit: 2.0, ..PLAIN }));
    check(
        "pso omega=0.6 c1=1.2 c2=2.5 v_init=uniform",
        &swarm(Swarm { moving_start: true, ..PLAIN }),
    );
    check(
        "pso omega=0.6 c1=1.2 c2=2.5 boundary=clamp",
        &swarm(Swarm { confine: |x| x.clamp(-4.0, 6.0), ..PLAIN }),
    );
    check(
        "pso omega=0.6 c1=1.2 c2=2.5 boundary=wrap",
        &swarm(Swarm { confine: |x| (x + 4.0).rem_euclid(10.0) - 4.0, ..PLAIN }),
    );
    let clamped = |at_wall| swarm(Swarm { confine: |x| x.clamp(-4.0, 6.0), at_wall, ..PLAIN });
    check("pso omega=0.6 c1=1.2 c2=2.5 boundary=clamp v_wall=keep", &clamped(1.0));
    check("pso omega=0.6 c1=1.2 c2=2.5 boundary=clamp v_wall=reverse", &clamped(-1.0));
    assert!(clamped(1.0) != clamped(0.0) && clamped(-1.0) != clamped(0.0));
    let ring = |i| vec![i, (i + 1) % 6, (i + 5) % 6];
    check("pso omega=0.6 c1=1.2 c2=2.5 topology=ring", &swarm(Swarm { neighbours: ring, ..PLAIN }));
    // Two rows of three: a particle's whole row, and the one across from it.
    let torus = |i| vec![i / 3 * 3, i / 3 * 3 + 1, i / 3 * 3 + 2, (i + 3) % 6];
    check(
        "pso omega=0.6 c1=1.2 c2=2.5 topology=von_neumann",
        &swarm(Swarm { neighbours: torus, ..PLAIN }),
    );
}

/// `step` gives the move from v and the two pulls.
fn bats(
    chaotic: bool,
    accept_own: bool,
    f_min: f64,
    step: fn(f64, f64, f64) -> f64,
) -> Vec<Points> {
    let mut streams = Stream::all(SEED.child(0));
    let (mut x, mut v) = (scatter(&mut streams, SIDE[0], chaotic), vec![vec![0.0; DIMS]; MEMBERS]);
    let (mut loudness, mut pulse) = ([0.8; MEMBERS], [0.5; MEMBERS]);
    let (mut p, mut history) = (x.clone(), vec![x.clone()]);
    for t in 1..=STEPS {
        let (g, mean_loudness) =
            (best_of(&p, 0..MEMBERS), loudness.iter().sum::<f64>() / MEMBERS as f64);
        let mut candidates = x.clone();
        for (i, stream) in streams.iter_mut().enumerate() {
            let ((beta, pulse_draw), loudness_draw) = (stream.pair(), stream.unit());
            for j in 0..DIMS {
                let (r1, r2) = stream.pair();
                v[i][j] += (x[i][j] - g[j]) * (f_min + (1.0 - f_min) * beta);
                let flight = x[i][j]
                    + step(
                        v[i][j],
                        1.49618 * r1 * (p[i][j] - x[i][j]),
                        1.49618 * r2 * (g[j] - x[i][j]),
                    );
                let walk = g[j] + mean_loudness * (2.0 * r1 - 1.0);
                candidates[i][j] =
                    if pulse_draw > pulse[i] { walk } else { flight }.clamp(SIDE[0], SIDE[1]);
            }
            if loudness_draw < loudness[i]
                && sphere(&candidates[i]) < sphere(if accept_own { &x[i] } else { &g })
            {
                x[i].clone_from(&candidates[i]);
                loudness[i] *= 0.9;
                pulse[i] = 0.5 * (1.0 - (-0.9 * t as f64).exp());
            }
        }
        keep_bests(&mut p, &candidates);
        history.push(candidates);
    }
    history
}

#[test]
fn bats_follow_their_equations() {
    check("bat loudness=0.8", &bats(false, false, 0.0, |v, _, _| v));
    check("bat loudness=0.8 accept=own f_min=-2", &bats(false, true, -2.0, |v, _, _| v));
}

#[test]
fn gcba_follows_both_readings_of_equation_8() {
    check("gcba loudness=0.8", &bats(true, false, 0.0, |v, own, social| v + own + social));
    check(
        "gcba loudness=0.8 guidance=product",
        &bats(true, false, 0.0, |v, own, social| v * own + social),
    );
}

#[test]
fn random_search_draws_anew() {
    let mut streams = Stream::all(SEED);
    check(
        "random",
        &(0..=STEPS).map(|_| scatter(&mut streams, SIDE[0], false)).collect::<Vec<_>>(),
    );
}
