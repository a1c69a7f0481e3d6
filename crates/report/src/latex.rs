//! `comparison.tex`: the means and deviations, as tables that need only `booktabs` and `graphicx`.

use analysis::comparison::Comparison;
use analysis::means::{Mean, Place, means};
use analysis::statistics::ALPHA;
use analysis::{Analysis, Criterion};

use itertools::Itertools;

/// What fits the page of a plain article: algorithms with the deviation beside the mean, and with
/// it beneath; and lines.
const MOST_BESIDE: usize = 3;
const MOST_COLUMNS: usize = 7;
const MOST_LINES: usize = 48;
/// LaTeX holds only so many tables that wait for a page.
const MOST_WAITING: usize = 10;
const SHRINK_TO_FIT: &str = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";
/// Letters beyond ASCII that pdfLaTeX's default font encoding has.
const ACCENTED: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğİıŁłŃńŐőŒœŘřŚśŞşŠšŰűŹźŻżŽž–—“”‘’";
const GREEK: [(&str, &str); 2] = [
    (
        "αβγδεζηθικλμνξπρστυφχψω",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma \
         tau upsilon varphi chi psi omega",
    ),
    (
        "ΓΔΘΛΞΠΣΦΨΩ±×≤≥∞→",
        "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega pm times le ge infty to",
    ),
];

struct Line {
    problem: String,
    means: Vec<Mean>,
}

pub fn tables(analysis: &Analysis, comparison: &Comparison) -> String {
    let line = |contest: &analysis::comparison::Contest| Line {
        problem: escaped(&analysis.plan.problems[contest.problem].title),
        means: means(contest, analysis),
    };
    let lines = comparison.contests.iter().map(line).collect_vec();
    let algorithms =
        comparison.ranking.iter().map(|ranked| ranked.algorithm).sorted().collect_vec();
    let is_stacked = algorithms.len() > MOST_BESIDE;
    let columns = algorithms.len().div_ceil(algorithms.len().div_ceil(MOST_COLUMNS));
    let rows = if is_stacked { MOST_LINES / 2 } else { MOST_LINES };
    let parts = lines.chunks(rows).cartesian_product(algorithms.chunks(columns)).collect_vec();
    let caption = caption(analysis, comparison.criterion, &lines);

    let mut text = String::from("% Needs \\usepackage{booktabs,graphicx}.\n");
    for (number, &(lines, algorithms)) in (1..).zip(&parts) {
        let part = if parts.len() > 1 {
            format!(" Part {number} of {}.", parts.len())
        } else {
            String::new()
        };
        let labels =
            algorithms.iter().map(|&at| escaped(&analysis.plan.experiment.algorithms[at].label));
        let rows = lines.iter().map(|line| row(line, algorithms, comparison.criterion, is_stacked));
        text += &format!(
            "\\begin{{table}}[tbp]\n\\centering\n\\caption{{{caption}{part}}}\n\
             \\{}\n\\setlength{{\\tabcolsep}}{{3pt}}\n{SHRINK_TO_FIT}{{%\n\\begin{{tabular}}{{l{}}}\n\\toprule\n\
             Problem & {} \\\\\n\\midrule\n{}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n",
            if is_stacked { "scriptsize" } else { "footnotesize" },
            "l".repeat(algorithms.len()),
            labels.format(" & "),
            rows.format(""),
        );
        if number % MOST_WAITING == 0 {
            text += "\\clearpage\n";
        }
    }
    text
}

fn caption(analysis: &Analysis, criterion: Criterion, lines: &[Line]) -> String {
    let measure =
        if criterion == Criterion::Accuracy { "Search accuracy (\\%)" } else { "Best value" };
    let partial = if analysis.missing_runs() > 0 { "PARTIAL RESULTS. " } else { "" };
    let mut caption = format!(
        "{partial}{measure}: mean $\\pm$ standard deviation of {}. The best mean is in bold. \
         $\\dagger$: worse than that algorithm (Mann--Whitney test with Holm's correction, $p < {ALPHA}$).",
        crate::status::runs_a_cell(analysis)
    );
    if lines.iter().flat_map(|line| &line.means).any(|mean| mean.place == Place::BetterByRanks) {
        caption += " $\\ddagger$: better than it, by the same test.";
    }
    if criterion == Criterion::EvaluationsToGoal {
        caption += " Runs stop at the goal, so all values below it count as equal.";
    }
    caption
}

fn row(line: &Line, algorithms: &[usize], criterion: Criterion, is_stacked: bool) -> String {
    let number = |value: f64| match value {
        _ if value.is_nan() => "--".into(),
        f64::INFINITY => "$\\infty$".into(),
        f64::NEG_INFINITY => "$-\\infty$".into(),
        _ if criterion == Criterion::Accuracy => format!("{:.2}", 100.0 * value),
        _ => format!("{value:.2e}").replace('-', "$-$"),
    };
    let texts = |&algorithm: &usize| {
        let Some(own) = line.means.iter().find(|own| own.algorithm == algorithm) else {
            return ["--".into(), String::new()];
        };
        let mean = number(own.mean);
        let mean = match own.place {
            Place::Best => format!("\\textbf{{{mean}}}"),
            Place::Worse => format!("{mean}$^\\dagger$"),
            Place::BetterByRanks => format!("{mean}$^\\ddagger$"),
            Place::NotToldApart => mean,
        };
        [mean, if own.sd.is_nan() { String::new() } else { format!("$\\pm$ {}", number(own.sd)) }]
    };
    let cells = algorithms.iter().map(texts).collect_vec();
    if is_stacked {
        let [means, deviations] =
            [0, 1].map(|part| cells.iter().map(|cell| &cell[part]).join(" & "));
        format!("{} & {means} \\\\\n & {deviations} \\\\\n", line.problem)
    } else {
        format!("{} & {} \\\\\n", line.problem, cells.iter().map(|cell| cell.join(" ")).join(" & "))
    }
}

/// A user's text, as text. A character that pdfLaTeX could not set is given by its number.
fn escaped(text: &str) -> String {
    let symbol = |c: char| {
        let mut known =
            GREEK.iter().flat_map(|(letters, names)| letters.chars().zip(names.split(' ')));
        known.find(|&(letter, _)| letter == c).map(|(_, name)| format!("$\\{name}$"))
    };
    let character = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "''".into(),
        // At the start of a row they would belong to the line break before it, or make a ligature.
        '[' | '*' | '`' => format!("{{{c}}}"),
        _ if c.is_whitespace() || c.is_control() => " ".into(),
        _ if c.is_ascii() || ACCENTED.contains(c) => c.into(),
        _ => symbol(c).unwrap_or_else(|| format!("{{[U+{:04X}]}}", u32::from(c))),
    };
    text.chars().map(character).collect()
}
