//! A `[[landscape]]` entry.

use itertools::Itertools;
use landscape::{BUILTINS, Builtin, Domain, Formula, FormulaError, Transform};
use lanes::Seed;
use swarm_core::{Kind, Parameter, Value};

use super::item::{Item, Node};
use super::node::Fields;
use super::write::{Lines, numbers, quoted};
use super::{MAX_DIMS, Term, Values};
use crate::{Registry, Result, Supplied};

pub(super) const KEYS: &[&str] = &[
    "name", "label", "dims", "domain", "goal", "outside", "shift", "rotate", "instance", "formula",
    "optimum", "function",
];
const DIMS: Parameter = Parameter::number("dims", Kind::Count { min: 1, max: MAX_DIMS }, 1.0, "");
const MAX_DIMS_VALUES: usize = 1000;

#[derive(Clone, Debug)]
pub enum Function {
    Builtin(&'static Builtin),
    Formula {
        text: String,
        parsed: Formula,
    },
    Supplied(Supplied),
    /// A function that another program supplied, of which only the version is known.
    Absent(String),
}

#[derive(Clone, Debug)]
pub struct LandscapeEntry {
    pub name: String,
    pub label: String,
    pub function: Function,
    pub dims: Vec<usize>,
    /// One for each of `dims`.
    pub goals: Vec<f64>,
    pub domain: [f64; 2],
    /// Whether points outside the domain score +∞.
    pub fenced: bool,
    pub shift: bool,
    pub rotate: bool,
    /// Picks another shift and rotation.
    pub instance: u64,
    /// Where the optimum lies before any shift: one number for all coordinates, or one for each.
    pub optimum: Vec<f64>,
}

impl LandscapeEntry {
    pub(super) fn read(node: &Node, registry: &Registry) -> Result<Self> {
        let fields = node.fields("a landscape")?.allow(KEYS)?;
        let function = read_function(fields, registry)?;
        let builtin = function.builtin();
        let name = match builtin {
            Some(builtin) => builtin.name.into(),
            None => fields.read("name", Node::name)?.unwrap_or_else(|| "custom".into()),
        };
        let dims = read_dims(fields, &function)?;
        let domain = match (fields.get("domain"), builtin) {
            (None, Some(builtin)) => builtin.domain,
            _ => fields.require("domain", "[-5, 5]")?.interval()?,
        };
        let goals = match (fields.get("goal"), builtin) {
            (None, Some(builtin)) => dims.iter().copied().map(builtin.goal).collect(),
            _ => one_or_each(fields.require("goal", "0.01")?, dims.len(), "entry of `dims`")?,
        };
        let optimum = match (fields.get("optimum"), builtin) {
            (None, Some(builtin)) => vec![builtin.optimum],
            (None, None) => vec![domain[0].midpoint(domain[1])],
            (Some(node), Some(_)) => {
                return Err(node.error("a built-in landscape knows its optimum; remove the key"));
            }
            (Some(node), None) => {
                one_or_each(node, if dims.len() == 1 { dims[0] } else { 1 }, "dimension")?
            }
        };
        let shift = fields.flag("shift", false)?;
        let rotate = fields.flag("rotate", false)?;
        let most = Transform::MAX_ROTATED_DIMS;
        if rotate && dims.iter().any(|&dims| dims > most) {
            let node = fields.require("rotate", "true")?;
            return Err(node.error(format!("that is offered up to dims = {most}")));
        }
        let fenced = |node: &Node| node.pick(&[("evaluate", false), ("infinite", true)]);
        let fenced = fields.read("outside", fenced)?;
        Ok(Self {
            label: fields.read("label", Node::name)?.unwrap_or_else(|| name.clone()),
            name,
            fenced: fenced.unwrap_or(!optimum_is_inside(&function, domain, shift)),
            function,
            dims,
            goals,
            domain,
            shift,
            rotate,
            instance: fields.whole("instance", 0..=u32::MAX.into(), 1)?,
            optimum: if optimum.iter().all_equal() { vec![optimum[0]] } else { optimum },
        })
    }

    /// The text that seeds the runs and the shift in `dims` dimensions. It leaves out the label,
    /// the goal and the defaults, so that those change no trajectory.
    pub fn identity(&self, dims: usize) -> String {
        let mut identity = match &self.function {
            Function::Builtin(builtin) => format!("{} {dims}", builtin.name),
            Function::Formula { parsed, .. } => format!("{} {dims}", parsed.plain_text()),
            Function::Supplied(_) | Function::Absent(_) => format!("{} {dims}", self.name),
        };
        if self.function.builtin().is_none_or(|builtin| builtin.domain != self.domain) {
            identity += &format!(
                " domain={},{}",
                Value::Number(self.domain[0]),
                Value::Number(self.domain[1])
            );
        }
        if self.shift || self.rotate {
            identity += &format!(" instance={}", self.instance);
        }
        identity
    }

    /// The shift and rotation in `dims` dimensions, if there is either.
    pub fn transform(&self, dims: usize, seed: u64) -> Option<Transform> {
        if !self.shift && !self.rotate {
            return None;
        }
        let optimum: Vec<f64> = self.optimum.iter().copied().cycle().take(dims).collect();
        let seed = Seed(seed).named("transform").named(&self.identity(dims));
        let domain = Domain::cube(self.domain, dims);
        Some(Transform::draw(seed, &domain, &optimum, self.shift, self.rotate))
    }

