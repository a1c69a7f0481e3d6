//! A grid of coloured rectangles, as SVG or as pixels.

use std::collections::BTreeMap;

use base64::prelude::*;

use crate::geometry::Rect;
use crate::notation::{Hex, Short};
use crate::style::Colour;

/// Beyond this many rectangles an embedded image is smaller and quicker than paths.
const MOST_PATHS: usize = 2500;

#[derive(Clone, Debug)]
pub struct Mosaic {
    /// Ascending edges, at least two of each.
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    /// Indices into `palette`, row by row from the top.
    pub shades: Vec<u8>,
    pub palette: Vec<Colour>,
}

impl Mosaic {
    pub fn svg(&self) -> String {
        if self.stretches().count() <= MOST_PATHS { self.paths() } else { self.image() }
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.shades.chunks_exact(self.x.len() - 1)
    }

    /// Each run of neighbours in a row that have one shade, row by row.
    pub fn stretches(&self) -> impl Iterator<Item = (u8, Rect)> {
        self.rows().zip(self.y.windows(2)).flat_map(move |(row, y)| {
            let mut column = 0;
            row.chunk_by(u8::eq).map(move |run| {
                let left = self.x[column];
                column += run.len();
                (run[0], Rect { left, top: y[0], right: self.x[column], bottom: y[1] })
            })
        })
    }

    /// One path for each colour.
    fn paths(&self) -> String {
        let mut paths: BTreeMap<u8, String> = BTreeMap::new();
        for (shade, Rect { left, top, right, bottom }) in self.stretches() {
            let [left, right, top, bottom] = [left, right, top, bottom].map(Short);
            *paths.entry(shade).or_default() += &format!("M{left} {top}H{right}V{bottom}H{left}Z");
        }
        let element = |(shade, path): (u8, String)| {
            format!(r#"<path fill="{}" d="{path}"/>"#, Hex(self.palette[usize::from(shade)]))
        };
        let elements: String = paths.into_iter().map(element).collect();
        format!(r#"<g shape-rendering="crispEdges">{elements}</g>"#)
    }

    fn image(&self) -> String {
        let columns = samples(&self.x);
        let rows = samples(&self.y);
        let stride = self.x.len() - 1;
        let cells = rows.iter().flat_map(|row| columns.iter().map(move |c| row * stride + c));
        let pixels: Vec<u8> = cells.map(|cell| self.shades[cell]).collect();
        let png = encode_png(
            [columns.len() as u32, rows.len() as u32],
            &pixels,
            Pixels::Indexed(&self.palette),
        );
        let [x, y, width, height] =
            [self.x[0], self.y[0], length(&self.x), length(&self.y)].map(Short);
        format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
             style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>",
            BASE64_STANDARD.encode(png)
        )
    }

    /// Fills opaque RGBA rows of `width` pixels, at `scale` pixels to the unit.
    pub fn paint(&self, pixels: &mut [[u8; 4]], width: usize, scale: f64) {
        let pixel = |edge: f64| (edge * scale).round() as usize;
        let left = pixel(self.x[0]);
        let right = pixel(self.x[self.x.len() - 1]);
        let mut line = vec![[0; 4]; right];
        for (row, y) in self.rows().zip(self.y.windows(2)) {
            for (&shade, x) in row.iter().zip(self.x.windows(2)) {
                let [red, green, blue] = self.palette[usize::from(shade)];
                line[pixel(x[0])..pixel(x[1])].fill([red, green, blue, 255]);
            }
            for y in pixel(y[0])..pixel(y[1]) {
                pixels[y * width..][left..right].copy_from_slice(&line[left..]);
            }
        }
    }
}

fn length(edges: &[f64]) -> f64 {
    edges[edges.len() - 1] - edges[0]
}

/// The cell under each pixel of an image: a pixel a cell if they are even, else two to the unit.
fn samples(edges: &[f64]) -> Vec<usize> {
    let cells = edges.len() - 1;
    let pitch = length(edges) / cells as f64;
    let even =
        edges.iter().enumerate().all(|(k, at)| (at - edges[0] - k as f64 * pitch).abs() < 0.05);
    let count = if even { cells } else { (2.0 * length(edges)).ceil() as usize };
    let centres = (0..count).map(|k| edges[0] + (k as f64 + 0.5) / count as f64 * length(edges));
    centres.map(|centre| edges[1..cells].partition_point(|&edge| edge <= centre)).collect()
}

pub enum Pixels<'a> {
    Indexed(&'a [Colour]),
    Rgb { dpi: f64 },
}

pub fn encode_png([width, height]: [u32; 2], pixels: &[u8], kind: Pixels<'_>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    match kind {
        Pixels::Indexed(palette) => {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
        }
        Pixels::Rgb { dpi } => {
            let density = (dpi / 0.0254).round() as u32;
            let unit = png::Unit::Meter;
            encoder.set_pixel_dims(Some(png::PixelDimensions {
                xppu: density,
                yppu: density,
                unit,
            }));
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
        }
    }
    encoder.set_filter(png::Filter::Up);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("the pixels fill the image");
    file
}
