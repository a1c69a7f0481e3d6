//! Runs a formula's steps on a tile of points at a time.
//!
//! The machine has one accumulator, which is several vectors wide and stays in registers, and rows
//! of the same width in memory. The first rows are the coordinates. A step costs the same to
//! dispatch in any dimension, and serves the whole tile.

use lanes::math::cos_pi;
use lanes::prelude::*;

use crate::graph::Op;

/// Blocks in a tile: half the registers of AVX2.
const TILE: usize = 8;

/// The narrower tile for the last few blocks.
const SHORT_TILE: usize = 4;

/// Applies `op`, with the accumulator as a and the row `operand` as b.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// A row to put in the accumulator first.
    pub load: Option<u32>,
    pub op: Op,
    pub operand: u32,
    pub s: f64,
    pub t: f64,
    /// A row to copy the accumulator to afterwards.
    pub store: Option<u32>,
}

/// A compiled expression.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) steps: Vec<Step>,
    pub(crate) rows: usize,
}

/// The memory that one evaluation works on. Points come in *blocks* of one vector's width.
pub struct Operands<'a> {
    /// The coordinates of a point: as many as the program was compiled for.
    pub dims: usize,
    /// For each block, a vector of first coordinates, then one of second coordinates, and so on.
    pub points: &'a [f64],
    /// For each point, NaN if its value is not wanted. A block of such points is skipped.
    pub wanted: &'a [f64],
    pub values: &'a mut [f64],
    /// [`Program::scratch_len`] numbers of working memory.
    pub scratch: &'a mut [f64],
}

impl Program {
    /// Writes the value at each point that is wanted.
    pub fn evaluate(&self, level: Level, operands: Operands<'_>) {
        dispatch!(level, simd => self.each_tile(simd, operands));
    }

    /// How much working memory an evaluation needs, with `width` points in a block.
    pub fn scratch_len(&self, width: usize) -> usize {
        self.rows * TILE * width
    }

    /// Fills tiles with the blocks in which some value is wanted.
    #[inline(always)]
    fn each_tile<S: Simd>(&self, simd: S, mut operands: Operands<'_>) {
        let mut tile = [0; TILE];
        let mut filled = 0;
        let blocks = operands.wanted.len() / S::f64s::LEN;
        for (block, wanted) in operands.wanted.chunks_exact(S::f64s::LEN).enumerate() {
            // Without a branch: a block that is not wanted is overwritten by the next.
            tile[filled] = block;
            filled += usize::from(!load(simd, wanted).is_nan().all_true());
            if filled == TILE || (block + 1 == blocks && filled > 0) {
                if filled > SHORT_TILE {
                    self.tile::<S, TILE>(simd, &tile[..filled], &mut operands);
                } else {
                    self.tile::<S, SHORT_TILE>(simd, &tile[..filled], &mut operands);
                }
                filled = 0;
            }
        }
    }

    #[inline(always)]
    fn tile<S: Simd, const K: usize>(
        &self,
        simd: S,
        blocks: &[usize],
        operands: &mut Operands<'_>,
    ) {
        let n = S::f64s::LEN;
        let block_len = n * operands.dims;
        let rows = &mut *operands.scratch;
        // A tile that is not full repeats its last block.
        let mut sources = [&operands.points[..0]; K];
        for (k, source) in sources.iter_mut().enumerate() {
            let block = blocks[k.min(blocks.len() - 1)];
            *source = &operands.points[block * block_len..][..block_len];
        }
        for (start, row) in (0..block_len).step_by(n).zip(rows.chunks_exact_mut(K * n)) {
            for (source, target) in sources.iter().zip(row.chunks_exact_mut(n)) {
                load(simd, &source[start..start + n]).store_slice(target);
            }
        }
        let values = self.run::<S, K>(simd, rows, blocks.len());
        for (block, value) in blocks.iter().zip(&values) {
            value.store_slice(&mut operands.values[block * n..][..n]);
        }
    }

    /// Only the first `filled` vectors of the result mean anything.
    #[inline(always)]
    fn run<S: Simd, const K: usize>(
        &self,
        simd: S,
        rows: &mut [f64],
        filled: usize,
    ) -> [S::f64s; K] {
        let n = S::f64s::LEN;
        let row = |row: u32| row as usize * K * n..(row as usize + 1) * K * n;
        let mut held = [splat(simd, 0.0); K];
        macro_rules! each {
            (|$a:pat_param| $value:expr) => {
                for vector in &mut held {
                    let $a = *vector;
                    *vector = $value;
                }
            };
            ($row:expr, |$a:pat_param, $b:ident| $value:expr) => {{
                let partners = &rows[row($row)];
                for (k, vector) in held.iter_mut().enumerate() {
                    let ($a, $b) = (*vector, load(simd, &partners[k * n..]));
                    *vector = $value;
                }
            }};
        }
        for step in &self.steps {
            if let Some(source) = step.load {
                each!(source, |_, b| b);
            }
            let s = splat(simd, step.s);
            let t = splat(simd, step.t);
            match step.op {
                Op::Constant => each!(|_| s),
                Op::Affine => each!(|a| a * s + t),
                Op::Square => each!(|a| a * a * s + t),
                Op::DivideByConstant => each!(|a| a / s),
                Op::DivideConstant => each!(|a| s / a),
                Op::Abs => each!(|a| a.abs()),
                Op::Sqrt => each!(|a| a.sqrt()),
                Op::CosPi => each!(|a| cos_pi::<S>(a * s)),
                Op::Add => each!(step.operand, |a, b| a + b),
                Op::Multiply => each!(step.operand, |a, b| a * b),
                Op::Subtract => each!(step.operand, |a, b| a - b),
                Op::SubtractFrom => each!(step.operand, |a, b| b - a),
                Op::Divide => each!(step.operand, |a, b| a / b),
                Op::DivideInto => each!(step.operand, |a, b| b / a),
                Op::AddSquare => each!(step.operand, |a, b| a + b * b * s),
                Op::SquareAndAdd => each!(step.operand, |a, b| a * a * s + b),
                Op::Call(function) => {
                    // Lending out the accumulator itself would pin it to memory in every step.
                    let mut lent = held;
                    function.of_vectors(simd, &mut lent[..filled], &rows[row(step.operand)]);
                    held = lent;
                }
            }
            if let Some(target) = step.store {
                let target = &mut rows[row(target)];
                for (k, vector) in held.iter().enumerate() {
                    vector.store_slice(&mut target[k * n..][..n]);
                }
            }
        }
        held
    }
}
