//! Cosine distances. The product is written out here because a library's rounding varies with a
//! pair's place in the matrix, and ranks need every pass to see the same value.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{BLOCK, Pairs, TileMut, Tiles, Values};
use crate::Result;
use crate::error::require;
use crate::simd::{is_wide, sum};

/// A float32 cosine this near zero may have the wrong sign, and so be clipped by mistake.
const UNSURE_SIGN: f32 = 5e-7;

pub struct Cosine<'a, V> {
    vectors: &'a [V],
    width: usize,
    /// For each vector, a power of two that keeps its products in range without rounding, and its
    /// squared length after that.
    sizes: Vec<(f64, f64)>,
    /// The least cosine: 0 when clipped, else −1.
    floor: f64,
}

impl<'a, V: Copy + Into<f64> + Sync> Cosine<'a, V> {
    pub fn new(vectors: &'a [V], width: usize, clip: bool) -> Result<Self> {
        require(width > 0 && vectors.len().is_multiple_of(width), "The vectors are ragged.")?;
        let sizes: Vec<_> = vectors.chunks(width).map(size).collect();
        let usable = sizes.iter().all(|(_, squared)| squared.is_normal());
        require(usable, "A vector is zero or not finite.")?;
        Ok(Self { vectors, width, sizes, floor: if clip { 0.0 } else { -1.0 } })
    }

    fn vector(&self, item: u32) -> &[V] {
        &self.vectors[item as usize * self.width..][..self.width]
    }

    /// For each block of `order`, one line of values a dimension.
    fn pack<T: Copy + Default>(
        &self,
        order: &[u32],
        factor: impl Fn((f64, f64)) -> f64,
        convert: impl Fn(f64) -> T,
    ) -> Vec<Line<T>> {
        let mut lines = Vec::with_capacity(order.len() / BLOCK * self.width);
        for block in order.chunks(BLOCK) {
            let start = lines.len();
            lines.resize(start + self.width, Line([T::default(); BLOCK]));
            // Four lanes at a time make one store of what would be four scattered ones.
            for (quad, items) in block.as_chunks::<4>().0.iter().enumerate() {
                let factors = items.map(|item| factor(self.sizes[item as usize]));
                let vectors = items.map(|item| self.vector(item));
                for (dimension, line) in (0..self.width).zip(&mut lines[start..]) {
                    let values: [T; 4] = std::array::from_fn(|at| {
                        convert(vectors[at][dimension].into() * factors[at])
                    });
                    line.0[4 * quad..][..4].copy_from_slice(&values);
                }
            }
        }
        lines
    }

    #[cold]
    fn precise_cosine(&self, a: u32, b: u32) -> f64 {
        let [(scale_a, squared_a), (scale_b, squared_b)] = [a, b].map(|i| self.sizes[i as usize]);
        let terms = self.vector(a).iter().zip(self.vector(b));
        let dot = terms.map(|(&x, &y)| (x.into() * scale_a) * (y.into() * scale_b)).sum();
        cosine(dot, squared_a * squared_b)
    }

    #[inline(always)]
    fn distance(&self, cosine: f64) -> f64 {
        1.0 - cosine.clamp(self.floor, 1.0)
    }
}

fn size<V: Copy + Into<f64>>(vector: &[V]) -> (f64, f64) {
    let squared = |scale: f64| sum(vector, |value| (value.into() * scale).powi(2));
    let unscaled = squared(1.0);
    if (1e-100..1e100).contains(&unscaled) {
        return (1.0, unscaled);
    }
    let exponent = vector.iter().map(|&value| value.into().to_bits() & 0x7FF << 52).max();
    let scale = f64::from_bits(exponent.unwrap_or(0)).recip();
    (scale, squared(scale))
}

