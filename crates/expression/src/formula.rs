//! A landscape's formula: from text to its value at each point.

use lanes::prelude::*;

use crate::machine::{self, Rows};
use crate::schedule::{Nodes, Schedule};
use crate::syntax::Expr;
use crate::{Error, lower, parser, tokens};

/// Blocks in a tile: half the registers of AVX2.
const TILE: usize = 8;
/// The narrower tile for the last few blocks.
const SHORT_TILE: usize = 4;

/// A parsed formula, good for any number of dimensions.
#[derive(Clone, Debug)]
pub struct Expression {
    root: Expr,
    plain: String,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let tokens = tokens::split(text)?;
        let plain = tokens.iter().map(|token| token.kind.plain()).collect();
        Ok(Self { root: parser::parse(&tokens, None)?, plain })
    }

    /// The text in one spelling, whatever its letter case, spaces and symbols were.
    pub fn plain_text(&self) -> &str {
        &self.plain
    }

    /// The program for points of `dims` coordinates.
    pub fn compile(&self, dims: usize) -> Result<Program, Error> {
        let (nodes, result) = lower::formula(&self.root, dims)?;
        Ok(Program(Nodes { inputs: dims, nodes: &nodes }.schedule_result(result)))
    }
}

/// A compiled expression.
#[derive(Clone, Debug)]
pub struct Program(Schedule);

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
        self.0.rows * TILE * width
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
        let values = machine::run::<S, K>(simd, &self.0.steps, &mut Packed(rows), blocks.len());
        for (block, value) in blocks.iter().zip(&values) {
            value.store_slice(&mut operands.values[block * n..][..n]);
        }
    }
}

/// Rows that lie one after another, the coordinates first.
struct Packed<'a>(&'a mut [f64]);

impl Rows for Packed<'_> {
    #[inline(always)]
    fn row(&self, row: u32, len: usize) -> &[f64] {
        &self.0[row as usize * len..(row as usize + 1) * len]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: u32, len: usize) -> &mut [f64] {
        &mut self.0[row as usize * len..(row as usize + 1) * len]
    }
}
