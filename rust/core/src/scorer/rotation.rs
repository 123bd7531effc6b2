//! Scores thousands of arrangements in one pass over the pairs.
//!
//! With the items on a circle, rotating one source slides each of its wrapped diagonals along the
//! other's. So the scores of a run of rotations are a sum of cross-correlations, which Fourier
//! transforms give at once. `docs/rotation-test.md` shows why the test is exact.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

use super::item_sums::ItemSums;
use crate::pairs::{BLOCK, Strip, Tiles, cycled, pair_count};
use crate::scale::Scaled;
use crate::scheme::Orbits;
use crate::{Result, Run};

/// Orbits that share one computation of the fixed sources.
const ORBITS_A_TASK: usize = 32;

/// A band of diagonals, a stretch of the circle and a batch of orbits.
struct Task {
    /// Diagonal `d` pairs place `i` with place `i + d + 1`.
    diagonals: Range<usize>,
    places: Range<usize>,
    orbits: Range<usize>,
}

/// One worker's buffers. A band's row holds two diagonals, as its real and imaginary parts: the
/// real part of a complex cross-correlation is then the sum of both diagonals' own.
#[derive(Default)]
struct Buffers {
    strip: Strip,
    unpermuted: Strip,
    fixed: Vec<Vec<Complex64>>,
    permuted: Vec<Complex64>,
    row: Vec<Complex64>,
    sums: Vec<Complex64>,
    scratch: Vec<Complex64>,
}

struct Scorer<'a> {
    permuted: &'a Scaled<'a>,
    fixed: Vec<(&'a Scaled<'a>, Box<dyn Tiles + 'a>)>,
    /// The permuted source in the fixed order, when item sums are wanted.
    unpermuted: Option<Box<dyn Tiles + 'a>>,
    orbits: &'a Orbits,
    items: usize,
    forward: Arc<dyn Fft<f64>>,
    run: &'a Run<'a>,
}

pub fn score(
    permuted: &Scaled,
    fixed: &[Scaled],
    orbits: &Orbits,
    item_sums: bool,
    run: &Run,
) -> Result<(Vec<f64>, Option<ItemSums>)> {
    let items = permuted.items();
    // Wide bands waste less at their slanted edges, and narrow ones share out better.
    let band = (items / 384).clamp(2, 4) * BLOCK;
    // Each stretch also reads `lags` places past its end, so it should be several times longer.
    let stretch =
        items.div_ceil(items.div_ceil((3 * orbits.slots.lags).max(4096))).next_multiple_of(BLOCK);
    let (bands, stretches) = ((items / 2).div_ceil(band), items.div_ceil(stretch));
    let tasks =
        (0..orbits.slots.orbits().div_ceil(ORBITS_A_TASK) * bands * stretches).map(|task| {
            let part =
                |index: usize, size: usize, end: usize| index * size..end.min((index + 1) * size);
            Task {
                diagonals: part(task % bands, band, items / 2),
                places: part(task / bands % stretches, stretch, items),
                orbits: part(task / (bands * stretches), ORBITS_A_TASK, orbits.slots.orbits()),
            }
        });
    let circle = || cycled(&orbits.fixed_order, 0, items + items / 2 + 2 * BLOCK);
    let scorer = Scorer {
        permuted,
        fixed: fixed.iter().map(|source| (source, source.arrange(circle()))).collect(),
        unpermuted: item_sums.then(|| permuted.arrange(circle())),
        orbits,
        items,
        forward: FftPlanner::new()
            .plan_fft_forward(smooth_length(stretch.min(items) + orbits.slots.lags - 1)),
        run,
    };
    let mut scores = run.zeros(orbits.slots.count * fixed.len())?;
    let mut item_sums = item_sums.then(|| ItemSums::zeros(items));
    run.fold(
        tasks,
        pair_count(items).saturating_mul(4 * orbits.slots.orbits()),
        Buffers::default,
        |buffers, task| (scorer.score(&task, buffers), task),
        |((part, sums), task)| {
            let start = task.orbits.start * orbits.slots.lags * fixed.len();
            scores[start..].iter_mut().zip(part).for_each(|(score, more)| *score += more);
            if let (Some(whole), Some(sums)) = (&mut item_sums, sums) {
                let owners = orbits.fixed_order.iter().cycle().skip(task.places.start);
                whole.merge(&sums, owners.map(|&item| item as usize));
            }
        },
    )?;
    orbits.slots.put_observed_first(&mut scores);
    Ok((scores, item_sums))
}

/// The least length of the form 2ᵃ3ᵇ, a ≥ 2, that is at least `least`.
fn smooth_length(least: usize) -> usize {
    let with_threes =
        |threes| 3usize.pow(threes) * least.div_ceil(3usize.pow(threes)).next_power_of_two().max(4);
    (0..6).map(with_threes).min().unwrap_or(least)
}