    /// All that a run in `dims` dimensions depends on.
    pub(crate) fn terms(&self, dims: usize, goal: f64) -> Vec<Term> {
        let mut terms = match &self.function {
            Function::Builtin(builtin) => vec![Term::new("name", quoted(builtin.name))],
            Function::Formula { parsed, .. } => {
                vec![Term::new("formula", quoted(parsed.plain_text()))]
            }
            Function::Supplied(Supplied { version, .. }) | Function::Absent(version) => {
                vec![Term::new("name", quoted(&self.name)), Term::new("function", quoted(version))]
            }
        };
        terms.extend([
            Term::new("dims", dims),
            Term::new("domain", numbers(&self.domain)),
            Term::new("goal", Value::Number(goal)),
            Term::new("outside", quoted(self.outside())),
            Term::new("shift", self.shift),
            Term::new("rotate", self.rotate),
        ]);
        if self.shift || self.rotate {
            terms.push(Term::new("instance", self.instance));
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
            Function::Builtin(_) => {}
            Function::Formula { text, .. } => lines.text("formula", text),
            Function::Supplied(Supplied { version, .. }) | Function::Absent(version) => {
                lines.text("function", version);
            }
        }
        if self.function.builtin().is_none() {
            lines.value("optimum", numbers(&self.optimum));
        }
        lines.value("dims", numbers(&self.dims.iter().map(|&dims| dims as f64).collect_vec()));
        lines.value("domain", numbers(&self.domain));
        let goals = if self.goals.iter().all_equal() { &self.goals[..1] } else { &self.goals };
        lines.value("goal", numbers(goals));
        lines.text("outside", self.outside());
        lines.value("shift", self.shift);
        lines.value("rotate", self.rotate);
        lines.value("instance", self.instance);
    }
}

impl Function {
    pub fn builtin(&self) -> Option<&'static Builtin> {
        match self {
            Self::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// Whether a stored run on it can be made again.
    pub fn is_reproducible(&self) -> bool {
        match self {
            Self::Builtin(_) | Self::Formula { .. } => true,
            Self::Supplied(supplied) => supplied.nature.is_deterministic,
            Self::Absent(_) => false,
        }
    }
}

/// Whether the least value over all space is known to lie in the domain.
fn optimum_is_inside(function: &Function, [low, high]: [f64; 2], shift: bool) -> bool {
    function
        .builtin()
        .is_some_and(|b| b.optimum_is_global && (shift || (low..=high).contains(&b.optimum)))
}

fn read_function(fields: Fields<'_>, registry: &Registry) -> Result<Function> {
    let name = fields.read("name", Node::name)?;
    let registered = name.and_then(|name| registry.functions.get(&name));
    match (fields.get("formula"), fields.get("function")) {
        (Some(_), Some(function)) => Err(function.blame("give `formula` or `function`, not both")),
        (Some(node), None) => {
            let text = node.text()?;
            let parsed = Formula::parse(text).map_err(|error| formula_error(node, text, &error))?;
            Ok(Function::Formula { text: text.into(), parsed })
        }
        (None, Some(Node { item: Item::Function(supplied), .. })) => {
            Ok(Function::Supplied(supplied.clone()))
        }
        (None, _) if let Some(supplied) = registered => Ok(Function::Supplied(supplied.clone())),
        (None, Some(version)) => Ok(Function::Absent(version.text()?.into())),
        (None, None) => {
            let names = BUILTINS.iter().map(|builtin| builtin.name).collect_vec();
            Ok(Function::Builtin(&BUILTINS[fields.require("name", "\"sphere\"")?.choice(&names)?]))
        }
    }
}

fn read_dims(fields: Fields<'_>, function: &Function) -> Result<Vec<usize>> {
    let node = match (fields.get("dims"), function) {
        (None, Function::Builtin(builtin)) => return Ok(vec![builtin.dims]),
        _ => fields.require("dims", "10")?,
    };
    let too_many = || Err(node.error(format!("give at most {MAX_DIMS_VALUES} values")));
    if Values::least_count(node, &DIMS) > MAX_DIMS_VALUES {
        return too_many();
    }
    let values = Values::read(node, &DIMS)?;
    if values.listed().len() > MAX_DIMS_VALUES {
        return too_many();
    }
    let all = values
        .listed()
        .iter()
        .filter_map(|value| value.number())
        .map(|dims| dims as usize)
        .collect_vec();
    for &dims in &all {
        match (function, fields.get("formula")) {
            (Function::Builtin(Builtin { name, min_dims, .. }), _) if dims < *min_dims => {
                return Err(node.error(format!("{name} needs at least {min_dims} dimensions")));
            }
            (Function::Formula { text, parsed }, Some(formula)) => {
                parsed.build(dims).map_err(|error| formula_error(formula, text, &error))?;
            }
            _ => {}
        }
    }
    Ok(all)
}

/// `count` numbers, from one that stands for all or a list of them.
fn one_or_each(node: &Node, count: usize, each: &str) -> Result<Vec<f64>> {
    match node.items() {
        [one] => Ok(vec![one.number()?; count]),
        several if several.len() == count => several.iter().map(Node::number).collect(),
        _ => Err(node.error(format!("give one number, or one for each {each}"))),
    }
}

fn formula_error(node: &Node, text: &str, error: &FormulaError) -> crate::Error {
    node.blame(format!("`formula`, {}", error.shown_in(text)))
}
