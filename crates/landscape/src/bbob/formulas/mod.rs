//! The bare formulas that are not among the built-in landscapes. z is a point after its stages.

mod gallagher;
mod griewank_rosenbrock;
mod katsuura;
mod lunacek;
mod penalty;
mod schaffer_f7;
mod schwefel;
mod sharp_ridge;
mod slope;
mod tilt;
mod weierstrass;

pub use gallagher::{Peaks, gallagher};
pub use griewank_rosenbrock::griewank_rosenbrock;
pub use katsuura::katsuura;
pub use lunacek::{ripples, two_funnels};
pub use penalty::penalty;
pub use schaffer_f7::schaffer_f7;
pub use schwefel::{SCHWEFEL_PEAK, schwefel};
pub use sharp_ridge::sharp_ridge;
pub use slope::slope;
pub use tilt::tilt;
pub use weierstrass::weierstrass;
