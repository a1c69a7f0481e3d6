//! Comparisons, `and`, `or` and `not`.

use super::{Parsed, Parser};
use crate::syntax::{Comparison, Expr};
use crate::tokens::Kind;

const COMPARISONS: [(char, Comparison); 6] = [
    ('<', Comparison::Less),
    ('≤', Comparison::AtMost),
    ('>', Comparison::Greater),
    ('≥', Comparison::AtLeast),
    ('≡', Comparison::Equal),
    ('≠', Comparison::Unequal),
];

impl Parser<'_, '_> {
    pub(super) fn either(&mut self) -> Parsed {
        self.joined("or", Self::both, Expr::Any)
    }

    fn both(&mut self) -> Parsed {
        self.joined("and", Self::negated, Expr::All)
    }

    fn is_at_word(&self, word: &str) -> bool {
        matches!(&self.peek().kind, Kind::Name(name) if name == word)
    }

    fn joined(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Expr>) -> Expr,
    ) -> Parsed {
        let first = part(self)?;
        if !self.is_at_word(word) {
            return Ok(first);
        }
        let mut parts = vec![first.into_condition()];
        while self.is_at_word(word) {
            self.next += 1;
            parts.push(part(self)?.into_condition());
        }
        Ok(join(parts))
    }

    fn negated(&mut self) -> Parsed {
        if self.is_at_word("not") {
            self.next += 1;
            return Ok(Expr::Not(Box::new(self.nested(Self::negated)?.into_condition())));
        }
        let first = self.sum()?;
        let mut rest = Vec::new();
        while let Some(&(_, comparison)) = COMPARISONS.iter().find(|known| self.is_at(known.0)) {
            self.next += 1;
            rest.push((comparison, self.sum()?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Compare(Box::new(first), rest) })
    }
}
