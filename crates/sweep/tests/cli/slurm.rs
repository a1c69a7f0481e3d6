//! `sweep submit`, against the scripts in `data/fake-slurm` and against a real Slurm.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::process::Command;

use sweep::execute::Shard;

use crate::common::{Sandbox, assert_contains, repository};
use crate::damage::snapshot;
use crate::resume::{SMALL, assert_same_as_whole, parts, selection, wait_until};

const AWKWARD: &str = "it's \"100%j\" $HOME `id` #1";

/// `sweep submit`, with the fake Slurm alone on its PATH.
fn submit(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command(&format!("submit e.toml {line}"));
    command.env("PATH", repository("crates/sweep/tests/data/fake-slurm"));
    command
}

/// Checks the exit code, and returns stdout and stderr.
#[track_caller]
fn said(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{command:?}: {text}");
    text
}

/// The value of a job's option. As in `sbatch`, the last one counts.
fn option(sandbox: &Sandbox, job: u32, name: &str) -> Option<String> {
    let arguments = sandbox.read(&format!("queue/{job}.arguments"));
    arguments
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix(name))
        .map(|rest| rest.trim_start_matches('=').into())
}

/// Runs a task of a queued job, from another folder.
fn task(sandbox: &Sandbox, job: u32, index: u32) -> Command {
    let mut command = Command::new("sh");
    command.arg(format!("{job}.sh")).current_dir(sandbox.path("queue"));
    command.env("SLURM_ARRAY_TASK_ID", index.to_string());
    command
}

#[test]
fn submitting_again_queues_only_what_is_missing() {
    let sandbox = selection();
    sandbox.ok("run e.toml --out whole --no-report --set seed=5");
    let again = || said(&mut submit(&sandbox, "--out out --shards 4 --set seed=5"), 0);
    assert_contains(&again(), &["4 of 4 shards as job 1", "Job 2", "out/logs"]);
    assert_eq!(option(&sandbox, 1, "--array").unwrap(), "0-3");
    assert_eq!(option(&sandbox, 2, "--dependency").unwrap(), "afterany:1");
    assert!(sandbox.path("out/logs").is_dir());

    let text = sandbox.read("e.toml");
    sandbox.write("e.toml", "half-way through an edit");
    said(&mut task(&sandbox, 1, 1), 0);
    assert_contains(&said(&mut task(&sandbox, 2, 0), 0), &["Partial"]);
    sandbox.write("e.toml", text);

    again();
    assert_eq!(option(&sandbox, 3, "--array").unwrap(), "0,2-3");
    for index in [0, 2, 3] {
        said(&mut task(&sandbox, 3, index), 0);
    }
    assert_contains(&again(), &["Every run is there", "Job 5"]);
    assert_eq!([option(&sandbox, 5, "--array"), option(&sandbox, 5, "--dependency")], [None, None]);
    said(&mut task(&sandbox, 5, 0), 0);
    assert_same_as_whole(&sandbox, "out");
    assert_contains(&again(), &["Nothing to submit"]);
    assert!(!sandbox.path("queue/6.sh").exists());
}

#[test]
fn each_round_is_an_array_that_waits_for_the_last() {
    let sandbox = Sandbox::with(&format!("adaptive = 'best'\n{}", crate::adaptive::GRID));
    sandbox.ok("run e.toml --out whole");
    let queued = said(&mut submit(&sandbox, "--out out --shards 2 -- --dependency=afterok:77"), 0);
    assert_contains(&queued, &["2 shards for each of up to 8 rounds", "Job 9"]);
    assert_eq!(option(&sandbox, 1, "--dependency").unwrap(), "afterok:77");
    for job in 1..=8 {
        assert_eq!(option(&sandbox, job + 1, "--dependency").unwrap(), format!("afterany:{job}"));
        said(&mut task(&sandbox, job, 0), 0);
        // One task fails, so that the rounds outlast the arrays.
        if job != 3 {
            said(&mut task(&sandbox, job, 1), 0);
        }
    }
    assert_contains(&said(&mut task(&sandbox, 9, 0), 0), &["Partial results: round 8"]);

    assert_contains(
        &said(&mut submit(&sandbox, "--out out --shards 1"), 0),
        &["as job 10", "Job 11"],
    );
    said(&mut task(&sandbox, 10, 0), 0);
    assert_contains(&said(&mut task(&sandbox, 11, 0), 0), &["The best setting"]);
    assert_same_as_whole(&sandbox, "out");
}

#[test]
fn shards_beyond_the_largest_array_go_into_further_arrays() {
    let sandbox = Sandbox::with(SMALL);
    said(submit(&sandbox, "--out out --shards 7 --at-once 2").env("MAX_ARRAY_SIZE", "3"), 0);
    assert_eq!(
        [1, 2, 3].map(|job| option(&sandbox, job, "--array").unwrap()),
        ["0-2%2", "0-2%2", "0%2"]
    );
    assert_eq!(option(&sandbox, 4, "--dependency").unwrap(), "afterany:1:2:3");
    for shard in 0..7 {
        let text = said(&mut task(&sandbox, 1 + shard / 3, shard % 3), 0);
        assert_contains(&text, &[&format!("Shard {shard}/7")]);
    }
    assert_eq!(sandbox.runs("out").len(), 48);
}

