//! Sums over random subsets that take as many items from each stratum as given ones do.
//!
//! One partial shuffle of each stratum, with a running sum, serves every subset at once.

use std::collections::BTreeSet;

use fearless_simd::{dispatch, f64x8, prelude::*};

use crate::error::require;
use crate::random::Random;
use crate::strata::{self, Layout};
use crate::{Result, Run};

/// Wide rows are added this many columns at a time, so that those of all the rows stay in cache.
const COLUMNS: usize = 8 * VECTORS;
const VECTORS: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Columns([[f64; 8]; VECTORS]);

/// A running sum that some subset needs.
struct Stop {
    /// Whether it is its stratum's first, and so starts from zero.
    restarts: bool,
    /// The picks that it adds to the sum before it.
    picks: usize,
}

/// How one draw serves all the subsets.
struct Plan {
    layout: Layout,
    /// The items that are picked from each stratum.
    depths: Vec<usize>,
    stops: Vec<Stop>,
    /// For each subset, the stops that add up to it.
    subsets: Vec<Vec<u32>>,
}

impl Plan {
    fn new(items: usize, labels: Option<&[u32]>, subsets: &[&[u32]]) -> Self {
        let layout = Layout::of(&strata::members(items, labels));
        let mut stratum_of = vec![0; items];
        for (&item, &stratum) in layout.order.iter().zip(&layout.stratum_at) {
            stratum_of[item as usize] = stratum;
        }
        let counts_by_stratum = |members: &&[u32]| -> Vec<(usize, usize)> {
            let mut strata: Vec<_> =
                members.iter().map(|&item| stratum_of[item as usize]).collect();
            strata.sort_unstable();
            strata.chunk_by(PartialEq::eq).map(|alike| (alike[0], alike.len())).collect()
        };
        let counts: Vec<_> = subsets.iter().map(counts_by_stratum).collect();
        let needed = Vec::from_iter(BTreeSet::from_iter(counts.iter().flatten().copied()));
        let (mut depths, mut stops) = (vec![0; layout.places.len()], Vec::new());
        for &(stratum, count) in &needed {
            stops.push(Stop { restarts: depths[stratum] == 0, picks: count - depths[stratum] });
            depths[stratum] = count;
        }
        let stop_of = |count| needed.partition_point(|earlier| earlier < count) as u32;
        let subsets = counts.iter().map(|counts| counts.iter().map(stop_of).collect()).collect();
        Self { layout, depths, stops, subsets }
    }

    /// Adds one draw to `picks`. A shuffle is uniform from any `order`, so none is reset.
    fn draw(&self, order: &mut [u32], random: &mut Random, picks: &mut Vec<u32>) {
        for (places, &depth) in self.layout.places.iter().zip(&self.depths) {
            let stratum = &mut order[places.clone()];
            for place in 0..depth {
                stratum.swap(place, place + random.below(stratum.len() - place));
            }
            picks.extend_from_slice(&stratum[..depth]);
        }
    }

    fn add_values(&self, values: &[f64], mut picks: &[u32], totals: &mut [f64], sums: &mut [f64]) {
        let mut total = 0.0;
        for (stop, slot) in self.stops.iter().zip(&mut *totals) {
            let rows = picks.split_off(..stop.picks).unwrap_or_default();
            let more: f64 = rows.iter().map(|&row| values[row as usize]).sum();
            total = if stop.restarts { more } else { total + more };
            *slot = total;
        }
        for (sum, stops) in sums.iter_mut().zip(&self.subsets) {
            *sum = stops.iter().map(|&stop| totals[stop as usize]).sum();
        }
    }

    #[inline(always)]
    fn add_squares<S: Simd>(
        &self,
        simd: S,
        slice: &[Columns],
        mut picks: &[u32],
        totals: &mut [Columns],
        sums: &mut [f64],
    ) {
        let zero = f64x8::splat(simd, 0.0);
        let mut total = [zero; VECTORS];
        for (stop, slot) in self.stops.iter().zip(&mut *totals) {
            if stop.restarts {
                total = [zero; VECTORS];
            }
            add_rows(&mut total, slice, picks.split_off(..stop.picks).unwrap_or_default());
            for (part, slot) in total.iter().zip(&mut slot.0) {
                part.store_array(slot);
            }
        }
        for (sum, stops) in sums.iter_mut().zip(&self.subsets) {
            let (mut total, mut squares) = ([zero; VECTORS], zero);
            add_rows(&mut total, totals, stops);
            for part in total {
                squares += part * part;
            }
            *sum += squares.reduce_sum();
        }
    }
}

