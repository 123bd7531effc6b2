//! Walks a source's distances over a cover.

use std::sync::Arc;

use fearless_simd::Level;

use super::{BLOCK, Cell, Cover, Grid, Pairs, Strip, Tiles, Values};
use crate::{Error, Result, Run};

pub struct Walk<'a, C: Cell = f64> {
    pub tiles: Arc<dyn Tiles<C> + 'a>,
    pub cover: Cover,
}

impl<'a> Walk<'a> {
    /// Every pair, with the items in their own order.
    pub fn whole(pairs: &'a dyn Pairs, precise: bool, level: Level) -> Self {
        Self::in_own_order(pairs.items(), |order| pairs.arrange(order, precise, level))
    }
}

impl<'a> Walk<'a, u16> {
    /// The same for a source whose distances are their own codes.
    pub fn whole_numbers(pairs: &'a dyn Pairs, level: Level) -> Result<Self> {
        let values = pairs.values();
        let (Values::Discrete { per_unit: 1.0, .. }, Some(grid)) =
            (values, Grid::for_codes(values))
        else {
            return Err(Error::Invalid("The distances are not small whole numbers.".to_owned()));
        };
        Ok(Self::in_own_order(pairs.items(), |order| pairs.arrange_codes(order, grid, level)))
    }
}

impl<'a, C: Cell> Walk<'a, C> {
    /// Column blocks to a strip: few enough that it stays in the first-level cache.
    const STRIP_BLOCKS: usize = 32 / size_of::<C>();

    fn in_own_order(items: usize, arrange: impl Fn(Vec<u32>) -> Box<dyn Tiles<C> + 'a>) -> Self {
        let cover = Cover::Triangle { items };
        Self { tiles: arrange(cover.laid_out(&Vec::from_iter(0..items as u32))).into(), cover }
    }

    pub fn pairs(&self) -> usize {
        self.cover.pairs()
    }

    /// Calls `visit(i, j, distances from i to j, j + 1, …)` over a block of rows.
    #[inline(always)]
    pub fn visit(
        &self,
        row_block: usize,
        strip: &mut Strip<C>,
        mut visit: impl FnMut(usize, usize, &mut [C]),
    ) {
        let all = self.cover.column_blocks(row_block);
        for first in all.clone().step_by(Self::STRIP_BLOCKS) {
            let blocks = first..all.end.min(first + Self::STRIP_BLOCKS);
            strip.fill(&*self.tiles, row_block, blocks.clone());
            for (i, run) in self.cover.runs(row_block, blocks) {
                visit(
                    i,
                    run.start,
                    &mut strip.row(i % BLOCK)[run.start - first * BLOCK..][..run.len()],
                );
            }
        }
    }

    /// Gives every distance to `visit` once, in no fixed order, and returns each worker's state.
    pub fn tally<State: Send>(
        &self,
        run: &Run,
        init: impl Fn() -> State + Sync,
        visit: impl Fn(&mut State, &[C]) + Sync,
    ) -> Result<Vec<State>> {
        let workers = run.for_each(
            self.cover.row_blocks(),
            self.pairs(),
            || (Strip::default(), init()),
            |(strip, state), block| self.visit(block, strip, |_, _, values| visit(state, values)),
        )?;
        Ok(workers.into_iter().map(|(_, state)| state).collect())
    }
}
