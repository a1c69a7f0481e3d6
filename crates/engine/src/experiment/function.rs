//! What a `[[landscape]]` evaluates.

use itertools::Itertools;
use landscape::{BUILTINS, Builtin, Formula, FormulaError, bbob};

use super::item::{Item, Node};
use super::node::Fields;
use crate::text::{list, nearest};
use crate::{Error, Registry, Result, Supplied};

/// The name that stands for all of BBOB's functions.
pub const SUITE: &str = "bbob";
/// The dimensions of a BBOB function that is given none.
const BBOB_DIMS: usize = 10;

#[derive(Clone, Debug)]
pub enum Function {
    Builtin(&'static Builtin),
    Bbob(bbob::Function),
    Formula {
        text: String,
        parsed: Formula,
    },
    Supplied(Supplied),
    /// A function that another program supplied, of which only the version is known.
    Absent(String),
}

/// What a landscape that has a name of ours needs no key for.
pub struct Defaults {
    pub name: String,
    pub dims: usize,
    pub domain: [f64; 2],
    pub goal: fn(usize) -> f64,
}

impl Function {
    /// One, or all of BBOB's.
    pub(super) fn read(fields: Fields<'_>, registry: &Registry) -> Result<Vec<Self>> {
        let name = fields.read("name", Node::name)?;
        let registered = name.and_then(|name| registry.functions.get(&name));
        Ok(vec![match (fields.get("formula"), fields.get("function")) {
            (Some(_), Some(function)) => {
                return Err(function.blame("give `formula` or `function`, not both"));
            }
            (Some(node), None) => {
                let text = node.text()?;
                let parsed =
                    Formula::parse(text).map_err(|error| formula_error(node, text, &error))?;
                Self::Formula { text: text.into(), parsed }
            }
            (None, Some(Node { item: Item::Function(supplied), .. })) => {
                Self::Supplied(supplied.clone())
            }
            (None, _) if let Some(supplied) = registered => Self::Supplied(supplied.clone()),
            (None, Some(version)) => Self::Absent(version.text()?.into()),
            (None, None) => return Self::named(fields.require("name", "\"sphere\"")?),
        }])
    }

    fn named(node: &Node) -> Result<Vec<Self>> {
        let suite = bbob::FUNCTIONS.iter().copied().map(Self::Bbob);
        if node.is_word(SUITE) {
            return Ok(suite.collect());
        }
        let all = BUILTINS.iter().map(Self::Builtin).chain(suite).collect_vec();
        let names = all.iter().filter_map(Self::defaults).map(|known| known.name).collect_vec();
        if let Some(at) = names.iter().position(|name| node.is_word(name)) {
            return Ok(vec![all[at].clone()]);
        }
        let guess = nearest(
            &node.name().unwrap_or_default(),
            names.iter().map(String::as_str).chain([SUITE]),
        );
        let guess = guess.map_or("the".into(), |guess| format!("did you mean `{guess}`? The"));
        let of_suite = ["bbob_f1 to bbob_f24", "bbob for all of those"];
        let choices = list(BUILTINS.iter().map(|builtin| builtin.name).chain(of_suite), "and");
        Err(node.error(format!("{guess} choices are {choices}")))
    }

    /// None for a user's own.
    pub fn defaults(&self) -> Option<Defaults> {
        match *self {
            Self::Builtin(&Builtin { name, dims, domain, goal, .. }) => {
                Some(Defaults { name: name.into(), dims, domain, goal })
            }
            Self::Bbob(function) => Some(Defaults {
                name: format!("{SUITE}_f{}", function.number),
                dims: BBOB_DIMS,
                domain: bbob::DOMAIN,
                goal: |_| bbob::LAST_TARGET,
            }),
            _ => None,
        }
    }

    pub fn builtin(&self) -> Option<&'static Builtin> {
        match self {
            Self::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    pub fn bbob(&self) -> Option<bbob::Function> {
        match self {
            Self::Bbob(function) => Some(*function),
            _ => None,
        }
    }

    /// Whether it is one of ours, whose least value is 0.
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Builtin(_) | Self::Bbob(_))
    }

    /// Whether its code is a calling program's, this one's or another's.
    pub fn is_supplied(&self) -> bool {
        matches!(self, Self::Supplied(_) | Self::Absent(_))
    }

    /// Whether a stored run on it can be made again.
    pub fn is_reproducible(&self) -> bool {
        match self {
            Self::Builtin(_) | Self::Bbob(_) | Self::Formula { .. } => true,
            Self::Supplied(supplied) => supplied.nature.is_deterministic,
            Self::Absent(_) => false,
        }
    }

    /// Whether the least value over all space is known to lie in the domain.
    pub(super) fn has_optimum_in(&self, [low, high]: [f64; 2], is_shifted: bool) -> bool {
        match self {
            Self::Builtin(builtin) => {
                builtin.optimum_is_global && (is_shifted || (low..=high).contains(&builtin.optimum))
            }
            Self::Bbob(_) => is_shifted || (low <= bbob::DOMAIN[0] && high >= bbob::DOMAIN[1]),
            _ => false,
        }
    }

    /// Refuses dimensions that it does not have. `dims` is where they are given.
    pub(super) fn require_dims(&self, count: usize, dims: &Node, fields: Fields<'_>) -> Result<()> {
        match (self, fields.get("formula")) {
            (Self::Builtin(Builtin { name, min_dims, .. }), _) if count < *min_dims => {
                Err(dims.error(format!("{name} needs at least {min_dims} dimensions")))
            }
            (Self::Bbob(_), _) if !(bbob::MIN_DIMS..=bbob::MAX_DIMS).contains(&count) => {
                let (least, most) = (bbob::MIN_DIMS, bbob::MAX_DIMS);
                Err(dims.error(format!("BBOB's functions have {least} to {most} dimensions")))
            }
            (Self::Formula { text, parsed }, Some(formula)) => {
                parsed.build(count).map(drop).map_err(|error| formula_error(formula, text, &error))
            }
            _ => Ok(()),
        }
    }
}

fn formula_error(node: &Node, text: &str, error: &FormulaError) -> Error {
    node.blame(format!("`formula`, {}", error.shown_in(text)))
}
