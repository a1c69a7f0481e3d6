//! Folders that version 0.1.0 wrote, which every later version must open. They are never remade.

use std::process::Command;

use crate::common::{Record, Sandbox, assert_contains, repository};

fn copy_of(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let paths = [repository("crates/sweep/tests/data/format-1").join(name), sandbox.path("old")];
    assert!(Command::new("cp").arg("-R").args(paths).status().unwrap().success());
    sandbox
}

/// Later versions may add columns, and round the last digits otherwise.
#[track_caller]
fn assert_keeps(old: &[Record], new: &[Record]) {
    assert_eq!(old.len(), new.len());
    for (old, new) in old.iter().zip(new) {
        for (column, text) in old {
            let numbers = text.parse::<f64>().ok().zip(new[column].parse::<f64>().ok());
            let is_close = numbers.is_some_and(|(old, new)| (old - new).abs() <= 1e-12 * old.abs());
            assert!(is_close || *text == new[column], "{column}: {text} is now {}", new[column]);
        }
    }
}

/// Reports a fixture, and compares the tables with those kept beside the one called `finished`.
fn opens(name: &str, finished: &str, runs: usize) {
    let (sandbox, finished) = (copy_of(name), copy_of(finished));
    let summary = sandbox.ok("report old");
    assert!(!summary.contains("Partial") && !sandbox.path("old/damaged").exists(), "{summary}");
    assert_eq!(sandbox.runs("old").len(), runs);
    assert_eq!(sandbox.runs("old"), finished.runs("old"));
    for table in ["old/cells.csv", "old/curves.csv"] {
        assert_keeps(&finished.csv(table), &sandbox.csv(table));
    }
    assert_contains(&sandbox.read("old/report.html"), &["<svg"]);
}

#[test]
fn a_finished_folder_opens() {
    opens("finished", "finished", 16);
}

#[test]
fn a_folder_of_parts_opens() {
    opens("parts", "finished", 16);
}

#[test]
fn a_feature_selection_opens_without_its_data() {
    opens("selection", "selection", 4);
}
