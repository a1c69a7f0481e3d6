//! Round numbers within a range, and their labels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

/// Values and their labels, ascending.
pub type Ticks = Vec<(f64, String)>;

/// About `most` evenly spaced ticks, and no fewer than two. The range must not be empty.
pub fn linear(low: f64, high: f64, most: usize) -> Ticks {
    // plotters compares with an absolute epsilon, so it is given a range between 0 and 20.
    let unit = 10f64.powf((high - low).log10().floor());
    let origin = (low / unit / 10.0).floor() * 10.0;
    let range = RangedCoordf64::from(low / unit - origin - 1e-9..high / unit - origin + 1e-9);
    let mut attempts = (most.max(3)..most + 12).map(|most| range.key_points(most));
    let Some(points) = attempts.find(|points| points.len() > 1) else { return Vec::new() };

    let values: Vec<f64> = points.iter().map(|point| (point + origin) * unit).collect();
    let last_digit = decade((points[1] - points[0]) * unit);
    let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let label = |value: f64| {
        if value.abs() < 1e-3 * unit {
            "0".to_owned()
        } else if (1e-3..1e6).contains(&largest) {
            format!("{value:.*}", (-last_digit).max(0) as usize).replace('-', "−")
        } else {
            scientific(value, (decade(value) - last_digit).max(0) as usize)
        }
    };
    values.into_iter().map(|value| (value, label(value))).collect()
}

/// About `most` ticks between 10^`low` and 10^`high`.
pub fn logarithmic(low: f64, high: f64, most: usize) -> Ticks {
    let within = |value: &f64| (low - 1e-9..=high + 1e-9).contains(&value.log10());
    let multiples = |stride: i32, factors: &[f64]| -> Vec<f64> {
        let powers = (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0);
        let values = powers.flat_map(|power| factors.iter().map(move |f| f * 10f64.powi(power)));
        values.filter(within).collect()
    };
    let finest = multiples(1, &[1.0, 2.0, 5.0]);
    if finest.len() < 3 {
        return linear(10f64.powf(low), 10f64.powf(high), most);
    }
    let decades = [1, 2, 5, 10, 20, 50, 100, 200].map(|stride| multiples(stride, &[1.0]));
    let values = match decades[0].len() {
        ..3 if finest.len() <= most + 1 => finest,
        ..3 => multiples(1, &[1.0, 3.0]),
        _ => decades.into_iter().find(|values| values.len() <= most.max(4)).unwrap_or_default(),
    };
    let plain = values.iter().all(|value| (-3..=4).contains(&decade(*value)));
    let label = |value: f64| {
        if plain {
            format!("{value:.*}", (-decade(value)).max(0) as usize)
        } else {
            scientific(value, 0)
        }
    };
    values.into_iter().map(|value| (value, label(value))).collect()
}

/// The power of ten of the leading digit, allowing for rounding.
fn decade(value: f64) -> i32 {
    (value.abs().log10() + 1e-9).floor() as i32
}

/// Such as 2.5×10⁻⁷, or 10⁶.
fn scientific(value: f64, decimals: usize) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let text = format!("{value:.decimals$e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    let power: String =
        power.chars().map(|c| c.to_digit(10).map_or('⁻', |d| RAISED[d as usize])).collect();
    match digits {
        "1" => format!("10{power}"),
        _ => format!("{}×10{power}", digits.replace('-', "−")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Ticks) -> String {
        ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn labels_are_round_and_short() {
        assert_eq!(labels(linear(-1.025, 1.025, 6)), "−1.0 −0.5 0 0.5 1.0");
        assert_eq!(labels(linear(0.0, 1.0, 6)), "0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(linear(0.0, 4e-200, 3)), "0 2×10⁻²⁰⁰ 4×10⁻²⁰⁰");
        assert_eq!(labels(linear(1000.01, 1000.03, 3)), "1000.01 1000.02 1000.03");
        assert_eq!(labels(logarithmic(-0.4, 1.1, 6)), "0.5 1 2 5 10");
        assert_eq!(labels(logarithmic(-11.0, 5.5, 5)), "10⁻¹⁰ 10⁻⁵ 10⁰ 10⁵");
    }

    #[test]
    fn every_label_names_its_value() {
        for k in 0..5000 {
            let low = (f64::from(k) * 0.7).sin() * 30.0;
            let high = low + 10f64.powf((f64::from(k) * 1.3).sin() * 2.5);
            let ticks = linear(low, high, 3 + k as usize % 7);
            assert!(ticks.len() >= 2, "{low}..{high}");
            for (value, label) in ticks {
                let named: f64 = label.replace('−', "-").parse().unwrap();
                assert!((named - value).abs() < 1e-6 * (high - low), "{label} at {value}");
                assert!(low - 1e-6 <= value && value <= high + 1e-6);
            }
        }
    }
}
