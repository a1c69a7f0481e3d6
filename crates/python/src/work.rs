//! Does Rust's work with the GIL released, and brings back its errors, its notices, its progress
//! and Ctrl-C.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sweep::schedule::Round;
use sweep::{Control, Error, Listener, Spelling};

/// How often Python is asked for signals, and told of the progress.
const INTERVAL: Duration = Duration::from_millis(50);
/// A shorter call shows no bar.
const QUIET: Duration = Duration::from_secs(1);
/// Work that has not heeded Ctrl-C by then is left to end by itself.
const GRACE: Duration = Duration::from_secs(1);

const SPELLING: Spelling = Spelling { out: "out=", data: "data=", set: "set" };

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Input(mistake) => PyValueError::new_err(mistake.text(SPELLING)),
        Error::Table(error) => PyValueError::new_err(error.to_string()),
        Error::Failure(message) => PyOSError::new_err(message),
        Error::Objective(fault) => fault
            .downcast::<PyErr>()
            .map_or_else(|other| PyRuntimeError::new_err(other.to_string()), |raised| *raised),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// What the work and the calling thread share.
struct Watch {
    caller: ThreadId,
    start: Instant,
    cancel: Arc<AtomicBool>,
    /// What a signal handler raised.
    raised: OnceLock<PyErr>,
    notices: Mutex<Vec<String>>,
    done: AtomicU64,
    total: AtomicU64,
    round: AtomicU64,
    /// Milliseconds from the start.
    next_visit: AtomicU64,
    bar: OnceLock<Py<PyAny>>,
}

impl Watch {
    fn over(control: &mut Control) -> Arc<Self> {
        let watch = Arc::new(Self {
            caller: std::thread::current().id(),
            start: Instant::now(),
            cancel: control.cancel.clone(),
            raised: OnceLock::new(),
            notices: Mutex::default(),
            done: AtomicU64::new(0),
            total: AtomicU64::new(0),
            round: AtomicU64::new(0),
            next_visit: AtomicU64::new(0),
            bar: OnceLock::new(),
        });
        control.listener = Box::new(Relay(watch.clone()));
        watch
    }

    /// Runs Python's signal handlers, and cancels the work if one raises. Only the caller's thread may.
    fn visit_python(&self) {
        let elapsed = self.start.elapsed();
        if (elapsed.as_millis() as u64) < self.next_visit.load(Ordering::Relaxed) {
            return;
        }
        self.next_visit.store((elapsed + INTERVAL).as_millis() as u64, Ordering::Relaxed);
        let visit = |py: Python<'_>| {
            py.check_signals()?;
            if elapsed > QUIET { self.show_progress(py, elapsed) } else { Ok(()) }
        };
        if let Err(raised) = Python::attach(visit) {
            let _ = self.raised.set(raised);
            self.cancel.store(true, Ordering::Relaxed);
        }
    }

    fn show_progress(&self, py: Python<'_>, elapsed: Duration) -> PyResult<()> {
        if self.bar.get().is_none() {
            let _ = self.bar.set(py.import("swarm_sweep._progress")?.call_method0("Bar")?.unbind());
        }
        let [done, total, round] =
            [&self.done, &self.total, &self.round].map(|count| count.load(Ordering::Relaxed));
        let state = (done, total, round, elapsed.as_secs_f64());
        self.bar.get().map_or(Ok(()), |bar| bar.call_method1(py, "show", state).map(drop))
    }

    /// `result` is None if the work was left.
    fn conclude<T>(&self, py: Python<'_>, result: Option<sweep::Result<T>>) -> PyResult<T> {
        if let Some(bar) = self.bar.get() {
            bar.call_method0(py, "clear")?;
        }
        if let Some(raised) = self.raised.get() {
            return Err(raised.clone_ref(py));
        }
        let notices = self.notices.lock().expect("no holder panics").split_off(0);
        for notice in notices {
            py.import("warnings")?.call_method1("warn", (notice, py.None(), 2))?;
        }
        result.unwrap_or(Err(Error::Interrupted)).map_err(exception)
    }
}

struct Relay(Arc<Watch>);

impl Listener for Relay {
    fn notice(&self, message: &str) {
        self.0.notices.lock().expect("no holder panics").push(message.into());
    }

    fn round(&self, round: Round) {
        self.0.round.store(round.number as u64, Ordering::Relaxed);
    }

    fn progress(&self, done: u64, total: u64) {
        self.0.done.store(done, Ordering::Relaxed);
        self.0.total.store(total, Ordering::Relaxed);
        self.pulse();
    }

    fn pulse(&self) {
        if std::thread::current().id() == self.0.caller {
            self.0.visit_python();
        }
    }
}

/// Works on this thread, for a task that calls the user's functions, which Ctrl-C can then interrupt.
pub fn work_here<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    task: impl FnOnce(&Control) -> sweep::Result<T> + Send,
) -> PyResult<T> {
    let mut control = Control::new(threads).map_err(exception)?;
    let watch = Watch::over(&mut control);
    let result = py.detach(|| task(&control));
    watch.conclude(py, Some(result))
}

/// Works on another thread, while this one watches for signals. The task owns all that it uses, so
/// a step that cannot be cut short need not be waited for.
pub fn work<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    task: impl FnOnce(&Control) -> sweep::Result<T> + Send + 'static,
) -> PyResult<T> {
    let mut control = Control::new(threads).map_err(exception)?;
    let watch = Watch::over(&mut control);
    let result = py.detach(|| {
        let (running, ended) = mpsc::channel::<()>();
        let worker = std::thread::spawn(move || {
            let _running = running;
            task(&control)
        });
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            watch.visit_python();
            if watch.raised.get().is_some()
                && ended.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout)
            {
                return None;
            }
        }
        Some(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    watch.conclude(py, result)
}

/// [`work_here`] if the task `calls_python`, and else [`work`].
pub fn work_with<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    calls_python: bool,
    task: impl FnOnce(&Control) -> sweep::Result<T> + Send + 'static,
) -> PyResult<T> {
    if calls_python { work_here(py, threads, task) } else { work(py, threads, task) }
}
