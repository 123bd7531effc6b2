//! Scores thousands of arrangements in one pass over the pairs.
//!
//! With the items on a circle, rotating one source slides each of its wrapped diagonals along the
//! other's. So the scores of a run of rotations are a sum of cross-correlations, which Fourier
//! transforms give at once. `docs/rotation-test.md` shows why the test is exact.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice;
use fearless_simd::dispatch;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftPlanner};

use super::item_sums::{ItemSums, Line, exact_totals};
use super::stratum_sums::Sums;
use super::{Arranged, in_batches};
use crate::pairs::{BLOCK, Strip, Tiles, pair_count};
use crate::scale::{Frame, Real, Scale};
use crate::scheme::Orbits;
use crate::{Result, Run};

/// Orbits that share one computation of the fixed sources.
const ORBITS_A_TASK: usize = 32;
/// Rows whose item sums are added up in registers.
const ROWS: usize = 8;

/// A band of diagonals, a stretch of the circle and a batch of orbits.
struct Task {
    /// Diagonal `d` pairs place `i` with place `i + d + 1`.
    diagonals: Range<usize>,
    places: Range<usize>,
    orbits: Range<usize>,
}

/// A band's row holds two diagonals, as its real and imaginary parts: the real part of a complex
/// cross-correlation is then the sum of both diagonals' own.
type Band<T> = Vec<Complex<T>>;

/// One worker's buffers.
struct Buffers<'a, S: Scale> {
    strip: Strip<S::Cell>,
    fixed: Vec<Band<S::Real>>,
    permuted: Band<S::Real>,
    sums: Band<S::Real>,
    scratch: Band<S::Real>,
    /// The sums of the pairs' first items, and of their second.
    item_sums: [ItemSums<S::Real>; 2],
    orbits: Arranged<Option<Box<dyn Tiles<S::Cell> + 'a>>>,
}

/// A source with its tiles in the fixed order.
type Framed<'a, S> = (&'a S, Arc<dyn Tiles<<S as Scale>::Cell> + 'a>);

struct Scorer<'a, S: Scale> {
    /// The permuted source and then the fixed ones.
    sources: Vec<Framed<'a, S>>,
    frame: &'a Frame,
    orbits: &'a Orbits,
    items: usize,
    has_item_sums: bool,
    forward: Arc<dyn Fft<S::Real>>,
    /// How far apart a band's rows are. The padding keeps them from sharing cache sets.
    pitch: usize,
    run: &'a Run<'a>,
}

/// The first source is the permuted one. Item sums are by place in the fixed order.
pub fn score<S: Scale>(
    sources: &[S],
    frame: &Frame,
    orbits: &Orbits,
    has_item_sums: bool,
    run: &Run,
) -> Result<(Vec<f64>, Option<Sums>)> {
    let (items, slots, fixed) = (frame.cover.items(), &orbits.slots, sources.len() - 1);
    // Wide bands waste less at their slanted edges. Narrow ones share out better, and stay in cache.
    let is_kept = sources[1..].iter().all(Scale::is_kept) && slots.orbits() == 1;
    let band = if is_kept { 1 } else { (items / 384).clamp(2, 4) } * BLOCK;
    // Each stretch also reads `lags` places past its end, so it should be several times longer.
    let stretch =
        items.div_ceil(items.div_ceil((3 * slots.lags).max(8192))).next_multiple_of(BLOCK);
    let (bands, stretches) = ((items / 2).div_ceil(band), items.div_ceil(stretch));
    let part = |index: usize, size: usize, end: usize| index * size..end.min((index + 1) * size);
    let tasks = in_batches(slots, ORBITS_A_TASK, bands * stretches).map(|(orbits, task)| Task {
        diagonals: part(task % bands, band, items / 2),
        places: part(task / bands, stretch, items),
        orbits,
    });
    let length = smooth_length(stretch.min(items) + slots.lags - 1);
    let scorer = Scorer {
        sources: sources.iter().map(|source| (source, source.in_frame(frame))).collect(),
        frame,
        orbits,
        items,
        has_item_sums,
        forward: FftPlanner::new().plan_fft_forward(length),
        pitch: length + 8,
        run,
    };
    let buffers = || Buffers {
        strip: Strip::default(),
        fixed: vec![Vec::new(); fixed],
        permuted: Vec::new(),
        sums: Vec::new(),
        scratch: vec![Complex::default(); scorer.forward.get_inplace_scratch_len()],
        item_sums: Default::default(),
        orbits: Arranged::default(),
    };
    let mut scores: Vec<f64> = run.zeros(slots.count * fixed)?;
    let (mut item_sums, mut products) = (has_item_sums.then(|| ItemSums::zeros(items)), 0.0);
    run.fold(
        tasks,
        pair_count(items).saturating_mul(4 * slots.orbits()),
        buffers,
        |buffers, task| (scorer.score(&task, buffers), task),
        |((part, sums), task)| {
            let start = task.orbits.start * slots.lags * fixed;
            scores[start..].iter_mut().zip(part).for_each(|(score, more)| *score += more);
            if let (Some(whole), Some((sums, more))) = (&mut item_sums, sums) {
                products += more;
                whole.add_from(task.places.start, sums.0.each_ref().map(Vec::as_slice));
            }
        },
    )?;
    slots.put_observed_first(&mut scores);
    Ok((scores, item_sums.map(|sums| Sums::without_strata(sums, products))))
}

