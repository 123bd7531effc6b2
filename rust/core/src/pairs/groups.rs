//! Whether two items are in one group.

use fearless_simd::{Level, dispatch};

use super::{BLOCK, Pairs, TileMut, Tiles, Values};
use crate::Result;
use crate::error::require;

/// A pair within a group has that group's weight, and any other has 0.
pub struct Groups<'a> {
    labels: &'a [u32],
    weights: &'a [f64],
}

impl<'a> Groups<'a> {
    pub fn new(labels: &'a [u32], weights: &'a [f64]) -> Result<Self> {
        let known = labels.iter().all(|&label| (label as usize) < weights.len());
        require(known && weights.iter().all(|w| w.is_finite()), "A group has no weight.")?;
        Ok(Self { labels, weights })
    }
}

impl Pairs for Groups<'_> {
    fn items(&self) -> usize {
        self.labels.len()
    }

    fn values(&self) -> Values {
        if self.weights.iter().all(|&weight| weight == 1.0) {
            Values::Discrete { max: 1.0, per_unit: 1.0 }
        } else {
            Values::Arbitrary
        }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, level: Level) -> Box<dyn Tiles + 'a> {
        let labels = order.iter().map(|&item| self.labels[item as usize]).collect();
        Box::new(Arranged { labels, weights: self.weights, level })
    }
}

struct Arranged<'a> {
    labels: Vec<u32>,
    weights: &'a [f64],
    level: Level,
}

impl Arranged<'_> {
    #[inline(always)]
    fn tile(&self, blocks: [usize; 2], mut out: TileMut) {
        let [rows, columns] = blocks.map(|block| &self.labels[block * BLOCK..][..BLOCK]);
        for (row, &own) in rows.iter().enumerate() {
            let weight = self.weights[own as usize];
            for (value, &other) in out.row(row).iter_mut().zip(columns) {
                *value = if other == own { weight } else { 0.0 };
            }
        }
    }
}

impl Tiles for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        dispatch!(self.level, _ => self.tile([row_block, column_block], out));
    }
}
