//! Sources of distances. Each fills square tiles on demand, so nothing holds all the pairs.

mod cosine;
mod levenshtein;
mod matrix;

use std::ops::Range;

pub use cosine::Cosine;
use fearless_simd::Level;
pub use levenshtein::Levenshtein;
pub use matrix::Matrix;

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
}

pub trait Tiles: Sync {
    /// Writes the distances from one block of rows to one block of columns. A pair's distance must
    /// not depend on where it falls, or ties would break.
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut);
}

/// A tile's place in a strip, and the worker's scratch space.
pub struct TileMut<'a> {
    values: &'a mut [f64],
    stride: usize,
    scratch: &'a mut levenshtein::Scratch,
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
    scratch: levenshtein::Scratch,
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

/// The pairs `i < j` of a source, in the items' own order.
pub struct Triangle<'a> {
    tiles: Box<dyn Tiles + 'a>,
    items: usize,
}

impl<'a> Triangle<'a> {
    /// Column blocks to a strip: few enough that it stays in the first-level cache.
    const STRIP_BLOCKS: usize = 4;

    pub fn new(pairs: &'a dyn Pairs, precise: bool, level: Level) -> Self {
        let items = pairs.items();
        let order: Vec<u32> = (0..items as u32).collect();
        Self { tiles: pairs.arrange(cycled(&order, 0, items), precise, level), items }
    }

    pub fn pairs(&self) -> usize {
        pair_count(self.items)
    }

    pub fn row_blocks(&self) -> Range<usize> {
        0..self.items.div_ceil(BLOCK)
    }

    /// Calls `visit(i, j, distances from i to j, j + 1, …)` until a block of rows is covered.
    #[inline(always)]
    pub fn visit(
        &self,
        row_block: usize,
        strip: &mut Strip,
        mut visit: impl FnMut(usize, usize, &mut [f64]),
    ) {
        let blocks = self.row_blocks().end;
        for first in (row_block..blocks).step_by(Self::STRIP_BLOCKS) {
            let last = blocks.min(first + Self::STRIP_BLOCKS);
            strip.fill(&*self.tiles, row_block, first..last);
            let (offset, end) = (first * BLOCK, self.items.min(last * BLOCK));
            for row in 0..BLOCK {
                let i = row_block * BLOCK + row;
                let j = offset.max(i + 1);
                if j < end {
                    visit(i, j, &mut strip.row(row)[j - offset..end - offset]);
                }
            }
        }
    }

    /// Gives every distance to `visit` once, in no fixed order, and returns each worker's state.
    pub fn tally<State: Send>(
        &self,
        run: &Run,
        init: impl Fn() -> State + Sync,
        visit: impl Fn(&mut State, &[f64]) + Sync,
    ) -> Result<Vec<State>> {
        let workers = run.for_each(
            self.row_blocks(),
            self.pairs(),
            || (Strip::default(), init()),
            |(strip, state), block| self.visit(block, strip, |_, _, values| visit(state, values)),
        )?;
        Ok(workers.into_iter().map(|(_, state)| state).collect())
    }
}

pub fn pair_count(items: usize) -> usize {
    items * items.saturating_sub(1) / 2
}

/// Where the pair `(i, i + 1)` sits in SciPy's condensed order.
#[inline(always)]
pub fn row_start(items: usize, i: usize) -> usize {
    i * (2 * items - i - 1) / 2
}
