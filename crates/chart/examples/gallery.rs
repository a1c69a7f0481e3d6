//! Draws every kind of layer from made-up data: `cargo run -p chart --example gallery -- DIR`.

use std::path::PathBuf;
use std::{env, fs, io};

use chart::*;

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).unwrap_or("gallery".into()));
    fs::create_dir_all(&folder)?;
    let rate = ColourScale::sequential("success rate").with_range(0.0, 1.0);
    let growth = ColourScale::diverging("growth a step", 1.0).logarithmic().with_range(0.25, 8.0);
    let classes = ColourScale::classes("outcome", names("success, collapsed, roaming, diverged"));
    let overview = names("a, b, c, d, e").iter().map(|title| map(title, 41, ridge)).collect();
    let figures = [
        ("map", vec![map("", 41, ridge)], Some(rate.clone())),
        ("overview", overview, Some(rate)),
        ("fine", vec![map("", 200, |x, y| x.abs() + (1.0 + x - y).powi(2))], Some(growth)),
        ("classes", vec![map("", 21, |x, y| (y + x).floor().min(3.0))], Some(classes)),
        ("layers", layers(), Some(ColourScale::reversed("evaluations").logarithmic())),
        ("sideways", vec![sideways()], None),
    ];
    for (name, panels, colour) in figures {
        let subtitle = "Made-up data; φ = (c1 + c2)/2".into();
        let drawing = Figure { subtitle, colour, ..Figure::new(name, panels) }.render();
        fs::write(folder.join(format!("{name}.svg")), &drawing.svg)?;
        fs::write(folder.join(format!("{name}.png")), drawing.png())?;
    }
    Ok(())
}

fn names(list: &str) -> Vec<String> {
    list.split(", ").map(String::from).collect()
}

fn steps(from: f64, to: f64, count: u32) -> Vec<f64> {
    (0..count).map(|k| from + (to - from) * f64::from(k) / f64::from(count - 1)).collect()
}

fn ridge(x: f64, y: f64) -> f64 {
    let distance = y - 12.0 * (1.0 - x * x) / (7.0 - 5.0 * x);
    if x < -0.8 && y > 3.5 { f64::NAN } else { (-4.0 * distance * distance).exp() }
}

fn map(title: &str, count: u32, height: fn(f64, f64) -> f64) -> Panel {
    let (xs, ys) = (steps(-1.0, 1.0, count), steps(0.1, 4.0, count));
    let values = ys.iter().flat_map(|&y| xs.iter().map(move |&x| height(x, y))).collect();
    let overlays = (0..7).map(|style| {
        let curve = xs.iter().map(|&x| [x, 0.5 * (1 + style) as f64 * (1.3 - (x - 0.2).powi(2))]);
        let label = format!("curve {style}: φ > ¾(1 − ω)");
        Overlay { label, style, paths: vec![curve.collect()], ..Overlay::default() }.into()
    });
    let mut layers: Vec<Layer> = overlays.collect();
    layers.push(Cells { xs, ys, values, ..Cells::default() }.into());
    Panel { title: title.into(), x: Axis::linear("inertia ω"), y: Axis::linear("φ"), layers }
}

fn layers() -> Vec<Panel> {
    let panel = |title: &str, x, y, layers| Panel { title: title.into(), x, y, layers };
    let each = |layer: &dyn Fn(String, usize, f64) -> Layer| -> Vec<Layer> {
        (0..3).map(|k| layer(format!("series {k}"), k, 1.0 + k as f64)).collect()
    };
    let curves = each(&|label, series, k| {
        let best = |t: f64| if t * k > 2500.0 { 0.0 } else { 1e3 * (-t * k / 100.0).exp() };
        let times = steps(0.0, 1000.0, 200);
        let band = times.iter().map(|&t| [t, best(t) / 9.0, best(t) * 9.0]).collect();
        let paths = vec![times.iter().map(|&t| [t, best(t)]).collect()];
        Line { label, series, paths, band, ..Line::default() }.into()
    });
    let stairs = each(&|_, series, k| {
        let path = steps(0.0, 1.0, 7).iter().map(|&y| [100.0 * k * 30f64.powf(y), y]).collect();
        Line { series, paths: vec![path], step: true, markers: true, ..Line::default() }.into()
    });
    let points: Polyline =
        (0..300).map(|k| [0.7549, 0.5698].map(|a| a * f64::from(k) % 1.0)).collect();
    let values = points.iter().map(|[x, y]| 1e3 / (x * y)).collect();
    let dots = vec![Dots { points, values, ..Dots::default() }.into()];
    let bars =
        each(&|label, series, k| Bars { label, series, values: vec![k, 4.0, 5.0 / k] }.into());
    let intervals = each(&|label, series, k| {
        let estimates = vec![[k, k + 1.0, k + 3.0], [2.0, 3.0, f64::INFINITY], [0.5, 1.0, k + 0.5]];
        Intervals { label, series, estimates }.into()
    });
    let matrix = Cells {
        xs: vec![0.0, 1.0],
        ys: vec![0.0, 1.0],
        values: vec![9e6, 2e3, 4e4, 1e6],
        texts: names("9000000, 2000, 40000, 1000000"),
        ..Cells::default()
    };
    let kinds = |list| Axis::categories("", names(list));
    let long = "a_long_name_without_spaces, another_one_like_it, short";
    vec![
        panel("Lines", Axis::linear("iteration"), Axis::log("best value"), curves),
        panel("Steps", Axis::log("evaluations"), Axis::linear("share"), stairs),
        panel("Dots", Axis::linear("c1"), Axis::linear("c2"), dots),
        panel("Bars", kinds("one, a name that wraps, three"), Axis::linear("count"), bars),
        panel("Intervals", kinds(long), Axis::linear("time"), intervals),
        panel("Cells with text", kinds("yes, no"), kinds("yes, no"), vec![matrix.into()]),
    ]
}

fn sideways() -> Panel {
    let summaries = vec![
        [1e-3, 0.1, 0.4, 3.0, 80.0],
        [0.0, 0.0, 1e-4, 0.02, 1.0],
        [4.0, 30.0, 900.0, f64::INFINITY, f64::INFINITY],
    ];
    let list = "short, a name so long that it has to be broken over two lines, <b>&amp;</b>";
    let layers = vec![Boxes { summaries, ..Boxes::default() }.into()];
    Panel {
        x: Axis::log("best value"),
        y: Axis::categories("", names(list)),
        layers,
        ..Panel::default()
    }
}
