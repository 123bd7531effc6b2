//! Null distributions and bootstraps of plain arrays.

mod bootstrap;
mod sign_flip;
mod subsets;

pub use bootstrap::bootstrap_ratios;
pub use sign_flip::signed_sums;
pub use subsets::subset_sums;
