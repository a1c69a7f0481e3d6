use lanes::Rng;
use rand::Rng as _;

/// A few choices from one draw: a product's high word is a choice, and its low word feeds the next.
pub(crate) struct Choices(u64);

impl Choices {
    #[inline]
    pub fn new(rng: &mut Rng) -> Self {
        Self(rng.next_u64())
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        let product = u128::from(self.0) * count as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}
