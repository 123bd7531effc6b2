//! The kernels of `systematicity`. `docs/architecture.md` shows how they fit together.
#![forbid(unsafe_code)]

pub mod condensed;
mod error;
pub mod mantel;
pub mod pairs;
mod products;
mod random;
pub mod resample;
mod run;
mod scale;
mod scheme;
mod scorer;
pub mod sequences;
pub mod simd;
mod strata;

pub use error::{Error, Result};
pub use run::Run;
