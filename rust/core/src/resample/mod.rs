//! Null distributions and bootstraps of plain arrays.

mod bootstrap;
mod sign_flip;

pub use bootstrap::bootstrap_ratios;
pub use sign_flip::signed_sums;
