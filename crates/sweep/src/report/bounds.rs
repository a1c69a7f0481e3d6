//! The verdict on Luo's bound, and the scores of all seven.

use itertools::Itertools;
use stability::{Bound, order2_radius};
use swarm_core::Value;

use super::{Block, Report};
use crate::analyse::Analysis;
use crate::analyse::bounds::{self, PARTICLE_KEYS, Point, Score, is_pso};
use crate::analyse::statistics::wilson;
use crate::analyse::verdict::{Answer, Finding, Property, Verdict};
use crate::table::{Field, Row, row};
use crate::text::{count, grouped, list, number, percent};

/// Further variants have their scores in `bounds.csv` only.
const MOST_VARIANTS: usize = 8;

/// How each option that is in use bears on the bounds.
const ASSUMPTIONS: [(&str, &str); 4] = [
    (
        "boundary",
        "`boundary` breaks the bounds' assumption that particles move freely: a confined swarm cannot diverge, however unstable it is.",
    ),
    (
        "v_max",
        "`v_max` breaks the bounds' assumption that the update is linear: a limited velocity hides divergence.",
    ),
    (
        "omega_end",
        "`omega_end` breaks the bounds' assumption that ω is constant: they are applied to its first value.",
    ),
    (
        "topology",
        "A local `topology` changes which best a particle follows. The bounds assume only that it stays fixed, but were published for the global one.",
    ),
];

/// A variant's name, as the end of a heading, and its points.
type Variant = (String, Vec<Point>);

/// The variants whose ω or pulls are swept.
pub fn variants(analysis: &Analysis, points: &[Point]) -> Vec<Variant> {
    let plan = &analysis.plan;
    let swept = plan
        .experiment
        .algorithms
        .iter()
        .map(|entry| entry.swept().any(|(key, _)| PARTICLE_KEYS.contains(key)))
        .collect_vec();
    // A swarm that never moved, or never saw a finite value, says nothing of a bound.
    let is_telling = |point: &Point| {
        let (cell, particles) = (&analysis.cells[point.cell], || {
            plan.cell(point.cell).value("particles").and_then(Value::number)
        });
        cell.median_best() < f64::INFINITY && Some(cell.cost / cell.runs as f64) > particles()
    };
    let points = points
        .iter()
        .copied()
        .filter(|point| swept[plan.block_of(point.cell).algorithm] && is_telling(point))
        .collect_vec();
    let groups = bounds::group_by(analysis, &points, bounds::variant);
    let several = groups.len() > 1;
    let named = |points: Vec<Point>| match bounds::variant(&plan.cell(points[0].cell)) {
        variant if variant.is_empty() && several => (", with the default options".into(), points),
        variant if variant.is_empty() => (variant, points),
        variant => (format!(", with {variant}"), points),
    };
    groups.into_iter().map(named).collect()
}

pub fn add_verdicts(report: &mut Report, analysis: &Analysis, variants: &[Variant]) {
    for (variant, points) in variants.iter().take(MOST_VARIANTS) {
        let verdict = Verdict::of(points);
        let sentences = |finding: &Finding| {
            [(true, finding.sufficient), (false, finding.necessary)].map(|(inside, answer)| {
                sentence(analysis, finding.property, inside, answer, verdict.z)
            })
        };
        let by_problem = bounds::group_by(analysis, points, |cell| cell.block.problem)
            .into_iter()
            .map(|points| {
                let landscape = &analysis.plan.cell(points[0].cell).problem.title;
                [row!["landscape" => landscape], rates(Score::of(Bound::Luo, &points))].concat()
            });
        report.summary.extend([
            Block::Heading(format!("Verdict on Luo's bound φ > ¾(1 − ω){variant}")),
            Block::Text(format!("{} {}", headline(&verdict), best_predictor(&verdict))),
            Block::List(verdict.findings.iter().flat_map(sentences).collect()),
            Block::Table(by_problem.collect()),
        ]);
    }
    if variants.len() > MOST_VARIANTS {
        report.summary.push(Block::Text(format!(
            "bounds.csv scores the other {}.",
            count(variants.len() - MOST_VARIANTS, "variant")
        )));
    }
    let entries = analysis.plan.experiment.algorithms.iter().filter(|entry| is_pso(entry));
    let in_use = |key: &str| {
        let values =
            entries.clone().flat_map(|entry| &entry.parameters).filter(|(own, _)| *own == key);
        values
            .into_iter()
            .any(|(_, values)| !matches!(values.listed(), [Value::Word("none" | "global")]))
    };
    let cautions = ASSUMPTIONS
        .into_iter()
        .filter(|(key, _)| in_use(key))
        .map(|(_, text)| Block::Caution(text.into()));
    if variants.is_empty() { &mut report.body } else { &mut report.summary }.extend(cautions);
}

fn rates(Score { inside, outside }: Score) -> Row {
    row![
        "success inside" => Field::Share(inside.success_rate()),
        "success outside" => Field::Share(outside.success_rate()),
        "diverged inside" => Field::Share(inside.diverged_rate()),
        "diverged outside" => Field::Share(outside.diverged_rate()),
    ]
}

fn name(property: Property) -> &'static str {
    match property {
        Property::MeanSquareStable => "mean-square stability",
        Property::NotDiverging => "not diverging",
        Property::ReachingGoal => "reaching the goal",
    }
}

