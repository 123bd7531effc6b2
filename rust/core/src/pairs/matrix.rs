//! Distances that are already in memory.

use std::borrow::Cow;

use fearless_simd::Level;

use super::{BLOCK, Pairs, TileMut, Tiles, Values, pair_count, ranking, row_start};
use crate::error::require;
use crate::{Result, Run};

/// A square or condensed matrix, of which only the upper triangle is read.
pub struct Matrix<'a, V: Clone> {
    values: Cow<'a, [V]>,
    /// The pair `i < j` is at `row_bases[i] + j - 1`.
    row_bases: Vec<usize>,
}

impl<'a, V: Copy + Into<f64> + Sync> Matrix<'a, V> {
    pub fn new(values: impl Into<Cow<'a, [V]>>, items: usize) -> Result<Self> {
        let values = values.into();
        let square = values.len() == items * items;
        require(
            items > 1 && (square || values.len() == pair_count(items)),
            "The matrix has the wrong size.",
        )?;
        let base = |i| if square { i * items + 1 } else { row_start(items, i) - i };
        Ok(Self { values, row_bases: (0..items).map(base).collect() })
    }

    /// The distances from `i` to the items after it.
    pub(super) fn row(&self, i: usize) -> &[V] {
        &self.values[self.row_bases[i] + i..][..self.row_bases.len() - i - 1]
    }
}

impl<V: Copy + Into<f64> + Sync> Pairs for Matrix<'_, V> {
    fn items(&self) -> usize {
        self.row_bases.len()
    }

    fn values(&self) -> Values {
        Values::Arbitrary
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, _: Level) -> Box<dyn Tiles + 'a> {
        Box::new(Arranged { values: &self.values, row_bases: &self.row_bases, order })
    }

    fn exact_ranks(&self, run: &Run) -> Option<Result<Matrix<'static, u32>>> {
        Some(ranking::doubled_ranks(self, run).and_then(|ranks| Matrix::new(ranks, self.items())))
    }
}

struct Arranged<'a, V> {
    values: &'a [V],
    row_bases: &'a [usize],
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
        }
    }
}
