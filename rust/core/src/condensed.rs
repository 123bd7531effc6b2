//! All of a source's distances, in SciPy's condensed order.

use fearless_simd::{Level, dispatch};

use crate::error::require;
use crate::pairs::{BLOCK, Cell, Pairs, Strip, Walk, row_start};
use crate::{Result, Run};

/// A number type that distances are written as.
pub trait Stored: Copy + Send {
    /// What they are worked out as.
    type Cell: Cell;

    fn walk(pairs: &dyn Pairs, level: Level) -> Result<Walk<'_, Self::Cell>>;

    fn store(cell: Self::Cell) -> Self;
}

impl Stored for f64 {
    type Cell = f64;

    fn walk(pairs: &dyn Pairs, level: Level) -> Result<Walk<'_>> {
        Ok(Walk::whole(pairs, true, level))
    }

    #[inline(always)]
    fn store(distance: f64) -> Self {
        distance
    }
}

impl Stored for u16 {
    type Cell = u16;

    fn walk(pairs: &dyn Pairs, level: Level) -> Result<Walk<'_, u16>> {
        Walk::whole_numbers(pairs, level)
    }

    #[inline(always)]
    fn store(distance: u16) -> Self {
        distance
    }
}

impl Stored for u8 {
    type Cell = u16;

    fn walk(pairs: &dyn Pairs, level: Level) -> Result<Walk<'_, u16>> {
        Walk::whole_numbers(pairs, level)
    }

    #[inline(always)]
    fn store(distance: u16) -> Self {
        distance as u8
    }
}

pub fn fill<T: Stored>(pairs: &dyn Pairs, mut out: &mut [T], run: &Run) -> Result<()> {
    let (walk, items) = (T::walk(pairs, run.level)?, pairs.items());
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
fn store<T: Stored>(values: &[T::Cell], target: &mut [T]) {
    for (slot, &value) in target.iter_mut().zip(values) {
        *slot = T::store(value);
    }
}
