//! The keys `adaptive` and `precision`.

use super::ProblemKind;
use super::node::Fields;
use super::write::Lines;
use crate::Result;

const USUAL_PRECISION: f64 = 0.1;

/// Which cells get how many runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adaptive {
    /// Each gets all.
    None,
    /// More go to a cell until its rates are known within ± `precision`.
    Map { precision: f64 },
    /// Settings race.
    Best,
}

impl Adaptive {
    const ALL: [Self; 3] = [Self::None, Self::Map { precision: USUAL_PRECISION }, Self::Best];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Map { .. } => "map",
            Self::Best => "best",
        }
    }

    pub(super) fn read(fields: Fields<'_>, kind: ProblemKind) -> Result<Self> {
        let precision = fields.read("precision", |node| match node.number()? {
            precision if precision > 0.0 && precision < 0.5 => Ok(precision),
            _ => Err(node.error(
                "it is half the width of a rate's interval; give a fraction between 0 and 0.5, such \
                 as 0.1",
            )),
        })?;
        let Some(node) = fields.get("adaptive") else {
            return fields.get("precision").map_or(Ok(Self::None), |node| {
                Err(node.error("only an adaptive map has one; add adaptive = \"map\""))
            });
        };
        match node.pick(&Self::ALL.map(|adaptive| (adaptive.name(), adaptive)))? {
            Self::Map { .. } if !kind.conventions().has_goal => Err(node.error(
                "a map follows rates of success, which data sets lack; remove it, or give \"best\"",
            )),
            Self::Map { precision: usual } => {
                Ok(Self::Map { precision: precision.unwrap_or(usual) })
            }
            other => Ok(other),
        }
    }

    pub(super) fn write(self, lines: &mut Lines) {
        if self != Self::None {
            lines.text("adaptive", self.name());
        }
        if let Self::Map { precision } = self {
            lines.value("precision", swarm_core::Value::Number(precision));
            lines.last_defines_nothing();
        }
    }
}
