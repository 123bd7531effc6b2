//! The pairs between two bands of circles: their values, and each item's sums of them.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::item_sums::{ItemSums, Line, TERMS, line_totals};
use crate::pairs::{BLOCK, Strip, Tiles, cycled};
use crate::scale::{Real, Scale};
use crate::scheme::{Band, Circles};

/// Rows whose sums are added up in registers, and the most whose sums are held in float32.
const ROWS: usize = 8;
const ROUNDED_ROWS: usize = 64;

/// The sums of x and of y over some pairs.
pub type Totals = [f64; 2];

#[derive(Clone, Copy)]
pub struct Patch<'a> {
    pub layout: &'a Circles,
    pub rows: &'a Band,
    pub columns: &'a Band,
}

/// A source's tiles, and the places in them of a patch's first row and column.
pub struct View<'a, S: Scale> {
    pub source: &'a S,
    pub tiles: &'a dyn Tiles<S::Cell>,
    pub corner: [usize; 2],
}

impl<'a> Patch<'a> {
    pub fn new(layout: &'a Circles, bands: [u32; 2]) -> Self {
        let [rows, columns] = bands.map(|band| &layout.bands[band as usize]);
        Self { layout, rows, columns }
    }

    pub fn height(self) -> usize {
        self.rows.places.len()
    }

    pub fn width(self) -> usize {
        self.columns.places.len()
    }

    pub fn is_diagonal(self) -> bool {
        self.rows.places == self.columns.places
    }

    /// The corner in tiles of the whole layout.
    pub fn corner(self) -> [usize; 2] {
        [self.rows.places.start, self.columns.places.start]
    }

    /// The patch's own items of `order`, each band filled out to a block, and the corner in them.
    pub fn alone(self, order: &[u32]) -> (Vec<u32>, [usize; 2]) {
        let own = |band: &Band| cycled(&order[band.places.clone()], 0, band.places.len());
        ([own(self.rows), own(self.columns)].concat(), [0, self.height().next_multiple_of(BLOCK)])
    }

    /// The rows in runs that each lie in one block of tiles.
    pub fn strips(self, corner: [usize; 2]) -> impl Iterator<Item = Range<usize>> {
        let mut top = 0;
        std::iter::from_fn(move || {
            let rows = top..self.height().min(top + BLOCK - (corner[0] + top) % BLOCK);
            top = rows.end;
            (!rows.is_empty()).then_some(rows)
        })
    }

    /// Writes a strip's values, row after row. On the diagonal, `once` leaves zeros for all but
    /// each row's later partners.
    pub fn read<S: Scale>(
        self,
        view: &View<S>,
        rows: &Range<usize>,
        once: bool,
        strip: &mut Strip<S::Cell>,
        out: &mut [S::Real],
    ) {
        let ([top, left], width, value) = (view.corner, self.width(), view.source.values());
        let skipped = if once && self.is_diagonal() { rows.start } else { 0 };
        let first = (left + skipped) / BLOCK;
        strip.fill(view.tiles, (top + rows.start) / BLOCK, first..(left + width).div_ceil(BLOCK));
        for (row, out) in rows.clone().zip(out.chunks_mut(width)) {
            let cells = &mut strip.row((top + row) % BLOCK)[left + skipped - first * BLOCK..];
            view.source.prepare(&mut cells[..width - skipped]);
            out[skipped..].iter_mut().zip(cells).for_each(|(slot, cell)| *slot = value(*cell));
            if self.is_diagonal() {
                out[if once { 0 } else { row }..=row].fill(S::Real::default());
            }
        }
    }
}

/// What a patch adds to its items' sums.
pub struct PatchSums {
    /// For each row and then each column.
    pub items: ItemSums,
    /// For each row, a total with each circle of columns.
    pub by_row: Vec<Totals>,
    /// For each circle of rows, a total with each column.
    pub by_column: Vec<Totals>,
}

/// Gathers a patch's sums, strip by strip.
pub struct Summing<'a, T> {
    patch: Patch<'a>,
    sums: PatchSums,
    /// The columns' sums over the latest rows, which are in one circle.
    recent: ItemSums<T>,
    /// That circle, and the row that the sums start from.
    circle: usize,
    since: usize,
}

impl<'a, T: Real> Summing<'a, T> {
    pub fn new(patch: Patch<'a>) -> Self {
        let sums = PatchSums {
            items: ItemSums::zeros(patch.height() + patch.width()),
            by_row: Vec::with_capacity(patch.height() * patch.columns.circles.len()),
            by_column: vec![[0.0; 2]; patch.rows.circles.len() * patch.width()],
        };
        Self { patch, sums, recent: ItemSums::zeros(patch.width()), circle: 0, since: 0 }
    }

    /// The strips come in order, and `y` was read `once`.
    pub fn add(&mut self, rows: &Range<usize>, x: &mut [T], y: &[T], level: Level) {
        if self.patch.is_diagonal() {
            for (row, values) in rows.clone().zip(x.chunks_mut(self.patch.width())) {
                values[..=row].fill(T::zero());
            }
        }
        dispatch!(level, _ => {
            self.add_rows(rows, x, y);
            self.add_columns(rows, x, y);
        });
    }

    #[inline(always)]
    fn add_rows(&mut self, rows: &Range<usize>, x: &[T], y: &[T]) {
        let Patch { layout, columns, .. } = self.patch;
        let width = self.patch.width();
        for (row, (x, y)) in rows.clone().zip(x.chunks(width).zip(y.chunks(width))) {
            let mut whole = [0.0; TERMS];
            for circle in layout.of_band(columns) {
                let own = circle.places.start - columns.places.start
                    ..circle.places.end - columns.places.start;
                let totals = line_totals(&x[own.clone()], &y[own]);
                whole.iter_mut().zip(totals).for_each(|(sum, more)| *sum += more);
                self.sums.by_row.push([totals[0], totals[1]]);
            }
            self.sums.items.0.iter_mut().zip(whole).for_each(|(sums, sum)| sums[row] = sum);
        }
    }

    #[inline(always)]
    fn add_columns(&mut self, rows: &Range<usize>, x: &[T], y: &[T]) {
        let (patch, width) = (self.patch, self.patch.width());
        let mut top = rows.start;
        while top < rows.end {
            let circle = &patch.layout.of_band(patch.rows)[self.circle];
            let circle_end = circle.places.end - patch.rows.places.start;
            let end = rows.end.min(circle_end).min(top + ROWS);
            let lines: [Line<T>; ROWS] = std::array::from_fn(|row| {
                let start = ((top + row).min(end - 1) - rows.start) * width;
                Line { x: &x[start..][..width], y: &y[start..][..width], first: 0 }
            });
            self.recent.add_lines(&lines[..end - top]);
            if end == circle_end || end - self.since >= ROUNDED_ROWS {
                self.flush();
                self.since = end;
            }
            self.circle += usize::from(end == circle_end);
            top = end;
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        let ([xs, ys, ..], width) = (&self.recent.0, self.patch.width());
        let totals = self.sums.by_column[self.circle * width..].iter_mut();
        for ((total, &x), &y) in totals.zip(xs).zip(ys) {
            *total = [total[0] + x.into(), total[1] + y.into()];
        }
        for (sums, recent) in self.sums.items.0.iter_mut().zip(&mut self.recent.0) {
            for (sum, more) in sums[self.patch.height()..].iter_mut().zip(recent) {
                *sum += std::mem::take(more).into();
            }
        }
    }

    pub fn finish(self) -> PatchSums {
        self.sums
    }
}
