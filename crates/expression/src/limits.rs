//! The largest expressions that are accepted.

/// The longest text, in characters.
pub const MAX_LENGTH: usize = 100_000;
/// How deeply brackets, signs and powers may nest.
pub const MAX_DEPTH: usize = 64;
/// The most numbers, names and operations, with every sum and product written out.
pub const MAX_COST: usize = 5_000_000;

/// The longest rule or bound, in characters, without its comments.
pub const MAX_RULE_LENGTH: usize = 10_000;
/// The most that a rule has of each of these. x is a state, and `normal()` makes two draws.
pub const MAX_STATES: usize = 8;
pub const MAX_DRAWS: usize = 64;
pub const MAX_ATTRACTORS: usize = 32;
pub const MAX_PARAMETERS: usize = 32;