#[inline(always)]
fn add_rows<S: Simd>(total: &mut [f64x8<S>; VECTORS], rows: &[Columns], chosen: &[u32]) {
    for &row in chosen {
        for (part, more) in total.iter_mut().zip(&rows[row as usize].0) {
            *part += f64x8::load_array_ref(part.simd, more);
        }
    }
}

/// For each subset, a value for each of `draws` random ones like it: the sum of their rows when
/// `width` is 1, and otherwise the squared length of that sum.
pub fn subset_sums(
    rows: &[f64],
    width: usize,
    strata: Option<&[u32]>,
    subsets: &[&[u32]],
    draws: usize,
    seed: u64,
    run: &Run,
) -> Result<Vec<f64>> {
    let items = rows.len().checked_div(width).unwrap_or(0);
    strata::check(items, strata)?;
    let fits = |members: &&[u32]| {
        let distinct = BTreeSet::from_iter(members.iter().map(|&item| item as usize));
        distinct.len() == members.len() && distinct.last().is_some_and(|&last| last < items)
    };
    require(!subsets.is_empty() && subsets.iter().all(fits), "A subset does not fit the items.")?;
    let plan = Plan::new(items, strata, subsets);
    let picked: usize = plan.depths.iter().sum();
    let slices = if width == 1 { Vec::new() } else { sliced(rows, width, run)? };
    let draws_a_task = ((1usize << 20) / width).max(16 * items).div_ceil(picked);

    let of_task = |picks: &mut Vec<u32>, task: usize| {
        let count = draws_a_task.min(draws - task * draws_a_task);
        let (mut random, mut order) = (Random::new(seed, task as u64), plan.layout.order.clone());
        picks.clear();
        (0..count).for_each(|_| plan.draw(&mut order, &mut random, picks));
        let mut sums = vec![0.0; count * subsets.len()];
        if width == 1 {
            let mut totals = vec![0.0; plan.stops.len()];
            for (picks, sums) in picks.chunks(picked).zip(sums.chunks_mut(subsets.len())) {
                plan.add_values(rows, picks, &mut totals, sums);
            }
        }
        let mut totals = vec![Columns::default(); plan.stops.len()];
        for slice in slices.chunks(items).take_while(|_| !run.is_cancelled()) {
            for (picks, sums) in picks.chunks(picked).zip(sums.chunks_mut(subsets.len())) {
                dispatch!(run.level, simd => plan.add_squares(simd, slice, picks, &mut totals, sums));
            }
        }
        (task * draws_a_task, sums)
    };
    let mut sums = run.zeros(subsets.len() * draws)?;
    let tasks = 0..draws.div_ceil(draws_a_task);
    run.fold(tasks, draws.saturating_mul(picked * width), Vec::new, of_task, |(first, part)| {
        for (subset, sums) in sums.chunks_mut(draws).enumerate() {
            let drawn = part[subset..].iter().step_by(subsets.len());
            sums[first..].iter_mut().zip(drawn).for_each(|(sum, &value)| *sum = value);
        }
    })?;
    Ok(sums)
}

fn sliced(rows: &[f64], width: usize, run: &Run) -> Result<Vec<Columns>> {
    let mut slices = run.room(rows.len() / width * width.div_ceil(COLUMNS))?;
    for first in (0..width).step_by(COLUMNS) {
        for row in rows.chunks(width) {
            let (mut columns, values) =
                (Columns::default(), &row[first..width.min(first + COLUMNS)]);
            columns.0.as_flattened_mut()[..values.len()].copy_from_slice(values);
            slices.push(columns);
        }
    }
    Ok(slices)
}
