//! The test for centre bias.

use itertools::Itertools;

use crate::common::{Sandbox, assert_contains, found, number};

/// One rule only ever shrinks towards the origin, and one draws anywhere.
const PLANTED: &str = "
    iterations = 60
    stop_at_goal = false
    algorithm = [{ name = 'shrink', rule = 'x = x/2' }, { name = 'random' }]
    [[landscape]]
    name = 'sphere'
    dims = 5
    shift = [false, true]
    instance = { from = 1, to = 12, steps = 12 }";

#[test]
fn a_planted_bias_is_found_with_its_ratio() {
    let sandbox = Sandbox::with(PLANTED);
    let summary = sandbox.ok("run e.toml --out out --set runs=12");
    assert_contains(&summary, &["1 algorithm profits from an optimum at the centre: shrink."]);
    assert!(!summary.contains("Test it with"), "{summary}");
    let runs = sandbox.runs("out");
    let error = |cell: usize| {
        let logs = runs[12 * cell..][..12].iter().map(|run| found(run).best.max(1e-8).ln());
        (logs.sum::<f64>() / 12.0).exp()
    };
    let rows = sandbox.csv("out/bias.csv");
    let overall = rows.iter().filter(|row| row["landscape"] == "all");
    for (row, (cell, biased)) in overall.zip_eq([(0, "yes"), (2, "no")]) {
        assert!(
            (number(row, "ratio") * error(cell) / error(cell + 1) - 1.0).abs() < 1e-9,
            "{row:?}"
        );
        assert!(
            (number(row, "ratio_low")..number(row, "ratio_high")).contains(&number(row, "ratio"))
        );
        assert_eq!(row["biased"], biased);
    }
}

#[test]
fn one_run_cannot_tell_and_one_form_is_not_tested() {
    let sandbox = Sandbox::with(PLANTED);
    assert_contains(&sandbox.ok("run e.toml --out one --set runs=1"), &["No algorithm is shown"]);
    assert!(sandbox.csv("one/bias.csv").iter().all(|row| row["biased"] == "unknown"));
    let centred = sandbox.ok("run e.toml --out centred --set shift=false");
    assert_contains(&centred, &["The rule of shrink depends on where the origin is"]);
    assert!(!sandbox.path("centred/bias.csv").exists());
}

#[test]
fn the_study_flags_grey_wolf_and_whale_and_clears_the_baselines() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("run bias --set algorithm=[gwo,woa,pso,de,cma_es] --set evaluations=15000 --out out");
    let rows = sandbox.csv("out/bias.csv");
    let overall = rows.iter().filter(|row| row["landscape"] == "all");
    let answers = overall.map(|row| format!("{} {}", row["algorithm"], row["biased"]));
    assert_eq!(answers.sorted().join(", "), "cma_es no, de no, gwo yes, pso no, woa yes");
}

#[test]
fn what_could_not_show_a_bias_clears_nothing() {
    let sandbox = Sandbox::with(PLANTED);
    let summary = sandbox.ok("run e.toml --out bbob --set landscape.name=bbob_f1");
    assert_contains(&summary, &["off the centre even without a shift"]);
    let summary = sandbox.ok("run e.toml --out solved --set algorithm=cma_es --set iterations=400");
    assert_contains(&summary, &["Every run of cma_es got to the floor"]);
    for folder in ["bbob", "solved"] {
        assert!(
            sandbox.csv(&format!("{folder}/bias.csv")).iter().all(|row| row["biased"] == "unknown")
        );
    }
}
