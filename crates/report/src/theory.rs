//! What theory says of one PSO setting, in words.

use analysis::row;
use analysis::theory::{Outlook, Theory};
use engine::text::number;
use itertools::Itertools;
use stability::{Bound, Estimate, Setting};

use crate::text::{to_text, wrap};

pub fn text(theory: &Theory) -> String {
    let rate = |name: &str, value: String, of: &str, limit: &str| {
        row![
            "rate" => name,
            "value" => value,
            "growth a step of" => of,
            "stable below" => limit,
        ]
    };
    let mut rates = vec![
        rate("order-1 radius", number(theory.order1_radius), "the mean", "1"),
        rate("order-2 radius", number(theory.order2_radius), "the mean square", "1"),
    ];
    if let Some(Estimate { value, standard_error }) = theory.measured {
        let measured = format!("{} ± {}", number(value), number(standard_error));
        rates.push(rate("measured", measured, "the mean square, simulated", "1"));
    }
    let exponent = format!("{:.3}", theory.lyapunov_exponent);
    rates.push(rate("Lyapunov exponent", exponent, "a typical path's logarithm", "0"));
    let bounds = Bound::ALL.iter().zip(theory.inside).map(|(bound, inside)| {
        row![
            "bound" => bound.name(),
            "answer" => if inside { "stable" } else { "outside" },
            "stable where" => bound.condition(),
        ]
    });
    format!(
        "{}, where φ = (c1 + c2)/2\n\n{}\n\n{}\n\n{}",
        particle(theory.setting),
        wrap(&advice(theory), ""),
        to_text(&rates),
        to_text(&bounds.collect_vec())
    )
}

fn particle(setting: Setting) -> String {
    let [omega, c1, c2] = [setting.omega, setting.c1, setting.c2].map(number);
    if setting.c1 == setting.c2 {
        format!("ω = {omega}, φ = {c1}")
    } else {
        format!("ω = {omega}, c1 = {c1}, c2 = {c2}")
    }
}

fn advice(theory: &Theory) -> String {
    const SAFE: &str = "ω = 0.7298, φ = 1.49618";
    let tenfold = format!("tenfold in about {} iterations", number(theory.tenfold_steps()));
    match theory.outlook() {
        Outlook::ContractsQuickly => format!(
            "Stable, and quick to contract: {tenfold}. Such a swarm often collapses before it \
             finds the optimum. To search for longer, raise ω or φ until the order-2 radius is \
             just under 1."
        ),
        Outlook::Stable => format!(
            "Stable in mean square: a stagnant particle closes in {tenfold}. Good settings usually \
             lie near this edge, with φ above 1."
        ),
        Outlook::AlmostSurelyStable => format!(
            "Unstable in mean square, but almost every path converges, {tenfold}, with rare large \
             excursions. This explores widely and can work with a long budget; for a safer \
             setting, lower φ or |ω|."
        ),
        Outlook::OnTheEdge => format!(
            "On the edge of stability: a particle neither closes in nor flies off quickly, so \
             expect no convergence. A safe setting is {SAFE}."
        ),
        Outlook::Unstable => format!(
            "Unstable: a typical particle does not settle, so expect the swarm to roam or diverge. \
             Choose |ω| < 1 and 0 < φ < 12(1 − ω²)/(7 − 5ω), such as {SAFE}."
        ),
    }
}
