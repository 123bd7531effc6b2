//! Sums of values under flips of their signs, eight values to a table look-up.

use crate::random::Random;
use crate::{Result, Run};

const FLIPS_A_TASK: usize = 4096;

/// `count` signed sums, of which the first flips nothing. With no seed, the bits of each sum's
/// number are its flips, so 2ⁿ sums are all there are.
pub fn signed_sums(values: &[f64], count: usize, seed: Option<u64>, run: &Run) -> Result<Vec<f64>> {
    let mut sums = run.zeros(count)?;
    let tasks = sums.chunks_mut(FLIPS_A_TASK).enumerate();
    run.for_each(
        tasks,
        count.saturating_mul(values.len()) / 16,
        || [[0.0; 256]; 8],
        |tables, (task, sums)| {
            let first = (task * FLIPS_A_TASK) as u64;
            // Each sum's rounding errors are carried along, or ties among many values would break.
            let mut errors = [0.0; FLIPS_A_TASK];
            for (stream, values) in (0..).zip(values.chunks(64)).take_while(|_| !run.is_cancelled())
            {
                let mut eights = values.chunks(8);
                tables
                    .iter_mut()
                    .for_each(|table| tabulate(eights.next().unwrap_or_default(), table));
                let mut random = seed.map(|seed| Random::new(seed, stream).skip(first));
                for ((number, sum), error) in (first..).zip(&mut *sums).zip(&mut errors) {
                    let drawn = random.as_mut().map(Random::bits).filter(|_| number > 0);
                    let flips = drawn.unwrap_or(number).to_le_bytes();
                    let pair = |at: usize| {
                        tables[at][flips[at] as usize] + tables[at + 1][flips[at + 1] as usize]
                    };
                    let term = (pair(0) + pair(2)) + (pair(4) + pair(6)) - *error;
                    let total = *sum + term;
                    (*sum, *error) = (total, (total - *sum) - term);
                }
            }
        },
    )?;
    Ok(sums)
}

/// Entry `b` is the sum of up to eight `values`, with those negated whose bit is set in `b`.
fn tabulate(values: &[f64], table: &mut [f64; 256]) {
    table[0] = 0.0;
    for bit in 0..8 {
        let value = values.get(bit).copied().unwrap_or(0.0);
        let (kept, flipped) = table.split_at_mut(1 << bit);
        for (kept, flipped) in kept.iter_mut().zip(flipped) {
            (*kept, *flipped) = (*kept + value, *kept - value);
        }
    }
}
