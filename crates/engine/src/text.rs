//! Numbers and lists as people read them.

use std::fmt::Display;

use itertools::Itertools;

/// Four significant digits, with no trailing zeros; a dash for NaN, which stands for "undefined".
pub fn number(value: f64) -> String {
    let size = value.abs();
    if value.is_nan() {
        "–".into()
    } else if size == f64::INFINITY {
        if value > 0.0 { "∞" } else { "-∞" }.into()
    } else if (1e3..1e7).contains(&size) {
        format!("{value:.0}")
    } else if size == 0.0 || (1e-3..1e3).contains(&size) {
        format!("{value:.3e}").parse().unwrap_or(value).to_string()
    } else {
        let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
        format!("{rounded:e}")
    }
}

pub fn percent(share: f64) -> String {
    if share.is_nan() { "–".into() } else { format!("{:.1}%", 100.0 * share) }
}

/// Such as "52,500".
pub fn grouped(whole: impl Display) -> String {
    let digits: Vec<char> = whole.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).join(",")
}

/// Such as "1 run" or "52,500 runs".
pub fn count(whole: impl Display, noun: &str) -> String {
    let grouped = grouped(whole);
    format!("{grouped} {noun}{}", if grouped == "1" { "" } else { "s" })
}

/// Such as "a, b and c".
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The choice that a word could be a slip for.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness =
        |choice: &str| strsim::jaro_winkler(&word.to_lowercase(), &choice.to_lowercase());
    let likest = choices.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    likest.filter(|choice| likeness(choice) > 0.75)
}

/// The end of a message about an unknown word: the nearest choice, if one is near, and all of them.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let all = list(&choices, "and");
    match nearest(word, choices) {
        Some(nearest) => format!("did you mean `{nearest}`? The choices are {all}"),
        None => format!("the choices are {all}"),
    }
}

/// Names as one line of CSV, as `sweep score --features` takes them.
pub fn name_list(names: &[&str], separator: &str) -> String {
    let quote = |name: &&str| {
        if name.contains([',', '"']) {
            format!("\"{}\"", name.replace('"', "\"\""))
        } else {
            name.to_string()
        }
    };
    names.iter().map(quote).join(separator)
}

/// A user's text as part of a file name.
pub fn slug(text: &str) -> String {
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let slug: String = words.map(str::to_lowercase).join("-").chars().take(40).collect();
    if slug.is_empty() { "unnamed".into() } else { slug }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits_at_any_size() {
        let shown = [0.0, 0.72984, -12.3456, 2493.4, 1.234e-7, 3e300, f64::NAN].map(number);
        assert_eq!(shown, ["0", "0.7298", "-12.35", "2493", "1.23e-7", "3e300", "–"]);
    }

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        assert_eq!([count(1, "run"), count(1_052_500, "run")], ["1 run", "1,052,500 runs"]);
    }

    #[test]
    fn a_slug_cannot_leave_its_folder() {
        assert_eq!([slug("../My f/6"), slug("..")], ["my-f-6", "unnamed"]);
    }
}
