//! Maps a source's distances, or their ranks, to values with sum 0 and sum of squares 1. The sum
//! of two such sources' products is then their correlation.

mod bins;
mod coded;
mod moments;
mod scaled;

use std::sync::Arc;

pub use coded::Coded;
use rustfft::FftNum;
pub use scaled::Scaled;

use crate::pairs::{Cell, Cover, Piecemeal, Tiles};
use crate::simd::sum;

/// The precision that scores are worked out in.
pub trait Real: FftNum + Default + Into<f64> + bytemuck::Pod {}

impl Real for f32 {}
impl Real for f64 {}

/// A source with its scale. A cell becomes a value in two steps, of which each kind needs one.
pub trait Scale: Sync {
    type Cell: Cell;
    type Real: Real;

    fn items(&self) -> usize;

    /// The mean of the distances or of their ranks from 1, and the root of their summed squared
    /// deviations.
    fn moments(&self) -> [f64; 2];

    fn arrange(&self, order: Vec<u32>) -> Box<dyn Tiles<Self::Cell> + '_>;

    /// The same for a frame's order, in which the cells may have been kept.
    fn in_frame(&self, frame: &Frame) -> Arc<dyn Tiles<Self::Cell> + '_>;

    fn is_kept(&self) -> bool;

    fn prepare(&self, cells: &mut [Self::Cell]);

    /// Gives a prepared cell's value.
    fn values(&self) -> impl Fn(Self::Cell) -> Self::Real + Copy;
}

/// An order of the items, and the pairs in it that scales are fitted on.
pub struct Frame {
    /// Laid out for the cover.
    pub order: Vec<u32>,
    pub cover: Cover,
    /// Whether the pairs only stand for all the others.
    pub is_sample: bool,
}

impl Frame {
    pub fn new(order: &[u32], cover: Cover, is_sample: bool) -> Self {
        Self { order: cover.laid_out(order), cover, is_sample }
    }

    fn tiles<'a, C: Cell>(
        &self,
        arrange: impl Fn(Vec<u32>) -> Box<dyn Tiles<C> + 'a> + Send + Sync + 'a,
    ) -> Box<dyn Tiles<C> + 'a> {
        let order = self.order.clone();
        if self.is_sample { Box::new(Piecemeal { order, arrange }) } else { arrange(order) }
    }
}

struct Midranks {
    /// Each bin's, centred and scaled.
    table: Vec<f64>,
    norm: f64,
    /// Whether tying the values within each bin leaves a correlation right to well under 1e-6.
    is_fine: bool,
}

/// Gives `None` if one bin has everything. The last bin holds true ties.
fn midranks(counts: Vec<f64>) -> Option<Midranks> {
    let total = sum(&counts, |count| count);
    let (inexact, tied) = counts.split_at(counts.len() - 1);
    let tying = |count: f64| (count * count * count - count) / 12.0;
    let lost_squares = sum(inexact, tying);
    let crowd = (total - tied[0]) / 1000.0;
    let is_crowded = inexact.iter().fold(false, |any, &count| any | (count > crowd));

    let (mut table, mut below, mut squares) = (counts, 0.0, 0.0);
    for slot in &mut table {
        let count = *slot;
        below += count;
        *slot = below - (count + total) / 2.0;
        squares += count * *slot * *slot;
    }
    let factor = squares.sqrt().recip();
    table.iter_mut().for_each(|rank| *rank *= factor);
    let is_fine = (lost_squares / squares / total).sqrt() < 1.5e-7 && !is_crowded;
    (squares > 0.0).then(|| Midranks { table, norm: squares.sqrt(), is_fine })
}
