//! Heatmaps.

use super::area::Plot;
use crate::canvas::{Anchor, Lettering};
use crate::frame::oriented;
use crate::mosaic::Mosaic;
use crate::notation::rounded;
use crate::ruler::{X, Y};
use crate::style::ink_on;
use crate::text::Font;
use crate::{Cells, Hotspots};

impl Plot<'_> {
    pub(super) fn cells(&mut self, cells: &Cells) {
        let (columns, x) = self.strips(X, &cells.xs);
        let (rows, y) = self.strips(Y, &cells.ys);
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        // Each cell's index in the layer, in the order of the picture.
        let indices =
            || rows.iter().flat_map(|j| columns.iter().map(move |i| j * cells.xs.len() + i));
        let value = |index: usize| cells.values.get(index).copied().unwrap_or(f64::NAN);

        let edges = y.windows(2).flat_map(|y| x.windows(2).map(move |x| (x, y)));
        for (index, (x, y)) in indices().zip(edges) {
            let Some(text) = cells.texts.get(index) else { continue };
            let room = ((x[1] - x[0] - 4.0) / Font::LABEL.width(text)).min((y[1] - y[0]) / 14.0);
            let font = Font { size: Font::LABEL.size * room.min(1.0), bold: false };
            if font.size >= 6.0 {
                let colour = ink_on(self.colours.colour(value(index)));
                let lettering = Lettering { colour, ..Lettering::new(font, Anchor::Middle) };
                self.canvas.text(text, [x[0].midpoint(x[1]), y[0].midpoint(y[1])], lettering);
            }
        }
        if !cells.ids.is_empty() {
            let ids = indices().map(|index| cells.ids.get(index).copied().flatten()).collect();
            self.canvas.hotspots.push(Hotspots::Grid { x: x.clone(), y: y.clone(), ids });
        }
        let shades = indices().map(|index| self.colours.shade(value(index))).collect();
        self.canvas.mosaics.push(Mosaic { x, y, shades, palette: self.colours.palette.clone() });
    }

    /// The columns or rows in the order of the picture, and their edges, cut off at the axes.
    fn strips(&self, side: usize, centres: &[f64]) -> (Vec<usize>, Vec<f64>) {
        let ruler = &self.rulers[side];
        let (mut order, mut edges) = ruler.cell_edges(centres);
        for edge in &mut edges {
            let share = ruler.share_of_coordinate(*edge).clamp(0.0, 1.0);
            *edge = rounded(self.area.at(oriented(side, share, 0.0))[side]);
        }
        if edges.first() > edges.last() {
            order.reverse();
            edges.reverse();
        }
        (order, edges)
    }
}
