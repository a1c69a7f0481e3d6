//! Swarm optimisers over points and over masks. No I/O and no threads: a run is a pure function of
//! its setting, its task and its seed.
//!
//! ```
//! use landscape::Domain;
//! use lanes::Seed;
//! use swarm_core::{Outcome, Task, pso::Pso};
//!
//! let sphere = landscape::builtin("sphere").unwrap().build(5);
//! let domain = Domain::cube([-100.0, 100.0], 5);
//! let task = Task { goal: 1e-6, ..Task::new(&*sphere, &domain, 1000) };
//! let record = task.run(&Pso::default(), Seed(1), None).unwrap();
//! assert_eq!(record.outcome, Outcome::Success);
//! assert!(record.position.iter().all(|x| x.abs() < 1e-3));
//! ```

mod algorithm;
pub mod bat;
mod boundary;
mod choices;
pub mod cma_es;
mod evaluator;
pub mod lshade;
pub mod masks;
mod optimiser;
mod outcome;
mod parameter;
pub mod pso;
pub mod random;
mod ranking;
mod rows;
pub mod rule;
pub mod spso2011;
mod start;
mod task;
mod topology;

use std::sync::{Arc, LazyLock};

pub use algorithm::{Algorithm, Conflict, Setting};
pub use boundary::{Boundary, VelocityAtWall};
pub use evaluator::Evaluator;
pub use optimiser::{Coasting, Foresight, Optimiser, Restraint, Search};
pub use outcome::{COLLAPSED_BELOW, DIVERGED_ABOVE, Fate, Outcome};
pub use parameter::{Alias, Kind, MAX_PARTICLES, Parameter, Value, kept_word, kept_words};
pub use start::{Init, VelocityInit};
pub use task::{Halt, Observer, Record, Task, View};

/// The built-in algorithms for landscapes. A new one is a file and a line here.
pub static ON_POINTS: LazyLock<Vec<Arc<Algorithm>>> = LazyLock::new(|| {
    let swarms = [pso::pso(), bat::bat(), bat::gcba(), random::random()];
    let baselines = [cma_es::cma_es(), lshade::lshade(), spso2011::spso2011()];
    let rules = rule::SHIPPED.iter().map(rule::Shipped::algorithm);
    swarms.into_iter().chain(baselines).chain(rules).map(Arc::new).collect()
});

/// The built-in algorithms for feature selection.
pub static ON_MASKS: LazyLock<Vec<Arc<Algorithm>>> = LazyLock::new(|| {
    use masks::{bba, bpso, exhaustive, ga, gcba, random};
    [gcba(), bba(), bpso(), ga(), random(), exhaustive()].map(Arc::new).into()
});
