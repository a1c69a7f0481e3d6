//! What is said of divergence and of the bounds, against the runs themselves.

use itertools::Itertools;
use lanes::Seed;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::common::{Record, Sandbox, assert_contains, found, number};

const GRID: &str = "runs = 30\niterations = 600\n[[algorithm]]\nname = 'pso'\nparticles = 10
    omega = [-0.5, 0.5, 1.2]\nphi = [0.2, 1.5, 3.5]\n[[landscape]]\nname = 'sphere'\ndims = 2";

fn finding(sandbox: &Sandbox, folder: &str, property: &str, claim: &str) -> Record {
    let rows = sandbox.csv(&format!("{folder}/verdict.csv")).into_iter();
    rows.filter(|row| row["property"] == property && row["claim"] == claim).exactly_one().unwrap()
}

#[test]
fn a_swarm_that_explodes_after_the_goal_is_not_called_bounded() {
    let sandbox = Sandbox::with(
        "iterations = 1000\n[[algorithm]]\nname = 'pso'\nomega = [0.7, 1.05]\nphi = 0.5
        [[landscape]]\nname = 'griewank'\ndims = 1",
    );
    for (out, key) in [("whole", "stop_at_goal=false"), ("watched", "watch_fate=true")] {
        let summary = sandbox.ok(&format!("run e.toml --out {out} --set {key}"));
        assert!(!summary.contains("stayed bounded"), "{summary}");
        assert_eq!(finding(&sandbox, out, "bounded", "necessary")["answer"], "yes");
        let cell = &sandbox.csv(&format!("{out}/cells.csv"))[1];
        assert!(number(cell, "successes") > 20.0 && cell["fate_diverged"] == "25");
        assert_eq!(sandbox.csv(&format!("{out}/bounds.csv"))[0]["diverged_outside"], "1");
    }
    assert_contains(
        &sandbox.ok("replay watched --cell 1"),
        &["reached the goal, where the trace ends, but then flew apart"],
    );

    assert_contains(&sandbox.ok("run e.toml --out unseen"), &["`watch_fate = true`"]);
    assert_eq!(finding(&sandbox, "unseen", "bounded", "necessary")["answer"], "unknown");
    let luo = &sandbox.csv("unseen/bounds.csv")[0];
    assert_eq!([&luo["diverged_outside"], &luo["mcc"]], ["", ""]);
    // The advice works.
    sandbox.fails("run e.toml --out unseen --set watch_fate=true", 0, &["made again"]);
    assert_eq!(sandbox.runs("unseen"), sandbox.runs("watched"));
    assert_eq!(sandbox.read("unseen/verdict.csv"), sandbox.read("watched/verdict.csv"));
}

#[test]
fn an_experiment_that_could_not_come_out_the_other_way_cannot_tell() {
    let sandbox = Sandbox::with(&format!("watch_fate = true\n{GRID}"));
    let cases = [
        ("iterations=5 omega=3", "bounded necessary", "too short"),
        ("iterations=5 omega=0.5 phi=[1,1.5]", "bounded sufficient", "too short"),
        ("iterations=0", "bounded sufficient", "too short"),
        ("iterations=100 omega=1.01 phi=[0.1,0.2]", "bounded necessary", "near the edge"),
        ("iterations=100 omega=0.8 phi=[1.5,2] dims=30", "bounded sufficient", "near the edge"),
        ("boundary=clamp", "bounded sufficient", "boundary rule"),
        ("boundary=wrap", "bounded necessary", "boundary rule"),
        ("v_max=0.1", "bounded sufficient", "velocity limit"),
        ("particles=1", "bounded necessary", "sets the swarm moving"),
        ("omega=1.2 omega_end=0.4", "goal necessary", "changes during a run"),
        ("goal=0", "goal sufficient", "out of reach"),
        ("goal=0", "goal necessary", "out of reach"),
        ("domain=[1,2]", "goal sufficient", "out of reach"),
        ("goal=1e9", "goal necessary", "before anything moves"),
        ("formula=sqrt(-1-x[1]^2) domain=[0,1] goal=1", "bounded sufficient", "finite value"),
        ("runs=3", "bounded sufficient", "too few runs"),
    ];
    sandbox.ok("run e.toml --out fair");
    assert_eq!(finding(&sandbox, "fair", "bounded", "sufficient")["answer"], "no");
    assert_eq!(finding(&sandbox, "fair", "goal", "sufficient")["answer"], "no");
    for (out, (sets, question, reason)) in cases.into_iter().enumerate() {
        let sets = sets.split(' ').map(|set| format!("--set {set}")).join(" ");
        let summary = sandbox.ok(&format!("run e.toml --out {out} {sets}"));
        let (property, claim) = question.split_once(' ').unwrap();
        let finding = finding(&sandbox, &out.to_string(), property, claim);
        assert_eq!([&finding["answer"], &finding["cell"]], ["unknown", ""], "{sets}: {finding:?}");
        assert_contains(&finding["reason"], &[reason]);
        assert_contains(&summary, &[&format!("Cannot tell: {}", finding["reason"])]);
    }
}

