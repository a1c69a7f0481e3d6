//! A sweep that is stopped and started again gives what an uninterrupted one does.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use lanes::Seed;

use crate::common::{Sandbox, assert_contains};

/// 48 runs in 6 cells, which take no time.
pub const SMALL: &str = "runs = 8\niterations = 30\n[[algorithm]]\nname = 'pso'\nparticles = 5
    phi = [1, 2, 3.5]\n[[landscape]]\nname = 'rastrigin'\ndims = [2, 3]\n";

/// Short runs with long curves, which fill several parts in a moment.
pub const BULKY: &str = "runs = 2000\niterations = 100\ncurves = true\n[[algorithm]]\nname = 'pso'
    particles = 3\nphi = [1, 2, 3, 4]\n[[landscape]]\nname = 'sphere'\ndims = 2\nshift = true\n";

/// A run that ends at once, and then one that takes hours.
const ENDLESS: &str = "runs = 1\niterations = 1000000000\n[[algorithm]]\nname = 'random'
    [[landscape]]\nname = 'sphere'\ngoal = 1e300\n[[landscape]]\nname = 'rastrigin'\ngoal = 1e-300\n";

/// A small feature selection on a generated table.
pub fn selection() -> Sandbox {
    let sandbox = Sandbox::with(
        "runs = 12\niterations = 8\n[[algorithm]]\nname = 'gcba'\nparticles = [4, 6]
        [[dataset]]\npath = 'table.csv'\ntarget = 'class'\nmethod = 'search'\nfolds = 3\nnested = 2\nouter_folds = 2\n",
    );
    let line = |row: u64| {
        let values = [0, 1, 2, 3, 4, 5, 6].map(|column| Seed(row).child(column).0 % 100);
        let class = if values[0] + values[3] > 100 { "high" } else { "low" };
        format!("{},{class}\n", values.map(|value| value.to_string()).join(","))
    };
    sandbox.write(
        "table.csv",
        format!("a,b,c,d,e,f,g,class\n{}", String::from_iter((0..90).map(line))),
    );
    sandbox
}

/// A process that does not outlive a failed test.
pub struct Running(pub Child);

