//! Scores hundreds of arrangements within strata in one pass over the pairs.
//!
//! The pairs between two circles form a block. Its share of a score depends only on how far each
//! of the two is turned, so a two-dimensional cross-correlation tabulates every share at once.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

use crate::pairs::{BLOCK, Strip, cycled, pair_count};
use crate::scale::Scaled;
use crate::scheme::{Circle, Circles, span};
use crate::{Result, Run};

/// Small circles are gathered into bands of up to this many places.
const BAND: usize = 160;
/// Orbits that share one computation of the fixed sources.
const ORBITS_A_TASK: usize = 16;
/// Rows that are transposed together.
const ROWS: usize = 8;

/// Consecutive circles, of which all or none can turn.
struct Band<'a> {
    circles: &'a [Circle],
    places: Range<usize>,
    /// Each run of circles of one size: its transform, and its places within the band.
    runs: Vec<(Arc<dyn Fft<f64>>, Range<usize>)>,
}

impl<'a> Band<'a> {
    fn divide(mut circles: &'a [Circle]) -> Vec<Self> {
        let (mut bands, mut planner) = (Vec::new(), FftPlanner::new());
        while let Some(start) = circles.first().map(|circle| circle.places.start) {
            let joins = |circle: &Circle| {
                circle.places.end <= start + BAND && circle.is_still() == circles[0].is_still()
            };
            let count = circles.iter().take_while(|circle| joins(circle)).count().max(1);
            let own;
            (own, circles) = circles.split_at(count);
            let run = |alike: &[Circle]| {
                let (first, size) = (alike[0].places.start - start, alike[0].places.len());
                (planner.plan_fft_forward(size), first..first + size * alike.len())
            };
            let runs = own.chunk_by(|a, b| a.places.len() == b.places.len()).map(run).collect();
            bands.push(Self { circles: own, places: span(own), runs });
        }
        bands
    }

    fn len(&self) -> usize {
        self.places.len()
    }

    /// Transforms each circle's part of `line`.
    fn transform(&self, line: &mut [Complex64], scratch: &mut Vec<Complex64>) {
        for (transform, places) in &self.runs {
            if scratch.len() < transform.get_inplace_scratch_len() {
                scratch.resize(transform.get_inplace_scratch_len(), Complex64::ZERO);
            }
            transform.process_with_scratch(&mut line[places.clone()], scratch);
        }
    }

    /// For each lag, where each circle's turn falls in the band.
    fn turned(&self, lags: usize) -> impl Iterator<Item = u16> {
        (0..lags).flat_map(move |lag| {
            let place = move |circle: &Circle| {
                (circle.places.start - self.places.start) as u16 + circle.turns[lag]
            };
            self.circles.iter().map(place)
        })
    }

    /// For each place, the factor that undoes the growth from transforming twice.
    fn shrinking(&self) -> Vec<f64> {
        let sizes = self.circles.iter().map(|circle| circle.places.len());
        sizes.flat_map(|size| std::iter::repeat_n(1.0 / size as f64, size)).collect()
    }
}

/// The pairs between two bands, and a batch of orbits.
#[derive(Clone)]
struct Task<'a> {
    rows: &'a Band<'a>,
    columns: &'a Band<'a>,
    orbits: Range<usize>,
}

/// One worker's buffers.
#[derive(Default)]
struct Buffers {
    /// For each fixed source, by columns: its spectrum, and its products with the permuted one's.
    spectra: Vec<Vec<Complex64>>,
    products: Vec<Vec<Complex64>>,
    lines: Lines,
}

#[derive(Default)]
struct Lines {
    strips: [Strip; 2],
    values: Vec<Complex64>,
    scratch: Vec<Complex64>,
}

