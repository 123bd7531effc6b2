//! Sums of rows that trade places inside their strata, counted against the observed sums.
//!
//! Each total takes one row from each of several blocks. A permutation turns every stratum of a
//! block by a random step, which gives each total the null that full shuffles would.

use std::ops::Range;

use fearless_simd::dispatch;

use crate::error::require;
use crate::random::Random;
use crate::{Result, Run};

/// The columns that are summed at once, which fill three AVX2 registers.
const LANES: usize = 48;
const DRAWS_A_TASK: usize = 256;
/// So many terms' strata stay in the first-level cache while every draw reads them.
const TERMS_A_PASS: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row([i16; LANES]);

/// One row of a total, which may be any row of its stratum.
#[derive(Clone, Copy)]
pub struct Term {
    pub row: u32,
    /// Its stratum is the rows `start..start + size`.
    pub start: u32,
    pub size: u32,
    /// The strata of one block share their random numbers, so no total may hold two of them.
    pub block: u32,
}

/// For each total and column, how many permutations give at most the observed sum, and how many
/// at least. `values` has `width` to a row, and no sum of them may overflow.
pub fn traded_tails(
    values: &[i16],
    width: usize,
    totals: &[&[Term]],
    (permutations, seed): (usize, u64),
    run: &Run,
) -> Result<Vec<[u32; 2]>> {
    require(width > 0 && values.len().is_multiple_of(width), "The rows are ragged.")?;
    let terms = || totals.iter().flat_map(|terms| terms.iter());
    let is_sound = |term: &Term| {
        let end = term.start as usize + term.size as usize;
        (term.start as usize..end).contains(&(term.row as usize)) && end <= values.len() / width
    };
    require(terms().all(is_sound), "A row is outside its stratum.")?;
    let blocks = terms().map(|term| term.block as usize + 1).max().unwrap_or(0);
    let mut tails: Vec<[u32; 2]> = run.zeros(totals.len() * width)?;
    for first in (0..width).step_by(LANES) {
        let columns = first..width.min(first + LANES);
        run.stage(first as f64 / width as f64..columns.end as f64 / width as f64);
        let rows = padded_rows(values, width, &columns);
        let observed = Vec::from_iter(totals.iter().map(|terms| observed_sums(&rows, terms)));
        run.fold(
            (0..permutations).step_by(DRAWS_A_TASK),
            permutations.saturating_mul(terms().count()),
            || (vec![[0; DRAWS_A_TASK]; blocks], vec![Row([0; LANES]); DRAWS_A_TASK]),
            |(turns, sums), start| {
                draw_turns(turns, Random::new(seed, start as u64));
                let sums = &mut sums[..DRAWS_A_TASK.min(permutations - start)];
                Vec::from_iter(totals.iter().zip(&observed).map(|(terms, observed)| {
                    dispatch!(run.level, _ => count_tails(&rows, terms, turns, observed, sums))
                }))
            },
            |counts| {
                for (tails, [lower, upper]) in tails.chunks_mut(width).zip(counts) {
                    for (lane, tail) in tails[columns.clone()].iter_mut().enumerate() {
                        *tail =
                            [tail[0] + u32::from(lower[lane]), tail[1] + u32::from(upper[lane])];
                    }
                }
            },
        )?;
    }
    Ok(tails)
}

fn padded_rows(values: &[i16], width: usize, columns: &Range<usize>) -> Vec<Row> {
    Vec::from_iter(values.chunks(width).map(|values| {
        let mut row = Row([0; LANES]);
        row.0[..columns.len()].copy_from_slice(&values[columns.clone()]);
        row
    }))
}

fn observed_sums(rows: &[Row], terms: &[Term]) -> Row {
    let mut sums = Row([0; LANES]);
    terms.iter().for_each(|term| add(&mut sums, &rows[term.row as usize]));
    sums
}

/// Each turn is a fraction of a full circle, in 32 bits.
fn draw_turns(turns: &mut [[u32; DRAWS_A_TASK]], mut random: Random) {
    for pair in turns.as_flattened_mut().as_chunks_mut::<2>().0 {
        let bits = random.bits();
        *pair = [bits as u32, (bits >> 32) as u32];
    }
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row) {
    for (sum, value) in sums.0.iter_mut().zip(&row.0) {
        *sum = sum.wrapping_add(*value);
    }
}

#[inline(always)]
fn count_tails(
    rows: &[Row],
    terms: &[Term],
    turns: &[[u32; DRAWS_A_TASK]],
    observed: &Row,
    sums: &mut [Row],
) -> [[u16; LANES]; 2] {
    sums.fill(Row([0; LANES]));
    let mut donors = [[0; DRAWS_A_TASK]; TERMS_A_PASS];
    for terms in terms.chunks(TERMS_A_PASS) {
        for (donors, term) in donors.iter_mut().zip(terms) {
            let size = u64::from(term.size);
            let place = (u64::from(term.row - term.start) << 32).div_ceil(size) as u32;
            for (donor, turn) in donors.iter_mut().zip(&turns[term.block as usize]) {
                *donor = term.start + ((u64::from(turn.wrapping_add(place)) * size) >> 32) as u32;
            }
        }
        for (draw, sum) in (0..DRAWS_A_TASK).zip(sums.iter_mut()) {
            let mut total = *sum;
            for donors in &donors[..terms.len()] {
                add(&mut total, &rows[donors[draw] as usize]);
            }
            *sum = total;
        }
    }
    // The values were rounded, so sums that differ by no more than that usually adds are tied.
    let slack = terms.len().isqrt() as i16 + 1;
    let (most, least) = (
        observed.0.map(|sum| sum.saturating_add(slack)),
        observed.0.map(|sum| sum.saturating_sub(slack)),
    );
    let (mut lower, mut upper) = ([0; LANES], [0; LANES]);
    for sum in sums {
        for lane in 0..LANES {
            lower[lane] += u16::from(sum.0[lane] <= most[lane]);
            upper[lane] += u16::from(sum.0[lane] >= least[lane]);
        }
    }
    [lower, upper]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_are_those_of_every_combination_on_any_number_of_threads() {
        // Two blocks of three rows. Thirds tie only if rounding is allowed for.
        let values = [0, 333, 667, 0, 333, 667];
        let term = |row: u32| Term { row, start: row / 3 * 3, size: 3, block: row / 3 };
        let totals: [&[Term]; 2] = [&[term(1), term(4)], &[term(2), term(5)]];
        let tails =
            |threads| traded_tails(&values, 1, &totals, (90_000, 1), &Run::for_tests(threads));
        assert_eq!(tails(1), tails(3));
        for (found, ninths) in tails(1).unwrap().as_flattened().iter().zip([6, 6, 9, 1]) {
            assert!(found.abs_diff(ninths * 10_000) < 500);
        }
    }
}
