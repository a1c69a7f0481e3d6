use landscape::{BUILTINS, Domain};
use lanes::{Seed, available_levels};
use swarm_core::{ON_POINTS, Task, Value};

use crate::{Spy, every_option, setting, sphere};

#[test]
fn every_algorithm_and_option_gives_the_same_bits_at_every_level() {
    for mut setting in every_option(&ON_POINTS) {
        for (builtin, particles, dims) in
            [(0, 30, 7), (1, 13, 2), (2, 5, 10), (3, 9, 3), (4, 17, 2)]
        {
            setting.set("particles", Value::Number(particles.into()));
            let (builtin, optimiser) = (&BUILTINS[builtin], setting.build().unwrap());
            let (landscape, domain) = (builtin.build(dims), Domain::cube(builtin.domain, dims));
            let run = |level| {
                Task { level, ..Task::new(&*landscape, &domain, 150) }
                    .run(&*optimiser, Seed(3), None)
                    .unwrap()
            };
            let records: Vec<_> = available_levels().into_iter().map(run).collect();
            assert!(
                records.iter().all(|record| *record == records[0]),
                "{} on {}",
                setting.identity(),
                builtin.name
            );
        }
    }
}

#[test]
fn every_option_changes_the_run() {
    let domain = Domain::cube([-2.0, 2.0], 5);
    let mut seen = Vec::new();
    for setting in every_option(&ON_POINTS) {
        let spy = Spy::new(sphere);
        Task::new(&spy, &domain, 30).run(&*setting.build().unwrap(), Seed(3), None).unwrap();
        let (identity, points) = (setting.identity(), spy.batches());
        for (other, other_points) in &seen {
            assert_eq!(identity == *other, points == *other_points, "{identity} and {other}");
        }
        seen.push((identity, points));
    }
}

#[test]
fn gcba_is_bat_with_other_defaults() {
    assert_eq!(setting("gcba").identity(), "bat init=chaotic guidance=sum");
    assert_eq!(setting("gcba init=uniform guidance=none").identity(), setting("bat").identity());
}

#[test]
fn v_wall_counts_only_where_it_departs_from_the_released_behaviour() {
    assert_eq!(setting("pso v_wall=reverse").identity(), "pso");
    assert_eq!(setting("pso boundary=clamp v_wall=keep").identity(), "pso boundary=clamp");
    assert_eq!(setting("pso boundary=clamp").identity(), "pso boundary=clamp v_wall=zero");
}
