//! Which algorithms profit from an optimum at the centre.

use analysis::bias::{BIASED_ABOVE, Bias, Blindness, LEAST_ERROR, Ratio, Tested};
use analysis::{Analysis, FEW_CELLS, row};
use engine::text::{count, number};
use itertools::Itertools;

use crate::document::{Block, Document};
use crate::plot;
use crate::text::{entry_labels, some_of, with_interval};

pub fn add(document: &mut Document, analysis: &Analysis, bias: &Bias) {
    if !bias.algorithms.is_empty() {
        let row = |tested: &Tested| {
            let biased = tested.landscapes.iter().filter(|own| own.ratio.is_biased() == Some(true));
            row![
                "algorithm" => &tested.algorithm,
                "ratio (95% interval)" => with_interval(tested.overall.estimate, number),
                "biased" => answer(tested.overall),
                "on landscapes" => format!("{} of {}", biased.count(), tested.landscapes.len()),
            ]
        };
        document.summary.extend([
            Block::Heading("Centre bias".into()),
            Block::Text(format!("{} {}", headline(bias), method(bias))),
            Block::Table(bias.algorithms.iter().map(row).collect()),
        ]);
        let figure = document.show(plot::comparison::bias(analysis, bias));
        document.body.extend([
            Block::Heading("Centre bias in detail".into()),
            figure,
            Block::Folded("On each landscape".into(), vec![details(analysis, bias)]),
        ]);
    }
    let solved =
        bias.algorithms.iter().filter(|tested| tested.overall.blindness == Some(Blindness::Solved));
    let solved = solved.map(|tested| &tested.algorithm).collect_vec();
    let cautions = [
        (!bias.off_centre.is_empty()).then(|| {
            let titles = bias.off_centre.iter().map(|&at| &analysis.plan.problems[at].title);
            format!(
                "A landscape whose optimum is off the centre even without a shift is no test, and \
                 does not count: {}.",
                some_of(titles)
            )
        }),
        (!solved.is_empty()).then(|| {
            format!(
                "Every run of {} got to the floor, shifted or not, so a bias could not show. Give a \
                 smaller budget, or a harder landscape.",
                some_of(&solved)
            )
        }),
        bias.has_one_shift.then(|| {
            "All runs on a landscape have the same shift, so the intervals hold for that shift alone. \
             A list of `instance` numbers gives them others."
                .into()
        }),
        (!bias.left_out.is_empty()).then(|| {
            let labels = entry_labels(&bias.left_out, analysis);
            format!("An entry with more than {FEW_CELLS} settings is not tested for centre bias: {labels}.")
        }),
    ];
    document.summary.extend(cautions.into_iter().flatten().map(Block::Caution));
}

fn answer(ratio: Ratio) -> &'static str {
    ratio.is_biased().map_or("cannot tell", |is| if is { "yes" } else { "no" })
}

fn headline(bias: &Bias) -> String {
    let biased = bias.algorithms.iter().filter(|tested| tested.overall.is_biased() == Some(true));
    match biased.clone().count() {
        0 => "No algorithm is shown to profit from an optimum at the centre.".into(),
        many => format!(
            "{} {} from an optimum at the centre: {}.",
            count(many, "algorithm"),
            if many == 1 { "profits" } else { "profit" },
            some_of(biased.map(|tested| &tested.algorithm))
        ),
    }
}

fn method(bias: &Bias) -> String {
    let from = if bias.has_unknown_optimum {
        " Where the optimum is not known, errors are from the least value that any run found."
    } else {
        ""
    };
    let floor = if bias.is_floored_at_goal { ", or at the goal, where runs stop" } else { "" };
    format!(
        "The ratio is the error with a shift over that without: a geometric mean over runs and \
         landscapes, with errors floored at {LEAST_ERROR:e}{floor}. An algorithm is biased if the \
         whole interval is above {BIASED_ABOVE}, and is not if none of it is.{from}"
    )
}

fn details(analysis: &Analysis, bias: &Bias) -> Block {
    let rows = bias.algorithms.iter().flat_map(|tested| {
        tested.landscapes.iter().map(|own| {
            row![
                "algorithm" => &tested.algorithm,
                "landscape" => &analysis.plan.problems[own.problem].title,
                "error" => own.errors[0],
                "shifted" => own.errors[1],
                "ratio (95% interval)" => with_interval(own.ratio.estimate, number),
                "biased" => answer(own.ratio),
            ]
        })
    });
    Block::Table(rows.collect())
}
