//! Ranks, or coarse distances, in float32, from 16-bit codes. A lexicon's test takes this way
//! wherever it is right to well under 1e-6.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::{Frame, Scale, midranks};
use crate::pairs::{
    BLOCK, CODES, Cover, Grid, Kept, Pairs, Scratch, Square, TILE, TileMut, Tiles, Values,
};
use crate::{Result, Run};

/// Up to this many codes, comparing with each is quicker than counting one by one.
const FEW_CODES: usize = 64;
/// Distances that are not ranked need a standard deviation of this many codes.
const LEAST_SPREAD: f64 = 10.0;

pub struct Coded<'a> {
    source: &'a dyn Pairs,
    grid: Grid,
    table: Box<[f32; CODES]>,
    moments: [f64; 2],
    /// The order that the codes were counted in, and its tiles.
    order: Vec<u32>,
    framed: Arc<Kept<'a, u16>>,
    /// For any other order, where that is quicker than the source.
    square: OnceLock<Square>,
    level: Level,
}

impl<'a> Coded<'a> {
    pub fn can_fit(source: &dyn Pairs) -> bool {
        Grid::for_codes(source.values()).is_some()
    }

    /// Gives `None` where the codes are too coarse for these distances, or are all the same.
    pub fn fit(
        source: &'a dyn Pairs,
        ranks: bool,
        frame: &Frame,
        run: &Run,
    ) -> Result<Option<Self>> {
        let Some(grid) = Grid::for_codes(source.values()) else { return Ok(None) };
        let (cover, level) = (frame.cover, run.level);
        let tiles = frame.tiles(move |order| source.arrange_codes(order, grid, level));
        let mut kept = Kept::new(tiles, cover, !frame.is_sample, run);
        let counts = count(&mut kept, grid, run)?;

        let fitted = if ranks {
            rank_table(counts, grid, source.values())
        } else {
            linear_table(&counts, grid)
        };
        let Some((values, moments)) = fitted else { return Ok(None) };
        let mut table: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        table.resize(CODES, table[grid.top()]);
        let Ok(table) = table.try_into() else { return Ok(None) };
        let framed = Arc::new(kept);
        Ok(Some(Self {
            source,
            grid,
            table,
            moments,
            order: frame.order.clone(),
            framed,
            square: OnceLock::new(),
            level,
        }))
    }
}

impl Scale for Coded<'_> {
    type Cell = u16;
    type Real = f32;

    fn items(&self) -> usize {
        self.source.items()
    }

    fn moments(&self) -> [f64; 2] {
        self.moments
    }

    fn arrange(&self, order: Vec<u32>) -> Box<dyn Tiles<u16> + '_> {
        let items = self.items();
        let is_whole = self.is_kept() && matches!(self.framed.cover, Cover::Triangle { .. });
        if is_whole && items <= Square::MOST_ITEMS && self.source.is_costly() {
            let square =
                self.square.get_or_init(|| Square::of(&*self.framed, &self.order[..items]));
            return square.arrange(order);
        }
        self.source.arrange_codes(order, self.grid, self.level)
    }

    fn in_frame(&self, frame: &Frame) -> Arc<dyn Tiles<u16> + '_> {
        if frame.order == self.order {
            return self.framed.clone();
        }
        self.arrange(frame.order.clone()).into()
    }

    fn is_kept(&self) -> bool {
        self.framed.has_memory()
    }

    fn prepare(&self, _: &mut [u16]) {}

    #[inline(always)]
    fn values(&self) -> impl Fn(u16) -> f32 + Copy {
        let table = &*self.table;
        move |code| table[usize::from(code)]
    }
}

/// Each code's value, and the moments.
type Table = (Vec<f64>, [f64; 2]);

fn rank_table(mut counts: Vec<f64>, grid: Grid, values: Values) -> Option<Table> {
    let ties: f64 = counts.drain(grid.top()..).sum();
    counts.push(ties);
    let mean = (counts.iter().sum::<f64>() + 1.0) / 2.0;
    let ranks = midranks(counts)?;
    (ranks.is_fine || matches!(values, Values::Discrete { .. }))
        .then_some((ranks.table, [mean, ranks.norm]))
}

