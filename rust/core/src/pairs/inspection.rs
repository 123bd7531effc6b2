//! Checks a user's square matrix in one pass.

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
    let of_rows = |(): &mut (), top: usize| {
        let rows = top..items.min(top + BLOCK);
        let (mut largest, mut gaps) = ([0.0; BLOCK], [0.0; BLOCK]);
        for j in top..items {
            let mirrored = &square[j * items..][rows.clone()];
            for (((i, &below), gap), largest) in
                rows.clone().zip(mirrored).zip(&mut gaps).zip(&mut largest)
            {
                let (above, below): (f64, f64) = (square[i * items + j].into(), below.into());
                let difference = (above - below).abs();
                // Written so that a NaN counts as infinite, and without a branch.
                let difference =
                    if difference < f64::INFINITY { difference } else { f64::INFINITY };
                *gap = if difference > *gap { difference } else { *gap };
                *largest = if above.abs() > *largest { above.abs() } else { *largest };
            }
        }
        (top, largest, gaps)
    };
    let mut whole = Inspection::default();
    run.fold(
        (0..items).step_by(BLOCK),
        square.len() / 4,
        || (),
        of_rows,
        |(top, largest, gaps)| {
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
