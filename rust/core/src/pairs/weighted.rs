//! Edit distance with a cost for each substitution, one column word in each float32 lane.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::words::Words;
use super::{BLOCK, Pairs, TileMut, Tiles, Values};
use crate::Result;
use crate::error::require;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([[f32; 16]; 2]);

impl Lanes {
    #[inline(always)]
    fn at(&mut self, lane: usize) -> &mut f32 {
        &mut self.0[lane / 16][lane % 16]
    }
}

#[derive(Default)]
pub struct Scratch {
    /// For each symbol in use, its cost against each position of the column words.
    profiles: Vec<Lanes>,
    /// Where each symbol's profile starts.
    starts: Vec<Option<usize>>,
    distances: Vec<Lanes>,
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

    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, rows: &[u32], columns: &[u32], mut out: TileMut) {
        let columns: [&[u32]; BLOCK] = from_fn(|lane| self.words.get(columns[lane]));
        let longest = columns.iter().map(|word| word.len()).max().unwrap_or(0);
        let Scratch { profiles, starts, distances } = &mut out.scratch.weighted;
        profiles.clear();
        starts.clear();
        starts.resize(self.size, None);
        for &symbol in [self.gap()].iter().chain(rows.iter().flat_map(|&item| self.words.get(item)))
        {
            starts[symbol as usize].get_or_insert_with(|| {
                let (start, costs) = (profiles.len(), self.costs_of(symbol));
                profiles.resize(start + longest, Lanes::default());
                for (lane, word) in columns.iter().enumerate() {
                    for (lanes, &other) in profiles[start..].iter_mut().zip(*word) {
                        *lanes.at(lane) = costs[other as usize];
                    }
                }
                start
            });
        }
        let insertions = &profiles[..longest];
        let load = |lanes: &Lanes| {
            [f32x16::load_array_ref(simd, &lanes.0[0]), f32x16::load_array_ref(simd, &lanes.0[1])]
        };
        let mut results = [[0.0; BLOCK]; BLOCK];
        for (&item, results) in rows.iter().zip(&mut results) {
            distances.clear();
            distances.push(Lanes::default());
            for insertion in insertions {
                let (last, cost) = (load(&distances[distances.len() - 1]), load(insertion));
                distances
                    .push(Lanes([(last[0] + cost[0]).to_array(), (last[1] + cost[1]).to_array()]));
            }
            for &symbol in self.words.get(item) {
                let deletion = self.costs_of(symbol)[self.gap() as usize];
                let substitutions = &profiles[starts[symbol as usize].unwrap_or(0)..];
                let mut diagonal = load(&distances[0]);
                let mut left = [diagonal[0] + deletion, diagonal[1] + deletion];
                distances[0] = Lanes([left[0].to_array(), left[1].to_array()]);
                for ((cell, substitution), insertion) in
                    distances[1..].iter_mut().zip(substitutions).zip(insertions)
                {
                    let (above, substitution, insertion) =
                        (load(cell), load(substitution), load(insertion));
                    for half in 0..2 {
                        let direct =
                            (diagonal[half] + substitution[half]).min(above[half] + deletion);
                        left[half] = direct.min(left[half] + insertion[half]);
                        left[half].store_array(&mut cell.0[half]);
                    }
                    diagonal = above;
                }
            }
            for (lane, (result, word)) in results.iter_mut().zip(&columns).enumerate() {
                *result = *distances[word.len()].at(lane);
            }
        }
        let denominator = self.denominator.unwrap_or(1.0);
        for (row, results) in results.iter().enumerate() {
            out.row(row)
                .iter_mut()
                .zip(results)
                .for_each(|(value, &sum)| *value = f64::from(sum) / denominator);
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
