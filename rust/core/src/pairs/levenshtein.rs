//! Myers' (1999) bit-parallel edit distance, with one column word in each 16-bit lane.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::{BLOCK, Cell, Grid, OnGrid, Pairs, TileMut, Tiles, Values, Words};
use crate::simd::is_wide;

/// Segments of a column word that one lane holds. Longer words take several passes.
const LIMB: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([u16; BLOCK]);

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::load_array_ref(simd, &self.0)
    }
}

#[derive(Default)]
pub struct Scratch {
    /// For each symbol, where it occurs in each column word. All zero between uses.
    matches: Vec<Lanes>,
    /// The horizontal differences (+1, −1) that one limb hands to the next.
    carries: Vec<[Lanes; 2]>,
}

pub struct Levenshtein<'a> {
    pub words: Words<'a>,
    /// Whether a distance is divided by the longer word's length.
    pub normalized: bool,
}

impl Pairs for Levenshtein<'_> {
    fn items(&self) -> usize {
        self.words.count()
    }

    fn values(&self) -> Values {
        let longest = self.words.longest as f64;
        match (self.normalized, self.words.longest) {
            (false, _) => Values::Discrete { max: longest, per_unit: 1.0 },
            // Two fractions with denominators up to L differ by more than 1 / L².
            (true, 0..=512) => Values::Discrete { max: 1.0, per_unit: longest * longest + 1.0 },
            (true, _) => Values::Continuous { max: 1.0 },
        }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, level: Level) -> Box<dyn Tiles + 'a> {
        Box::new(Arranged::new(self, &order, level))
    }

    fn arrange_codes<'a>(
        &'a self,
        order: Vec<u32>,
        grid: Grid,
        level: Level,
    ) -> Box<dyn Tiles<u16> + 'a> {
        let edits = Box::new(Arranged::new(self, &order, level));
        if self.normalized {
            Box::new(OnGrid { distances: edits, per_unit: grid.per_unit })
        } else {
            edits
        }
    }
}

/// Sixteen positions of a block's words.
struct Limb {
    /// The limb's part of `Arranged::matches`.
    matches: Range<usize>,
    /// The positions that each word fills.
    used: Lanes,
}

struct Block<'a> {
    /// Each word with its row, shortest first, so that neighbours take about as many steps.
    words: [(&'a [u32], usize); BLOCK],
    lengths: Lanes,
    limbs: Range<usize>,
}

struct Arranged<'a> {
    source: &'a Levenshtein<'a>,
    blocks: Vec<Block<'a>>,
    limbs: Vec<Limb>,
    /// The symbols that occur in each limb, and where. A large alphabet costs no more than a small.
    symbols: Vec<u32>,
    matches: Vec<Lanes>,
    level: Level,
}

impl<'a> Arranged<'a> {
    fn new(source: &'a Levenshtein, order: &[u32], level: Level) -> Self {
        let (mut limbs, mut symbols) = (Vec::new(), Vec::new());
        let mut matches: Vec<Lanes> = Vec::with_capacity(order.len());
        let mut latest_match = vec![usize::MAX; source.words.alphabet];
        let prepare = |items: &[u32; BLOCK]| {
            let words = items.map(|item| source.words.get(item));
            let mut keys: [u32; BLOCK] = from_fn(|lane| (words[lane].len() * BLOCK + lane) as u32);
            keys.sort_unstable();
            let first_limb = limbs.len();
            for start in (0..keys[BLOCK - 1] as usize / BLOCK).step_by(LIMB) {
                let (first_match, mut used) = (matches.len(), Lanes::default());
                for (lane, word) in words.iter().enumerate() {
                    let part = &word[word.len().min(start)..word.len().min(start + LIMB)];
                    used.0[lane] = ((1u32 << part.len()) - 1) as u16;
                    for (position, &symbol) in part.iter().enumerate() {
                        let slot = &mut latest_match[symbol as usize];
                        if !(first_match..matches.len()).contains(slot) {
                            *slot = matches.len();
                            matches.push(Lanes::default());
                            symbols.push(symbol);
                        }
                        matches[*slot].0[lane] |= 1 << position;
                    }
                }
                limbs.push(Limb { matches: first_match..matches.len(), used });
            }
            Block {
                words: keys.map(|key| (words[key as usize % BLOCK], key as usize % BLOCK)),
                lengths: Lanes(words.map(|word| word.len() as u16)),
                limbs: first_limb..limbs.len(),
            }
        };
        let blocks = order.as_chunks().0.iter().map(prepare).collect();
        Self { source, blocks, limbs, symbols, matches, level }
    }

