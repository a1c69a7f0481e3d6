//! Random rules against a plain reading of the manual, one number at a time.

use landscape::Domain;
use lanes::{Seed, available_levels};
use rand::{Rng as _, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use swarm_core::Task;

use super::rule_setting;
use super::tree::{Reader, Tree, VARIABLES, random_lines, text_of};
use crate::{Spy, sphere};

const ITERATIONS: u64 = 5;
const C: f64 = 0.7;
const HALF: f64 = (1u64 << 32) as f64;

struct Member {
    /// For each coordinate, x, v and w.
    states: Vec<[f64; 3]>,
    p: Vec<f64>,
    value: f64,
    /// For later coordinates, for the first, for `once` and for `other`.
    streams: [Xoshiro256Plus; 4],
}

/// What one coordinate of one member sees.
struct Coordinate<'a> {
    states: [f64; 3],
    named: &'a dyn Fn(&str) -> f64,
    /// Those outside `once` and those inside, the next last.
    draws: [Vec<f64>; 2],
}

impl Reader for Coordinate<'_> {
    fn name(&mut self, name: &str) -> f64 {
        let state = VARIABLES.iter().position(|&own| own == name);
        state.map_or_else(|| (self.named)(name), |state| self.states[state])
    }

    fn draw(&mut self, is_once: bool) -> f64 {
        self.draws[usize::from(is_once)].pop().unwrap()
    }
}

/// Counts the places that draw.
impl Reader for [usize; 2] {
    fn name(&mut self, _name: &str) -> f64 {
        0.0
    }

    fn draw(&mut self, is_once: bool) -> f64 {
        self[usize::from(is_once)] += 1;
        0.0
    }
}

fn halves(bits: u64) -> [f64; 2] {
    [(bits >> 32) as f64 / HALF, f64::from(bits as u32) / HALF]
}

impl Member {
    /// For each coordinate, the draws outside `once` and inside.
    fn draws(&mut self, [outside, inside]: [usize; 2]) -> Vec<[Vec<f64>; 2]> {
        let once: Vec<f64> =
            (0..inside.div_ceil(2)).flat_map(|_| halves(self.streams[2].next_u64())).collect();
        let mut all = vec![[Vec::new(), once]; self.p.len()];
        for _ in 0..outside.div_ceil(2) {
            for (dim, [draws, _]) in all.iter_mut().enumerate() {
                draws.extend(halves(self.streams[usize::from(dim == 0)].next_u64()));
            }
        }
        all.iter_mut().flatten().for_each(|draws| draws.reverse());
        all
    }

    fn others(&mut self, own: usize, members: usize, count: usize) -> Vec<usize> {
        let mut free: Vec<usize> = (0..members).filter(|&other| other != own).collect();
        let choose =
            |_| free.remove((halves(self.streams[3].next_u64())[0] * free.len() as f64) as usize);
        (0..count).map(choose).collect()
    }
}

/// In the order in which the widest vector sums.
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    let mut sums = [0.0; 8];
    values.enumerate().for_each(|(at, value)| sums[at % 8] += value);
    let [a, b, c, d, e, f, g, h] = sums;
    (((a + b) + (c + d)) + ((e + f) + (g + h))) / count
}

