//! Scores thousands of arrangements within strata in one pass over the pairs.
//!
//! The pairs between two circles form a block. Its share of a score depends only on how far each
//! of the two is turned, so a two-dimensional cross-correlation tabulates every share at once.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftPlanner};

use super::patch::{Patch, PatchSums, Summing, View};
use super::stratum_sums::{Gathering, Sums};
use super::{Arranged, in_batches};
use crate::pairs::{BLOCK, Strip, Tiles};
use crate::scale::{Frame, Real, Scale};
use crate::scheme::{Band, Circles, Turns};
use crate::{Result, Run};

/// Orbits that share one computation of the fixed sources. Two go in a transform.
const ORBITS_A_TASK: usize = 16;
/// Lines that are transposed together.
const LINES: usize = 8;

/// A band's runs of circles of one size: each one's transform, and its places in the band.
struct Transforms<T>(Vec<(Arc<dyn Fft<T>>, Range<usize>)>);

impl<T: Real> Transforms<T> {
    fn of(layout: &Circles, band: &Band, planner: &mut FftPlanner<T>) -> Self {
        let runs = layout.of_band(band).chunk_by(|a, b| a.places.len() == b.places.len());
        let runs = runs.filter(|alike| alike[0].places.len() > 1).map(|alike| {
            let (first, size) = (alike[0].places.start - band.places.start, alike[0].places.len());
            (planner.plan_fft_forward(size), first..first + size * alike.len())
        });
        Self(runs.collect())
    }

    /// Transforms each circle's part of `line`.
    fn apply(&self, line: &mut [Complex<T>], scratch: &mut Vec<Complex<T>>) {
        for (transform, places) in &self.0 {
            if scratch.len() < transform.get_inplace_scratch_len() {
                scratch.resize(transform.get_inplace_scratch_len(), Complex::default());
            }
            transform.process_with_scratch(&mut line[places.clone()], scratch);
        }
    }

    fn is_still(&self) -> bool {
        self.0.is_empty()
    }
}

/// An orbit's order, if it is not the observed one. All the pairs need its tiles only once.
enum Orbit<'a, C> {
    Observed,
    Whole(Box<dyn Tiles<C> + 'a>),
    Sampled(Vec<u32>),
}

struct Scorer<'a, S: Scale> {
    /// The permuted source and then the fixed ones.
    sources: &'a [S],
    /// Their tiles in the layout's order. A sample has none.
    framed: Vec<Arc<dyn Tiles<S::Cell> + 'a>>,
    frame: &'a Frame,
    turns: &'a Turns,
    transforms: Vec<Transforms<S::Real>>,
    has_sums: bool,
    run: &'a Run<'a>,
}

/// One worker's buffers. Spectra and products are by columns, and all else by rows.
#[derive(Default)]
struct Buffers<C, T> {
    spectra: Vec<Vec<Complex<T>>>,
    products: Vec<Vec<Complex<T>>>,
    /// The first fixed source's values, for the sums.
    fixed_values: Vec<T>,
    lines: Lines<C, T>,
}

#[derive(Default)]
struct Lines<C, T> {
    strip: Strip<C>,
    parts: [Vec<T>; 2],
    values: Vec<Complex<T>>,
    scratch: Vec<Complex<T>>,
}

