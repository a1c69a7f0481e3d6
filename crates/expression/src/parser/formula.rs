//! The names of a landscape's formula: `n`, coordinates, sums and products.

use super::{Parsed, Parser};
use crate::syntax::{Expr, Operator, Series, Subscript};
use crate::tokens::{Kind, Token};
use crate::{Error, hints};

/// The index of a sum or a product.
pub(super) struct Index<'a> {
    name: &'a str,
    /// How often it has been used so far.
    uses: usize,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn formula_name(&mut self, name: &str, token: &Token<'_>) -> Parsed {
        if let Some(level) = self.indices.iter().position(|index| index.name == name) {
            self.indices[level].uses += 1;
            return Ok(Expr::Index(level));
        }
        match name {
            "n" => Ok(Expr::Dims),
            "x" => self.coordinate(token),
            "sum" => self.series(Operator::Add, token),
            "prod" => self.series(Operator::Multiply, token),
            _ => Err(hints::unknown_name(name, token, self.peek())),
        }
    }

    fn coordinate(&mut self, x: &Token<'_>) -> Parsed {
        let opening = self.peek();
        if !self.eat('[') {
            let message = "`x` needs an index in square brackets: `x[1]`, or `x[i]` in a sum";
            return Err(Error::new(x.column, message));
        }
        let subscript = self.subscript()?;
        self.close(opening, ']')?;
        if matches!(*subscript.expr, Expr::Number(0.0)) {
            let message = "there is no `x[0]`: coordinates count from 1, so the first is `x[1]`";
            return Err(Error::new(subscript.column, message));
        }
        self.coordinates += 1;
        Ok(Expr::Coordinate(subscript))
    }

    fn subscript(&mut self) -> Parsed<Subscript> {
        let column = self.peek().column;
        let coordinates_before = self.coordinates;
        let uses_before = self.index_uses();
        let expr = Box::new(self.sum()?);
        if self.coordinates > coordinates_before {
            let message = "an index cannot depend on x; use numbers, `n` and the index of a sum";
            return Err(Error::new(column, message));
        }
        Ok(Subscript { expr, column, varies: self.index_uses() > uses_before })
    }

    fn index_uses(&self) -> usize {
        self.indices.iter().map(|index| index.uses).sum()
    }

    fn series(&mut self, operator: Operator, name: &Token<'_>) -> Parsed {
        let start = self.next - 1;
        let uses_before = self.index_uses();
        let opening = self.open_call(name)?;
        let (index, range) = match &self.tokens[self.next..] {
            [Token { kind: Kind::Name(index), .. }, Token { kind: Kind::Symbol('='), .. }, ..] => {
                self.next += 2;
                (index.as_str(), Some(self.range(name)?))
            }
            _ => ("i", None),
        };
        let in_use = self.indices.iter().any(|outer| outer.name == index);
        if in_use || hints::known_names().any(|known| known == index) {
            let message = format!(
                "`{index}` has a meaning here already; give this index another name, as in \
                 `{}(j = 1..n, x[j])`",
                name.text
            );
            return Err(Error::new(name.column, message));
        }
        self.indices.push(Index { name: index, uses: 0 });
        let term = self.sum()?;
        self.indices.pop();
        if self.is_at(',') {
            return Err(hints::bad_range(name, self.peek()));
        }
        self.close(opening, ')')?;
        let text = self.tokens[start..self.next].iter().map(|token| token.text);
        let identity = (self.index_uses() == uses_before).then(|| text.collect());
        let index = index.to_owned();
        let column = name.column;
        Ok(Expr::Series(Box::new(Series { operator, index, range, term, column, identity })))
    }

    fn range(&mut self, name: &Token<'_>) -> Parsed<[Subscript; 2]> {
        let mut bound_before = |symbol| {
            let bound = self.subscript()?;
            if self.eat(symbol) { Ok(bound) } else { Err(hints::bad_range(name, self.peek())) }
        };
        Ok([bound_before(':')?, bound_before(',')?])
    }
}
