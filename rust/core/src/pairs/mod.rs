//! Sources of distances. Each fills square tiles on demand, so nothing holds all the pairs.

mod alignment;
mod cosine;
mod cost_lanes;
mod inspection;
mod levenshtein;
mod matrix;
mod ranking;
mod subset;
mod triangle;
mod weighted;
mod words;

use std::ops::Range;

pub use cosine::Cosine;
use fearless_simd::Level;
pub use inspection::inspect;
pub use levenshtein::Levenshtein;
pub use matrix::Matrix;
pub(crate) use subset::Subset;
pub(crate) use triangle::Triangle;
pub use weighted::Weighted;
pub use words::Words;

use crate::{Result, Run};

/// Items along each side of a tile.
pub const BLOCK: usize = 32;

/// What is known about a source's values, which decides how they are ranked.
#[derive(Clone, Copy)]
pub enum Values {
    /// In `0..=max`, and unequal values are at least `1 / per_unit` apart.
    Discrete { max: f64, per_unit: f64 },
    /// In `0..=max`, with ties expected only at `max`.
    Continuous { max: f64 },
    /// Anything finite.
    Arbitrary,
}

pub trait Pairs: Sync {
    fn items(&self) -> usize;

    fn values(&self) -> Values;

    /// Lays the items out in `order`, which may repeat them and is a whole number of blocks long.
    /// Unless `precise`, distances may have the rounding error of float32.
    fn arrange<'a>(&'a self, order: Vec<u32>, precise: bool, level: Level) -> Box<dyn Tiles + 'a>;

    /// Twice the pairs' midranks, if the distances are in memory to be sorted.
    fn exact_ranks(&self, _: &Run) -> Option<Result<Matrix<'static, u32>>> {
        None
    }
}

pub trait Tiles: Sync {
    /// Writes the distances from one block of rows to one block of columns. A pair's distance must
    /// not depend on where it falls, or ties would break. An item's distance to itself is unused.
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut);
}

#[derive(Default)]
struct Scratch {
    unit: levenshtein::Scratch,
    weighted: weighted::Scratch,
}

/// A tile's place in a strip, and the worker's scratch space.
pub struct TileMut<'a> {
    values: &'a mut [f64],
    stride: usize,
    scratch: &'a mut Scratch,
}

impl TileMut<'_> {
    #[inline(always)]
    fn row(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.stride..][..BLOCK]
    }
}

/// One block of rows against a run of column blocks.
#[derive(Default)]
pub struct Strip {
    values: Vec<f64>,
    width: usize,
    scratch: Scratch,
}

impl Strip {
    pub fn fill(&mut self, tiles: &dyn Tiles, row_block: usize, column_blocks: Range<usize>) {
        self.width = column_blocks.len() * BLOCK;
        let stride = self.stride();
        if self.values.len() < BLOCK * stride {
            self.values.resize(BLOCK * stride, 0.0);
        }
        for (slot, column_block) in column_blocks.enumerate() {
            let values = &mut self.values[slot * BLOCK..];
            tiles.fill(
                row_block,
                column_block,
                TileMut { values, stride, scratch: &mut self.scratch },
            );
        }
    }

    /// The padding keeps rows from sharing cache sets.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.width + 8
    }

    #[inline(always)]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [f64] {
        let start = row * self.stride();
        &mut self.values[start..start + self.width]
    }
}

/// `order` repeated from `start` until it covers `length` places and ends on a block.
pub fn cycled(order: &[u32], start: usize, length: usize) -> Vec<u32> {
    order.iter().cycle().skip(start).take(length.next_multiple_of(BLOCK)).copied().collect()
}

pub fn pair_count(items: usize) -> usize {
    items * items.saturating_sub(1) / 2
}

/// Where the pair `(i, i + 1)` sits in SciPy's condensed order.
#[inline(always)]
pub fn row_start(items: usize, i: usize) -> usize {
    i * (2 * items - i - 1) / 2
}
