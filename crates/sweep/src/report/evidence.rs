//! Why the bound fares as it does: his model, the frozen particle and the real swarms.

use itertools::Itertools;
use stability::EDGE;
use stability::luo::Model;

use super::{Block, Report};
use crate::analyse::Analysis;
use crate::analyse::evidence::{Evidence, Site};
use crate::analyse::sheet::Sweep;
use crate::analyse::statistics::{quantile, sorted};
use crate::plot::{self, Overlays};
use crate::text::{count, percent};
use crate::{Control, Result};

/// The theory is the same for every variant, so later grids would add little.
const MOST_GRIDS: usize = 3;

const SLIP: &str = "Luo models a particle as ξ″ + aξ′ + φξ = noise, with a = 1 − ω. The determinant of his moment equations \
    expands to the first cubic below, but he prints the second. The Routh–Hurwitz criterion turns the printed cubic into \
    φ > ¾(1 − ω), and the correct one into ω < 1 and φ > 0: the bound comes from a slip.";
const CUBICS: &str = "correct:  λ³ + 3aλ² + (2a² + 4φ)λ + 4aφ  =  (λ + a)(λ² + 2aλ + 4φ)\nprinted:  λ³ + 3aλ² + 2(2φ − a)λ + 4aφ";

pub fn add(
    report: &mut Report,
    analysis: &Analysis,
    sweeps: &[Sweep],
    overlays: &mut Overlays,
    control: &Control,
) -> Result<()> {
    let grids: Vec<Evidence> = sweeps
        .iter()
        .filter_map(|sweep| Evidence::of(analysis, sweep, control).transpose())
        .take(MOST_GRIDS)
        .try_collect()?;
    for evidence in &grids {
        let prefix = if grids.len() > 1 { evidence.label.as_str() } else { "" };
        let [all, model, growth, swarms] =
            plot::evidence::plots(evidence, prefix, overlays).map(|plot| report.show([plot]));
        report.body.extend([
            Block::Heading(format!("Three levels of evidence{}{prefix}", if prefix.is_empty() { "" } else { ": " })),
            all,
            Block::Text(SLIP.into()),
            Block::Code(CUBICS.into()),
            Block::Text(on_the_model(&evidence.sites)),
            model,
            Block::Text(on_the_particle(&evidence.sites)),
            growth,
            Block::Text("Real swarms move their attractors, and can settle where the mean square of a frozen particle grows, so long as its typical path shrinks.".into()),
            swarms,
        ]);
    }
    if !grids.is_empty() {
        report.tables.push(("theory.csv", grids.iter().flat_map(Evidence::rows).collect()));
    }
    Ok(())
}

/// The median and the largest relative error.
fn errors(pairs: impl Iterator<Item = (f64, f64)>) -> [String; 2] {
    let errors = sorted(
        pairs
            .map(|(measured, exact)| (measured / exact - 1.0).abs())
            .filter(|error| error.is_finite()),
    );
    [0.5, 1.0]
        .map(|share| format!("{:.2}%", 100.0 * quantile(&errors, share)).replace("NaN%", "nothing"))
}

fn on_the_model(sites: &[Site]) -> String {
    let disputed = sites
        .iter()
        .filter(|site| site.correct_cubic_stable && !site.printed_cubic_stable)
        .collect_vec();
    let settled = |variance: fn(&Site) -> f64| {
        disputed.iter().filter(|site| variance(site).is_finite()).count()
    };
    let [median, largest] = errors(sites.iter().filter_map(|site| {
        Some((site.sde_variance.value, Model::new(site.setting).stationary_variance()?))
    }));
    format!(
        "The two cubics disagree at {} of this grid. The moment equations settle at {} of them, and the simulated SDE at {}. \
         Over the whole grid its variance differs from D/(aφ) by {median} at the median, and by {largest} at most.",
        count(disputed.len(), "setting"),
        settled(|site| site.moment_variance),
        settled(|site| site.sde_variance.value),
    )
}

fn on_the_particle(sites: &[Site]) -> String {
    let [median, largest] =
        errors(sites.iter().map(|site| (site.measured_radius.value, site.order2_radius)));
    let agree = sites
        .iter()
        .filter(|site| (site.measured_radius.value < 1.0) == (site.order2_radius < 1.0 - EDGE))
        .count();
    format!(
        "The discrete particle, unlike the continuous model, has an upper limit on φ. Its measured mean-square growth differs from the exact \
         radius by {median} at the median and {largest} at most, and lies on the same side of 1 at {} of the settings.",
        percent(agree as f64 / sites.len() as f64)
    )
}
