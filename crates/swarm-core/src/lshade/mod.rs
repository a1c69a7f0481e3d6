//! L-SHADE (Tanabe and Fukunaga 2014): differential evolution that learns its two rates from their
//! successes, in a population that shrinks.
//!
//! N members start uniformly in the domain. A memory has `memory` slots (M_F, M_CR), all 0.5, and
//! an archive starts empty. In each iteration:
//!
//! 1. N falls linearly in the evaluations spent, from `particles` to `final_particles` at the end
//!    of the budget. The worst members go, and random entries of the archive beyond `archive`·N.
//! 2. Each member picks a slot. CR is normal(M_CR, 0.1) clipped to [0, 1], or 0 if the slot is
//!    terminal. F is Cauchy(M_F, 0.1), drawn again until it is positive, and capped at 1.
//! 3. The mutant of x is x + F·(p − x) + F·(a − b). p is among the best max(2, `p_best`·N); a is
//!    another member; b is a third, or archived. A coordinate that leaves the domain goes midway
//!    between x's and the edge.
//! 4. The trial has the mutant's coordinate with probability CR, and at one random place anyway.
//!    It replaces x if it is no worse. If it is better, by w, x is archived.
//! 5. If any was better, the next slot in turn gets ΣwF²/ΣwF and ΣwCR²/ΣwCR over those. It is
//!    terminal from then on if all their CR were 0.
//!
//! Departures:
//!
//! - Under a budget of T iterations, N falls by the same factor in each, to `final_particles` in
//!   the last. That is the path of step 1, since an iteration costs N evaluations.
//! - Step 1 also comes before the first iteration, and leaves no more members than the budget
//!   covers, so that a small budget is spent too.
//! - NaN counts as +∞, and step 5 leaves out a w that is not finite.

mod memory;
mod population;

use landscape::Layout;
use lanes::Seed;

use self::population::Population;
use crate::{
    Algorithm, Kind, MAX_PARTICLES, Optimiser, Parameter, Restraint, Search, Setting, Task, Value,
};

const PARTICLES_PER_DIM: usize = 18;
/// A mutant is made of four members.
const FEWEST: usize = 4;
const SIZES: Kind = Kind::Count { min: FEWEST, max: MAX_PARTICLES };
/// The first population then has 18 million coordinates, and a run takes about 1 GB.
const MOST_DIMS: usize = 1000;

const PARAMETERS: &[Parameter] = &[
    Parameter {
        kind: SIZES,
        default: Value::OFF,
        help: "size of the first population; none is 18 for each dimension",
        ..Parameter::PARTICLES
    },
    Parameter::number("final_particles", SIZES, 4.0, "size that the population shrinks to"),
    Parameter::number("memory", Kind::Count { min: 1, max: 10_000 }, 6.0, "slots for F and CR"),
    Parameter::number("p_best", Kind::SHARE, 0.11, "share of the members that mutants aim at"),
    Parameter::number(
        "archive",
        Kind::Real { min: 0.0, max: 5.0 },
        2.6,
        "size of the archive, in populations",
    ),
];

pub fn lshade() -> Algorithm {
    let summary = "adaptive differential evolution with a shrinking population";
    let method = "L-SHADE (Tanabe and Fukunaga 2014) is differential evolution by \
        current-to-pbest/1/bin with an archive. It draws F and CR around a memory of successful \
        values, and its population shrinks linearly in the evaluations spent. A coordinate that \
        leaves the domain goes midway between its parent's and the edge.";
    let build = |setting: &Setting| {
        Ok(Lshade {
            particles: setting.optional("particles").map(|particles| particles as usize),
            final_particles: setting.number("final_particles") as usize,
            memory: setting.number("memory") as usize,
            p_best: setting.number("p_best"),
            archive: setting.number("archive"),
        })
    };
    Algorithm {
        method: method.into(),
        most_dims: MOST_DIMS,
        ..Algorithm::new("lshade", summary, PARAMETERS, build)
    }
}

struct Lshade {
    particles: Option<usize>,
    final_particles: usize,
    memory: usize,
    p_best: f64,
    archive: f64,
}

impl Lshade {
    /// N in an iteration that begins with `evaluations` spent.
    fn size(&self, task: &Task<'_>, iteration: u64, evaluations: u64) -> usize {
        let first = self.population(task.domain.dims());
        let last = self.final_particles.min(first);
        let spent = evaluations as f64 / task.evaluations as f64;
        let mut size = first as f64 - (first - last) as f64 * spent;
        if task.iterations < u64::MAX {
            let passed = iteration as f64 / task.iterations as f64;
            size = size.min(first as f64 * libm::pow(last as f64 / first as f64, passed));
        }
        let covered = task.evaluations.saturating_sub(evaluations);
        (covered.min(size.round() as u64) as usize).max(last)
    }

    fn archive_size(&self, members: usize) -> usize {
        (self.archive * members as f64).round() as usize
    }
}

impl Optimiser for Lshade {
    fn population(&self, dims: usize) -> usize {
        self.particles.unwrap_or(PARTICLES_PER_DIM * dims).max(FEWEST)
    }

    fn restraint(&self) -> Option<Restraint> {
        Some(Restraint::Confined)
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        Box::new(Population::new(self, task, layout, seed))
    }
}
