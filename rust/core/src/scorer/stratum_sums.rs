//! What strata alone explain of each item's sums.
//!
//! The pairs between two strata form a block, and no shuffle moves a pair out of its block. So a
//! score's mean over all shuffles is the sum, over the blocks, of Σx · Σy / pairs.

use std::ops::Range;

use fearless_simd::dispatch;

use super::item_sums::ItemSums;
use crate::pairs::{BLOCK, Strip, pair_count};
use crate::scale::Scaled;
use crate::simd::sum;
use crate::strata::Layout;
use crate::{Result, Run};

/// The sums of x and of y over some pairs.
type Totals = [f64; 2];

/// For each item, five sums over the blocks that it has pairs in:
/// - the part of its Σxy that the blocks' means account for;
/// - how far the null's mean falls when the item is deleted;
/// - the parts of its Σx², Σy² and Σxy that its own mean in each block accounts for.
pub struct StratumSums(pub [Vec<f64>; 5]);

impl StratumSums {
    fn zeros(items: usize) -> Self {
        Self(std::array::from_fn(|_| vec![0.0; items]))
    }

    /// With one stratum, the items' own sums are enough.
    pub fn without_strata(sums: &ItemSums) -> Self {
        let [x, y, ..] = &sums.0;
        let mut whole = Self::zeros(x.len());
        let block = [x, y].map(|sums| sums.iter().sum::<f64>() / 2.0);
        for item in 0..x.len() {
            whole.add(item, (block, pair_count(x.len())), ([x[item], y[item]], x.len() - 1));
        }
        whole
    }

    /// Both kinds of sums in one pass over the pairs.
    pub fn with_item_sums(
        x: &Scaled,
        y: &Scaled,
        mut strata: Vec<Vec<u32>>,
        run: &Run,
    ) -> Result<(ItemSums, Self)> {
        // No later stratum is then smaller, so a stratum's rows hold at most one total an item.
        strata.sort_by_key(Vec::len);
        let (layout, items) = (Layout::of(&strata), x.items());
        let (xs, ys) = (x.triangle_in(&layout.order), y.triangle_in(&layout.order));
        let of_block = |(x_strip, y_strip): &mut (Strip, Strip), block: usize| {
            let rows = block * BLOCK..items.min((block + 1) * BLOCK);
            let first = layout.stratum_at[rows.start];
            let mut margins: Vec<_> = (first..=layout.stratum_at[rows.end - 1])
                .map(|stratum| Margins::zeros(&layout, stratum, &rows))
                .collect();
            let mut sums = ItemSums::zeros(items);
            for columns in xs.strips(block) {
                let x_runs = xs.runs(block, columns.clone(), x_strip);
                for ((i, j, x_run), (_, _, y_run)) in x_runs.zip(ys.runs(block, columns, y_strip)) {
                    x.apply(x_run);
                    y.apply(y_run);
                    sums.add(i, j, x_run, y_run, run.level);
                    let margins = &mut margins[layout.stratum_at[i] - first];
                    dispatch!(run.level, _ => margins.add(&layout, i, j, [x_run, y_run]));
                }
            }
            (sums, margins)
        };

        let (mut item_sums, mut whole) = (ItemSums::zeros(items), Self::zeros(items));
        let mut unfinished: Option<Margins> = None;
        run.fold(xs.row_blocks(), xs.pairs(), Default::default, of_block, |(sums, parts)| {
            item_sums.merge(&sums, layout.order.iter().map(|&item| item as usize));
            for part in parts {
                let margins = match unfinished.take() {
                    Some(earlier) => earlier.joined(part),
                    None => part,
                };
                if margins.rows == layout.places[margins.stratum] {
                    whole.add_blocks(&layout, &margins);
                } else {
                    unfinished = Some(margins);
                }
            }
        })?;
        Ok((item_sums, whole))
    }

    /// The mean of the correlation over all shuffles.
    pub fn null_mean(&self) -> f64 {
        self.0[0].iter().sum::<f64>() / 2.0
    }