#[test]
fn cells_that_are_no_fair_test_rank_no_bounds() {
    let sandbox = Sandbox::with(
        "watch_fate = true\n[[algorithm]]\nname = 'pso'\nomega = [0.95, 1.05, 1.1]\nphi = [0.5, 1.5]
        [[landscape]]\nname = 'sphere'\ndims = 1",
    );
    // In a hundred iterations Luo's bound would come first.
    assert_contains(&sandbox.ok("run e.toml --set iterations=100"), &["No bound can be ranked"]);
    assert_contains(&sandbox.ok("run e.toml --set iterations=4000"), &["predicted by order2"]);
}

/// A cell, as its runs' last spreads and best values show it.
struct Reading {
    is_inside: bool,
    diverged: usize,
    succeeded: usize,
}

const RUNS: usize = 30;

/// The number of runs of 30 from which Wilson's interval, corrected for 9 cells, lies above a half:
/// z = 2.773, and (k − 15)/√7.5 passes it at 23.
const SIGNIFICANT: usize = 23;

fn read_spreads(sandbox: &Sandbox, goal: f64) -> Vec<Reading> {
    let runs = sandbox.runs("seen");
    let read = |(cell, runs): (&Record, &[sweep::store::Run])| {
        let [omega, phi] = ["omega", "phi"].map(|key| number(cell, key));
        let runs = runs.iter().map(found);
        Reading {
            is_inside: omega < 1.0 && phi > 0.75 * (1.0 - omega),
            diverged: runs.clone().filter(|run| *run.spread_curve.last().unwrap() > 1e3).count(),
            succeeded: runs.filter(|run| run.best < goal).count(),
        }
    };
    sandbox.csv("seen/cells.csv").iter().zip_eq(runs.chunks(RUNS)).map(read).collect()
}

/// Checks one row of `verdict.csv`. Fates that were all seen must also be counted exactly.
fn check(row: &Record, cells: &[Reading], saw_all: bool) {
    let inside = row["claim"] == "sufficient";
    let against = |cell: &Reading| {
        let having = if row["property"] == "goal" { cell.succeeded } else { RUNS - cell.diverged };
        if inside { RUNS - having } else { having }
    };
    let side = cells.iter().filter(|cell| cell.is_inside == inside).map(against).collect_vec();
    match &*row["answer"] {
        "yes" => assert!(side.iter().all(|&runs| RUNS - runs >= SIGNIFICANT), "{row:?}"),
        "no" => {
            let example = &cells[number(row, "cell") as usize];
            assert!(example.is_inside == inside && against(example) >= SIGNIFICANT, "{row:?}");
            if saw_all {
                let most = side.iter().filter(|&&runs| 2 * runs > RUNS).count();
                let significant = side.iter().filter(|&&runs| runs >= SIGNIFICANT).count();
                let counts =
                    [format!("in {most} of {} cell", side.len()), format!("so in {significant}")];
                assert_contains(&row["reason"], &[&counts[0], &counts[1]]);
            }
        }
        // A swarm that was seen to diverge is never in doubt.
        _ if saw_all && inside && row["property"] == "bounded" => {
            assert!(side.iter().all(|&runs| runs < SIGNIFICANT), "{row:?}");
        }
        _ => {}
    }
}

#[test]
fn random_experiments_agree_with_their_spreads_whatever_the_goal() {
    let mut rng = Seed(11).rng();
    let mut answers = Vec::new();
    for seed in 0..10 {
        let omegas = [-0.9..0.0, 0.0..0.9, 0.9..1.3].map(|range| rng.random_range(range));
        let phis = [0.05..0.6, 0.6..2.0, 2.0..4.0].map(|range| rng.random_range(range));
        let landscape = ["sphere", "griewank", "rastrigin"].choose(&mut rng).unwrap();
        let sandbox = Sandbox::with(&format!(
            "seed = {seed}\nruns = {RUNS}\niterations = {}\n[[algorithm]]\nname = 'pso'
            particles = 8\nomega = {omegas:?}\nphi = {phis:?}
            [[landscape]]\nname = '{landscape}'\ndims = {}",
            rng.random_range(150..700),
            rng.random_range(1..4),
        ));
        sandbox.ok("run e.toml --out seen --no-report --set stop_at_goal=false --set curves=true");
        for (goal, watch) in [(1e-6, true), (rng.random_range(0.01..30.0), seed % 2 == 0)] {
            let out = format!("out{goal}");
            sandbox
                .ok(&format!("run e.toml --out {out} --set goal={goal} --set watch_fate={watch}"));
            let cells = read_spreads(&sandbox, goal);
            for row in &sandbox.csv(&format!("{out}/verdict.csv"))[2..] {
                check(row, &cells, watch || row["property"] == "goal");
                answers.push(row["answer"].clone());
            }
            let stated = &sandbox.csv(&format!("{out}/bounds.csv"))[0]["diverged_inside"];
            let inside = cells.iter().filter(|cell| cell.is_inside).map(|cell| cell.diverged);
            let share = inside.clone().sum::<usize>() as f64 / (RUNS * inside.count()) as f64;
            assert!(
                stated.parse() == Ok(share) || (stated.is_empty() && !watch),
                "{stated} {share}"
            );
        }
    }
    let answers = answers.into_iter().counts();
    assert!(["yes", "no", "unknown"].iter().all(|&answer| answers[answer] >= 3), "{answers:?}");
}
