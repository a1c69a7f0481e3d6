//! Lengths and colours as the SVG spells them.

use std::fmt::{self, Display};

use crate::style::Colour;

/// A length to the precision that the SVG holds.
pub fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// Shows a length as [`rounded`].
pub struct Short(pub f64);

impl Display for Short {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        rounded(self.0).fmt(out)
    }
}

pub struct Hex(pub Colour);

impl Display for Hex {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}
