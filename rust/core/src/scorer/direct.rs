//! Scores each arrangement of a few items by its own sum over the pairs.

use crate::pairs::{pair_count, row_start};
use crate::scale::Scaled;
use crate::scheme::Shuffles;
use crate::{Result, Run};

/// Products in one task.
const TASK_PRODUCTS: usize = 1 << 18;

pub fn score(
    permuted: &Scaled,
    fixed: &[Scaled],
    shuffles: &Shuffles,
    run: &Run,
) -> Result<Vec<f64>> {
    let items = permuted.items();
    let pairs = pair_count(items);
    let square = square(&permuted.condensed(run)?, items);
    let fixed = fixed.iter().map(|source| source.condensed(run)).collect::<Result<Vec<_>>>()?;
    let mut scores = vec![0.0; shuffles.count * fixed.len()];
    let batch = TASK_PRODUCTS.div_ceil(pairs);
    let tasks = scores.chunks_mut(batch * fixed.len()).enumerate();
    run.for_each(
        tasks,
        shuffles.count * pairs / 8,
        || vec![0; items],
        |order, (task, scores)| {
            for (number, scores) in (task * batch..).zip(scores.chunks_mut(fixed.len())) {
                shuffles.arrangement(number, order);
                for (score, fixed) in scores.iter_mut().zip(&fixed) {
                    let row_sum = |i: usize| {
                        let row = &square[order[i] as usize * items..][..items];
                        gathered_dot(row, &order[i + 1..], &fixed[row_start(items, i)..])
                    };
                    *score = (0..items - 1).map(row_sum).sum();
                }
            }
        },
    )?;
    Ok(scores)
}

/// The bytes that scoring holds.
pub fn memory(items: usize, sources: usize) -> u64 {
    8 * (items * items + sources * pair_count(items)) as u64
}

fn square(condensed: &[f64], items: usize) -> Vec<f64> {
    let mut square = vec![0.0; items * items];
    let places = (0..items).flat_map(|i| (i + 1..items).map(move |j| (i, j)));
    for ((i, j), &value) in places.zip(condensed) {
        square[i * items + j] = value;
        square[j * items + i] = value;
    }
    square
}

#[inline(always)]
fn gathered_dot(row: &[f64], places: &[u32], fixed: &[f64]) -> f64 {
    places.iter().zip(fixed).map(|(&place, value)| row[place as usize] * value).sum()
}
