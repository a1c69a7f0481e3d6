//! Folds and samples that keep the shares of the classes.

use lanes::Seed;
use rand::seq::SliceRandom;

use crate::{Error, Table};

/// How rows are dealt to folds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldOrder {
    /// Each class is shuffled and spread evenly.
    Shuffled(Seed),
    /// The `i`th row goes to fold `i` mod the number of folds.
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
    /// Divides `rows` into `count` folds, or into one for each row if there are fewer rows.
    pub fn new(
        table: &Table,
        rows: &[usize],
        count: usize,
        order: FoldOrder,
    ) -> Result<Self, Error> {
        if count < 2 {
            return Err(Error::new(format!("folds is {count}; choose 2 or more")));
        }
        if rows.len() < 2 {
            let message = format!("cross-validation needs 2 rows or more, and has {}", rows.len());
            return Err(Error::new(message));
        }
        let deck = match order {
            FoldOrder::Shuffled(seed) => shuffled_classes(table, rows, seed).concat(),
            FoldOrder::Cyclic => (0..rows.len()).collect(),
        };
        let count = count.min(rows.len());
        let deal = |fold: usize| {
            let mut hand: Vec<usize> = deck[fold..].iter().copied().step_by(count).collect();
            hand.sort_unstable();
            hand
        };
        Ok(Self { rows: rows.to_vec(), members: (0..count).map(deal).collect() })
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

/// `size` of `rows` (all, if there are no more), in their order. Classes keep their shares as
/// nearly as can be, except that each gets one row before any gets two.
pub fn stratified_sample(table: &Table, rows: &[usize], size: usize, seed: Seed) -> Vec<usize> {
    // Sainte-Laguë's method: a class's kth row has the priority (k + ½) / its size.
    let mut queue: Vec<(f64, usize)> = Vec::with_capacity(rows.len());
    for class in shuffled_classes(table, rows, seed) {
        let turn = |k: usize| if k == 0 { 0.0 } else { (k as f64 + 0.5) / class.len() as f64 };
        queue.extend(class.iter().enumerate().map(|(k, &at)| (turn(k), at)));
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
