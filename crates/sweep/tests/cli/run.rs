//! `sweep run` on landscapes: what it computes, and what leaves that unchanged.

use itertools::Itertools;
use sweep::store::Run;

use crate::common::{Sandbox, assert_contains, found, number};

const GRID: &str = "runs = 6\niterations = 300
[[algorithm]]\nname = 'pso'\nomega = { from = -1, to = 1, steps = 21 }\nphi = [0.5, 1.5, 3]
[[landscape]]\nname = 'sphere'\ndims = 5
[[landscape]]\nname = 'rastrigin'\ndims = 4\n";

/// Less the cell's number.
fn results(runs: &[Run], cell: u32) -> Vec<Run> {
    runs.iter().filter(|run| run.cell == cell).map(|run| Run { cell: 0, ..run.clone() }).collect()
}

#[test]
fn threads_and_simd_levels_change_no_bit() {
    let sandbox = Sandbox::with(&format!(
        "curves = true\n{}[[algorithm]]\nname = 'gcba'\nboundary = ['clamp', 'resample']\n[[algorithm]]\nname = 'random'\n\
         [[algorithm]]\nname = 'pso'\nlabel = 'local'\ntopology = ['ring', 'random']\nv_max = ['none', 0.2]",
        GRID.replace("21", "3")
    ));
    sandbox.ok("run e.toml --out 0 --no-report --threads 1");
    let mut options = vec!["--threads 5", "--simd baseline"];
    options.extend(lanes::SimdChoice::Avx2.level().map(|_| "--simd avx2"));
    for (at, options) in (1..).zip(options) {
        sandbox.ok(&format!("run e.toml --out {at} --no-report {options}"));
        assert_eq!(sandbox.runs("0"), sandbox.runs(&at.to_string()), "{options}");
        assert_eq!(sandbox.read("0/cells.csv"), sandbox.read(&format!("{at}/cells.csv")));
    }
}

#[test]
fn a_cell_is_the_same_alone_however_it_is_written() {
    let sandbox = Sandbox::with(GRID);
    sandbox.ok("run e.toml --out grid --no-report");
    for (omega, typed) in [("0.7", "0.7"), ("0", "-0.0")] {
        let cells = sandbox.csv("grid/cells.csv");
        let cell = cells
            .iter()
            .position(|cell| {
                (&*cell["omega"], &*cell["phi"], &*cell["landscape"]) == (omega, "1.5", "rastrigin")
            })
            .unwrap();
        sandbox.write("alone.toml", format!(
            "runs = 6\niterations = 300\n[[algorithm]]\nname = 'PSO'\nlabel = 'mine'\nomega = {typed}\nc1 = 1.5\nc2 = [1.5]\ntopology = 'global'\n\
             [[landscape]]\nname = 'rastrigin'\nlabel = 'r'\ndims = 4.0\ndomain = [-5.12, 5.12]"
        ));
        sandbox.ok(&format!("run alone.toml --out alone{omega} --no-report"));
        assert_eq!(
            results(&sandbox.runs("grid"), cell as u32),
            sandbox.runs(&format!("alone{omega}"))
        );
    }
}

#[test]
fn cells_sum_up_their_runs() {
    let sandbox = Sandbox::with(GRID);
    sandbox.ok("run e.toml --out out --no-report");
    assert_eq!(
        sandbox.list("out"),
        ["cells.csv", "experiment.toml", "manifest.json", "runs.parquet"]
    );
    let (cells, runs) = (sandbox.csv("out/cells.csv"), sandbox.runs("out"));
    assert_eq!((cells.len(), runs.len()), (126, 756));
    for (cell, runs) in cells.iter().zip(runs.chunks(6)) {
        let with = |outcome| runs.iter().filter(|run| run.outcome_name() == outcome).collect_vec();
        for (column, outcome) in [
            ("successes", "success"),
            ("diverged", "diverged"),
            ("collapsed", "collapsed"),
            ("roaming", "roaming"),
        ] {
            assert_eq!(number(cell, column), with(outcome).len() as f64);
        }
        assert!(
            runs.iter()
                .all(|run| (found(run).best < number(cell, "goal")) == found(run).goal.is_some())
        );
        assert!(
            runs.iter().all(|run| run.evaluations
                == 30 * (1 + found(run).goal.map_or(300, |hit| hit.iteration)))
        );
        let (successes, bests) = (
            with("success"),
            runs.iter().map(|run| found(run).best).sorted_by(f64::total_cmp).collect_vec(),
        );
        assert!((number(cell, "median_best") / bests[2].midpoint(bests[3]) - 1.0).abs() < 1e-12);
        if successes.is_empty() {
            assert_eq!([&cell["mean_iterations"], &cell["sd_iterations"], &cell["ert"]], [""; 3]);
        } else {
            let over_successes = |sum: u64| sum as f64 / successes.len() as f64;
            assert!(
                (number(cell, "mean_iterations")
                    - over_successes(successes.iter().map(|run| run.iterations).sum()))
                .abs()
                    < 1e-9
            );
            assert_eq!(
                number(cell, "ert"),
                over_successes(runs.iter().map(|run| run.evaluations).sum())
            );
        }
    }
}

