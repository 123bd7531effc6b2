//! Sources of distances. Each fills square tiles on demand, so nothing holds all the pairs.

mod alignment;
mod attributes;
mod cosine;
mod cost_lanes;
mod cover;
mod grid;
mod groups;
mod inspection;
mod kept;
mod levenshtein;
mod matrix;
mod overlap;
mod ranking;
mod square;
mod subset;
mod tiles;
mod walk;
mod weighted;
mod words;

pub use attributes::Attributes;
pub use cosine::Cosine;
pub use cover::Cover;
use fearless_simd::Level;
pub use grid::Grid;
pub(crate) use grid::{CODES, OnGrid};
pub use groups::Groups;
pub use inspection::inspect;
pub(crate) use kept::{Kept, TILE};
pub use levenshtein::Levenshtein;
pub use matrix::Matrix;
pub use overlap::Overlap;
pub(crate) use square::Square;
pub(crate) use subset::Subset;
pub(crate) use tiles::Piecemeal;
pub use tiles::{BLOCK, Cell, Scratch, Strip, TileMut, Tiles};
pub use walk::Walk;
pub use weighted::Weighted;
pub use words::Words;

use crate::{Result, Run};

/// What is known about a source's values, which decides how they are ranked.
#[derive(Clone, Copy)]
pub enum Values {
    /// In `0..=max`, and unequal values are at least `1 / per_unit` apart.
    Discrete { max: f64, per_unit: f64 },
    /// In `0..=max`, with ties expected only at `max`.
    Continuous { max: f64 },
    /// Anything finite.
    Arbitrary,
}

pub trait Pairs: Sync {
    fn items(&self) -> usize;

    fn values(&self) -> Values;

    /// Lays the items out in `order`, which may repeat them and is a whole number of blocks long.
    /// Unless `precise`, distances may have the rounding error of float32.
    fn arrange<'a>(&'a self, order: Vec<u32>, precise: bool, level: Level) -> Box<dyn Tiles + 'a>;

    /// The same as codes on `grid`, which is what [`Grid::for_codes`] gives for its values.
    fn arrange_codes<'a>(
        &'a self,
        order: Vec<u32>,
        grid: Grid,
        level: Level,
    ) -> Box<dyn Tiles<u16> + 'a> {
        Box::new(OnGrid { distances: self.arrange(order, false, level), per_unit: grid.per_unit })
    }

    /// Whether a distance takes longer to work out than to look up.
    fn is_costly(&self) -> bool {
        false
    }

    /// The tiles of `cover` in `order`, if it is quicker to gather them all at once than in turn.
    fn gathered(&self, _order: &[u32], _: Cover, _: &Run) -> Result<Option<Box<dyn Tiles + '_>>> {
        Ok(None)
    }

    /// Twice the pairs' midranks, if the distances are in memory to be sorted.
    fn exact_ranks(&self, _: &Run) -> Option<Result<Matrix<'static, u32>>> {
        None
    }
}

/// `order` repeated from `start` until it covers `length` places and ends on a block.
pub fn cycled(order: &[u32], start: usize, length: usize) -> Vec<u32> {
    order.iter().cycle().skip(start).take(length.next_multiple_of(BLOCK)).copied().collect()
}

pub fn pair_count(items: usize) -> usize {
    items * items.saturating_sub(1) / 2
}

/// Where the pair `(i, i + 1)` sits in SciPy's condensed order.
#[inline(always)]
pub fn row_start(items: usize, i: usize) -> usize {
    i * (2 * items - i - 1) / 2
}
