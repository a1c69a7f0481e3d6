//! A landscape entry as a function that can be evaluated.

use std::collections::HashMap;
use std::sync::Arc;

use landscape::{Domain, Fault, Fenced, Landscape, Layout, Request, Transform};
use lanes::Seed;

use crate::experiment::{Function, LandscapeEntry};
use crate::{Error, Result};

/// The functions that a calling program supplies, by the `function` key of their entries.
pub type Functions = HashMap<String, Arc<dyn Landscape>>;

pub struct Objective {
    pub landscape: Box<dyn Landscape>,
    pub domain: Domain,
    /// If it is shifted or rotated.
    pub transform: Option<Transform>,
    /// Whether a point always has the same value, which the early stop relies on.
    pub is_pure: bool,
}

struct Shared(Arc<dyn Landscape>);

impl Landscape for Shared {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        self.0.evaluate(request)
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.0.scratch_len(layout)
    }
}

impl Objective {
    pub fn new(
        entry: &LandscapeEntry,
        dims: usize,
        seed: u64,
        functions: &Functions,
    ) -> Result<Self> {
        let mut landscape = match &entry.function {
            Function::Builtin(builtin) => builtin.build(dims),
            Function::Formula { parsed, .. } => parsed.build(dims).map_err(|error| Error::Input(error.to_string()))?,
            Function::Supplied(key) => Box::new(Shared(functions.get(key).cloned().ok_or_else(|| {
                Error::Input(format!("the landscape {} is a Python function; run it from Python, which can call it", entry.label))
            })?)),
        };
        let domain = Domain::cube(entry.domain, dims);
        let transform = (entry.shift || entry.rotate).then(|| {
            let optimum: Vec<f64> = entry.optimum.iter().copied().cycle().take(dims).collect();
            let seed = Seed(seed).named("transform").named(&entry.identity(dims));
            Transform::draw(seed, &domain, &optimum, entry.shift, entry.rotate)
        });
        if let Some(transform) = &transform {
            let global =
                entry.function.builtin().map_or(!entry.fenced, |builtin| builtin.optimum_is_global);
            landscape = if global {
                transform.apply(landscape)
            } else {
                transform.apply_confined(landscape)
            };
        }
        if entry.fenced {
            landscape = Box::new(Fenced { inner: landscape, domain: domain.clone() });
        }
        Ok(Self {
            landscape,
            domain,
            transform,
            is_pure: !matches!(entry.function, Function::Supplied(_)),
        })
    }
}
