use serde::Serialize;

/// Where the things with an id were drawn, in the user units of the SVG's `viewBox`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Hotspots {
    /// Both lists of edges ascend, so rows run from the top. The cell between `x[i]` and
    /// `x[i + 1]`, `y[j]` and `y[j + 1]` is `ids[j * (x.len() - 1) + i]`.
    Grid { x: Vec<f64>, y: Vec<f64>, ids: Vec<Option<u32>> },
    /// The centre of the marker of `ids[i]` is `x[i]`, `y[i]`.
    Points { x: Vec<f64>, y: Vec<f64>, ids: Vec<u32> },
}
