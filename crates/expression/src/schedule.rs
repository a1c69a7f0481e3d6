//! Turns a graph into steps: drops what is unused, and gives a row to each value that must wait.

use crate::graph::{Id, Node};
use crate::machine::{Program, Step};

pub fn schedule(nodes: &[Node], result: Id, dims: usize) -> Program {
    let mut steps = steps_on_ids(nodes, result, dims);

    // Backwards, a value takes a row at its last use and frees it where it is computed.
    let mut rows = Rows::new(dims, nodes.len());
    for step in steps.iter_mut().rev() {
        step.store = step.store.and_then(|id| rows.release(id));
        step.load = step.load.map(|id| rows.claim(id));
        step.operand = rows.claim(step.operand);
    }
    Program { steps, rows: rows.count as usize }
}

/// Which value waits in which row.
struct Rows {
    of_value: Vec<Option<u32>>,
    free: Vec<u32>,
    count: u32,
}

impl Rows {
    /// The coordinates have the first rows.
    fn new(dims: usize, nodes: usize) -> Self {
        let mut of_value: Vec<_> = (0..dims as u32).map(Some).collect();
        of_value.resize(dims + nodes, None);
        Self { of_value, free: Vec::new(), count: dims as u32 }
    }

    /// The value's row, which it is given if it has none.
    fn claim(&mut self, id: Id) -> u32 {
        if let Some(row) = self.of_value[id as usize] {
            return row;
        }
        let row = self.free.pop().unwrap_or(self.count);
        self.count = self.count.max(row + 1);
        self.of_value[id as usize] = Some(row);
        row
    }

    /// Frees the value's row, if it has one.
    fn release(&mut self, id: Id) -> Option<u32> {
        let row = self.of_value[id as usize]?;
        self.free.push(row);
        Some(row)
    }
}

/// The steps that lead to `result`, which name values by their ids and not yet by their rows.
fn steps_on_ids(nodes: &[Node], result: Id, dims: usize) -> Vec<Step> {
    let mut needed = vec![false; dims + nodes.len()];
    needed[result as usize] = true;
    for (position, node) in nodes.iter().enumerate().rev() {
        if needed[dims + position] {
            for operand in node.a.into_iter().chain(node.b) {
                needed[operand as usize] = true;
            }
        }
    }

    let mut steps = Vec::new();
    let mut held = None;
    for (id, &Node { op, a, b, s, t }) in (dims as Id..).zip(nodes) {
        if !needed[id as usize] {
            continue;
        }
        let (op, a, b) = match op.mirrored() {
            Some(mirrored) if b == held => (mirrored, b, a),
            _ => (op, a, b),
        };
        let load = if a == held { None } else { a };
        steps.push(Step { load, op, operand: b.unwrap_or(0), s, t, store: Some(id) });
        held = Some(id);
    }
    steps
}
