//! `sweep select`, with its defaults, on the shared tables whose right answers are known.

use itertools::Itertools;

use crate::common::{Sandbox, assert_contains, number, parse_csv, shared};

#[test]
#[ignore = "needs the shared tables"]
fn each_hard_table_has_its_answer() {
    let sandbox = Sandbox::new();
    for (file, features, accuracy, caution) in [
        ("visits.csv", "", 0.4..0.6, "no column helps"),
        ("dups.csv", "", 0.4..0.6, "copies of a row"),
        ("d30.csv", "T0 T1 T2 T3 T4", 0.84..0.93, ""),
        ("rare5.csv", "T0 T1 T2", 0.75..0.9, ""),
        ("genotype.csv", "genotype", 0.999..1.1, "apart"),
        ("genotype4.csv", "genotype", 0.999..1.1, "apart"),
        ("case.arff", "geno", 0.999..1.1, ""),
        ("na.arff", "region", 0.999..1.1, ""),
        ("region_na.csv", "T_region", 0.92..0.97, "NA as a value"),
        ("gap.csv", "T_lab", 0.88..0.94, "T_lab"),
        ("dates.csv", "T_signup", 0.92..0.96, "dates"),
        ("stamps.csv", "T_signup", 0.92..0.96, "dates"),
        ("sorted_salary.csv", "salary", 0.95..1.1, ""),
        ("heavy.csv", "T0 T1 T2", 0.87..0.93, "ranks"),
        ("sentinel.csv", "T0 T1 T2", 0.87..0.93, "-999"),
        ("leak.csv", "refund", 0.999..1.1, "gives the class away"),
        ("name_leak.csv", "molecule", 0.95..1.1, "gives the class away"),
        ("ticket.csv", "n0", 0.95..1.1, "categories"),
        ("three_plus.csv", "n0", 0.95..1.1, "categories"),
        ("cp1252.csv", "n0", 0.95..1.1, ""),
        ("table.csv.gz", "n0", 0.95..1.1, ""),
        ("table.parquet", "credit_score", 0.95..1.1, ""),
        ("count_lines.data", "1", 0.95..1.1, "skipped 3 rows"),
    ] {
        let json = sandbox.json(&format!("select {:?} --json", shared("faults").join(file)));
        let chosen = json["features"].as_array().unwrap().iter().flat_map(|name| name.as_str());
        assert_eq!(chosen.sorted().join(" "), features, "{file}");
        assert!(accuracy.contains(&json["nested_accuracy"].as_f64().unwrap()), "{file}: {json}");
        assert_contains(&json["cautions"].to_string(), &[caution]);
    }
    for (line, rows) in [
        ("unused_gaps.csv --features n0 --missing drop", "150"),
        ("stamp_last.csv", "60"),
        ("weights.arff", "60"),
        ("sparsec.arff", "60"),
    ] {
        let scored = sandbox.ok(&format!("score {:?}/{line}", shared("faults")));
        assert_eq!(parse_csv(&scored)[0]["rows"], rows, "{line}");
    }
}

#[test]
#[ignore = "needs the shared UCI files"]
fn on_the_uci_tables_choosing_costs_less_than_a_point() {
    let sandbox = Sandbox::new();
    let defaults =
        "method=screen score=auto scale=robust group=auto missing=mark algorithm=GCBA runs=1";
    let changes = defaults.split(' ').map(|change| format!("--set {change}")).join(" ");
    let mut losses = Vec::new();
    for seed in 1..=3 {
        let data = shared("uci");
        sandbox.ok(&format!(
            "run cui2020 --data {data:?} {changes} --set seed={seed} --no-report --out {seed}"
        ));
        let cells = sandbox.csv(&format!("{seed}/cells.csv"));
        losses.extend(
            cells.iter().filter(|cell| cell["dataset"] != "glass with id").map(|cell| {
                number(cell, "all_features_accuracy") - number(cell, "nested_accuracy")
            }),
        );
    }
    assert!(losses.len() == 33 && losses.iter().sum::<f64>() < 0.01 * 33.0, "{losses:?}");
}
