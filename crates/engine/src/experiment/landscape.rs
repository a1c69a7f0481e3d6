//! A `[[landscape]]` entry.

use itertools::{Itertools, iproduct};
use landscape::{Domain, Transform, bbob};
use lanes::Seed;
use swarm_core::{Kind, Parameter, Value};

use super::item::{Item, Node};
use super::node::Fields;
use super::write::{Lines, numbers, quoted};
use super::{Function, MAX_DIMS, Term, Values};
use crate::text::count;
use crate::{Registry, Result, Supplied};

pub(super) const KEYS: &[&str] = &[
    "name", "label", "dims", "domain", "goal", "outside", "shift", "rotate", "instance", "formula",
    "optimum", "function", "version",
];
const MAX_DIMS_VALUES: usize = 1000;
const MAX_INSTANCES: usize = 1000;

#[derive(Clone, Debug)]
pub struct LandscapeEntry {
    pub name: String,
    pub label: String,
    pub function: Function,
    pub dims: Vec<usize>,
    /// One for each of `dims`.
    pub goals: Vec<f64>,
    /// One side for all coordinates, or one for each.
    pub sides: Vec<[f64; 2]>,
    /// The user's word for a supplied function, which is the same as long as this is.
    pub version: Option<String>,
    /// Whether points outside the domain score +∞.
    pub fenced: bool,
    /// Each is one value or both.
    pub shifts: Vec<bool>,
    pub rotations: Vec<bool>,
    /// Each picks a BBOB instance, and a shift and a rotation. Runs take them in turn.
    pub instances: Vec<usize>,
    /// Where the optimum lies before any shift: one number for all coordinates, or one for each.
    /// BBOB's instances have their own.
    pub optimum: Vec<f64>,
}

/// What tells the problems of one entry apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub dims: usize,
    pub shift: bool,
    pub rotate: bool,
}

impl Form {
    pub fn is_moved(self) -> bool {
        self.shift || self.rotate
    }
}

impl LandscapeEntry {
    /// One entry, or one for each of BBOB's functions.
    pub(super) fn read(node: &Node, registry: &Registry) -> Result<Vec<Self>> {
        let fields = node.fields("a landscape")?.allow(KEYS)?;
        let functions = Function::read(fields, registry)?;
        let is_suite = functions.len() > 1;
        functions.into_iter().map(|function| Self::of(function, fields, is_suite)).collect()
    }

    fn of(function: Function, fields: Fields<'_>, is_one_of_a_suite: bool) -> Result<Self> {
        let defaults = function.defaults();
        let name = match &defaults {
            Some(defaults) => defaults.name.clone(),
            None => fields.read("name", Node::name)?.unwrap_or_else(|| "custom".into()),
        };
        let label = match (fields.read("label", Node::name)?, function.bbob()) {
            (Some(label), Some(own)) if is_one_of_a_suite => format!("{label}_f{}", own.number),
            (label, _) => label.unwrap_or_else(|| name.clone()),
        };
        let listed = fields.get("domain").filter(|node| is_list_of_sides(node));
        let dims = match (fields.get("dims"), listed, &defaults) {
            (None, Some(node), _) => {
                function.require_dims(node.items().len(), node, fields)?;
                vec![node.items().len()]
            }
            (None, None, Some(defaults)) => vec![defaults.dims],
            _ => read_dims(fields, &function)?,
        };
        let sides = match (fields.get("domain"), &defaults) {
            (None, Some(defaults)) => vec![defaults.domain],
            _ => read_sides(fields.require("domain", "[-5, 5]")?, &dims)?,
        };
        if let (Some(node), false) = (fields.get("version"), function.is_supplied()) {
            return Err(node.error("only a `function` has a version; remove the key"));
        }
        let goals = match (fields.get("goal"), &defaults) {
            (None, Some(defaults)) => dims.iter().copied().map(defaults.goal).collect(),
            _ => one_or_each(fields.require("goal", "0.01")?, dims.len(), "entry of `dims`")?,
        };
        let optimum = match (fields.get("optimum"), function.builtin()) {
            (None, Some(builtin)) => vec![builtin.optimum],
            (None, None) => sides.iter().map(|&[low, high]| low.midpoint(high)).collect(),
            (Some(node), _) if function.is_ours() => {
                return Err(node.error("a built-in landscape knows its optimum; remove the key"));
            }
            (Some(node), _) => {
                one_or_each(node, if dims.len() == 1 { dims[0] } else { 1 }, "dimension")?
            }
        };
        let shifts = read_flags(fields, "shift")?;
        let rotations = read_flags(fields, "rotate")?;
        let most = Transform::MAX_ROTATED_DIMS;
        if rotations.contains(&true) && dims.iter().any(|&dims| dims > most) {
            let node = fields.require("rotate", "true")?;
            return Err(node.error(format!("that is offered up to dims = {most}")));
        }
        let fenced = |node: &Node| node.pick(&[("evaluate", false), ("infinite", true)]);
        let fenced = fields.read("outside", fenced)?;
        Ok(Self {
            label,
            name,
            fenced: fenced.unwrap_or(
                !sides.iter().all(|&side| function.has_optimum_in(side, shifts == [true])),
            ),
            version: fields.read("version", Node::name)?,
            instances: read_instances(fields, &function)?,
            function,
            dims,
            goals,
            sides,
            shifts,
            rotations,
            optimum: if optimum.iter().all_equal() { vec![optimum[0]] } else { optimum },
        })
    }

