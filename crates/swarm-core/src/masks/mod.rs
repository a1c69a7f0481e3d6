//! Searches over masks. A mask is a corner of the unit cube, so these run through the same
//! [`Task`](crate::Task) as the continuous searches, and bats and particles move by the same code.

mod bba;
mod bpso;
mod exhaustive;
mod ga;
mod random;

use landscape::{Batch, Domain, Fault, Landscape, Request};
use lanes::Rng;
use rand::RngExt;

pub use self::bba::{bba, gcba};
pub use self::bpso::bpso;
pub use self::exhaustive::{MAX_EXHAUSTIVE_BITS, exhaustive};
pub use self::ga::ga;
pub use self::random::random;

/// The domain of masks of `bits` bits.
pub fn domain(bits: usize) -> Domain {
    Domain::cube([0.0, 1.0], bits)
}

/// The mask at a position.
pub fn mask_at(position: impl IntoIterator<Item = f64>) -> Vec<bool> {
    position.into_iter().map(|x| x > 0.5).collect()
}

/// Makes a landscape of a function that gives each of several masks a count, the higher the
/// better. Of two masks with one count the smaller wins, and the empty mask is never asked about.
pub struct Counted<F>(pub F);

/// The count behind a value of [`Counted`].
pub fn count_of(value: f64) -> usize {
    -value.floor() as usize
}

impl<F> Landscape for Counted<F>
where
    F: Fn(&[Vec<bool>]) -> Result<Vec<usize>, Fault> + Send + Sync,
{
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, values, .. } = request;
        let all = (0..points.layout.count).map(|member| (member, mask_at(points.point(member))));
        let (members, masks): (Vec<_>, Vec<_>) =
            all.filter(|(_, mask)| mask.contains(&true)).unzip();
        values.fill(f64::INFINITY);
        for ((member, mask), count) in members.into_iter().zip(&masks).zip(self.0(&masks)?) {
            let size = mask.iter().filter(|&&bit| bit).count();
            values[member] = size as f64 / (mask.len() + 1) as f64 - count as f64;
        }
        Ok(())
    }
}

fn store(batch: &mut Batch, member: usize, mask: &[bool]) {
    let position: Vec<f64> = mask.iter().map(|&bit| f64::from(bit)).collect();
    batch.set_point(member, &position);
}

fn flip_one(mask: &mut [bool], rng: &mut Rng) {
    mask[rng.random_range(0..mask.len())] ^= true;
}

/// Rounds points of the unit cube to masks. An empty one gets a bit, so that a run has a best.
fn round_to_masks(batch: &mut Batch, rng: &mut Rng) {
    for member in 0..batch.layout().count {
        let mut mask = mask_at(batch.points().point(member));
        if !mask.contains(&true) {
            flip_one(&mut mask, rng);
        }
        store(batch, member, &mask);
    }
}

/// Bits that are 1 with probability S(z) = 1/(1 + e⁻ᶻ).
fn draw_bits(logits: impl Iterator<Item = f64>, rng: &mut Rng) -> Vec<bool> {
    logits.map(|z| rng.random::<f64>() < 1.0 / (1.0 + libm::exp(-z))).collect()
}
