//! Which arrangements a test scores. The choice depends on the input alone.

mod circles;
mod orbits;
mod shuffles;
mod slots;

pub use circles::{Circle, Circles, span};
pub use orbits::Orbits;
pub use shuffles::Shuffles;
pub use slots::Slots;

use crate::strata;

/// Up to this many movable items, a transform costs more than it saves: without strata, and with them.
const FEW_ITEMS: usize = 32;
const FEW_STRATIFIED_ITEMS: usize = 128;

pub enum Scheme {
    Rotations(Orbits),
    StratifiedRotations(Circles),
    Shuffles(Shuffles),
}

impl Scheme {
    pub fn choose(items: usize, labels: Option<&[u32]>, permutations: usize, seed: u64) -> Self {
        let strata = strata::members(items, labels);
        if strata.len() == 1 && items > FEW_ITEMS {
            return Self::Rotations(Orbits::new(items, permutations, seed));
        }
        let shuffles = Shuffles::new(&strata, permutations, seed);
        if shuffles.exhaustive || shuffles.movable <= FEW_STRATIFIED_ITEMS {
            Self::Shuffles(shuffles)
        } else {
            Self::StratifiedRotations(Circles::new(strata, permutations, seed))
        }
    }
}
