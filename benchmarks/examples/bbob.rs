//! Evaluates batches of each BBOB function in full, for `scripts/race`.
//!
//! Usage: `bbob DIMS`. Prints the least nanoseconds an evaluation, a line for each function.

use std::time::Instant;

use benchmarks::Swarm;
use landscape::Domain;
use landscape::bbob::{DOMAIN, FUNCTIONS, Instance};

const POINTS: usize = 30;
const BATCHES: usize = 1000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dims = std::env::args().nth(1).ok_or("give the dimensions")?.parse()?;
    for function in FUNCTIONS {
        let landscape = Instance::new(function.number, 1, dims)?.build();
        let mut swarm = Swarm::new(&*landscape, &Domain::cube(DOMAIN, dims), POINTS);
        let time = |_| {
            let start = Instant::now();
            (0..BATCHES).for_each(|_| swarm.evaluate());
            start.elapsed()
        };
        let least = (0..3).map(time).min().unwrap_or_default();
        println!("{}", 1e9 * least.as_secs_f64() / (POINTS * BATCHES) as f64);
    }
    Ok(())
}
