//! Cosine distances.

use fearless_simd::{Level, dispatch, prelude::*};

use super::grid::{CODES, TIED_CODES};
use super::{BLOCK, Cell, Grid, Pairs, TileMut, Tiles, Values};
use crate::Result;
use crate::error::require;
use crate::products::{HALF, Line, products};
use crate::simd::sum;

/// A float32 cosine this near zero may have the wrong sign, and so be clipped by mistake.
const UNSURE_SIGN: f32 = 5e-7;

pub struct Cosine<'a, V> {
    vectors: &'a [V],
    /// What is taken from every vector once it has unit length, or zeros to leave them as they are.
    mean: Vec<f64>,
    sizes: Vec<Size>,
    /// The least cosine: 0 when clipped, else −1.
    floor: f64,
}

/// A vector is used as `value * scale - mean`, and then has this `squared` length.
#[derive(Clone, Copy)]
struct Size {
    scale: f64,
    squared: f64,
}

impl<'a, V: Copy + Into<f64> + Sync> Cosine<'a, V> {
    pub fn new(vectors: &'a [V], width: usize, mean: Option<&[f64]>, clip: bool) -> Result<Self> {
        require(width > 0 && vectors.len().is_multiple_of(width), "The vectors are ragged.")?;
        require(mean.is_none_or(|mean| mean.len() == width), "The mean has the wrong size.")?;
        let mut moved = vec![0.0; width];
        let size = |vector: &[V]| {
            let Size { scale, squared } = in_range(vector);
            let Some(mean) = mean else { return Size { scale, squared } };
            let scale = scale / squared.sqrt();
            for ((slot, &value), mean) in moved.iter_mut().zip(vector).zip(mean) {
                *slot = value.into() * scale - mean;
            }
            Size { scale, squared: sum(&moved, |value| value * value) }
        };
        let sizes: Vec<_> = vectors.chunks(width).map(size).collect();
        let usable = sizes.iter().all(|size| size.squared.is_normal());
        require(usable, "A vector is zero or not finite.")?;
        let mean = mean.map_or_else(|| vec![0.0; width], <[f64]>::to_vec);
        Ok(Self { vectors, mean, sizes, floor: if clip { 0.0 } else { -1.0 } })
    }

    #[inline(always)]
    fn vector(&self, item: u32) -> impl Iterator<Item = f64> {
        let (width, scale) = (self.mean.len(), self.sizes[item as usize].scale);
        let values = self.vectors[item as usize * width..][..width].iter().zip(&self.mean);
        values.map(move |(&value, mean)| value.into() * scale - mean)
    }

    /// `convert` gets each value, and the factor that would give its vector unit length.
    #[inline(always)]
    fn pack<T: Copy + Default>(
        &self,
        order: &[u32],
        convert: impl Fn(f64, f64) -> T,
    ) -> Vec<Line<T>> {
        let width = self.mean.len();
        let mut lines = Vec::with_capacity(order.len() / HALF * width);
        let mut rows = vec![T::default(); HALF * width];
        for items in order.chunks(HALF) {
            for (&item, row) in items.iter().zip(rows.chunks_mut(width)) {
                let factor = self.sizes[item as usize].squared.sqrt().recip();
                row.iter_mut()
                    .zip(self.vector(item))
                    .for_each(|(slot, v)| *slot = convert(v, factor));
            }
            let rows: [&[T]; HALF] = std::array::from_fn(|lane| &rows[lane * width..][..width]);
            for dimension in 0..width {
                let mut line = Line::default();
                line.0.iter_mut().zip(&rows).for_each(|(slot, row)| *slot = row[dimension]);
                lines.push(line);
            }
        }
        lines
    }

    fn arranged<T>(
        &self,
        order: Vec<u32>,
        level: Level,
        convert: impl Fn(f64, f64) -> T,
    ) -> Arranged<'_, V, T>
    where
        T: Copy + Default,
    {
        let lines = dispatch!(level, _ => self.pack(&order, convert));
        Arranged { source: self, order, lines, level }
    }

    fn in_float32(&self, order: Vec<u32>, level: Level) -> Arranged<'_, V, f32> {
        self.arranged(order, level, |value, factor| (value * factor) as f32)
    }

    #[cold]
    fn precise_cosine(&self, a: u32, b: u32) -> f64 {
        let dot = self.vector(a).zip(self.vector(b)).map(|(x, y)| x * y).sum();
        cosine(dot, self.sizes[a as usize].squared * self.sizes[b as usize].squared)
    }

    #[inline(always)]
    fn distance(&self, cosine: f64) -> f64 {
        1.0 - cosine.clamp(self.floor, 1.0)
    }
}

/// The scale is a power of two, which keeps products in range without rounding.
fn in_range<V: Copy + Into<f64>>(vector: &[V]) -> Size {
    let scaled = |scale: f64| Size { scale, squared: sum(vector, |v| (v.into() * scale).powi(2)) };
    let unscaled = scaled(1.0);
    if (1e-100..1e100).contains(&unscaled.squared) {
        return unscaled;
    }
    let exponent = vector.iter().map(|&value| value.into().to_bits() & 0x7FF << 52).max();
    scaled(f64::from_bits(exponent.unwrap_or(0)).recip())
}

