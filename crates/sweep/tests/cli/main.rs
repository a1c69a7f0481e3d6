//! Tests through the real binary. They are one crate, so that they link once.

mod common;
