//! Sums over random subsets. One partial shuffle with a running sum serves every size at once.

use fearless_simd::dispatch;

use crate::error::require;
use crate::random::Random;
use crate::{Result, Run};

/// For each of `draws` shuffles, a value for each of the rising `sizes`: the sum of that many first
/// rows when `width` is 1, and otherwise the squared length of that sum.
pub fn subset_sums(
    rows: &[f64],
    width: usize,
    sizes: &[usize],
    draws: usize,
    seed: u64,
    run: &Run,
) -> Result<Vec<f64>> {
    let (count, largest) = (rows.len() / width.max(1), sizes.last().copied().unwrap_or(0));
    require(
        width > 0 && sizes.is_sorted() && (1..=count).contains(&largest),
        "A subset has an impossible size.",
    )?;
    run.reserve(8 * (draws * sizes.len()) as u64)?;
    let mut sums = vec![0.0; draws * sizes.len()];
    let draws_a_task = (1usize << 20).max(8 * count).div_ceil(largest * width);
    let tasks = sums.chunks_mut(draws_a_task * sizes.len()).enumerate();
    run.for_each(
        tasks,
        draws.saturating_mul(largest * width),
        || (),
        |(), (task, sums)| {
            let mut random = Random::new(seed, task as u64);
            // A shuffle is uniform from any starting order, so one draw carries on from the last.
            let mut order: Vec<u32> = (0..count as u32).collect();
            let mut total = vec![0.0; width];
            for sums in sums.chunks_mut(sizes.len()) {
                total.fill(0.0);
                let mut taken = 0;
                for (sum, &size) in sums.iter_mut().zip(sizes) {
                    let picks = (taken..size).map(|place| {
                        order.swap(place, place + random.below(count - place));
                        order[place] as usize
                    });
                    *sum = if width == 1 {
                        total[0] += picks.map(|row| rows[row]).sum::<f64>();
                        total[0]
                    } else {
                        dispatch!(run.level, _ => add_rows(&mut total, rows, picks))
                    };
                    taken = size;
                }
            }
        },
    )?;
    Ok(sums)
}

/// Returns the new total's squared length.
#[inline(always)]
fn add_rows(total: &mut [f64], rows: &[f64], picks: impl Iterator<Item = usize>) -> f64 {
    let width = total.len();
    for row in picks {
        total.iter_mut().zip(&rows[row * width..][..width]).for_each(|(sum, value)| *sum += value);
    }
    crate::simd::sum(total, |value| value * value)
}
