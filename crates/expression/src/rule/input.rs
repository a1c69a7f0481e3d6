//! What a rule can read.

/// A point that members move with respect to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attractor {
    /// `p` and `g`.
    Own,
    Followed,
    /// Counted from 1.
    Best(usize),
    Worst,
    Other(usize),
    /// So many places round the ring, and never 0.
    Neighbour(isize),
    MeanOfBests,
    MeanOfPositions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Numbered from 0, which is x.
    State(usize),
    Attractor(Attractor),
    Parameter(usize),
    /// 64 random bits for each coordinate, which make two draws. They are numbered from 0.
    Bits(usize),
    /// The same for each member, for the draws inside `once`.
    MemberBits(usize),
    /// `t`, `progress`, `i`, `n`, `low` and `high`.
    Iteration,
    Progress,
    Coordinate,
    Dims,
    Low,
    High,
    /// The largest size of the state `v`.
    SpeedLimit,
    /// An output of the [pass over the members](super::Update::in_two_passes).
    Shared {
        output: usize,
        /// If not, all members have the same value.
        is_drawn: bool,
    },
}

impl Input {
    pub const X: Self = Self::State(0);
    pub const P: Self = Self::Attractor(Attractor::Own);

    pub(crate) fn varies_by_coordinate(self) -> bool {
        use Input::*;
        matches!(self, State(_) | Attractor(_) | Bits(_) | Coordinate | Low | High | SpeedLimit)
    }
}
