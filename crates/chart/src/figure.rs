//! What a figure is made of: panels, their axes, and one colour scale.

use crate::Layer;
use crate::ruler::extent;
use crate::span::Span;

/// A grid of panels that share one colour bar and one legend.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub title: String,
    pub subtitle: String,
    pub panels: Vec<Panel>,
    /// Panels in a row; 0 chooses.
    pub columns: usize,
    /// Colours the values of cells and dots. Without one they get an unlabelled linear scale.
    pub colour: Option<ColourScale>,
    /// Width and height of each panel's plotting area, in SVG user units; `None` chooses.
    pub panel_size: Option<[f64; 2]>,
}

impl Figure {
    pub fn new(title: impl Into<String>, panels: Vec<Panel>) -> Self {
        Self { title: title.into(), panels, ..Self::default() }
    }

    /// The least and the greatest finite coordinate of its data: along x for side 0, and y for 1.
    pub fn extent(&self, side: usize) -> Option<[f64; 2]> {
        let values = self.panels.iter().flat_map(|panel| {
            panel.layers.iter().flat_map(move |layer| extent(panel, layer, side))
        });
        Span::around(values).map(|span| [span.low, span.high])
    }

    /// Whether it would show nothing but axes and "no data".
    pub fn is_blank(&self) -> bool {
        !self.panels.iter().flat_map(|panel| &panel.layers).any(Layer::has_data)
    }
}

/// One pair of axes. Layers are drawn in order, except that cells lie below everything else.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub layers: Vec<Layer>,
}

impl Panel {
    /// The x axis for side 0, and the y axis for side 1.
    pub(crate) fn axis(&self, side: usize) -> &Axis {
        [&self.x, &self.y][side]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// `None` fits the data. Categories ignore it.
    pub range: Option<[f64; 2]>,
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), scale: Scale::Linear, range: None }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { scale: Scale::Log, ..Self::linear(label) }
    }

    pub fn categories(label: impl Into<String>, names: Vec<String>) -> Self {
        Self { scale: Scale::Categories(names), ..Self::linear(label) }
    }

    #[must_use]
    pub fn with_range(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scale {
    #[default]
    Linear,
    /// Zero and negative values are drawn at a floor, which has a tick of its own.
    Log,
    /// Name `i` lies at coordinate `i`, from the left or from the top. Boxes, bars and intervals
    /// lie on their side when y has the categories, which suits long names.
    Categories(Vec<String>),
}

/// How values become colours. NaN is "no data" and has a colour of its own. Values beyond the
/// range take the colour of its end, which the colour bar then draws pointed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColourScale {
    pub label: String,
    pub palette: Palette,
    pub log: bool,
    /// `None` fits the finite values (on a log scale, the positive ones) of all panels.
    pub range: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Palette {
    /// Viridis: dark for low, bright for high.
    #[default]
    Sequential,
    /// Viridis from bright to dark, for measures where low is good.
    Reversed,
    /// Blue below the centre and red above it.
    Diverging { centre: f64 },
    /// The value `i` is class `i`: green, blue, yellow, vermilion, and so on.
    Classes(Vec<String>),
}

impl ColourScale {
    pub fn sequential(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn reversed(label: impl Into<String>) -> Self {
        Self { palette: Palette::Reversed, ..Self::sequential(label) }
    }

    pub fn diverging(label: impl Into<String>, centre: f64) -> Self {
        Self { palette: Palette::Diverging { centre }, ..Self::sequential(label) }
    }

    pub fn classes(label: impl Into<String>, names: Vec<String>) -> Self {
        Self { palette: Palette::Classes(names), ..Self::sequential(label) }
    }

    #[must_use]
    pub fn logarithmic(self) -> Self {
        Self { log: true, ..self }
    }

    #[must_use]
    pub fn with_range(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }
}
