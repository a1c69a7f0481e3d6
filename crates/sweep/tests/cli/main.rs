//! Tests through the real binary. They are one crate, so that they link once.

mod common;
#[cfg(unix)]
mod damage;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod fixture;
mod input;
mod inspect;
mod reference;
mod report;
#[cfg(unix)]
mod resume;
mod run;
mod select;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod slurm;
