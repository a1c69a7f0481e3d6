//! Random rules, as trees that can be printed and evaluated one number at a time.

use lanes::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

/// Only those that round alike however they are computed.
const UNARY: [&str; 5] = ["abs", "sqrt", "floor", "-", "not"];
const BINARY: [&str; 18] = [
    "+", "+", "+", "-", "-", "-", "*", "*", "*", "/", "min", "max", "<", ">=", "==", "!=", "and",
    "or",
];
const BY_MEMBER: [&str; 4] = ["t", "progress", "n", "c"];
const BY_COORDINATE: [&str; 19] = [
    "x",
    "x",
    "x",
    "v",
    "v",
    "w",
    "p",
    "g",
    "i",
    "low",
    "high",
    "best(1)",
    "best(3)",
    "worst()",
    "other(1)",
    "other(3)",
    "neighbour(-2)",
    "mean(p)",
    "mean(x)",
];
pub const VARIABLES: [&str; 3] = ["x", "v", "w"];

pub enum Tree {
    Number(f64),
    Name(&'static str),
    Draw,
    Once(Box<Tree>),
    Operation(&'static str, Vec<Tree>),
}

/// What a tree reads.
pub trait Reader {
    fn name(&mut self, name: &str) -> f64;
    /// The next place that draws.
    fn draw(&mut self, is_once: bool) -> f64;
}

impl Tree {
    pub fn random(rng: &mut Rng, depth: u32, is_once: bool) -> Self {
        let operation = |name, arity, rng: &mut Rng| {
            Self::Operation(
                name,
                (0..arity).map(|_| Self::random(rng, depth - 1, is_once)).collect(),
            )
        };
        let pick = |names: &[&'static str], rng: &mut Rng| *names.choose(rng).unwrap();
        match rng.random_range(0..if depth == 0 { 7 } else { 24 }) {
            0 => Self::Number(*[0.0, 0.5, 1.0, 0.3, 2.0].choose(rng).unwrap()),
            1 | 2 => Self::Draw,
            4..7 if !is_once => Self::Name(pick(&BY_COORDINATE, rng)),
            3..7 => Self::Name(pick(&BY_MEMBER, rng)),
            7 => Self::Once(Box::new(Self::random(rng, depth - 1, true))),
            8 | 9 => operation(pick(&UNARY, rng), 1, rng),
            10 | 11 => operation("if", 3, rng),
            12 | 13 => {
                let pull = Self::Operation("*", vec![Self::Draw, operation("-", 2, rng)]);
                Self::Operation("+", vec![Self::random(rng, depth - 1, is_once), pull])
            }
            _ => operation(pick(&BINARY, rng), 2, rng),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) => name.to_string(),
            Self::Draw => "rand()".into(),
            Self::Once(inner) => format!("once({})", inner.text()),
            Self::Operation(name, parts) => {
                let parts: Vec<_> = parts.iter().map(Self::text).collect();
                if parts.len() == 2 && !["min", "max"].contains(name) {
                    format!("({} {name} {})", parts[0], parts[1])
                } else {
                    format!("({name}({}))", parts.join(", "))
                }
            }
        }
    }

    pub fn value(&self, reader: &mut impl Reader, is_once: bool) -> f64 {
        let (name, parts) = match self {
            Self::Number(number) => return *number,
            Self::Name(name) => return reader.name(name),
            Self::Draw => return reader.draw(is_once),
            Self::Once(inner) => return inner.value(reader, true),
            Self::Operation(name, parts) => (*name, parts),
        };
        let values: Vec<f64> = parts.iter().map(|part| part.value(reader, is_once)).collect();
        match (name, &values[..]) {
            ("abs", &[a]) => a.abs(),
            ("sqrt", &[a]) => a.sqrt(),
            ("floor", &[a]) => a.floor(),
            ("-", &[a]) => -a,
            ("not", &[a]) => f64::from(a == 0.0),
            ("+", &[a, b]) => a + b,
            ("-", &[a, b]) => a - b,
            ("*", &[a, b]) => a * b,
            ("/", &[a, b]) => a / b,
            ("min", &[a, b]) if a < b || a.is_nan() => a,
            ("max", &[a, b]) if a > b || a.is_nan() => a,
            ("min" | "max", &[_, b]) => b,
            ("<", &[a, b]) => f64::from(a < b),
            (">=", &[a, b]) => f64::from(a >= b),
            ("==", &[a, b]) => f64::from(a == b),
            ("!=", &[a, b]) => f64::from(a != b),
            ("and", &[a, b]) => f64::from(a != 0.0 && b != 0.0),
            ("or", &[a, b]) => f64::from(a != 0.0 || b != 0.0),
            ("if", &[a, b, _]) if a != 0.0 => b,
            ("if", &[_, _, c]) => c,
            _ => unreachable!("{name}"),
        }
    }
}

/// Assignments to every variable, some of them twice, in any order.
pub fn random_lines(rng: &mut Rng) -> Vec<(&'static str, Tree)> {
    let mut targets = VARIABLES.to_vec();
    targets.push(VARIABLES.choose(rng).unwrap());
    rand::seq::SliceRandom::shuffle(&mut targets[..], rng);
    let line = |target| {
        let depth = rng.random_range(0..4);
        (target, Tree::random(rng, depth, false))
    };
    targets.into_iter().map(line).collect()
}

pub fn text_of(lines: &[(&str, Tree)]) -> String {
    lines.iter().map(|(target, tree)| format!("{target} = {}\n", tree.text())).collect()
}
