//! Sums over random subsets. One partial shuffle with a running sum serves every size at once.

use fearless_simd::{dispatch, f64x8, prelude::*};

use crate::error::require;
use crate::random::Random;
use crate::{Result, Run};

/// Wide rows are added a few columns at a time, so that those of all the rows stay in cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Columns([f64; 8]);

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
    let slices = if width == 1 { Vec::new() } else { sliced(rows, width) };
    let mut sums = vec![0.0; draws * sizes.len()];
    let draws_a_task = ((1usize << 20) / width).max(16 * count).div_ceil(largest);
    let tasks = sums.chunks_mut(draws_a_task * sizes.len()).enumerate();
    run.for_each(tasks, draws.saturating_mul(largest * width), Vec::new, |picks, (task, sums)| {
        let mut random = Random::new(seed, task as u64);
        // A shuffle is uniform from any starting order, so one draw carries on from the last.
        let mut order: Vec<u32> = (0..count as u32).collect();
        picks.clear();
        for sums in sums.chunks_mut(sizes.len()) {
            (0..largest).for_each(|place| order.swap(place, place + random.below(count - place)));
            if width == 1 {
                running_sums(rows, &order, sizes, sums);
            } else {
                picks.extend_from_slice(&order[..largest]);
            }
        }
        for slice in slices.chunks(count).take_while(|_| !run.is_cancelled()) {
            for (picks, sums) in picks.chunks(largest).zip(sums.chunks_mut(sizes.len())) {
                dispatch!(run.level, simd => add_squares(simd, slice, picks, sizes, sums));
            }
        }
    })?;
    Ok(sums)
}

fn sliced(rows: &[f64], width: usize) -> Vec<Columns> {
    let from = |first: usize| {
        let columns =
            move |row: &[f64]| std::array::from_fn(|at| *row.get(first + at).unwrap_or(&0.0));
        rows.chunks(width).map(columns).map(Columns)
    };
    (0..width).step_by(8).flat_map(from).collect()
}

fn running_sums(values: &[f64], picks: &[u32], sizes: &[usize], sums: &mut [f64]) {
    let (mut total, mut taken) = (0.0, 0);
    for (sum, &size) in sums.iter_mut().zip(sizes) {
        total += picks[taken..size].iter().map(|&row| values[row as usize]).sum::<f64>();
        (*sum, taken) = (total, size);
    }
}

#[inline(always)]
fn add_squares<S: Simd>(
    simd: S,
    slice: &[Columns],
    picks: &[u32],
    sizes: &[usize],
    sums: &mut [f64],
) {
    let (mut total, mut taken) = (f64x8::splat(simd, 0.0), 0);
    for (sum, &size) in sums.iter_mut().zip(sizes) {
        for &row in &picks[taken..size] {
            total += f64x8::load_array_ref(simd, &slice[row as usize].0);
        }
        *sum += (total * total).reduce_sum();
        taken = size;
    }
}
