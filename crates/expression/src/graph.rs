//! The operations of a formula, simplified as they are added.
//!
//! Fusing and sharing operations changes no rounding. Only powers, and cosines of scaled values,
//! are rewritten in ways that do.

use std::collections::HashMap;
use std::f64::consts::{E, PI};

use crate::functions::Function;
use crate::syntax::Operator;

/// A coordinate, from 0, or past those a [`Node`].
pub type Id = u32;

/// Up to this exponent, whole powers are done by multiplication.
const LARGEST_MULTIPLIED_POWER: f64 = 64.0;

/// How many nodes are remembered for sharing, which bounds the values that wait for reuse.
const SHARING_WINDOW: usize = 4096;

/// Adding it changes nothing, not even the sign of a zero.
const NO_OFFSET: f64 = -0.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Known(f64),
    Computed(Id),
}

use Value::{Computed, Known};

/// An operation on values a and b, with constants s and t.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A tag of its own is quicker to dispatch on.
pub enum Op {
    /// s
    Constant,
    /// a·s + t
    Affine,
    /// a²·s + t
    Square,
    /// a/s
    DivideByConstant,
    /// s/a
    DivideConstant,
    Abs,
    Sqrt,
    /// cos(π·a·s)
    CosPi,
    Add,
    Multiply,
    /// a − b
    Subtract,
    /// b − a
    SubtractFrom,
    /// a/b
    Divide,
    /// b/a
    DivideInto,
    /// a + b²·s
    AddSquare,
    /// a²·s + b
    SquareAndAdd,
    Call(Function),
}

impl Op {
    /// The operation that gives the same with a and b exchanged.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Self::Add | Self::Multiply => Some(self),
            Self::Subtract => Some(Self::SubtractFrom),
            Self::Divide => Some(Self::DivideInto),
            Self::AddSquare => Some(Self::SquareAndAdd),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub a: Option<Id>,
    pub b: Option<Id>,
    pub s: f64,
    pub t: f64,
}

/// A node with its constants as bits, which can be hashed.
type NodeKey = (Op, [Option<Id>; 2], [u64; 2]);

pub struct Graph {
    dims: usize,
    nodes: Vec<Node>,
    recent: HashMap<NodeKey, Id>,
}

