use std::sync::atomic::AtomicBool;

use crate::memo::Memo;
use crate::svm::Scaled;
use crate::{Cancelled, Folds, Svm, Table};

/// The most that the remembered scores take.
const MEMO_BYTES: usize = 64 << 20;

/// Scores masks by cross-validation on some rows of a table. Share one between threads and runs.
///
/// Imputing and scaling are fitted once, on all the rows of the folds. A score depends on the mask
/// alone: not on earlier masks, the thread, the SIMD level or the memory allowed.
///
/// A mask has one entry for each of [`Table::features`]; any other length panics. Each method gives
/// up soon after `cancel` is raised.
#[derive(Debug)]
pub struct Scorer {
    scaled: Scaled,
    folds: Folds,
    svm: Svm,
    memo: Memo,
}

impl Scorer {
    pub fn new(table: &Table, folds: Folds, svm: Svm) -> Self {
        let scaled = Scaled::new(table, folds.rows(), &[]);
        Self { scaled, folds, svm, memo: Memo::new(table.features().len(), MEMO_BYTES) }
    }

    /// The rows of the table that are scored.
    pub fn rows(&self) -> &[usize] {
        self.folds.rows()
    }

    /// How many rows are classified correctly while their fold is held out; 0 for an empty mask.
    /// Scores are remembered, and a thread waits for another that is on the same mask.
    pub fn score(&self, mask: &[bool], cancel: &AtomicBool) -> Result<usize, Cancelled> {
        assert_eq!(mask.len(), self.scaled.columns.len(), "a mask has one entry for each feature");
        self.memo.get_or(mask, || self.score_uncached(mask, cancel))
    }

    /// [`Self::score`] for masks that will not come again.
    pub fn score_uncached(&self, mask: &[bool], cancel: &AtomicBool) -> Result<usize, Cancelled> {
        if !mask.contains(&true) {
            return Ok(0);
        }
        let predictions = self.predictions(mask, cancel)?;
        Ok(predictions.iter().zip(&self.scaled.labels).filter(|(a, b)| a == b).count())
    }

    /// The class predicted for each of [`Self::rows`] while its fold is held out.
    pub fn predictions(&self, mask: &[bool], cancel: &AtomicBool) -> Result<Vec<usize>, Cancelled> {
        self.svm.cross_validate(&self.scaled, mask, self.folds.members(), cancel)
    }
}
