//! Why Luo's bound fares as it does: his model, the frozen particle and the real swarms.

use analysis::Analysis;
use analysis::evidence::{Errors, Evidence};
use engine::text::{count, percent};

use crate::document::{Block, Document};
use crate::plot::{self, Overlays};

const SLIP: &str = "Luo models a particle as ξ″ + aξ′ + φξ = noise, with a = 1 − ω. The determinant \
    of his moment equations expands to the first cubic below, but he prints the second. The \
    Routh–Hurwitz criterion turns the printed cubic into φ > ¾(1 − ω), and the correct one into \
    ω < 1 and φ > 0: the bound comes from a slip.";
const CUBICS: &str = "correct:  λ³ + 3aλ² + (2a² + 4φ)λ + 4aφ  =  (λ + a)(λ² + 2aλ + 4φ)\n\
    printed:  λ³ + 3aλ² + 2(2φ − a)λ + 4aφ";
const SWARMS: &str = "Real swarms move their attractors, and can settle where the mean square of a \
    frozen particle grows, so long as its typical path shrinks.";

pub fn add(
    document: &mut Document,
    analysis: &Analysis,
    grids: &[Evidence],
    overlays: &mut Overlays,
) {
    for evidence in grids {
        let prefix = if grids.len() > 1 { evidence.label.as_str() } else { "" };
        let plots = plot::evidence::plots(analysis, evidence, prefix, overlays);
        let [all, model, growth, swarms] = plots.map(|plot| document.show([plot]));
        let colon = if prefix.is_empty() { "" } else { ": " };
        document.body.extend([
            Block::Heading(format!("Three levels of evidence{colon}{prefix}")),
            all,
            Block::Text(SLIP.into()),
            Block::Code(CUBICS.into()),
            Block::Text(on_the_model(evidence)),
            model,
            Block::Text(on_the_particle(evidence)),
            growth,
            Block::Text(SWARMS.into()),
            swarms,
        ]);
    }
}

/// Empty if nothing could be measured.
fn differs(subject: &str, exact: &str, Errors { median, largest }: Errors) -> String {
    if median.is_nan() {
        return String::new();
    }
    let [median, largest] = [median, largest].map(|error| 100.0 * error);
    format!(
        " {subject} differs from {exact} by {median:.2}% at the median, and by {largest:.2}% at most."
    )
}

fn on_the_model(evidence: &Evidence) -> String {
    format!(
        "The two cubics disagree at {} of this grid. The moment equations settle at {} of them, \
         and the simulated SDE at {}.{}",
        count(evidence.disputed().count(), "setting"),
        evidence.disputed().filter(|site| site.moments_settle()).count(),
        evidence.disputed().filter(|site| site.sde_settles()).count(),
        differs("Where it settles, its variance", "D/(aφ)", evidence.variance_errors()),
    )
}

fn on_the_particle(evidence: &Evidence) -> String {
    format!(
        "The discrete particle, unlike the continuous model, has an upper limit on φ. Its measured \
         mean-square growth lies on the same side of 1 as the exact radius at {} of the settings.{}",
        percent(evidence.radius_agreement()),
        differs("It", "that radius", evidence.radius_errors()),
    )
}
