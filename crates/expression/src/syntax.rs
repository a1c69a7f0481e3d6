//! The tree of an expression.

use crate::functions::Function;

#[derive(Clone, Debug)]
pub enum Expr {
    Number(f64),
    /// `n`.
    Dims,
    /// The index of an enclosing sum or product, counted from the outermost.
    Index(usize),
    Coordinate(Subscript),
    /// Operations from left to right. Being flat, a long chain needs no deep recursion.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Call(Function, Vec<Expr>),
    Series(Box<Series>),
    /// In a rule or a bound, a position in its [`Scope`](crate::scope::Scope).
    Slot(usize),
    /// Each value against the next. Like all conditions, it is 1 or 0.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// `and`, `or` and `not`, of conditions.
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
    /// A condition, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
}

impl Expr {
    pub fn is_condition(&self) -> bool {
        matches!(self, Self::Compare(..) | Self::All(_) | Self::Any(_) | Self::Not(_))
    }

    /// As a condition: a number holds unless it is 0.
    pub fn into_condition(self) -> Self {
        if self.is_condition() {
            return self;
        }
        Self::Compare(Box::new(self), vec![(Comparison::Unequal, Self::Number(0.0))])
    }

    pub fn then(self, operator: Operator, operand: Self) -> Self {
        Self::Chain(Box::new(self), vec![(operator, operand)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// An expression that must come to a whole number, whatever x is.
#[derive(Clone, Debug)]
pub struct Subscript {
    pub expr: Box<Expr>,
    pub column: usize,
    /// Whether it depends on the index of a sum or product.
    pub varies: bool,
}

/// A sum or a product.
#[derive(Clone, Debug)]
pub struct Series {
    pub operator: Operator,
    pub index: String,
    /// The first and last index, if they are given.
    pub range: Option<[Subscript; 2]>,
    pub term: Expr,
    pub column: usize,
    /// Its text, if it depends on no outer index: series with the same text are then equal.
    pub identity: Option<String>,
}
