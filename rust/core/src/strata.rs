//! The sets of items that may trade places.

use std::ops::Range;

use crate::Result;
use crate::error::require;

pub fn check(items: usize, labels: Option<&[u32]>) -> Result<()> {
    require(labels.is_none_or(|labels| labels.len() == items), "Each item needs one stratum.")
}

/// The members of each stratum, in the order of their labels. Without labels there is one.
pub fn members(items: usize, labels: Option<&[u32]>) -> Vec<Vec<u32>> {
    let mut order: Vec<u32> = (0..items as u32).collect();
    let label = |item: u32| labels.map_or(0, |labels| labels[item as usize]);
    order.sort_by_key(|&item| label(item));
    order.chunk_by(|&a, &b| label(a) == label(b)).map(<[u32]>::to_vec).collect()
}

/// Strata laid end to end.
pub struct Layout {
    /// The item at each place.
    pub order: Vec<u32>,
    /// The stratum at each place.
    pub stratum_at: Vec<usize>,
    /// The places of each stratum.
    pub places: Vec<Range<usize>>,
}

impl Layout {
    pub fn of(strata: &[Vec<u32>]) -> Self {
        let (mut stratum_at, mut places) = (Vec::new(), Vec::new());
        for (stratum, members) in strata.iter().enumerate() {
            let start = stratum_at.len();
            stratum_at.resize(start + members.len(), stratum);
            places.push(start..stratum_at.len());
        }
        Self { order: strata.concat(), stratum_at, places }
    }
}
