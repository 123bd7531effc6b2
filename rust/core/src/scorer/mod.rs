//! Sums of products of one permuted source with one or more fixed ones. Each scorer returns one
//! value a fixed source for each arrangement, and the observed arrangement comes first.

pub mod direct;
pub mod item_sums;
pub mod panel;
pub mod rotation;
