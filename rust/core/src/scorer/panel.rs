//! Scores independent shuffles of many items, in float32, without gathering single values.
//!
//! Sixteen permuted rows are transposed once. Each permuted column is then one contiguous load,
//! multiplied by a panel of the fixed source that stays in cache for a batch of shuffles.

use fearless_simd::{dispatch, f32x16, prelude::*};

use crate::pairs::{BLOCK, Strip, Tiles, cycled, pair_count};
use crate::scale::Scaled;
use crate::scheme::Shuffles;
use crate::{Result, Run};

const HEIGHT: usize = 16;
/// Shuffles that share one computation of the fixed sources.
const BATCH: usize = 512;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([f32; HEIGHT]);

struct Scorer<'a> {
    /// The permuted source, a row for each place.
    rows: Vec<Vec<Line>>,
    fixed: Vec<(&'a Scaled<'a>, Box<dyn Tiles + 'a>)>,
    /// The first place of each place's stratum.
    stratum_starts: Vec<usize>,
    run: &'a Run<'a>,
}

pub fn score(
    permuted: &Scaled,
    fixed: &[Scaled],
    shuffles: &Shuffles,
    run: &Run,
) -> Result<Vec<f64>> {
    let items = permuted.items();
    run.reserve(memory(items))?;
    // With each stratum in one stretch, a row never needs the columns of an earlier stratum.
    let layout = shuffles.strata.concat();
    let (mut place_of, mut stratum_starts) = (vec![0; items], Vec::new());
    layout.iter().zip(0..).for_each(|(&item, place)| place_of[item as usize] = place);
    for stratum in &shuffles.strata {
        stratum_starts.resize(stratum_starts.len() + stratum.len(), stratum_starts.len());
    }
    let padded = cycled(&layout, 0, items);
    let span = run.span();
    run.stage(span.start..span.start);
    let scorer = Scorer {
        rows: all_rows(permuted, &*permuted.arrange(padded.clone()), run)?,
        fixed: fixed.iter().map(|source| (source, source.arrange(padded.clone()))).collect(),
        stratum_starts,
        run,
    };
    let mut scores = vec![0.0; shuffles.count * fixed.len()];
    let batch = shuffles.count.div_ceil(shuffles.count.div_ceil(BATCH));
    for (first, scores) in (0..).step_by(batch).zip(scores.chunks_mut(batch * fixed.len())) {
        let numbers = first..first + scores.len() / fixed.len();
        let share = |number: usize| {
            span.start + (span.end - span.start) * number as f64 / shuffles.count as f64
        };
        run.stage(share(numbers.start)..share(numbers.end));
        let mut order = vec![0; items];
        let in_places = |number| {
            shuffles.arrangement(number, &mut order);
            layout.iter().map(|&item| place_of[order[item as usize] as usize]).collect()
        };
        let orders: Vec<Vec<u32>> = numbers.map(in_places).collect();
        // Long and short rows take turns, so that progress is even.
        let blocks = items.div_ceil(BLOCK);
        run.fold(
            (0..blocks).map(|task| if task % 2 == 0 { task / 2 } else { blocks - 1 - task / 2 }),
            pair_count(items) * orders.len(),
            Strip::default,
            |strip, block| scorer.score(block, &orders, strip),
            |part| scores.iter_mut().zip(part).for_each(|(score, more)| *score += more),
        )?;
    }
    Ok(scores)
}

/// The bytes that scoring holds.
pub fn memory(items: usize) -> u64 {
    4 * (items * (items + BLOCK + BATCH)) as u64
}

fn all_rows(source: &Scaled, tiles: &dyn Tiles, run: &Run) -> Result<Vec<Vec<Line>>> {
    let (items, mut rows) = (source.items(), Vec::new());
    let blocks = items.div_ceil(BLOCK);
    let of_block = |strip: &mut Strip, block| {
        strip.fill(tiles, block, 0..blocks);
        let narrowed = |row| {
            source.apply(strip.row(row));
            strip
                .row(row)
                .as_chunks::<HEIGHT>()
                .0
                .iter()
                .map(|values| Line(values.map(|v| v as f32)))
                .collect()
        };
        (0..BLOCK).map(narrowed).collect::<Vec<_>>()
    };
    run.fold(0..blocks, items * items, Strip::default, of_block, |part| rows.extend(part))?;
    Ok(rows)
}

