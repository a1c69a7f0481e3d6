//! Is Luo's bound sufficient, and is it necessary?
//!
//! It is sufficient for a property if every cell inside has it, and necessary if no cell outside
//! does. A cell has a measured property, or lacks it, only if the Wilson interval of its share of
//! runs, corrected for the number of cells, lies wholly on one side of 50%.

use itertools::Itertools;
use stability::{Bound, EDGE, order2_radius};

use super::bounds::{Point, Score};
use super::statistics::{corrected_z, wilson};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    MeanSquareStable,
    NotDiverging,
    ReachingGoal,
}

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    /// `against` of the `cells` on that side contradict it, and `example` does so most plainly.
    No { example: Point, against: usize, cells: usize },
    /// Every cell on that side agrees.
    Yes { cells: usize },
    /// None contradicts it, but `open` cells have too few runs to say.
    Undecided { open: usize, cells: usize },
    /// No cell lies on that side.
    Untested,
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub property: Property,
    pub sufficient: Answer,
    pub necessary: Answer,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub findings: [Finding; 3],
    /// The bounds by how well they predict divergence, best first, with their correlation. Those
    /// for which it is undefined are left out.
    pub ranking: Vec<(Bound, f64)>,
    /// The normal quantile of the corrected intervals.
    pub z: f64,
}

impl Property {
    /// The runs of a cell that have the property, if it is a measured one.
    pub fn hits(self, point: &Point) -> Option<u64> {
        match self {
            Self::MeanSquareStable => None,
            Self::NotDiverging => Some(point.runs - point.diverged),
            Self::ReachingGoal => Some(point.successes),
        }
    }

    /// Whether the cell has the property, if that can be told, and how plainly.
    fn judge(self, point: &Point, z: f64) -> (Option<bool>, f64) {
        match self.hits(point) {
            None => {
                let radius = order2_radius(point.setting);
                // A radius on the edge is a counter-example to nothing.
                let on_edge = (radius - 1.0).abs() <= EDGE;
                (
                    Some(if on_edge { point.is_inside(Bound::Luo) } else { radius < 1.0 }),
                    radius.ln().abs(),
                )
            }
            Some(hits) => match wilson(hits, point.runs, z) {
                [low, _] if low > 0.5 => (Some(true), low - 0.5),
                [_, high] if high < 0.5 => (Some(false), 0.5 - high),
                _ => (None, 0.0),
            },
        }
    }

    /// Whether all the cells on one side of the bound are as it says: stable if `inside`.
    fn answer(self, points: &[Point], inside: bool, z: f64) -> Answer {
        let side = points.iter().filter(|point| point.is_inside(Bound::Luo) == inside);
        let judged = side.map(|point| (*point, self.judge(point, z)));
        // The radius belongs to the setting, so it counts once however many landscapes there are.
        let judged = match self {
            Self::MeanSquareStable => {
                judged.unique_by(|(point, _)| point.setting.to_bits()).collect_vec()
            }
            _ => judged.collect_vec(),
        };
        let against = judged.iter().filter(|(_, (has, _))| *has == Some(!inside));
        // An example inside the order-1 bound also refutes the kindest reading of Luo's.
        let weight = |&&(point, (_, plainness)): &&(Point, (Option<bool>, f64))| {
            (point.is_inside(Bound::Order1), plainness, point.setting.omega >= 0.0)
        };
        let example = against
            .clone()
            .rev()
            .max_by(|a, b| weight(a).partial_cmp(&weight(b)).unwrap_or(std::cmp::Ordering::Equal));
        let (cells, open) =
            (judged.len(), judged.iter().filter(|(_, (has, _))| has.is_none()).count());
        match example {
            Some(&(example, _)) => Answer::No { example, against: against.count(), cells },
            None if cells == 0 => Answer::Untested,
            None if open > 0 => Answer::Undecided { open, cells },
            None => Answer::Yes { cells },
        }
    }
}

impl Verdict {
    pub fn of(points: &[Point]) -> Self {
        let z = corrected_z(points.len());
        let findings = [Property::MeanSquareStable, Property::NotDiverging, Property::ReachingGoal]
            .map(|property| Finding {
                property,
                sufficient: property.answer(points, true, z),
                necessary: property.answer(points, false, z),
            });
        let scores = Bound::ALL.into_iter().map(|bound| (bound, Score::of(bound, points).mcc()));
        let ranking =
            scores.filter(|(_, mcc)| !mcc.is_nan()).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
        Self { findings, ranking, z }
    }
}

#[cfg(test)]
mod tests {
    use stability::Setting;

    use super::*;

    /// Made-up results on a grid, in which every run succeeds where `good` says, and else diverges.
    fn results(runs: u64, good: impl Fn(Setting) -> bool) -> Vec<Point> {
        let settings = (-4..=4)
            .cartesian_product(1..=12)
            .map(|(i, j)| Setting::symmetric(0.2 * f64::from(i), 0.25 * f64::from(j)));
        let point = |(cell, setting)| {
            let successes = if good(setting) { runs } else { 0 };
            Point {
                cell,
                setting,
                inside: Bound::ALL.map(|bound| bound.contains(setting)),
                runs,
                successes,
                diverged: runs - successes,
            }
        };
        settings.enumerate().map(point).collect()
    }

    fn measured(verdict: &Verdict) -> impl Iterator<Item = Answer> {
        verdict.findings[1..].iter().flat_map(|finding| [finding.sufficient, finding.necessary])
    }

    #[test]
    fn where_the_bound_holds_the_verdict_is_yes() {
        let verdict = Verdict::of(&results(50, |setting| Bound::Luo.contains(setting)));
        assert!(
            measured(&verdict).all(|answer| matches!(answer, Answer::Yes { .. })),
            "{verdict:?}"
        );
        assert_eq!(verdict.ranking[0], (Bound::Luo, 1.0));
    }

    #[test]
    fn a_few_runs_decide_nothing_however_they_fall() {
        // Ten of ten would do for one cell, but not for a hundred.
        let verdict = Verdict::of(&results(10, |setting| !Bound::Luo.contains(setting)));
        assert!(
            measured(&verdict).all(|answer| matches!(answer, Answer::Undecided { .. })),
            "{verdict:?}"
        );
    }

    #[test]
    fn each_no_names_a_true_counter_example() {
        let verdict = Verdict::of(&results(50, |setting| Bound::Order2.contains(setting)));
        for finding in verdict.findings {
            for (answer, inside) in [(finding.sufficient, true), (finding.necessary, false)] {
                let Answer::No { example, .. } = answer else { panic!("{answer:?}") };
                assert_eq!(Bound::Luo.contains(example.setting), inside);
                assert_eq!(Bound::Order2.contains(example.setting), !inside);
            }
        }
        assert_eq!(verdict.ranking[0].0, Bound::Order2);
    }

    #[test]
    fn a_side_without_cells_is_untested() {
        let mut points = results(50, |_| true);
        points.retain(|point| point.is_inside(Bound::Luo) && point.is_inside(Bound::Order2));
        let verdict = Verdict::of(&points);
        for finding in verdict.findings {
            assert!(matches!(
                (finding.sufficient, finding.necessary),
                (Answer::Yes { .. }, Answer::Untested)
            ));
        }
        assert!(verdict.ranking.is_empty());
    }
}