#[test]
fn the_stored_experiment_gives_the_same_results() {
    let sandbox = Sandbox::with(
        "runs = 2\nevaluations = 1000\nseed = 18446744073709551615\n[[algorithm]]\nname = 'pso'\nlabel = 'a \"b\"\\ ω'\nparticles = [7, 30]\n\
         omega = { uniform = [0.5, 0.9] }\nc1 = { from = 1e-7, to = 1, steps = 2, log = true }\nsamples = 3\n\
         [[landscape]]\nname = 'rosenbrock'\ndims = [2, 3]\nshift = true\nrotate = true\n\
         [[landscape]]\nformula = 'sum(abs(x[i]))'\ndims = 2\ndomain = [-1e20, 1e-20]\ngoal = 1e-300",
    );
    sandbox.ok("run e.toml --out first --no-report");
    sandbox.ok("run first/experiment.toml --out second --no-report");
    for file in ["experiment.toml", "cells.csv", "transforms.json"] {
        assert_eq!(sandbox.read(&format!("first/{file}")), sandbox.read(&format!("second/{file}")));
    }
    // 1000 evaluations are 142 rounds of 7, or 33 of 30.
    let failed = sandbox.runs("first").into_iter().filter(|run| found(run).goal.is_none());
    assert_eq!(
        failed.map(|run| (run.iterations, run.evaluations)).unique().collect_vec(),
        [(141, 994), (32, 990)]
    );
    let omegas = sandbox
        .csv("first/cells.csv")
        .iter()
        .map(|cell| cell["omega"].clone())
        .unique()
        .collect_vec();
    assert!(
        omegas.len() == 3
            && omegas.iter().all(|omega| (0.5..=0.9).contains(&omega.parse::<f64>().unwrap()))
    );
}

#[test]
fn the_smallest_experiment_works_and_lands_in_the_default_folder() {
    let sandbox = Sandbox::with(
        "runs = 1\niterations = 0\n[algorithm]\nname = 'pso'\nparticles = 1\n[landscape]\nname = 'sphere'\ndims = 1\ngoal = 1e9",
    );
    let output = sandbox.output("run e.toml");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_contains(
        &String::from_utf8_lossy(&output.stdout),
        &["1 cell", "so easy that runs meet it at iteration 0"],
    );
    sandbox.ok("run e.toml --set runs=3");
    let [folder] = &sandbox.list("results")[..] else {
        panic!("more runs must go into the same folder")
    };
    assert!(folder.starts_with("e-"));
    assert_eq!(
        sandbox.runs(&format!("results/{folder}")).iter().map(|run| run.evaluations).collect_vec(),
        [1, 1, 1]
    );
}

#[test]
fn a_fixed_budget_runs_on_but_keeps_the_time_to_the_goal() {
    let sandbox = Sandbox::with(GRID);
    let one = "--no-report --set omega=0.7 --set phi=1.5 --set landscape=sphere";
    sandbox.ok(&format!("run e.toml --out stops {one}"));
    sandbox.ok(&format!("run e.toml --out fixed {one} --set stop_at_goal=false"));
    let (stops, fixed) = (&sandbox.csv("stops/cells.csv")[0], &sandbox.csv("fixed/cells.csv")[0]);
    assert_eq!(
        (&stops["mean_iterations"], &stops["ert"], &*stops["successes"]),
        (&fixed["mean_iterations"], &fixed["ert"], "6")
    );
    assert!(number(fixed, "median_best") < 1e-6 * number(stops, "median_best"));
    assert!(sandbox.runs("fixed").iter().all(|run| run.iterations == 300));
}

