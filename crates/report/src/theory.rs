//! What theory says of one setting, in words.

use analysis::row;
use analysis::rows::Row;
use analysis::theory::{Outlook, Rates, Silence, Theory};
use engine::text::number;
use itertools::Itertools;
use stability::{Estimate, Setting, Shape};

use crate::text::{printable, to_text, wrap};

pub(crate) const DEPENDS_ON_ORIGIN: &str = "depends on where the origin is, which can \
    flatter it on a landscape whose optimum is there. Test it with `shift = true`.";

pub(crate) const NAN: &str = "Look for a root, power or logarithm of a negative number. A member \
    that is NaN counts as diverged, or under a boundary rule is put back in the domain.";
pub(crate) const OF_ONE_COORDINATE: &str = "reads `i`, `n`, `low` or `high`. Its theory is that of \
    `i` = `n` = 1 and a range of ±1, and may not hold on your problem; for that, write its numbers \
    in their place.";

pub fn text(theory: &Theory) -> String {
    let mut paragraphs = vec![heading(theory)];
    if theory.gives_nan {
        paragraphs.push(wrap(&format!("The rule gives NaN. {NAN}"), "! "));
    }
    if !theory.stages.is_empty() {
        let stage =
            |&rates: &Rates| [row!["iteration" => stage_name(rates)], rate_columns(rates)].concat();
        paragraphs.extend([
            "The rule changes during a run:".into(),
            to_text(&theory.stages.iter().map(stage).collect_vec()),
            format!("All that follows is of one iteration: {}.", stage_name(theory.rates)),
        ]);
    }
    paragraphs.push(wrap(&advice(theory), ""));
    if !theory.rates.radii.order2.value.is_nan() {
        paragraphs.push(to_text(&rates(theory)));
    }
    let bounds = theory.bounds.iter().map(|(region, inside)| {
        row![
            "bound" => &region.name,
            "answer" => inside.map_or("none", |inside| if inside { "stable" } else { "outside" }),
            "stable where" => &region.condition,
        ]
    });
    paragraphs.push(to_text(&bounds.collect_vec()));
    match theory.ignores_origin.filter(|_| theory.particle.is_none()) {
        Some(true) => paragraphs.push(
            "The rule ignores the origin: a shift of the problem only shifts its runs.".into(),
        ),
        Some(false) => paragraphs.push(wrap(&format!("The rule {DEPENDS_ON_ORIGIN}"), "! ")),
        None => {}
    }
    if theory.depends_on_the_problem && theory.rates.radii.are_informative() {
        paragraphs.push(wrap(&format!("The rule {OF_ONE_COORDINATE}"), "! "));
    }
    paragraphs.extend(theory.caveats.iter().map(|caveat| wrap(caveat, "! ")));
    printable(&paragraphs.join("\n\n"))
}

fn heading(theory: &Theory) -> String {
    let parameters =
        theory.parameters.iter().map(|&(key, value)| format!("{key} = {}", number(value)));
    let setting = theory.particle.map_or_else(|| parameters.clone().join(", "), particle);
    theory.label.iter().chain([&setting]).filter(|part| !part.is_empty()).join(": ")
}

fn particle(setting: Setting) -> String {
    let [omega, c1, c2] = [setting.omega, setting.c1, setting.c2].map(number);
    let pulls = if setting.c1 == setting.c2 {
        format!("φ = {c1}")
    } else {
        format!("c1 = {c1}, c2 = {c2}")
    };
    format!("ω = {omega}, {pulls}, where φ = (c1 + c2)/2")
}

fn rates(theory: &Theory) -> Vec<Row> {
    let rate = |name: &str, value: String, of: &str, limit: &str| row!["rate" => name, "value" => value, "growth a step of" => of, "stable below" => limit];
    let Rates { radii, exponent, .. } = theory.rates;
    let simulated = |name: &str, Estimate { value, standard_error }| {
        let error =
            if standard_error > 0.0 { format!(" ± {standard_error:.4}") } else { String::new() };
        rate(name, format!("{}{error}", number(value)), "the mean square, simulated", "1")
    };
    let mut rates = vec![rate("order-1 radius", radius(radii.order1), "the mean", "1")];
    if radii.shape == Shape::Linear {
        rates.push(rate("order-2 radius", radius(radii.order2), "the mean square", "1"));
        rates.extend(theory.measured.map(|measured| simulated("measured", measured)));
    } else {
        rates.push(simulated("order-2 radius", radii.order2));
    }
    rates.push(rate("Lyapunov exponent", logarithm(exponent), "a typical path's logarithm", "0"));
    rates
}

