//! What formulas mean.

use std::f64::consts::{E, PI};

use landscape::Formula;

use crate::support::*;

#[test]
fn formulas_read_as_in_mathematics() {
    let cases = [
        ("-x[1]^2", -4.0),
        ("x[1]^x[2]^2", 512.0),
        ("2**3**2", 512.0),
        ("2^-1 + x[1]^-2", 0.75),
        ("-2^-x[1]", -0.25),
        ("x[4] - x[2] - x[1]", 2.0),
        ("12/x[1]/x[2]", 2.0),
        ("1 + x[1]*-x[2] - -+1", -4.0),
        ("1.e1 + .5 + 25E-2 + 1e−1", 10.85),
        ("x[2]", 3.0),
        ("x[1]^0 + x[1]^1 + (-x[1])^3 + x[1]^65/2^64", -3.0),
        ("e^x[1] + x[1]^0.5 + x[1]^1.5", E * E + 3.0 * 2f64.sqrt()),
        ("\u{feff}SUM( X[I]² )\r\n\t− 2×π\u{a0}÷ 4·N", 87.0 - 2.0 * PI),
        ("cos(pi*x[2]) + cos(x[1]/7*pi*3)", (6.0 * PI / 7.0).cos() - 1.0),
        ("cos(-3*pi*(x[1]/7)) + cos(3.14*x[2])", (6.0 * PI / 7.0).cos() + 9.42f64.cos()),
        ("cos(pi*x[1]^2 + 1) + cos(pi*(x[1]/3)^2)", 1f64.cos() + (4.0 * PI / 9.0).cos()),
        ("x[1]¹⁰", 1024.0),
        ("x[n] + x[n/2] + x[0.1*30]", 15.0),
        ("prod(x[i])", 210.0),
        ("sum(i) + sum(1)", 14.0),
        ("sum(x[i+1] - x[i])", 5.0),
        ("sum(i*x[i+1])", 34.0),
        ("sum(i*x[i-1])", 33.0),
        ("sum(x[i-1]*x[i+1])", 31.0),
        ("sum(i*x[n-i+1])", 34.0),
        ("sum(x[2*i] - x[2*i-1])", 3.0),
        ("sum(x[i]*x[mod(i, n) + 1])", 70.0),
        ("sum(x[i] - x[1])", 9.0),
        ("sum(i = 2..n-1, x[i]) + prod(K = 1:2, x[k])", 14.0),
        ("sum(k = -1..20, k)", 209.0),
        ("sum(i = 2..1, x[i]) + prod(i = n+5..n, x[i])", 1.0),
        ("sum(sum(j = 1..i, x[j])^2)", 418.0),
        ("sum(sum(j = i+1..n, x[i]*x[j]))", 101.0),
        ("sum(sum(j = i..i+2, x[j]))", 25.0),
        ("sum((x[i] - sum(j = 1..n, x[j])/n)^2)", 14.75),
        ("floor(49*x[1]/98)", 1.0),
        ("mod(-x[4], 3) + mod(x[4], -2) + sign(x[1] - 2)", 1.0),
        ("max(sqrt(-x[1]), 1)", f64::NAN),
        ("min(1, sqrt(-x[1]))", f64::NAN),
    ];
    for (text, expected) in cases {
        assert_close(value(&*formula(text, 4), &[2.0, 3.0, 5.0, 7.0]), expected, text);
    }
}

#[test]
fn functions_match_std_on_coordinates_and_on_numbers() {
    type Plain = fn(f64, f64) -> f64;
    let cases: [(&str, Plain); 32] = [
        ("sin(A)", |a, _| a.sin()),
        ("cos(A)", |a, _| a.cos()),
        ("tan(A)", |a, _| a.tan()),
        ("exp(A)", |a, _| a.exp()),
        ("ln(A)", |a, _| a.ln()),
        ("log(A)", |a, _| a.ln()),
        ("log2(A)", |a, _| a.log2()),
        ("log10(A)", |a, _| a.log10()),
        ("sqrt(A)", |a, _| a.sqrt()),
        ("cbrt(A)", |a, _| a.cbrt()),
        ("abs(A)", |a, _| a.abs()),
        ("sign(A)", |a, _| a.signum()),
        ("floor(A)", |a, _| a.floor()),
        ("ceil(A)", |a, _| a.ceil()),
        ("round(A)", |a, _| a.round()),
        ("asin(A)", |a, _| a.asin()),
        ("acos(A)", |a, _| a.acos()),
        ("atan(A)", |a, _| a.atan()),
        ("arcsin(A)", |a, _| a.asin()),
        ("arccos(A)", |a, _| a.acos()),
        ("arctan(A)", |a, _| a.atan()),
        ("sinh(A)", |a, _| a.sinh()),
        ("cosh(A)", |a, _| a.cosh()),
        ("tanh(A)", |a, _| a.tanh()),
        ("asinh(A)", |a, _| a.asinh()),
        ("acosh(A)", |a, _| a.acosh()),
        ("atanh(A)", |a, _| a.atanh()),
        ("min(A, B)", f64::min),
        ("max(A, B)", f64::max),
        ("pow(A, B)", f64::powf),
        ("mod(A, B)", |a, b| a - b * (a / b).floor()),
        ("atan2(A, B)", f64::atan2),
    ];
    let points = random_points(1, 21, 2, [-3.0, 3.0]);
    for (text, plain) in cases {
        for point in &points {
            for a in ["x[1]".to_owned(), point[0].to_string()] {
                for b in ["x[2]".to_owned(), point[1].to_string()] {
                    let text = text.replace('A', &a).replace('B', &b);
                    assert_close(
                        value(&*formula(&text, 2), point),
                        plain(point[0], point[1]),
                        &text,
                    );
                }
            }
        }
    }
    assert_close(value(&*formula("erf(x[1])", 1), &[1.0]), 0.8427007929497149, "erf");
}

#[test]
fn the_longest_and_deepest_formulas_work() {
    let terms = Formula::MAX_LENGTH / 5;
    assert_eq!(value(&*formula(&"+x[1]".repeat(terms), 1), &[1.0]), terms as f64);
    let depth = Formula::MAX_DEPTH - 1;
    let nested = format!("{}x[1]{}", "abs(1 + 1*".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&*formula(&nested, 1), &[1.0]), depth as f64 + 1.0);
}

#[test]
fn a_sum_inside_a_sum_is_written_out_once_if_it_can_be() {
    let variance = formula("sum((x[i] - sum(j = 1..n, x[j])/n)^2)/n", 20_000);
    assert_eq!(value(&*variance, &[1.0, 5.0].repeat(10_000)), 4.0);
}
