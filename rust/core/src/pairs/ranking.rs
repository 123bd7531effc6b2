//! Exact, tie-aware ranks of a matrix in memory, by a distribution sort.
//!
//! An entry is a 32-bit key that rises with the value, then the pair's row and column. Values are
//! compared only where keys are equal.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Matrix, Pairs, pair_count, row_start};
use crate::error::require;
use crate::{Result, Run};

/// Entries that one task spreads into buckets, and that a bucket holds on average.
const CHUNK: usize = 1 << 18;
const BUCKET: usize = 1 << 13;

/// Twice each pair's midrank, which is a whole number, in condensed order.
pub fn doubled_ranks<V: Copy + Into<f64> + Send + Sync>(
    matrix: &Matrix<V>,
    run: &Run,
) -> Result<Vec<u32>> {
    let (items, pairs) = (matrix.items(), pair_count(matrix.items()));
    run.reserve(12 * pairs as u64)?;
    require(items <= 1 << 16, "Spearman's method takes matrices of up to 65,536 items.")?;
    let rows_a_chunk = CHUNK.div_ceil(items);
    let chunks = || (0..items).step_by(rows_a_chunk).map(|top| top..items.min(top + rows_a_chunk));

    // Sampled bounds are enough: values beyond them share a key, and are compared.
    let sample =
        || (0..items).step_by(items.div_ceil(64)).flat_map(|i| matrix.row(i)).map(|&v| v.into());
    let (low, high) = (sample().fold(f64::MAX, f64::min), sample().fold(f64::MIN, f64::max));
    let per_unit = f64::from(u32::MAX) / (high - low);
    let buckets = (pairs / BUCKET + 1).next_power_of_two();
    let mut spread = Vec::new();
    let spread_rows = |entries: &mut Vec<u64>, rows: Range<usize>| {
        entries.clear();
        for i in rows {
            let entry = |(j, &v): (usize, &V)| {
                u64::from(((v.into() - low) * per_unit) as u32) << 32 | (i << 16 | j) as u64
            };
            entries.extend((i + 1..).zip(matrix.row(i)).map(entry));
        }
        let (mut sorted, mut starts) = (Vec::new(), Vec::new());
        distribute(entries, buckets, 0, &mut sorted, &mut starts);
        (sorted, starts)
    };
    run.fold(chunks(), pairs, Vec::new, spread_rows, |chunk| spread.push(chunk))?;

    // Zeroed pages are mapped on first use, and so by all the workers at once. Such an allocation
    // cannot be tried, so an equal one is tried first.
    drop(run.room::<u32>(pairs)?);
    let ranks: Vec<AtomicU32> = vec![0; pairs].into_iter().map(AtomicU32::new).collect();
    let pair = |entry: u64| ((entry >> 16) as u16 as usize, entry as u16 as usize);
    let value = |entry: u64| -> f64 {
        let (i, j) = pair(entry);
        matrix.row(i)[j - i - 1].into()
    };
    let buffers = || (Vec::new(), Vec::new(), Vec::new());
    run.for_each(0..buckets, pairs, buffers, |(entries, sorted, starts), bucket| {
        entries.clear();
        let mut below = 0;
        for (chunk, starts) in &spread {
            entries.extend_from_slice(&chunk[starts[bucket] as usize..starts[bucket + 1] as usize]);
            below += starts[bucket] as usize;
        }
        sort(entries, buckets.ilog2(), sorted, starts);
        let mut assign = |tied: &[u64]| {
            for (i, j) in tied.iter().map(|&entry| pair(entry)) {
                ranks[row_start(items, i) + j - i - 1]
                    .store((2 * below + tied.len()) as u32, Relaxed);
            }
            below += tied.len();
        };
        for alike in sorted.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            if alike.len() == 1 {
                assign(alike);
            } else {
                alike.sort_unstable_by(|&a, &b| value(a).total_cmp(&value(b)));
                alike.chunk_by(|&a, &b| value(a) == value(b)).for_each(&mut assign);
            }
        }
    })?;
    Ok(ranks.into_iter().map(AtomicU32::into_inner).collect())
}

/// Orders `entries` into a power of two of buckets, by the bits after the first `skipped`.
fn distribute(
    entries: &[u64],
    buckets: usize,
    skipped: u32,
    sorted: &mut Vec<u64>,
    starts: &mut Vec<u32>,
) {
    let bucket = |entry: u64| ((entry << skipped) >> 1 >> (63 - buckets.ilog2())) as usize;
    starts.clear();
    starts.resize(buckets + 2, 0);
    entries.iter().for_each(|&entry| starts[bucket(entry) + 2] += 1);
    let mut total = 0;
    for start in starts.iter_mut() {
        total += *start;
        *start = total;
    }
    sorted.resize(entries.len(), 0);
    for &entry in entries {
        let next = &mut starts[bucket(entry) + 1];
        sorted[*next as usize] = entry;
        *next += 1;
    }
}

/// Sorts entries whose first `shared` bits are equal.
fn sort(entries: &[u64], shared: u32, sorted: &mut Vec<u64>, starts: &mut Vec<u32>) {
    distribute(
        entries,
        (2 * entries.len()).next_power_of_two().min(1 << 17),
        shared,
        sorted,
        starts,
    );
    if starts.windows(2).any(|bounds| bounds[1] - bounds[0] > 32) {
        return starts
            .windows(2)
            .for_each(|bounds| sorted[bounds[0] as usize..bounds[1] as usize].sort_unstable());
    }
    // Every entry is now within a few places of its own.
    for mut place in 1..sorted.len() {
        while place > 0 && sorted[place - 1] > sorted[place] {
            sorted.swap(place - 1, place);
            place -= 1;
        }
    }
}
