//! Myers' (1999) bit-parallel edit distance, with one column word in each 16-bit lane.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::{BLOCK, Pairs, TileMut, Tiles, Values};
use crate::Result;
use crate::error::require;

/// Segments of a column word that one lane holds. Longer words take several passes.
const LIMB: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([u16; BLOCK]);

#[derive(Default)]
pub struct Scratch {
    /// For each symbol, where it occurs in each column word. All zero between uses.
    matches: Vec<Lanes>,
    /// The horizontal differences (+1, −1) that one limb hands to the next.
    carries: Vec<[Lanes; 2]>,
}

pub struct Levenshtein<'a> {
    symbols: &'a [u32],
    offsets: &'a [u32],
    alphabet: usize,
    longest: usize,
    normalized: bool,
}

impl<'a> Levenshtein<'a> {
    /// Word `i` is `symbols[offsets[i]..offsets[i + 1]]`, and symbols are numbered densely.
    /// A `normalized` distance is divided by the longer word's length.
    pub fn new(symbols: &'a [u32], offsets: &'a [u32], normalized: bool) -> Result<Self> {
        let ends_right = offsets.last().is_some_and(|&end| end as usize == symbols.len());
        require(ends_right && offsets.is_sorted(), "The offsets do not divide the symbols.")?;
        let longest = offsets.windows(2).map(|w| (w[1] - w[0]) as usize).max().unwrap_or(0);
        require(longest <= usize::from(u16::MAX), "A form has over 65,535 segments.")?;
        let alphabet = symbols.iter().max().map_or(0, |&top| top as usize + 1);
        Ok(Self { symbols, offsets, alphabet, longest, normalized })
    }

    #[inline(always)]
    fn words(&self, items: &[u32]) -> [&'a [u32]; BLOCK] {
        std::array::from_fn(|lane| {
            let item = items[lane] as usize;
            &self.symbols[self.offsets[item] as usize..self.offsets[item + 1] as usize]
        })
    }

    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, rows: &[u32], columns: &[u32], mut out: TileMut) {
        let (rows, columns) = (self.words(rows), self.words(columns));
        let limbs = columns.iter().map(|word| word.len().div_ceil(LIMB)).max().unwrap_or(0);
        let Scratch { matches, carries } = &mut *out.scratch;
        if matches.len() < self.alphabet {
            matches.resize(self.alphabet, Lanes::default());
        }
        if limbs > 1 {
            carries.clear();
            carries.resize(
                rows.iter().map(|word| word.len()).sum(),
                [Lanes([1; BLOCK]), Lanes::default()],
            );
        }
        let mut distances = rows.map(|word| Lanes([word.len() as u16; BLOCK]));
        for limb in 0..limbs {
            let parts = columns
                .map(|word| &word[word.len().min(limb * LIMB)..word.len().min((limb + 1) * LIMB)]);
            for (lane, part) in parts.iter().enumerate() {
                for (position, &symbol) in part.iter().enumerate() {
                    matches[symbol as usize].0[lane] |= 1 << position;
                }
            }
            let used =
                u16x32::load_array(simd, parts.map(|part| ((1u32 << part.len()) - 1) as u16));
            let mut carries = carries.iter_mut();
            for (word, distance) in rows.iter().zip(&mut distances) {
                let mut column = Column::new(simd);
                let occurrences = word.iter().map(|&symbol| &matches[symbol as usize].0);
                if limbs == 1 {
                    for equal in occurrences {
                        column.advance(
                            u16x32::load_array_ref(simd, equal),
                            u16x32::splat(simd, 1),
                            u16x32::splat(simd, 0),
                        );
                    }
                } else {
                    for (equal, [plus, minus]) in occurrences.zip(&mut carries) {
                        let carried = column.advance(
                            u16x32::load_array_ref(simd, equal),
                            u16x32::load_array(simd, plus.0),
                            u16x32::load_array(simd, minus.0),
                        );
                        (plus.0, minus.0) =
                            ((carried.0 >> 15).to_array(), (carried.1 >> 15).to_array());
                    }
                }
                let change = (column.plus & used).count_ones() - (column.minus & used).count_ones();
                distance.0 = (u16x32::load_array(simd, distance.0) + change).to_array();
            }
            if self.alphabet <= 4 * BLOCK {
                matches[..self.alphabet].fill(Lanes::default());
            } else {
                for &symbol in parts.into_iter().flatten() {
                    matches[symbol as usize] = Lanes::default();
                }
            }
        }
        let lengths = columns.map(|word| word.len().max(1) as u16);
        for (row, distance) in distances.iter().enumerate() {
            let target = out.row(row);
            for (value, &edits) in target.iter_mut().zip(&distance.0) {
                *value = f64::from(edits);
            }
            if self.normalized {
                for (value, &length) in target.iter_mut().zip(&lengths) {
                    *value /= f64::from(length.max(rows[row].len() as u16));
                }
            }
        }
    }
}

/// One column of the dynamic program, as bit sets of its vertical differences.
struct Column<S: Simd> {
    plus: u16x32<S>,
    minus: u16x32<S>,
}

impl<S: Simd> Column<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { plus: u16x32::splat(simd, u16::MAX), minus: u16x32::splat(simd, 0) }
    }

    /// Reads one symbol of the row word, and returns the horizontal differences.
    #[inline(always)]
    fn advance(
        &mut self,
        equal: u16x32<S>,
        plus_in: u16x32<S>,
        minus_in: u16x32<S>,
    ) -> (u16x32<S>, u16x32<S>) {
        let start = equal | minus_in;
        let same = (((start & self.plus) + self.plus) ^ self.plus) | start | self.minus;
        let across = (self.minus | !(same | self.plus), same & self.plus);
        let (plus, minus) = ((across.0 + across.0) | plus_in, (across.1 + across.1) | minus_in);
        (self.plus, self.minus) = (minus | !(same | plus), plus & same);
        across
    }
}

impl Pairs for Levenshtein<'_> {
    fn items(&self) -> usize {
        self.offsets.len() - 1
    }

    fn values(&self) -> Values {
        let longest = self.longest as f64;
        match (self.normalized, self.longest) {
            (false, _) => Values::Discrete { max: longest, per_unit: 1.0 },
            // Two fractions with denominators up to L differ by more than 1 / L².
            (true, 0..=512) => Values::Discrete { max: 1.0, per_unit: longest * longest + 1.0 },
            (true, _) => Values::Continuous { max: 1.0 },
        }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, level: Level) -> Box<dyn Tiles + 'a> {
        Box::new(Arranged { words: self, order, level })
    }
}

struct Arranged<'a> {
    words: &'a Levenshtein<'a>,
    order: Vec<u32>,
    level: Level,
}

impl Tiles for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        let [rows, columns] = [row_block, column_block].map(|b| &self.order[b * BLOCK..][..BLOCK]);
        dispatch!(self.level, simd => self.words.tile(simd, rows, columns, out));
    }
}
