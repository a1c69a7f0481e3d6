//! Measures where swarm optimisers converge.
//!
//! Data flows one way, a module a stage:
//! [`experiment`] → [`plan`] → [`execute`] → [`store`] → [`analyse`] → [`plot`] → [`report`].
//! A [`Job`] takes an experiment as far as stored runs, and [`finish`] takes it from there. An
//! experiment is TOML, as here, or a [`Draft`](experiment::Draft); a [`Registry`] adds algorithms.
//!
//! ```
//! use sweep::experiment::Source;
//! use sweep::{Control, Job};
//!
//! let text = r#"
//!     runs = 10
//!     [[algorithm]]
//!     name = "pso"
//!     phi = [1.5, 3.5]
//!     [[landscape]]
//!     name = "sphere"
//! "#;
//! let control = Control::new(None)?;
//! let job = Job::new(&Source::from_text("example", text), &Default::default(), &control)?;
//! let (analysis, runs) = job.run_in_memory(&control)?;
//! assert_eq!(runs.len(), 20);
//! assert_eq!([analysis.cells[0].successes(), analysis.cells[1].successes()], [10, 0]);
//! # Ok::<(), sweep::Error>(())
//! ```
//!
//! With `default-features = false` there is no command line, and nothing that draws: the feature
//! `report` brings [`finish`], [`plot`] and [`report`] back.

#[cfg(feature = "command")]
pub mod cli;
#[cfg(feature = "report")]
mod finish;
mod job;
pub mod studies;

pub use analysis as analyse;
pub use analysis::{rows as table, theory};
pub use engine::{
    Control, Error, Listener, Mistake, Nature, Origin, Provenance, Registry, Result, Spelling,
    Supplied, Switch, execute, experiment, export,
    minimize::{Quest, minimize},
    plan, replay, schedule, store,
};
pub use {landscape, lanes, swarm_core};
#[cfg(feature = "report")]
pub use {report, report::plot};

#[cfg(feature = "report")]
pub use self::finish::finish;
pub use self::job::Job;

/// What a program needs to sweep an optimiser or a function of its own.
pub mod prelude {
    pub use engine::experiment::{Draft, Entry, Item};
    pub use engine::{Control, Registry, Supplied};
    pub use landscape::{Batch, Fault, Layout};
    pub use lanes::{Rng, Seed};
    pub use swarm_core::{Algorithm, Evaluator, Kind, Optimiser, Parameter, Search, Setting, Task};

    pub use crate::Job;
}
