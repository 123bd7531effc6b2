//! The bootstrap of a mean over groups of unequal size.

use crate::error::require;
use crate::random::Random;
use crate::{Result, Run};

/// For each resample of the groups, the sum of their totals over the sum of their sizes.
pub fn bootstrap_ratios(
    totals: &[f64],
    sizes: &[f64],
    resamples: usize,
    seed: u64,
    run: &Run,
) -> Result<Vec<f64>> {
    require(totals.len() == sizes.len(), "Each group needs a total and a size.")?;
    const RESAMPLES_A_TASK: usize = 64;
    let mut ratios = vec![0.0; resamples];
    let tasks = ratios.chunks_mut(RESAMPLES_A_TASK).enumerate();
    run.for_each(
        tasks,
        resamples.saturating_mul(totals.len()),
        || (),
        |(), (task, ratios)| {
            let mut random = Random::new(seed, task as u64);
            for ratio in ratios {
                let drawn = (0..totals.len()).map(|_| random.below(totals.len()));
                let (total, size) =
                    drawn.fold((0.0, 0.0), |sum, at| (sum.0 + totals[at], sum.1 + sizes[at]));
                *ratio = total / size;
            }
        },
    )?;
    Ok(ratios)
}