/// The first source is the permuted one.
pub fn score<S: Scale>(
    sources: &[S],
    frame: &Frame,
    turns: &Turns,
    has_sums: bool,
    run: &Run,
) -> Result<(Vec<f64>, Option<Sums>)> {
    let (layout, slots, fixed) = (&turns.layout, &turns.slots, sources.len() - 1);
    let mut planner = FftPlanner::new();
    let framed = sources.iter().filter(|_| !turns.is_sample).map(|source| source.in_frame(frame));
    let scorer = Scorer {
        sources,
        framed: framed.collect(),
        frame,
        turns,
        transforms: layout
            .bands
            .iter()
            .map(|band| Transforms::of(layout, band, &mut planner))
            .collect(),
        has_sums,
        run,
    };
    let mut scores: Vec<f64> = run.zeros(slots.count * fixed)?;
    let mut constants = vec![0.0; fixed];
    let mut gathering = has_sums.then(|| Gathering::new(layout, turns.is_sample));
    run.fold(
        in_batches(slots, ORBITS_A_TASK, turns.band_pairs.len()),
        frame.cover.pairs().saturating_mul(4 * slots.orbits()),
        Default::default,
        |(buffers, arranged): &mut (_, Arranged<_>), (orbits, pair)| {
            let bands = turns.band_pairs[pair];
            let each = arranged.of(&orbits, |orbit| scorer.arrange(orbit));
            (scorer.score(bands, each, buffers), bands, orbits.start)
        },
        |((part, sums), bands, first)| {
            let start = first * slots.lags * fixed;
            let all =
                if scorer.is_still(bands) { &mut constants[..] } else { &mut scores[start..] };
            all.iter_mut().zip(part).for_each(|(sum, more)| *sum += more);
            if let (Some(gathering), Some(sums)) = (&mut gathering, sums) {
                gathering.add(Patch::new(layout, bands), sums);
            }
        },
    )?;
    scores.iter_mut().zip(constants.iter().cycle()).for_each(|(score, more)| *score += more);
    slots.put_observed_first(&mut scores);
    Ok((scores, gathering.map(Gathering::finish)))
}

