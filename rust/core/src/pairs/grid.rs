//! Distances as 16-bit codes, which rise with them. Ranks need no more, and codes are quick to
//! count, to keep and to look up.

use super::{BLOCK, TileMut, Tiles, Values};

/// A continuous source's ties at its maximum take this many codes in turn, since counting one code
/// over and over would stall.
pub const TIED_CODES: usize = 8;
pub const CODES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Grid {
    pub max: f64,
    pub per_unit: f64,
}

impl Grid {
    /// `None` for values that 16 bits cannot tell apart.
    pub fn for_codes(values: Values) -> Option<Self> {
        let top = (CODES - TIED_CODES) as f64;
        match values {
            Values::Discrete { max, per_unit } => {
                (max * per_unit <= top).then_some(Self { max, per_unit })
            }
            Values::Continuous { max } => Some(Self { max, per_unit: top / max }),
            Values::Arbitrary => None,
        }
    }

    /// The bin of `max`, which is the last.
    pub fn top(self) -> usize {
        (self.max * self.per_unit) as usize
    }
}

/// The codes of a source that has no quicker way to them.
pub struct OnGrid<'a> {
    pub distances: Box<dyn Tiles + 'a>,
    pub per_unit: f64,
}

impl Tiles<u16> for OnGrid<'_> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut<u16>) {
        let mut tile = [0.0; BLOCK * BLOCK];
        self.distances.fill(row_block, column_block, TileMut::alone(&mut tile, out.scratch));
        for (row, distances) in tile.chunks(BLOCK).enumerate() {
            for (code, distance) in out.row(row).iter_mut().zip(distances) {
                *code = (distance * self.per_unit) as u16;
            }
        }
    }
}
