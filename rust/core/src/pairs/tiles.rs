//! Square tiles of a source's cells, and the strips that hold them.

use std::ops::Range;

use super::{levenshtein, overlap, weighted};

/// Items along each side of a tile.
pub const BLOCK: usize = 32;

/// A distance as `f64`, or its code on a [`Grid`](super::Grid) as `u16`.
pub trait Cell: bytemuck::Pod + Default + Send + Sync {}

impl Cell for f64 {}
impl Cell for u16 {}

pub trait Tiles<C: Cell = f64>: Send + Sync {
    /// Writes the cells from one block of rows to one block of columns. A pair's cell must not
    /// depend on where it falls, or ties would break. An item's distance to itself is unused.
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut<C>);
}

#[derive(Default)]
pub struct Scratch {
    pub(super) unit: levenshtein::Scratch,
    pub(super) overlap: overlap::Scratch,
    pub(super) weighted: weighted::Scratch,
}

/// A tile's place in memory, and the worker's scratch space.
pub struct TileMut<'a, C = f64> {
    values: &'a mut [C],
    stride: usize,
    pub(super) scratch: &'a mut Scratch,
}

impl<'a, C> TileMut<'a, C> {
    /// A tile whose rows lie end to end.
    pub fn alone(values: &'a mut [C], scratch: &'a mut Scratch) -> Self {
        Self { values, stride: BLOCK, scratch }
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [C] {
        &mut self.values[row * self.stride..][..BLOCK]
    }
}

/// One block of rows against a run of column blocks.
#[derive(Default)]
pub struct Strip<C = f64> {
    values: Vec<C>,
    width: usize,
    scratch: Scratch,
}

impl<C: Cell> Strip<C> {
    pub fn fill(&mut self, tiles: &dyn Tiles<C>, row_block: usize, column_blocks: Range<usize>) {
        self.width = column_blocks.len() * BLOCK;
        let stride = self.stride();
        if self.values.len() < BLOCK * stride {
            self.values.resize(BLOCK * stride, C::default());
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
    pub fn values(&self) -> &[C] {
        &self.values
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [C] {
        let start = row * self.stride();
        &mut self.values[start..start + self.width]
    }
}

/// Arranges two blocks for each tile, and so never holds a second copy of a large source.
pub struct Piecemeal<F> {
    pub order: Vec<u32>,
    pub arrange: F,
}

impl<'a, C, F> Tiles<C> for Piecemeal<F>
where
    C: Cell,
    F: Fn(Vec<u32>) -> Box<dyn Tiles<C> + 'a> + Send + Sync,
{
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut<C>) {
        let blocks = [row_block, column_block].map(|block| &self.order[block * BLOCK..][..BLOCK]);
        (self.arrange)(blocks.concat()).fill(0, 1, out);
    }
}
