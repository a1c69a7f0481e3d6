use std::str::FromStr;

use crate::prelude::*;

/// The instruction set that a user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SimdChoice {
    /// The widest that the CPU has.
    #[default]
    Auto,
    Avx2,
    /// What every CPU of the architecture has: SSE2 or NEON.
    Baseline,
}

impl SimdChoice {
    /// The level to run at, if this CPU has it.
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Auto => Some(Level::new()),
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 => None,
        }
    }
}

impl FromStr for SimdChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "avx2" => Ok(Self::Avx2),
            "baseline" => Ok(Self::Baseline),
            _ => Err("choose auto, avx2 or baseline"),
        }
    }
}

/// The distinct levels that this CPU can run, narrowest first.
pub fn available_levels() -> Vec<Level> {
    let choices = [SimdChoice::Baseline, SimdChoice::Avx2, SimdChoice::Auto];
    let mut levels: Vec<Level> = choices.into_iter().filter_map(SimdChoice::level).collect();
    levels.dedup_by_key(|level| level_name(*level));
    levels
}

/// The level's name in lower case, such as `avx2`.
pub fn level_name(level: Level) -> String {
    let debug = format!("{level:?}").to_lowercase();
    debug.split('(').next().unwrap_or_default().to_owned()
}

/// How many `f64` a vector holds.
pub fn width(level: Level) -> usize {
    fn lanes<S: Simd>(_: S) -> usize {
        S::f64s::LEN
    }
    dispatch!(level, simd => lanes(simd))
}