#[test]
fn set_reaches_the_entries_that_it_names() {
    let sandbox = Sandbox::with(&format!("{GRID}[[algorithm]]\nname = 'bat'"));
    sandbox.ok("run e.toml --out out --no-report --set evaluations=60 --set omega=0.5 --set c1=2 --set bat.particles=10 \
        --set pso.topology=[ring,global] --set landscape=[rastrigin,Ackley] --set rastrigin.dims=3");
    let columns = ["algorithm", "landscape", "dims", "particles", "c1", "c2", "topology"];
    let cells = sandbox
        .csv("out/cells.csv")
        .iter()
        .map(|cell| columns.map(|column| &*cell[column]).join(" "))
        .collect_vec();
    assert_eq!(cells.len(), 14);
    assert_eq!(
        [&cells[0], &cells[11], &cells[12]],
        [
            "pso rastrigin 3 30 2 0.5 ring",
            "pso ackley 10 30 2 3 global",
            "bat rastrigin 3 10 2 1.49618 "
        ]
    );
}

#[test]
fn an_answer_never_comes_from_outside_the_domain() {
    let sandbox = Sandbox::with(
        "runs = 4\niterations = 200\nstop_at_goal = false\n[[algorithm]]\nname = 'pso'\nphi = 2\n\
         [[landscape]]\nname = 'schwefel'\ndims = 2\n[[landscape]]\nname = 'sphere'\ndims = 2\ndomain = [1, 2]\n\
         [[landscape]]\nformula = 'x[1]'\ndims = 1\ndomain = [0, 1]\ngoal = 0\n[[landscape]]\nname = 'schwefel'\nlabel = 'moved'\nshift = true\nrotate = true",
    );
    sandbox.ok("run e.toml --out inside --no-report");
    assert!(
        sandbox
            .runs("inside")
            .iter()
            .all(|run| found(run).best >= [0.0, 2.0, 0.0, 0.0][run.cell as usize])
    );
    sandbox.ok("run e.toml --out anywhere --no-report --set outside=evaluate");
    assert!(
        sandbox
            .runs("anywhere")
            .iter()
            .filter(|run| run.cell == 2)
            .all(|run| found(run).best < 0.0)
    );
}

#[test]
fn every_study_is_listed_and_its_text_is_an_experiment() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("list");
    assert_contains(
        &list,
        &[
            "bound-full",
            "schaffer_f6 2 [-100, 100] 1e-5",
            "omega 0.7298",
            "guidance sum",
            "exhaustive",
        ],
    );
    for (study, cells) in [
        ("bound", 2100),
        ("bound-full", 8200),
        ("luo2012", 14 * 50 * 5),
        ("bats", (7 + 2 * 81) * 5),
    ] {
        assert_contains(&list, &[study]);
        sandbox.write("mine.toml", sandbox.ok(&format!("init {study}")));
        sandbox.ok(&format!(
            "run mine.toml --out {study} --no-report --set runs=1 --set iterations=0"
        ));
        assert_eq!(sandbox.csv(&format!("{study}/cells.csv")).len(), cells);
    }
}

#[test]
fn the_spelling_of_a_formula_changes_no_result() {
    let landscape = |formula| {
        format!(
            "[[landscape]]\nlabel = '{formula}'\nformula = '{formula}'\ndims = 2\ndomain = [-1, 1]\ngoal = 0\nshift = true\n"
        )
    };
    let spellings =
        ["sum(pi*x[i]^2)", "Sum( π × X[i]**2.0 )", "SUM(PI*x[i]²)"].map(landscape).concat();
    let sandbox = Sandbox::with(&format!(
        "runs = 2\niterations = 9\n[[algorithm]]\nname = 'pso'\n{spellings}"
    ));
    sandbox.ok("run e.toml --out out --no-report");
    assert!((0..3).map(|cell| results(&sandbox.runs("out"), cell)).all_equal());
}

#[test]
fn a_label_means_one_entry_and_a_name_means_all() {
    let sandbox = Sandbox::new();
    let small = "--no-report --set runs=1 --set iterations=0 --set landscape=sphere --set f_max=1 --set walk=1";
    let cells = |out: &str, sets: &str| {
        sandbox.ok(&format!("run bats --out {out} {small} {sets}"));
        sandbox
            .csv(&format!("{out}/cells.csv"))
            .iter()
            .map(|cell| format!("{} {}", cell["algorithm"], cell["walk"]))
            .collect_vec()
    };
    assert_eq!(cells("one", "--set algorithm=GCBA"), ["GCBA 1"]);
    assert_eq!(
        cells("all", "--set algorithm=gcba --set GCBA.walk=2"),
        ["GCBA 2", "GCBA, eq. 8 as printed 1", "GCBA map 1"]
    );
}

