//! Edit distance with a cost for each edit.

use fearless_simd::{Level, dispatch, prelude::*};

use super::cost_lanes::{Lanes, Profile, by_length};
use super::{BLOCK, Pairs, TileMut, Tiles, Values, Words};
use crate::Result;
use crate::error::require;

#[derive(Default)]
pub struct Scratch {
    profile: Profile,
    rows: Vec<Lanes>,
}

pub struct Weighted<'a> {
    pub(super) words: Words<'a>,
    /// Square and symmetric. The last symbol is the gap, for insertions and deletions.
    costs: &'a [f32],
    pub(super) size: usize,
    /// When given, the costs are whole numbers of this fraction, and so add up without rounding.
    denominator: Option<f64>,
}

impl<'a> Weighted<'a> {
    pub fn new(words: Words<'a>, costs: &'a [f32], denominator: Option<f64>) -> Result<Self> {
        let size = costs.len().isqrt();
        require(
            size * size == costs.len() && size > words.alphabet,
            "The costs do not cover the alphabet.",
        )?;
        require(
            costs.iter().all(|cost| (0.0..f32::MAX).contains(cost)),
            "A cost is negative or not finite.",
        )?;
        Ok(Self { words, costs, size, denominator })
    }

    pub(super) fn costs_of(&self, symbol: u32) -> &[f32] {
        &self.costs[symbol as usize * self.size..][..self.size]
    }

    pub(super) fn gap(&self) -> u32 {
        self.size as u32 - 1
    }

    pub(super) fn deletion(&self, symbol: u32) -> f32 {
        self.costs_of(symbol)[self.gap() as usize]
    }

    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, rows: &[u32], columns: &[u32], mut out: TileMut) {
        let Scratch { profile, rows: two_rows } = &mut out.scratch.weighted;
        let mut sums = [[0.0; BLOCK]; BLOCK];
        for columns in by_length(self, columns) {
            profile.fill(self, rows, &columns);
            two_rows.resize(2 * (profile.longest + 1), Lanes::default());
            let (mut above, mut row) = two_rows.split_at_mut(profile.longest + 1);
            for (&item, sums) in rows.iter().zip(&mut sums) {
                profile.first_row(simd, row);
                for &symbol in self.words.get(item) {
                    (above, row) = (row, above);
                    profile.next_row(simd, symbol, self.deletion(symbol), above, row);
                }
                for (lane, &(word, column)) in columns.iter().enumerate() {
                    sums[column] = row[word.len()].0[lane];
                }
            }
        }
        let denominator = self.denominator.unwrap_or(1.0);
        for (row, sums) in sums.iter().enumerate() {
            for (value, &sum) in out.row(row).iter_mut().zip(sums) {
                *value = f64::from(sum) / denominator;
            }
        }
    }
}

impl Pairs for Weighted<'_> {
    fn items(&self) -> usize {
        self.words.count()
    }

    fn values(&self) -> Values {
        // No alignment costs more than deleting one word and inserting the other.
        let dearest_gap = self.costs_of(self.gap()).iter().copied().fold(0.0, f32::max);
        let most = 2.0 * self.words.longest as f64 * f64::from(dearest_gap) + 1.0;
        match self.denominator {
            Some(parts) if most < 1e6 => {
                Values::Discrete { max: most / parts, per_unit: 2.0 * parts }
            }
            _ => Values::Arbitrary,
        }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, level: Level) -> Box<dyn Tiles + 'a> {
        Box::new(Arranged { source: self, order, level })
    }
}

struct Arranged<'a> {
    source: &'a Weighted<'a>,
    order: Vec<u32>,
    level: Level,
}

impl Tiles for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        let [rows, columns] = [row_block, column_block].map(|b| &self.order[b * BLOCK..][..BLOCK]);
        dispatch!(self.level, simd => self.source.tile(simd, rows, columns, out));
    }
}
