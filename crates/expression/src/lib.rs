//! Text → graph → SIMD program.
//!
//! `tokens` and `parser` turn the text into a `syntax` tree. For a number of dimensions, `unroll`
//! writes the sums out into a `graph` of operations, `schedule` makes that a list of steps, and
//! `machine` runs each step on several vectors of points at a time.
//!
//! ```
//! use expression::{Expression, Operands};
//! use lanes::{Aligned, Level};
//!
//! let program = Expression::parse("sum(x[i]^2)")?.compile(2)?;
//!
//! // One block, with the point (3, 4) in every lane.
//! let level = Level::new();
//! let width = lanes::width(level);
//! let points = &[vec![3.0; width], vec![4.0; width]].concat();
//! let wanted = &vec![0.0; width];
//! let values = &mut vec![0.0; width];
//! let scratch = &mut Aligned::filled(0.0, program.scratch_len(width));
//! program.evaluate(level, Operands { dims: 2, points, wanted, values, scratch });
//! assert_eq!(values[0], 25.0);
//! # Ok::<(), expression::Error>(())
//! ```

mod error;
mod functions;
mod graph;
mod hints;
mod limits;
mod machine;
mod parser;
mod schedule;
mod syntax;
mod tokens;
mod unroll;

pub use error::Error;
pub use limits::{MAX_COST, MAX_DEPTH, MAX_LENGTH};
pub use machine::{Operands, Program};

/// A parsed expression, good for any number of dimensions.
#[derive(Clone, Debug)]
pub struct Expression {
    root: syntax::Expr,
    plain: String,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let tokens = tokens::split(text)?;
        let plain = tokens.iter().map(|token| token.kind.plain()).collect();
        Ok(Self { root: parser::parse(&tokens)?, plain })
    }

    /// The text in one spelling, whatever its letter case, spaces and symbols were.
    pub fn plain_text(&self) -> &str {
        &self.plain
    }

    /// The program for points of `dims` coordinates.
    pub fn compile(&self, dims: usize) -> Result<Program, Error> {
        let (nodes, result) = unroll::unroll(&self.root, dims)?;
        Ok(schedule::schedule(&nodes, result, dims))
    }
}
