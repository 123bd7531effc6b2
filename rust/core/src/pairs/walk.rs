//! Walks a source's distances over a cover.

use std::sync::Arc;

use fearless_simd::Level;

use super::{BLOCK, Cover, Pairs, Strip, Tiles};
use crate::{Result, Run};

pub struct Walk<'a> {
    pub tiles: Arc<dyn Tiles + 'a>,
    pub cover: Cover,
}

impl<'a> Walk<'a> {
    /// Column blocks to a strip: few enough that it stays in the first-level cache.
    const STRIP_BLOCKS: usize = 4;

    /// Every pair, with the items in their own order.
    pub fn whole(pairs: &'a dyn Pairs, precise: bool, level: Level) -> Self {
        let cover = Cover::Triangle { items: pairs.items() };
        let order = cover.laid_out(&Vec::from_iter(0..pairs.items() as u32));
        Self { tiles: pairs.arrange(order, precise, level).into(), cover }
    }

    pub fn pairs(&self) -> usize {
        self.cover.pairs()
    }

    /// Calls `visit(i, j, distances from i to j, j + 1, …)` over a block of rows.
    #[inline(always)]
    pub fn visit(
        &self,
        row_block: usize,
        strip: &mut Strip,
        mut visit: impl FnMut(usize, usize, &mut [f64]),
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
        visit: impl Fn(&mut State, &[f64]) + Sync,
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
