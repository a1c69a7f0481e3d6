//! `sweep theory`.

use std::path::PathBuf;

use clap::Args;

use crate::experiment::Description;
use crate::theory::{self, Question};
use crate::{Error, Registry, Result, studies};

#[derive(Args)]
pub struct Theory {
    /// An experiment file, which needs no landscape; or a study, or a shipped rule such as qpso
    #[arg(value_name = "FILE", conflicts_with = "Particle")]
    experiment: Option<PathBuf>,
    /// The label of the file's entry to ask about, if it has several
    #[arg(long, value_name = "LABEL", requires = "experiment")]
    algorithm: Option<String>,
    /// Change a key, so that the entry has one setting: omega=0.7
    #[arg(long, value_name = "KEY=VALUE", requires = "experiment")]
    set: Vec<String>,
    /// For a rule that reads the time: 0 in its first iteration, and 1 in its last [default: 1]
    #[arg(long, value_name = "P", requires = "experiment", allow_hyphen_values = true)]
    progress: Option<f64>,
    /// Also simulate the mean-square growth
    #[arg(long)]
    measure: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Standard PSO, without a file")]
    particle: Particle,
}

#[derive(Args)]
struct Particle {
    /// The inertia weight ω
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    omega: Option<f64>,
    /// Sets c1 = c2 = φ. Texts that write φ for c1 + c2 mean twice this
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    phi: Option<f64>,
    /// The pull towards the particle's own best
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    c1: Option<f64>,
    /// The pull towards the swarm's best
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    c2: Option<f64>,
}

impl Theory {
    pub fn execute(self) -> Result<String> {
        let Self { algorithm, progress, measure, .. } = self;
        let Particle { omega, phi, c1, c2 } = self.particle;
        let theory = match (self.experiment, omega) {
            (Some(experiment), _) => {
                let draft = studies::find(&experiment)?.draft()?;
                let draft =
                    self.set.iter().try_fold(draft, |draft, change| draft.assign(change))?;
                let question = Question { algorithm, progress, measure };
                theory::Theory::of_experiment(&draft, &Registry::default(), &question)?
            }
            (None, Some(omega)) => theory::Theory::new(omega, phi, c1, c2, measure)?,
            (None, None) => {
                return Err(Error::input(
                    "give an experiment file, or --omega and --phi for standard PSO",
                ));
            }
        };
        Ok(if self.json {
            format!("{:#}", theory.to_json())
        } else {
            report::theory::text(&theory)
        })
    }
}