impl<'a, S: Scale> Scorer<'a, S> {
    fn arrange(&self, orbit: usize) -> Orbit<'a, S::Cell> {
        match self.turns.order(orbit) {
            None => Orbit::Observed,
            Some(order) if self.turns.is_sample => Orbit::Sampled(order),
            Some(order) => Orbit::Whole(self.sources[0].arrange(self.frame.cover.laid_out(&order))),
        }
    }

    /// Pairs of items that are alone in their strata add the same to every score.
    fn is_still(&self, bands: [u32; 2]) -> bool {
        let layout = &self.turns.layout;
        let is_alone = |band: u32| {
            let stratum = layout.of_band(&layout.bands[band as usize])[0].stratum;
            self.transforms[band as usize].is_still() && !layout.is_divided[stratum]
        };
        !self.turns.is_sample && bands.into_iter().all(is_alone)
    }

    /// Calls `with` on a source in an orbit's order.
    fn view<R>(
        &self,
        source: usize,
        orbit: &Orbit<S::Cell>,
        patch: Patch,
        with: impl FnOnce(View<S>) -> R,
    ) -> R {
        let (own, corner) = (&self.sources[source], patch.corner());
        let order = match (orbit, self.framed.get(source)) {
            (Orbit::Whole(tiles), _) => return with(View { source: own, tiles: &**tiles, corner }),
            (Orbit::Observed, Some(tiles)) => {
                return with(View { source: own, tiles: &**tiles, corner });
            }
            (Orbit::Observed, None) => &self.turns.layout.order,
            (Orbit::Sampled(order), _) => order,
        };
        let (items, corner) = patch.alone(order);
        with(View { source: own, tiles: &*own.arrange(items), corner })
    }

    /// A patch's share of the scores of some orbits, and its sums if the observed one is among them.
    fn score(
        &self,
        bands: [u32; 2],
        mut orbits: &[Orbit<S::Cell>],
        buffers: &mut Buffers<S::Cell, S::Real>,
    ) -> (Vec<f64>, Option<PatchSums>) {
        let observed = orbits.iter().position(|orbit| matches!(orbit, Orbit::Observed));
        if self.is_still(bands) {
            let Some(place) = observed else { return (Vec::new(), None) };
            orbits = &orbits[place..=place];
        }
        let Buffers { spectra, products, fixed_values, lines } = buffers;
        let patch = Patch::new(&self.turns.layout, bands);
        let [down, across] = bands.map(|band| &self.transforms[band as usize]);
        let (height, width) = (patch.height(), patch.width());
        let (lags, fixed) = (self.turns.slots.lags, self.sources.len() - 1);
        for buffers in [&mut *spectra, &mut *products] {
            buffers.resize(fixed, Vec::new());
            let small = buffers.iter_mut().filter(|buffer| buffer.len() < height * width);
            small.for_each(|buffer| buffer.resize(height * width, Complex::default()));
        }
        let mut summing = observed.filter(|_| self.has_sums).map(|_| Summing::new(patch));

        fixed_values.clear();
        for (index, spectrum) in spectra.iter_mut().enumerate() {
            let keep = |_: &Range<usize>, [values, _]: [&mut [S::Real]; 2]| {
                if index == 0 && summing.is_some() {
                    fixed_values.extend_from_slice(values);
                }
            };
            self.view(index + 1, &Orbit::Observed, patch, |view| {
                lines.transform_rows(patch, across, &[view], true, spectrum, keep)
            });
            for column in spectrum.chunks_mut(height).take(width) {
                down.apply(column, &mut lines.scratch);
            }
        }

        let mut scores = vec![0.0; (orbits.len() + 1) * lags * fixed];
        for (two, scores) in orbits.chunks(2).zip(scores.chunks_mut(2 * lags * fixed)) {
            if self.run.is_cancelled() {
                break;
            }
            // Two orbits are the real and imaginary parts of one transform.
            let own = two.iter().position(|orbit| matches!(orbit, Orbit::Observed));
            let add_sums = |rows: &Range<usize>, parts: [&mut [S::Real]; 2]| {
                if let (Some(summing), Some(part)) = (&mut summing, own) {
                    summing.add(
                        rows,
                        parts[part],
                        &fixed_values[rows.start * width..],
                        self.run.level,
                    );
                }
            };
            let out = &mut products[0];
            self.view(0, &two[0], patch, |first| match two.get(1) {
                None => lines.transform_rows(patch, across, &[first], false, out, add_sums),
                Some(orbit) => self.view(0, orbit, patch, |second| {
                    lines.transform_rows(patch, across, &[first, second], false, out, add_sums)
                }),
            });
            for column in (0..width).map(|column| column * height..(column + 1) * height) {
                lines.values.clear();
                lines.values.extend_from_slice(&products[0][column.clone()]);
                down.apply(&mut lines.values, &mut lines.scratch);
                for (product, spectrum) in products.iter_mut().zip(spectra.iter()) {
                    let (product, spectrum) =
                        (&mut product[column.clone()], &spectrum[column.clone()]);
                    dispatch!(self.run.level, _ => multiply(product, &lines.values, spectrum));
                    // The products are conjugated, so a forward transform inverts them.
                    down.apply(product, &mut lines.scratch);
                }
            }
            for (source, product) in products.iter().enumerate() {
                let sums = self.read(patch, [down, across], product, lines);
                for (lag, sum) in sums.iter().enumerate() {
                    scores[lag * fixed + source] = sum.re;
                    scores[(lags + lag) * fixed + source] = -sum.im;
                }
            }
        }
        scores.truncate(orbits.len() * lags * fixed);
        (scores, summing.map(Summing::finish))
    }

    /// Finishes the transform of `product`, and adds up each lag's entries in the blocks.
    fn read(
        &self,
        patch: Patch,
        [down, across]: [&Transforms<S::Real>; 2],
        product: &[Complex<S::Real>],
        lines: &mut Lines<S::Cell, S::Real>,
    ) -> Vec<Complex<f64>> {
        let (layout, Lines { values, scratch, .. }) = (patch.layout, lines);
        let (height, width) = (patch.height(), patch.width());
        let mut sums = vec![Complex::default(); self.turns.slots.lags];
        let turned = |circles: Range<usize>| -> Vec<u16> {
            let mut turns = Vec::with_capacity(circles.len() * self.turns.slots.lags);
            dispatch!(self.run.level, _ => circles.for_each(|at| turns.extend(self.turns.of_circle(at))));
            turns
        };
        let column_turns = turned(patch.columns.circles.clone());
        // Rows that never turn are read as one.
        let circles = if down.is_still() { 1 } else { patch.rows.circles.len() };
        for circle in patch.rows.circles.clone().take(circles) {
            let places = &layout.circles[circle].places;
            let (top, size) = (places.start - patch.rows.places.start, places.len());
            if values.len() < size * width {
                values.resize(size * width, Complex::default());
            }
            if down.is_still() {
                let totals = product.chunks(height).map(|column| column.iter().sum());
                values.iter_mut().zip(totals).take(width).for_each(|(slot, total)| *slot = total);
                across.apply(&mut values[..width], scratch);
            } else {
                for (first, rows) in
                    (top..).step_by(LINES).zip(values[..size * width].chunks_mut(LINES * width))
                {
                    gather_rows(&product[first..], height, rows, width);
                    rows.chunks_mut(width).for_each(|row| across.apply(row, scratch));
                }
            }
            let row_turns = turned(circle..circle + 1);
            for (other, turns) in
                layout.of_band(patch.columns).iter().zip(column_turns.chunks(sums.len()))
            {
                let block = &values[other.places.start - patch.columns.places.start..];
                // Transforming twice grew the values by the block's size.
                let factor = ((size * other.places.len()) as f64).recip();
                for ((sum, &row), &column) in sums.iter_mut().zip(&row_turns).zip(turns) {
                    let value = block[usize::from(row) * width + usize::from(column)];
                    *sum += Complex::new(value.re.into(), value.im.into()) * factor;
                }
            }
        }
        sums
    }
}

