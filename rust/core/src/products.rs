//! All dot products between two blocks of vectors. It is written out because a library's rounding
//! varies with a pair's place in the matrix, and ranks need every pass to see the same value.

use fearless_simd::prelude::*;

use crate::pairs::BLOCK;
use crate::simd::is_wide;

/// Half of a block's values in one dimension. A packed block is its first half's lines for every
/// dimension and then its second's, so that one half stays in the first-level cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Line<T>(pub [T; HALF]);

pub const HALF: usize = BLOCK / 2;

#[inline(always)]
pub fn products<S: Simd, V: SimdFloat<S>>(
    simd: S,
    rows: &[Line<V::Element>],
    columns: &[Line<V::Element>],
    out: &mut [[V::Element; BLOCK]; BLOCK],
) where
    V::Element: From<u8>,
{
    if is_wide(simd) {
        by_rows::<S, V, 8>(simd, rows, columns, out);
    } else {
        by_rows::<S, V, 4>(simd, rows, columns, out);
    }
}

#[inline(always)]
fn by_rows<S: Simd, V: SimdFloat<S>, const ROWS: usize>(
    simd: S,
    rows: &[Line<V::Element>],
    columns: &[Line<V::Element>],
    out: &mut [[V::Element; BLOCK]; BLOCK],
) where
    V::Element: From<u8>,
{
    let width = rows.len() / 2;
    let half = |lines, lane: usize| -> &[Line<V::Element>] {
        let lines: &[Line<V::Element>] = lines;
        &lines[lane / HALF * width..][..width]
    };
    for left in (0..BLOCK / (2 * V::LEN)).map(|step| step * 2 * V::LEN) {
        let right = left + V::LEN;
        for top in (0..BLOCK / ROWS).map(|step| step * ROWS) {
            let mut sums = [[V::splat(simd, 0u8.into()); 2]; ROWS];
            let sides = half(columns, left).iter().zip(half(columns, right));
            for (a, (first, second)) in half(rows, top).iter().zip(sides) {
                let b = [
                    V::from_slice(simd, &first.0[left % HALF..][..V::LEN]),
                    V::from_slice(simd, &second.0[right % HALF..][..V::LEN]),
                ];
                for (sum, &a) in sums.iter_mut().zip(&a.0[top % HALF..][..ROWS]) {
                    let a = V::splat(simd, a);
                    *sum = [a.mul_add(b[0], sum[0]), a.mul_add(b[1], sum[1])];
                }
            }
            for (line, sum) in out[top..].iter_mut().zip(sums) {
                sum[0].store_slice(&mut line[left..right]);
                sum[1].store_slice(&mut line[right..right + V::LEN]);
            }
        }
    }
}
