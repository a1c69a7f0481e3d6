//! Rules in experiments: everything that a built-in algorithm gets, and their mistakes.

use itertools::Itertools;
use swarm_core::rule::SHIPPED;

use crate::common::{Sandbox, assert_contains, number};

pub const PSO: &str = "v = omega*v + c1*rand()*(p - x) + c2*rand()*(g - x); x = x + v";

const MINE: &str = r#"runs = 4
iterations = 150
[[landscape]]
name = "sphere"
dims = 2
[[algorithm]]
name = "mine"
omega = [0.4, 0.7, 1.2]
c = [0.5, 1.5]
rule = """
# three pulls
v = omega*v + c*rand()*(p - x) + c*rand()*(g - x) + c*rand()*(other(1) - x)
x = x + v
"""
"#;

#[test]
fn a_rule_has_shards_growth_curves_replay_and_export_with_the_same_bits() {
    let sandbox = Sandbox::with(&format!("curves = true\n{MINE}"));
    sandbox.ok("run e.toml --out whole");
    sandbox.ok("run e.toml --out parts --set c=0.5 --set runs=2 --no-report");
    sandbox.ok("run e.toml --out parts --shard 1/2 --simd baseline");
    sandbox.ok("run whole/experiment.toml --out parts --shard 0/2 --threads 1");
    sandbox.ok("report parts");
    assert_eq!(sandbox.runs("parts"), sandbox.runs("whole"));
    for table in ["cells.csv", "curves.csv", "verdict.csv", "theory.csv"] {
        assert_eq!(
            sandbox.read(&format!("parts/{table}")),
            sandbox.read(&format!("whole/{table}"))
        );
    }
    sandbox.ok("replay parts --cell 3 --run 1");
    sandbox.ok("export parts --ioh ioh");
    assert_contains(&sandbox.read("whole/report.html"), &["# three pulls", "x = x + v"]);
    sandbox.fails(
        "run e.toml --out whole --set 'rule=x = x + omega*c*(g - x)'",
        2,
        &["another rule"],
    );
}

#[test]
fn spacing_comments_and_the_name_change_no_result() {
    let sandbox = Sandbox::with(MINE);
    sandbox.ok("run e.toml --out first --no-report");
    let retyped = MINE.replace("# three pulls", "").replace(" + ", "+").replace("mine", "yours");
    sandbox.write("e.toml", retyped.replace('\n', "\r\n"));
    sandbox.ok("run e.toml --out second --no-report");
    assert_eq!(sandbox.runs("first"), sandbox.runs("second"));
}

#[test]
fn set_gives_a_rule_and_its_parameters_in_any_order() {
    let sandbox = Sandbox::with(
        "runs = 2\niterations = 9\n[[algorithm]]\nname = 'pso'\n[[landscape]]\nname = 'sphere'",
    );
    sandbox.ok(&format!(
        "run e.toml --out a --no-report --set 'rule={PSO}' --set omega=0.5 --set phi=[1,2]"
    ));
    let cells = sandbox.csv("a/cells.csv");
    assert_eq!(cells.iter().map(|cell| number(cell, "c2")).collect_vec(), [1.0, 2.0]);
    sandbox.ok("run e.toml --out b --no-report --set k=2 --set 'rule=x = x + k*(g - x)'");
    assert_eq!(sandbox.csv("b/cells.csv")[0]["k"], "2");
}

#[test]
fn a_mistake_is_refused_before_any_run_with_its_place_and_a_fix() {
    let cases: [(&str, &str, &[&str]); 12] = [
        ("c*rand()*(p", "c*r1*(p", &["`r1` is unknown", "did you mean `rand()`?"]),
        ("omega*v", "omgea*v", &["e.toml:12:", "line 2, column 5", "did you mean `omega`?"]),
        ("c*rand()*(p", "k*rand()*(p", &["line 2, column 15", "`k` is unknown", "k = 0.5"]),
        ("c = [", "spare = 1\nc = [", &["e.toml:9:", "never reads `spare`", "remove it"]),
        ("x = x + v", "y = x + v", &["e.toml:13:", "line 3, column 1", "assigned to `x`"]),
        ("other(1)", "other(40)", &["line 2, column 63", "needs 41 members", "`particles`"]),
        ("other(1)", "best(31)", &["needs 31 members, and there are 30"]),
        ("x = x + v", "c = 2; x = x + v", &["line 3, column 1", "cannot assign it"]),
        ("c = [", "C = 1\nc = [", &["`c` is given twice"]),
        ("c = [", "n = 3\nc = [", &["`n` is built into rules"]),
        ("c = [", "runs = 3\nc = [", &["move it above"]),
        ("omega*v", "t/iterations*omega*v", &["line 2, column 7", "`progress`"]),
    ];
    for (right, wrong, words) in cases {
        let sandbox = Sandbox::with(&MINE.replace(right, wrong));
        sandbox.fails("run e.toml --out out", 2, words);
        assert!(!sandbox.path("out").exists());
    }
    for (option, cause) in [("topology = 'ring'", "never reads `g`"), ("v_max = 1", "no state `v`")]
    {
        Sandbox::with(&format!("[[algorithm]]\nrule = 'x = p'\n{option}")).fails(
            "theory e.toml",
            2,
            &[cause],
        );
    }
    Sandbox::with(MINE).fails(
        "run e.toml --set algorithm=de --set particles=3",
        2,
        &["needs 4 members"],
    );
}

