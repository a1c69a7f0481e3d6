//! The largest expressions that are accepted.

/// The longest text, in characters.
pub const MAX_LENGTH: usize = 100_000;
/// How deeply brackets, signs and powers may nest.
pub const MAX_DEPTH: usize = 64;
/// The most numbers, names and operations, with every sum and product written out.
pub const MAX_COST: usize = 5_000_000;
