//! Ordered bins of distances. Counting them gives ranks without holding or sorting the pairs.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::pairs::{Cover, Grid, Pairs, Piecemeal, Strip, Walk, pair_count};
use crate::random::Random;
use crate::simd::whole;
use crate::{Result, Run};

pub enum Bins {
    /// Bins of one width from 0, and a last bin for the maximum alone.
    Grid(Grid),
    Knots(Knots),
}

/// Bins that follow the data: one for each sampled value, and one for each gap. Slower than a
/// grid, but any large group of ties gets its own bin, and no other bin is crowded.
pub struct Knots(Vec<f64>);

impl Knots {
    /// The sample is the whole source up to this many pairs.
    const SAMPLE: usize = 1 << 17;

    pub fn sample(pairs: &dyn Pairs, level: Level) -> Self {
        let items = pairs.items();
        let diagonals = Self::SAMPLE.div_ceil(items).min(items / 2);
        let diagonals = if pair_count(items) <= Self::SAMPLE { items / 2 } else { diagonals };
        // A fixed order keeps the statistic independent of the seed.
        let (cover, order) = (Cover::Ribbon { items, diagonals }, Random::new(0, 0).order(items));
        let arrange = move |order| pairs.arrange(order, true, level);
        let walk =
            Walk { tiles: Arc::new(Piecemeal { order: cover.laid_out(&order), arrange }), cover };
        let (mut strip, mut knots) = (Strip::default(), Vec::new());
        for block in cover.row_blocks() {
            walk.visit(block, &mut strip, |_, _, values| knots.extend_from_slice(values));
        }
        knots.sort_unstable_by(f64::total_cmp);
        knots.dedup();
        Self(knots)
    }

    #[inline(always)]
    fn locate(&self, value: f64) -> u32 {
        let below = self.0.partition_point(|&knot| knot < value);
        (2 * below + usize::from(self.0.get(below) == Some(&value))) as u32
    }
}

impl Bins {
    const BATCH: usize = 128;

    fn len(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.top() + 1,
            Self::Knots(knots) => 2 * knots.0.len() + 1,
        }
    }

    /// The bins of up to `BATCH` values.
    #[inline(always)]
    fn locate(&self, values: &[f64], bins: &mut [u32; Self::BATCH]) {
        let slots = bins.iter_mut().zip(values);
        match self {
            Self::Grid(grid) => {
                slots.for_each(|(bin, &value)| *bin = whole((value * grid.per_unit).floor()))
            }
            Self::Knots(knots) => slots.for_each(|(bin, &value)| *bin = knots.locate(value)),
        }
    }

    pub fn count(&self, walk: &Walk, run: &Run) -> Result<Vec<i64>> {
        let add = |counts: &mut Vec<i64>, values: &[f64]| {
            let mut bins = [0; Self::BATCH];
            for batch in values.chunks(Self::BATCH) {
                dispatch!(run.level, _ => self.locate(batch, &mut bins));
                bins[..batch.len()].iter().for_each(|&bin| counts[bin as usize] += 1);
            }
        };
        let mut parts = walk.tally(run, || vec![0; self.len()], add)?;
        let mut counts = parts.pop().unwrap_or_default();
        for part in parts {
            counts.iter_mut().zip(part).for_each(|(count, more)| *count += more);
        }
        Ok(counts)
    }

    /// Replaces each value with its bin's entry in `table`.
    pub fn look_up(&self, values: &mut [f64], table: &[f64], level: Level) {
        let mut bins = [0; Self::BATCH];
        for batch in values.chunks_mut(Self::BATCH) {
            dispatch!(level, _ => self.locate(batch, &mut bins));
            batch.iter_mut().zip(&bins).for_each(|(value, &bin)| *value = table[bin as usize]);
        }
    }
}
