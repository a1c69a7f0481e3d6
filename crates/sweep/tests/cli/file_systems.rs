//! Shared file systems, imitated by a library that is preloaded.

use std::process::{Command, Output};

use crate::common::{Sandbox, repository};
use crate::resume::{SMALL, assert_same_as_whole};

/// Runs `sweep` without fsync, locks or hard links, and with one stale read.
fn on_odd_file_system(sandbox: &Sandbox, line: &str, stale_read: u32) -> Output {
    let mut command = sandbox.command(line);
    command.env("LD_PRELOAD", sandbox.path("odd.so")).env("STALE_READ", stale_read.to_string());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{line}, read {stale_read}: {output:?}");
    output
}

#[test]
#[ignore = "needs a C compiler"]
fn a_stale_handle_at_any_read_loses_nothing_where_nothing_can_be_synced_or_locked() {
    let sandbox = Sandbox::with(SMALL);
    let source = repository("crates/sweep/tests/data/odd_file_system.c");
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "-o"]).args([sandbox.path("odd.so"), source]);
    assert!(compile.status().unwrap().success());
    sandbox.ok("run e.toml --out whole --no-report");
    for read in 1.. {
        on_odd_file_system(
            &sandbox,
            &format!("run e.toml --out {read} --no-report --set runs=2"),
            0,
        );
        on_odd_file_system(&sandbox, &format!("run e.toml --out {read} --shard 0/2"), 0);
        let output =
            on_odd_file_system(&sandbox, &format!("run e.toml --out {read} --no-report"), read);
        assert_same_as_whole(&sandbox, &read.to_string());
        assert!(!sandbox.path(&format!("{read}/damaged")).exists(), "read {read}");
        if !String::from_utf8_lossy(&output.stderr).contains("a stale read") {
            return assert!(read > 20, "only {read} reads were made to fail");
        }
    }
}