#[test]
fn run_seed_changes_the_runs_and_nothing_else() {
    let sandbox = Sandbox::with(
        "seed = 3\nruns = 2\niterations = 5\n[[algorithm]]\nname = 'pso'\nsamples = 2
        omega = { uniform = [0, 1] }\n[[landscape]]\nname = 'sphere'\nshift = true\nrotate = true",
    );
    for (out, set) in [("plain", ""), ("same", "--set run_seed=3"), ("other", "--set run_seed=4")] {
        sandbox.ok(&format!("run e.toml --no-report --out {out} {set}"));
    }
    assert_eq!(sandbox.runs("plain"), sandbox.runs("same"));
    assert_eq!(sandbox.read("plain/transforms.json"), sandbox.read("other/transforms.json"));
    for (plain, other) in sandbox.csv("plain/cells.csv").iter().zip(sandbox.csv("other/cells.csv"))
    {
        assert!(plain["omega"] == other["omega"] && plain["median_best"] != other["median_best"]);
    }
    sandbox.fails(
        "run e.toml --out other",
        2,
        &["they have `run_seed = 4`", "this one has `run_seed = 3`"],
    );
}

#[test]
fn a_log_range_of_whole_numbers_drops_its_repeats() {
    let sandbox = Sandbox::with(GRID);
    let line = "--no-report --set omega=0.7 --set phi=1 --set landscape=sphere";
    let range = "--set particles={from=1,to=5,steps=9,log=true}";
    sandbox.ok(&format!("run e.toml --out out {line} {range}"));
    sandbox.ok("run out/experiment.toml --out out --no-report");
    let cells = sandbox.csv("out/cells.csv");
    assert_eq!(
        cells.iter().map(|cell| &*cell["particles"]).collect_vec(),
        ["1", "2", "3", "4", "5"]
    );
}

#[test]
fn a_swarm_that_is_mostly_outside_the_domain_is_pointed_out() {
    let sandbox = Sandbox::with(
        "runs = 5\niterations = 300\n[[algorithm]]\nname = 'pso'\nboundary = ['none', 'reflect']
        [[landscape]]\nformula = 'sum(x[i]^2)'\ndims = 100\ndomain = [-5, 5]\ngoal = 0.01",
    );
    let warning = "Most points fell outside the domain in 1 of 2 cells";
    assert_contains(&sandbox.ok("run e.toml --out out --no-report"), &[warning]);
    let cells = sandbox.csv("out/cells.csv");
    assert!(number(&cells[0], "outside_share") > 0.5 && number(&cells[1], "outside_share") == 0.0);
    assert!(!sandbox.ok("run e.toml --no-report --set boundary=reflect").contains("outside"));
}

#[test]
fn the_font_comes_with_its_licence() {
    assert_contains(&Sandbox::new().ok("licences"), &["Apache-2.0", "Bitstream Vera"]);
}

#[test]
fn a_domain_may_have_a_range_for_each_coordinate() {
    let sandbox = Sandbox::with(
        "runs = 4\niterations = 400\nstop_at_goal = false
        [[algorithm]]\nname = 'pso'\nomega = [0.7, 1.3]
        [[landscape]]\nname = 'sphere'\ndomain = [[3, 4], [-1000, 50], [-2, -1]]",
    );
    sandbox.ok("run e.toml --out out");
    let runs = sandbox.runs("out");
    // The nearest point to the origin is (3, 0, −1).
    assert!(runs.iter().all(|run| found(run).best >= 10.0));
    assert!(runs[..4].iter().any(|run| found(run).best < 10.01));
    assert_contains(&sandbox.read("out/report.html"), &["[3, 4] × [-1000, 50] × [-2, -1]"]);
    // A replay has no early stop, and checks each ending.
    sandbox.ok("export out --ioh ioh");
    sandbox.ok("run out/experiment.toml --out out --set runs=5");

    sandbox.ok("run e.toml --out sides --set domain=[[-1,2],[-1,2]] --no-report");
    sandbox.ok("run e.toml --out cube --set domain=[-1,2] --set dims=2 --no-report");
    assert_eq!(sandbox.runs("sides"), sandbox.runs("cube"));
    sandbox.fails("run e.toml --set dims=4", 2, &["3 ranges", "`dims` is 4"]);
    sandbox.fails("run e.toml --set domain=[[0,1],[2,1]]", 2, &["low below high"]);
    sandbox.fails("run e.toml --set domain=[[0,1],2]", 2, &["two numbers"]);
}
