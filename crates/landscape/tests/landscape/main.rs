//! One test binary, as each costs a link.

mod bbob;
mod builtins;
mod contracts;
mod formula_errors;
mod formula_random;
mod formula_values;
mod support;
mod transform;