impl Running {
    pub fn start(sandbox: &Sandbox, line: &str) -> Self {
        Self(sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// The exit code and stderr.
    pub fn end(mut self) -> (Option<i32>, String) {
        wait_until("the process ends", || self.0.try_wait().unwrap().is_some());
        (
            self.0.wait().unwrap().code(),
            std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap(),
        )
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(300), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The paths of a folder's parts, in the sandbox.
pub fn parts(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let parts = format!("{folder}/parts");
    let names = if sandbox.path(&parts).exists() { sandbox.list(&parts) } else { Vec::new() };
    names
        .iter()
        .filter(|name| name.ends_with(".part"))
        .map(|name| format!("{parts}/{name}"))
        .collect()
}

/// Checks that `folder` is finished, with the same bytes as the folder `whole`.
#[track_caller]
pub fn assert_same_as_whole(sandbox: &Sandbox, folder: &str) {
    let runs = |folder: &str| std::fs::read(sandbox.path(folder).join("runs.parquet")).unwrap();
    assert_eq!(sandbox.read(&format!("{folder}/cells.csv")), sandbox.read("whole/cells.csv"));
    assert!(runs(folder) == runs("whole"), "the runs of {folder} differ");
    let left = |name: &String| name == "parts" || name.starts_with('.');
    assert!(!sandbox.list(folder).iter().any(left), "{:?}", sandbox.list(folder));
}

/// Kills a sweep three times in each of several folders, anywhere from its start to its last file.
fn survives_kills(sandbox: &Sandbox, folders: u64) {
    let start = Instant::now();
    sandbox.ok("run e.toml --out whole --no-report --threads 2");
    let duration = start.elapsed();
    for folder in 0..folders {
        let line = format!("run e.toml --out {folder} --no-report --threads 2");
        for kill in 0..3 {
            let random = Seed(folder).child(kill).0;
            let shard = if random.is_multiple_of(3) { "--shard 1/2" } else { "" };
            let _killed_when_dropped = Running::start(sandbox, &format!("{line} {shard}"));
            std::thread::sleep(
                duration.mul_f64((random % 1000) as f64 / 1000.0) / (kill as u32 + 1),
            );
        }
        sandbox.ok(&line);
        assert_same_as_whole(sandbox, &folder.to_string());
        assert!(!sandbox.path(&format!("{folder}/damaged")).exists());
    }
}

#[test]
fn a_sweep_of_landscapes_survives_kills_at_random_moments() {
    survives_kills(&Sandbox::with(BULKY), 10);
}

#[test]
fn a_feature_selection_survives_kills_at_random_moments() {
    survives_kills(&selection(), 10);
}

#[test]
fn a_finished_run_is_saved_while_a_long_one_goes_on() {
    let sandbox = Sandbox::with(ENDLESS);
    let running = Running::start(&sandbox, "run e.toml --out out --threads 1");
    wait_until("a part is saved", || !parts(&sandbox, "out").is_empty());
    drop(running);
    assert_eq!(sandbox.runs("out").len(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_saves_what_is_finished_and_says_how_to_go_on() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::with(ENDLESS);
        let running = Running::start(&sandbox, "run e.toml --out 'my out' --threads 1");
        let id = running.0.id();
        let user_ticks = || {
            let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
            status.split(' ').nth(13).unwrap().parse::<u32>().unwrap()
        };
        wait_until("it is deep in the second run", || user_ticks() >= 20);
        Command::new("sh").args(["-c", &format!("kill -{signal} {id}")]).status().unwrap();
        let (code, stderr) = running.end();
        assert_eq!(code, Some(130), "{stderr}");
        assert_contains(&stderr, &["saved", "same command again", "sweep report 'my out'"]);
        assert_eq!(sandbox.runs("my out").len(), 1);
    }
}

#[test]
fn a_larger_runs_computes_only_the_new_and_a_smaller_loses_nothing() {
    for (sandbox, new) in [(Sandbox::with(SMALL), "30 new runs"), (selection(), "18 new runs")] {
        sandbox.ok("run e.toml --out whole --no-report");
        sandbox.ok("run e.toml --out out --no-report --set runs=3");
        assert_contains(&sandbox.ok("run e.toml --out out --shard 0/1"), &[new]);
        assert_contains(&sandbox.ok("run e.toml --out out --shard 0/1"), &["with 0 new runs"]);
        sandbox.fails("run e.toml --out out --no-report --set runs=2", 0, &["keeps them all"]);
        assert_same_as_whole(&sandbox, "out");
    }
}

#[test]
fn a_folder_killed_just_after_its_manifest_is_resumed() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.ok("run e.toml --out whole --no-report");
    sandbox.write("out/manifest.json", sandbox.read("whole/manifest.json"));
    sandbox.write("out/.sweep-tmp-abcdef", "seed =");
    sandbox.fails("run e.toml --out out --set seed=2", 2, &["`seed = 1`", "`seed = 2`"]);
    sandbox.ok("run e.toml --out out --no-report");
    assert_same_as_whole(&sandbox, "out");
    assert_eq!(sandbox.read("out/experiment.toml"), sandbox.read("whole/experiment.toml"));
}

#[test]
fn processes_on_the_same_work_count_each_run_once() {
    for text in [SMALL, SMALL, SMALL, SMALL, BULKY] {
        let sandbox = Sandbox::with(text);
        sandbox.ok("run e.toml --out whole --no-report");
        let line = "run e.toml --out out --no-report --threads 1";
        for running in [(); 3].map(|()| Running::start(&sandbox, line)) {
            assert_eq!(running.end(), (Some(0), String::new()));
        }
        assert_same_as_whole(&sandbox, "out");
    }
}
