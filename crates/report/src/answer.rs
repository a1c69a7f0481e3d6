//! The answer of a selection, for people and for programs.

use analysis::answer::{Answer, Class, Kept};
use analysis::rows::{Field, Row};
use analysis::{Analysis, row};
use engine::text::{count, name_list, percent};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::Report;
use crate::document::Block;
use crate::text::{some_of, with_interval};

/// `cells.csv` and `--json` name all the features of a larger mask.
const MOST_NAMES: usize = 60;
const MOST_ROWS: usize = 30;

/// Such as "keeps 2 of 9 features: age, dose".
pub(crate) fn kept(answer: &Answer<'_>) -> String {
    let all = count(answer.facts.features.len(), "feature");
    let names = answer.kept.iter().map(|kept| kept.name).take(MOST_NAMES).collect_vec();
    let more = if answer.kept.len() > MOST_NAMES { ", … (cells.csv has all)" } else { "" };
    match answer.kept.len() {
        0 => format!("keeps none of {all}"),
        kept => format!("keeps {kept} of {all}: {}{more}", name_list(&names, ", ")),
    }
}

/// The kept features, and which of them to doubt.
pub(crate) fn features(answer: &Answer<'_>) -> Vec<Block> {
    let row = |kept: &Kept<'_>| {
        let mut row = row!["feature" => kept.name];
        if !answer.choice.evidence.is_empty() {
            row.extend(row!["importance" => Field::Share(kept.importance)]);
        }
        if answer.usage.searches > 0 {
            let folds = format!("{} of {}", kept.folds, answer.usage.searches);
            row.extend(row!["chosen in outer folds" => folds]);
        }
        row.extend(row!["" => if kept.may_be_luck { "may be luck" } else { "" }]);
        row
    };
    let rows = answer.kept.iter().take(MOST_ROWS).map(row).collect_vec();
    let mut blocks = Vec::from_iter((!rows.is_empty()).then_some(Block::Table(rows)));
    if answer.kept.len() > MOST_ROWS {
        blocks.push(Block::Text(format!("These are the first {MOST_ROWS}; `--json` has all.")));
    }
    blocks
}

pub(crate) fn recalls(answer: &Answer<'_>) -> Option<Block> {
    let row = |class: &Class<'_>| {
        row![
            "class" => class.name,
            "rows" => u64::from(class.rows),
            "recall (95%)" => with_interval(class.recall, percent),
        ]
    };
    (!answer.classes.is_empty()).then(|| Block::Table(answer.classes.iter().map(row).collect()))
}

/// The columns of a table of accuracies.
pub(crate) fn held_out(answer: &Answer<'_>) -> Row {
    let own = answer.held_out();
    let name = if answer.facts.is_balanced {
        "nested balanced accuracy (95%)"
    } else {
        "nested accuracy (95%)"
    };
    row![
        name => with_interval(own.nested, percent),
        "all features" => Field::Share(own.all_features),
        "commonest class" => Field::Share(own.guessing),
    ]
}

/// Why the score is what it is, if that is not the plain accuracy.
pub(crate) fn balance(answer: &Answer<'_>) -> Option<Block> {
    let plain = match answer.plain.nested[1] {
        accuracy if accuracy.is_nan() => String::new(),
        accuracy => format!(" Of all held-out rows, {} are right.", percent(accuracy)),
    };
    answer.facts.is_balanced.then(|| {
        Block::Text(format!(
            "Each class counts the same, however few its rows: these accuracies are means of the \
             classes' recalls.{plain}"
        ))
    })
}

pub(crate) fn cautions(answer: &Answer<'_>) -> Vec<String> {
    let held_out = answer.held_out();
    let mut cautions = Vec::new();
    if answer.kept.is_empty() {
        cautions.push("no column helps: none tells the classes apart more than noise would".into());
    } else if held_out.may_tell_nothing() {
        cautions.push(
            "the nested accuracy is not clearly above that of always answering the commonest \
             class, so these features may tell nothing"
                .into(),
        );
    }
    let doubtful = answer.kept.iter().filter(|kept| kept.may_be_luck).collect_vec();
    if !doubtful.is_empty() {
        let why = if answer.choice.evidence.is_empty() {
            "too few of the outer folds chose the same"
        } else {
            "the evidence is weak beside the other features, or too few outer folds agree"
        };
        let names = some_of(doubtful.iter().map(|kept| kept.name));
        cautions.push(format!("{names} may be luck: {why}"));
    }
    if held_out.all_do_better() {
        let margin = if held_out.all_do_clearly_better() { "" } else { ", which may be chance" };
        cautions.push(format!(
            "keeping all features does better than choosing, on the held-out rows: {} against \
             {}{margin}",
            percent(held_out.all_features),
            percent(held_out.nested[1])
        ));
    }
    cautions
}

/// What `sweep select --json` prints, for the first problem. None if that has no runs.
pub fn to_json(analysis: &Analysis) -> Option<Value> {
    let answer = Answer::leading(analysis, 0)?;
    let Answer { facts, plain, balanced, usage, .. } = &answer;
    let ends = |[low, share, high]: [f64; 3]| (!share.is_nan()).then_some([low, high]);
    let names = |keeps: fn(&&Kept<'_>) -> bool| {
        answer.kept.iter().filter(keeps).map(|kept| kept.name).collect_vec()
    };
    let importance = answer.kept.iter().map(|kept| (kept.name.into(), kept.importance.into()));
    let recalls = answer.classes.iter().map(|class| (class.name.into(), class.recall[1].into()));
    let mut folds: Map<_, _> =
        answer.kept.iter().map(|kept| (kept.name.into(), kept.folds.into())).collect();
    let others = facts.features.iter().zip(&usage.times).filter(|&(_, &times)| times > 0);
    folds.extend(others.map(|(name, &times)| (name.clone(), times.into())));
    Some(json!({
        "features": names(|_| true),
        "importance": importance.collect::<Map<_, _>>(),
        "chosen_in_folds": folds,
        "outer_folds": usage.searches,
        "may_be_luck": names(|kept| kept.may_be_luck),
        "rows": facts.rows,
        "groups": facts.groups.as_ref().map_or(facts.rows, |groups| groups.count),
        "score": if facts.is_balanced { "balanced" } else { "accuracy" },
        "search_accuracy": answer.choice.accuracy,
        "nested_accuracy": plain.nested[1],
        "nested_interval": ends(plain.nested),
        "nested_balanced_accuracy": balanced.nested[1],
        "nested_balanced_interval": ends(balanced.nested),
        "recall": recalls.collect::<Map<_, _>>(),
        "all_features_accuracy": plain.all_features,
        "all_features_balanced_accuracy": balanced.all_features,
        "commonest_class": plain.guessing,
        "cautions": Report::brief(analysis).cautions().collect_vec(),
        "notes": facts.notes,
    }))
}