    /// `ROWS` words advance together, which hides the latency of each one's chain of steps.
    #[inline(always)]
    fn tile<S: Simd, C: Cell + From<u16>, const ROWS: usize>(
        &self,
        simd: S,
        rows: &Block,
        columns: &Block,
        out: &mut TileMut<C>,
    ) {
        let Scratch { matches, carries } = &mut out.scratch.unit;
        if matches.len() < self.source.words.alphabet {
            matches.resize(self.source.words.alphabet, Lanes::default());
        }
        let (matches, limbs) = (&mut matches[..], &self.limbs[columns.limbs.clone()]);
        let edge = (u16x32::splat(simd, 1), u16x32::splat(simd, 0));
        let pitch = rows.words[BLOCK - 1].0.len();
        if limbs.len() > 1 {
            carries.clear();
            carries.resize(BLOCK * pitch, [Lanes([1; BLOCK]), Lanes::default()]);
        }
        let mut changes = [edge.1; BLOCK];
        for limb in limbs {
            let symbols = &self.symbols[limb.matches.clone()];
            for (&symbol, &lanes) in symbols.iter().zip(&self.matches[limb.matches.clone()]) {
                matches[symbol as usize] = lanes;
            }
            let used = limb.used.load(simd);
            for group in rows.words.as_chunks::<ROWS>().0 {
                let ends = if limbs.len() == 1 {
                    advance_together(
                        simd,
                        group,
                        #[inline(always)]
                        |column, symbol, _, _| {
                            column.advance(matches[symbol].load(simd), edge.0, edge.1);
                        },
                    )
                } else {
                    advance_together(
                        simd,
                        group,
                        #[inline(always)]
                        |column, symbol, row, position| {
                            let [plus, minus] = &mut carries[row * pitch + position];
                            let across = column.advance(
                                matches[symbol].load(simd),
                                plus.load(simd),
                                minus.load(simd),
                            );
                            (plus.0, minus.0) =
                                ((across.0 >> 15).to_array(), (across.1 >> 15).to_array());
                        },
                    )
                };
                for (end, (_, row)) in ends.iter().zip(group) {
                    changes[*row] +=
                        (end.plus & used).count_ones() - (end.minus & used).count_ones();
                }
            }
            symbols.iter().for_each(|&symbol| matches[symbol as usize] = Lanes::default());
        }
        for (row, (&change, &length)) in changes.iter().zip(&rows.lengths.0).enumerate() {
            for (value, edits) in out.row(row).iter_mut().zip((change + length).to_array()) {
                *value = edits.into();
            }
        }
    }

    fn edits<C: Cell + From<u16>>(
        &self,
        row_block: usize,
        column_block: usize,
        out: &mut TileMut<C>,
    ) {
        let (rows, columns) = (&self.blocks[row_block], &self.blocks[column_block]);
        dispatch!(self.level, simd => if is_wide(simd) {
            self.tile::<_, _, 4>(simd, rows, columns, out)
        } else {
            self.tile::<_, _, 2>(simd, rows, columns, out)
        });
    }
}

impl Tiles<u16> for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut<u16>) {
        self.edits(row_block, column_block, &mut out);
    }
}

impl Tiles for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut) {
        self.edits(row_block, column_block, &mut out);
        if self.source.normalized {
            let [rows, columns] = [row_block, column_block].map(|at| &self.blocks[at].lengths.0);
            for (row, &length) in rows.iter().enumerate() {
                for (value, &other) in out.row(row).iter_mut().zip(columns) {
                    *value /= f64::from(length.max(other).max(1));
                }
            }
        }
    }
}

/// Calls `step(column, symbol, row, position)` along each word. The first is the shortest.
#[inline(always)]
fn advance_together<S: Simd, const ROWS: usize>(
    simd: S,
    words: &[(&[u32], usize); ROWS],
    mut step: impl FnMut(&mut Column<S>, usize, usize, usize),
) -> [Column<S>; ROWS] {
    let mut columns = [Column::new(simd); ROWS];
    let shared = words[0].0.len();
    for position in 0..shared {
        for (column, &(word, row)) in columns.iter_mut().zip(words) {
            step(column, word[position] as usize, row, position);
        }
    }
    for (column, &(word, row)) in columns.iter_mut().zip(words).skip(1) {
        for (position, &symbol) in (shared..).zip(&word[shared..]) {
            step(column, symbol as usize, row, position);
        }
    }
    columns
}

/// One column of the dynamic program, as bit sets of its vertical differences.
#[derive(Clone, Copy)]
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
