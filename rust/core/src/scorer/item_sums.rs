//! Each item's sums over its own pairs, from which a jackknife leaves it out.

use crate::scale::Real;

/// The sums of x, y, x², y², xy, x³ and x²y.
pub const TERMS: usize = 7;
const LANES: usize = 8;

/// Each term's sum for every item.
#[derive(Default)]
pub struct ItemSums<T = f64>(pub [Vec<T>; TERMS]);

/// Values of x and y, which belong to the items from `first` on.
#[derive(Clone, Copy)]
pub struct Line<'a, T> {
    pub x: &'a [T],
    pub y: &'a [T],
    pub first: usize,
}

impl<T: Real> ItemSums<T> {
    pub fn zeros(items: usize) -> Self {
        Self(std::array::from_fn(|_| vec![T::zero(); items]))
    }

    pub fn clear(&mut self, items: usize) {
        for sums in &mut self.0 {
            sums.clear();
            sums.resize(items, T::zero());
        }
    }

    /// Adds each line's terms to its items. Where all the lines overlap, they are summed first.
    #[inline(always)]
    pub fn add_lines(&mut self, lines: &[Line<T>]) {
        let start = lines.iter().map(|line| line.first).max().unwrap_or(0);
        let end = lines.iter().map(|line| line.first + line.x.len()).min().unwrap_or(0);
        let shared = end.saturating_sub(start) / LANES * LANES;
        for at in (start..start + shared).step_by(LANES) {
            let mut totals = [[T::zero(); LANES]; TERMS];
            for line in lines {
                let [x, y] = [line.x, line.y].map(|values| &values[at - line.first..][..LANES]);
                add_terms(&mut totals, x, y);
            }
            for (sums, total) in self.0.iter_mut().zip(totals) {
                sums[at..at + LANES]
                    .iter_mut()
                    .zip(total)
                    .for_each(|(sum, more)| *sum = *sum + more);
            }
        }
        for line in lines {
            let before = (start - line.first).min(line.x.len());
            for at in (0..before).chain(before + shared..line.x.len()) {
                for (sums, term) in self.0.iter_mut().zip(terms(line.x[at], line.y[at])) {
                    sums[line.first + at] = sums[line.first + at] + term;
                }
            }
        }
    }
}

impl ItemSums {
    /// Adds `part`, whose items are those from `first` on, round a circle.
    pub fn add_from(&mut self, first: usize, part: [&[f64]; TERMS]) {
        for (sums, mut more) in self.0.iter_mut().zip(part) {
            let mut start = first;
            while !more.is_empty() {
                let some = more.split_off(..more.len().min(sums.len() - start)).unwrap_or_default();
                sums[start..].iter_mut().zip(some).for_each(|(sum, more)| *sum += more);
                start = 0;
            }
        }
    }
}

/// The terms' totals over one line.
#[inline(always)]
pub fn line_totals<T: Real>(x: &[T], y: &[T]) -> [f64; TERMS] {
    let (mut whole, shared) = ([0.0; TERMS], x.len() / LANES * LANES);
    // Short stretches keep float32's sums right.
    for (x, y) in x[..shared].chunks(32 * LANES).zip(y.chunks(32 * LANES)) {
        let mut totals = [[T::zero(); LANES]; TERMS];
        for (x, y) in x.chunks_exact(LANES).zip(y.chunks_exact(LANES)) {
            add_terms(&mut totals, x, y);
        }
        whole.iter_mut().zip(totals).for_each(|(sum, lanes)| *sum += across_lanes(lanes).into());
    }
    for (&x, &y) in x[shared..].iter().zip(&y[shared..]) {
        whole.iter_mut().zip(terms(x, y)).for_each(|(sum, term)| *sum += term.into());
    }
    let ([sum_x, sum_y, products], [_, _, xx, yy, _, xxx, xxy]) = (exact_totals(x, y), whole);
    [sum_x, sum_y, xx, yy, products, xxx, xxy]
}

/// Σx, Σy and Σxy in float64. They make the statistic, which the order of the items must not move.
#[inline(always)]
pub fn exact_totals<T: Real>(x: &[T], y: &[T]) -> [f64; 3] {
    let terms = |x: T, y: T| [x.into(), y.into(), x.into() * y.into()];
    let (mut whole, shared) = ([0.0; 3], x.len() / LANES * LANES);
    if shared > 0 {
        let mut totals = [[0.0; LANES]; 3];
        for (x, y) in x.chunks_exact(LANES).zip(y.chunks_exact(LANES)) {
            for lane in 0..LANES {
                totals
                    .iter_mut()
                    .zip(terms(x[lane], y[lane]))
                    .for_each(|(all, term)| all[lane] += term);
            }
        }
        whole = [across_lanes(totals[0]), across_lanes(totals[1]), across_lanes(totals[2])];
    }
    for (&x, &y) in x[shared..].iter().zip(&y[shared..]) {
        whole.iter_mut().zip(terms(x, y)).for_each(|(sum, term)| *sum += term);
    }
    whole
}

#[inline(always)]
fn across_lanes<T: Real>([a, b, c, d, e, f, g, h]: [T; LANES]) -> T {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn add_terms<T: Real>(totals: &mut [[T; LANES]; TERMS], x: &[T], y: &[T]) {
    for lane in 0..LANES {
        for (total, term) in totals.iter_mut().zip(terms(x[lane], y[lane])) {
            total[lane] = total[lane] + term;
        }
    }
}

#[inline(always)]
fn terms<T: Real>(x: T, y: T) -> [T; TERMS] {
    [x, y, x * x, y * y, x * y, x * x * x, x * x * y]
}
