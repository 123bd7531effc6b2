//! The Mantel test's scores. The caller derives p-values from them.

use crate::error::require;
use crate::pairs::Pairs;
use crate::scale::Scaled;
use crate::scheme::Scheme;
use crate::scorer::{direct, rotation};
use crate::{Error, Result, Run};

pub struct Settings<'a> {
    pub ranks: bool,
    pub permutations: usize,
    /// A label for each item. Items only trade places with others of their label.
    pub strata: Option<&'a [u32]>,
    pub seed: u64,
}

pub struct Scores {
    /// For each arrangement, the correlation with each fixed source. The observed one is first.
    pub correlations: Vec<f64>,
    /// Whether these are all the arrangements there are.
    pub exhaustive: bool,
}

/// Permutes the first source against the others.
pub fn scores(sources: &[&dyn Pairs], settings: &Settings, run: &Run) -> Result<Scores> {
    require(sources.len() >= 2, "A Mantel test needs two sources.")?;
    let items = sources[0].items();
    require(items >= 3, "A Mantel test needs three items.")?;
    let mut sizes =
        sources.iter().map(|source| source.items()).chain(settings.strata.map(<[u32]>::len));
    require(sizes.all(|size| size == items), "The sources differ in size.")?;

    let mut scaled = Vec::new();
    for (index, &source) in sources.iter().enumerate() {
        // Roughly each pass's share of the time, for a lexicon.
        run.stage(if index == 0 { 0.0..0.08 } else { 0.08..0.33 });
        scaled.push(Scaled::fit(source, settings.ranks, run)?.ok_or(Error::Constant(index))?);
    }
    run.stage(0.33..1.0);
    let (permuted, fixed) = (&scaled[0], &scaled[1..]);
    Ok(match Scheme::choose(items, settings.strata, settings.permutations, settings.seed) {
        Scheme::Rotations => Scores {
            correlations: rotation::score(
                permuted,
                fixed,
                settings.permutations,
                settings.seed,
                run,
            )?,
            exhaustive: false,
        },
        Scheme::Shuffles(shuffles) => Scores {
            correlations: direct::score(permuted, fixed, &shuffles, run)?,
            exhaustive: shuffles.exhaustive,
        },
    })
}
