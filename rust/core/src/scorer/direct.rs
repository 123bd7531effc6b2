//! Scores each arrangement of a few movable items by its own sum over their pairs.
//!
//! The items that cannot move are summed once: among themselves, and against each movable item in
//! each place that it can take.

use crate::pairs::{BLOCK, Strip, pair_count};
use crate::scale::Scaled;
use crate::scheme::Shuffles;
use crate::{Result, Run};

/// Products in one task.
const TASK_PRODUCTS: usize = 1 << 18;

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
                source.apply(values);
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
    let (xs, ys) = (x.triangle_in(still), y.triangle_in(still));
    let of_block = |(x_strip, y_strip): &mut (Strip, Strip), block: usize| {
        let mut sum = 0.0;
        for columns in xs.strips(block) {
            let x_runs = xs.runs(block, columns.clone(), x_strip);
            for ((_, _, x_run), (_, _, y_run)) in x_runs.zip(ys.runs(block, columns, y_strip)) {
                x.apply(x_run);
                y.apply(y_run);
                sum += dot(x_run, y_run);
            }
        }
        sum
    };
    let mut total = 0.0;
    run.fold(xs.row_blocks(), xs.pairs(), Default::default, of_block, |sum| total += sum)?;
    Ok(total)
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

#[inline(always)]
fn gathered_dot(row: &[f64], places: &[u32], fixed: &[f64]) -> f64 {
    places.iter().zip(fixed).map(|(&place, value)| row[place as usize] * value).sum()
}
