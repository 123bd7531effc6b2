//! The edits of cheapest alignments, from which costs are learned.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::cost_lanes::{Columns, Lanes, Profile, by_length};
use super::{BLOCK, Pairs, Weighted, cycled, pair_count, row_start};
use crate::error::require;
use crate::{Result, Run};

#[derive(Default)]
struct Scratch {
    profile: Profile,
    /// Every row of the dynamic program.
    table: Vec<Lanes>,
    /// The weight of the alignments that pass through each cell of one row.
    flows: Vec<Lanes>,
    /// The weight of each edit in the profile.
    uses: Vec<Lanes>,
}

impl Weighted<'_> {
    /// How often each edit is in the pairs' best alignments, each pair counted `weights` times.
    /// This is the gradient, in the costs, of the weighted sum of the distances.
    pub fn edit_counts(&self, weights: &[f64], run: &Run) -> Result<Vec<f64>> {
        let items = self.items();
        require(weights.len() == pair_count(items), "Each pair needs a weight.")?;
        let order = cycled(&Vec::from_iter(0..items as u32), 0, items);
        let of_rows = |scratch: &mut Scratch, top: usize| {
            let mut counts = vec![0.0; self.size * self.size];
            for left in (top..items).step_by(BLOCK) {
                let weight = |row: usize, column: usize| {
                    let (i, j) = (top + row, left + column);
                    if i < j && j < items { weights[row_start(items, i) + j - i - 1] } else { 0.0 }
                };
                for columns in by_length(self, &order[left..]) {
                    let rows = &order[top..top + BLOCK];
                    dispatch!(run.level, simd => self.count(simd, rows, &columns, weight, scratch, &mut counts));
                }
            }
            counts
        };
        let mut whole = vec![0.0; self.size * self.size];
        run.fold(
            (0..items).step_by(BLOCK),
            4 * weights.len(),
            Scratch::default,
            of_rows,
            |part| {
                whole.iter_mut().zip(part).for_each(|(count, more)| *count += more);
            },
        )?;
        Ok(whole)
    }

    #[inline(always)]
    fn count<S: Simd>(
        &self,
        simd: S,
        rows: &[u32],
        columns: &Columns,
        weight: impl Fn(usize, usize) -> f64,
        scratch: &mut Scratch,
        counts: &mut [f64],
    ) {
        let Scratch { profile, table, flows, uses } = scratch;
        profile.fill(self, rows, columns);
        let width = profile.longest + 1;
        uses.clear();
        uses.resize(profile.symbols.len() * profile.longest, Lanes::default());
        for (row, word) in rows.iter().map(|&item| self.words.get(item)).enumerate() {
            table.resize(table.len().max((word.len() + 1) * width), Lanes::default());
            profile.first_row(simd, table);
            for (i, &symbol) in word.iter().enumerate() {
                let (above, below) = table[i * width..].split_at_mut(width);
                profile.next_row(simd, symbol, self.deletion(symbol), above, below);
            }

            // Each pair's weight flows from its last cell back along a cheapest path.
            flows.clear();
            flows.resize(width, Lanes::default());
            for (lane, &(word, column)) in columns.iter().enumerate() {
                flows[word.len()].0[lane] = weight(row, column) as f32;
            }
            for (i, &symbol) in word.iter().enumerate().rev() {
                let rows = &table[i * width..][..2 * width];
                let deleted =
                    flow_up(simd, profile, (symbol, self.deletion(symbol)), rows, flows, uses);
                counts[symbol as usize * self.size + self.gap() as usize] += f64::from(deleted);
            }
            let mut inserted = f32x16::splat(simd, 0.0);
            for (flow, insertions) in flows[1..].iter().zip(&mut *uses).rev() {
                inserted += flow.load(simd);
                add(insertions, inserted);
            }
        }
        for &symbol in &profile.symbols {
            let counts = &mut counts[symbol as usize * self.size..];
            for (lane, (word, _)) in columns.iter().enumerate() {
                for (used, &other) in uses[profile.start(symbol)..].iter().zip(*word) {
                    counts[other as usize] += f64::from(used.0[lane]);
                }
            }
        }
    }
}

/// Moves `flows` from the second of two `rows` to the first, and returns the weight of deletions.
#[inline(always)]
fn flow_up<S: Simd>(
    simd: S,
    profile: &Profile,
    (symbol, deletion): (u32, f32),
    rows: &[Lanes],
    flows: &mut [Lanes],
    uses: &mut [Lanes],
) -> f32 {
    let (above, row) = rows.split_at(flows.len());
    let zero = f32x16::splat(simd, 0.0);
    let (mut inserted, mut substituted, mut all_deleted) = (zero, zero, zero);
    for (j, substitution) in profile.substitutions(symbol).iter().enumerate().rev() {
        let (here, flow) = (row[j + 1].load(simd), flows[j + 1].load(simd) + inserted);
        let substitutes = here.simd_eq(above[j].load(simd) + substitution.load(simd));
        let deletes = here.simd_eq(above[j + 1].load(simd) + deletion);
        let gapped = substitutes.select(zero, flow);
        let deleted = deletes.select(gapped, zero);
        (deleted + substituted).store_array(&mut flows[j + 1].0);
        (inserted, substituted) = (deletes.select(zero, gapped), substitutes.select(flow, zero));
        add(&mut uses[j], inserted);
        add(&mut uses[profile.start(symbol) + j], substituted);
        all_deleted += deleted;
    }
    let deleted = flows[0].load(simd) + inserted;
    (deleted + substituted).store_array(&mut flows[0].0);
    (all_deleted + deleted).reduce_sum()
}

#[inline(always)]
fn add<S: Simd>(sums: &mut Lanes, more: f32x16<S>) {
    (sums.load(more.simd) + more).store_array(&mut sums.0);
}
