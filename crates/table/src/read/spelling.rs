//! When two spellings are one value.

use itertools::Itertools;

use super::number::parse;
use super::options::Decimal;
use crate::names::folded;

/// Short words that are typed in any case.
const WORDS: [&str; 8] = ["no", "ok", "on", "up", "ja", "si", "mr", "ms"];
/// Columns whose letters are typed in any case.
const PAIRS: [[&str; 2]; 4] = [["f", "m"], ["n", "y"], ["f", "t"], ["m", "w"]];

/// What spellings of one value share: their number, or their folded text less a final full stop.
pub fn identity(cell: &str) -> String {
    match number(cell) {
        // Adding zero turns −0 into 0.
        Some(number) => (number + 0.0).to_string(),
        None => folded(cell.strip_suffix('.').unwrap_or(cell)),
    }
}

/// Longer codes may differ beyond what a float holds.
fn number(cell: &str) -> Option<f64> {
    let number = cell.parse().ok().or_else(|| parse(cell, Decimal::Comma));
    number.filter(|number: &f64| number.abs() < 1e15)
}

/// Whether spellings of one identity are codes, in which the case is the meaning: genotypes such
/// as `AA` and `Aa`, or one or two letters that are no word. `column` is all identities, sorted.
pub fn case_matters(identity: &str, spellings: &[&str], column: &[&str]) -> bool {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).collect_vec();
    if spellings.iter().map(|spelling| letters(spelling)).all_equal() || number(identity).is_some()
    {
        return false;
    }
    let letters = letters(identity);
    let are_alleles = letters.chunk_by(|a, b| a == b).all(|run| run.len() > 1);
    let is_word = WORDS.contains(&identity) || PAIRS.iter().any(|pair| pair == column);
    are_alleles || (letters.len() <= 2 && !is_word)
}

/// Whether spellings of one number are codes, as `007` and `7`, or `1.1` and `1.10`, may be.
pub fn zeros_matter(spellings: &[&str]) -> bool {
    let code = |spelling: &str| match number(spelling) {
        Some(number) if number.fract() == 0.0 => {
            spelling.split(['.', ',']).next().map(|whole| whole.trim_start_matches('+').to_owned())
        }
        Some(_) => Some(spelling.replace(',', ".")),
        None => None,
    };
    !spellings.iter().map(|spelling| code(spelling)).all_equal()
}
