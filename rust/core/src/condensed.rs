//! All of a source's distances, in SciPy's condensed order.

use fearless_simd::dispatch;

use crate::error::require;
use crate::pairs::{BLOCK, Pairs, Strip, Walk, row_start};
use crate::simd::whole;
use crate::{Result, Run};

/// A number type that distances are written as.
pub trait Stored: Copy + Send {
    fn store(distance: f64) -> Self;
}

impl Stored for f64 {
    #[inline(always)]
    fn store(distance: f64) -> Self {
        distance
    }
}

impl Stored for u16 {
    #[inline(always)]
    fn store(distance: f64) -> Self {
        whole(distance) as u16
    }
}

impl Stored for u8 {
    #[inline(always)]
    fn store(distance: f64) -> Self {
        whole(distance) as u8
    }
}

pub fn fill<T: Stored>(pairs: &dyn Pairs, mut out: &mut [T], run: &Run) -> Result<()> {
    let (walk, items) = (Walk::whole(pairs, true, run.level), pairs.items());
    require(out.len() == walk.pairs(), "The output has the wrong size.")?;
    let start = |block: usize| row_start(items, (block * BLOCK).min(items - 1));
    let parts = walk.cover.row_blocks().map(|block| {
        let part = out.split_off_mut(..start(block + 1) - start(block));
        (block, part.unwrap_or_default())
    });
    run.for_each(parts, walk.pairs(), Strip::default, |strip, (block, part)| {
        walk.visit(block, strip, |i, j, values| {
            let target = &mut part[row_start(items, i) + j - i - 1 - start(block)..];
            dispatch!(run.level, _ => store(values, target));
        });
    })?;
    Ok(())
}

#[inline(always)]
fn store<T: Stored>(values: &[f64], target: &mut [T]) {
    for (slot, &value) in target.iter_mut().zip(values) {
        *slot = T::store(value);
    }
}
