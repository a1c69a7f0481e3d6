//! What the names of a rule or a bound stand for. Each gets a *slot*, which holds its value.

use crate::functions::FUNCTIONS;
use crate::limits::{MAX_ATTRACTORS, MAX_DRAWS, MAX_PARAMETERS, MAX_STATES};
use crate::syntax::Expr;
use crate::tokens::Token;
use crate::{Attractor, Error, Input, Mention};

pub const SWARM_CALLS: &[&str] =
    &["rand", "normal", "cauchy", "once", "best", "worst", "other", "neighbour", "mean"];
pub const SWARM_VALUES: &[(&str, Input)] = &[
    ("p", Input::Attractor(Attractor::Own)),
    ("g", Input::Attractor(Attractor::Followed)),
    ("t", Input::Iteration),
    ("progress", Input::Progress),
    ("i", Input::Coordinate),
    ("n", Input::Dims),
    ("low", Input::Low),
    ("high", Input::High),
];
const OTHER_WORDS: &[&str] = &["x", "pi", "e", "if", "and", "or", "not", "neighbor"];

/// Whether the language of rules gives a name, in lower case, a meaning of its own.
pub fn is_built_in(name: &str) -> bool {
    SWARM_CALLS.contains(&name)
        || OTHER_WORDS.contains(&name)
        || SWARM_VALUES.iter().any(|known| known.0 == name)
        || FUNCTIONS.iter().any(|known| known.0 == name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Input(Input),
    /// The `number`th place that draws, among those inside `once` or among those outside.
    Draw {
        is_once: bool,
        number: usize,
    },
    Temporary,
}

#[derive(Clone, Debug)]
pub struct Slot {
    /// Where it first stands. Draws and attractors that are called have no name.
    pub mention: Mention,
    pub origin: Origin,
    /// Whether its present value differs between a member's coordinates.
    varies: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub slots: Vec<Slot>,
    /// The names that some line assigns; None for a bound.
    targets: Option<Vec<String>>,
    /// The line being parsed, and whether what it has read so far varies by coordinate.
    pub line: usize,
    line_varies: bool,
    pub once_depth: usize,
    /// How many names and draws have been read.
    pub reads: usize,
}

impl Scope {
    pub fn of_bound() -> Self {
        Self { line: 1, ..Self::default() }
    }

    /// x has the first slot.
    pub fn of_rule(targets: Vec<String>) -> Self {
        let mention = Mention { name: "x".into(), line: 1, column: 1 };
        let x = Slot { mention, origin: Origin::Input(Input::State(0)), varies: true };
        Self { slots: vec![x], targets: Some(targets), ..Self::default() }
    }

    pub fn is_rule(&self) -> bool {
        self.targets.is_some()
    }

    pub fn inputs(&self) -> impl Iterator<Item = (Input, &Mention)> + Clone {
        self.slots.iter().filter_map(|slot| match slot.origin {
            Origin::Input(input) => Some((input, &slot.mention)),
            Origin::Draw { .. } | Origin::Temporary => None,
        })
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.inputs().filter(|(input, _)| matches!(input, Input::Parameter(_))).map(|pair| pair.1)
    }

    pub fn states(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.inputs().filter(|(input, _)| matches!(input, Input::State(_))).map(|pair| pair.1)
    }

    pub fn attractors(&self) -> impl Iterator<Item = (Attractor, &Mention)> + Clone {
        self.inputs().filter_map(|(input, mention)| match input {
            Input::Attractor(attractor) => Some((attractor, mention)),
            _ => None,
        })
    }

    fn draws(&self, once: bool) -> usize {
        let is_alike =
            |slot: &&Slot| matches!(slot.origin, Origin::Draw { is_once, .. } if is_once == once);
        self.slots.iter().filter(is_alike).count()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.mention.name == name)
    }

    fn add(&mut self, name: &str, token: &Token<'_>, origin: Origin, varies: bool) -> usize {
        let mention = Mention { name: name.into(), line: self.line, column: token.column };
        self.slots.push(Slot { mention, origin, varies });
        self.slots.len() - 1
    }

    fn use_slot(&mut self, slot: usize, token: &Token<'_>) -> Result<Expr, Error> {
        if self.slots[slot].varies && self.once_depth > 0 {
            let message = format!(
                "`{}` differs between coordinates, so it cannot stand inside `once`; move it out, \
                 or put `once` around the draws that it is made of",
                token.text
            );
            return Err(Error::new(token.column, message));
        }
        self.reads += 1;
        self.line_varies |= self.slots[slot].varies;
        Ok(Expr::Slot(slot))
    }

    pub fn read(&mut self, name: &str, token: &Token<'_>) -> Result<Expr, Error> {
        let given = SWARM_VALUES.iter().find(|known| self.is_rule() && known.0 == name);
        if let Some(&(_, Input::Attractor(attractor))) = given {
            return self.attractor(attractor, token);
        }
        if let Some(slot) = self.find(name) {
            return self.use_slot(slot, token);
        }
        let input = if let Some(&(_, input)) = given {
            input
        } else if self.targets.iter().flatten().any(|target| target == name) {
            let what = "states, x among them";
            Input::State(next_of(self.states().count(), MAX_STATES, what, token)?)
        } else {
            let count = self.parameters().count();
            Input::Parameter(next_of(count, MAX_PARAMETERS, "parameters", token)?)
        };
        let slot = self.add(name, token, Origin::Input(input), input.varies_by_coordinate());
        self.use_slot(slot, token)
    }

    pub fn attractor(&mut self, attractor: Attractor, token: &Token<'_>) -> Result<Expr, Error> {
        let origin = Origin::Input(Input::Attractor(attractor));
        let slot = match self.slots.iter().position(|slot| slot.origin == origin) {
            Some(slot) => slot,
            None => {
                next_of(self.attractors().count(), MAX_ATTRACTORS, "attractors", token)?;
                self.add("", token, origin, true)
            }
        };
        self.use_slot(slot, token)
    }

    /// A new uniform draw.
    pub fn draw(&mut self, token: &Token<'_>) -> Result<Expr, Error> {
        let what = "draws, and `normal()` counts as two";
        next_of(self.draws(true) + self.draws(false), MAX_DRAWS, what, token)?;
        let is_once = self.once_depth > 0;
        let origin = Origin::Draw { is_once, number: self.draws(is_once) };
        let slot = self.add("", token, origin, !is_once);
        self.use_slot(slot, token)
    }

    /// Ends a line, and returns the slot that it assigns.
    pub fn assign(&mut self, name: &str, token: &Token<'_>) -> usize {
        let slot =
            self.find(name).unwrap_or_else(|| self.add(name, token, Origin::Temporary, true));
        self.slots[slot].varies = std::mem::take(&mut self.line_varies);
        slot
    }
}

/// The number of one more thing, of which there are `count` already.
fn next_of(count: usize, limit: usize, what: &str, token: &Token<'_>) -> Result<usize, Error> {
    if count < limit {
        return Ok(count);
    }
    let message = format!("`{}` passes the limit of {limit} {what}; use fewer", token.text);
    Err(Error::new(token.column, message))
}
