//! Threads, signals and the progress bar.

use std::fmt;
use std::io::Write;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use lanes::SimdChoice;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::schedule::Round;
use crate::{Control, Error, Listener, Result};

#[derive(Args)]
pub struct Machine {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The instruction set: auto, avx2 or baseline. It never changes a result
    #[arg(long, default_value = "auto", value_name = "LEVEL")]
    simd: SimdChoice,
}

impl Machine {
    pub fn with_threads(threads: usize) -> Self {
        Self { threads: Some(threads), simd: SimdChoice::Auto }
    }

    pub fn control(&self) -> Result<Control> {
        let mut control = Control::new(self.threads)?;
        control.level = self
            .simd
            .level()
            .ok_or_else(|| Error::input("this CPU has no AVX2; use --simd auto"))?;
        control.listener = Box::new(Terminal::default());
        Ok(control)
    }
}

/// From here on, SIGINT and SIGTERM let finished work be saved before the program ends.
pub fn catch_signals(control: &Control) -> Result<()> {
    let failed = |error| Error::Failure(format!("cannot catch signals: {error}"));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, control.cancel.clone()).map_err(failed)?;
    }
    // Caught, a limit on file size is an error that can be explained; uncaught, it kills.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())
        .map_err(failed)?;
    Ok(())
}

/// Does work that is safe to abandon at any point. If it does not heed a signal within a second,
/// the program says `farewell` and ends.
pub fn abandon_on_signal<T>(
    control: &Control,
    farewell: impl Fn() + Send,
    work: impl FnOnce() -> T,
) -> T {
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut signalled = None;
            while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                let Err(error) = control.check() else { continue };
                let since = *signalled.get_or_insert_with(Instant::now);
                if since.elapsed() > Duration::from_secs(1) {
                    farewell();
                    tell(&error.to_string());
                    std::process::exit(error.exit_code().into());
                }
            }
        });
        work()
    })
}

/// Writes a line to stderr, which may be closed.
pub fn tell(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// indicatif draws nothing where stderr is no terminal.
#[derive(Default)]
struct Terminal {
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    bar: Option<ProgressBar>,
    round: Option<Round>,
}

impl Listener for Terminal {
    fn notice(&self, message: &str) {
        self.progress
            .lock()
            .expect("no holder panics")
            .bar
            .as_ref()
            .inspect(|bar| bar.finish_and_clear());
        tell(&format!("note: {message}"));
    }

    fn round(&self, round: Round) {
        *self.progress.lock().expect("no holder panics") =
            Progress { bar: None, round: Some(round) };
    }

    fn progress(&self, done: u64, total: u64) {
        let Progress { bar, round } = &mut *self.progress.lock().expect("no holder panics");
        let bar = bar.get_or_insert_with(|| new_bar(total, *round));
        if done >= total {
            bar.finish_and_clear();
        } else if done == bar.position() {
            bar.tick();
        } else {
            bar.set_position(done);
        }
    }
}

fn new_bar(total: u64, round: Option<Round>) -> ProgressBar {
    // Runs are made in a scattered order, so all the time so far is a better guide than the latest.
    let left = |state: &ProgressState, out: &mut dyn fmt::Write| {
        let share = f64::from(state.fraction());
        let _ = match Duration::try_from_secs_f64(
            state.elapsed().as_secs_f64() * (1.0 - share) / share,
        ) {
            Ok(left) => write!(out, "{:#}", HumanDuration(left)),
            Err(_) => out.write_str("?"),
        };
    };
    let style = ProgressStyle::with_template(
        "{prefix}{wide_bar} {percent:>3}%  {elapsed} so far, {left} left ",
    );
    let round = round
        .map(|Round { number, later }| format!("round {number} of at most {} ", number + later));
    ProgressBar::new(total)
        .with_style(style.expect("a valid template").with_key("left", left))
        .with_prefix(round.unwrap_or_default())
        .with_finish(ProgressFinish::AndClear)
}

/// A path or argument as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), Into::into)
}
