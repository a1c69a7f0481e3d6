//! Tests through the real binary. They are one crate, so that they link once.

mod adaptive;
mod bias;
mod bounds;
mod common;
#[cfg(unix)]
mod damage;
#[cfg(unix)]
mod docs;
#[cfg(target_os = "linux")]
mod file_systems;
#[cfg(unix)]
mod fixture;
#[cfg(unix)]
mod growth;
mod input;
mod inspect;
mod library;
mod reference;
mod report;
#[cfg(unix)]
mod resume;
mod rules;
mod run;
mod select;
mod select_faults;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod slurm;
mod suite;
mod tune;
mod verdict;
