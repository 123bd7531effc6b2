//! Scores each arrangement of a few movable items by its own sum over their pairs.
//!
//! The items that cannot move are summed once: among themselves, and against each movable item in
//! each place that it can take.

use fearless_simd::{dispatch, prelude::*};

use super::stratum_sums::Sums;
use crate::pairs::{BLOCK, Cover, Strip, pair_count};
use crate::products::{HALF, Line, products};
use crate::scale::{Frame, Scale, Scaled};
use crate::scheme::{Circles, Shuffles};
use crate::{Result, Run};

/// Products in one task.
const TASK_PRODUCTS: usize = 1 << 18;

/// From this many fixed sources on, they share each arrangement through a matrix product.
const MANY_FIXED: usize = 8;

/// What one fixed source adds to a score. Both squares have a row for each movable place.
struct Terms {
    /// The source's own values.
    among_movable: Vec<f64>,
    /// For each item that may take the place, its sum with the still items.
    with_still: Vec<f64>,
    among_still: f64,
}

pub fn score(
    permuted: &Scaled,
    fixed: &[Scaled],
    shuffles: &Shuffles,
    run: &Run,
) -> Result<Vec<f64>> {
    let (items, movable) = (permuted.items(), shuffles.movable);
    let rows = movable_rows(permuted, shuffles, run)?;
    let square = among_movable(&rows, items, movable);
    let terms_of = |source: &Scaled| {
        let own = movable_rows(source, shuffles, run)?;
        let sums = |place: &[f64]| {
            Vec::from_iter(rows.chunks(items).map(|row| dot(&row[movable..], &place[movable..])))
        };
        Ok(Terms {
            among_movable: among_movable(&own, items, movable),
            with_still: own.chunks(items).flat_map(sums).collect(),
            among_still: among_still(permuted, source, shuffles, run)?,
        })
    };
    let terms = fixed.iter().map(terms_of).collect::<Result<Vec<_>>>()?;

    if fixed.len() >= MANY_FIXED && movable == items {
        return by_products(&square, &terms, shuffles, run);
    }
    let mut scores = run.zeros(shuffles.count * fixed.len())?;
    let batch = TASK_PRODUCTS.div_ceil(pair_count(movable) + 1);
    let tasks = scores.chunks_mut(batch * fixed.len()).enumerate();
    run.for_each(
        tasks,
        shuffles.count * pair_count(movable) / 8,
        || vec![0; movable],
        |order, (task, scores)| {
            for (number, scores) in (task * batch..).zip(scores.chunks_mut(fixed.len())) {
                shuffles.arrangement(number, order);
                for (score, terms) in scores.iter_mut().zip(&terms) {
                    let of_place = |place: usize| {
                        let item = order[place] as usize;
                        let later = &terms.among_movable[place * movable + place + 1..];
                        gathered_dot(&square[item * movable..], &order[place + 1..], later)
                            + terms.with_still[place * movable + item]
                    };
                    *score = (0..movable).map(of_place).sum::<f64>() + terms.among_still;
                }
            }
        },
    )?;
    Ok(scores)
}

/// Each movable item's scaled values with every later item.
fn movable_rows(source: &Scaled, shuffles: &Shuffles, run: &Run) -> Result<Vec<f64>> {
    let (items, triangle) = (source.items(), source.triangle_in(&shuffles.layout));
    let (mut rows, mut strip) = (run.zeros(shuffles.movable * items)?, Strip::default());
    for block in 0..shuffles.movable.div_ceil(BLOCK) {
        triangle.visit(block, &mut strip, |i, j, values| {
            if i < shuffles.movable {
                source.prepare(values);
                rows[i * items + j..][..values.len()].copy_from_slice(values);
            }
        });
    }
    Ok(rows)
}

fn among_movable(rows: &[f64], items: usize, movable: usize) -> Vec<f64> {
    let value = |i: usize, j: usize| rows[i.min(j) * items + i.max(j)];
    (0..movable).flat_map(|i| (0..movable).map(move |j| value(i, j))).collect()
}

fn among_still(x: &Scaled, y: &Scaled, shuffles: &Shuffles, run: &Run) -> Result<f64> {
    let still = &shuffles.layout[shuffles.movable..];
    if still.len() < 2 {
        return Ok(0.0);
    }
    let layout = Circles::by_size(vec![still.to_vec()], None);
    let frame = Frame::new(&layout.order, Cover::Triangle { items: still.len() }, false);
    Ok(Sums::of(x, y, &layout, &frame, run)?.products)
}

/// Scores blocks of arrangements against blocks of fixed sources, where every item is movable.
fn by_products(
    square: &[f64],
    terms: &[Terms],
    shuffles: &Shuffles,
    run: &Run,
) -> Result<Vec<f64>> {
    let (items, pairs) = (shuffles.movable, pair_count(shuffles.movable));
    let own = Vec::from_iter(0..items as u32);
    let mut fixed: Vec<Line<f64>> =
        run.zeros(terms.len().next_multiple_of(BLOCK) / HALF * pairs)?;
    for (source, terms) in terms.iter().enumerate() {
        pack(&terms.among_movable, &own, source, &mut fixed);
    }
    let mut scores = run.zeros(shuffles.count * terms.len())?;
    let buffers = || (vec![0; items], vec![Line::default(); 2 * pairs]);
    let tasks = scores.chunks_mut(BLOCK * terms.len()).enumerate();
    run.for_each(tasks, shuffles.count * pairs, buffers, |(order, lines), (task, scores)| {
        for lane in 0..scores.len() / terms.len() {
            shuffles.arrangement(task * BLOCK + lane, order);
            pack(square, order, lane, lines);
        }
        let mut dots = [[0.0; BLOCK]; BLOCK];
        for (first, block) in (0..).step_by(BLOCK).zip(fixed.chunks(2 * pairs)) {
            dispatch!(run.level, simd => float64_products(simd, lines, block, &mut dots));
            for (scores, dots) in scores.chunks_mut(terms.len()).zip(&dots) {
                scores[first..].iter_mut().zip(dots).for_each(|(score, &dot)| *score = dot);
            }
        }
    })?;
    Ok(scores)
}

#[inline(always)]
fn float64_products<S: Simd>(
    simd: S,
    a: &[Line<f64>],
    b: &[Line<f64>],
    out: &mut [[f64; BLOCK]; BLOCK],
) {
    products::<S, S::f64s>(simd, a, b, out);
}

/// Writes the pairs of `square`, with its items in `order`, to one lane of `lines`.
fn pack(square: &[f64], order: &[u32], lane: usize, lines: &mut [Line<f64>]) {
    let mut lines = lines[lane / HALF * pair_count(order.len())..].iter_mut();
    for (place, &item) in order.iter().enumerate() {
        let row = &square[item as usize * order.len()..];
        for (&other, line) in order[place + 1..].iter().zip(&mut lines) {
            line.0[lane % HALF] = row[other as usize];
        }
    }
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

#[inline(always)]
fn gathered_dot(row: &[f64], places: &[u32], fixed: &[f64]) -> f64 {
    places.iter().zip(fixed).map(|(&place, value)| row[place as usize] * value).sum()
}
