//! Measures where swarm optimisers converge.
//!
//! Data flows one way, a module a stage:
//! [`experiment`] → [`plan`] → [`execute`] → [`store`] → [`analyse`] → [`plot`] → [`report`].
//! A [`Job`] takes an experiment as far as stored runs, and [`finish`] takes it from there.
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

pub mod analyse;
pub mod cli;
mod control;
mod error;
pub mod execute;
pub mod experiment;
pub mod export;
mod job;
pub mod plan;
pub mod plot;
pub mod replay;
pub mod report;
mod slurm;
pub mod store;
pub mod table;
mod text;
pub mod theory;

pub use control::{Control, Listener};
pub use error::{Error, Result};
pub use job::{Job, finish};
