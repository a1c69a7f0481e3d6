//! The verdicts on the bounds that are on trial, and the scores of all.

use analysis::bounds::{Pool, Score, Variant};
use analysis::rows::{Field, Row};
use analysis::verdict::{Doubt, Verdict};
use analysis::{Analysis, Findings, row};
use engine::text::{count, list, percent};
use itertools::Itertools;
use stability::Region;

use crate::document::{Block, Document};
use crate::verdict::{doubting, headline, sentence};

/// Further ones are in the tables only.
const MOST_VERDICTS: usize = 8;

const SCORES: &str = "Shares of runs, over all landscapes; bounds.csv has each landscape. MCC is \
    Matthews' correlation of “inside” with “did not diverge”: 1 is a perfect prediction, and 0 is \
    no better than chance.";

pub fn add_verdicts(document: &mut Document, analysis: &Analysis, findings: &Findings) {
    // Of a rule whose theory has no region, there is a caution instead.
    let verdicts = findings.verdicts.iter().filter(|verdict| verdict.has_sides).collect_vec();
    for verdict in verdicts.iter().take(MOST_VERDICTS) {
        let variant = &findings.variants[verdict.variant];
        let bound = variant.regions[verdict.region].trial.as_deref().unwrap_or_default();
        let sentences = verdict.findings.iter().map(|finding| sentence(finding, verdict, analysis));
        let by_problem = variant.by_problem(analysis).into_iter().map(|(problem, points)| {
            let name = row!["landscape" => &analysis.plan.problems[problem].title];
            [name, rates(Score::of(verdict.region, points, analysis))].concat()
        });
        document.summary.extend([
            Block::Heading(format!("Verdict on {bound}{}", options(variant, findings))),
            Block::Text(format!(
                "{} {}",
                headline(verdict),
                best_predictor(verdict, variant, analysis)
            )),
            Block::List(sentences.collect()),
            Block::Table(by_problem.collect()),
        ]);
    }
    if let Some(more @ 1..) = verdicts.len().checked_sub(MOST_VERDICTS) {
        let text = format!("verdict.csv and bounds.csv have the other {}.", count(more, "verdict"));
        document.summary.push(Block::Text(text));
    }
    // Watching would not help where something else keeps the swarms from diverging.
    let needs_watching = |verdict: &Verdict| {
        verdict.unseen > 0 && !matches!(verdict.ranking_doubt, Some(Doubt::Restrained(_)))
    };
    if verdicts.iter().copied().any(needs_watching) {
        document.summary.push(Block::Caution(unseen_fates(analysis)));
    }
    let judged = verdicts.iter().map(|verdict| &findings.variants[verdict.variant]);
    let caveats =
        judged.flat_map(|variant| analysis.plan.cell(variant.points[0].cell).setting.caveats());
    document.summary.extend(caveats.unique().map(|caveat| Block::Caution(caveat.into())));
}

/// What sets a variant apart, as the end of a heading.
fn options(variant: &Variant, findings: &Findings) -> String {
    let options = variant.options.iter();
    let options =
        options.map(|(parameter, value)| format!("{} = {value}", parameter.key)).join(", ");

    let swept = findings.variants.iter().filter(|other| other.is_swept);
    let is_only_pso =
        swept.clone().all(|other| other.model.particle(&other.points[0].site.at).is_some());
    let subject = if is_only_pso { String::new() } else { format!(" for {}", variant.label) };
    let is_alone = swept.filter(|other| is_only_pso || other.label == variant.label).count() == 1;
    match options.is_empty() {
        false => format!("{subject}, with {options}"),
        true if is_alone => subject,
        true => format!("{subject}, with the default options"),
    }
}

fn unseen_fates(analysis: &Analysis) -> String {
    let fix = if analysis.plan.experiment.follows_every_run() {
        "Running the experiment into this folder again makes those runs anew, if they can be."
    } else {
        "Add `watch_fate = true` to follow them; run into the same folder, it makes only those anew."
    };
    format!(
        "A swarm can meet the goal and then diverge. Some runs here were not seen at the end of \
         their budget, so shares of diverged runs are ranges, or left out. {fix}"
    )
}

fn rates(Score { inside, outside }: Score) -> Row {
    let diverged = |side: Pool| match side.diverged_range().map(percent) {
        [least, most] if side.unseen > 0 => format!("{least} to {most}").into(),
        _ => Field::Share(side.diverged_rate()),
    };
    row![
        "success inside" => Field::Share(inside.success_rate()),
        "success outside" => Field::Share(outside.success_rate()),
        "diverged inside" => diverged(inside),
        "diverged outside" => diverged(outside),
    ]
}

fn best_predictor(verdict: &Verdict, variant: &Variant, analysis: &Analysis) -> String {
    if let Some(doubt) = verdict.ranking_doubt {
        return format!(
            "No bound can be ranked by divergence, since too many cells are no fair test: {}.",
            doubting(doubt, verdict, analysis)
        );
    }
    if verdict.unseen > 0 {
        let runs = count(verdict.unseen, "run");
        return format!("No bound can be ranked, since the fate of {runs} is not known.");
    }
    let Some(&(_, best)) = verdict.ranking.first() else {
        return "No bound can be ranked, since that needs runs that diverge and runs that do not, \
                and cells on both sides of it."
            .into();
    };
    let leaders = verdict.best_predictors();
    if leaders.is_empty() {
        return "No bound predicts divergence better than chance here.".into();
    }
    let name = |&region: &usize| &variant.regions[region].name;
    let own = verdict.ranking.iter().find(|(region, _)| *region == verdict.region);
    let own = own.filter(|(region, _)| !leaders.contains(region));
    format!(
        "Divergence is best predicted by {} (Matthews correlation {best:.2}{}).",
        list(leaders.iter().map(name), "and"),
        own.map_or(String::new(), |(region, mcc)| format!(
            ", against {mcc:.2} for {}",
            name(region)
        ))
    )
}

pub fn add_scores(document: &mut Document, analysis: &Analysis, findings: &Findings) {
    for variant in findings.variants.iter().filter(|variant| variant.is_swept).take(MOST_VERDICTS) {
        let regions = variant
            .regions
            .iter()
            .enumerate()
            .filter(|&(at, _)| variant.has_sides(at))
            .collect_vec();
        if regions.is_empty() {
            continue;
        }
        let row = |(at, region): (usize, &Region)| {
            let score = Score::of(at, &variant.points, analysis);
            let head = row![
                "bound" => &region.name,
                "stable where" => &region.condition,
                "cells inside" => score.inside.cells,
            ];
            [head, rates(score), row!["MCC" => (score.mcc() * 1000.0).round() / 1000.0]].concat()
        };
        document.body.extend([
            Block::Heading(format!("All the bounds{}", options(variant, findings))),
            Block::Text(SCORES.into()),
            Block::Table(regions.into_iter().map(row).collect()),
        ]);
    }
}