impl Graph {
    pub fn new(dims: usize) -> Self {
        Self { dims, nodes: Vec::new(), recent: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes, each after its operands, and the one that is `result`.
    pub fn finish(mut self, result: Value) -> (Vec<Node>, Id) {
        let mut result = self.computed(result);
        if self.node(result).is_none() {
            result = self.unary(Op::Affine, result, 1.0);
        }
        (self.nodes, result)
    }

    pub fn combine(&mut self, operator: Operator, a: Value, b: Value) -> Value {
        use Operator::*;
        Computed(match (operator, a, b) {
            (Add, Known(a), Known(b)) => return Known(a + b),
            (Subtract, Known(a), Known(b)) => return Known(a - b),
            (Multiply, Known(a), Known(b)) => return Known(a * b),
            (Divide, Known(a), Known(b)) => return Known(a / b),

            (Add, Computed(a), Known(t)) | (Add, Known(t), Computed(a)) => self.offset(a, 1.0, t),
            (Subtract, Computed(a), Known(t)) => self.offset(a, 1.0, -t),
            (Subtract, Known(t), Computed(a)) => self.offset(a, -1.0, t),
            (Multiply, Computed(a), Known(s)) | (Multiply, Known(s), Computed(a)) => {
                self.scale(a, s)
            }
            (Divide, Computed(a), Known(s)) if has_exact_inverse(s) => self.scale(a, 1.0 / s),
            (Divide, Computed(a), Known(s)) => self.unary(Op::DivideByConstant, a, s),
            (Divide, Known(s), Computed(a)) => self.unary(Op::DivideConstant, a, s),

            (Add, Computed(a), Computed(b)) => self.add(a, 1.0, b),
            (Subtract, Computed(a), Computed(b)) => self.add(a, -1.0, b),
            (Multiply, Computed(a), Computed(b)) => self.multiply(a, b),
            (Divide, Computed(a), Computed(b)) => self.binary(Op::Divide, a, b, 1.0),
        })
    }

    pub fn call(&mut self, function: Function, a: Value, b: Option<Value>) -> Value {
        Computed(match (function, a, b) {
            (_, Known(a), None) => return Known(function.of_numbers(a, a)),
            (_, Known(a), Some(Known(b))) => return Known(function.of_numbers(a, b)),
            (Function::Pow, _, Some(Known(0.0))) => return Known(1.0),
            (Function::Pow, Known(E), Some(b)) => return self.call(Function::Exp, b, None),
            (Function::Pow, Computed(a), Some(Known(0.5))) | (Function::Sqrt, Computed(a), _) => {
                self.unary(Op::Sqrt, a, 1.0)
            }
            (Function::Pow, Computed(a), Some(Known(b)))
                if b.fract() == 0.0 && b.abs() <= LARGEST_MULTIPLIED_POWER =>
            {
                let power = self.power(a, b.abs() as u32);
                if b < 0.0 { self.unary(Op::DivideConstant, power, 1.0) } else { power }
            }
            (Function::Cos, Computed(a), _)
                if let Some((a, half_turns)) = self.in_half_turns(a) =>
            {
                self.unary(Op::CosPi, a, half_turns)
            }
            (Function::Abs, Computed(a), _) => self.unary(Op::Abs, a, 1.0),
            _ => {
                let b = b.map(|b| self.computed(b));
                let a = Some(self.computed(a));
                self.push(Node { op: Op::Call(function), a, b, s: 1.0, t: NO_OFFSET })
            }
        })
    }

    fn power(&mut self, a: Id, exponent: u32) -> Id {
        if exponent == 1 {
            return a;
        }
        let root = self.power(a, exponent / 2);
        let square = self.multiply(root, root);
        if exponent % 2 == 1 { self.multiply(square, a) } else { square }
    }

    fn multiply(&mut self, a: Id, b: Id) -> Id {
        if a == b { self.unary(Op::Square, a, 1.0) } else { self.binary(Op::Multiply, a, b, 1.0) }
    }

    /// a·s
    fn scale(&mut self, a: Id, s: f64) -> Id {
        if s == 1.0 {
            return a;
        }
        match self.scaled(a) {
            Some(node) if node.s.abs() == 1.0 || s == -1.0 => {
                self.push(Node { s: node.s * s, ..node })
            }
            _ => self.unary(Op::Affine, a, s),
        }
    }

    /// ±a + t
    fn offset(&mut self, a: Id, sign: f64, t: f64) -> Id {
        match self.scaled(a) {
            Some(node) => self.push(Node { s: node.s * sign, t, ..node }),
            None => self.push(Node { op: Op::Affine, a: Some(a), b: None, s: sign, t }),
        }
    }

    /// a ± b
    fn add(&mut self, a: Id, sign: f64, b: Id) -> Id {
        match (self.scaled(a), self.scaled(b)) {
            (_, Some(Node { op: Op::Square, a: Some(root), s, .. })) => {
                self.binary(Op::AddSquare, a, root, s * sign)
            }
            (Some(Node { op: Op::Square, a: Some(root), s, .. }), scaled)
                if sign == 1.0 || scaled.is_some() =>
            {
                let b = self.scale(b, sign);
                self.binary(Op::AddSquare, b, root, s)
            }
            _ => self.binary(if sign == 1.0 { Op::Add } else { Op::Subtract }, a, b, 1.0),
        }
    }

    /// The node of `id`, if it ends with a multiplication by s and adds nothing.
    fn scaled(&self, id: Id) -> Option<Node> {
        self.node(id).filter(|node| {
            matches!(node.op, Op::Affine | Op::Square) && node.t.to_bits() == NO_OFFSET.to_bits()
        })
    }

    /// a and k, if `id` is the angle π·a·k and is rounded already. In half turns it is about as
    /// precise, and its cosine is far cheaper.
    fn in_half_turns(&self, id: Id) -> Option<(Id, f64)> {
        let node = self.node(id)?;
        let half_turns = match node.op {
            Op::Affine if node.t == 0.0 && !has_exact_inverse(node.s) => node.s / PI,
            Op::DivideByConstant => 1.0 / (node.s * PI),
            _ => return None,
        };
        half_turns.is_normal().then_some((node.a?, half_turns))
    }

    fn node(&self, id: Id) -> Option<Node> {
        let position = (id as usize).checked_sub(self.dims)?;
        Some(self.nodes[position])
    }

    fn computed(&mut self, value: Value) -> Id {
        match value {
            Computed(id) => id,
            Known(s) => self.push(Node { op: Op::Constant, a: None, b: None, s, t: NO_OFFSET }),
        }
    }

    fn unary(&mut self, op: Op, a: Id, s: f64) -> Id {
        self.push(Node { op, a: Some(a), b: None, s, t: NO_OFFSET })
    }

    fn binary(&mut self, op: Op, a: Id, b: Id, s: f64) -> Id {
        self.push(Node { op, a: Some(a), b: Some(b), s, t: NO_OFFSET })
    }

    fn push(&mut self, node: Node) -> Id {
        if self.recent.len() == SHARING_WINDOW {
            self.recent.clear();
        }
        let key = (node.op, [node.a, node.b], [node.s.to_bits(), node.t.to_bits()]);
        *self.recent.entry(key).or_insert_with(|| {
            self.nodes.push(node);
            (self.dims + self.nodes.len() - 1) as Id
        })
    }
}

/// Whether `number` is a power of two, so that multiplying by its inverse is dividing by it.
fn has_exact_inverse(number: f64) -> bool {
    number.is_normal() && number.to_bits() << 12 == 0
}
