//! The dynamic program of a weighted edit distance, with one column word in each float32 lane.

use fearless_simd::{f32x16, prelude::*};

use super::{BLOCK, Weighted};

pub const LANES: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

/// Column words, each with its place in the block.
pub type Columns<'a> = [(&'a [u32], usize); LANES];

/// A block's words in groups of like length, since all lanes run as long as the longest.
pub fn by_length<'a>(source: &'a Weighted, items: &[u32]) -> [Columns<'a>; BLOCK / LANES] {
    let mut words: [_; BLOCK] = std::array::from_fn(|at| (source.words.get(items[at]), at));
    words.sort_unstable_by_key(|&(word, at)| (word.len(), at));
    std::array::from_fn(|group| words.as_chunks().0[group])
}

/// The cost of each symbol in use against each position of the column words.
#[derive(Default)]
pub struct Profile {
    /// The gap comes first, so its costs are those of insertions.
    pub symbols: Vec<u32>,
    pub longest: usize,
    /// Where each symbol in use starts in `costs`.
    starts: Vec<Option<usize>>,
    costs: Vec<Lanes>,
    /// The column words' symbols. Past a word's end, nothing that is computed is read.
    positions: Vec<[u32; LANES]>,
}

impl Profile {
    pub fn fill(&mut self, source: &Weighted, rows: &[u32], columns: &Columns) {
        self.starts.resize(self.starts.len().max(source.size), None);
        self.symbols.drain(..).for_each(|symbol| self.starts[symbol as usize] = None);
        self.longest = columns[LANES - 1].0.len();
        self.positions.clear();
        self.positions.resize(self.longest, [0; LANES]);
        for (lane, (word, _)) in columns.iter().enumerate() {
            self.positions.iter_mut().zip(*word).for_each(|(lanes, &symbol)| lanes[lane] = symbol);
        }
        let used = rows.iter().flat_map(|&item| source.words.get(item));
        for &symbol in [source.gap()].iter().chain(used) {
            if self.starts[symbol as usize].is_none() {
                self.starts[symbol as usize] = Some(self.symbols.len() * self.longest);
                self.symbols.push(symbol);
            }
        }
        self.costs.resize(self.symbols.len() * self.longest, Lanes::default());
        for (&symbol, profile) in
            self.symbols.iter().zip(self.costs.chunks_mut(self.longest.max(1)))
        {
            let costs = source.costs_of(symbol);
            for (lanes, others) in profile.iter_mut().zip(&self.positions) {
                lanes
                    .0
                    .iter_mut()
                    .zip(others)
                    .for_each(|(cost, &other)| *cost = costs[other as usize]);
            }
        }
    }

    /// Where a symbol's positions start, when those of `symbols` lie end to end.
    #[inline(always)]
    pub fn start(&self, symbol: u32) -> usize {
        self.starts[symbol as usize].unwrap_or(0)
    }

    #[inline(always)]
    pub fn substitutions(&self, symbol: u32) -> &[Lanes] {
        &self.costs[self.start(symbol)..][..self.longest]
    }

    /// The distances from nothing to each beginning of the column words.
    #[inline(always)]
    pub fn first_row<S: Simd>(&self, simd: S, row: &mut [Lanes]) {
        let mut left = f32x16::splat(simd, 0.0);
        row[0] = Lanes::default();
        for (cell, insertion) in row[1..].iter_mut().zip(&self.costs[..self.longest]) {
            left += insertion.load(simd);
            left.store_array(&mut cell.0);
        }
    }

    /// The distances after one more `symbol` of the row word, which costs `deletion` to delete.
    #[inline(always)]
    pub fn next_row<S: Simd>(
        &self,
        simd: S,
        symbol: u32,
        deletion: f32,
        above: &[Lanes],
        row: &mut [Lanes],
    ) {
        let mut diagonal = above[0].load(simd);
        let mut left = diagonal + deletion;
        left.store_array(&mut row[0].0);
        let costs = self.substitutions(symbol).iter().zip(&self.costs);
        for ((cell, above), (substitution, insertion)) in
            row[1..].iter_mut().zip(&above[1..]).zip(costs)
        {
            let above = above.load(simd);
            let direct = (diagonal + substitution.load(simd)).min(above + deletion);
            (left, diagonal) = (direct.min(left + insertion.load(simd)), above);
            left.store_array(&mut cell.0);
        }
    }
}
