//! Small square matrices, for the flow of a linear differential equation.

use std::array::from_fn;

pub type Matrix<const N: usize> = [[f64; N]; N];

pub fn product<const N: usize>(a: Matrix<N>, b: Matrix<N>) -> Matrix<N> {
    from_fn(|i| from_fn(|j| (0..N).map(|k| a[i][k] * b[k][j]).sum()))
}

pub fn sum<const N: usize>(a: Matrix<N>, b: Matrix<N>) -> Matrix<N> {
    from_fn(|i| from_fn(|j| a[i][j] + b[i][j]))
}

pub fn transpose<const N: usize>(a: Matrix<N>) -> Matrix<N> {
    from_fn(|i| from_fn(|j| a[j][i]))
}

/// exp(`generator`·`time`/2ⁿ) and n, the halvings after which its Taylor series converges quickly.
pub fn short_flow<const N: usize>(generator: Matrix<N>, time: f64) -> (Matrix<N>, i32) {
    let size: f64 = generator.as_flattened().iter().map(|entry| entry.abs()).sum();
    let halvings = (libm::frexp(size).1 + libm::frexp(time).1).max(0);
    let step = libm::ldexp(time, -halvings);
    let identity: Matrix<N> = from_fn(|i| from_fn(|j| f64::from(i == j)));
    let flow = (1..=18).rev().fold(identity, |rest, order| {
        let term = generator.map(|row| row.map(|entry| entry * step / f64::from(order)));
        sum(identity, product(term, rest))
    });
    (flow, halvings)
}
