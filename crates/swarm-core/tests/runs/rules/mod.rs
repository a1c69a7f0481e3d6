//! Swarms that are written as rules.

mod by_hand;
mod tree;

use std::sync::Arc;

use landscape::{BUILTINS, Domain};
use lanes::{Seed, available_levels};
use rand::RngExt;
use rand::seq::IndexedRandom;
use swarm_core::rule::{self, Rule};
use swarm_core::{Fate, Restraint, Setting, Task, Value};

use crate::early_stop::{Form, landscape_in};
use crate::{Spy, setting, sphere};

const PSO: &str = "v = a*v + b*rand()*(p - x) + c*rand()*(g - x); x = x + v";

/// With those of `numbers` that the rule has.
fn rule_setting(text: &str, numbers: &[(&str, f64)]) -> Setting {
    let rule = Rule::parse(text).unwrap_or_else(|mistake| panic!("{}", mistake.shown_in(text)));
    let mut setting = Arc::new(rule::algorithm("mine", rule, |_| 100)).defaults();
    numbers
        .iter()
        .for_each(|&(key, number)| set_if_known(&mut setting, key, Value::Number(number)));
    setting
}

fn set_if_known(setting: &mut Setting, key: &str, value: Value) {
    if setting.get(key).is_some() {
        setting.set(key, value);
    }
}

/// For each iteration, every coordinate of every member.
fn points_of(setting: &Setting, domain: &Domain, iterations: u64) -> Vec<Vec<f64>> {
    let spy = Spy::new(sphere);
    Task::new(&spy, domain, iterations).run(&*setting.build().unwrap(), Seed(1), None).unwrap();
    spy.batches().iter().map(|batch| batch.concat()).collect()
}

#[test]
fn the_early_stop_changes_no_record() {
    let texts = [
        PSO,
        PSO,
        "v = a*v + b*once(rand())*(neighbour(1) - x) + c*rand()*(best(2) - x); x = x + v",
        "v = a*(1 - progress)*v + b*normal()*(p - x) + c*rand()*(mean(x) - x); x = x + v",
        "x = if(rand() < b/4, other(1) + a*(other(2) - other(3)), p)",
        "x = g - a*b*cauchy()*abs(mean(p) - x)",
        // It rests, or runs away, and then does something else.
        "x = if(t < 90, x + a*(g - x), x + b*(rand() - 0.5))",
        "v = 3*v + (g - x); x = if(t == 200 + floor(100*b), g*rand(), x + v)",
        "v = 1e9*v + (g - x); x = if(x == x or progress < 0.9, x + v, g*rand())",
        "s = 2*s + 1e-200; x = g + s*a",
    ];
    let mut rng = Seed(1).rng();
    let mut cut_short = Vec::new();
    for (trial, builtin) in (0..3000).zip(BUILTINS[..7].iter().cycle()) {
        let text = match texts.get(trial % 13) {
            Some(text) => text.to_string(),
            None => tree::text_of(&tree::random_lines(&mut rng)),
        };
        let a = if rng.random_bool(0.2) { 1.0 } else { rng.random_range(-1.2..1.2) };
        let [b, c] = [(); 2].map(|()| rng.random_range(-0.3..3.5));
        let particles = rng.random_range(4..14).into();
        let mut setting =
            rule_setting(&text, &[("a", a), ("b", b), ("c", c), ("particles", particles)]);
        let options = [
            ("topology", "ring"),
            ("topology", "random"),
            ("boundary", "clamp"),
            ("v_init", "uniform"),
        ];
        for (key, word) in options.into_iter().filter(|_| rng.random_bool(0.1)) {
            set_if_known(&mut setting, key, Value::Word(word));
        }
        let dims = rng.random_range(builtin.min_dims..6);
        let domain = Domain::cube(builtin.domain, dims);
        let form = *[Form::Plain, Form::Shifted, Form::Typed].choose(&mut rng).unwrap();
        let landscape = landscape_in(form, builtin, &domain, &mut rng);
        let task = Task {
            goal: (builtin.goal)(dims),
            watch_fate: rng.random(),
            evaluations: rng.random_range(300..20_000),
            level: *available_levels().choose(&mut rng).unwrap(),
            ..Task::new(&landscape, &domain, rng.random_range(20..1200))
        };
        let (optimiser, seed) = (setting.build().unwrap(), Seed(trial as u64));
        let quick = task.run(&*optimiser, seed, None).unwrap();
        if landscape.iterations() <= quick.iterations {
            cut_short.extend(quick.fate);
        }
        let full = Task { early_stop: false, ..task }.run(&*optimiser, seed, None).unwrap();
        assert_eq!(quick, full, "{} on {}", setting.identity(), builtin.name);
    }
    let proofs = |fate| cut_short.iter().filter(|&&seen| seen == fate).count();
    let (rests, escapes) = (proofs(Fate::Collapsed), proofs(Fate::Diverged));
    assert!(rests > 100 && escapes > 200, "{rests} rests, {escapes} escapes");
}

