//! Sums of products of one permuted source with one or more fixed ones. Each scorer returns one
//! value a fixed source for each arrangement, and the observed arrangement comes first.

pub mod blocks;
pub mod direct;
pub mod item_sums;
mod patch;
pub mod rotation;
pub mod stratum_sums;

#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::scheme::Slots;

/// Each batch of orbits in turn, with every one of its `tasks`.
fn in_batches(
    slots: &Slots,
    batch: usize,
    tasks: usize,
) -> impl ExactSizeIterator<Item = (Range<usize>, usize)> + use<> {
    let orbits = slots.orbits();
    (0..orbits.div_ceil(batch) * tasks).map(move |index| {
        let first = index / tasks * batch;
        (first..orbits.min(first + batch), index % tasks)
    })
}

/// What a worker has prepared for each orbit of its latest batch.
struct Arranged<T> {
    orbits: Range<usize>,
    each: Vec<T>,
}

impl<T> Default for Arranged<T> {
    fn default() -> Self {
        Self { orbits: 0..0, each: Vec::new() }
    }
}

impl<T> Arranged<T> {
    fn of(&mut self, orbits: &Range<usize>, prepare: impl Fn(usize) -> T) -> &[T] {
        if self.orbits != *orbits {
            self.each.clear();
            self.each.extend(orbits.clone().map(prepare));
            self.orbits = orbits.clone();
        }
        &self.each
    }
}
