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

/// What shows whether a square matrix is fit to use.
#[derive(Default)]
pub struct Inspection {
    pub largest: f64,
    /// The largest difference from a mirrored cell, infinite if either is not finite.
    pub asymmetry: f64,
    /// The row that has it.
    pub row: usize,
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

pub fn inspect<V: Copy + Into<f64> + Sync>(
    square: &[V],
    items: usize,
    run: &Run,
) -> Result<Inspection> {
    require(square.len() == items * items, "The matrix is not square.")?;
    let of_rows = |(): &mut (), top: usize| {
        let rows = top..items.min(top + BLOCK);
        let (mut largest, mut gaps) = ([0.0; BLOCK], [0.0; BLOCK]);
        for j in top..items {
            let mirrored = &square[j * items..][rows.clone()];
            for (((i, &below), gap), largest) in
                rows.clone().zip(mirrored).zip(&mut gaps).zip(&mut largest)
            {
                let (above, below): (f64, f64) = (square[i * items + j].into(), below.into());
                let difference = (above - below).abs();
                // Written so that a NaN counts as infinite, and without a branch.
                let difference =
                    if difference < f64::INFINITY { difference } else { f64::INFINITY };
                *gap = if difference > *gap { difference } else { *gap };
                *largest = if above.abs() > *largest { above.abs() } else { *largest };
            }
        }
        (top, largest, gaps)
    };
    let mut whole = Inspection::default();
    run.fold(
        (0..items).step_by(BLOCK),
        square.len() / 4,
        || (),
        of_rows,
        |(top, largest, gaps)| {
            whole.largest = largest.into_iter().fold(whole.largest, f64::max);
            for (row, gap) in (top..).zip(gaps) {
                if gap > whole.asymmetry {
                    (whole.asymmetry, whole.row) = (gap, row);
                }
            }
        },
    )?;
    Ok(whole)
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
