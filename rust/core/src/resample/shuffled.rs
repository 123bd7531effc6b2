//! Shuffled copies of values, for tests that score them by a matrix product.

use std::ops::Range;

use crate::error::require;
use crate::scheme::Shuffles;
use crate::{Result, Run, strata};

pub struct Shuffled {
    /// By arrangement, column and item.
    pub values: Vec<f32>,
    /// The arrangements of the whole test, and whether they are all that there are.
    pub count: usize,
    pub exhaustive: bool,
}

/// `columns` lie end to end. Arrangement 0 is the observed one, and `wanted` is cut at the last.
pub fn shuffled(
    columns: &[f32],
    items: usize,
    labels: Option<&[u32]>,
    (permutations, seed): (usize, u64),
    wanted: Range<usize>,
    run: &Run,
) -> Result<Shuffled> {
    require(items > 0 && columns.len().is_multiple_of(items), "The columns are ragged.")?;
    strata::check(items, labels)?;
    let shuffles = Shuffles::new(&strata::members(items, labels), permutations, seed);
    let numbers = wanted.start..wanted.end.min(shuffles.count);
    let (mut values, mut order) =
        (run.room(numbers.len() * columns.len())?, vec![0; shuffles.movable]);
    let mut donors = Vec::from_iter(0..items as u32);
    for number in numbers {
        shuffles.arrangement(number, &mut order);
        for (&item, &place) in shuffles.layout.iter().zip(&order) {
            donors[item as usize] = shuffles.layout[place as usize];
        }
        for column in columns.chunks(items) {
            values.extend(donors.iter().map(|&donor| column[donor as usize]));
        }
    }
    Ok(Shuffled { values, count: shuffles.count, exhaustive: shuffles.exhaustive })
}
