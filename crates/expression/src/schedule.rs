//! Turns a graph into steps: drops what is unused, and gives a row to each value that must wait.

use crate::graph::{Id, Node};
use crate::machine::{Program, Step};

pub fn schedule(nodes: &[Node], result: Id, dims: usize) -> Program {
    let mut steps = steps_on_ids(nodes, result, dims);
    let ids = dims + nodes.len();

    // Backwards, a value takes a row at its last use and frees it where it is computed.
    let mut row_of: Vec<Option<u32>> =
        (0..ids).map(|id| (id < dims).then_some(id as u32)).collect();
    let (mut rows, mut free) = (dims as u32, Vec::new());
    for step in steps.iter_mut().rev() {
        step.store = step.store.and_then(|id| row_of[id as usize]);
        free.extend(step.store);
        for id in step.load.iter_mut().chain([&mut step.operand]) {
            *id = *row_of[*id as usize].get_or_insert_with(|| {
                free.pop().unwrap_or_else(|| {
                    rows += 1;
                    rows - 1
                })
            });
        }
    }
    Program { steps, rows: rows as usize }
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

    let mut held = None;
    let step = |(id, &Node { op, a, b, s, t }): (Id, &Node)| {
        let (op, a, b) = match op.mirrored() {
            Some(mirrored) if b == held => (mirrored, b, a),
            _ => (op, a, b),
        };
        let load = a.filter(|_| a != held);
        held = Some(id);
        Step { load, op, operand: b.unwrap_or(0), s, t, store: held }
    };
    (dims as Id..).zip(nodes).filter(|(id, _)| needed[*id as usize]).map(step).collect()
}
