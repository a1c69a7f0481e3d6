//! Dates and times of day, as numbers of days.

use chrono::format::{Parsed, StrftimeItems, parse_and_remainder};
use chrono::{Datelike, Timelike};
use itertools::Itertools;

/// The last has no date, and so is a time alone.
const DATES: [&str; 15] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%y",
    "%d.%m.%Y",
    "%d/%m/%y",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%B %d, %Y",
    "",
];

const TIMES: [&str; 6] =
    ["%H:%M:%S%.f", "%H:%M", "%H:%M:%S%.f %#z", "%H:%M %#z", "%I:%M:%S %p", "%I:%M %p"];

const SECONDS_A_DAY: f64 = 86_400.0;

/// What a column of dates turns out to hold.
pub enum Dates {
    /// NaN is missing.
    Days(Vec<f64>),
    /// This cell has the day or the month first, and the order of the rows depends on which.
    Ambiguous(usize),
    /// This cell is not a date as most are.
    Stray(usize),
}

pub fn is_date(cell: &str) -> bool {
    DATES.iter().any(|form| days(cell, form).is_some())
}

/// None unless nine in ten of the cells that are not missing are dates of one form.
pub fn read(cells: &[Option<&str>]) -> Option<Dates> {
    let filled = cells.iter().flatten().count();
    let first_few = cells.iter().flatten().take(5);
    let forms =
        DATES.iter().filter(|form| first_few.clone().any(|cell| days(cell, form).is_some()));
    let reading = |form: &&str| {
        cells.iter().map(|cell| cell.map_or(Some(f64::NAN), |cell| days(cell, form))).collect_vec()
    };
    let strays = |reading: &Vec<Option<f64>>| reading.iter().filter(|day| day.is_none()).count();
    let best = forms.map(reading).min_set_by_key(strays);
    let first = best.first().filter(|first| 10 * strays(first) <= filled)?;
    if let Some(stray) = first.iter().position(Option::is_none) {
        return Some(Dates::Stray(stray));
    }
    let best = best.into_iter().map(|reading| reading.into_iter().flatten().collect_vec());
    let best = best.collect_vec();
    let order = |days: &Vec<f64>| {
        (0..days.len()).sorted_by(|&a, &b| days[a].total_cmp(&days[b])).collect_vec()
    };
    if best.iter().map(order).all_equal() {
        return best.into_iter().next().map(Dates::Days);
    }
    let differs = |&at: &usize| !best.iter().map(|days| days[at].to_bits()).all_equal();
    (0..cells.len()).find(differs).map(Dates::Ambiguous)
}

fn days(cell: &str, form: &str) -> Option<f64> {
    if form.is_empty() {
        return time(cell);
    }
    let mut parsed = Parsed::new();
    let rest = parse_and_remainder(&mut parsed, cell, StrftimeItems::new(form)).ok()?;
    // Three short numbers with dots or dashes may as well be a version or a code.
    let date = parsed.to_naive_date().ok().filter(|date| date.year() >= 1000)?;
    if form == "%d.%m.%y" && cell.len() - rest.len() < "31.12.99".len() {
        return None;
    }
    let time = if rest.is_empty() { 0.0 } else { time(rest.strip_prefix([' ', 'T'])?)? };
    Some(f64::from(date.num_days_from_ce()) + time)
}

fn time(text: &str) -> Option<f64> {
    TIMES.iter().find_map(|form| {
        let mut parsed = Parsed::new();
        chrono::format::parse(&mut parsed, text, StrftimeItems::new(form)).ok()?;
        let time = parsed.to_naive_time().ok()?;
        let seconds = f64::from(time.num_seconds_from_midnight())
            + f64::from(time.nanosecond()) * 1e-9
            - f64::from(parsed.offset().unwrap_or(0));
        Some(seconds / SECONDS_A_DAY)
    })
}
