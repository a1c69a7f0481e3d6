//! The names of a rule or a bound: variables, draws and attractors.

use std::f64::consts::{PI, TAU};

use super::{Parsed, Parser};
use crate::functions::Function;
use crate::scope::Scope;
use crate::syntax::{Expr, Operator};
use crate::tokens::{Kind, Token};
use crate::{Attractor, Error, hints, lower};

/// Half the gap between two uniform draws.
const HALF_A_GAP: f64 = 1.0 / (1u64 << 33) as f64;
/// No swarm has more members.
const LARGEST_K: f64 = 1e9;

impl Parser<'_, '_> {
    fn scope(&mut self) -> &mut Scope {
        self.scope.as_mut().expect("only rules and bounds have these names")
    }

    pub(super) fn swarm_name(&mut self, name: &str, token: &Token<'_>) -> Parsed {
        let is_called = self.is_at('(');
        match name {
            "if" => {
                let [condition, then, otherwise] = self.exactly(token, ["condition", "a", "b"])?;
                Ok(Expr::If(Box::new([condition.into_condition(), then, otherwise])))
            }
            "and" | "or" | "not" => Err(hints::misplaced_word(token)),
            _ if !self.scope().is_rule() && is_called => Err(hints::no_such_call(token, false)),
            _ if !self.scope().is_rule() => self.scope().read(name, token),
            "rand" | "normal" | "cauchy" => self.draw(name, token),
            "once" => {
                self.scope().once_depth += 1;
                let [inner] = self.exactly(token, ["a"])?;
                self.scope().once_depth -= 1;
                Ok(inner)
            }
            "best" | "worst" | "other" | "neighbour" | "neighbor" | "mean" => {
                let attractor = self.attractor(name, token)?;
                self.scope().attractor(attractor, token)
            }
            _ if is_called => Err(hints::no_such_call(token, true)),
            _ => self.scope().read(name, token),
        }
    }

    /// Every draw is made of uniform ones.
    fn draw(&mut self, name: &str, token: &Token<'_>) -> Parsed {
        use Operator::*;
        let [] = self.exactly(token, [])?;
        let call = |function, argument| Expr::Call(function, vec![argument]);
        let uniform = self.scope().draw(token)?;
        Ok(match name {
            "normal" => {
                let logarithm = call(Function::Ln, Expr::Number(1.0).then(Subtract, uniform));
                let radius = call(Function::Sqrt, logarithm.then(Multiply, Expr::Number(-2.0)));
                let angle = self.scope().draw(token)?.then(Multiply, Expr::Number(TAU));
                radius.then(Multiply, call(Function::Cos, angle))
            }
            "cauchy" => {
                let centred = uniform.then(Add, Expr::Number(HALF_A_GAP - 0.5));
                call(Function::Tan, centred.then(Multiply, Expr::Number(PI)))
            }
            _ => uniform,
        })
    }

    fn attractor(&mut self, name: &str, token: &Token<'_>) -> Parsed<Attractor> {
        Ok(match name {
            "worst" => self.exactly(token, []).map(|[]| Attractor::Worst)?,
            "mean" => self.mean(token)?,
            "best" => Attractor::Best(self.rank(token)?),
            "other" => Attractor::Other(self.rank(token)?),
            _ => match self.whole_constant(token)? {
                0 => Attractor::Own,
                places => Attractor::Neighbour(places),
            },
        })
    }

    fn mean(&mut self, token: &Token<'_>) -> Parsed<Attractor> {
        let opening = self.open_call(token)?;
        let attractor = match &self.tokens[self.next..] {
            [
                Token { kind: Kind::Name(of), .. },
                Token { kind: Kind::Symbol(')') | Kind::End, .. },
                ..,
            ] if of == "p" || of == "x" => {
                if of == "p" {
                    Attractor::MeanOfBests
                } else {
                    Attractor::MeanOfPositions
                }
            }
            _ => {
                let message = "`mean` is over the members; write `mean(p)` or `mean(x)`";
                return Err(Error::new(self.peek().column, message));
            }
        };
        self.next += 1;
        self.close(opening, ')')?;
        Ok(attractor)
    }

    fn rank(&mut self, token: &Token<'_>) -> Parsed<usize> {
        let message = || format!("`{0}` counts from 1, so the first is `{0}(1)`", token.text);
        let rank = usize::try_from(self.whole_constant(token)?).ok().filter(|&rank| rank > 0);
        rank.ok_or_else(|| Error::new(token.column, message()))
    }

    fn whole_constant(&mut self, token: &Token<'_>) -> Parsed<isize> {
        let reads_before = self.scope().reads;
        let [k] = self.exactly(token, ["1"])?;
        let k = (self.scope().reads == reads_before).then(|| lower::number(&k, &[]));
        match k.filter(|k| k.fract() == 0.0 && k.abs() <= LARGEST_K) {
            Some(k) => Ok(k as isize),
            None => {
                let message =
                    format!("`{0}` takes a whole number, written out, as in `{0}(1)`", token.text);
                Err(Error::new(token.column, message))
            }
        }
    }
}
