//! Sums of products of one permuted source with one or more fixed ones. Each scorer returns one
//! value a fixed source for each arrangement, and the observed arrangement comes first.

pub mod blocks;
pub mod direct;
pub mod item_sums;
pub mod rotation;
pub mod stratum_sums;

#[cfg(test)]
mod tests;