#[test]
fn scattered_shards_go_into_arrays_that_sbatch_can_read() {
    let sandbox = Sandbox::with(SMALL);
    let wide = "--set runs=1 --set phi={from=1,to=2,steps=1500} --set dims=2";
    sandbox.ok(&format!("run e.toml --out out {wide} --set runs=2 --shard 0/2"));
    let mut command = submit(&sandbox, &format!("--out out --shards 9000 {wide} --at-once 50"));
    said(command.env("MAX_ARRAY_SIZE", "100001"), 0);
    let jobs = sandbox.list("queue").len() as u32 / 2;
    let arrays = Vec::from_iter((1..jobs).map(|job| option(&sandbox, job, "--array").unwrap()));
    assert!(arrays.iter().all(|array| array.len() <= 4096 && array.ends_with("%50")));
    let mut queued = Vec::new();
    for range in arrays.iter().flat_map(|array| array.trim_end_matches("%50").split(',')) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        queued.extend(first.parse::<u32>().unwrap()..=last.parse().unwrap());
    }
    let places = (0..1500).flat_map(|cell| [(cell, 0), (cell, 1)]);
    let missing = places.filter(|&(cell, run)| Shard::of(cell, run, 2) == 1);
    let missing = BTreeSet::from_iter(missing.map(|(cell, run)| Shard::of(cell, run, 9000)));
    assert_eq!(queued, Vec::from_iter(missing));
    assert!(arrays.len() > 1, "{arrays:?}");
}

#[test]
fn more_tasks_than_the_cluster_holds_are_refused_before_any_is_queued() {
    let sandbox = Sandbox::with(SMALL);
    let with = |shards| {
        let mut command = submit(&sandbox, &format!("--out out --shards {shards}"));
        command.env("MAX_JOB_COUNT", "8").env("WARN", "the time limit is cut to 1 hour");
        command
    };
    assert_contains(&said(&mut with(8), 2), &["8 tasks and the report", "8 jobs", "MaxJobCount"]);
    assert!(!sandbox.path("queue").exists());
    assert_contains(&said(&mut with(7), 0), &["warning: the time limit is cut", "7 of 7 shards"]);
}

#[test]
fn paths_stay_text() {
    for (folder, log) in [
        (AWKWARD, "/it's \"100%%j\" $HOME `id` #1/logs/shards-%A_%a.log"),
        (r"back\slash %j", r"/back\\slash %j/logs/shards.log"),
    ] {
        let sandbox = Sandbox::with(SMALL);
        said(submit(&sandbox, "--shards 1 --out").arg(folder), 0);
        assert!(option(&sandbox, 1, "--output").unwrap().ends_with(log));
        said(&mut task(&sandbox, 1, 0), 0);
        assert_eq!(sandbox.runs(folder).len(), 48);
    }
}

#[test]
fn tasks_run_the_command_as_it_was_called_on_the_cores_they_were_given() {
    let sandbox = Sandbox::with(SMALL);
    std::os::unix::fs::symlink("/bin/echo", sandbox.path("a script")).unwrap();
    said(submit(&sandbox, "--shards 2 --out out").arg0("./a script"), 0);
    let line = said(
        task(&sandbox, 1, 1).env("SLURM_CPUS_PER_TASK", "6").env("SLURM_CPUS_ON_NODE", "8"),
        0,
    );
    assert_contains(&line, &["out/experiment.toml --out", "--shard 1/2 --threads 6"]);
    let line = said(
        task(&sandbox, 2, 0).env_remove("SLURM_CPUS_PER_TASK").env("SLURM_CPUS_ON_NODE", "8"),
        0,
    );
    assert_contains(&line, &["report", "--threads 8"]);
}

#[test]
fn a_dry_run_prints_the_scripts_and_changes_nothing() {
    let sandbox = Sandbox::with(SMALL);
    let dry =
        |line| said(&mut submit(&sandbox, &format!("--out out --shards 3 --dry-run {line}")), 0);
    assert_contains(
        &dry("-- --time=5"),
        &["--time=5", "--array=0-2", "#!/bin/sh", "exec", "afterany"],
    );
    assert_eq!(sandbox.list(""), ["e.toml"]);
    sandbox.ok("run e.toml --out out --shard 1/3");
    sandbox.write("out/parts/bad.part", "");
    let before = snapshot(&sandbox.path(""));
    assert_contains(&dry(""), &["--array=0,2", "bad.part would be set aside"]);
    assert_contains(&dry("--set runs=20"), &["--array=0-2"]);
    assert!(snapshot(&sandbox.path("")) == before);
}

