//! What the report says and draws.

use itertools::Itertools;

use crate::common::{Sandbox, assert_contains, number};

fn experiment(head: &str, algorithm: &str) -> Sandbox {
    Sandbox::with(&format!(
        "{head}\n[[algorithm]]\n{algorithm}\n[[landscape]]\nname = 'rastrigin'\ndims = 3\ngoal = 0.5\n"
    ))
}

#[test]
fn a_grid_gets_its_verdict_scores_and_maps() {
    let sandbox = Sandbox::new();
    let summary = sandbox
        .ok("run bound --out out --set landscape=[rastrigin,schaffer_f6] --set iterations=600 \
        --set omega={from=-0.8,to=0.8,steps=5} --set phi=[0.3,1,1.7,2.4,3.1]");
    let answers = [
        "Sufficient for mean-square stability? No",
        "Necessary for mean-square stability? No",
        "Sufficient for not diverging? No",
        "Necessary for not diverging? No",
        "Sufficient for reaching the goal? No",
    ];
    assert_contains(&summary, &answers);
    assert_contains(
        &summary,
        &["best predicted by almost_sure", "Best cell on each landscape", "diverged outside"],
    );
    assert_contains(&sandbox.read("out/report.html"), &answers);
    for stem in [
        "overview",
        "evidence",
        "growth",
        "luo-model",
        "rastrigin-success",
        "rastrigin-iterations",
        "rastrigin-ert",
        "schaffer_f6-best",
        "schaffer_f6-failures",
    ] {
        assert_contains(
            &sandbox.read(&format!("out/plots/{stem}.svg")),
            &["inertia ω", "φ = (c1 + c2)/2", "Luo: φ"],
        );
        assert!(
            std::fs::read(sandbox.path(&format!("out/plots/{stem}.png")))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }

    let (bounds, cells) = (sandbox.csv("out/bounds.csv"), sandbox.csv("out/cells.csv"));
    assert_eq!(bounds.len(), 14);
    let (inside, outside): (Vec<_>, Vec<_>) = cells[..25]
        .iter()
        .partition(|cell| number(cell, "phi") > 0.75 * (1.0 - number(cell, "omega")) + 1e-9);
    for (side, cells) in [("inside", inside), ("outside", outside)] {
        let share = |column| {
            cells.iter().map(|cell| number(cell, column)).sum::<f64>() / (25 * cells.len()) as f64
        };
        let ours = ["cells", "success", "diverged"]
            .map(|column| number(&bounds[0], &format!("{column}_{side}")));
        assert_eq!(
            (&*bounds[0]["bound"], ours),
            ("luo", [cells.len() as f64, share("successes"), share("diverged")])
        );
    }
    for site in sandbox.csv("out/theory.csv") {
        let exact = 1.0 / ((1.0 - number(&site, "omega")) * number(&site, "phi"));
        assert!(
            (number(&site, "moment_variance") / exact - 1.0).abs() < 1e-6
                && (number(&site, "sde_variance") / exact - 1.0).abs() < 0.05,
            "{site:?}"
        );
    }
}

#[test]
fn variants_are_never_pooled_and_broken_assumptions_are_named() {
    let sandbox = experiment(
        "runs = 2\niterations = 50",
        "name = 'pso'\nomega = [0.2, 0.9]\nphi = [1, 3]\nboundary = ['none', 'clamp']",
    );
    let summary = sandbox.ok("run e.toml --out out");
    assert_contains(
        &summary,
        &["with boundary = clamp", "`boundary` breaks the bounds' assumption", "too few runs"],
    );
    let maps = sandbox
        .csv("out/bounds.csv")
        .iter()
        .map(|row| {
            (row["boundary"].clone(), number(row, "cells_inside") + number(row, "cells_outside"))
        })
        .dedup()
        .collect_vec();
    assert_eq!(maps, [("none".into(), 4.0), ("clamp".into(), 4.0)]);
    assert_contains(
        &sandbox.read("out/plots/rastrigin-success.svg"),
        &["boundary = none", "boundary = clamp"],
    );
}

#[test]
fn the_picture_follows_what_is_swept() {
    for (algorithm, words, hotspots) in [
        ("name = 'pso'\nphi = [1, 2, 3]", &["band: 95% interval"][..], "points"),
        ("name = 'bat'\nwalk = [0.1, 1]\naccept = ['best', 'own']", &["walk", "own"], "grid"),
        ("name = 'pso'\nc1 = [1, 2]\nc2 = [0.5, 3]", &["Order 2"], "grid"),
        (
            "name = 'pso'\nomega = { uniform = [0, 1] }\nphi = { uniform = [0, 4] }\nsamples = 5",
            &["Almost sure"],
            "points",
        ),
    ] {
        let sandbox = experiment("runs = 2\niterations = 30", algorithm);
        sandbox.ok("run e.toml --out out");
        assert_contains(&sandbox.read("out/plots/rastrigin-success.svg"), words);
        assert_contains(&sandbox.read("out/report.html"), &[&format!("\"kind\":\"{hotspots}\"")]);
    }
}

#[test]
fn a_comparison_tells_a_real_difference_from_none() {
    let twin = "[[algorithm]]\nname = 'pso'\nlabel = 'twin'\n[[algorithm]]\nname = 'random'\n[[landscape]]\nname = 'sphere'\ndims = 3";
    for head in ["", "stop_at_goal = false"] {
        let sandbox = experiment(
            &format!("runs = 15\niterations = 200\ncurves = true\n{head}"),
            &format!("name = 'pso'\n{twin}"),
        );
        assert_contains(&sandbox.ok("run e.toml --out out"), &["Friedman", "Holm"]);
        let rows = sandbox.csv("out/comparison.csv");
        assert_eq!(
            rows.iter().map(|row| &*row["better"]).collect_vec(),
            ["", "pso", "twin", "", "pso", "twin"]
        );
        assert_eq!(
            ["p_holm", "a12", "mean_rank_a"].map(|column| number(&rows[0], column)),
            [1.0, 0.5, 1.5]
        );
        assert_eq!(
            (number(&rows[1], "a12"), number(&rows[1], "mean_rank_b"), &*rows[1]["ert_b"]),
            (1.0, 3.0, "")
        );
        assert!(
            number(&rows[1], "ert_low_a") < number(&rows[1], "ert_a")
                && number(&rows[1], "ert_a") < number(&rows[1], "ert_high_a")
        );
        for stem in
            ["comparison", "comparison-ert", "sphere-curves", "sphere-spread", "sphere-goal"]
        {
            assert_contains(&sandbox.read(&format!("out/plots/{stem}.svg")), &["twin"]);
        }
    }
}

#[test]
fn curves_keep_their_length_and_end_at_the_best() {
    let sandbox = experiment(
        "runs = 3\niterations = 20000\ncurves = true\nstop_at_goal = false",
        "name = 'pso'",
    );
    sandbox.ok("run e.toml --out with");
    sandbox.ok("run e.toml --out without --no-report --set curves=false");
    for (with, without) in sandbox.runs("with").iter().zip_eq(sandbox.runs("without")) {
        assert_eq!(
            (with.best, with.outcome, with.best_curve.last()),
            (without.best, without.outcome, Some(&without.best))
        );
        assert!(with.best_curve.len() <= 101 && with.best_curve.is_sorted_by(|a, b| a >= b));
    }
    let last = sandbox.csv("with/curves.csv").pop().unwrap();
    assert_eq!(
        (&*last["iteration"], &last["best_median"]),
        ("20000", &sandbox.csv("with/cells.csv")[0]["median_best"])
    );
}

#[test]
fn published_figures_stand_beside_ours() {
    let sandbox = Sandbox::new();
    let summary = sandbox.ok("run luo2012 --out out --set runs=4 --set samples=6 --set iterations=200 --set landscape=schaffer_f6");
    assert_contains(&summary, &["Beside Luo 2012, Table 1", "success rate 9"]);
    let (rows, cells) = (sandbox.csv("out/published.csv"), sandbox.csv("out/cells.csv"));
    assert_eq!(rows.len(), 2 * (9 + 5));
    let row = rows
        .iter()
        .find(|row| row["algorithm"] == "II: φ 0.75–4" && row["measure"] == "success_rate")
        .unwrap();
    let successes: f64 = cells
        .iter()
        .filter(|cell| cell["algorithm"] == row["algorithm"])
        .map(|cell| number(cell, "successes"))
        .sum();
    assert_eq!((number(row, "published"), number(row, "measured")), (0.81, successes / 24.0));
    assert!(
        number(row, "measured_low") < successes / 24.0
            && successes / 24.0 < number(row, "measured_high")
    );
}

#[test]
fn labels_stay_text() {
    let label = "=1+1</script><b>&../x";
    let sandbox = experiment(
        "runs = 1\niterations = 5",
        &format!(
            "name = 'pso'\nlabel = '{label}'\nphi = [1, 2]\n[[landscape]]\nname = 'sphere'\nlabel = '{label}'"
        ),
    );
    sandbox.ok("run e.toml --out out");
    assert_eq!(sandbox.csv("out/cells.csv")[0]["algorithm"], format!("'{label}"));
    assert_eq!(sandbox.csv("out/bounds.csv")[0]["landscape"], format!("'{label}"));
    for file in
        ["out/report.html", "out/plots/overview.svg", "out/plots/1-1-script-b-x-success.svg"]
    {
        assert!(
            !sandbox.read(file).contains("<b>") && sandbox.read(file).contains("&lt;b&gt;"),
            "{file}"
        );
    }
}

#[test]
fn a_published_figure_is_not_refuted_by_an_interval_of_no_width() {
    let published = "[[published]]\nsource = 'x'\nmeasures = ['success_rate', 'ert']\nrows = [['pso', 'sphere', 0.98, ''], ['pso', 'rastrigin', 0.05, 1e9]]";
    let sandbox = experiment(
        "iterations = 30",
        &format!("name = 'pso'\n{published}\n[[landscape]]\nname = 'sphere'\ndims = 1\ngoal = 5"),
    );
    sandbox.ok("run e.toml --out out");
    let rows = sandbox.csv("out/published.csv");
    assert_eq!(number(&rows[0], "measured"), 1.0);
    assert!((number(&rows[0], "measured_low") - 0.8668).abs() < 1e-4);
    // With so few successes, many resamples have none.
    assert!((0.01..0.13).contains(&number(&rows[2], "measured")), "{rows:?}");
    assert_eq!(number(&rows[3], "measured_high"), f64::INFINITY);
}

#[test]
fn runs_that_measure_nothing_give_no_verdict() {
    let sandbox = experiment("iterations = 40", "name = 'pso'\nomega = [0.2, 0.9]\nphi = [0.1, 3]");
    assert_contains(&sandbox.ok("run e.toml --set goal=0"), &["Verdict", "No run can succeed"]);
    assert!(!sandbox.ok("run e.toml --set iterations=0").contains("Verdict"));
    let undefined = sandbox.ok("run e.toml --set formula=sqrt(-1-x[1]^2) --set domain=[0,1]");
    assert_contains(&undefined, &["never found a finite value"]);
    assert!(!undefined.contains("Verdict"));
}

#[test]
fn every_drawn_parameter_gets_an_axis() {
    let draws =
        ["omega", "c1", "c2"].map(|key| format!("{key} = {{ uniform = [0, 1] }}\n")).concat();
    let sandbox =
        experiment("runs = 1\niterations = 5", &format!("name = 'pso'\n{draws}samples = 4"));
    sandbox.ok("run e.toml --out out");
    assert_contains(&sandbox.read("out/plots/rastrigin-success.svg"), &[">c1<", "drawn too"]);
    assert_contains(&sandbox.read("out/plots/rastrigin-success-2.svg"), &[">c2<"]);
}

#[test]
fn the_tables_count_the_runs_that_the_protocol_states() {
    let sandbox = experiment("runs = 5\niterations = 5", "name = 'pso'");
    sandbox.ok("run e.toml --out out");
    sandbox.write(
        "out/experiment.toml",
        sandbox.read("out/experiment.toml").replace("runs = 5", "runs = 2"),
    );
    assert_contains(&sandbox.ok("report out"), &["2 runs each"]);
    assert_eq!(
        (number(&sandbox.csv("out/cells.csv")[0], "runs"), sandbox.runs("out").len()),
        (2.0, 5)
    );
}
