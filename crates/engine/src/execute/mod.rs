//! Makes a plan's runs.

mod chooser;
mod continuity;
mod engine;
mod forecast;
mod instances;
mod objective;
mod recorder;
mod runnable;
mod samples;
mod selector;
mod shard;
mod threads;
mod wanted;

pub use self::engine::Engine;
pub use self::forecast::Forecast;
pub use self::instances::Instance;
pub use self::objective::Objective;
pub(crate) use self::runnable::Context;
pub use self::runnable::ReadyCell;
pub use self::shard::Shard;
pub use self::wanted::Wanted;
