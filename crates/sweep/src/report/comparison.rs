//! Which algorithm is better, where, and how sure that is.

use itertools::Itertools;

use super::{Block, Report, with_interval};
use crate::analyse::Analysis;
use crate::analyse::comparison::{Comparison, Contest, MOST_CONTENDERS, Measure};
use crate::analyse::statistics::ALPHA;
use crate::plot;
use crate::table::{Field, Row, row};
use crate::text::{count, number, percent};

/// With more problems than this, a table of scores has a row for each, and not a column.
const MOST_PROBLEM_COLUMNS: usize = 6;

pub fn add(report: &mut Report, analysis: &Analysis) {
    let Some(comparison) = Comparison::of(analysis) else { return };
    let entries = &analysis.plan.experiment.algorithms;
    let contenders = comparison
        .contests
        .iter()
        .flat_map(|contest| &contest.contenders)
        .map(|contender| contender.algorithm)
        .unique();
    let ranked = contenders
        .sorted_by(|&a, &b| comparison.mean_rank(a).total_cmp(&comparison.mean_rank(b)))
        .collect_vec();
    let score = match comparison.measure {
        Measure::EvaluationsToGoal => "ERT",
        Measure::Best => "median best value",
        Measure::Accuracy => "mean search accuracy",
    };
    let leader = ranked[0];
    let standing = |&algorithm: &usize| {
        let versus = |wins: usize| if algorithm == leader { Field::EMPTY } else { wins.into() };
        row![
            "algorithm" => &entries[algorithm].label,
            "mean rank" => comparison.mean_rank(algorithm),
            "wins" => ranked.iter().map(|&other| comparison.wins(algorithm, other)).sum::<usize>(),
            "losses" => ranked.iter().map(|&other| comparison.wins(other, algorithm)).sum::<usize>(),
            "beats the first" => versus(comparison.wins(algorithm, leader)),
            "loses to the first" => versus(comparison.wins(leader, algorithm)),
        ]
    };
    let friedman = match comparison.friedman_p {
        p if p.is_nan() => String::new(),
        p => format!(
            " Across problems the ranks {} (Friedman, p = {}).",
            if p < ALPHA { "differ" } else { "do not differ significantly" },
            number(p)
        ),
    };
    report.summary.extend([
        Block::Heading(format!("Comparison by {}", comparison.measure.name())),
        Block::Text(format!(
            "Algorithms are ranked by {score} on {}.{friedman} A win is a problem on which an algorithm's runs are significantly \
             better than another's (Mann–Whitney, Holm-corrected p < {ALPHA}).",
            count(comparison.contests.len(), "problem"),
        )),
        Block::Table(ranked.iter().map(standing).collect()),
        Block::Table(scores(analysis, &comparison, &ranked, score)),
    ]);
    if entries.iter().filter(|entry| entry.settings() == 1).count() > MOST_CONTENDERS {
        report.summary.push(Block::Caution(format!(
            "Only the first {MOST_CONTENDERS} entries are compared."
        )));
    }
    let budgets = |contest: &Contest| {
        let searches = contest.contenders.iter().filter(|contender| {
            analysis.plan.cell(contender.cell).optimiser().fixed_iterations(1).is_none()
        });
        searches
            .filter_map(|contender| {
                analysis.curve_points(contender.cell).last().map(|last| last.1 as f64)
            })
            .minmax()
            .into_option()
    };
    if comparison.contests.iter().filter_map(budgets).any(|(least, most)| most > 1.05 * least) {
        report.summary.push(Block::Caution("The algorithms had different numbers of evaluations. For a fair comparison, give `evaluations` in place of `iterations`.".into()));
    }
    let plots = report.show(plot::comparison::plots(analysis, &comparison));
    report.body.extend([Block::Heading("The comparison in detail".into()), plots]);
    report.body.extend(comparison.contests.iter().map(|contest| details(analysis, contest)));
    report.tables.push(("comparison.csv", comparison.rows(analysis)));
}

fn scores(analysis: &Analysis, comparison: &Comparison, ranked: &[usize], name: &str) -> Vec<Row> {
    let label = |algorithm: usize| analysis.plan.experiment.algorithms[algorithm].label.clone();
    let title = |contest: &Contest| analysis.plan.problems[contest.problem].title.clone();
    let score = |contest: &Contest, algorithm| match contest
        .of(algorithm)
        .map_or(f64::NAN, |contender| contender.score)
    {
        score if comparison.measure == Measure::Accuracy => Field::Share(score),
        score => Field::Real(score),
    };
    let line = |head: String, fields: Vec<(String, Field)>| {
        [(name.to_owned(), head.into())]
            .into_iter()
            .chain(fields)
            .map(|(name, field)| (name.into(), field))
            .collect()
    };
    let contests = comparison.contests.iter();
    if contests.len() <= MOST_PROBLEM_COLUMNS {
        ranked
            .iter()
            .map(|&a| {
                line(
                    label(a),
                    contests.clone().map(|contest| (title(contest), score(contest, a))).collect(),
                )
            })
            .collect()
    } else {
        contests
            .map(|contest| {
                line(
                    title(contest),
                    ranked.iter().map(|&a| (label(a), score(contest, a))).collect(),
                )
            })
            .collect()
    }
}

fn details(analysis: &Analysis, contest: &Contest) -> Block {
    let experiment = &analysis.plan.experiment;
    let label = |side: usize| &experiment.algorithms[contest.contenders[side].algorithm].label;
    let contenders = contest.contenders.iter().enumerate().map(|(side, contender)| {
        let ([_, low, median, high, _], cell) =
            (contender.summary, &analysis.cells[contender.cell]);
        let mut row = row!["algorithm" => label(side), "runs" => cell.runs];
        row.extend(if experiment.selects_features() {
            row!["median (quartiles)" => with_interval([low, median, high], percent)]
        } else {
            row![
                "median (quartiles)" => with_interval([low, median, high], number),
                "successes" => cell.successes(),
                "ERT (95% bootstrap)" => with_interval(contender.ert, number),
            ]
        });
        row
    });
    let pairs = contest.pairs.iter().map(|pair| {
        row![
            "A" => label(pair.sides[0]),
            "B" => label(pair.sides[1]),
            "chance that A is better (A₁₂)" => Field::Share(pair.test.a12),
            "p" => pair.test.p,
            "p (Holm)" => pair.p_holm,
            "better" => pair.decided().map_or("cannot tell", |[better, _]| label(better)),
        ]
    });
    let title = format!("Tests on {}", analysis.plan.problems[contest.problem].title);
    Block::Folded(title, vec![Block::Table(contenders.collect()), Block::Table(pairs.collect())])
}
