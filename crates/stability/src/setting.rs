/// The parameters of v ← ω·v + c1·r1·(p − x) + c2·r2·(g − x). Any finite values are allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub omega: f64,
    pub c1: f64,
    pub c2: f64,
}

impl Setting {
    /// The setting with c1 = c2 = `phi`.
    pub fn symmetric(omega: f64, phi: f64) -> Self {
        Self { omega, c1: phi, c2: phi }
    }

    /// The bits of ω, c1 and c2, as a key or a seed.
    pub fn to_bits(self) -> [u64; 3] {
        [self.omega, self.c1, self.c2].map(f64::to_bits)
    }

    /// φ = (c1 + c2)/2, the mean of θ = c1·r1 + c2·r2.
    pub fn phi(self) -> f64 {
        self.c1.midpoint(self.c2)
    }

    /// σ² = (c1² + c2²)/12, the variance of θ.
    pub fn variance(self) -> f64 {
        (self.c1 * self.c1 + self.c2 * self.c2) / 12.0
    }
}