    pub fn domain(&self, dims: usize) -> Domain {
        Domain { sides: self.sides.iter().copied().cycle().take(dims).collect() }
    }

    /// As TOML.
    fn domain_text(&self) -> String {
        one_or_list(&self.sides.iter().map(|side| numbers(side)).collect_vec())
    }

    /// Each of its problems, with the goal.
    pub fn forms(&self) -> impl Iterator<Item = (Form, f64)> + Clone {
        let all = iproduct!(self.dims.iter().zip(&self.goals), &self.shifts, &self.rotations);
        all.map(|((&dims, &goal), &shift, &rotate)| (Form { dims, shift, rotate }, goal))
    }

    /// Those that make a difference to a problem: the first alone, if none does.
    pub fn instances_of(&self, form: Form) -> &[usize] {
        if self.has_instances(form) { &self.instances } else { &self.instances[..1] }
    }

    fn has_instances(&self, form: Form) -> bool {
        form.is_moved() || self.function.bbob().is_some()
    }

    /// Its BBOB function, if a problem is just as COCO has it.
    pub fn as_in_coco(&self, form: Form) -> Option<bbob::Function> {
        let is_usual = !form.is_moved() && self.sides == [bbob::DOMAIN] && !self.fenced;
        self.function.bbob().filter(|_| is_usual)
    }

    pub(crate) fn bbob_instance(&self, dims: usize, instance: usize) -> Option<bbob::Instance> {
        let instance = bbob::Instance::new(self.function.bbob()?.number, instance, dims);
        Some(instance.expect("the dimensions and the instances were checked"))
    }

    /// The text that seeds the runs and the shift. It leaves out the label, the goal and the
    /// defaults, so that those change no trajectory.
    pub fn identity(&self, form: Form, instance: usize) -> String {
        let mut identity = match &self.function {
            Function::Formula { parsed, .. } => format!("{} {}", parsed.plain_text(), form.dims),
            _ => format!("{} {}", self.name, form.dims),
        };
        if self.function.defaults().is_none_or(|defaults| self.sides != [defaults.domain]) {
            let ends = self.sides.as_flattened().iter().map(|&end| Value::Number(end));
            identity += &format!(" domain={}", ends.format(","));
        }
        if self.has_instances(form) {
            identity += &format!(" instance={instance}");
        }
        identity
    }

    /// Where the optimum lies before any shift.
    pub fn optimum_in(&self, dims: usize, instance: usize) -> Vec<f64> {
        match self.bbob_instance(dims, instance) {
            Some(instance) => instance.optimum(),
            None => self.optimum.iter().copied().cycle().take(dims).collect(),
        }
    }

    /// The shift and rotation, if there is either.
    pub fn transform(&self, form: Form, instance: usize, seed: u64) -> Option<Transform> {
        form.is_moved().then(|| {
            let seed = Seed(seed).named("transform").named(&self.identity(form, instance));
            let domain = self.domain(form.dims);
            let optimum = self.optimum_in(form.dims, instance);
            Transform::draw(seed, &domain, &optimum, form.shift, form.rotate)
        })
    }

    /// All that a problem's runs depend on.
    pub fn terms(&self, form: Form, goal: f64) -> Vec<Term> {
        let name = Term::new("name", quoted(&self.name));
        let mut terms = match &self.function {
            Function::Builtin(_) | Function::Bbob(_) => vec![name],
            Function::Formula { parsed, .. } => {
                vec![Term::new("formula", quoted(parsed.plain_text()))]
            }
            Function::Supplied(Supplied { version, .. }) | Function::Absent(version) => {
                vec![name, Term::new("function", quoted(version))]
            }
        };
        terms.extend([
            Term::new("dims", form.dims),
            Term::new("domain", self.domain_text()),
            Term::new("goal", Value::Number(goal)),
            Term::new("outside", quoted(self.outside())),
            Term::new("shift", form.shift),
            Term::new("rotate", form.rotate),
        ]);
        if self.has_instances(form) {
            terms.push(Term::new("instance", one_or_list(&self.instances)));
        }
        if form.is_moved() {
            terms.push(Term::new("optimum", numbers(&self.optimum)));
        }
        terms
    }

