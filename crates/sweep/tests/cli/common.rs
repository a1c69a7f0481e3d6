//! Runs the real binary in a folder of its own, and reads what it leaves.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use sweep::Control;
use sweep::store::{Folder, Minimum, Run};
use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub type Record = HashMap<String, String>;

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `text` saved as `e.toml`.
    pub fn with(text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("e.toml", text);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The sorted names in a folder.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn csv(&self, name: &str) -> Vec<Record> {
        parse_csv(&self.read(name))
    }

    /// The runs stored in a results folder.
    pub fn runs(&self, name: &str) -> Vec<Run> {
        let folder = Folder::open(&self.path(name)).unwrap();
        let control = Control::new(Some(1)).unwrap();
        folder.runs(&control).unwrap().map(Result::unwrap).collect()
    }

    /// `sweep` with the words of `line`, which are split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sweep"));
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    pub fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(
            output.status.success(),
            "sweep {line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(line)).unwrap()
    }

    /// Checks that a command exits with `code`, and that its error has all of `words`.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, words: &[&str]) {
        let output = self.output(line);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "sweep {line}: {stderr}");
        assert_contains(&stderr, words);
    }
}

/// What a run on a landscape found.
#[track_caller]
pub fn found(run: &Run) -> &Minimum {
    run.minimum().unwrap()
}

pub fn parse_csv(text: &str) -> Vec<Record> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn number(record: &Record, column: &str) -> f64 {
    record[column].parse().unwrap_or_else(|_| panic!("{column} in {record:?}"))
}

/// Line breaks count as spaces.
#[track_caller]
pub fn assert_contains(text: &str, words: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for word in words {
        assert!(flat.contains(word), "no {word:?} in:\n{text}");
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A path in the shared data, for tests that are ignored by default.
pub fn shared(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("SWEEP_SHARED").expect("SWEEP_SHARED names the shared folder"))
        .join(path)
}
