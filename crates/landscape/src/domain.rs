/// The box in which a search starts: `[low, high]` for each coordinate, finite, with low ≤ high.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    pub sides: Vec<[f64; 2]>,
}

impl Domain {
    /// The same side in every dimension.
    pub fn cube(side: [f64; 2], dims: usize) -> Self {
        Self { sides: vec![side; dims] }
    }

    pub fn dims(&self) -> usize {
        self.sides.len()
    }
}
