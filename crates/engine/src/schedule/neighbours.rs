//! The 3 × 3 settings around one, in the plane of an entry's two longest numeric parameters.

use std::cmp::Reverse;

use itertools::Itertools;
use swarm_core::Value;

use crate::experiment::AlgorithmEntry;

struct Axis {
    stride: usize,
    /// For each value's position: its own, and those of the next smaller and larger values.
    near: Vec<Vec<usize>>,
}

/// Words and drawn values have no neighbours.
pub(super) struct Neighbours([Axis; 2]);

impl Neighbours {
    pub fn of(entry: &AlgorithmEntry) -> Self {
        let axes =
            entry.strides().into_iter().filter_map(|(values, stride)| Axis::of(values, stride));
        let mut longest = axes.sorted_by_key(|axis| Reverse(axis.near.len()));
        let point = || Axis { stride: 1, near: vec![vec![0]] };
        Self([(); 2].map(|()| longest.next().unwrap_or_else(point)))
    }

    /// The setting itself is among them.
    pub fn around(&self, setting: usize) -> impl Iterator<Item = usize> + Clone {
        let [first, second] = &self.0;
        first.around(setting).flat_map(|setting| second.around(setting))
    }
}

impl Axis {
    fn of(values: &[Value], stride: usize) -> Option<Self> {
        let numbers: Vec<f64> = values.iter().map(|value| value.number()).collect::<Option<_>>()?;
        let mut near = (0..numbers.len()).map(|at| vec![at]).collect_vec();
        let rising = (0..numbers.len()).sorted_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        for (smaller, larger) in rising.tuple_windows() {
            near[smaller].push(larger);
            near[larger].push(smaller);
        }
        Some(Self { stride, near })
    }

    fn around(&self, setting: usize) -> impl Iterator<Item = usize> + Clone {
        let at = setting / self.stride % self.near.len();
        self.near[at].iter().map(move |other| setting - at * self.stride + other * self.stride)
    }
}