impl Scorer<'_> {
    /// One block of rows' share of each order's scores.
    fn score(&self, block: usize, orders: &[Vec<u32>], strip: &mut Strip) -> Vec<f64> {
        let (items, top) = (self.stratum_starts.len(), block * BLOCK);
        let mut panels = vec![
            [(); BLOCK / HEIGHT].map(|()| vec![Line::default(); items - top]);
            self.fixed.len()
        ];
        for ((source, tiles), panels) in self.fixed.iter().zip(&mut panels) {
            strip.fill(&**tiles, block, block..items.div_ceil(BLOCK));
            for row in 0..BLOCK.min(items - top) {
                let values = &mut strip.row(row)[row + 1..items - top];
                source.apply(values);
                for (line, &value) in panels[row / HEIGHT][row + 1..].iter_mut().zip(&*values) {
                    line.0[row % HEIGHT] = value as f32;
                }
            }
        }
        let mut columns = vec![Line::default(); items.next_multiple_of(BLOCK)];
        let mut scores = vec![0.0; orders.len() * self.fixed.len()];
        for half in 0..BLOCK / HEIGHT {
            let wanted = orders.iter().zip(scores.chunks_mut(self.fixed.len()));
            for (order, scores) in wanted.take_while(|_| !self.run.is_cancelled()) {
                let first = self.stratum_starts[top] / HEIGHT;
                let rows = std::array::from_fn(|row| {
                    &self.rows[order[(top + half * HEIGHT + row).min(items - 1)] as usize][first..]
                });
                dispatch!(self.run.level, simd => transpose(simd, rows, &mut columns[first * HEIGHT..]));
                for (score, panels) in scores.iter_mut().zip(&panels) {
                    *score += dispatch!(self.run.level, simd => dot(simd, &columns, &order[top..], &panels[half]));
                }
            }
        }
        scores
    }
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: [&[Line]; HEIGHT], columns: &mut [Line]) {
    for (at, columns) in columns.as_chunks_mut::<HEIGHT>().0.iter_mut().enumerate() {
        let mut lines = [f32x16::splat(simd, 0.0); HEIGHT];
        for (line, row) in lines.iter_mut().zip(rows) {
            *line = f32x16::load_array_ref(simd, &row[at].0);
        }
        // Four perfect shuffles of sixteen lines transpose them.
        let lines = shuffled(shuffled(shuffled(shuffled(lines))));
        for (column, line) in columns.iter_mut().zip(lines) {
            line.store_array(&mut column.0);
        }
    }
}

#[inline(always)]
fn shuffled<S: Simd>(lines: [f32x16<S>; HEIGHT]) -> [f32x16<S>; HEIGHT] {
    let mut next = lines;
    for at in 0..HEIGHT / 2 {
        (next[2 * at], next[2 * at + 1]) = lines[at].interleave(lines[at + HEIGHT / 2]);
    }
    next
}

#[inline(always)]
fn dot<S: Simd>(simd: S, columns: &[Line], places: &[u32], panel: &[Line]) -> f64 {
    let mut total = 0.0;
    // Short runs keep float32's rounding small.
    for (places, panel) in places.chunks(256).zip(panel.chunks(256)) {
        let mut sums = [f32x16::splat(simd, 0.0); 4];
        for (places, panel) in places.chunks(4).zip(panel.chunks(4)) {
            for (lane, sum) in sums.iter_mut().enumerate() {
                if let (Some(&place), Some(fixed)) = (places.get(lane), panel.get(lane)) {
                    let column = f32x16::load_array_ref(simd, &columns[place as usize].0);
                    *sum = column.mul_add(f32x16::load_array_ref(simd, &fixed.0), *sum);
                }
            }
        }
        total += f64::from(((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum());
    }
    total
}