#[test]
fn each_kind_of_draw_has_its_distribution() {
    let quantiles = [
        ("rand()", [0.1, 0.25, 0.5, 0.99]),
        ("normal()", [-1.28155, -0.67449, 0.0, 2.32635]),
        ("cauchy()", [-3.07768, -1.0, 0.0, 31.8205]),
        ("once(normal())", [-1.28155, -0.67449, 0.0, 2.32635]),
    ];
    for (draw, quantiles) in quantiles {
        let setting = rule_setting(&format!("x = {draw}"), &[("particles", 1000.0)]);
        let values = points_of(&setting, &Domain::cube([0.0, 1.0], 2), 100)[1..].concat();
        for (quantile, share) in quantiles.into_iter().zip([0.1, 0.25, 0.5, 0.99]) {
            let below = values.iter().filter(|&&value| value < quantile).count() as f64 / 2e5;
            assert!(
                (below - share).abs() < 4.0 * (share * (1.0 - share) / 1e5).sqrt(),
                "{draw}: {below}"
            );
        }
        assert_eq!(values[0] == values[1], draw.starts_with("once"));
    }
}

#[test]
fn the_options_of_a_velocity_work_as_for_pso() {
    let domain = Domain { sides: vec![[0.0, 10.0], [0.0, 100.0]] };
    let steps = |setting: &Setting| {
        let points = points_of(setting, &domain, 2);
        [0, 1].map(|dim| points[1][dim] - points[0][dim])
    };
    let is_near = |steps: [f64; 2], expected: [f64; 2]| {
        (0..2).all(|dim| (steps[dim] - expected[dim]).abs() < 1e-9)
    };
    // The limit acts on the finished velocity, before x reads it.
    let limited = rule_setting("v = v + 50; v = v - 45; x = x + v", &[("v_max", 0.1)]);
    assert!(is_near(steps(&limited), [1.0, 5.0]));

    let mut coasting = rule_setting("x = x + v; v = v", &[]);
    assert!(is_near(steps(&coasting), [0.0; 2]));
    coasting.set("v_init", Value::Word("uniform"));
    assert!(
        steps(&coasting)
            .iter()
            .zip([5.0, 50.0])
            .all(|(step, half)| *step != 0.0 && step.abs() <= half)
    );

    for (v_wall, second) in [("keep", 100.0), ("zero", 99.0), ("reverse", 0.0)] {
        let mut walled = rule_setting("v = v + if(t == 1, 200, -1); x = x + v", &[]);
        walled.set("boundary", Value::Word("clamp"));
        walled.set("v_wall", Value::Word(v_wall));
        assert_eq!(points_of(&walled, &domain, 2)[2][1], second, "{v_wall}");
    }
}

#[test]
fn pso_as_a_rule_follows_the_built_in_under_every_topology() {
    let domain = Domain::cube([-5.0, 5.0], 7);
    for topology in ["global", "ring", "von_neumann", "random"] {
        let mut typed = rule_setting(PSO, &[("a", 0.7298), ("b", 1.49618), ("c", 1.49618)]);
        let mut built_in = setting("pso");
        typed.set("topology", Value::Word(topology));
        built_in.set("topology", Value::Word(topology));
        // They draw alike, and differ in rounding alone.
        let [ours, theirs] =
            [typed, built_in].map(|setting| points_of(&setting, &domain, 30).concat());
        assert!(
            ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-9),
            "{topology}"
        );
    }
}

#[test]
fn a_swarm_that_nothing_sets_moving_is_known_for_one() {
    let restraint = |numbers: &[(&str, f64)]| {
        let all = [&[("a", 2.0), ("b", 1.0), ("c", 1.0)], numbers].concat();
        rule_setting(PSO, &all).build().unwrap().restraint()
    };
    assert_eq!(restraint(&[]), None);
    assert_eq!(restraint(&[("c", 0.0)]), Some(Restraint::Motionless));
    assert_eq!(restraint(&[("particles", 1.0)]), Some(Restraint::Motionless));
    assert_eq!(restraint(&[("v_max", 1.0)]), Some(Restraint::SpeedLimited));
}
