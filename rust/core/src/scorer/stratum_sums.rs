//! Each item's sums, and what strata alone explain of them.
//!
//! The pairs between two strata form a block, and no shuffle moves a pair out of its block. So a
//! score's mean over all shuffles is the sum, over the blocks, of Σx · Σy / pairs.

use std::collections::BTreeMap;
use std::ops::Range;

use super::item_sums::ItemSums;
use super::patch::{Patch, PatchSums, Summing, Totals, View};
use crate::pairs::{BLOCK, Strip, pair_count};
use crate::scale::{Frame, Scale};
use crate::scheme::{Band, Circles};
use crate::{Result, Run};

/// Everything is by the items' places in an order, until [`Sums::by_item`].
pub struct Sums {
    pub items: ItemSums,
    /// For each item, five sums over the blocks that it has pairs in:
    /// - the part of its Σxy that the blocks' means account for;
    /// - how far the null's mean falls when the item is deleted;
    /// - the parts of its Σx², Σy² and Σxy that its own mean in each block accounts for.
    strata: [Vec<f64>; 5],
    /// Σxy, and its mean over all shuffles.
    pub products: f64,
    pub null_mean: f64,
    /// In a sample, each patch's number of pairs, and its sums of x, y, x², y² and xy.
    pub patches: Vec<[f64; 6]>,
}

impl Sums {
    fn zeros(items: ItemSums) -> Self {
        let strata = std::array::from_fn(|_| vec![0.0; items.0[0].len()]);
        Self { items, strata, products: 0.0, null_mean: 0.0, patches: Vec::new() }
    }

    /// With one stratum, the items' own sums are enough.
    pub fn without_strata(items: ItemSums, products: f64) -> Self {
        let mut sums = Self { products, ..Self::zeros(items) };
        let count = sums.items.0[0].len();
        let own = Vec::from_iter((0..count).map(|at| [sums.items.0[0][at], sums.items.0[1][at]]));
        sums.add_block_within(0..count, [0.0; 2], |place| own[place]);
        sums
    }

    /// In a pass of its own. `frame` has the layout's order.
    pub fn of<S: Scale>(x: &S, y: &S, layout: &Circles, frame: &Frame, run: &Run) -> Result<Self> {
        let tiles = [x, y].map(|source| source.in_frame(frame));
        let of_patch = |(strip, values): &mut (Strip<S::Cell>, [Vec<S::Real>; 2]), bands| {
            let patch = Patch::new(layout, bands);
            let mut summing = Summing::new(patch);
            for rows in patch.strips(patch.corner()) {
                for ((source, tiles), values) in [x, y].into_iter().zip(&tiles).zip(&mut *values) {
                    values.resize(BLOCK.min(patch.height()) * patch.width(), S::Real::default());
                    let view = View { source, tiles: &**tiles, corner: patch.corner() };
                    patch.read(&view, &rows, true, strip, values);
                }
                let [x, y] = values;
                summing.add(&rows, x, y, run.level);
            }
            (patch, summing.finish())
        };
        let mut gathering = Gathering::new(layout, false);
        let patches = layout.all_band_pairs().into_iter();
        run.fold(patches, frame.cover.pairs(), Default::default, of_patch, |(patch, sums)| {
            gathering.add(patch, sums)
        })?;
        Ok(gathering.finish())
    }

    /// The seven item sums and then the five stratum sums, each with a value for every item.
    pub fn by_item(&self, order: &[u32]) -> Vec<f64> {
        let count = self.strata[0].len();
        let mut all = vec![0.0; 12 * count];
        for (sums, target) in self.items.0.iter().chain(&self.strata).zip(all.chunks_mut(count)) {
            order.iter().zip(sums).for_each(|(&item, &sum)| target[item as usize] = sum);
        }
        all
    }

    /// Counts the block of a stratum with itself. `own` gives each of its places' totals.
    fn add_block_within(
        &mut self,
        places: Range<usize>,
        totals: Totals,
        own: impl Fn(usize) -> Totals,
    ) -> Block {
        let block = Block { totals, pairs: pair_count(places.len()) as f64 };
        if places.len() > 1 {
            self.add_members(places.clone(), &block, places.len() - 1, own);
            self.null_mean += block.explained();
        }
        block
    }

    /// Counts the block between two strata.
    fn add_block_between(
        &mut self,
        [rows, columns]: [Range<usize>; 2],
        of_row: impl Fn(usize) -> Totals,
        of_column: impl Fn(usize) -> Totals,
    ) -> Block {
        let totals = rows.clone().map(&of_row).fold([0.0; 2], plus);
        let block = Block { totals, pairs: (rows.len() * columns.len()) as f64 };
        self.add_members(rows.clone(), &block, columns.len(), of_row);
        self.add_members(columns, &block, rows.len(), of_column);
        self.null_mean += block.explained();
        block
    }

    /// Each of these places has `count` pairs in the block.
    fn add_members(
        &mut self,
        places: Range<usize>,
        block: &Block,
        count: usize,
        own: impl Fn(usize) -> Totals,
    ) {
        let ([all_x, all_y], count) = (block.totals, count as f64);
        let (mean_x, mean_y, share) = (all_x / block.pairs, all_y / block.pairs, count.recip());
        let rest = if block.pairs > count { (block.pairs - count).recip() } else { 0.0 };
        for place in places {
            let [x, y] = own(place);
            let terms = [
                x * mean_y + y * mean_x - count * mean_x * mean_y,
                all_x * mean_y - (all_x - x) * (all_y - y) * rest,
                x * x * share,
                y * y * share,
                x * y * share,
            ];
            self.strata.iter_mut().zip(terms).for_each(|(sums, term)| sums[place] += term);
        }
    }
}