fn radius(radius: Estimate) -> String {
    if radius.value.is_nan() { "undefined".into() } else { number(radius.value) }
}

fn logarithm(exponent: f64) -> String {
    if exponent.is_finite() { format!("{exponent:.3}") } else { radius(Estimate::exact(exponent)) }
}

pub(crate) fn rate_columns(Rates { radii, exponent, .. }: Rates) -> Row {
    let shape = match radii.shape {
        Shape::Linear => "linear",
        Shape::ScaleFree => "scale-free",
        Shape::Neither | Shape::Unknown => "neither",
    };
    row![
        "map" => shape,
        "order-1 radius" => radius(radii.order1),
        "order-2 radius" => radius(radii.order2),
        "Lyapunov exponent" => logarithm(exponent),
    ]
}

pub(crate) fn stage_name(rates: Rates) -> String {
    match rates.progress {
        0.0 => "the first".into(),
        0.5 => "the middle".into(),
        1.0 => "the last".into(),
        progress => format!("progress = {progress}"),
    }
}

/// A clause.
pub(crate) fn why_silent(silence: Silence) -> &'static str {
    match silence {
        Silence::Vanishing => {
            "every radius is 0: a frozen member lands on its attractors, which says nothing of a swarm"
        }
        Silence::NotScaleFree => {
            "the frozen member's map is neither linear nor scale-free, so the theory does not apply"
        }
        Silence::NoModel => "there is no theory of this algorithm's mean square",
    }
}

fn advice(theory: &Theory) -> String {
    let tenfold = match theory.tenfold_steps() {
        0.0 => "landing on its attractors in the end".into(),
        1.0 => "tenfold or more in an iteration".into(),
        steps => format!("tenfold in about {} iterations", number(steps)),
    };
    let member = if theory.particle.is_some() { "particle" } else { "member" };
    let finding = match theory.outlook() {
        Outlook::ContractsQuickly => format!(
            "Stable, and quick to contract: {tenfold}. Such a swarm often collapses before it finds \
             the optimum."
        ),
        Outlook::Stable => {
            format!("Stable in mean square: a stagnant {member} closes in, {tenfold}.")
        }
        Outlook::AlmostSurelyStable => format!(
            "Unstable in mean square, but almost every path converges, {tenfold}, with rare large \
             excursions. In many dimensions some coordinate may always be far out, so that a swarm \
             stalls or diverges."
        ),
        Outlook::OnTheEdge => {
            format!("On the edge of stability: a {member} neither closes in nor flies off quickly.")
        }
        Outlook::Unstable => format!(
            "Unstable: a typical {member} does not settle, so expect the swarm to roam or diverge."
        ),
        Outlook::Unknown(silence) => {
            format!("No answer, since {}. Real runs can tell: `sweep run`.", why_silent(silence))
        }
    };
    match theory.particle {
        Some(_) => format!("{finding} {}", advice_on_pso(theory.outlook())),
        None => finding,
    }
}

fn advice_on_pso(outlook: Outlook) -> &'static str {
    match outlook {
        Outlook::ContractsQuickly => {
            "To search for longer, raise ω or φ until the order-2 radius is just under 1."
        }
        Outlook::Stable => "Good settings usually lie near this edge, with φ above 1.",
        Outlook::AlmostSurelyStable => "For a safer setting, lower φ or |ω|.",
        Outlook::OnTheEdge => "Expect no convergence. A safe setting is ω = 0.7298, φ = 1.49618.",
        Outlook::Unstable | Outlook::Unknown(_) => {
            "Choose |ω| < 1 and 0 < φ < 12(1 − ω²)/(7 − 5ω), such as ω = 0.7298, φ = 1.49618."
        }
    }
}
