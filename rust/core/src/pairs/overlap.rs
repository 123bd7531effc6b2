//! The weight of the sequences that two words share.

use fearless_simd::{Level, dispatch};

use super::{BLOCK, Cell, Grid, Pairs, TileMut, Tiles, Values, Words};
use crate::Result;
use crate::error::require;

/// A pair's value is the summed weight of its shared sequences, less both words' `centres`. It is
/// zero if they share a stem. One constant is added to all, to make them positive.
pub struct Overlap<'a> {
    sequences: Words<'a>,
    weights: &'a [f32],
    stems: Words<'a>,
    centres: &'a [f32],
    zero: f32,
    max: f32,
}

impl<'a> Overlap<'a> {
    pub fn new(
        sequences: Words<'a>,
        weights: &'a [f32],
        stems: Words<'a>,
        centres: &'a [f32],
    ) -> Result<Self> {
        let fits = sequences.alphabet <= weights.len()
            && [stems.count(), centres.len()] == [sequences.count(); 2];
        require(fits, "The sequences, weights, stems and centres differ in number.")?;
        let own = |word| sequences.get(word).iter().map(|&at| weights[at as usize]).sum::<f32>();
        let heaviest = (0..sequences.count() as u32).map(own).fold(0.0, f32::max);
        let zero = 2.0 * centres.iter().fold(0.0, |most: f32, centre| most.max(centre.abs()));
        // The margin keeps rounding off the top of the range, and the range from being empty.
        let max = 1.001 * (heaviest + 2.0 * zero) + f32::EPSILON;
        Ok(Self { sequences, weights, stems, centres, zero, max })
    }

    fn arranged(&self, order: &[u32], per_unit: f32, level: Level) -> Arranged<'_> {
        let (mut sequences, mut stems) = (Holders::default(), Holders::default());
        let mut masks = vec![0; self.sequences.alphabet.max(self.stems.alphabet)];
        for items in order.chunks(BLOCK) {
            sequences.add_block(&self.sequences, items, &mut masks);
            stems.add_block(&self.stems, items, &mut masks);
        }
        let centres = order.iter().map(|&item| self.centres[item as usize]).collect();
        Arranged { source: self, sequences, stems, centres, per_unit, level }
    }
}

impl Pairs for Overlap<'_> {
    fn items(&self) -> usize {
        self.centres.len()
    }

    fn values(&self) -> Values {
        Values::Continuous { max: self.max.into() }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, level: Level) -> Box<dyn Tiles + 'a> {
        Box::new(self.arranged(&order, 1.0, level))
    }

    fn arrange_codes<'a>(
        &'a self,
        order: Vec<u32>,
        grid: Grid,
        level: Level,
    ) -> Box<dyn Tiles<u16> + 'a> {
        Box::new(self.arranged(&order, grid.per_unit as f32, level))
    }
}

#[derive(Default)]
pub struct Scratch {
    /// For each sequence, the columns that have it. All zero between uses.
    columns: Vec<u32>,
    shared: Vec<[u32; 3]>,
}

/// For each block: the sequences that its words have, in rising order, each with a bit a word.
#[derive(Default)]
struct Holders {
    entries: Vec<[u32; 2]>,
    ends: Vec<usize>,
}

impl Holders {
    fn add_block(&mut self, words: &Words, items: &[u32], masks: &mut [u32]) {
        let mut present = vec![0u64; words.alphabet.div_ceil(64)];
        for (lane, &item) in items.iter().enumerate() {
            for &sequence in words.get(item) {
                masks[sequence as usize] |= 1 << lane;
                present[sequence as usize / 64] |= 1 << (sequence % 64);
            }
        }
        for (group, &bits) in present.iter().enumerate() {
            let sequences = set_bits(bits).map(|bit| 64 * group + bit);
            self.entries.extend(sequences.map(|at| [at as u32, std::mem::take(&mut masks[at])]));
        }
        self.ends.push(self.entries.len());
    }

    #[inline(always)]
    fn of(&self, block: usize) -> &[[u32; 2]] {
        &self.entries[block.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[block]]
    }

    /// Each sequence that both blocks have, with its rows and its columns.
    #[inline(always)]
    fn shared<'s>(&self, blocks: [usize; 2], scratch: &'s mut Scratch) -> &'s [[u32; 3]] {
        let ([rows, columns], mut count) = (blocks.map(|block| self.of(block)), 0);
        scratch.shared.resize(scratch.shared.len().max(rows.len()), [0; 3]);
        columns.iter().for_each(|&[at, mask]| scratch.columns[at as usize] = mask);
        for &[at, mask] in rows {
            let others = scratch.columns[at as usize];
            scratch.shared[count] = [at, mask, others];
            count += usize::from(others != 0);
        }
        columns.iter().for_each(|&[at, _]| scratch.columns[at as usize] = 0);
        &scratch.shared[..count]
    }
}

#[inline(always)]
fn set_bits(bits: u64) -> impl Iterator<Item = usize> {
    let first = (bits != 0).then_some(bits);
    std::iter::successors(first, |&bits| Some(bits & (bits - 1)).filter(|&rest| rest != 0))
        .map(|bits| bits.trailing_zeros() as usize)
}

struct Arranged<'a> {
    source: &'a Overlap<'a>,
    sequences: Holders,
    stems: Holders,
    centres: Vec<f32>,
    per_unit: f32,
    level: Level,
}

impl Arranged<'_> {
    #[inline(always)]
    fn tile<C: Cell>(&self, blocks: [usize; 2], mut out: TileMut<C>, cell: impl Fn(f32) -> C) {
        let (source, scratch) = (self.source, &mut out.scratch.overlap);
        let alphabet = source.sequences.alphabet.max(source.stems.alphabet);
        scratch.columns.resize(scratch.columns.len().max(alphabet), 0);
        let has = |mask: u32, column: usize| mask & 1 << column != 0;

        let mut sums = [[0.0f32; BLOCK]; BLOCK];
        for &[sequence, rows, columns] in self.sequences.shared(blocks, scratch) {
            let weight = source.weights[sequence as usize];
            let mut line = [0.0; BLOCK];
            for (column, slot) in line.iter_mut().enumerate() {
                *slot = if has(columns, column) { weight } else { 0.0 };
            }
            for row in set_bits(rows.into()) {
                sums[row % BLOCK].iter_mut().zip(line).for_each(|(sum, more)| *sum += more);
            }
        }
        let mut related = [0; BLOCK];
        for &[_, rows, columns] in self.stems.shared(blocks, scratch) {
            set_bits(rows.into()).for_each(|row| related[row] |= columns);
        }
        let [own, others] = blocks.map(|block| &self.centres[block * BLOCK..][..BLOCK]);
        for (row, sums) in sums.iter().enumerate() {
            for (column, slot) in out.row(row).iter_mut().enumerate() {
                let centred = sums[column] - (own[row] + others[column]);
                *slot = cell(if has(related[row], column) { 0.0 } else { centred });
            }
        }
    }
}

impl Tiles for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        let value = |centred: f32| f64::from(centred) + f64::from(self.source.zero);
        dispatch!(self.level, _ => self.tile([row_block, column_block], out, value));
    }
}

impl Tiles<u16> for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut<u16>) {
        // Adding 2²³ leaves a whole number in the low bits, and unlike a cast it vectorises.
        let zero = (self.source.zero * self.per_unit).ceil() + 8_388_608.0;
        let code = |centred: f32| (centred * self.per_unit + zero).to_bits() as u16;
        dispatch!(self.level, _ => self.tile([row_block, column_block], out, code));
    }
}
