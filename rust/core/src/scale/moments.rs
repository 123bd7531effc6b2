//! The mean and spread of a source's distances.

use fearless_simd::dispatch;

use crate::pairs::{Strip, Walk};
use crate::simd::sum;
use crate::{Result, Run};

#[derive(Clone, Copy, Default)]
pub struct Moments {
    count: f64,
    pub mean: f64,
    squares: f64,
}

impl Moments {
    pub fn of(walk: &Walk, run: &Run) -> Result<Self> {
        let mut whole = Self::default();
        let of_block = |strip: &mut Strip, block| {
            let mut part = Self::default();
            walk.visit(block, strip, |_, _, values| {
                part.merge(dispatch!(run.level, _ => Self::of_run(values)))
            });
            part
        };
        run.fold(walk.cover.row_blocks(), walk.pairs(), Strip::default, of_block, |part| {
            whole.merge(part)
        })?;
        Ok(whole)
    }

    #[inline(always)]
    fn of_run(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let first = values[0];
        let mean = first + sum(values, |value| value - first) / count;
        Self { count, mean, squares: sum(values, |value| (value - mean) * (value - mean)) }
    }

    /// The pairwise update of Chan, Golub and LeVeque, which does not cancel.
    fn merge(&mut self, other: Self) {
        if other.count > 0.0 {
            let (gap, share) = (other.mean - self.mean, other.count / (self.count + other.count));
            self.squares += other.squares + gap * gap * self.count * share;
            self.mean += gap * share;
            self.count += other.count;
        }
    }

    pub fn spread(&self) -> f64 {
        (self.squares / self.count).sqrt()
    }

    /// What brings the sum of squares to one, unless the values differ by rounding at most.
    pub fn factor(&self) -> Option<f64> {
        (self.spread() > 4.0 * f64::EPSILON * self.mean.abs()).then(|| self.squares.sqrt().recip())
    }
}