#[test]
fn a_failed_submission_gives_the_cause_and_leaves_no_job() {
    let sandbox = Sandbox::with(SMALL);
    let command = || submit(&sandbox, "--out out --shards 4");
    assert_contains(
        &said(command().env("PATH", sandbox.path("")), 1),
        &["no sbatch", "login node"],
    );
    assert_contains(&said(command().env("REJECT", "1"), 1), &["Invalid account"]);
    assert!(sandbox.list("queue").is_empty());
    let settings = [("REJECT", "3"), ("MAX_ARRAY_SIZE", "2"), ("CLUSTER", "east")];
    assert_contains(&said(command().envs(settings), 1), &["Invalid account", "cancelled: 1 2"]);
    assert_eq!(option(&sandbox, 2, "--clusters").unwrap(), "east");
    assert_eq!(sandbox.read("queue/cancelled"), "--clusters=east 1 2\n");
}

#[test]
fn arguments_pass_to_sbatch_unless_they_would_undo_the_submission() {
    let sandbox = Sandbox::with(SMALL);
    let with = |arguments| submit(&sandbox, &format!("--out out --shards 2 -- {arguments}"));
    for arguments in
        ["--array=0-9", "--arr 3", "-a0-9", "--wrap=true", "--test-only", "-Q", "--mem 1G job.sh"]
    {
        assert_contains(&said(&mut with(arguments), 2), &["out of sbatch's arguments"]);
    }
    assert_eq!(sandbox.list(""), ["e.toml"]);
    // The fake runs no job, so waiting ends with everything still to do.
    let text = said(&mut with("--job-name='my job' --wait --dependency=afterok:77 -A lab"), 1);
    assert_contains(&text, &["work left", "out/logs"]);
    let both = |name| [1, 2].map(|job| option(&sandbox, job, name).unwrap_or("none".into()));
    assert_eq!(both("--job-name"), ["my job", "my job"]);
    assert_eq!(both("--wait"), ["none", ""]);
    assert_eq!(both("--dependency"), ["afterok:77", "afterany:1"]);
}

#[test]
#[ignore = "needs Slurm; .ci/slurm starts one"]
fn a_real_slurm_finishes_a_sweep_whose_tasks_are_cancelled_and_requeued() {
    // Each shard saves its first part about a sixth of the way through.
    let sandbox = Sandbox::with(
        "runs = 10000\niterations = 100\ncurves = true\nstop_at_goal = false\n[[algorithm]]
        name = 'pso'\nphi = [1, 1.5, 2]\n[[landscape]]\nname = 'rastrigin'\ndims = 30\n",
    );
    sandbox.ok("run e.toml --out whole --no-report");
    let line = format!("submit e.toml --shards 2 --out {}", shlex::try_quote(AWKWARD).unwrap());
    let queued = sandbox.ok(&line);
    let (array, _) = queued.split_once("as job ").unwrap().1.split_once('.').unwrap();
    let slurm = |program, arguments: &[&str]| said(Command::new(program).args(arguments), 0);
    let mut stops = vec![(0, "scancel", "--quiet"), (1, "scontrol", "requeue")];
    wait_until("both tasks are stopped midway", || {
        stops.retain(|&(index, program, word)| {
            let has_begun = parts(&sandbox, AWKWARD).concat().contains(&format!("shard-{index}-"));
            has_begun.then(|| slurm(program, &[word, &format!("{array}_{index}")])).is_none()
        });
        stops.is_empty()
    });
    wait_until("the queue is empty", || {
        std::thread::sleep(std::time::Duration::from_millis(500));
        slurm("squeue", &["--noheader", "--name=e-shards,e-report"]).is_empty()
    });
    let log = sandbox.read(&format!("{AWKWARD}/logs/shards-{array}_1.log"));
    assert_contains(&log, &["interrupted", "Shard 1/2 is complete"]);
    assert!(!log.contains("15,000 new runs"), "{log}");
    assert_contains(&sandbox.read(&format!("{AWKWARD}/report.html")), &["Partial"]);

    sandbox.ok(&format!("{line} -- --wait --cpus-per-task=2"));
    assert_same_as_whole(&sandbox, AWKWARD);
    let logs = sandbox.list(&format!("{AWKWARD}/logs"));
    assert_eq!(logs.iter().filter(|name| name.starts_with("shards")).count(), 3, "{logs:?}");
    assert_contains(&sandbox.ok(&line), &["Nothing to submit"]);
}

#[test]
#[ignore = "needs Slurm; .ci/slurm starts one"]
fn a_real_slurm_takes_a_backslash_and_explains_a_rejection() {
    let sandbox = Sandbox::with(SMALL);
    let line = r"submit e.toml --shards 2 --out 'back\slash %j' -- --job-name=other";
    sandbox.fails(&format!("{line} --partition=none"), 1, &["invalid partition"]);
    sandbox.ok(&format!("{line} --wait"));
    assert_contains(&sandbox.read(r"back\slash %j/logs/shards.log"), &["Shard 0/2", "Shard 1/2"]);
}

#[test]
#[ignore = "needs Slurm; .ci/slurm starts one"]
fn a_real_slurm_makes_an_adaptive_map() {
    let sandbox = Sandbox::with(&format!("adaptive = 'map'\n{}", crate::adaptive::GRID));
    sandbox.ok("run e.toml --out whole --no-report");
    sandbox.ok("submit e.toml --shards 2 --out out -- --wait");
    assert_same_as_whole(&sandbox, "out");
}
