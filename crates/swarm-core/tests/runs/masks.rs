use landscape::Fault;
use lanes::{Level, Seed, available_levels};
use swarm_core::masks::{Counted, count_of, domain, mask_at};
use swarm_core::{ON_MASKS, Record, Setting, Task};

use crate::{Spy, every_option, mask_setting};

fn search(
    setting: &Setting,
    bits: usize,
    level: Level,
    count: impl Fn(&[bool]) -> usize + Send + Sync,
) -> Record {
    let counted = Counted(|masks: &[Vec<bool>]| -> Result<Vec<usize>, Fault> {
        assert!(masks.iter().all(|mask| mask.contains(&true)), "an empty mask was scored");
        Ok(masks.iter().map(|mask| count(mask)).collect())
    });
    let (optimiser, domain) = (setting.build().unwrap(), domain(bits));
    let iterations = optimiser.fixed_iterations(bits).unwrap_or(100);
    Task { level, ..Task::new(&counted, &domain, iterations) }
        .run(&*optimiser, Seed(2), None)
        .unwrap()
}

/// The bits that agree with "every third".
fn matches(mask: &[bool]) -> usize {
    mask.iter().enumerate().filter(|&(at, &bit)| bit == (at % 3 == 0)).count()
}

#[test]
fn every_search_finds_a_short_planted_mask_at_every_level() {
    for setting in every_option(&ON_MASKS) {
        let records: Vec<_> = available_levels()
            .into_iter()
            .map(|level| search(&setting, 8, level, matches))
            .collect();
        assert!(records.iter().all(|record| *record == records[0]), "{}", setting.identity());
        assert_eq!(
            (count_of(records[0].best), matches(&mask_at(records[0].position.clone()))),
            (8, 8),
            "{}",
            setting.identity()
        );
    }
}

#[test]
fn guided_searches_beat_random_on_a_long_mask() {
    let count = |name| count_of(search(&mask_setting(name), 200, Level::new(), matches).best);
    let floor = count("random");
    // At its printed ω = 2, binary PSO freezes within a few iterations.
    for name in ["bba", "gcba", "bpso omega=1", "ga"] {
        assert!(count(name) > floor + 10, "{name}: {} against {floor}", count(name));
    }
}

#[test]
fn ties_go_to_the_smaller_mask_but_never_to_the_empty_one() {
    for (name, bits) in [
        ("exhaustive", 9),
        ("gcba", 6),
        ("ga", 6),
        ("random particles=1", 1),
        ("bpso particles=1", 1),
    ] {
        let record = search(&mask_setting(name), bits, Level::new(), |_| 0);
        assert_eq!(
            (count_of(record.best), record.position.iter().sum::<f64>()),
            (0, 1.0),
            "{name}"
        );
    }
}

#[test]
fn exhaustive_visits_each_mask_once() {
    for bits in [1, 5, 6, 9] {
        let (spy, optimiser) =
            (Spy::new(|_: &[f64]| 0.0), mask_setting("exhaustive").build().unwrap());
        Task::new(&spy, &domain(bits), optimiser.fixed_iterations(bits).unwrap())
            .run(&*optimiser, Seed(1), None)
            .unwrap();
        let numbers = spy
            .batches()
            .concat()
            .into_iter()
            .map(|mask| mask.iter().rev().fold(0, |sum, &bit| 2 * sum + bit as usize));
        assert!(numbers.eq(0..1 << bits));
    }
}

/// The share of bits that are 1 after one step, among those where g has a 1 and the member had a 0.
fn share_drawn_to_the_best(text: &'static str) -> f64 {
    let spy = Spy::new(|_: &[f64]| 0.0);
    Task::new(&spy, &domain(4000), 1)
        .run(&*mask_setting(text).build().unwrap(), Seed(1), None)
        .unwrap();
    let batches = spy.batches();
    let best = &batches[0][0];
    let bits = batches[0].iter().zip(&batches[1]).flat_map(|(before, after)| {
        (0..4000).filter(|&at| before[at] < best[at]).map(|at| after[at])
    });
    bits.clone().sum::<f64>() / bits.count() as f64
}

#[test]
fn bits_are_drawn_with_the_papers_probabilities() {
    let logistic = |z: f64| 1.0 / (1.0 + (-z).exp());
    // The mean of S(shift + c·r) over a uniform r.
    let mean = |shift: f64, c: f64| ((shift + c).exp().ln_1p() - shift.exp().ln_1p()) / c;
    for (text, expected) in [
        ("bba f_min=1 f_max=1 pulse_rate=1", logistic(1.0)),
        ("gcba f_min=1 f_max=1 pulse_rate=1", mean(1.0, 1.49618)),
        ("bba pulse_rate=0 loudness=400", 0.9),
        ("bpso", mean(0.0, 2.0)),
    ] {
        let share = share_drawn_to_the_best(text);
        assert!((share - expected).abs() < 0.012, "{text}: {share} against {expected}");
    }
}
