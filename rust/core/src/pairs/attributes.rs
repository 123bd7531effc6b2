//! Gower's (1971) distance between items that are described by a few values.

use fearless_simd::{Level, dispatch};

use super::{BLOCK, Pairs, TileMut, Tiles, Values};
use crate::error::require;
use crate::{Error, Result};

/// Adding this and taking it away rounds to 2⁻³², so that 0.3 − 0.1 ties with 0.5 − 0.3.
const ROUNDER: f64 = 1_048_576.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// From 0 to 1.
    Number,
    Category,
    /// From 0 to 2, in half turns.
    Angle,
    /// A row of the square of distances.
    Item,
}

/// The sum of the columns' distances.
pub struct Attributes<'a> {
    columns: Vec<(Kind, &'a [f64])>,
    square: &'a [f64],
    side: usize,
}

impl<'a> Attributes<'a> {
    /// `values` has the columns end to end.
    pub fn new(values: &'a [f64], kinds: &[String], square: &'a [f64]) -> Result<Self> {
        let fits = !values.is_empty() && values.len().is_multiple_of(kinds.len());
        require(fits, "The values do not fit their kinds.")?;
        let side = square.len().isqrt();
        let is_row = |value: &f64| (0.0..side as f64).contains(value);
        let column = |(name, values): (&String, &'a [f64])| match name.as_str() {
            "number" => Ok((Kind::Number, values)),
            "category" => Ok((Kind::Category, values)),
            "angle" => Ok((Kind::Angle, values)),
            "item" if values.iter().all(is_row) => Ok((Kind::Item, values)),
            _ => Err(Error::Invalid(format!("A column of kind {name:?} cannot be read."))),
        };
        let columns = kinds.iter().zip(values.chunks(values.len() / kinds.len())).map(column);
        Ok(Self { columns: columns.collect::<Result<_>>()?, square, side })
    }
}

impl Pairs for Attributes<'_> {
    fn items(&self) -> usize {
        self.columns[0].1.len()
    }

    fn values(&self) -> Values {
        if self.columns.iter().all(|&(kind, _)| kind == Kind::Category) {
            Values::Discrete { max: self.columns.len() as f64, per_unit: 1.0 }
        } else {
            Values::Arbitrary
        }
    }

    fn arrange<'a>(&'a self, order: Vec<u32>, _: bool, level: Level) -> Box<dyn Tiles + 'a> {
        let in_order = |all: &[f64]| order.iter().map(|&item| all[item as usize]).collect();
        let columns = self.columns.iter().map(|&(kind, all)| (kind, in_order(all))).collect();
        Box::new(Arranged { source: self, columns, level })
    }
}

struct Arranged<'a> {
    source: &'a Attributes<'a>,
    columns: Vec<(Kind, Vec<f64>)>,
    level: Level,
}

impl Arranged<'_> {
    #[inline(always)]
    fn tile(&self, [row_block, column_block]: [usize; 2], mut out: TileMut) {
        let Attributes { square, side, .. } = *self.source;
        for row in 0..BLOCK {
            let sums = out.row(row);
            sums.fill(0.0);
            for (kind, values) in &self.columns {
                let (own, others) =
                    (values[row_block * BLOCK + row], &values[column_block * BLOCK..]);
                let gap = |other: f64| (own - other).abs();
                match kind {
                    Kind::Number => add(sums, others, gap),
                    Kind::Category => add(sums, others, |other| f64::from(other != own)),
                    Kind::Angle => add(sums, others, |other| gap(other).min(2.0 - gap(other))),
                    Kind::Item => {
                        add(sums, others, |other| square[own as usize * side + other as usize])
                    }
                }
            }
            if square.is_empty() {
                sums.iter_mut().for_each(|sum| *sum = (*sum + ROUNDER) - ROUNDER);
            }
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f64], others: &[f64], distance: impl Fn(f64) -> f64) {
    sums.iter_mut().zip(others).for_each(|(sum, &other)| *sum += distance(other));
}

impl Tiles for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, out: TileMut) {
        dispatch!(self.level, _ => self.tile([row_block, column_block], out));
    }
}
