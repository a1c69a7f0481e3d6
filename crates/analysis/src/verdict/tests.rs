//! Verdicts on made-up runs, whose truth is planted.

use engine::experiment::{Draft, Entry, Item};
use engine::plan::Plan;
use engine::store::{Found, Hit, Manifest, Minimum, Run};
use engine::{Control, Registry};
use stability::{Bound, Setting};
use swarm_core::Fate;

use super::*;
use crate::bounds::variants;

const ITERATIONS: u64 = 1_000_000;

fn grid() -> Entry {
    Entry::named("pso")
        .set("omega", Item::range(-0.8, 0.8, 9))
        .set("phi", Item::range(0.25, 3.0, 12))
}

fn setting(plan: &Plan, cell: usize) -> Setting {
    let at = plan.cell(cell).setting.model_point();
    Setting { omega: at[0], c1: at[1], c2: at[2] }
}

/// Every run succeeds and collapses where `good` says, and else diverges.
fn verdict(entry: Entry, runs: u32, good: impl Fn(Setting) -> bool) -> (Verdict, Plan) {
    let draft = Draft::new("planted").set("runs", runs).set("iterations", ITERATIONS);
    let draft = draft.algorithm(entry).landscape(Entry::named("sphere"));
    let plan = Plan::new(draft.check(&Registry::default()).unwrap(), Vec::new()).unwrap();
    let run = |(cell, run): (usize, u32)| {
        let is_good = good(setting(&plan, cell));
        let minimum = Minimum {
            samples: Box::default(),
            best: 1.0,
            goal: is_good.then_some(Hit { iteration: 9, evaluations: 300 }),
            fate: Some(if is_good { Fate::Collapsed } else { Fate::Diverged }),
            outside: None,
            hits: Box::default(),
            best_curve: Vec::new(),
            spread_curve: Vec::new(),
        };
        let found = Found::Minimum(minimum);
        Run { cell: cell as u32, run, iterations: 9, evaluations: 300, population: 30, found }
    };
    let runs = (0..plan.cell_count()).cartesian_product(0..runs).map(run).collect_vec();
    let control = Control::new(Some(1)).unwrap();
    let analysis = Analysis::of(plan.clone(), Manifest::new(&plan, control.level), &runs);
    (verdicts(&variants(&analysis, &control).unwrap(), &analysis).remove(0), plan)
}

fn measured(verdict: &Verdict) -> impl Iterator<Item = &Answer> {
    verdict.findings[2..].iter().map(|finding| &finding.answer)
}

#[test]
fn where_the_bound_holds_the_verdict_is_yes() {
    let (verdict, _) = verdict(grid(), 50, |setting| Bound::Luo.contains(setting));
    assert!(measured(&verdict).all(|answer| matches!(answer, Answer::Yes)), "{verdict:?}");
    assert_eq!(verdict.ranking[0], (Bound::Luo as usize, 1.0));
}

#[test]
fn a_few_runs_decide_nothing_however_they_fall() {
    // Ten of ten would do for one cell, but not for a hundred.
    let (verdict, _) = verdict(grid(), 10, |setting| !Bound::Luo.contains(setting));
    let is_open = |answer: &Answer| match answer {
        Answer::Undecided(doubts) => doubts[0].0 == Doubt::FewRuns,
        _ => false,
    };
    assert!(measured(&verdict).all(is_open), "{verdict:?}");
}

#[test]
fn each_no_names_a_true_counter_example_and_counts_them_all() {
    let (verdict, plan) = verdict(grid(), 50, |setting| Bound::Order2.contains(setting));
    for finding in &verdict.findings {
        let Answer::No(refutation) = &finding.answer else { panic!("{finding:?}") };
        let inside = finding.claim == Claim::Sufficient;
        let contradicts = |&cell: &usize| {
            let setting = setting(&plan, cell);
            Bound::Luo.contains(setting) == inside && Bound::Order2.contains(setting) != inside
        };
        assert!(contradicts(&refutation.cell));
        if finding.property != Property::MeanSquare {
            assert_eq!(refutation.against, (0..plan.cell_count()).filter(contradicts).count());
        }
    }
    assert_eq!(verdict.best_predictors(), [Bound::Order2 as usize]);
}

#[test]
fn a_side_without_cells_is_untested() {
    let stable = Entry::named("pso").set("omega", [0.4, 0.7]).set("phi", [1.0, 1.5]);
    let (verdict, _) = verdict(stable, 50, |_| true);
    for Finding { claim, answer, .. } in &verdict.findings {
        assert!(matches!(
            (claim, answer),
            (Claim::Sufficient, Answer::Yes) | (Claim::Necessary, Answer::Untested)
        ));
    }
    assert!(verdict.ranking.is_empty());
}
