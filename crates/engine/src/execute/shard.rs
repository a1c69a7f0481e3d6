use std::fmt;
use std::str::FromStr;

use lanes::Seed;

/// One of `count` equal shares of an experiment's runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const MAX_COUNT: u32 = 100_000;
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The index of the shard that a run belongs to.
    ///
    /// Each cell's runs are dealt round, so shards cost alike however cells differ. Each group of
    /// `count` cells starts its deal at a random shard, so that no period of a grid falls in step.
    pub fn of(cell: u32, run: u32, count: u32) -> u32 {
        let start = Seed((cell / count).into()).child(0).0 >> 32;
        ((start + u64::from(cell) + u64::from(run)) % u64::from(count)) as u32
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((index, count @ 1..=Self::MAX_COUNT)) if index < count => {
                Ok(Self { index, count })
            }
            Some((_, count @ 1..=Self::MAX_COUNT)) => {
                Err(format!("shards count from 0, so the last is {}/{count}", count - 1))
            }
            _ => Err(format!("write I/N, such as 0/4, with N from 1 to {}", Self::MAX_COUNT)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
