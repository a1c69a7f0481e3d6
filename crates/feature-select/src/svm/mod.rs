//! A C-SVC with the kernel K(a, b) = exp(−γ‖a − b‖²), one class against one, as in LIBSVM (Chang
//! and Lin, 2011, doi:10.1145/1961189.1961199). A tied vote goes to the first class.

mod cache;
mod cancel;
mod kernel;
mod passes;
mod points;
mod scale;
mod settings;
mod smo;
mod solution;
mod vote;

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;

use crate::Table;
pub use cancel::Cancelled;
pub(crate) use scale::Scaled;
pub use settings::Svm;

impl Svm {
    /// Fits on the rows `train` and returns the class predicted for each row of `test`. Imputing,
    /// scaling and the fit see `train` only.
    ///
    /// # Panics
    /// If `train` is empty, or `mask` has not one entry for each feature.
    pub fn fit_predict(
        &self,
        table: &Table,
        mask: &[bool],
        train: &[usize],
        test: &[usize],
        cancel: &AtomicBool,
    ) -> Result<Vec<usize>, Cancelled> {
        assert!(!train.is_empty(), "a fit needs rows");
        let scaled = Scaled::new(table, train, test);
        WORKSPACE.with_borrow_mut(|work| work.hold_out(self, &scaled, mask, cancel))
    }

    /// The class predicted for each row of `scaled` while its fold is held out. `folds` lists the
    /// rows of each.
    pub(crate) fn cross_validate(
        &self,
        scaled: &Scaled,
        mask: &[bool],
        folds: &[Vec<usize>],
        cancel: &AtomicBool,
    ) -> Result<Vec<usize>, Cancelled> {
        WORKSPACE.with_borrow_mut(|work| work.cross_validate(self, scaled, mask, folds, cancel))
    }
}

thread_local! {
    /// Kept between fits, so that a mask costs no large allocation.
    static WORKSPACE: RefCell<vote::Workspace> = RefCell::default();
}
