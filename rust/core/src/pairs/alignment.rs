//! The edits of cheapest alignments, from which costs are learned.

use std::ops::Range;

use super::{BLOCK, Pairs, Weighted, pair_count, row_start};
use crate::error::require;
use crate::{Result, Run};

impl Weighted<'_> {
    /// How often each edit is in the pairs' best alignments, each pair counted `weights` times.
    /// This is the gradient, in the costs, of the weighted sum of the distances.
    pub fn edit_counts(&self, weights: &[f64], run: &Run) -> Result<Vec<f64>> {
        let items = self.items();
        require(weights.len() == pair_count(items), "Each pair needs a weight.")?;
        let of_rows = |table: &mut Vec<f32>, rows: Range<usize>| {
            let mut counts = vec![0.0; self.size * self.size];
            for i in rows {
                for (j, &weight) in
                    (i + 1..items).zip(&weights[row_start(items, i)..]).filter(|(_, w)| **w != 0.0)
                {
                    let words = [i, j].map(|item| self.words.get(item as u32));
                    self.align(words, table, |a, b| {
                        counts[a as usize * self.size + b as usize] += weight
                    });
                }
            }
            counts
        };
        let mut whole = vec![0.0; self.size * self.size];
        let tasks = (0..items).step_by(BLOCK).map(|top| top..items.min(top + BLOCK));
        run.fold(tasks, 16 * weights.len(), Vec::new, of_rows, |part| {
            whole.iter_mut().zip(part).for_each(|(count, more)| *count += more);
        })?;
        Ok(whole)
    }

    /// Gives `visit` each edit of a cheapest alignment.
    fn align(&self, [a, b]: [&[u32]; 2], table: &mut Vec<f32>, mut visit: impl FnMut(u32, u32)) {
        let (gap, width) = (self.gap(), b.len() + 1);
        let gaps = self.costs_of(gap);
        table.resize((a.len() + 1) * width, 0.0);
        table[0] = 0.0;
        (0..b.len()).for_each(|j| table[j + 1] = table[j] + gaps[b[j] as usize]);
        for (i, &symbol) in a.iter().enumerate() {
            let (costs, deletion) = (self.costs_of(symbol), gaps[symbol as usize]);
            let (above, row) = table[i * width..].split_at_mut(width);
            row[0] = above[0] + deletion;
            for (j, &other) in b.iter().enumerate() {
                let direct = (above[j] + costs[other as usize]).min(above[j + 1] + deletion);
                row[j + 1] = direct.min(row[j] + gaps[other as usize]);
            }
        }
        let (mut i, mut j) = (a.len(), b.len());
        while i + j > 0 {
            let here = i * width + j;
            if i > 0
                && j > 0
                && table[here]
                    == table[here - width - 1] + self.costs_of(a[i - 1])[b[j - 1] as usize]
            {
                (i, j) = (i - 1, j - 1);
                visit(a[i], b[j]);
            } else if j == 0
                || (i > 0 && table[here] == table[here - width] + gaps[a[i - 1] as usize])
            {
                i -= 1;
                visit(a[i], gap);
            } else {
                j -= 1;
                visit(gap, b[j]);
            }
        }
    }
}