impl<C: crate::pairs::Cell, T: Real> Lines<C, T> {
    /// Writes the transformed rows of one or two views to `out`, by columns. `visit` gets each
    /// strip's values afterwards.
    fn transform_rows<S: Scale<Cell = C, Real = T>>(
        &mut self,
        patch: Patch,
        across: &Transforms<T>,
        views: &[View<S>],
        once: bool,
        out: &mut [Complex<T>],
        mut visit: impl FnMut(&Range<usize>, [&mut [T]; 2]),
    ) {
        let Self { strip, parts, values, scratch } = self;
        let (height, width) = (patch.height(), patch.width());
        for part in parts.iter_mut() {
            part.clear();
            part.resize(BLOCK * width, T::zero());
        }
        for rows in patch.strips(views[0].corner) {
            for (view, part) in views.iter().zip(parts.iter_mut()) {
                patch.read(view, &rows, once, strip, part);
            }
            let [real, imaginary] = parts.each_mut().map(|part| &mut part[..rows.len() * width]);
            let groups = real.chunks(LINES * width).zip(imaginary.chunks(LINES * width));
            for (top, (real, imaginary)) in rows.clone().step_by(LINES).zip(groups) {
                values.clear();
                values.extend(real.iter().zip(imaginary).map(|(&re, &im)| Complex::new(re, im)));
                values.chunks_mut(width).for_each(|row| across.apply(row, scratch));
                scatter_rows(values, width, &mut out[top..], height);
            }
            visit(&rows, [real, imaginary]);
        }
    }
}

/// Copies up to `LINES` rows into columns that are `height` apart.
fn scatter_rows<T: Copy>(rows: &[T], width: usize, columns: &mut [T], height: usize) {
    if rows.len() == LINES * width {
        let rows: [&[T]; LINES] = std::array::from_fn(|row| &rows[row * width..][..width]);
        for at in 0..width {
            columns[at * height..][..LINES].copy_from_slice(&rows.map(|row| row[at]));
        }
        return;
    }
    for (index, row) in rows.chunks(width).enumerate() {
        row.iter().enumerate().for_each(|(at, &value)| columns[at * height + index] = value);
    }
}

/// The reverse.
fn gather_rows<T: Copy>(columns: &[T], height: usize, rows: &mut [T], width: usize) {
    if rows.len() == LINES * width {
        let mut each = rows.chunks_exact_mut(width);
        let mut rows: [&mut [T]; LINES] =
            std::array::from_fn(|_| &mut each.next().unwrap_or_default()[..width]);
        for at in 0..width {
            let column = &columns[at * height..][..LINES];
            rows.iter_mut().zip(column).for_each(|(row, &value)| row[at] = value);
        }
        return;
    }
    for (index, row) in rows.chunks_mut(width).enumerate() {
        row.iter_mut().enumerate().for_each(|(at, slot)| *slot = columns[at * height + index]);
    }
}

#[inline(always)]
fn multiply<T: Real>(products: &mut [Complex<T>], permuted: &[Complex<T>], fixed: &[Complex<T>]) {
    for ((product, x), y) in products.iter_mut().zip(permuted).zip(fixed) {
        *product = x.conj() * y;
    }
}
