//! `sweep theory`.

use clap::Args;

use crate::Result;

#[derive(Args)]
pub struct Theory {
    /// The inertia weight ω
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    omega: f64,
    /// Sets c1 = c2 = φ. Texts that write φ for c1 + c2 mean twice this
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    phi: Option<f64>,
    /// The pull towards the particle's own best
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    c1: Option<f64>,
    /// The pull towards the swarm's best
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    c2: Option<f64>,
    /// Also simulate the mean-square growth
    #[arg(long)]
    measure: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Theory {
    pub fn execute(self) -> Result<String> {
        let theory =
            crate::theory::Theory::new(self.omega, self.phi, self.c1, self.c2, self.measure)?;
        Ok(if self.json {
            format!("{:#}", theory.to_json())
        } else {
            report::theory::text(&theory)
        })
    }
}