/// The least length of the form 2ᵃ3ᵇ, a ≥ 2, that is at least `least`.
fn smooth_length(least: usize) -> usize {
    let with_threes =
        |threes| 3usize.pow(threes) * least.div_ceil(3usize.pow(threes)).next_power_of_two().max(4);
    (0..6).map(with_threes).min().unwrap_or(least)
}

impl<'a, S: Scale> Scorer<'a, S> {
    /// The task's share of the scores of its orbits, and of the item sums from its first place on.
    fn score(
        &self,
        task: &Task,
        buffers: &mut Buffers<'a, S>,
    ) -> (Vec<f64>, Option<(ItemSums, f64)>) {
        let Buffers { strip, fixed, permuted, sums, scratch, item_sums, orbits } = buffers;
        let (slots, length, sources) = (&self.orbits.slots, self.forward.len(), fixed.len());
        let (moving, unpermuted) = &self.sources[0];
        let arranged = orbits.of(&task.orbits, |orbit| {
            let order = slots.observed_lag(orbit).is_none().then(|| self.orbits.order(orbit))?;
            Some(moving.arrange(self.frame.cover.laid_out(&order)))
        });
        for ((source, tiles), band) in self.sources[1..].iter().zip(fixed.iter_mut()) {
            self.load(source, &**tiles, &task.diagonals, task.places.clone(), strip, band);
            self.clear_repeats(task, 0, band);
        }

        // The observed orbit goes first, while the fixed sources are not yet transformed.
        let mut order = Vec::from_iter(task.orbits.clone().zip(arranged));
        order.sort_by_key(|(_, tiles)| tiles.is_some());
        let mut scores = vec![0.0; task.orbits.len() * slots.lags * sources];
        let mut part = None;
        for (turn, (orbit, tiles)) in order.into_iter().enumerate() {
            if self.run.is_cancelled() {
                break;
            }
            // The observed orbit is the fixed order, turned back by its lag.
            let lag = slots.observed_lag(orbit);
            let first = task.places.start + self.items - lag.unwrap_or(0);
            let places = first..first + task.places.len() + slots.lags - 1;
            let tiles = tiles.as_deref().unwrap_or(&**unpermuted);
            self.load(moving, tiles, &task.diagonals, places, strip, permuted);
            if let Some(lag) = lag.filter(|_| self.has_item_sums) {
                part = Some(self.item_sums(task, permuted, lag, &fixed[0], item_sums));
            }
            sums.clear();
            sums.resize(sources * length, Complex::default());
            for (index, row) in permuted.chunks_mut(self.pitch).enumerate() {
                self.forward.process_with_scratch(&mut row[..length], scratch);
                for (sums, band) in sums.chunks_mut(length).zip(fixed.iter_mut()) {
                    let spectrum = &mut band[index * self.pitch..][..length];
                    if turn == 0 {
                        self.forward.process_with_scratch(spectrum, scratch);
                    }
                    dispatch!(self.run.level, _ => add_products(sums, row, spectrum));
                }
            }
            // The sums are conjugated, so a forward transform inverts them.
            self.forward.process_with_scratch(sums, scratch);
            let scores = &mut scores[(orbit - task.orbits.start) * slots.lags * sources..];
            for (source, sums) in sums.chunks(length).enumerate() {
                let own = scores[source..].iter_mut().step_by(sources).zip(&sums[..slots.lags]);
                own.for_each(|(score, sum)| *score = sum.re.into() / length as f64);
            }
        }
        (scores, part)
    }

    /// Fills each row of `band` with its diagonals at `places` round the circle, and then zeros.
    fn load(
        &self,
        source: &S,
        tiles: &dyn Tiles<S::Cell>,
        diagonals: &Range<usize>,
        places: Range<usize>,
        strip: &mut Strip<S::Cell>,
        band: &mut Band<S::Real>,
    ) {
        let width = diagonals.len().next_multiple_of(2);
        band.resize(width / 2 * self.pitch, Complex::default());
        // A diagonal repeats after one turn of the circle.
        let (turn, mut done) = (places.len().min(self.items), 0);
        while done < turn {
            let place = (places.start + done) % self.items;
            let (block, top) = (place / BLOCK, place % BLOCK);
            let count = (BLOCK - top).min(turn - done).min(self.items - place);
            // Row `r` of the strip has the diagonals from its column `r + 1` on.
            let first = block + diagonals.start / BLOCK;
            strip.fill(tiles, block, first..first + width.div_ceil(BLOCK) + 1);
            (top..top + count)
                .for_each(|row| source.prepare(&mut strip.row(row)[row + 1..][..width]));
            let slanted = &strip.values()[top * (strip.stride() + 1) + 1..];
            let target = &mut band[done..];
            shear(slanted, strip.stride() + 1, [count, width], target, self.pitch, source.values());
            done += count;
        }
        for row in band.chunks_mut(self.pitch) {
            row.copy_within(..places.len() - turn, turn);
            row[places.len()..].fill(Complex::default());
        }
    }

