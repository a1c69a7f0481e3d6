//! Does Rust's work with the GIL released, and brings back its errors, its notices and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sweep::{Control, Error, Listener, Spelling};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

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

/// Runs Python's signal handlers, and cancels the work if one raises.
#[derive(Clone)]
struct Signals {
    cancel: Arc<AtomicBool>,
    raised: Arc<OnceLock<PyErr>>,
}

impl Signals {
    fn check(&self) {
        if let Err(raised) = Python::attach(|py| py.check_signals()) {
            let _ = self.raised.set(raised);
            self.cancel.store(true, Ordering::Relaxed);
        }
    }
}

struct Relay {
    notices: mpsc::Sender<String>,
    /// Only if the work is done on the thread that Python called from.
    signals: Option<Signals>,
}

impl Listener for Relay {
    fn notice(&self, message: &str) {
        let _ = self.notices.send(message.into());
    }

    fn progress(&self, _done: u64, _total: u64) {
        self.pulse();
    }

    fn pulse(&self) {
        self.signals.iter().for_each(Signals::check);
    }
}

/// Where work is done.
#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    /// Another thread, while this one watches for signals.
    Other,
    /// This one, for work that calls the user's functions, which Ctrl-C can then interrupt.
    This,
}

pub fn work<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    thread: Thread,
    task: impl FnOnce(&Control) -> sweep::Result<T> + Send,
) -> PyResult<T> {
    let mut control = Control::new(threads).map_err(exception)?;
    let signals = Signals { cancel: control.cancel.clone(), raised: Arc::default() };
    let (notices, heard) = mpsc::channel();
    control.listener =
        Box::new(Relay { notices, signals: (thread == Thread::This).then(|| signals.clone()) });
    let result = py.detach(|| match thread {
        Thread::This => task(&control),
        Thread::Other => watched(|| task(&control), &signals),
    });
    if let Some(raised) = signals.raised.get() {
        return Err(raised.clone_ref(py));
    }
    for notice in heard.try_iter() {
        py.import("warnings")?.call_method1("warn", (notice, py.None(), 2))?;
    }
    result.map_err(exception)
}

fn watched<T: Send>(task: impl FnOnce() -> T + Send, signals: &Signals) -> T {
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let _running = running;
            task()
        });
        while ended.recv_timeout(SIGNAL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
            signals.check();
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
