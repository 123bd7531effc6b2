//! Each item's sums over its own pairs, from which a jackknife leaves it out.

use std::ops::Mul;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

/// For each item: the sums of x, y, x², y², xy, x³ and x²y.
pub struct ItemSums(pub [Vec<f64>; 7]);

impl ItemSums {
    pub fn zeros(items: usize) -> Self {
        Self(std::array::from_fn(|_| vec![0.0; items]))
    }

    /// Counts the pairs of `i` with `j`, `j + 1`, …
    pub fn add(&mut self, i: usize, j: usize, x: &[f64], y: &[f64], level: Level) {
        dispatch!(level, simd => self.add_run(simd, i, j, x, y));
    }

    #[inline(always)]
    fn add_run<S: Simd>(&mut self, simd: S, i: usize, j: usize, x: &[f64], y: &[f64]) {
        let mut totals = [f64x8::splat(simd, 0.0); 7];
        let ((x_eights, x_rest), (y_eights, y_rest)) = (x.as_chunks(), y.as_chunks());
        for (at, (x, y)) in (j..).step_by(8).zip(x_eights.iter().zip(y_eights)) {
            let (x, y) = (f64x8::load_array_ref(simd, x), f64x8::load_array_ref(simd, y));
            for ((sums, total), term) in self.0.iter_mut().zip(&mut totals).zip(terms(x, y)) {
                let sums = &mut sums[at..at + 8];
                (f64x8::from_slice(simd, sums) + term).store_slice(sums);
                *total += term;
            }
        }
        for (sums, total) in self.0.iter_mut().zip(totals) {
            sums[i] += total.reduce_sum();
        }
        for (at, (&x, &y)) in (j + 8 * x_eights.len()..).zip(x_rest.iter().zip(y_rest)) {
            for (sums, term) in self.0.iter_mut().zip(terms(x, y)) {
                sums[at] += term;
                sums[i] += term;
            }
        }
    }

    /// Adds `part`, whose places belong to `owners`.
    pub fn merge(&mut self, part: &Self, owners: impl Iterator<Item = usize> + Clone) {
        for (sums, more) in self.0.iter_mut().zip(&part.0) {
            owners.clone().zip(more).for_each(|(item, more)| sums[item] += more);
        }
    }

    pub fn correlation(&self) -> f64 {
        self.0[4].iter().sum::<f64>() / 2.0
    }
}

#[inline(always)]
fn terms<T: Copy + Mul<Output = T>>(x: T, y: T) -> [T; 7] {
    [x, y, x * x, y * y, x * y, x * x * x, x * x * y]
}