#[test]
fn each_shipped_rule_is_what_init_prints() {
    let sandbox = Sandbox::new();
    let small = "--no-report --set runs=2 --set iterations=20";
    for shipped in SHIPPED {
        let name = shipped.name;
        let text = sandbox.ok(&format!("init {name}"));
        assert_contains(&text, &[shipped.citation, "rule = "]);
        sandbox.write("typed.toml", &text);
        let landscapes = &text[text.find("[[landscape]]").unwrap()..];
        sandbox.write(
            "named.toml",
            format!("watch_fate = true\n[[algorithm]]\nname = '{name}'\n{landscapes}"),
        );
        for file in ["typed", "named"] {
            sandbox.ok(&format!("run {file}.toml --out {name}-{file} {small}"));
        }
        assert_eq!(sandbox.runs(&format!("{name}-typed")), sandbox.runs(&format!("{name}-named")));
        let ignores_origin = !["gwo", "woa", "sca"].contains(&name);
        assert_eq!(
            sandbox.json(&format!("theory {name} --json"))["ignores_origin"],
            ignores_origin
        );
    }
}

#[test]
fn theory_asks_for_one_setting_and_says_when_it_has_no_answer() {
    let sandbox =
        Sandbox::with(&format!("{MINE}[[algorithm]]\nname = 'pso'\n[[algorithm]]\nname = 'bat'"));
    sandbox.fails("theory e.toml", 2, &["mine, pso and bat"]);
    sandbox.fails("theory e.toml --algorithm mine", 2, &["omega and c", "one value"]);
    sandbox.fails("theory e.toml --algorithm bat", 2, &["no theory of bat"]);
    sandbox.fails("theory e.toml --algorithm pso --progress 2", 2, &["from 0"]);
    let from_flags = sandbox.json("theory --omega 0.7298 --phi 1.49618 --json");
    let from_file = sandbox.json("theory e.toml --algorithm pso --json");
    assert!(from_flags.as_object().unwrap().iter().all(|(key, value)| from_file[key] == *value));

    for name in ["de", "bare_bones"] {
        assert_contains(
            &sandbox.ok(&format!("theory {name}")),
            &["No answer", "every radius is 0"],
        );
        let json = sandbox.json(&format!("theory {name} --json"));
        assert!(json["bounds"].as_object().unwrap().values().all(|inside| inside.is_null()));
    }
    sandbox.write("r.toml", "evaluations = 3030\n[[algorithm]]\nrule = 'x = x*t/200'");
    assert_contains(
        &sandbox.ok("theory r.toml"),
        &["the first linear 0.005", "the last linear 0.5 "],
    );
    let middle = sandbox.json("theory r.toml --progress 0.5 --json");
    assert!((middle["order1_radius"].as_f64().unwrap() - 0.255).abs() < 1e-9);
    assert_contains(&sandbox.ok("theory r.toml --set 'rule=x = tanh(x)'"), &["does not apply"]);
}

#[test]
fn a_rule_is_judged_on_its_own_region_unless_the_theory_is_silent() {
    let sandbox = Sandbox::with(&format!("watch_fate = true\n{MINE}"));
    let summary = sandbox.ok("run e.toml --out own --set runs=20 --set iterations=500");
    assert_contains(&summary, &["Verdict on the order-2 region for mine"]);
    let rows = sandbox.csv("own/verdict.csv");
    assert!(
        rows.len() == 4
            && rows.iter().all(|row| row["bound"] == "order2" && row["property"] != "mean_square")
    );
    assert_eq!(rows[0]["answer"], "yes");
    assert_contains(
        &sandbox.read("own/plots/sphere-success.svg"),
        &["Order 1", "Order 2", "Almost sure"],
    );
    assert_contains(
        &sandbox.read("own/plots/evidence.svg"),
        &["typical path", "most do not diverge"],
    );

    let summary = sandbox.ok("run e.toml --out silent --set algorithm=de --set f=[0.4,0.8]");
    assert_contains(&summary, &["de has no stability region", "every radius is 0"]);
    assert!(!summary.contains("Verdict"), "{summary}");
    assert!(sandbox.csv("silent/verdict.csv").iter().all(|row| row["answer"] == "unknown"));
    assert!(sandbox.csv("silent/bounds.csv").iter().all(|row| row["cells_inside"] == "0"));
}

#[test]
fn a_rule_that_the_theory_misreads_refutes_no_bound() {
    let verdict = |rule: &str| {
        let sandbox = Sandbox::with(&format!(
            "iterations = 100\nwatch_fate = true\nalgorithm = [{{ rule = '{rule}', c = [1, 8] }}]\n\
             bound = [{{ name = 'b', stable = 'c < 30' }}]\nlandscape = [{{ name = 'sphere', dims = 10 }}]"
        ));
        sandbox.ok("run e.toml") + &sandbox.ok("theory e.toml --set c=8")
    };
    let cannot_tell = "Sufficient for mean-square stability? Cannot tell";
    let reads_n = verdict("x = x + c/n*rand()*(g - x)");
    assert_contains(
        &reads_n,
        &[cannot_tell, "The rule of rule reads `i`, `n`", "! The rule reads `i`, `n`"],
    );
    let undefined = verdict("x = x + sqrt(2 - c)*rand()*(g - x)");
    assert_contains(
        &undefined,
        &[cannot_tell, "NaN at 1 of its 2 settings", "! The rule gives NaN"],
    );
    assert_contains(&undefined, &["Sufficient for not diverging? Cannot tell"]);
}
