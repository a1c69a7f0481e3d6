//! Measuring, shortening and escaping text.

use std::sync::LazyLock;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// No label has room for more characters, so the rest are never looked at.
const LONGEST: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

impl Font {
    pub const TITLE: Self = Self { size: 15.0, bold: true };
    pub const HEADING: Self = Self { size: 12.0, bold: true };
    pub const LABEL: Self = Self { size: 12.0, bold: false };
    pub const SMALL: Self = Self { size: 11.0, bold: false };

    pub fn line_height(self) -> f64 {
        (self.size * 1.3).round()
    }

    pub fn width(self, text: &str) -> f64 {
        self.advances(text).map(|(_, advance)| advance).sum()
    }

    /// The text if it fits in `room`; otherwise its start and end, which is where similar labels
    /// tend to differ, around an ellipsis.
    pub fn fit(self, text: &str, room: f64) -> String {
        let letters: Vec<(char, f64)> = self.advances(text).collect();
        let width: f64 = letters.iter().map(|(_, advance)| advance).sum();
        let letters = letters.iter();
        if width <= room {
            return letters.map(|(letter, _)| letter).collect();
        }
        let room = room - self.width("…");
        let head = fitting(letters.clone(), 0.65 * room);
        let tail = fitting(letters.rev(), 0.35 * room);
        head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
    }

    /// Breaks the text at spaces into at most `most` lines, each shortened to `room` if need be.
    pub fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let text: String = printable(text).collect();
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if full || self.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fit(line, room)).collect()
    }

    fn advances(self, text: &str) -> impl Iterator<Item = (char, f64)> {
        let face = face(self.bold);
        let glyphs = face.charmap();
        let metrics = face.glyph_metrics(Size::new(self.size as f32), LocationRef::default());
        printable(text).map(move |letter| {
            let advance = glyphs.map(letter).and_then(|glyph| metrics.advance_width(glyph));
            (letter, advance.map_or(self.size, f64::from))
        })
    }
}

/// The licence of the built-in DejaVu font, which must go with any program that embeds it.
pub const FONT_LICENCE: &str = include_str!("../../../LICENSE-DEJAVU");

/// The first letter of the text that the built-in font cannot draw.
pub fn missing_letter(text: &str) -> Option<char> {
    printable(text).find(|&letter| face(false).charmap().map(letter).is_none())
}

/// Regular and bold.
pub fn font_files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

pub fn face(bold: bool) -> &'static FontRef<'static> {
    static FACES: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
        font_files().map(|file| FontRef::new(file).expect("the embedded font is valid"))
    });
    &FACES[usize::from(bold)]
}

fn fitting<'a>(letters: impl Iterator<Item = &'a (char, f64)>, mut room: f64) -> Vec<char> {
    let mut kept = Vec::new();
    for &(letter, advance) in letters {
        room -= advance;
        let fits = room >= 0.0;
        if !fits {
            break;
        }
        kept.push(letter);
    }
    kept
}

/// XML has no way to write most control characters, so they show as the replacement character.
pub fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().take(LONGEST).map(|letter| match letter {
        '\t' | '\n' | '\r' => ' ',
        '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    })
}

/// The text as the content of an XML element or of an attribute in double quotes.
pub fn escape(text: &str) -> String {
    let text: String = printable(text).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
