//! Sweeps an optimiser and a landscape of your own, on all cores, into `results/cloud`.

use rand::RngExt;
use sweep::prelude::*;

/// Draws 20 points around the best one, in a box that shrinks in each iteration.
#[derive(Clone, Copy)]
struct Cloud {
    radius: f64,
    shrink: f64,
}

struct Run(Cloud, Batch, Rng);

impl Optimiser for Cloud {
    fn population(&self, _dims: usize) -> usize {
        20
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        Box::new(Run(*self, task.uniform_points(layout, seed), seed.rng()))
    }
}

impl Search for Run {
    fn positions(&self) -> &Batch {
        &self.1
    }

    fn step(&mut self, _iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let Self(cloud, points, rng) = self;
        let best = evaluator.best_position();
        let near = |_member, dim: usize| best[dim] + cloud.radius * rng.random_range(-1.0..1.0);
        *points = Batch::from_fn(points.layout(), near);
        cloud.radius *= cloud.shrink;
        evaluator.evaluate(points, None)
    }
}

fn main() -> sweep::Result<()> {
    let radius = Parameter::number("radius", Kind::NOT_NEGATIVE, 1.0, "the box's first half-width");
    let shrink = Parameter::number("shrink", Kind::SHARE, 0.95, "its factor in each iteration");
    let build = |s: &Setting| Ok(Cloud { radius: s.number("radius"), shrink: s.number("shrink") });
    let cloud = Algorithm::new("cloud", "a shrinking random search", &[radius, shrink], build);
    let grid = Entry::named("cloud").set("radius", Item::log_range(0.01, 10.0, 13));
    let grid = grid.set("shrink", Item::range(0.8, 1.0, 11));

    let ridge =
        Supplied::plain(|x| x.iter().map(|x| (x - 1.0).abs() + (3.0 * x).sin().abs()).sum());
    let ridge = Entry::named("ridge").set("function", ridge).set("dims", 4);
    let ridge = ridge.set("domain", [-5, 5]).set("goal", 0.2);

    let draft = Draft::new("cloud").set("iterations", 300).algorithm(grid).landscape(ridge);
    let control = Control::new(None)?;
    let job = Job::new(&draft, &Registry::default().with(cloud)?, &control)?;
    let (_analysis, report) = job.run("results/cloud", &control)?;
    println!("{}\n\nReport: results/cloud/report.html", report.summary());
    Ok(())
}
