//! What `sweep run --dry-run` says.

use engine::execute::Forecast;
use engine::text::{count, grouped};

use crate::text::{printable, wrap};

pub fn text(name: &str, forecast: &Forecast, threads: usize) -> String {
    let Forecast { cells, stored_runs, runs: [least, most], samples, .. } = *forecast;
    let opening = format!("{name}: {}", count(cells, "cell"));
    if most == 0 {
        return printable(&format!("{opening}, and the folder has every run."));
    }
    let runs = if least < most {
        format!("{} to {}", grouped(least), count(most, "run"))
    } else {
        count(most, "run")
    };
    let stored = if stored_runs > 0 {
        format!(" beside the {} in the folder", grouped(stored_runs))
    } else {
        String::new()
    };
    let time = |threads: usize| match forecast
        .cpu_seconds()
        .map(|seconds| duration(seconds / threads as f64))
    {
        [least, most] if least == most => most,
        [least, most] => format!("{least} to {most}"),
    };
    let threads = threads.min(most as usize);
    let by_the_clock = if threads > 1 {
        format!(", or {} on {threads} threads", time(threads))
    } else {
        String::new()
    };
    let adaptive =
        if least < most { " How many runs it takes depends on what they find." } else { "" };
    let cut_short = if forecast.is_extrapolated {
        " Long runs were cut short, and count as if they spent their whole budget."
    } else {
        ""
    };
    let text = format!(
        "{opening}, and {runs}{stored}. They take about {} of CPU time{by_the_clock}.",
        time(1)
    );
    let method = format!(
        "That is from a sample of {}, and leaves out the report.{adaptive}{cut_short}",
        count(samples, "run")
    );
    printable(&[text, method].map(|text| wrap(&text, "")).join("\n"))
}

/// To about two digits.
fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    let (size, unit) =
        units.into_iter().find(|&(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    match seconds / size {
        amount if amount < 10.0 => format!("{:.1} {unit}", amount.max(0.1)),
        amount => format!("{} {unit}", grouped(amount.round() as u64)),
    }
}