/// The points of each iteration after the first.
fn by_hand(
    lines: &[(&str, Tree)],
    start: &[Vec<f64>],
    domain: &Domain,
    seed: Seed,
) -> Vec<Vec<Vec<f64>>> {
    let (count, dims) = (start.len(), domain.dims());
    let member = |(number, x): (u64, &Vec<f64>)| {
        let mut streams = [0, 1, 3, 4]
            .map(|kind| Xoshiro256Plus::seed_from_u64(seed.child(kind).child(number).0));
        (0..dims).for_each(|_| _ = streams[0].next_u64());
        Member {
            states: x.iter().map(|&x| [x, 0.0, 0.0]).collect(),
            p: x.clone(),
            value: sphere(x),
            streams,
        }
    };
    let mut members: Vec<Member> = (0..).zip(start).map(member).collect();
    let mut places = [0, 0];
    lines.iter().for_each(|(_, tree)| _ = tree.value(&mut places, false));
    let text = text_of(lines);
    let mut others: Vec<&str> =
        ["other(1)", "other(3)"].into_iter().filter(|name| text.contains(name)).collect();
    others.sort_by_key(|name| text.find(name));
    let mut g = (f64::INFINITY, Vec::new());

    let mut batches = Vec::new();
    for t in 1..=ITERATIONS {
        let mut ranked: Vec<usize> = (0..count).collect();
        ranked.sort_by(|&a, &b| members[a].value.total_cmp(&members[b].value));
        if members[ranked[0]].value < g.0 {
            g = (members[ranked[0]].value, members[ranked[0]].p.clone());
        }
        let p: Vec<Vec<f64>> = members.iter().map(|member| member.p.clone()).collect();
        let mean_x: Vec<f64> =
            (0..dims).map(|dim| mean(members.iter().map(|member| member.states[dim][0]))).collect();
        let mut batch = Vec::new();
        for (number, member) in members.iter_mut().enumerate() {
            let chosen = member.others(number, count, others.len());
            for (dim, draws) in member.draws(places).into_iter().enumerate() {
                let named = |name: &str| match name {
                    "t" => t as f64,
                    "progress" => (t - 1) as f64 / (ITERATIONS - 1) as f64,
                    "n" => dims as f64,
                    "c" => C,
                    "i" => (dim + 1) as f64,
                    "low" => domain.sides[dim][0],
                    "high" => domain.sides[dim][1],
                    "p" => p[number][dim],
                    "g" => g.1[dim],
                    "best(1)" => p[ranked[0]][dim],
                    "best(3)" => p[ranked[2]][dim],
                    "worst()" => p[ranked[count - 1]][dim],
                    "neighbour(-2)" => p[(number + count - 2) % count][dim],
                    "mean(p)" => mean(p.iter().map(|p| p[dim])),
                    "mean(x)" => mean_x[dim],
                    other => p[chosen[others.iter().position(|&name| name == other).unwrap()]][dim],
                };
                let mut coordinate =
                    Coordinate { states: member.states[dim], named: &named, draws };
                for (target, tree) in lines {
                    let state = VARIABLES.iter().position(|own| own == target).unwrap();
                    coordinate.states[state] = tree.value(&mut coordinate, false);
                }
                member.states[dim] = coordinate.states;
            }
            let x: Vec<f64> = member.states.iter().map(|states| states[0]).collect();
            if sphere(&x) < member.value {
                (member.value, member.p) = (sphere(&x), x.clone());
            }
            batch.push(x);
        }
        batches.push(batch);
    }
    batches
}

#[test]
fn random_rules_move_every_coordinate_as_a_scalar_evaluator_does() {
    let mut rng = Seed(1).rng();
    let mut finite = 0;
    for trial in 0..1500 {
        let lines = random_lines(&mut rng);
        let text = text_of(&lines);
        let particles = rng.random_range(4..28);
        let sides = (0..rng.random_range(1..12)).map(|dim| [-1.0 - f64::from(dim), 2.0]).collect();
        let (domain, seed) = (Domain { sides }, Seed(trial));
        let setting = rule_setting(&text, &[("particles", particles.into()), ("c", C)]);
        let level = available_levels()[trial as usize % available_levels().len()];
        let spy = Spy::new(sphere);
        Task { level, ..Task::new(&spy, &domain, ITERATIONS) }
            .run(&*setting.build().unwrap(), seed, None)
            .unwrap();

        let ours = spy.batches();
        let expected = by_hand(&lines, &ours[0], &domain, seed);
        let pairs = ours[1..].concat().concat().into_iter().zip(expected.concat().concat());
        for (at, (ours, expected)) in pairs.enumerate() {
            assert!(
                ours == expected || (ours.is_nan() && expected.is_nan()),
                "number {at} is {ours}, not {expected}, for\n{text}"
            );
        }
        finite += usize::from(ours.concat().concat().iter().all(|x| x.is_finite()));
    }
    assert!(finite > 1000, "only {finite} rules stay finite");
}
