//! Distances that the caller already has.

use fearless_simd::Level;

use super::{BLOCK, Pairs, TileMut, Tiles, Values, pair_count, row_start};
use crate::Result;
use crate::error::require;

/// A square or condensed matrix, of which only the upper triangle is read.
pub struct Matrix<'a, V> {
    values: &'a [V],
    /// The pair `i < j` is at `row_bases[i] + j - 1`.
    row_bases: Vec<usize>,
}

impl<'a, V: Copy + Into<f64> + Sync> Matrix<'a, V> {
    pub fn new(values: &'a [V], items: usize) -> Result<Self> {
        let square = values.len() == items * items;
        require(
            items > 1 && (square || values.len() == pair_count(items)),
            "The matrix has the wrong size.",
        )?;
        let base = |i| if square { i * items + 1 } else { row_start(items, i) - i };
        Ok(Self { values, row_bases: (0..items).map(base).collect() })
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
        Box::new(Arranged { matrix: self, order })
    }
}

struct Arranged<'a, V> {
    matrix: &'a Matrix<'a, V>,
    order: Vec<u32>,
}

impl<V: Copy + Into<f64> + Sync> Tiles for Arranged<'_, V> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut) {
        let Matrix { values, row_bases } = self.matrix;
        let [rows, columns] = [row_block, column_block].map(|b| &self.order[b * BLOCK..][..BLOCK]);
        for (row, &i) in rows.iter().enumerate() {
            for (value, &j) in out.row(row).iter_mut().zip(columns) {
                let (low, high) = (i.min(j) as usize, i.max(j) as usize);
                *value = if i == j { 0.0 } else { values[row_bases[low] + high - 1].into() };
            }
        }
    }
}
