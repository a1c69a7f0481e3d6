//! Shift and rotation of any landscape.

mod moved;
mod rotation;
mod walled;

use lanes::Seed;
use rand::RngExt;

use crate::{Domain, Landscape};
use moved::Moved;
use walled::Walled;

/// Turns f, with its optimum at o, into f(o + R(x − o′)), with its optimum at o′.
///
/// ```
/// use landscape::{Domain, Transform, builtin, evaluate_points};
/// use lanes::{Level, Seed};
///
/// let domain = Domain::cube([-30.0, 30.0], 3);
/// let transform = Transform::draw(Seed(1), &domain, &[1.0; 3], true, true);
/// let moved = transform.apply(builtin("rosenbrock").unwrap().build(3));
/// assert_eq!(evaluate_points(&*moved, Level::new(), &[transform.optimum]).unwrap(), [0.0]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Transform {
    /// o′, where the optimum now lies. When shifted, uniform in the central 80% of each side.
    pub optimum: Vec<f64>,
    /// R, row by row, uniform (Haar) over the rotations.
    pub rotation: Option<Vec<f64>>,
    /// o, where the optimum lay.
    origin: Vec<f64>,
    domain: Domain,
}

impl Transform {
    /// The most dimensions to rotate: drawing R costs n³, and each evaluation n².
    pub const MAX_ROTATED_DIMS: usize = 1000;

    /// The same bits on every platform. The shift does not depend on `rotate`, nor the rotation on
    /// `shift`.
    ///
    /// # Panics
    ///
    /// If `optimum` and `domain` differ in dimensions.
    pub fn draw(seed: Seed, domain: &Domain, optimum: &[f64], shift: bool, rotate: bool) -> Self {
        assert_eq!(optimum.len(), domain.dims());
        Self {
            optimum: if shift {
                central_point(seed.named("shift"), domain)
            } else {
                optimum.into()
            },
            rotation: rotate.then(|| rotation::draw(seed.named("rotation"), domain.dims())),
            origin: optimum.into(),
            domain: domain.clone(),
        }
    }

    /// For a function whose optimum is its least value over all space.
    pub fn apply(&self, inner: Box<dyn Landscape>) -> Box<dyn Landscape> {
        if self.is_identity() { inner } else { Box::new(Moved::new(self, inner)) }
    }

    /// For any other function, such as Schwefel's or a formula, which may be lower or undefined
    /// beyond its domain, where part of the domain now maps.
    ///
    /// Such a point gets the value at the nearest point of the domain, plus the squared distance
    /// to it, so the optimum stays the least value. The domain is widened to hold o if need be.
    pub fn apply_confined(&self, inner: Box<dyn Landscape>) -> Box<dyn Landscape> {
        if self.is_identity() {
            return inner;
        }
        let sides = self.domain.sides.iter().zip(&self.origin);
        let sides = sides.map(|(&[low, high], &o)| [low.min(o), high.max(o)]).collect();
        self.apply(Box::new(Walled { inner, domain: Domain { sides } }))
    }

    fn is_identity(&self) -> bool {
        self.rotation.is_none() && self.optimum == self.origin
    }
}

fn central_point(seed: Seed, domain: &Domain) -> Vec<f64> {
    let mut rng = seed.rng();
    let draw = |&[low, high]: &[f64; 2]| {
        let share = 0.1 + 0.8 * rng.random::<f64>();
        (low * (1.0 - share) + high * share).max(low).min(high)
    };
    domain.sides.iter().map(draw).collect()
}
