//! Rotations within strata: each stratum lies on circles of its own, which turn independently.

use std::ops::Range;

use super::Slots;
use crate::random::Random;

/// A larger stratum is divided, which bounds the blocks that are transformed. No more arrangements
/// than this are taken from one order, since its items never leave their circles.
const LARGEST_CIRCLE: usize = 864;

pub struct Circle {
    pub places: Range<usize>,
    /// How far the circle is turned at each lag.
    pub turns: Vec<u16>,
}

impl Circle {
    pub fn is_still(&self) -> bool {
        self.places.len() == 1
    }
}

/// The arrangements of a test. At each lag, every circle of an orbit has its own turn.
pub struct Circles {
    pub slots: Slots,
    pub circles: Vec<Circle>,
    /// The order of the fixed sources, random within each stratum.
    pub fixed_order: Vec<u32>,
    strata: Vec<Range<usize>>,
    seed: u64,
}

impl Circles {
    pub fn new(mut members: Vec<Vec<u32>>, permutations: usize, seed: u64) -> Self {
        // Neighbours of one size share their transforms.
        members.sort_by_key(Vec::len);
        let movable: usize = members.iter().map(Vec::len).filter(|&size| size > 1).sum();
        let lags = Slots::run_length(permutations, (movable / 2).clamp(1, LARGEST_CIRCLE));

        let mut random = Random::new(seed, 0);
        let (mut fixed_order, mut strata, mut circles) = (Vec::new(), Vec::new(), Vec::new());
        for mut stratum in members {
            random.shuffle(&mut stratum);
            let start = fixed_order.len();
            for part in stratum.chunks(LARGEST_CIRCLE) {
                let places = fixed_order.len()..fixed_order.len() + part.len();
                circles.push(Circle { places, turns: even_turns(part.len(), lags, &mut random) });
                fixed_order.extend_from_slice(part);
            }
            strata.push(start..fixed_order.len());
        }
        let slots = Slots::draw(permutations, lags, &mut random);
        Self { slots, circles, fixed_order, strata, seed }
    }

    /// The items of an orbit on some consecutive circles, before they are turned.
    pub fn order(&self, orbit: usize, circles: &[Circle]) -> Vec<u32> {
        let places = span(circles);
        if let Some(lag) = self.slots.observed_lag(orbit) {
            let mut order = self.fixed_order[places.clone()].to_vec();
            for circle in circles {
                let own = &mut order[circle.places.start - places.start..][..circle.places.len()];
                own.rotate_right(circle.turns[lag].into());
            }
            return order;
        }
        let strata = &self.strata[self.strata.partition_point(|own| own.end <= places.start)..];
        let mut order = Vec::new();
        for own in strata.iter().take_while(|own| own.start < places.end) {
            let mut items = self.fixed_order[own.clone()].to_vec();
            Random::new(self.seed, orbit as u64 + 1).skip(own.start as u64).shuffle(&mut items);
            order.append(&mut items);
        }
        order[places.start - strata[0].start..][..places.len()].to_vec()
    }
}

/// The places of one or more consecutive circles.
pub fn span(circles: &[Circle]) -> Range<usize> {
    circles[0].places.start..circles[circles.len() - 1].places.end
}

/// Every turn about equally often, in a random order. Independent draws would repeat more.
fn even_turns(size: usize, lags: usize, random: &mut Random) -> Vec<u16> {
    let mut turns: Vec<u16> = (0..size as u16).cycle().take(lags.max(size)).collect();
    random.shuffle(&mut turns);
    turns.truncate(lags);
    turns
}