    /// Clears the pairs that another diagonal or place has too. The task's places start at `first`.
    fn clear_repeats(&self, task: &Task, first: usize, band: &mut [Complex<S::Real>]) {
        if task.diagonals.end < self.items / 2 {
            return;
        }
        let row = &mut band[(task.diagonals.len() - 1) / 2 * self.pitch + first..];
        for (place, both) in task.places.clone().zip(row) {
            let counted = self.frame.cover.partners(place).len() - task.diagonals.start;
            let own = (task.diagonals.len() - 1) / 2 * 2;
            let kept =
                |value, diagonal| if diagonal < counted { value } else { S::Real::default() };
            *both = Complex::new(kept(both.re, own), kept(both.im, own + 1));
        }
    }

    /// `x` has the task's places from `lag` on, and `y` from its start. Σxy comes second.
    fn item_sums(
        &self,
        task: &Task,
        x: &mut [Complex<S::Real>],
        lag: usize,
        y: &[Complex<S::Real>],
        [firsts, seconds]: &mut [ItemSums<S::Real>; 2],
    ) -> (ItemSums, f64) {
        let (places, rows) = (task.places.len(), x.len() / self.pitch);
        let last = (rows - 1) * self.pitch;
        let uncleared = x[last..].to_vec();
        self.clear_repeats(task, lag, x);
        // Real and imaginary parts are summed apart, as two items.
        firsts.clear(2 * places);
        seconds.clear(2 * places + 4 * rows);
        let mut products = 0.0;
        for top in (0..rows).step_by(ROWS) {
            let line = |row: usize| Line {
                x: cast_slice(&x[row * self.pitch + lag..][..places]),
                y: cast_slice(&y[row * self.pitch..][..places]),
                first: 0,
            };
            let mut lines = Vec::from_iter((top..rows.min(top + ROWS)).map(line));
            dispatch!(self.run.level, _ => {
                firsts.add_lines(&lines);
                for line in &lines {
                    products += exact_totals(line.x, line.y)[2];
                }
            });
            lines.iter_mut().zip(top..).for_each(|(line, row)| line.first = 4 * row);
            dispatch!(self.run.level, _ => seconds.add_lines(&lines));
        }
        x[last..].copy_from_slice(&uncleared);

        let mut whole = ItemSums::zeros(places + task.diagonals.start + 2 * rows + 2);
        for ((sums, firsts), seconds) in whole.0.iter_mut().zip(&firsts.0).zip(&seconds.0) {
            dispatch!(self.run.level, _ => {
                add_twos(sums, firsts);
                // An imaginary part's second item is that of the next real part.
                sums[task.diagonals.start + 1] += seconds[0].into();
                add_twos(&mut sums[task.diagonals.start + 2..], &seconds[1..]);
            });
        }
        (whole, products)
    }
}

#[inline(always)]
fn add_twos<T: Real>(sums: &mut [f64], values: &[T]) {
    for (sum, &[a, b]) in sums.iter_mut().zip(values.as_chunks().0) {
        *sum += (a + b).into();
    }
}

/// Turns `count` rows of `width` cells, `stride` apart, into rows of value pairs, `pitch` apart.
fn shear<C: Copy, T>(
    cells: &[C],
    stride: usize,
    [count, width]: [usize; 2],
    band: &mut [Complex<T>],
    pitch: usize,
    value: impl Fn(C) -> T,
) {
    let done = count / 8 * 8;
    for top in (0..done).step_by(8) {
        let rows: [&[[C; 2]]; 8] =
            std::array::from_fn(|row| &cells[(top + row) * stride..].as_chunks().0[..width / 2]);
        for index in 0..width / 2 {
            for (slot, row) in band[index * pitch + top..][..8].iter_mut().zip(rows) {
                *slot = Complex::new(value(row[index][0]), value(row[index][1]));
            }
        }
    }
    for row in done..count {
        for (index, &[a, b]) in cells[row * stride..][..width].as_chunks().0.iter().enumerate() {
            band[index * pitch + row] = Complex::new(value(a), value(b));
        }
    }
}

#[inline(always)]
fn add_products<T: Real>(sums: &mut [Complex<T>], permuted: &[Complex<T>], fixed: &[Complex<T>]) {
    for ((sum, x), y) in sums.iter_mut().zip(permuted).zip(fixed) {
        *sum = *sum + x.conj() * y;
    }
}
