//! Maps a source's distances, or their ranks, to values with sum 0 and sum of squares 1. The sum
//! of two such sources' products is then their correlation.

mod bins;
mod moments;

use bins::{Bins, Grid, Knots};
use fearless_simd::Level;
use moments::Moments;

use crate::pairs::{Matrix, Pairs, Tiles, Triangle, Values, pair_count};
use crate::simd::sum;
use crate::{Result, Run, condensed};

/// Up to this many items, distances are always taken in float64 and ranked exactly.
const FEW_ITEMS: usize = 256;
/// The bins in a unit of distance, for continuous values.
const COARSE_BINS: f64 = (1 << 16) as f64;
const FINE_BINS: f64 = (1 << 19) as f64;
/// Below this standard deviation, float32's rounding could show in a correlation.
const LEAST_FLOAT32_SPREAD: f64 = 0.01;

enum Scale {
    Linear { mean: f64, factor: f64 },
    Ranks { bins: Bins, table: Vec<f64>, factor: f64 },
}

/// A source with its scale.
pub struct Scaled<'a> {
    source: &'a dyn Pairs,
    /// The distances or their ranks, where they were worked out and kept.
    held: Option<Box<dyn Pairs>>,
    ranks: bool,
    precise: bool,
    scale: Scale,
    level: Level,
}

impl<'a> Scaled<'a> {
    /// Gives `None` when all the distances are equal.
    pub fn fit(source: &'a dyn Pairs, ranks: bool, run: &Run) -> Result<Option<Self>> {
        let held = hold(source, ranks, run)?;
        let pairs = held.as_deref().unwrap_or(source);
        let mut precise = !matches!(pairs.values(), Values::Continuous { .. });
        let scale = loop {
            let triangle = Triangle::new(pairs, precise, run.level);
            let (scale, trusted) = if ranks && held.is_none() {
                rank_scale(pairs, &triangle, precise, run)?
            } else {
                let moments = Moments::of(&triangle, run)?;
                let scale =
                    moments.factor().map(|factor| Scale::Linear { mean: moments.mean, factor });
                (scale, moments.spread() >= LEAST_FLOAT32_SPREAD)
            };
            if precise || trusted {
                break scale;
            }
            precise = true;
        };
        Ok(scale.map(|scale| Self { source, held, ranks, precise, scale, level: run.level }))
    }

    fn pairs(&self) -> &dyn Pairs {
        self.held.as_deref().unwrap_or(self.source)
    }

    pub fn items(&self) -> usize {
        self.source.items()
    }

    /// The mean of the distances or of their ranks from 1, and the root of their summed squared
    /// deviations.
    pub fn moments(&self) -> [f64; 2] {
        let mean_rank = (pair_count(self.items()) + 1) as f64 / 2.0;
        match self.scale {
            Scale::Ranks { factor, .. } => [mean_rank, factor.recip()],
            // Held ranks are doubled, to make them whole.
            Scale::Linear { factor, .. } if self.ranks => [mean_rank, factor.recip() / 2.0],
            Scale::Linear { mean, factor } => [mean, factor.recip()],
        }
    }

    pub fn arrange(&self, order: Vec<u32>) -> Box<dyn Tiles + '_> {
        self.pairs().arrange(order, self.precise, self.level)
    }

    pub fn triangle_in(&self, order: &[u32]) -> Triangle<'_> {
        Triangle::in_order(self.pairs(), order, self.precise, self.level)
    }

    /// Replaces distances with their scaled values.
    #[inline(always)]
    pub fn apply(&self, values: &mut [f64]) {
        match &self.scale {
            Scale::Linear { mean, factor } => {
                values.iter_mut().for_each(|v| *v = (*v - mean) * factor)
            }
            Scale::Ranks { bins, table, .. } => bins.look_up(values, table, self.level),
        }
    }

    /// All the scaled values, in condensed order.
    #[cfg(test)]
    pub fn condensed(&self, run: &Run) -> Result<Vec<f64>> {
        let triangle = Triangle::new(self.pairs(), self.precise, self.level);
        let mut values = vec![0.0; triangle.pairs()];
        condensed::fill_mapped(&triangle, self.items(), &mut values, run, |values| {
            self.apply(values)
        })?;
        Ok(values)
    }
}

/// Keeps the distances of a few items, and the exact ranks of whatever is in memory.
fn hold(source: &dyn Pairs, ranks: bool, run: &Run) -> Result<Option<Box<dyn Pairs>>> {
    let items = source.items();
    if let Some(exact) = ranks.then(|| source.exact_ranks(run)).flatten() {
        return Ok(Some(Box::new(exact?)));
    }
    let is_coarse = matches!(source.values(), Values::Discrete { per_unit: 1.0, .. });
    if items > FEW_ITEMS || is_coarse {
        return Ok(None);
    }
    let mut distances = vec![0.0; pair_count(items)];
    condensed::fill(source, &mut distances, run)?;
    let matrix = Matrix::new(distances, items)?;
    if ranks { hold(&matrix, ranks, run) } else { Ok(Some(Box::new(matrix))) }
}

/// The scale of ranks, and whether its bins are fine enough.
fn rank_scale(
    pairs: &dyn Pairs,
    triangle: &Triangle,
    precise: bool,
    run: &Run,
) -> Result<(Option<Scale>, bool)> {
    let in_grid = |max, per_unit| ranks_in(Bins::Grid(Grid { max, per_unit }), triangle, run);
    match pairs.values() {
        Values::Discrete { max, per_unit } => in_grid(max, per_unit),
        Values::Continuous { max } if !precise => {
            // Errors average out over many pairs, which allows a table that stays in cache.
            let coarse = if triangle.pairs() < 1 << 18 { 2.0 * COARSE_BINS } else { COARSE_BINS };
            let (scale, trusted) = in_grid(max, coarse)?;
            if trusted { Ok((scale, true)) } else { in_grid(max, FINE_BINS) }
        }
        _ => ranks_in(Bins::Knots(Knots::sample(pairs, run.level)), triangle, run),
    }
}

fn ranks_in(bins: Bins, triangle: &Triangle, run: &Run) -> Result<(Option<Scale>, bool)> {
    let counts: Vec<f64> =
        bins.count(triangle, run)?.into_iter().map(|count| count as f64).collect();
    let (total, mut below, mut squares) = (triangle.pairs() as f64, 0.0, 0.0);
    let centred_midrank = |&count: &f64| {
        below += count;
        let rank = below - (count + total) / 2.0;
        squares += count * rank * rank;
        rank
    };
    let mut table: Vec<f64> = counts.iter().map(centred_midrank).collect();
    let factor = squares.sqrt().recip();
    table.iter_mut().for_each(|rank| *rank *= factor);
    let trusted = squares > 0.0 && fine_enough(&counts, total, squares);
    Ok(((squares > 0.0).then_some(Scale::Ranks { bins, table, factor }), trusted))
}

/// Whether tying the values within each bin leaves a correlation right to well under 1e-6. The
/// last bin holds true ties.
fn fine_enough(counts: &[f64], total: f64, squares: f64) -> bool {
    let (inexact, tied) = counts.split_at(counts.len() - 1);
    let lost_squares = sum(inexact, |count| count * count * count - count) / 12.0;
    let crowd = (total - tied[0]) / 1000.0;
    (lost_squares / squares / total).sqrt() < 1.5e-7 && inexact.iter().all(|&count| count <= crowd)
}
