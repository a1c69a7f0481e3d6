//! A swarm's update rule: assignments that are applied to each coordinate of each member.

mod input;
mod lines;
mod span;
mod update;
mod workspace;

pub use self::input::{Attractor, Input};
pub use self::span::Span;
pub use self::update::{Pass, Update};
pub use self::workspace::{Lent, Workspace};
use crate::scope::{SWARM_VALUES, Scope};
use crate::syntax::Expr;
use crate::{Mention, RuleError};

/// A parsed rule. A name that it reads, and that is neither built in nor assigned, is a parameter.
///
/// ```
/// let rule = expression::Rule::parse("v = omega*v + rand()*(g - x)  # one pull\nx = x + v")?;
/// assert_eq!(rule.parameters().map(|mention| &mention.name).collect::<Vec<_>>(), ["omega"]);
/// assert_eq!(rule.states().collect::<Vec<_>>(), ["x", "v"]);
/// assert_eq!(expression::Rule::parse("v = 1\nx = x + * v").unwrap_err().line, 2);
/// # Ok::<(), expression::RuleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rule {
    text: String,
    plain: String,
    assignments: Vec<Assignment>,
    scope: Scope,
}

#[derive(Clone, Debug)]
struct Assignment {
    slot: usize,
    value: Expr,
    /// The name on its left.
    target: Mention,
    reads_v: bool,
}

impl Rule {
    pub fn parse(text: &str) -> Result<Self, RuleError> {
        lines::parse(text)
    }

    /// As it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text in one spelling, whatever its letter case, spaces and comments were.
    pub fn plain_text(&self) -> &str {
        &self.plain
    }

    /// In the order of their [numbers](Input::Parameter).
    pub fn parameters(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.scope.parameters()
    }

    /// In the order of their [numbers](Input::State).
    pub fn states(&self) -> impl Iterator<Item = &str> + Clone {
        self.scope.states().map(|mention| mention.name.as_str())
    }

    /// The number of the state `v`, if there is one.
    pub fn velocity(&self) -> Option<usize> {
        self.states().position(|name| name == "v")
    }

    /// The left side of each assignment.
    pub fn targets(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.assignments.iter().map(|assignment| &assignment.target)
    }

    pub fn attractors(&self) -> impl Iterator<Item = (Attractor, &Mention)> + Clone {
        self.scope.attractors()
    }

    pub fn reads(&self, input: Input) -> bool {
        self.scope.inputs().any(|(read, _)| read == input)
    }

    /// Whether it reads `t` or `progress`.
    pub fn changes_in_time(&self) -> bool {
        self.reads(Input::Iteration) || self.reads(Input::Progress)
    }

    /// The names, other than parameters, that have a value in it.
    pub fn value_names(&self) -> impl Iterator<Item = &str> + Clone {
        let assigned = self.targets().map(|target| target.name.as_str());
        assigned.chain(SWARM_VALUES.iter().map(|known| known.0))
    }
}
