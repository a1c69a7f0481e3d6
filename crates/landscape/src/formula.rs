//! Landscapes typed as text.

pub use expression::Error as FormulaError;
use expression::{Expression, Operands, Program};

use crate::{Fault, Landscape, Layout, Request};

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
pub struct Formula(Expression);

impl Formula {
    /// The longest text, in characters.
    pub const MAX_LENGTH: usize = expression::MAX_LENGTH;
    /// How deeply brackets, signs and powers may nest.
    pub const MAX_DEPTH: usize = expression::MAX_DEPTH;
    /// The most numbers, names and operations, with every sum and product written out.
    pub const MAX_COST: usize = expression::MAX_COST;

    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        Expression::parse(text).map(Self)
    }

    /// The text in one spelling, whatever its letter case, spaces and symbols were.
    pub fn plain_text(&self) -> &str {
        self.0.plain_text()
    }

    /// Compiles the formula for points of `dims` coordinates.
    pub fn build(&self, dims: usize) -> Result<Box<dyn Landscape>, FormulaError> {
        Ok(Box::new(Compiled { program: self.0.compile(dims)?, dims }))
    }
}

struct Compiled {
    program: Program,
    dims: usize,
}

impl Landscape for Compiled {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        request.require_dims(self.dims)?;
        let Request { points, ceilings, values, scratch } = request;
        let Layout { level, dims, .. } = points.layout;
        let operands = Operands { dims, points: points.data, wanted: ceilings, values, scratch };
        self.program.evaluate(level, operands);
        Ok(())
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.program.scratch_len(layout.width)
    }
}
