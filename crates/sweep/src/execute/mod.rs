//! Spreads a plan's runs over the threads.

mod engine;
mod objective;
mod pending;
mod recorder;
mod selector;
mod shard;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use rayon::prelude::*;

pub use self::engine::{Engine, ReadyCell};
pub use self::objective::{Functions, Objective};
pub use self::pending::Pending;
pub use self::selector::{Search, Selector};
pub use self::shard::Shard;
use crate::store::Run;
use crate::{Control, Error, Result};

/// How often finished runs are collected. Waking for each one would cost more than a short run.
const TICK: Duration = Duration::from_millis(10);
/// Workers wait when this many runs are uncollected.
const BACKLOG: usize = 1 << 15;

/// Makes the pending runs, and hands them to `collect` on this thread, in no fixed order. Whatever
/// stops the work, every run that did finish is handed over.
///
/// A supplied function may have state, so its runs are made on this thread, in a fixed order.
pub fn execute(
    engine: &Engine,
    pending: &Pending,
    control: &Control,
    mut collect: impl FnMut(&mut dyn Iterator<Item = Run>) -> Result<()>,
) -> Result<()> {
    let total: u64 = pending.iter().map(|(cell, run)| engine.steps(cell, run)).sum();
    let (steps, failure) = (AtomicU64::new(0), OnceLock::new());
    // The first failure is the cause; the interruptions that it brings about come too late to count.
    let fail = |error: Error| {
        let _ = failure.set(error);
        control.cancel.store(true, Ordering::Relaxed);
    };
    let (sender, receiver) = mpsc::sync_channel(BACKLOG.min(total as usize).max(1));
    let (collector, finished) = (std::thread::current(), OnceLock::new());
    let any_supplied = engine.objectives.iter().any(|objective| !objective.is_pure);
    let is_own = |&(cell, _): &(u32, u32)| any_supplied && engine.is_supplied(cell);
    let mut own = pending.iter().take_while(|_| any_supplied).filter(is_own);
    control.pool().in_place_scope(|scope| {
        scope.spawn(|_| {
            let _finish = OnDrop(|| {
                let _ = finished.set(());
                collector.unpark();
            });
            let shared = pending.iter().filter(|run| !is_own(run));
            shared.par_bridge().try_for_each_init(Option::default, |ready, (cell, run)| {
                ready.take_if(|ready: &mut ReadyCell| ready.id != cell);
                let ready = ready.get_or_insert_with(|| engine.ready(cell));
                let run = control.check().and_then(|()| engine.run(ready, run, &steps, control));
                sender.send(run.map_err(fail).ok()?).ok()
            });
        });
        let receiver = receiver;
        loop {
            let was_finished = finished.get().is_some();
            let made = own.next().and_then(|(cell, run)| {
                let make = |()| engine.run(&engine.ready(cell), run, &steps, control);
                control.check().and_then(make).map_err(fail).ok()
            });
            let is_busy = made.is_some();
            if let Err(error) = collect(&mut receiver.try_iter().take(BACKLOG).chain(made)) {
                break fail(error);
            }
            control.listener.progress(steps.load(Ordering::Relaxed), total);
            if is_busy {
                continue;
            } else if was_finished {
                break;
            }
            std::thread::park_timeout(TICK);
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Runs also when a worker panics, so that the collector never waits for ever.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
