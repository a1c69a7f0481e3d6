use rand::SeedableRng;

/// The generator for work that is not on the lanes.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// A node in a tree of seeds. The derivation is fixed here, so no release of Rust changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of the `number`th thing below this one.
    #[inline]
    #[must_use]
    pub fn child(self, number: u64) -> Self {
        Self(mix(mix(self.0).wrapping_add(number)))
    }

    /// The seed of the thing called `name` below this one.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        let start = self.child(name.len() as u64);
        name.bytes().fold(start, |seed, b| seed.child(b.into()))
    }

    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}

/// One step of SplitMix64.
#[inline]
fn mix(state: u64) -> u64 {
    rand::Rng::next_u64(&mut rand_xoshiro::SplitMix64::seed_from_u64(state))
}
