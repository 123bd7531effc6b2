//! Which arrangements a test scores, and over which pairs. The choice depends on the input alone.

mod circles;
mod orbits;
mod shuffles;
mod slots;
mod turns;

pub use circles::{Band, Circles};
pub use orbits::Orbits;
pub use shuffles::Shuffles;
pub use slots::Slots;
pub use turns::Turns;

use crate::pairs::{Cover, pair_count};
use crate::random::Random;
use crate::scale::Frame;
use crate::strata;

/// Up to this many movable items, a transform costs more than it saves: without strata, and with.
const FEW_ITEMS: usize = 32;
const FEW_STRATIFIED_ITEMS: usize = 128;
/// The pairs that a sample's scales are fitted on, unless each item's own 16 are more.
const SCALING_PAIRS: usize = 1 << 22;

pub enum Scheme {
    Rotations(Orbits),
    Turns(Turns),
    Shuffles(Shuffles),
}

impl Scheme {
    pub fn choose(
        items: usize,
        labels: Option<&[u32]>,
        permutations: usize,
        max_pairs: Option<usize>,
        seed: u64,
    ) -> Self {
        let strata = strata::members(items, labels);
        if let Some(pairs) = max_pairs.filter(|&pairs| pairs < pair_count(items)) {
            return Self::Turns(Turns::sampled(strata, pairs, permutations, seed));
        }
        if strata.len() == 1 && items > FEW_ITEMS {
            return Self::Rotations(Orbits::new(items, permutations, seed));
        }
        let shuffles = Shuffles::new(&strata, permutations, seed);
        if shuffles.exhaustive || shuffles.movable <= FEW_STRATIFIED_ITEMS {
            Self::Shuffles(shuffles)
        } else {
            Self::Turns(Turns::new(strata, permutations, seed))
        }
    }

    pub fn frame(&self, items: usize, seed: u64) -> Frame {
        match self {
            Self::Rotations(orbits) => Frame::new(
                &orbits.fixed_order,
                Cover::Ribbon { items, diagonals: items / 2 },
                false,
            ),
            // Pairs of their own, since a scale that knew the observed ones would set them apart.
            Self::Turns(turns) if turns.is_sample => {
                let diagonals = (SCALING_PAIRS / items).max(16).min(items / 2);
                let order = Random::new(seed, u64::MAX).order(items);
                Frame::new(&order, Cover::Ribbon { items, diagonals }, true)
            }
            Self::Turns(turns) => Frame::new(&turns.layout.order, Cover::Triangle { items }, false),
            Self::Shuffles(shuffles) => {
                Frame::new(&shuffles.layout, Cover::Triangle { items }, false)
            }
        }
    }
}
