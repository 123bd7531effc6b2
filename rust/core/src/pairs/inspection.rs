//! Checks a user's square matrix in one pass.

use fearless_simd::dispatch;

use super::BLOCK;
use crate::error::require;
use crate::{Result, Run};

/// What shows whether a square matrix is fit to use.
#[derive(Default)]
pub struct Inspection {
    pub largest: f64,
    /// The largest difference from a mirrored cell, infinite if either is not finite.
    pub asymmetry: f64,
    /// The row that has it.
    pub row: usize,
}

pub fn inspect<V: Copy + Into<f64> + Sync>(
    square: &[V],
    items: usize,
    run: &Run,
) -> Result<Inspection> {
    require(square.len() == items * items, "The matrix is not square.")?;
    let of_rows =
        |(): &mut (), top: usize| (top, dispatch!(run.level, _ => rows_from(square, items, top)));
    let mut whole = Inspection::default();
    run.fold(
        (0..items).step_by(BLOCK),
        square.len() / 4,
        || (),
        of_rows,
        |(top, (largest, gaps))| {
            whole.largest = largest.into_iter().fold(whole.largest, f64::max);
            for (row, gap) in (top..).zip(gaps) {
                if gap > whole.asymmetry {
                    (whole.asymmetry, whole.row) = (gap, row);
                }
            }
        },
    )?;
    Ok(whole)
}

/// For each of a block's rows, its largest value from the diagonal on, and its largest asymmetry.
#[inline(always)]
fn rows_from<V: Copy + Into<f64>>(
    square: &[V],
    items: usize,
    top: usize,
) -> ([f64; BLOCK], [f64; BLOCK]) {
    let height = BLOCK.min(items - top);
    let (mut largest, mut gaps, mut above) = ([0.0; BLOCK], [0.0; BLOCK], [[0.0; BLOCK]; BLOCK]);
    for left in (top..items).step_by(BLOCK) {
        let width = BLOCK.min(items - left);
        for row in 0..height {
            let values = &square[(top + row) * items + left..][..width];
            above.iter_mut().zip(values).for_each(|(column, &value)| column[row] = value.into());
        }
        for (column, above) in (left..left + width).zip(&above) {
            let pairs = above.iter().zip(&square[column * items + top..][..height]);
            for ((&above, &below), (gap, largest)) in pairs.zip(gaps.iter_mut().zip(&mut largest)) {
                // Written so that a NaN counts as infinite, and without a branch.
                let difference = (above - below.into()).abs();
                let difference =
                    if difference < f64::INFINITY { difference } else { f64::INFINITY };
                *gap = if difference > *gap { difference } else { *gap };
                *largest = if above.abs() > *largest { above.abs() } else { *largest };
            }
        }
    }
    (largest, gaps)
}
