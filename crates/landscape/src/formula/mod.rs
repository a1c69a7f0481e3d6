//! Landscapes typed as text.
//!
//! `tokens` and `parser` turn the text into a `syntax` tree. For a number of dimensions, `unroll`
//! writes the sums out into a `graph` of operations, `schedule` makes that a list of steps, and
//! `machine` runs each step on several vectors of points at a time.

mod functions;
mod graph;
mod hints;
mod machine;
mod parser;
mod schedule;
mod syntax;
mod tokens;
mod unroll;

use crate::Landscape;

/// A parsed formula, good for any number of dimensions.
///
/// ```
/// use landscape::{Formula, evaluate_points};
///
/// let formula = Formula::parse("sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)")?;
/// let values = evaluate_points(&*formula.build(2)?, lanes::Level::new(), &[vec![0.0, 1.0]])?;
/// assert_eq!(values, [101.0]);
/// assert_eq!(Formula::parse("1 + sinn(x[1])").unwrap_err().column, 5);
/// # Ok::<(), landscape::Fault>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    root: syntax::Expr,
    plain: String,
}

impl Formula {
    /// The longest text, in characters.
    pub const MAX_LENGTH: usize = 100_000;
    /// How deeply brackets, signs and powers may nest.
    pub const MAX_DEPTH: usize = 64;
    /// The most numbers, names and operations, with every sum and product written out.
    pub const MAX_COST: usize = 5_000_000;

    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        let tokens = tokens::split(text)?;
        let plain = tokens.iter().map(|token| token.kind.plain()).collect();
        Ok(Self { root: parser::parse(&tokens)?, plain })
    }

    /// The text in one spelling, whatever its letter case, spaces and symbols were.
    pub fn plain_text(&self) -> &str {
        &self.plain
    }

    /// Compiles the formula for points of `dims` coordinates.
    pub fn build(&self, dims: usize) -> Result<Box<dyn Landscape>, FormulaError> {
        let (nodes, result) = unroll::unroll(&self.root, dims)?;
        Ok(Box::new(schedule::schedule(&nodes, result, dims)))
    }
}

/// What is wrong with a formula, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {message}")]
pub struct FormulaError {
    /// In characters from the start of the text, counted from 1.
    pub column: usize,
    pub message: String,
}

impl FormulaError {
    fn new(column: usize, message: impl Into<String>) -> Self {
        Self { column, message: message.into() }
    }
}