impl Scorer<'_> {
    /// The task's share of the scores of its orbits, and of the item sums from its first place on.
    fn score(&self, task: &Task, buffers: &mut Buffers) -> (Vec<f64>, Option<ItemSums>) {
        let Buffers { strip, unpermuted, fixed, permuted, row, sums, scratch } = buffers;
        let (length, lags, sources) =
            (self.forward.len(), self.orbits.slots.lags, self.fixed.len());
        let rows = task.diagonals.len().div_ceil(2);
        scratch.resize(self.forward.get_inplace_scratch_len(), Complex64::ZERO);
        fixed.resize(sources, Vec::new());
        let mut item_sums = None;
        for ((source, tiles), spectra) in self.fixed.iter().zip(fixed.iter_mut()) {
            let own_tiles = self
                .unpermuted
                .as_deref()
                .filter(|_| task.orbits.start == 0 && item_sums.is_none());
            for top in task.places.clone().step_by(BLOCK) {
                let rows = top..task.places.end.min(top + BLOCK);
                fill_slanted(source, &**tiles, &task.diagonals, &rows, strip);
                if let Some(tiles) = own_tiles {
                    fill_slanted(self.permuted, tiles, &task.diagonals, &rows, unpermuted);
                    let sums = item_sums.get_or_insert_with(|| {
                        ItemSums::zeros(task.places.len() + task.diagonals.end + 1)
                    });
                    self.add_item_sums(task, &rows, unpermuted, strip, sums);
                }
                shear(
                    strip,
                    &task.diagonals,
                    top - task.places.start..rows.end - task.places.start,
                    length,
                    spectra,
                );
            }
            for (index, row) in spectra.chunks_mut(length).take(rows).enumerate() {
                row[task.places.len()..].fill(Complex64::ZERO);
                let [real, imaginary] =
                    [0, 1].map(|part| self.weight(task.diagonals.start + 2 * index + part));
                if imaginary != 1.0 {
                    row.iter_mut().for_each(|z| *z = Complex64::new(z.re * real, z.im * imaginary));
                }
                self.forward.process_with_scratch(row, scratch);
            }
        }
        let reach = task.places.len() + lags - 1;
        let mut scores = vec![0.0; task.orbits.len() * lags * sources];
        for (orbit, scores) in task.orbits.clone().zip(scores.chunks_mut(lags * sources)) {
            if self.run.is_cancelled() {
                break;
            }
            // A diagonal repeats after one turn of the circle.
            let turn = reach.min(self.items);
            let order = cycled(
                &self.orbits.order(orbit),
                task.places.start,
                turn + task.diagonals.end + 2 * BLOCK,
            );
            let tiles = self.permuted.arrange(order);
            for rows in (0..turn).step_by(BLOCK).map(|top| top..turn.min(top + BLOCK)) {
                fill_slanted(self.permuted, &*tiles, &task.diagonals, &rows, strip);
                shear(strip, &task.diagonals, rows, turn, permuted);
            }
            sums.clear();
            sums.resize(sources * length, Complex64::ZERO);
            for (index, diagonals) in permuted.chunks(turn).take(rows).enumerate() {
                row.clear();
                row.extend_from_slice(diagonals);
                row.extend_from_slice(&diagonals[..reach - turn]);
                row.resize(length, Complex64::ZERO);
                self.forward.process_with_scratch(row, scratch);
                for (sums, spectra) in sums.chunks_mut(length).zip(fixed.iter()) {
                    dispatch!(self.run.level, _ => add_products(sums, row, &spectra[index * length..]));
                }
            }
            // The sums are conjugated, so a forward transform inverts them.
            self.forward.process_with_scratch(sums, scratch);
            for (slot, score) in scores.iter_mut().enumerate() {
                *score = sums[slot % sources * length + slot / sources].re / length as f64;
            }
        }
        (scores, item_sums)
    }

    fn add_item_sums(
        &self,
        task: &Task,
        rows: &Range<usize>,
        x: &mut Strip,
        y: &mut Strip,
        sums: &mut ItemSums,
    ) {
        for (row, place) in rows.clone().enumerate() {
            // Opposite places meet twice, and count from the first of them.
            let repeats = 2 * task.diagonals.end == self.items && 2 * place >= self.items;
            let run = row + 1..row + 1 + task.diagonals.len() - usize::from(repeats);
            let own = place - task.places.start;
            sums.add(
                own,
                own + task.diagonals.start + 1,
                &x.row(row)[run.clone()],
                &y.row(row)[run],
                self.run.level,
            );
        }
    }

    /// The diagonal that joins opposite places meets each pair twice, and later ones repeat.
    fn weight(&self, diagonal: usize) -> f64 {
        match (2 * (diagonal + 1)).cmp(&self.items) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Greater => 0.0,
        }
    }
}

/// Fills `strip` so that row `r` has the scaled `diagonals` from column `r + 1` on. Both ranges
/// start on a block.
fn fill_slanted(
    source: &Scaled,
    tiles: &dyn Tiles,
    diagonals: &Range<usize>,
    rows: &Range<usize>,
    strip: &mut Strip,
) {
    let (first, width) =
        ((rows.start + diagonals.start) / BLOCK, diagonals.len().next_multiple_of(2));
    strip.fill(tiles, rows.start / BLOCK, first..first + width.div_ceil(BLOCK) + 1);
    (0..rows.len()).for_each(|row| source.apply(&mut strip.row(row)[row + 1..][..width]));
}

/// Copies a slanted strip to `places` in each row of `band`, whose rows are `pitch` apart.
fn shear(
    strip: &Strip,
    diagonals: &Range<usize>,
    places: Range<usize>,
    pitch: usize,
    band: &mut Vec<Complex64>,
) {
    let rows = diagonals.len().div_ceil(2);
    if band.len() < rows * pitch {
        band.resize(rows * pitch, Complex64::ZERO);
    }
    for (index, target) in band.chunks_mut(pitch).take(rows).enumerate() {
        let pairs = strip.values()[2 * index + 1..].chunks(strip.stride() + 1);
        for (slot, pair) in target[places.clone()].iter_mut().zip(pairs) {
            *slot = Complex64::new(pair[0], pair[1]);
        }
    }
}

#[inline(always)]
fn add_products(sums: &mut [Complex64], permuted: &[Complex64], fixed: &[Complex64]) {
    for ((sum, x), y) in sums.iter_mut().zip(permuted).zip(fixed) {
        *sum += x.conj() * y;
    }
}