pub fn score(permuted: &Scaled, fixed: &[Scaled], scheme: &Circles, run: &Run) -> Result<Vec<f64>> {
    let bands = Band::divide(&scheme.circles);
    // The largest come first, so that no thread is left with a long task at the end.
    let pairs = bands.iter().enumerate().rev().flat_map(|(index, rows)| {
        bands[..=index].iter().rev().map(move |columns| Task { rows, columns, orbits: 0..1 })
    });
    let (still, moving): (Vec<_>, Vec<_>) = pairs.partition(Task::is_still);
    let batches = scheme.slots.orbits().div_ceil(ORBITS_A_TASK);
    let tasks = (0..batches * moving.len() + still.len()).map(|task| {
        let Some(pair) = moving.get(task / batches) else {
            return still[task - batches * moving.len()].clone();
        };
        let first = task % batches * ORBITS_A_TASK;
        Task { orbits: first..scheme.slots.orbits().min(first + ORBITS_A_TASK), ..*pair }
    });
    let mut scores = run.zeros(scheme.slots.count * fixed.len())?;
    let mut constants = vec![0.0; fixed.len()];
    run.fold(
        tasks,
        pair_count(permuted.items()).saturating_mul(4 * scheme.slots.orbits()),
        Buffers::default,
        |buffers, task| (task.score(permuted, fixed, scheme, buffers, run), task),
        |(part, task)| {
            let start = task.orbits.start * scheme.slots.lags * fixed.len();
            let sums = if task.is_still() { &mut constants[..] } else { &mut scores[start..] };
            sums.iter_mut().zip(part).for_each(|(sum, more)| *sum += more);
        },
    )?;
    scores.iter_mut().zip(constants.iter().cycle()).for_each(|(score, more)| *score += more);
    scheme.slots.put_observed_first(&mut scores);
    Ok(scores)
}

