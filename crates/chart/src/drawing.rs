//! A finished figure.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{IntSize, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use crate::Hotspots;
use crate::canvas::Canvas;
use crate::mosaic::{Mosaic, encode_png};
use crate::text::{escape, font_files};

/// A figure with very many panels gets less than two pixels to the unit, to stay within this.
const MOST_PIXELS: f64 = 4e7;

#[derive(Clone, Debug)]
pub struct Drawing {
    /// A whole SVG document, which can also be placed in HTML as it is.
    pub svg: String,
    /// One entry for each layer that has ids.
    pub hotspots: Vec<Hotspots>,
    /// Width and height of the `viewBox`.
    pub size: [f64; 2],
    mosaics: Vec<Mosaic>,
    /// The document without its background and mosaics.
    marks: String,
}

impl Drawing {
    pub(crate) fn new(canvas: Canvas, size: [f64; 2], title: &str) -> Self {
        let Canvas { mosaics, marks, hotspots } = canvas;
        let size @ [width, height] = size.map(f64::ceil);
        let open = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\">",
            escape(title)
        );
        let background = format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##);
        let below: String = mosaics.iter().map(Mosaic::svg).collect();
        let svg = format!("{open}{background}{below}{marks}</svg>");
        Self { svg, hotspots, size, mosaics, marks: format!("{open}{marks}</svg>") }
    }

    /// The figure as a PNG file, at two pixels to the unit. It needs no system font.
    pub fn png(&self) -> Vec<u8> {
        let scale = (MOST_PIXELS / (self.size[0] * self.size[1])).sqrt().min(2.0);
        let size @ [width, height] = self.size.map(|length| (length * scale).ceil() as u32);
        let mut pixels = vec![[255; 4]; width as usize * height as usize];
        // Filling rows is many times as quick as rasterising each cell as a path.
        for mosaic in &self.mosaics {
            mosaic.paint(&mut pixels, width as usize, scale);
        }
        let mut pixmap = IntSize::from_wh(width, height)
            .and_then(|size| Pixmap::from_vec(pixels.into_flattened(), size))
            .expect("a figure has margins, so it is never empty");

        let resolvers = usvg::Resolvers { font: &*FONTS, ..Default::default() };
        let tree = usvg::Tree::from_str(&self.marks, &usvg::Options::default(), &resolvers)
            .expect("the canvas writes valid SVG");
        let transform = Transform::from_scale(scale as f32, scale as f32);
        resvg::render(&tree, transform, &mut pixmap.as_mut());

        let (rgba, _) = pixmap.data().as_chunks();
        let rgb: Vec<[u8; 3]> =
            rgba.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encode_png(size, rgb.as_flattened(), None)
    }
}

static FONTS: LazyLock<usvg::FontdbResolver> = LazyLock::new(|| {
    usvg::FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        for file in font_files() {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)));
        }
        fonts
    })
});
