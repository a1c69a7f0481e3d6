//! `transforms.json`: the shifts and rotations, for other programs.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use landscape::Transform;
use serde::Serialize;

use super::checksum::{Summed, crc_of};
use super::{Folder, write_with};
use crate::plan::Plan;
use crate::{Control, Result};

const TRANSFORMS: &str = "transforms.json";

/// Gives a problem's transform, for a position among its instances.
type Transforms<'a> = &'a dyn Fn(usize, usize) -> Option<Transform>;

#[derive(Serialize)]
struct Record<'a> {
    landscape: &'a str,
    dims: usize,
    /// Only for an entry that lists several.
    #[serde(skip_serializing_if = "Option::is_none")]
    shift: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<usize>,
    optimum: &'a [f64],
    rotation: Option<Vec<&'a [f64]>>,
}

impl Folder {
    /// Checks the file against transforms that are drawn again, and mends it.
    pub fn check_transforms(&self, control: &Control) -> Result<()> {
        if self.require_current_numerics().is_err() {
            return Ok(());
        }
        let plan = self.plan()?;
        let draw = |problem: usize, at: usize| {
            let entry = plan.landscape(problem)?;
            entry.transform(
                plan.problems[problem].form(),
                entry.instances[at],
                plan.experiment.seed,
            )
        };
        self.keep_transforms(&plan, &draw, control)
    }

    /// Writes the file, unless it is already as it should be.
    pub(crate) fn keep_transforms(
        &self,
        plan: &Plan,
        transforms: Transforms<'_>,
        control: &Control,
    ) -> Result<()> {
        if !plan.problems.iter().any(|problem| problem.form().is_moved()) {
            return Ok(());
        }
        let path = self.path.join(TRANSFORMS);
        let stored = File::open(&path).and_then(crc_of).ok().filter(|_| !self.has_grown);
        if let Some(stored) = stored {
            let mut summed = BufWriter::new(Summed::new(io::sink()));
            let _ = write(&mut summed, plan, transforms, control).and_then(|()| summed.flush());
            control.check()?;
            if summed.get_ref().crc() == stored {
                return Ok(());
            }
            control.notice(&format!(
                "{} is cut short or changed, and is written anew",
                path.display()
            ));
        }
        let written = write_with(&path, |out| write(out, plan, transforms, control));
        control.check().and(written)
    }
}

/// One at a time, as a rotation may have a million entries.
fn write(
    out: &mut dyn Write,
    plan: &Plan,
    transforms: Transforms<'_>,
    control: &Control,
) -> io::Result<()> {
    let mut opening = b"[";
    for (number, problem) in plan.problems.iter().enumerate() {
        let Some(entry) = plan.landscape(number).filter(|_| problem.form().is_moved()) else {
            continue;
        };
        for (at, &instance) in entry.instances.iter().enumerate() {
            control.check().map_err(io::Error::other)?;
            let Some(transform) = transforms(number, at) else { continue };
            let record = Record {
                landscape: &problem.label,
                dims: problem.dims,
                shift: (entry.shifts.len() > 1).then_some(problem.shift),
                instance: (entry.instances.len() > 1).then_some(instance),
                optimum: &transform.optimum,
                rotation: transform
                    .rotation
                    .as_ref()
                    .map(|rows| rows.chunks(problem.dims).collect()),
            };
            out.write_all(opening)?;
            out.write_all(&serde_json::to_vec(&record)?)?;
            opening = b",";
        }
    }
    out.write_all(b"]")
}