/// Squaring first makes this one rounded division, so whole-number vectors keep their exact ties.
#[inline(always)]
fn cosine(dot: f64, squared_lengths: f64) -> f64 {
    (dot * dot / squared_lengths).sqrt().copysign(dot)
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line<T>([T; BLOCK]);

/// All dot products of two packed blocks.
#[inline(always)]
fn products<S: Simd, V: SimdFloat<S>>(
    simd: S,
    lines: &[Line<V::Element>],
    width: usize,
    blocks: [usize; 2],
    out: &mut [Line<V::Element>; BLOCK],
) where
    V::Element: From<u8>,
{
    let [rows, columns] = blocks.map(|block| &lines[block * width..][..width]);
    if is_wide(simd) {
        products_by_rows::<S, V, 8>(simd, rows, columns, out);
    } else {
        products_by_rows::<S, V, 4>(simd, rows, columns, out);
    }
}

#[inline(always)]
fn products_by_rows<S: Simd, V: SimdFloat<S>, const ROWS: usize>(
    simd: S,
    rows: &[Line<V::Element>],
    columns: &[Line<V::Element>],
    out: &mut [Line<V::Element>; BLOCK],
) where
    V::Element: From<u8>,
{
    for left in (0..BLOCK / (2 * V::LEN)).map(|step| step * 2 * V::LEN) {
        let right = left + V::LEN;
        for top in (0..BLOCK / ROWS).map(|step| step * ROWS) {
            let mut sums = [[V::splat(simd, 0u8.into()); 2]; ROWS];
            for (a, b) in rows.iter().zip(columns) {
                let b = [
                    V::from_slice(simd, &b.0[left..right]),
                    V::from_slice(simd, &b.0[right..right + V::LEN]),
                ];
                for (sum, &a) in sums.iter_mut().zip(&a.0[top..top + ROWS]) {
                    let a = V::splat(simd, a);
                    *sum = [a.mul_add(b[0], sum[0]), a.mul_add(b[1], sum[1])];
                }
            }
            for (line, sum) in out[top..].iter_mut().zip(sums) {
                sum[0].store_slice(&mut line.0[left..right]);
                sum[1].store_slice(&mut line.0[right..right + V::LEN]);
            }
        }
    }
}

impl<V: Copy + Into<f64> + Sync> Pairs for Cosine<'_, V> {
    fn items(&self) -> usize {
        self.sizes.len()
    }

    fn values(&self) -> Values {
        Values::Continuous { max: 1.0 - self.floor }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, precise: bool, level: Level) -> Box<dyn Tiles + 'a> {
        let lines = if precise {
            Packed::Double(self.pack(&order, |(scale, _)| scale, |value| value))
        } else {
            Packed::Unit(self.pack(
                &order,
                |(scale, squared)| scale / squared.sqrt(),
                |value| value as f32,
            ))
        };
        Box::new(Arranged { source: self, order, lines, level })
    }
}

enum Packed {
    Unit(Vec<Line<f32>>),
    Double(Vec<Line<f64>>),
}

struct Arranged<'a, V> {
    source: &'a Cosine<'a, V>,
    order: Vec<u32>,
    lines: Packed,
    level: Level,
}

impl<V: Copy + Into<f64> + Sync> Arranged<'_, V> {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, blocks: [usize; 2], mut out: TileMut) {
        let source = self.source;
        let [rows, columns] = blocks.map(|block| &self.order[block * BLOCK..][..BLOCK]);
        match &self.lines {
            Packed::Unit(lines) => {
                let mut dots = [Line([0.0; BLOCK]); BLOCK];
                products::<S, S::f32s>(simd, lines, source.width, blocks, &mut dots);
                for (row, Line(dots)) in dots.iter().enumerate() {
                    let target = out.row(row);
                    let mut unsure = false;
                    for (value, &dot) in target.iter_mut().zip(dots) {
                        *value = source.distance(f64::from(dot));
                        unsure |= (dot.abs() < UNSURE_SIGN) & (dot != 0.0);
                    }
                    if unsure {
                        for lane in
                            (0..BLOCK).filter(|&l| dots[l].abs() < UNSURE_SIGN && dots[l] != 0.0)
                        {
                            target[lane] =
                                source.distance(source.precise_cosine(rows[row], columns[lane]));
                        }
                    }
                }
            }
            Packed::Double(lines) => {
                let mut dots = [Line([0.0; BLOCK]); BLOCK];
                products::<S, S::f64s>(simd, lines, source.width, blocks, &mut dots);
                let squared: [f64; BLOCK] =
                    std::array::from_fn(|lane| source.sizes[columns[lane] as usize].1);
                for (row, Line(dots)) in dots.iter().enumerate() {
                    let own = source.sizes[rows[row] as usize].1;
                    for ((value, &dot), other) in out.row(row).iter_mut().zip(dots).zip(squared) {
                        *value = source.distance(cosine(dot, own * other));
                    }
                }
            }
        }
    }
}

impl<V: Copy + Into<f64> + Sync> Tiles for Arranged<'_, V> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        dispatch!(self.level, simd => self.tile(simd, [row_block, column_block], out));
    }
}
