//! However a sweep is cut up, its results are the same.

use std::process::Command;

use sweep::execute::Shard;

use crate::common::{Sandbox, assert_contains, number};
use crate::resume::{BULKY, Running, SMALL, assert_same_as_whole, parts, selection};

#[test]
fn shards_give_the_whole_in_one_folder_or_copied_together() {
    for sandbox in [Sandbox::with(SMALL), selection()] {
        sandbox.ok("run e.toml --out whole --no-report");
        let whole = sandbox.runs("whole");
        for count in [1, 3, 7] {
            let (shared, copied) = (format!("shared{count}"), format!("copied{count}"));
            let line = |index, out: &str| format!("run e.toml --shard {index}/{count} --out {out}");
            let start = |index| Running::start(&sandbox, &line(index, &shared));
            for running in Vec::from_iter((0..count).map(start)) {
                assert_eq!(running.end(), (Some(0), String::new()));
            }
            let mut made = 0;
            for index in 0..count {
                let own = format!("own{index}of{count}");
                sandbox.ok(&line(index, &own));
                made += sandbox.runs(&own).len();
                let paths = [sandbox.path(&own).join("."), sandbox.path(&copied)];
                assert!(Command::new("cp").arg("-R").args(paths).status().unwrap().success());
            }
            assert_eq!(made, whole.len(), "no run is in two shards");
            for folder in [shared, copied] {
                assert_eq!(sandbox.runs(&folder), whole);
                sandbox.ok(&format!("run e.toml --out {folder} --no-report"));
                assert_same_as_whole(&sandbox, &folder);
            }
        }
    }
}

#[test]
fn a_report_on_an_unfinished_folder_says_what_is_missing() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.ok("run e.toml --out whole --no-report");
    sandbox.ok("run e.toml --out out --shard 0/4");
    assert_eq!(sandbox.list("out"), ["experiment.toml", "manifest.json", "parts"]);
    assert_contains(&sandbox.ok("report out"), &["Partial", "36 runs of 48 missing"]);
    assert_contains(&sandbox.read("out/report.html"), &["Partial"]);
    assert!(sandbox.csv("out/cells.csv").iter().all(|cell| number(cell, "runs") == 2.0));
    // Shards of another count overlap the first.
    sandbox.ok("run e.toml --out out --shard 0/2");
    sandbox.ok("run e.toml --out out --shard 1/2");
    assert!(!sandbox.ok("report out").contains("Partial"));
    assert_same_as_whole(&sandbox, "out");
}

#[test]
fn a_shard_leaves_one_part_however_often_it_was_started() {
    let sandbox = Sandbox::with(BULKY);
    for runs in [10, 2000] {
        sandbox.ok(&format!("run e.toml --out out --shard 0/1 --set runs={runs}"));
        assert_eq!(parts(&sandbox, "out").len(), 1);
        assert_eq!(sandbox.runs("out").len(), 4 * runs);
    }
}

#[test]
fn more_parts_than_files_may_be_open_are_gathered() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.ok("run e.toml --out whole --no-report");
    for index in 0..8 {
        sandbox.ok(&format!("run e.toml --out out --shard {index}/8"));
    }
    for part in parts(&sandbox, "out") {
        for copy in 0..100 {
            std::fs::copy(sandbox.path(&part), sandbox.path(&format!("{part}-{copy}.part")))
                .unwrap();
        }
    }
    let output = crate::damage::limited(&sandbox, "-n 200", "run e.toml --out out --no-report");
    assert!(output.status.success(), "{output:?}");
    assert_same_as_whole(&sandbox, "out");
}

#[test]
fn costly_cells_are_spread_evenly_even_if_they_recur_with_the_shards() {
    let mut costs = [0; 16];
    for cell in 0..160_000 {
        costs[Shard::of(cell, 0, 16) as usize] += if cell % 16 == 3 { 100 } else { 1 };
    }
    let (most, total) = (costs.into_iter().max().unwrap(), costs.into_iter().sum::<u32>());
    assert!(f64::from(16 * most) < 1.1 * f64::from(total), "{costs:?}");
}

#[test]
fn a_shard_that_does_not_exist_is_refused() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.fails("run e.toml --shard 4/4", 2, &["count from 0", "3/4"]);
    sandbox.fails("run e.toml --shard 0/0", 2, &["I/N"]);
    assert_eq!(sandbox.list(""), ["e.toml"]);
}
