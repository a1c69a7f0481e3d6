//! The glyphs that a PDF uses, as an embedded font whose text can be searched and copied.

use std::collections::BTreeMap;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use skrifa::instance::{LocationRef, Size};
use skrifa::{GlyphId, MetadataProvider};
use subsetter::GlyphRemapper;

use super::deflated;
use crate::text::{face, font_files, printable};

const SYSTEM: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// A PDF measures glyphs in thousandths of the font's size.
const EM: f32 = 1000.0;

pub struct Subset {
    bold: bool,
    glyphs: GlyphRemapper,
    /// By the glyphs' new numbers.
    letters: BTreeMap<u16, char>,
}

impl Subset {
    pub fn new(bold: bool) -> Self {
        Self { bold, glyphs: GlyphRemapper::new(), letters: BTreeMap::new() }
    }

    pub fn name(&self) -> Name<'static> {
        Name(if self.bold { b"DejaVuSans-Bold" } else { b"DejaVuSans" })
    }

    pub fn is_used(&self) -> bool {
        !self.letters.is_empty()
    }

    /// Takes the text's glyphs in, and gives their numbers.
    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        let map = face(self.bold).charmap();
        let mut numbers = Vec::new();
        for letter in printable(text) {
            let glyph = self.glyphs.remap(map.map(letter).unwrap_or_default().to_u32() as u16);
            self.letters.entry(glyph).or_insert(letter);
            numbers.extend(glyph.to_be_bytes());
        }
        numbers
    }

    /// Returns the font's reference. `next` is the first that is free.
    pub fn embed(&self, pdf: &mut Pdf, next: &mut Ref) -> Ref {
        let [font, descendant, descriptor, letters, file] = [(); 5].map(|()| next.bump());
        let name = [&self.tag()[..], b"+", self.name().0].concat();
        let name = Name(&name);
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(letters);

        let advances = face(self.bold).glyph_metrics(Size::new(EM), LocationRef::default());
        let width = |glyph: u16| advances.advance_width(GlyphId::from(glyph)).unwrap_or(EM);
        let mut glyphs = pdf.cid_font(descendant);
        glyphs.subtype(CidFontType::Type2).base_font(name).system_info(SYSTEM);
        glyphs.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
        glyphs.widths().consecutive(0, self.glyphs.remapped_gids().map(width));
        glyphs.finish();

        let metrics = face(self.bold).metrics(Size::new(EM), LocationRef::default());
        let bounds = metrics.bounds.unwrap_or_default();
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max))
            .italic_angle(0.0)
            .ascent(metrics.ascent)
            .descent(metrics.descent)
            .cap_height(metrics.cap_height.unwrap_or(metrics.ascent))
            .stem_v(if self.bold { 170.0 } else { 95.0 })
            .font_file2(file);

        let mut map = UnicodeCmap::new(Name(b"Letters"), SYSTEM);
        self.letters.iter().for_each(|(&glyph, &letter)| map.pair(glyph, letter));
        pdf.cmap(letters, &map.finish());

        let subset = subsetter::subset(font_files()[usize::from(self.bold)], 0, &self.glyphs)
            .expect("the embedded font is valid");
        pdf.stream(file, &deflated(&subset))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);
        font
    }

    /// Six capitals that tell this subset from those of other figures in the same paper.
    fn tag(&self) -> [u8; 6] {
        let mut checksum = flate2::Crc::new();
        self.glyphs.remapped_gids().for_each(|glyph| checksum.update(&glyph.to_be_bytes()));
        std::array::from_fn(|place| b'A' + (checksum.sum() / 26u32.pow(place as u32) % 26) as u8)
    }
}
