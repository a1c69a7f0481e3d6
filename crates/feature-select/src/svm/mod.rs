//! A C-SVC with the kernel K(a, b) = exp(−γ‖a − b‖²), one class against one, as in LIBSVM (Chang
//! and Lin, 2011, doi:10.1145/1961189.1961199). A tied vote goes to the first class.

mod cache;
mod kernel;
mod passes;
mod points;
mod scale;
mod smo;
mod solution;
mod vote;

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use lanes::Level;

use crate::{Error, Table};
pub(crate) use scale::Scaled;

/// Points in a block. The same at every SIMD level, and so are the results.
const BLOCK: usize = 16;

/// The flag that a fit was given has been raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

fn check(cancel: &AtomicBool) -> Result<(), Cancelled> {
    if cancel.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
}

/// The classifier's settings.
#[derive(Clone, Copy, Debug)]
pub struct Svm {
    c: f64,
    gamma: Option<f64>,
    level: Level,
    memory: usize,
}

impl Default for Svm {
    /// C = 1 and γ = 1/k for k chosen features.
    fn default() -> Self {
        Self { c: 1.0, gamma: None, level: Level::new(), memory: 256 << 20 }
    }
}

impl Svm {
    /// Without a `gamma`, it is 1/k for k chosen features.
    pub fn new(c: f64, gamma: Option<f64>) -> Result<Self, Error> {
        for (name, value, least) in [("C", Some(c), 1e-4), ("gamma", gamma, 1e-8)] {
            if let Some(value) = value.filter(|value| !(least..=1e5).contains(value)) {
                return Err(Error::new(format!(
                    "{name} is {value}; choose a value from {least:e} to 1e5"
                )));
            }
        }
        Ok(Self { c, gamma, ..Self::default() })
    }

    /// Sets the SIMD level, which never changes a result.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Caps the bytes of kernel rows that each thread holds (256 MiB by default), which never
    /// changes a result.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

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
