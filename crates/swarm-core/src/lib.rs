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

pub mod bat;
mod boundary;
mod evaluator;
pub mod masks;
mod outcome;
mod parameter;
pub mod pso;
pub mod random;
mod start;
mod task;

pub use boundary::Boundary;
pub use evaluator::Evaluator;
pub use outcome::{COLLAPSED_BELOW, DIVERGED_ABOVE, Outcome};
pub use parameter::{Algorithm, Kind, MAX_PARTICLES, Parameter, Setting, Value};
pub use start::{Init, VelocityInit};
pub use task::{Halt, Observer, Optimiser, Record, Search, Task, View};

/// The algorithms for landscapes. A new one is a file and a line here.
pub const ON_POINTS: &[Algorithm] = &[pso::PSO, bat::BAT, bat::GCBA, random::RANDOM];

/// The algorithms for feature selection.
pub const ON_MASKS: &[Algorithm] =
    &[masks::GCBA, masks::BBA, masks::BPSO, masks::GA, masks::RANDOM, masks::EXHAUSTIVE];
