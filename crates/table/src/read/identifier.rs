//! Columns that number or name the rows. In a file sorted by class they give the class away.

use super::column::runs;
use crate::Values;

/// Fewer rows than this are all different by chance.
const FEWEST_ROWS: usize = 8;

/// Words that end the names of ids, and of some measurements too.
const HINTS: [&str; 26] = [
    "#",
    "caseid",
    "patientid",
    "sampleid",
    "subjectid",
    "case",
    "code",
    "ident",
    "identifier",
    "idx",
    "index",
    "key",
    "mrn",
    "no",
    "nr",
    "num",
    "number",
    "obs",
    "participant",
    "patient",
    "record",
    "row",
    "rownames",
    "sample",
    "serial",
    "subject",
];

/// How surely a column is an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    None,
    /// Shuffled whole numbers that never collide. So are ranks, which come in numbers.
    Shuffled,
    Sure,
}

/// `known` is the values sorted, `first` whether this is the table's first column, and `width` how
/// many it has.
pub fn likeness(name: &str, values: &Values, known: &[f64], first: bool, width: usize) -> Likeness {
    let rows = known.len();
    let distinct = runs(known).count();
    let nearly_unique = 10 * distinct >= 9 * rows;
    if known.iter().any(|x| x.fract() != 0.0) {
        return Likeness::None;
    }
    let words = words(name);
    let says_id = |word: &String| ["id", "uid", "uuid", "guid"].contains(&word.as_str());
    // One patient may have several rows, whereas `region_id` is a category.
    if words.iter().any(says_id) && (nearly_unique || (distinct > 10 && 5 * distinct >= rows)) {
        return Likeness::Sure;
    }
    if rows < FEWEST_ROWS || !nearly_unique {
        return Likeness::None;
    }
    let Values::Numbers(numbers) = values else { return Likeness::Sure };
    let hinted = words.last().is_some_and(|word| HINTS.contains(&word.as_str()));
    let steps = || numbers.windows(2).map(|pair| pair[1] - pair[0]);
    let rises = steps().filter(|&step| step > 0.0).count();
    let falls = steps().filter(|&step| step < 0.0).count();
    let one_way = rises.max(falls);
    let span = known[rows - 1] - known[0] + 1.0;
    let unique = distinct == rows;
    // A measurement that the table is sorted by thins out towards its ends.
    let even = || steps().all(|step| step.abs() <= 3.0 * span / rows as f64);
    let counts_up = unique && one_way == rows - 1 && (first || even());
    let drifts_up = first && rows >= 30 && 5 * one_way >= 4 * rows;
    if counts_up || drifts_up || (hinted && (first || unique && rows >= 50)) {
        return Likeness::Sure;
    }
    // The birthday problem: this many pairs of measurements would be expected to be equal.
    let collisions = (rows * (rows - 1)) as f64 / (2.0 * span);
    if unique && (span == rows as f64 || collisions > 5.0 + f64::from(width.ilog2())) {
        Likeness::Shuffled
    } else {
        Likeness::None
    }
}

/// The words of a name in lower case, parted at punctuation and at capitals, as in `patientID`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() || c == '#' { c } else { ' ' });
        after_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