/// Squaring first makes this one rounded division, so whole-number vectors keep their exact ties.
#[inline(always)]
fn cosine(dot: f64, squared_lengths: f64) -> f64 {
    (dot * dot / squared_lengths).sqrt().copysign(dot)
}

impl<V: Copy + Into<f64> + Sync> Pairs for Cosine<'_, V> {
    fn items(&self) -> usize {
        self.sizes.len()
    }

    fn is_costly(&self) -> bool {
        self.mean.len() > 64
    }

    fn values(&self) -> Values {
        Values::Continuous { max: 1.0 - self.floor }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, precise: bool, level: Level) -> Box<dyn Tiles + 'a> {
        if precise {
            Box::new(self.arranged(order, level, |value, _| value))
        } else {
            Box::new(self.in_float32(order, level))
        }
    }

    fn arrange_codes<'a>(
        &'a self,
        order: Vec<u32>,
        _: Grid,
        level: Level,
    ) -> Box<dyn Tiles<u16> + 'a> {
        Box::new(self.in_float32(order, level))
    }
}

struct Arranged<'a, V, T> {
    source: &'a Cosine<'a, V>,
    order: Vec<u32>,
    lines: Vec<Line<T>>,
    level: Level,
}

impl<V, T> Arranged<'_, V, T> {
    #[inline(always)]
    fn block(&self, block: usize) -> (&[u32], &[Line<T>]) {
        let lines = 2 * self.source.mean.len();
        (&self.order[block * BLOCK..][..BLOCK], &self.lines[block * lines..][..lines])
    }
}

impl<V: Copy + Into<f64> + Sync> Arranged<'_, V, f32> {
    /// `cell` gets each cosine and its column.
    #[inline(always)]
    fn tile<S: Simd, C: Cell>(
        &self,
        simd: S,
        blocks: [usize; 2],
        mut out: TileMut<C>,
        cell: impl Fn(f32, usize) -> C,
    ) {
        let [(rows, row_lines), (columns, column_lines)] = blocks.map(|block| self.block(block));
        let mut dots = [[0.0; BLOCK]; BLOCK];
        products::<S, S::f32s>(simd, row_lines, column_lines, &mut dots);
        let is_unsure = |dot: f32| (dot.abs() < UNSURE_SIGN) & (dot != 0.0);
        if dots.as_flattened().iter().fold(false, |any, &dot| any | is_unsure(dot)) {
            for (at, dot) in dots.as_flattened_mut().iter_mut().enumerate() {
                if is_unsure(*dot) {
                    *dot = self.source.precise_cosine(rows[at / BLOCK], columns[at % BLOCK]) as f32;
                }
            }
        }
        for (row, dots) in dots.iter().enumerate() {
            for (column, (slot, &dot)) in out.row(row).iter_mut().zip(dots).enumerate() {
                *slot = cell(dot, column);
            }
        }
    }
}

impl<V: Copy + Into<f64> + Sync> Tiles for Arranged<'_, V, f32> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        let distance = |cosine: f32, _| self.source.distance(cosine.into());
        dispatch!(self.level, simd => self.tile(simd, [row_block, column_block], out, distance));
    }
}

impl<V: Copy + Into<f64> + Sync> Tiles<u16> for Arranged<'_, V, f32> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut<u16>) {
        let (top, floor) = ((CODES - TIED_CODES) as u32, self.source.floor as f32);
        let per_unit = top as f32 / (1.0 - floor);
        // Counted down from the floor, where float32 is finest. Adding 2²³ leaves a whole number in
        // the low bits, and unlike a cast it vectorises.
        let code = move |cosine: f32, column: usize| {
            let steps = (((cosine - floor) * per_unit).ceil() + 8_388_608.0).to_bits() & 0x1_FFFF;
            let tie = top + (column % TIED_CODES) as u32;
            (if cosine > floor { top - steps.min(top) } else { tie }) as u16
        };
        dispatch!(self.level, simd => self.tile(simd, [row_block, column_block], out, code));
    }
}

impl<V: Copy + Into<f64> + Sync> Arranged<'_, V, f64> {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, blocks: [usize; 2], mut out: TileMut) {
        let [(rows, row_lines), (columns, column_lines)] = blocks.map(|block| self.block(block));
        let (source, mut dots) = (self.source, [[0.0; BLOCK]; BLOCK]);
        products::<S, S::f64s>(simd, row_lines, column_lines, &mut dots);
        let squared = |item: u32| source.sizes[item as usize].squared;
        let others: [f64; BLOCK] = std::array::from_fn(|lane| squared(columns[lane]));
        for (row, dots) in dots.iter().enumerate() {
            let own = squared(rows[row]);
            for ((value, &dot), other) in out.row(row).iter_mut().zip(dots).zip(others) {
                *value = source.distance(cosine(dot, own * other));
            }
        }
    }
}

impl<V: Copy + Into<f64> + Sync> Tiles for Arranged<'_, V, f64> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        dispatch!(self.level, simd => self.tile(simd, [row_block, column_block], out));
    }
}
