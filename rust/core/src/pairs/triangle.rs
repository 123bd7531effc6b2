//! Walks the pairs `i < j` of a source.

use std::ops::Range;

use fearless_simd::Level;

use super::{BLOCK, Pairs, Strip, Tiles, cycled, pair_count};
use crate::{Result, Run};

pub struct Triangle<'a> {
    tiles: Box<dyn Tiles + 'a>,
    items: usize,
}

impl<'a> Triangle<'a> {
    /// Column blocks to a strip: few enough that it stays in the first-level cache.
    const STRIP_BLOCKS: usize = 4;

    pub fn new(pairs: &'a dyn Pairs, precise: bool, level: Level) -> Self {
        Self::in_order(pairs, &Vec::from_iter(0..pairs.items() as u32), precise, level)
    }

    /// With `i` and `j` as places in `order`.
    pub fn in_order(pairs: &'a dyn Pairs, order: &[u32], precise: bool, level: Level) -> Self {
        let items = order.len();
        Self { tiles: pairs.arrange(cycled(order, 0, items), precise, level), items }
    }

    pub fn pairs(&self) -> usize {
        pair_count(self.items)
    }

    pub fn row_blocks(&self) -> Range<usize> {
        0..self.items.div_ceil(BLOCK)
    }

    /// The runs of column blocks that cover a block of rows.
    pub fn strips(&self, row_block: usize) -> impl Iterator<Item = Range<usize>> {
        let blocks = self.row_blocks().end;
        (row_block..blocks)
            .step_by(Self::STRIP_BLOCKS)
            .map(move |first| first..blocks.min(first + Self::STRIP_BLOCKS))
    }

    /// Each row of a strip, as `(i, j, distances from i to j, j + 1, …)`.
    #[inline(always)]
    pub fn runs<'s>(
        &self,
        row_block: usize,
        column_blocks: Range<usize>,
        strip: &'s mut Strip,
    ) -> impl Iterator<Item = (usize, usize, &'s mut [f64])> {
        let (offset, end) =
            (column_blocks.start * BLOCK, self.items.min(column_blocks.end * BLOCK));
        strip.fill(&*self.tiles, row_block, column_blocks);
        let stride = strip.stride();
        let rows = (row_block * BLOCK..end - 1).zip(strip.values.chunks_mut(stride).take(BLOCK));
        rows.map(move |(i, row)| {
            (i, offset.max(i + 1), &mut row[offset.max(i + 1) - offset..end - offset])
        })
    }

    /// Calls `visit` with every run of a block of rows.
    #[inline(always)]
    pub fn visit(
        &self,
        row_block: usize,
        strip: &mut Strip,
        mut visit: impl FnMut(usize, usize, &mut [f64]),
    ) {
        for columns in self.strips(row_block) {
            self.runs(row_block, columns, strip).for_each(|(i, j, values)| visit(i, j, values));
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
