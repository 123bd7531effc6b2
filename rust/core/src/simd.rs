//! The choice of instruction set.

use fearless_simd::{Level, Simd, SimdBase};

use crate::{Error, Result};

/// The instruction sets that this machine can run, best first.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let found = [
        ("avx512", best.as_avx512().map(Simd::level)),
        ("avx2", best.as_avx2().map(Simd::level)),
        ("sse4.2", best.as_sse4_2().map(Simd::level)),
        ("baseline", Some(Level::baseline())),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let found = [("baseline", Some(best))];
    found.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// The named instruction set, or the best one.
pub fn choose(name: Option<&str>) -> Result<Level> {
    let Some(name) = name else { return Ok(Level::new()) };
    let (names, levels): (Vec<_>, Vec<_>) = available().into_iter().unzip();
    let position = names.iter().position(|known| *known == name);
    position.map(|at| levels[at]).ok_or_else(|| {
        Error::Invalid(format!("This machine runs {}, not {name:?}.", names.join(", ")))
    })
}

/// Whether vectors have 512 bits, in which case there are also twice as many registers.
#[inline(always)]
pub(crate) fn is_wide<S: Simd>(_: S) -> bool {
    S::u8s::LEN == 64
}

/// The sum of `term` over `values`, in independent lanes so that it vectorises.
#[inline(always)]
pub(crate) fn sum<V: Copy>(values: &[V], term: impl Fn(V) -> f64) -> f64 {
    let mut sums = [0.0; 16];
    let (chunks, rest) = values.as_chunks::<16>();
    for chunk in chunks {
        for (sum, &value) in sums.iter_mut().zip(chunk) {
            *sum += term(value);
        }
    }
    sums.iter().sum::<f64>() + rest.iter().map(|&value| term(value)).sum::<f64>()
}

/// The nearest whole number to a small, non-negative value. Unlike a cast, this vectorises.
#[inline(always)]
pub(crate) fn whole(value: f64) -> u32 {
    (value + (1u64 << 52) as f64).to_bits() as u32
}
