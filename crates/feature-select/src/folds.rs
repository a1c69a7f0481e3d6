//! Folds and samples that keep the shares of the classes. No fold splits a group.

use std::cmp::Reverse;

use itertools::Itertools;
use lanes::Seed;
use rand::seq::SliceRandom;

use crate::{Error, Table};

/// How rows are dealt to folds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldOrder {
    /// Each class is shuffled and spread evenly.
    Shuffled(Seed),
    /// The `i`th group goes to fold `i` mod the number of folds.
    Cyclic,
}

/// Some rows of a table, divided into folds.
#[derive(Clone, Debug)]
pub struct Folds {
    rows: Vec<usize>,
    /// For each fold, its positions in `rows`.
    members: Vec<Vec<usize>>,
}

impl Folds {
    /// Divides `rows` into `count` folds, or into one for each group if there are fewer groups.
    pub fn new(
        table: &Table,
        rows: &[usize],
        count: usize,
        order: FoldOrder,
    ) -> Result<Self, Error> {
        if count < 2 {
            return Err(Error::new(format!("folds is {count}; choose 2 or more")));
        }
        let groups = groups(table, rows);
        if groups.len() < 2 {
            return Err(Error::new(match rows.len() {
                0 | 1 => format!("cross-validation needs 2 rows or more, and has {}", rows.len()),
                _ => "there are too few groups to cross-validate; give another `group`, or none"
                    .into(),
            }));
        }
        let count = count.min(groups.len());
        let deal = |deck: Vec<usize>| {
            (0..count).map(|fold| deck[fold..].iter().copied().step_by(count).collect()).collect()
        };
        let mut members: Vec<Vec<usize>> = match order {
            FoldOrder::Shuffled(seed) if groups.len() == rows.len() => {
                deal(shuffled_classes(table, rows, seed).concat())
            }
            FoldOrder::Shuffled(seed) => spread_groups(table, rows, groups, count, seed),
            FoldOrder::Cyclic => {
                let hands: Vec<Vec<usize>> = deal((0..groups.len()).collect());
                let rows_of =
                    |hand: Vec<usize>| hand.iter().flat_map(|&at| &groups[at]).copied().collect();
                hands.into_iter().map(rows_of).collect()
            }
        };
        members.iter_mut().for_each(|hand| hand.sort_unstable());
        Ok(Self { rows: rows.to_vec(), members })
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// The rows of the table that were divided.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The rows of the table outside `fold` and inside it: those to train on, and those to test.
    pub fn split(&self, fold: usize) -> (Vec<usize>, Vec<usize>) {
        let inside = &self.members[fold];
        let outside = (0..self.rows.len()).filter(|at| inside.binary_search(at).is_err());
        let train = outside.map(|at| self.rows[at]).collect();
        let test = inside.iter().map(|&at| self.rows[at]).collect();
        (train, test)
    }

    pub(crate) fn members(&self) -> &[Vec<usize>] {
        &self.members
    }
}

/// The positions in `rows` of each group, in the order of their first rows.
pub(crate) fn groups(table: &Table, rows: &[usize]) -> Vec<Vec<usize>> {
    let of_row = table.groups().of_row();
    let groups = (0..rows.len()).into_group_map_by(|&at| of_row[rows[at]]);
    groups.into_values().sorted_unstable_by_key(|group| group[0]).collect()
}

/// From the largest down, each group goes to an empty fold, or else where its classes are scarcest.
fn spread_groups(
    table: &Table,
    rows: &[usize],
    mut groups: Vec<Vec<usize>>,
    count: usize,
    seed: Seed,
) -> Vec<Vec<usize>> {
    groups.shuffle(&mut seed.rng());
    groups.sort_by_key(|group| Reverse(group.len()));
    let sizes = table.class_sizes(rows);
    let class = |at: usize| table.labels()[rows[at]];
    let mut members: Vec<Vec<usize>> = vec![Vec::new(); count];
    let mut held = vec![vec![0_usize; sizes.len()]; count];
    for group in groups {
        let crowding = |fold: usize| {
            let share = |&at: &usize| held[fold][class(at)] as f64 / sizes[class(at)].pow(2) as f64;
            group.iter().map(share).sum::<f64>()
        };
        let by_crowding = |&a: &usize, &b: &usize| {
            crowding(a).total_cmp(&crowding(b)).then(members[a].len().cmp(&members[b].len()))
        };
        let fold = (0..count).min_by(by_crowding).unwrap_or(0);
        group.iter().for_each(|&at| held[fold][class(at)] += 1);
        members[fold].extend(group);
    }
    members
}

/// `size` of `rows` (all, if there are no more), in their order. Classes keep their shares as
/// nearly as can be, except that each gets one row before any gets two.
pub fn stratified_sample(table: &Table, rows: &[usize], size: usize, seed: Seed) -> Vec<usize> {
    // Sainte-Laguë's method: a class's kth row has the priority (k + ½) / its size.
    let turn = |k: usize, class: usize| if k == 0 { 0.0 } else { (k as f64 + 0.5) / class as f64 };
    sample(table, rows, size, seed, turn)
}

/// The same, but classes get equal shares as far as they have rows.
pub fn balanced_sample(table: &Table, rows: &[usize], size: usize, seed: Seed) -> Vec<usize> {
    sample(table, rows, size, seed, |k, _| k as f64)
}

/// `turn` orders the rows, from their places in their classes and the sizes of those.
fn sample(
    table: &Table,
    rows: &[usize],
    size: usize,
    seed: Seed,
    turn: fn(usize, usize) -> f64,
) -> Vec<usize> {
    let mut queue: Vec<(f64, usize)> = Vec::with_capacity(rows.len());
    for class in shuffled_classes(table, rows, seed) {
        queue.extend(class.iter().enumerate().map(|(k, &at)| (turn(k, class.len()), at)));
    }
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    queue.truncate(size);
    queue.sort_unstable_by_key(|&(_, at)| at);
    queue.into_iter().map(|(_, at)| rows[at]).collect()
}

/// The positions in `rows` of each class. Classes come in the order of their first rows, so that
/// renaming them changes nothing.
fn shuffled_classes(table: &Table, rows: &[usize], seed: Seed) -> Vec<Vec<usize>> {
    let mut classes = vec![Vec::new(); table.classes().len()];
    for (at, &row) in rows.iter().enumerate() {
        classes[table.labels()[row]].push(at);
    }
    classes.sort_by_key(|class| class.first().copied());
    let mut rng = seed.rng();
    for class in &mut classes {
        class.shuffle(&mut rng);
    }
    classes
}
