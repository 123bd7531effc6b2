//! Sets of pairs that meet each pair at most once, by the items' places in some order.

use std::ops::Range;

use super::{BLOCK, cycled, pair_count};

#[derive(Clone, Copy)]
pub enum Cover {
    /// Every `i < j`.
    Triangle { items: usize },
    /// Each place with the next `diagonals` round a circle. At most half of the items are that many.
    Ribbon { items: usize, diagonals: usize },
}

impl Cover {
    pub fn items(self) -> usize {
        let (Self::Triangle { items } | Self::Ribbon { items, .. }) = self;
        items
    }

    pub fn pairs(self) -> usize {
        match self {
            Self::Triangle { items } => pair_count(items),
            Self::Ribbon { items, diagonals } => pair_count(items).min(items * diagonals),
        }
    }

    /// `order` continued over every place that a partner, or a tile, can reach.
    pub fn laid_out(self, order: &[u32]) -> Vec<u32> {
        match self {
            Self::Triangle { items } => cycled(order, 0, items),
            Self::Ribbon { items, diagonals } => cycled(order, 0, items + diagonals + 3 * BLOCK),
        }
    }

    #[inline(always)]
    pub fn partners(self, place: usize) -> Range<usize> {
        match self {
            Self::Triangle { items } => place + 1..items,
            Self::Ribbon { items, diagonals } => {
                // Opposite places meet twice, and count from the first of them.
                let repeats = 2 * diagonals == items && 2 * place >= items;
                place + 1..place + 1 + diagonals - usize::from(repeats)
            }
        }
    }

    pub fn row_blocks(self) -> Range<usize> {
        0..self.items().div_ceil(BLOCK)
    }

    pub fn rows(self, row_block: usize) -> Range<usize> {
        row_block * BLOCK..self.items().min((row_block + 1) * BLOCK)
    }

    pub fn column_blocks(self, row_block: usize) -> Range<usize> {
        row_block..self.partners(self.rows(row_block).end - 1).end.div_ceil(BLOCK)
    }

    /// Each place in a block of rows that has partners in these blocks, and those partners.
    #[inline(always)]
    pub fn runs(
        self,
        row_block: usize,
        column_blocks: Range<usize>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (start, end) = (column_blocks.start * BLOCK, column_blocks.end * BLOCK);
        let within = move |all: Range<usize>| all.start.max(start)..all.end.min(end);
        let runs = self.rows(row_block).map(move |place| (place, within(self.partners(place))));
        runs.filter(|(_, run)| !run.is_empty())
    }
}
