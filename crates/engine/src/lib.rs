//! From an experiment to stored runs: [`experiment`] → [`plan`] → [`execute`] → [`store`].
//!
//! ```
//! use engine::execute::Engine;
//! use engine::experiment::{Draft, Entry, Item};
//! use engine::{Control, Registry};
//!
//! let draft = Draft::new("example")
//!     .set("runs", 3)
//!     .algorithm(Entry::named("pso").set("omega", Item::range(0.0, 0.8, 5)))
//!     .landscape(Entry::named("sphere").set("dims", 2));
//! let control = Control::new(None)?;
//! let engine = Engine::new(draft.check(&Registry::default())?, &control)?;
//! assert_eq!(engine.run_in_memory(&control)?.len(), 15);
//!
//! let mistake = draft.set("runs", 0).check(&Registry::default()).unwrap_err();
//! assert_eq!(mistake.key(), Some("runs"));
//! # Ok::<(), engine::Error>(())
//! ```

mod control;
mod error;
pub mod execute;
pub mod experiment;
pub mod export;
pub mod minimize;
pub mod plan;
mod registry;
pub mod replay;
pub mod schedule;
pub mod statistics;
pub mod store;
pub mod text;

pub use control::{Control, Listener};
pub use error::{Error, Mistake, Origin, Result, Spelling, Switch};
pub use registry::{Nature, Provenance, Registry, Supplied};
