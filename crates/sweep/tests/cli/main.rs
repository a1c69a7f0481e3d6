//! Tests through the real binary. They are one crate, so that they link once.

mod common;
#[cfg(unix)]
mod damage;
#[cfg(unix)]
mod fixture;
#[cfg(unix)]
mod resume;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod slurm;
mod input;
mod inspect;
mod reference;
mod report;
mod run;
mod select;
