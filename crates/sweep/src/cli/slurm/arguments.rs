//! The user's own arguments for `sbatch`.

use crate::{Error, Result};

const NO_JOB: &str = "it queues no job; --dry-run, before the --, shows what would be submitted";

/// Options that would undo a submission: the long name, the letter and the reason.
const REFUSED: &[(&str, Option<char>, &str)] = &[
    (
        "array",
        Some('a'),
        "--shards sets the array, and --at-once how many of its tasks run at a time",
    ),
    ("wrap", None, "sweep writes the jobs' scripts itself"),
    ("quiet", Some('Q'), "it hides the job's number, which the report's job must wait for"),
    ("test-only", None, NO_JOB),
    ("help", Some('h'), NO_JOB),
    ("usage", None, NO_JOB),
    ("version", Some('V'), NO_JOB),
];

pub struct Arguments {
    /// For every job.
    pub(super) passed: Vec<String>,
    /// `--wait` goes to the report's job alone, which is the last to end.
    pub wait: bool,
}

impl Arguments {
    pub fn new(words: &[String]) -> Result<Self> {
        let refuse =
            |word, why| Error::input(format!("leave {word} out of sbatch's arguments: {why}"));
        let mut may_be_value = false;
        for word in words {
            if let Some((.., why)) =
                REFUSED.iter().find(|(long, letter, _)| is_option(word, long, *letter))
            {
                return Err(refuse(word, *why));
            } else if word == "--" || !(word.starts_with('-') || may_be_value) {
                return Err(refuse(word, "it is neither an option nor the value of one"));
            }
            may_be_value = word.starts_with('-') && !word.contains('=');
        }
        let is_wait = |word: &String| matches!(word.as_str(), "--wait" | "-W");
        let passed = words.iter().filter(|word| !is_wait(word)).cloned().collect();
        Ok(Self { passed, wait: words.iter().any(is_wait) })
    }
}

/// `sbatch` also takes the start of a long name, and a value straight after a letter.
fn is_option(word: &str, long: &str, letter: Option<char>) -> bool {
    match word.strip_prefix("--") {
        Some(rest) => {
            rest.split('=').next().is_some_and(|name| name.len() > 2 && long.starts_with(name))
        }
        None => word
            .strip_prefix('-')
            .zip(letter)
            .is_some_and(|(rest, letter)| rest.starts_with(letter)),
    }
}
