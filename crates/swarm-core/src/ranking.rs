//! The order of a population by value.

/// NaN ranks as +∞.
#[inline]
pub(crate) fn comparable(value: f64) -> f64 {
    if value.is_nan() { f64::INFINITY } else { value }
}

/// Room to sort values. Ties go by number, so no method of sorting could give another order.
#[derive(Default)]
pub(crate) struct Ranking {
    /// A value's bits above its number.
    keys: Vec<u128>,
}

impl Ranking {
    pub fn sort(&mut self, values: &[f64]) {
        let key = |(number, &value)| u128::from(ordered_bits(value)) << 64 | number as u128;
        self.keys.clear();
        self.keys.extend(values.iter().enumerate().map(key));
        self.keys.sort_unstable();
    }

    /// The numbers of the values, from the least to the greatest.
    pub fn order(&self) -> impl Iterator<Item = usize> + Clone {
        self.keys.iter().map(|&key| key as usize)
    }
}

/// Bits that compare as the values do.
fn ordered_bits(value: f64) -> u64 {
    // Adding 0 makes one number of the two zeros.
    let value = comparable(value) + 0.0;
    if value < 0.0 { !value.to_bits() } else { value.to_bits() | 1 << 63 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nan_ties_with_infinity_and_ties_go_by_number() {
        let mut ranking = Ranking::default();
        ranking.sort(&[-f64::NAN, 0.0, 2.0, f64::INFINITY, -0.0, -1.0, f64::NEG_INFINITY, -3.0]);
        assert_eq!(ranking.order().collect::<Vec<_>>(), [6, 7, 5, 1, 4, 2, 0, 3]);
    }
}