    fn outside(&self) -> &'static str {
        if self.fenced { "infinite" } else { "evaluate" }
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        lines.table("landscape");
        lines.text("name", &self.name);
        lines.text("label", &self.label);
        match &self.function {
            Function::Builtin(_) | Function::Bbob(_) => {}
            Function::Formula { text, .. } => lines.text("formula", text),
            Function::Supplied(Supplied { version, .. }) | Function::Absent(version) => {
                lines.text("function", version);
            }
        }
        if let Some(version) = &self.version {
            lines.text("version", version);
            lines.last_defines_nothing();
        }
        if !self.function.is_ours() {
            lines.value("optimum", numbers(&self.optimum));
        }
        lines.value("dims", one_or_list(&self.dims));
        lines.value("domain", self.domain_text());
        let goals = if self.goals.iter().all_equal() { &self.goals[..1] } else { &self.goals };
        lines.value("goal", numbers(goals));
        lines.text("outside", self.outside());
        lines.value("shift", one_or_list(&self.shifts));
        lines.value("rotate", one_or_list(&self.rotations));
        lines.value("instance", one_or_list(&self.instances));
    }
}

/// As TOML.
fn one_or_list(values: &[impl std::fmt::Display]) -> String {
    match values {
        [one] => one.to_string(),
        several => format!("[{}]", several.iter().join(", ")),
    }
}

fn is_list_of_sides(node: &Node) -> bool {
    node.items().iter().any(|item| matches!(item.item, Item::List(_)))
}

/// Sides that are all equal become one.
fn read_sides(node: &Node, dims: &[usize]) -> Result<Vec<[f64; 2]>> {
    if !is_list_of_sides(node) {
        return Ok(vec![node.interval()?]);
    }
    let sides: Vec<[f64; 2]> = node.items().iter().map(Node::interval).try_collect()?;
    if sides.len() > MAX_DIMS {
        return Err(node.error(format!("give at most {MAX_DIMS} ranges")));
    } else if dims != [sides.len()] {
        return Err(node.blame(format!(
            "`domain` has {}, and `dims` is {}; give one range for each coordinate, or one \
             [low, high] for all",
            count(sides.len(), "range"),
            one_or_list(dims)
        )));
    }
    Ok(if sides.iter().all_equal() { vec![sides[0]] } else { sides })
}

fn read_flags(fields: Fields<'_>, key: &str) -> Result<Vec<bool>> {
    let Some(node) = fields.get(key) else { return Ok(vec![false]) };
    let flags: Vec<bool> = node.items().iter().map(Node::flag).try_collect()?;
    if flags.is_empty() || !flags.iter().all_unique() {
        return Err(node.error("give true, false or [false, true]"));
    }
    Ok(flags)
}

fn read_dims(fields: Fields<'_>, function: &Function) -> Result<Vec<usize>> {
    let node = fields.require("dims", "10")?;
    let all = read_counts(node, Kind::Count { min: 1, max: MAX_DIMS }, MAX_DIMS_VALUES)?;
    all.iter().try_for_each(|&dims| function.require_dims(dims, node, fields))?;
    Ok(all)
}

fn read_instances(fields: Fields<'_>, function: &Function) -> Result<Vec<usize>> {
    let (usual, kind) = match function {
        Function::Bbob(_) => {
            (&bbob::USUAL_INSTANCES[..], Kind::Count { min: 1, max: bbob::MAX_INSTANCE })
        }
        _ => (&[1][..], Kind::Count { min: 0, max: u32::MAX as usize }),
    };
    let given = fields.read("instance", |node| read_counts(node, kind, MAX_INSTANCES))?;
    Ok(given.unwrap_or_else(|| usual.into()))
}

/// One, a list or a range.
fn read_counts(node: &Node, kind: Kind, most: usize) -> Result<Vec<usize>> {
    let parameter = Parameter::number("", kind, 1.0, "");
    let too_many = || Err(node.error(format!("give at most {most} values")));
    if Values::least_count(node, &parameter) > most {
        return too_many();
    }
    let values = Values::read(node, &parameter)?;
    if values.listed().len() > most {
        return too_many();
    }
    Ok(values
        .listed()
        .iter()
        .filter_map(|value| value.number())
        .map(|count| count as usize)
        .collect())
}

/// `count` numbers, from one that stands for all or a list of them.
fn one_or_each(node: &Node, count: usize, each: &str) -> Result<Vec<f64>> {
    match node.items() {
        [one] => Ok(vec![one.number()?; count]),
        several if several.len() == count => several.iter().map(Node::number).collect(),
        _ => Err(node.error(format!("give one number, or one for each {each}"))),
    }
}