#[derive(Default)]
struct Block {
    totals: Totals,
    pairs: f64,
}

impl Block {
    fn explained(&self) -> f64 {
        if self.pairs > 0.0 { self.totals[0] * self.totals[1] / self.pairs } else { 0.0 }
    }
}

fn plus(a: Totals, b: Totals) -> Totals {
    [a[0] + b[0], a[1] + b[1]]
}

/// One side of some blocks: the circles of a band, or all of a divided stratum as one.
#[derive(PartialEq)]
struct Side {
    places: Range<usize>,
    /// Each part's places, and its stratum.
    parts: Vec<(Range<usize>, usize)>,
}

/// The totals between two sides, laid out as a patch's are.
struct Margins {
    sides: [Side; 2],
    by_row: Vec<Totals>,
    by_column: Vec<Totals>,
}

/// Adds up patches, which must come in the order of [`Circles::all_band_pairs`] or be a sample.
pub struct Gathering<'a> {
    layout: &'a Circles,
    sums: Sums,
    unfinished: Option<Margins>,
    /// A sample has only some of a block's pairs. Items' sums are then taken in the blocks between
    /// circles, and these are pooled by their strata for the null's mean.
    pooled: Option<BTreeMap<[usize; 2], Block>>,
}

impl<'a> Gathering<'a> {
    pub fn new(layout: &'a Circles, is_sample: bool) -> Self {
        let sums = Sums::zeros(ItemSums::zeros(layout.order.len()));
        Self { layout, sums, unfinished: None, pooled: is_sample.then(BTreeMap::new) }
    }

    pub fn add(&mut self, patch: Patch, sums: PatchSums) {
        let (height, width) = (patch.height(), patch.width());
        let own = |places: Range<usize>| sums.items.0.each_ref().map(|all| &all[places.clone()]);
        self.sums.items.add_from(patch.rows.places.start, own(0..height));
        self.sums.items.add_from(patch.columns.places.start, own(height..height + width));
        let [x, y, xx, yy, xy, ..] = own(0..height).map(|rows| rows.iter().sum());
        self.sums.products += xy;
        if self.pooled.is_some() {
            let pairs = if patch.is_diagonal() { pair_count(height) } else { height * width };
            self.sums.patches.push([pairs as f64, x, y, xx, yy, xy]);
        }

        let sides = [patch.rows, patch.columns].map(|band| self.side(band));
        if self.unfinished.as_ref().is_some_and(|margins| margins.sides != sides) {
            self.add_blocks();
        }
        let Margins { sides: [rows, columns], by_row, by_column } =
            self.unfinished.get_or_insert_with(|| Margins {
                by_row: vec![[0.0; 2]; sides[0].places.len() * sides[1].parts.len()],
                by_column: vec![[0.0; 2]; sides[0].parts.len() * sides[1].places.len()],
                sides,
            });
        let top = (patch.rows.places.start - rows.places.start) * columns.parts.len();
        by_row[top..].iter_mut().zip(sums.by_row).for_each(|(all, more)| *all = plus(*all, more));
        let left = patch.columns.places.start - columns.places.start;
        for (all, more) in
            by_column.chunks_mut(columns.places.len()).zip(sums.by_column.chunks(width))
        {
            all[left..].iter_mut().zip(more).for_each(|(all, &more)| *all = plus(*all, more));
        }
    }

    fn side(&self, band: &Band) -> Side {
        let (all, own) = (&self.layout.circles, self.layout.of_band(band));
        let stratum = own[0].stratum;
        if self.pooled.is_some() || !self.layout.is_divided[stratum] {
            let parts = own.iter().map(|circle| (circle.places.clone(), circle.stratum)).collect();
            return Side { places: band.places.clone(), parts };
        }
        let first = all.partition_point(|circle| circle.stratum < stratum);
        let end = all.partition_point(|circle| circle.stratum <= stratum);
        let places = all[first].places.start..all[end - 1].places.end;
        Side { places: places.clone(), parts: vec![(places, stratum)] }
    }

    fn add_blocks(&mut self) {
        let Some(Margins { sides: [rows, columns], by_row, by_column }) = self.unfinished.take()
        else {
            return;
        };
        for (a, (own, first)) in rows.parts.iter().enumerate() {
            let of_column =
                |at: usize| by_column[a * columns.places.len() + at - columns.places.start];
            for (b, (others, second)) in columns.parts.iter().enumerate() {
                let of_row = |at: usize| by_row[(at - rows.places.start) * columns.parts.len() + b];
                let block = if own == others {
                    let totals = own.clone().map(of_row).fold([0.0; 2], plus);
                    self.sums
                        .add_block_within(own.clone(), totals, |at| plus(of_row(at), of_column(at)))
                } else if own.start < others.start {
                    self.sums.add_block_between([own.clone(), others.clone()], of_row, of_column)
                } else {
                    continue;
                };
                let is_part = self.layout.is_divided[*first] || self.layout.is_divided[*second];
                if let Some(pooled) = self.pooled.as_mut().filter(|_| is_part) {
                    let all = pooled.entry([*first.min(second), *first.max(second)]).or_default();
                    (all.totals, all.pairs) =
                        (plus(all.totals, block.totals), all.pairs + block.pairs);
                    self.sums.null_mean -= block.explained();
                }
            }
        }
    }

    pub fn finish(mut self) -> Sums {
        self.add_blocks();
        let pooled = self.pooled.iter().flat_map(BTreeMap::values);
        self.sums.null_mean += pooled.map(Block::explained).sum::<f64>();
        self.sums
    }
}
