//! Null distributions and bootstraps of plain arrays.

mod bootstrap;
mod shuffled;
mod sign_flip;
mod subsets;
mod trades;

pub use bootstrap::bootstrap_ratios;
pub use shuffled::shuffled;
pub use sign_flip::signed_sums;
pub use subsets::subset_sums;
pub use trades::{Term, traded_tails};
