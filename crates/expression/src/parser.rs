//! The grammar:
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "/") signed)*
//! signed  = ("+" | "-") signed | atom superscript? ("^" signed)?
//! atom    = number | name | "(" sum ")" | "x[" sum "]" | name "(" sum ("," sum)* ")"
//!         | ("sum" | "prod") "(" (name "=" sum ".." sum ",")? sum ")"
//! ```

use std::f64::consts::{E, PI};

use crate::functions::{FUNCTIONS, Function};
use crate::syntax::{Expr, Operator, Series, Subscript};
use crate::tokens::{Kind, Token};
use crate::{Error, MAX_DEPTH, hints};

type Parsed<T = Expr> = Result<T, Error>;

pub fn parse(tokens: &[Token<'_>]) -> Parsed {
    let mut parser = Parser { tokens, next: 0, depth: 0, indices: Vec::new(), coordinates: 0 };
    let root = parser.sum()?;
    match parser.peek().kind {
        Kind::End => Ok(root),
        _ => Err(hints::no_operator(parser.peek())),
    }
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    next: usize,
    depth: usize,
    /// The indices in scope, outermost first.
    indices: Vec<Index<'a>>,
    /// How often x has been used so far.
    coordinates: usize,
}

/// The index of a sum or a product.
struct Index<'a> {
    name: &'a str,
    /// How often it has been used so far.
    uses: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token<'a> {
        &self.tokens[self.next]
    }

    fn is_at(&self, symbol: char) -> bool {
        self.peek().kind == Kind::Symbol(symbol)
    }

    /// Moves past `symbol` if it comes next, and tells whether it did.
    fn eat(&mut self, symbol: char) -> bool {
        let found = self.is_at(symbol);
        if found {
            self.next += 1;
        }
        found
    }

    fn close(&mut self, opening: &Token<'_>, closing: char) -> Parsed<()> {
        if self.eat(closing) { Ok(()) } else { Err(hints::unclosed(opening, closing, self.peek())) }
    }

    fn index_uses(&self) -> usize {
        self.indices.iter().map(|index| index.uses).sum()
    }

    fn sum(&mut self) -> Parsed {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain([('*', Operator::Multiply), ('/', Operator::Divide)], Self::signed)
    }

    fn chain(&mut self, operators: [(char, Operator); 2], part: fn(&mut Self) -> Parsed) -> Parsed {
        let first = part(self)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.is_at(*symbol)) {
            self.next += 1;
            rest.push((operator, part(self)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    /// Every recursion passes through here.
    fn signed(&mut self) -> Parsed {
        let limit = MAX_DEPTH;
        if self.depth > limit {
            let message = format!("this is nested over {limit} deep; write it with fewer brackets");
            return Err(Error::new(self.peek().column, message));
        }
        self.depth += 1;
        let expr = if self.eat('+') {
            self.signed()?
        } else if self.eat('-') {
            Expr::Chain(Box::new(self.signed()?), vec![(Operator::Multiply, Expr::Number(-1.0))])
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(expr)
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.atom()?;
        if let Kind::Superscript(exponent) = self.peek().kind {
            self.next += 1;
            base = Expr::Call(Function::Pow, vec![base, Expr::Number(exponent)]);
        }
        Ok(if self.eat('^') { Expr::Call(Function::Pow, vec![base, self.signed()?]) } else { base })
    }

    fn atom(&mut self) -> Parsed {
        let token = self.peek();
        self.next += 1;
        match &token.kind {
            Kind::Number(number) if number.is_finite() => Ok(Expr::Number(*number)),
            Kind::Name(name) => self.named(name, token),
            Kind::Symbol('(') => {
                let inner = self.sum()?;
                self.close(token, ')')?;
                Ok(inner)
            }
            _ => Err(hints::no_value(token)),
        }
    }

    fn named(&mut self, name: &str, token: &Token<'_>) -> Parsed {
        if let Some(level) = self.indices.iter().position(|index| index.name == name) {
            self.indices[level].uses += 1;
            return Ok(Expr::Index(level));
        }
        match name {
            "pi" => Ok(Expr::Number(PI)),
            "e" => Ok(Expr::Number(E)),
            "n" => Ok(Expr::Dims),
            "x" => self.coordinate(token),
            "sum" => self.series(Operator::Add, token),
            "prod" => self.series(Operator::Multiply, token),
            _ => match FUNCTIONS.iter().find(|(known, _)| *known == name) {
                Some(&(_, function)) => self.call(function, token),
                None => Err(hints::unknown_name(name, token, self.peek())),
            },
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

    fn open_call(&mut self, name: &Token<'_>) -> Parsed<&'a Token<'a>> {
        let opening = self.peek();
        if self.eat('(') {
            return Ok(opening);
        }
        let message = format!("`{0}` needs round brackets next; write `{0}(…)`", name.text);
        Err(Error::new(opening.column, message))
    }

    fn call(&mut self, function: Function, name: &Token<'_>) -> Parsed {
        let opening = self.open_call(name)?;
        let mut arguments = vec![self.sum()?];
        while self.eat(',') {
            arguments.push(self.sum()?);
        }
        self.close(opening, ')')?;
        if arguments.len() != function.arity() {
            return Err(hints::wrong_arity(name, function.arity(), arguments.len()));
        }
        Ok(Expr::Call(function, arguments))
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