    /// Counts the blocks of a whole stratum with itself and with each later one.
    fn add_blocks(&mut self, layout: &Layout, margins: &Margins) {
        let rows = &margins.rows;
        let item = |place: usize| layout.order[place] as usize;
        for (stratum, columns) in layout.places.iter().enumerate().skip(margins.stratum) {
            let of_row = |place: usize| margins.by_row[margins.slot(layout, place, stratum)];
            let totals = rows.clone().map(of_row).fold([0.0; 2], plus);
            if stratum == margins.stratum {
                let block = (totals, pair_count(rows.len()));
                for place in rows.clone() {
                    let pairs = plus(of_row(place), margins.of_column(place));
                    self.add(item(place), block, (pairs, rows.len() - 1));
                }
            } else {
                let block = (totals, rows.len() * columns.len());
                for place in rows.clone() {
                    self.add(item(place), block, (of_row(place), columns.len()));
                }
                for place in columns.clone() {
                    self.add(item(place), block, (margins.of_column(place), rows.len()));
                }
            }
        }
    }

    /// Counts an item's `pairs` in one `block`. Each comes with its number of pairs.
    fn add(&mut self, item: usize, block: (Totals, usize), pairs: (Totals, usize)) {
        let (([all_x, all_y], all), ([x, y], count)) = (block, pairs);
        if count == 0 {
            return;
        }
        let (all, count) = (all as f64, count as f64);
        let (mean_x, mean_y) = (all_x / all, all_y / all);
        let without = if all > count { (all_x - x) * (all_y - y) / (all - count) } else { 0.0 };
        let terms = [
            x * mean_y + y * mean_x - count * mean_x * mean_y,
            all_x * mean_y - without,
            x * x / count,
            y * y / count,
            x * y / count,
        ];
        self.0.iter_mut().zip(terms).for_each(|(sums, term)| sums[item] += term);
    }
}

fn plus(a: Totals, b: Totals) -> Totals {
    [a[0] + b[0], a[1] + b[1]]
}

/// The totals of the pairs that some rows of one stratum have with later places.
struct Margins {
    stratum: usize,
    rows: Range<usize>,
    /// For each row, a total for this stratum and each later one.
    by_row: Vec<Totals>,
    /// For x and for y, a total for each place.
    by_column: [Vec<f64>; 2],
}

impl Margins {
    fn zeros(layout: &Layout, stratum: usize, block: &Range<usize>) -> Self {
        let places = &layout.places[stratum];
        let rows = places.start.max(block.start)..places.end.min(block.end);
        let by_row = vec![[0.0; 2]; rows.len() * (layout.places.len() - stratum)];
        let by_column = std::array::from_fn(|_| vec![0.0; layout.order.len()]);
        Self { stratum, rows, by_row, by_column }
    }

    #[inline(always)]
    fn slot(&self, layout: &Layout, row: usize, stratum: usize) -> usize {
        (row - self.rows.start) * (layout.places.len() - self.stratum) + stratum - self.stratum
    }

    fn of_column(&self, place: usize) -> Totals {
        [self.by_column[0][place], self.by_column[1][place]]
    }

    /// Counts the pairs of `i` with `j`, `j + 1`, …
    #[inline(always)]
    fn add(&mut self, layout: &Layout, i: usize, j: usize, runs: [&[f64]; 2]) {
        for (totals, run) in self.by_column.iter_mut().zip(runs) {
            totals[j..].iter_mut().zip(run).for_each(|(total, value)| *total += value);
        }
        let mut start = 0;
        while start < runs[0].len() {
            let stratum = layout.stratum_at[j + start];
            let end = runs[0].len().min(layout.places[stratum].end - j);
            let more = [sum(&runs[0][start..end], |x| x), sum(&runs[1][start..end], |y| y)];
            let slot = self.slot(layout, i, stratum);
            self.by_row[slot] = plus(self.by_row[slot], more);
            start = end;
        }
    }

    /// With the rows that come next.
    fn joined(mut self, next: Self) -> Self {
        self.rows.end = next.rows.end;
        self.by_row.extend(next.by_row);
        for (totals, more) in self.by_column.iter_mut().zip(next.by_column) {
            totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
        }
        self
    }
}
