//! The tree of a formula.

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