impl Task<'_> {
    /// The task's share of the scores of its orbits.
    fn score(
        &self,
        permuted: &Scaled,
        fixed: &[Scaled],
        scheme: &Circles,
        buffers: &mut Buffers,
        run: &Run,
    ) -> Vec<f64> {
        let Buffers { spectra, products, lines } = buffers;
        let (height, width, lags) = (self.rows.len(), self.columns.len(), scheme.slots.lags);
        for buffers in [&mut *spectra, &mut *products] {
            buffers.resize(fixed.len(), Vec::new());
            let small = buffers.iter_mut().filter(|buffer| buffer.len() < height * width);
            small.for_each(|buffer| buffer.resize(height * width, Complex64::ZERO));
        }
        let (row_factors, column_factors) = (self.rows.shrinking(), self.columns.shrinking());
        let fixed_order = self.laid_out(|band| scheme.fixed_order[band.places.clone()].to_vec());
        // A band against itself has each pair twice.
        let share = if self.is_diagonal() { 0.5 } else { 1.0 };
        for (source, spectrum) in fixed.iter().zip(spectra.iter_mut()) {
            self.transform_rows(source, std::slice::from_ref(&fixed_order), spectrum, lines);
            for (column, factor) in spectrum.chunks_mut(height).zip(&column_factors) {
                self.rows.transform(column, &mut lines.scratch);
                column.iter_mut().zip(&row_factors).for_each(|(z, own)| *z *= share * factor * own);
            }
        }

        let readings = Readings::of(self, lags);
        let mut scores = vec![0.0; (self.orbits.len() + 1) * lags * fixed.len()];
        for first in self.orbits.clone().step_by(2).take_while(|_| !run.is_cancelled()) {
            // Two orbits are the real and imaginary parts of one transform.
            let orders = [first, first + 1]
                .map(|orbit| self.laid_out(|band| scheme.order(orbit, band.circles)));
            self.transform_rows(permuted, &orders, &mut products[0], lines);
            for column in (0..width).map(|column| column * height..(column + 1) * height) {
                lines.values.clear();
                lines.values.extend_from_slice(&products[0][column.clone()]);
                self.rows.transform(&mut lines.values, &mut lines.scratch);
                for (product, spectrum) in products.iter_mut().zip(spectra.iter()) {
                    let product = &mut product[column.clone()];
                    dispatch!(run.level, _ => multiply(product, &lines.values, &spectrum[column.clone()]));
                    // The products are conjugated, so a forward transform inverts them.
                    self.rows.transform(product, &mut lines.scratch);
                }
            }
            let scores = &mut scores[(first - self.orbits.start) * lags * fixed.len()..];
            for (source, product) in products.iter().enumerate() {
                for (lag, sum) in self.read(product, &readings, lines).iter().enumerate() {
                    scores[lag * fixed.len() + source] = sum.re;
                    scores[(lags + lag) * fixed.len() + source] = -sum.im;
                }
            }
        }
        scores.truncate(self.orbits.len() * lags * fixed.len());
        scores
    }

    /// Pairs of items that cannot move add the same to every score, so one orbit is enough.
    fn is_still(&self) -> bool {
        self.rows.circles[0].is_still() && self.columns.circles[0].is_still()
    }

    fn is_diagonal(&self) -> bool {
        self.rows.places == self.columns.places
    }

    /// The rows' items and then the columns', each filled out to a whole block.
    fn laid_out(&self, items: impl Fn(&Band) -> Vec<u32>) -> Vec<u32> {
        [self.rows, self.columns].map(|band| cycled(&items(band), 0, band.len())).concat()
    }

    /// Writes the transformed rows of the source in one or two orders to `out`, by columns.
    fn transform_rows(
        &self,
        source: &Scaled,
        orders: &[Vec<u32>],
        out: &mut [Complex64],
        lines: &mut Lines,
    ) {
        let Lines { strips, values, scratch } = lines;
        let (height, width) = (self.rows.len(), self.columns.len());
        let tiles: Vec<_> = orders.iter().map(|order| source.arrange(order.clone())).collect();
        let columns = height.div_ceil(BLOCK)..height.div_ceil(BLOCK) + width.div_ceil(BLOCK);
        for top in (0..height).step_by(ROWS) {
            if top % BLOCK == 0 {
                for (strip, tiles) in strips.iter_mut().zip(&tiles) {
                    strip.fill(&**tiles, top / BLOCK, columns.clone());
                }
            }
            values.clear();
            for row in top..height.min(top + ROWS) {
                let [real, imaginary] = strips.each_mut();
                let real = &mut real.row(row % BLOCK)[..width];
                source.apply(real);
                let start = values.len();
                if orders.len() == 1 {
                    values.extend(real.iter().map(Complex64::from));
                } else {
                    let imaginary = &mut imaginary.row(row % BLOCK)[..width];
                    source.apply(imaginary);
                    values.extend(
                        real.iter().zip(imaginary).map(|(re, im)| Complex64::new(*re, *im)),
                    );
                }
                if self.is_diagonal() {
                    values[start + row] = Complex64::ZERO;
                }
                self.columns.transform(&mut values[start..], scratch);
            }
            for (column, target) in out.chunks_mut(height).take(width).enumerate() {
                for (slot, row) in target[top..].iter_mut().zip(values.chunks_exact(width)) {
                    *slot = row[column];
                }
            }
        }
    }

    /// Finishes the transform of `product`, and adds up each lag's entries in the blocks.
    fn read(
        &self,
        product: &[Complex64],
        readings: &Readings,
        lines: &mut Lines,
    ) -> Vec<Complex64> {
        let Lines { values, scratch, .. } = lines;
        let (height, width, circles) =
            (self.rows.len(), self.columns.len(), self.columns.circles.len());
        let mut sums = vec![Complex64::ZERO; readings.columns.len() / circles];
        values.resize(ROWS * width, Complex64::ZERO);
        for (top, lags) in (0..).step_by(ROWS).zip(readings.lags.chunks(ROWS)) {
            for (column, source) in product.chunks(height).take(width).enumerate() {
                for (row, value) in values.chunks_exact_mut(width).zip(&source[top..]) {
                    row[column] = *value;
                }
            }
            for (row, lags) in
                values.chunks_mut(width).zip(lags).filter(|(_, lags)| !lags.is_empty())
            {
                self.columns.transform(row, scratch);
                for &lag in lags {
                    let places = &readings.columns[usize::from(lag) * circles..][..circles];
                    sums[usize::from(lag)] +=
                        places.iter().map(|&place| row[usize::from(place)]).sum::<Complex64>();
                }
            }
        }
        sums
    }
}

/// Where the lags fall in a task's blocks.
struct Readings {
    /// For each row, the lags that turn its circle to it.
    lags: Vec<Vec<u16>>,
    /// For each lag, a column in each circle.
    columns: Vec<u16>,
}

impl Readings {
    fn of(task: &Task, count: usize) -> Self {
        let mut lags = vec![Vec::new(); task.rows.len()];
        for (index, row) in task.rows.turned(count).enumerate() {
            lags[usize::from(row)].push((index / task.rows.circles.len()) as u16);
        }
        Self { lags, columns: task.columns.turned(count).collect() }
    }
}

#[inline(always)]
fn multiply(products: &mut [Complex64], permuted: &[Complex64], fixed: &[Complex64]) {
    for ((product, x), y) in products.iter_mut().zip(permuted).zip(fixed) {
        *product = x.conj() * y;
    }
}
