//! Bounds that an experiment states.

use itertools::Itertools;

use crate::common::{Record, Sandbox, assert_contains};

const PSO: &str =
    "runs = 25\niterations = 500\nwatch_fate = true\n[[landscape]]\nname = 'sphere'\ndims = 2
[[algorithm]]\nname = 'pso'\nomega = [-0.6, 0, 0.6, 1.2]\nphi = [0.3, 0.75, 1.5, 3.5]\n";

fn bound(name: &str, stable: &str) -> String {
    format!("[[bound]]\nname = '{name}'\nstable = '{stable}'\n")
}

fn rows_of(sandbox: &Sandbox, file: &str, bound: &str) -> Vec<Record> {
    let rows = sandbox.csv(file).into_iter().filter(|row| row["bound"] == bound);
    rows.update(|row| drop(row.remove("bound"))).collect()
}

#[test]
fn luos_bound_typed_gets_his_verdict_and_his_scores_from_the_stored_runs() {
    let sandbox = Sandbox::with(PSO);
    sandbox.ok("run e.toml --out out");
    let his = rows_of(&sandbox, "out/verdict.csv", "luo");
    sandbox
        .write("e.toml", PSO.to_owned() + &bound("<mine>", "omega < 1 and phi > 3/4*(1 - omega)"));
    let output = sandbox.output("run e.toml --out out");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    sandbox.ok("report out");
    assert_eq!((his.len(), sandbox.csv("out/verdict.csv").len()), (6, 6));
    assert_eq!(rows_of(&sandbox, "out/verdict.csv", "<mine>"), his);
    assert_eq!(
        rows_of(&sandbox, "out/bounds.csv", "<mine>"),
        rows_of(&sandbox, "out/bounds.csv", "luo")
    );
    assert_contains(&sandbox.read("out/plots/sphere-success.svg"), &["&lt;mine&gt;"]);
    assert!(!sandbox.read("out/report.html").contains("<mine>"));
    assert_eq!(
        sandbox.json("theory e.toml --set omega=0 --set phi=1 --json")["bounds"]["<mine>"],
        true
    );
}

#[test]
fn a_true_bound_on_a_rule_is_confirmed_and_one_a_little_off_is_refuted() {
    let edge = |scale: &str| format!("0 < c < {scale}*6*(1 - w^2)/(2 - w)");
    let sandbox = Sandbox::with(&format!(
        "runs = 1\niterations = 1\n[[landscape]]\nname = 'sphere'\n[[algorithm]]
         rule = 'v = w*v + c*rand()*(g - x); x = x + v'
         w = [-1, 0, 0.5, 0.9]\nc = {{ from = 0.01, to = 4, steps = 400 }}\n{}{}{}",
        bound("exact", &edge("1")),
        bound("wide", &edge("1.01")),
        bound("narrow", &edge("0.99")),
    ));
    sandbox.ok("run e.toml --out out");
    for (name, expected) in
        [("exact", ["yes", "yes"]), ("wide", ["no", "yes"]), ("narrow", ["yes", "no"])]
    {
        let rows = rows_of(&sandbox, "out/verdict.csv", name);
        assert_eq!([&rows[0]["answer"], &rows[1]["answer"]], expected, "{name}");
    }
}

#[test]
fn a_bound_applies_to_the_entries_that_have_its_parameters() {
    let de = "[[algorithm]]\nname = 'de'\nf = [0.05, 0.5]\nparticles = [5, 40]\n";
    let zaharie = bound("no collapse", "f > sqrt((1 - cr/2)/particles)");
    let sandbox = Sandbox::with(&format!("{PSO}{de}{zaharie}"));
    sandbox.ok("run e.toml --out out");
    let rows = sandbox.csv("out/verdict.csv");
    let judged = rows.iter().map(|row| (&*row["bound"], &*row["algorithm"])).unique().collect_vec();
    assert_eq!(judged, [("luo", "pso"), ("no collapse", "de")]);
    assert_contains(&rows[6]["reason"], &["every radius is 0"]);
    assert_eq!(rows_of(&sandbox, "out/bounds.csv", "no collapse")[0]["cells_inside"], "2");
    // It goes with the entries that it was for.
    sandbox.ok("run e.toml --out pso --set algorithm=pso --no-report");
    sandbox.ok("run pso/experiment.toml --out pso --set 'stable=phi < 2'");
    assert_eq!(rows_of(&sandbox, "pso/verdict.csv", "phi < 2").len(), 6);
}

#[test]
fn a_mistaken_bound_is_refused_with_a_fix() {
    let qpso = "[[algorithm]]\nname = 'qpso'\n";
    let cases: [(String, &[&str]); 7] = [
        (bound("a", "omgea < 1"), &["e.toml:13:", "column 1", "did you mean `omega`?"]),
        (bound("a", "omega < beta") + qpso, &["no one algorithm has all of omega and beta"]),
        (bound("a", "omega < v_max"), &["no algorithm here has a number `v_max`"]),
        (bound("a", "omega + 1"), &["compare it"]),
        (bound("a", "omega < (1"), &["column 9", "add `)`"]),
        (bound("order2", "omega < 1"), &["give another `name`"]),
        (bound("a", "omega < 1").repeat(2), &["give another `name`"]),
    ];
    for (tables, words) in cases {
        Sandbox::with(&format!("{PSO}{tables}")).fails("run e.toml", 2, words);
    }
}