fn headline(verdict: &Verdict) -> String {
    let refuted = |answer: fn(&Finding) -> Answer| {
        let findings =
            verdict.findings.iter().filter(|finding| matches!(answer(finding), Answer::No { .. }));
        list(findings.map(|finding| format!("for {}", name(finding.property))), "or")
    };
    let mut answers =
        verdict.findings.iter().flat_map(|finding| [finding.sufficient, finding.necessary]);
    let refutation =
        match (&*refuted(|finding| finding.sufficient), &*refuted(|finding| finding.necessary)) {
            ("", "") if answers.all(|answer| matches!(answer, Answer::Yes { .. })) => {
                return "The bound holds in every cell tested.".into();
            }
            ("", "") => return "No cell tested contradicts the bound significantly.".into(),
            (some, "") => format!("not sufficient {some}"),
            ("", some) => format!("not necessary {some}"),
            (some, others) if some == others => {
                format!("neither sufficient nor necessary {some}")
            }
            (some, others) => format!("not sufficient {some}, and not necessary {others}"),
        };
    format!("The bound does not hold: it is {refutation}.")
}

fn best_predictor(verdict: &Verdict) -> String {
    let Some(&(_, best)) = verdict.ranking.first() else {
        return "No bound can be ranked, since that needs runs that diverge and runs that do not, on both sides of it.".into();
    };
    if best <= 0.0 {
        return "No bound predicts divergence better than chance here.".into();
    }
    let leaders =
        verdict.ranking.iter().take_while(|(_, mcc)| *mcc == best).map(|(bound, _)| bound.name());
    let luo = verdict.ranking.iter().find(|(bound, mcc)| *bound == Bound::Luo && *mcc < best);
    let luo = luo.map_or(String::new(), |(_, mcc)| format!(", against {mcc:.2} for Luo's"));
    format!(
        "Divergence is best predicted by {} (Matthews correlation {best:.2}{luo}).",
        list(leaders, "and")
    )
}

fn sentence(
    analysis: &Analysis,
    property: Property,
    inside: bool,
    answer: Answer,
    z: f64,
) -> String {
    let (claim, side) = if inside { ("Sufficient", "inside") } else { ("Necessary", "outside") };
    let (unit, contrary) = match (property, inside) {
        (Property::MeanSquareStable, true) => ("setting", "unstable"),
        (Property::MeanSquareStable, false) => ("setting", "stable"),
        (Property::NotDiverging, true) => ("cell", "most runs diverge"),
        (Property::NotDiverging, false) => ("cell", "most runs stay bounded"),
        (Property::ReachingGoal, true) => ("cell", "most runs fail"),
        (Property::ReachingGoal, false) => ("cell", "most runs succeed"),
    };
    let answer = match answer {
        Answer::Untested => format!("Not tested: no cell lies {side} the bound."),
        Answer::Yes { cells } => format!("Yes, in all {} {side}.", count(cells, unit)),
        Answer::Undecided { open, cells } => {
            let least = (z * z) as u32 + 1;
            let need = if analysis.plan.experiment.runs < least {
                format!(" Even a unanimous cell needs {least}.")
            } else {
                String::new()
            };
            format!(
                "Cannot tell: no cell contradicts it significantly, but there are too few runs to judge {open} of the {} {side}.{need}",
                count(cells, unit)
            )
        }
        Answer::No { example, against, cells } => {
            let against = grouped(against);
            let (setting, cell, cells) =
                (crate::text::particle(example.setting), example.cell, count(cells, unit));
            match property.hits(&example) {
                None => {
                    let radius = number(order2_radius(example.setting));
                    format!(
                        "No: {contrary} at {against} of {cells} {side}. At {setting} (cell {cell}) the radius is {radius}."
                    )
                }
                Some(hits) => {
                    let [low, high] = wilson(hits, example.runs, z).map(percent);
                    let did = if property == Property::ReachingGoal {
                        "succeeded"
                    } else {
                        "stayed bounded"
                    };
                    format!(
                        "No: {contrary} in {against} of {cells} {side}. At {setting} on {} (cell {cell}), {hits} of {} {did} (corrected interval {low} to {high}).",
                        analysis.plan.cell(cell).problem.title,
                        example.runs,
                    )
                }
            }
        }
    };
    format!("{claim} for {}? {answer}", name(property))
}

pub fn add_scores(
    report: &mut Report,
    analysis: &Analysis,
    points: &[Point],
    variants: &[Variant],
) {
    if !points.is_empty() {
        report.tables.push(("bounds.csv", bounds::rows(analysis, points).collect()));
    }
    for (variant, points) in variants.iter().take(MOST_VARIANTS) {
        let row = |bound: Bound| {
            let score = Score::of(bound, points);
            let head = row![
                "bound" => bound.name(),
                "stable where" => bound.condition(),
                "cells inside" => score.inside.cells,
            ];
            [head, rates(score), row!["MCC" => (score.mcc() * 1000.0).round() / 1000.0]].concat()
        };
        report.body.extend([
            Block::Heading(format!("The seven bounds{variant}")),
            Block::Text("Shares of runs, over all landscapes; bounds.csv has each landscape. MCC is Matthews' correlation of “inside” with “did not diverge”: 1 is a perfect prediction, and 0 is no better than chance.".into()),
            Block::Table(Bound::ALL.map(row).into()),
        ]);
    }
}
