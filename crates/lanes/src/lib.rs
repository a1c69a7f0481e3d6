//! SIMD dispatch, vector mathematics and lane-wise random streams.
//!
//! A kernel is an `#[inline(always)]` function generic over [`Simd`]; [`dispatch!`] compiles it for
//! each instruction set and picks one at run time. Kernels give the same bits at every level so
//! long as they fuse with `mul_add_precise`, keep NaN out of `min` and `max`, and never sum across
//! lanes.
//!
//! ```
//! use lanes::prelude::*;
//!
//! #[inline(always)]
//! fn square_all<S: Simd>(simd: S, values: &mut [f64]) {
//!     for chunk in values.chunks_exact_mut(S::f64s::LEN) {
//!         let x = load(simd, chunk);
//!         (x * x).store_slice(chunk);
//!     }
//! }
//!
//! let mut values = [3.0; 8];
//! dispatch!(Level::new(), simd => square_all(simd, &mut values));
//! assert_eq!(values, [9.0; 8]);
//! ```

mod aligned;
mod deviates;
mod level;
pub mod math;
mod seed;
mod streams;

pub use aligned::Aligned;
pub use deviates::{Deviates, Distribution};
pub use fearless_simd::{self, Level};
pub use level::{SimdChoice, available_levels, level_name, width};
pub use seed::{Rng, Seed};
pub use streams::{Draw, Streams, Xoshiro};

/// Lanes of the widest vector.
pub const MAX_WIDTH: usize = 8;

/// What a kernel needs in scope.
pub mod prelude {
    pub use fearless_simd::prelude::*;
    pub use fearless_simd::{Level, dispatch};

    /// Loads the first vector of `values`.
    #[inline(always)]
    pub fn load<S: Simd>(simd: S, values: &[f64]) -> S::f64s {
        S::f64s::from_slice(simd, &values[..S::f64s::LEN])
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(simd: S, value: f64) -> S::f64s {
        S::f64s::splat(simd, value)
    }
}

#[cfg(doc)]
use prelude::{Simd, dispatch};
