//! Distances that are already in memory.

use std::borrow::Cow;

use fearless_simd::Level;

use super::{
    BLOCK, Cover, Kept, Pairs, TILE, TileMut, Tiles, Values, pair_count, ranking, row_start,
};
use crate::error::require;
use crate::{Result, Run};

/// A smaller matrix stays in cache, and so is quick to read in any order.
const LEAST_GATHERED_BYTES: usize = 1 << 24;

/// A square or condensed matrix, of which only the upper triangle need be right.
pub struct Matrix<'a, V: Clone> {
    values: Cow<'a, [V]>,
    /// The pair `i < j` is at `row_bases[i] + j - 1`.
    row_bases: Vec<usize>,
    is_squared: bool,
    is_symmetric: bool,
}

impl<'a, V: Copy + Into<f64> + Send + Sync> Matrix<'a, V> {
    pub fn new(values: impl Into<Cow<'a, [V]>>, items: usize) -> Result<Self> {
        let values = values.into();
        let square = values.len() == items * items;
        require(
            items > 1 && (square || values.len() == pair_count(items)),
            "The matrix has the wrong size.",
        )?;
        let base = |i| if square { i * items + 1 } else { row_start(items, i) - i };
        Ok(Self {
            values,
            row_bases: (0..items).map(base).collect(),
            is_squared: false,
            is_symmetric: false,
        })
    }

    /// `is_squared` gives the square of each distance. `is_symmetric` says that both triangles
    /// are there, and equal to the bit.
    pub fn with(self, is_squared: bool, is_symmetric: bool) -> Self {
        let is_symmetric = is_symmetric && self.values.len() == self.items() * self.items();
        Self { is_squared, is_symmetric, ..self }
    }

    /// The distances from `i` to the items after it.
    pub(super) fn row(&self, i: usize) -> &[V] {
        &self.values[self.row_bases[i] + i..][..self.row_bases.len() - i - 1]
    }
}

impl<V: Copy + Into<f64> + Send + Sync> Pairs for Matrix<'_, V> {
    fn items(&self) -> usize {
        self.row_bases.len()
    }

    fn values(&self) -> Values {
        Values::Arbitrary
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, _: Level) -> Box<dyn Tiles + 'a> {
        Box::new(Arranged {
            values: &self.values,
            row_bases: &self.row_bases,
            is_squared: self.is_squared,
            order,
        })
    }

    /// In a random order each value would cost a cache miss. A whole row costs few.
    fn gathered(
        &self,
        order: &[u32],
        cover: Cover,
        run: &Run,
    ) -> Result<Option<Box<dyn Tiles + '_>>> {
        let is_wanted = self.is_symmetric && size_of_val(&*self.values) >= LEAST_GATHERED_BYTES;
        let mut kept =
            Kept::new(self.arrange(order.to_vec(), true, run.level), cover, is_wanted, run);
        if !kept.has_memory() {
            return Ok(None);
        }
        let items = self.items();
        run.for_each(kept.parts().1, cover.pairs(), Vec::new, |row, (block, tiles)| {
            let columns = &order[cover.column_blocks(block).start * BLOCK..];
            for place in cover.rows(block) {
                row.clear();
                row.extend_from_slice(&self.values[order[place] as usize * items..][..items]);
                for (tile, items) in tiles.chunks_mut(TILE).zip(columns.chunks(BLOCK)) {
                    for (slot, &item) in tile[place % BLOCK * BLOCK..].iter_mut().zip(items) {
                        let value: f64 = row[item as usize].into();
                        *slot = if self.is_squared { value * value } else { value };
                    }
                }
            }
        })?;
        Ok(Some(Box::new(kept)))
    }

    fn exact_ranks(&self, run: &Run) -> Option<Result<Matrix<'static, u32>>> {
        Some(ranking::doubled_ranks(self, run).and_then(|ranks| Matrix::new(ranks, self.items())))
    }
}

struct Arranged<'a, V> {
    values: &'a [V],
    row_bases: &'a [usize],
    is_squared: bool,
    order: Vec<u32>,
}

impl<V: Copy + Into<f64> + Sync> Tiles for Arranged<'_, V> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut) {
        let [rows, columns] = [row_block, column_block].map(|b| &self.order[b * BLOCK..][..BLOCK]);
        // Places first and values after, so that many cache misses are under way at once.
        let mut places = [[0; BLOCK]; BLOCK];
        for (places, &i) in places.iter_mut().zip(rows) {
            for (place, &j) in places.iter_mut().zip(columns) {
                *place = (self.row_bases[i.min(j) as usize] + i.max(j) as usize)
                    .saturating_sub(1)
                    .min(self.values.len() - 1);
            }
        }
        for (row, places) in places.iter().enumerate() {
            for (value, &place) in out.row(row).iter_mut().zip(places) {
                *value = self.values[place].into();
            }
            if self.is_squared {
                out.row(row).iter_mut().for_each(|value| *value *= *value);
            }
        }
    }
}
