//! The radii of a linear random map s′ = As: those of E A and of E A⊗A.

use super::frozen::Frozen;
use super::sample::{COARSE, FINE, FINEST, Lattice, Sample};
use crate::{Effort, Estimate};

/// The least error of a radius: rounding moves a threefold eigenvalue by about this much.
pub const ROUNDING: f64 = 2.5e-6;

/// The order-1 and the order-2 radius. Their errors come from how far a coarser lattice is off.
pub fn radii(frozen: &Frozen, effort: Effort) -> [Estimate; 2] {
    let lattices = if effort == Effort::Map { [&FINE, &COARSE] } else { [&FINEST, &FINE] };
    let [fine, coarse] = lattices.map(|lattice| radii_on(lattice, frozen));
    [0, 1].map(|order| Estimate {
        value: fine[order],
        standard_error: ROUNDING + ((fine[order] - coarse[order]).abs() / 2.0).max(0.0),
    })
}

fn radii_on(lattice: &Lattice, frozen: &Frozen) -> [f64; 2] {
    let order = frozen.order;
    // Entry (i, j) of A is columns[j][i].
    let columns = Sample::on(lattice, frozen).columns();
    let ones = vec![1.0; lattice.points];
    let first = columns.iter().flatten().map(|entry| mean_product(entry, &ones)).collect();

    // E A⊗A takes the matrix E ssᵀ to the next. That is symmetric, so half of it will do.
    let pairs: Vec<[usize; 2]> = (0..order).flat_map(|i| (0..=i).map(move |k| [i, k])).collect();
    let mut second = Vec::with_capacity(pairs.len() * pairs.len());
    for &[i, k] in &pairs {
        for &[j, l] in &pairs {
            let term = |j: usize, l: usize| mean_product(&columns[j][i], &columns[l][k]);
            second.push(if j == l { term(j, j) } else { term(j, l) + term(l, j) });
        }
    }
    let first = spectral_radius(first);
    [first, spectral_radius(second).max(first * first)]
}

fn mean_product(a: &[f64], b: &[f64]) -> f64 {
    // Several sums, so that no addition waits for the last.
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        (0..16).for_each(|at| sums[at] += a[at] * b[at]);
    }
    sums.iter().sum::<f64>() / a.len() as f64
}

/// Of a square matrix, by Gelfand's formula: from the norm of its power 2⁴⁸.
fn spectral_radius(mut matrix: Vec<f64>) -> f64 {
    let order = matrix.len().isqrt();
    let mut square = vec![0.0; matrix.len()];
    let mut log = 0.0;
    for squarings in 0..48 {
        let norm: f64 = matrix.iter().map(|entry| entry.abs()).sum();
        if !norm.is_normal() {
            return if norm < 1.0 { 0.0 } else { f64::INFINITY };
        }
        log += libm::log(norm) / (1u64 << squarings) as f64;
        matrix.iter_mut().for_each(|entry| *entry /= norm);
        square.fill(0.0);
        for (row, sums) in matrix.chunks_exact(order).zip(square.chunks_exact_mut(order)) {
            for (weight, other) in row.iter().zip(matrix.chunks_exact(order)) {
                sums.iter_mut().zip(other).for_each(|(sum, entry)| *sum += weight * entry);
            }
        }
        std::mem::swap(&mut matrix, &mut square);
    }
    libm::exp(log)
}