fn linear_table(counts: &[f64], grid: Grid) -> Option<Table> {
    let codes = || (0..counts.len()).map(|code| code.min(grid.top()) as f64);
    let total = |term: &dyn Fn(f64) -> f64| -> f64 {
        codes().zip(counts).map(|(code, count)| count * term(code)).sum()
    };
    let pairs = total(&|_| 1.0);
    let mean = total(&|code| code) / pairs;
    let norm = total(&|code| (code - mean) * (code - mean)).sqrt();
    let table = codes().map(|code| (code - mean) / norm).collect();
    (norm >= LEAST_SPREAD * pairs.sqrt())
        .then_some((table, [mean, norm].map(|own| own / grid.per_unit)))
}

/// One worker's counts.
struct Tally {
    /// Narrow counts stay in cache, and are moved to `totals` before they can overflow.
    recent: Vec<u32>,
    uncounted: usize,
    totals: Vec<f64>,
    scratch: Scratch,
}

impl Tally {
    fn new(codes: usize) -> Self {
        let recent = vec![0; if codes <= FEW_CODES { codes } else { CODES }];
        Self { recent, uncounted: 0, totals: Vec::new(), scratch: Scratch::default() }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, codes: &[u16]) {
        self.uncounted += codes.len();
        if let Ok(counts) = <&mut [u32; CODES]>::try_from(&mut self.recent[..]) {
            return codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
        }
        let (rows, rest) = codes.as_chunks::<BLOCK>();
        let load = |row| u16x32::load_array_ref(simd, row);
        let [mut least, mut most] = [u16::MAX, 0].map(|code| u16x32::splat(simd, code));
        for row in rows {
            (least, most) = (least.min(load(row)), most.max(load(row)));
        }
        let [zero, one] = [0, 1].map(|count| u16x32::splat(simd, count));
        for code in least.reduce_min()..=most.reduce_max() {
            let mut equal = zero;
            for row in rows {
                equal += load(row).simd_eq(code).select(one, zero);
            }
            self.recent[usize::from(code)] += u32::from(equal.reduce_sum());
        }
        rest.iter().for_each(|&code| self.recent[usize::from(code)] += 1);
    }

    fn flush(&mut self) {
        self.totals.resize(self.recent.len(), 0.0);
        for (total, count) in self.totals.iter_mut().zip(&mut self.recent) {
            *total += f64::from(std::mem::take(count));
        }
        self.uncounted = 0;
    }
}

/// How often each code occurs. The tiles are written to `kept` if it has memory.
fn count(kept: &mut Kept<u16>, grid: Grid, run: &Run) -> Result<Vec<f64>> {
    let cover = kept.cover;
    let (tiles, tasks) = kept.parts();
    let of_block = |tally: &mut Tally, (row_block, kept): (usize, &mut [u16])| {
        let (rows, mut slots) = (cover.rows(row_block), kept.chunks_mut(TILE));
        let (mut unkept, mut edge) = ([0; TILE], Vec::new());
        let shared = cover.partners(rows.end - 1).start..cover.partners(rows.start).end - 1;
        for block in cover.column_blocks(row_block) {
            let tile = slots.next().unwrap_or(&mut unkept);
            tiles.fill(row_block, block, TileMut::alone(tile, &mut tally.scratch));
            let mut codes = &tile[..rows.len() * BLOCK];
            if block * BLOCK < shared.start || (block + 1) * BLOCK > shared.end {
                edge.clear();
                for (place, run) in cover.runs(row_block, block..block + 1) {
                    edge.extend(&tile[place % BLOCK * BLOCK + run.start % BLOCK..][..run.len()]);
                }
                codes = &edge;
            }
            dispatch!(run.level, simd => tally.add(simd, codes));
        }
        if tally.uncounted > 1 << 31 {
            tally.flush();
        }
    };
    let mut tallies =
        run.for_each(tasks, cover.pairs(), || Tally::new(grid.top() + 1), of_block)?;
    let mut whole = tallies.pop().unwrap_or_else(|| Tally::new(grid.top() + 1));
    whole.flush();
    for Tally { totals, recent, .. } in tallies {
        whole.totals.iter_mut().zip(totals).for_each(|(total, more)| *total += more);
        whole.totals.iter_mut().zip(recent).for_each(|(total, more)| *total += f64::from(more));
    }
    Ok(whole.totals)
}
