//! The terms that a page uses, in plain words.

use analysis::rows::Field;
use itertools::Itertools;

use crate::document::{Block, Document};

/// What to look for in the page, and the entry that explains it.
const TERMS: &[(&str, &str)] = &[
    ("cell", "A cell is one setting of one algorithm on one problem, with all its runs."),
    (
        "ERT",
        "ERT, the expected running time, is the evaluations spent for each success, failed runs \
        included. Lower is better.",
    ),
    (
        "diverge",
        "A swarm diverges if its members fly off without limit. It can do so after it has \
        reached the goal.",
    ),
    (
        "frozen",
        "A frozen member is one whose attractors, its own best point and the swarm's, are \
        held still. Stability theory is about this simpler system.",
    ),
    (
        "radius",
        "A radius (a spectral radius) is the factor by which something about a frozen member \
        grows in a step: its mean position for order 1, and its mean square for order 2. Below 1, \
        that converges.",
    ),
    (
        "order1",
        "`order1` is the region where a frozen member's mean position converges. The member \
        may still swing ever more widely around it.",
    ),
    (
        "order2",
        "`order2` is the region where a frozen member's mean and variance both converge. It is the cautious choice.",
    ),
    (
        "almost_sure",
        "`almost_sure` is the region where a frozen member's path converges with \
        probability 1: its Lyapunov exponent, the mean logarithm of its growth in a step, is below \
        0. It holds `order2`, and reaches further, to where rare large swings make the variance \
        grow.",
    ),
    (
        "corrected interval",
        "A corrected interval is a Wilson interval, widened for the number of \
        cells that were looked at (Bonferroni). With 95% confidence all of them hold at once, so \
        that picking out the most striking cell does not mislead.",
    ),
    (
        "Holm",
        "Holm's correction raises p-values for the number of pairs that are tested on a \
        problem. It is the corrected one that decides.",
    ),
    (
        "nested",
        "A nested accuracy is measured on rows that had no part in choosing the features, \
        and so holds on new rows.",
    ),
];

pub fn add(document: &mut Document) {
    let is_used = |term: &str| document.summary.iter().chain(&document.body).any(|b| uses(b, term));
    let used = TERMS.iter().filter(|(term, _)| is_used(term));
    let entries = used.map(|(_, entry)| (*entry).to_owned()).collect_vec();
    document.body.extend([Block::Heading("Terms".into()), Block::List(entries)]);
}

fn uses(block: &Block, term: &str) -> bool {
    match block {
        Block::Heading(text) | Block::Text(text) | Block::Caution(text) => text.contains(term),
        Block::List(items) => items.iter().any(|item| item.contains(term)),
        Block::Table(rows) => rows.iter().flatten().any(|(name, field)| {
            name.contains(term) || matches!(field, Field::Text(text) if text == term)
        }),
        Block::Folded(_, blocks) => blocks.iter().any(|block| uses(block, term)),
        Block::Plots(_) | Block::Code(_) => false,
    }
}
