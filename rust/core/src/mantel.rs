//! Correlations between sources of distances. The caller derives p-values from them.

use crate::error::require;
use crate::pairs::{Pairs, Subset, pair_count};
use crate::scale::Scaled;
use crate::scheme::Scheme;
pub use crate::scorer::item_sums::ItemSums;
use crate::scorer::{blocks, direct, rotation};
use crate::{Error, Result, Run};

pub struct Settings<'a> {
    pub ranks: bool,
    pub permutations: usize,
    /// A label for each item. Items only trade places with others of their label.
    pub strata: Option<&'a [u32]>,
    pub seed: u64,
    /// Whether to give the item sums of the first two sources too.
    pub item_sums: bool,
}

pub struct Scores {
    /// For each arrangement, the correlation with each fixed source. The observed one is first.
    pub correlations: Vec<f64>,
    /// Whether these are all the arrangements there are.
    pub exhaustive: bool,
    pub item_sums: Option<ItemSums>,
}

/// Permutes the first source against the others.
pub fn scores(sources: &[&dyn Pairs], settings: &Settings, run: &Run) -> Result<Scores> {
    let items = common_size(sources)?;
    require(
        settings.strata.is_none_or(|labels| labels.len() == items),
        "Each item needs one stratum.",
    )?;
    let scheme = Scheme::choose(items, settings.strata, settings.permutations, settings.seed);
    if matches!(scheme, Scheme::Shuffles(_)) {
        run.reserve(direct::memory(items, sources.len()))?;
    }
    // Roughly the share of the time that finding the scales takes.
    let scaling = if matches!(scheme, Scheme::Rotations(_)) { 0.3 } else { 0.05 };
    let scaled = fit_all(sources, settings.ranks, scaling, run)?;
    let (permuted, fixed) = (&scaled[0], &scaled[1..]);
    let (correlations, exhaustive) = match scheme {
        Scheme::Rotations(orbits) => {
            let (correlations, item_sums) =
                rotation::score(permuted, fixed, &orbits, settings.item_sums, run)?;
            return Ok(Scores { correlations, exhaustive: false, item_sums });
        }
        Scheme::StratifiedRotations(circles) => {
            (blocks::score(permuted, fixed, &circles, run)?, false)
        }
        Scheme::Shuffles(shuffles) => {
            (direct::score(permuted, fixed, &shuffles, run)?, shuffles.exhaustive)
        }
    };
    run.stage(1.0..1.0);
    let item_sums =
        settings.item_sums.then(|| ItemSums::of(permuted, &fixed[0], run)).transpose()?;
    Ok(Scores { correlations, exhaustive, item_sums })
}

pub fn item_sums(sources: &[&dyn Pairs], ranks: bool, run: &Run) -> Result<ItemSums> {
    common_size(sources)?;
    let scaled = fit_all(sources, ranks, 0.4, run)?;
    ItemSums::of(&scaled[0], &scaled[1], run)
}

/// The correlation inside each group, or NaN where it has none. The groups lie end to end in `members`.
pub fn group_correlations(
    sources: &[&dyn Pairs],
    ranks: bool,
    mut members: &[u32],
    sizes: &[usize],
    run: &Run,
) -> Result<Vec<f64>> {
    let items = common_size(sources)?;
    let fits = sizes.iter().sum::<usize>() == members.len()
        && members.iter().all(|&item| (item as usize) < items);
    require(fits, "The groups do not fit the items.")?;
    let groups: Vec<_> = sizes.iter().filter_map(|&size| members.split_off(..size)).collect();
    let of_group = |run: &Run, members| {
        let [x, y] = [0, 1].map(|source| Subset { whole: sources[source], members });
        item_sums(&[&x, &y], ranks, run).map_or(f64::NAN, |sums| sums.correlation())
    };
    let mut correlations = Vec::new();
    run.fold(
        groups.chunks(16),
        sizes.iter().map(|&size| 8 * pair_count(size) + 4096).sum(),
        || run.serial(),
        |run, groups| groups.iter().map(|members| of_group(run, members)).collect::<Vec<_>>(),
        |part| correlations.extend(part),
    )?;
    Ok(correlations)
}

fn common_size(sources: &[&dyn Pairs]) -> Result<usize> {
    require(sources.len() >= 2, "A correlation needs two sources.")?;
    let items = sources[0].items();
    require(items >= 3, "A correlation needs three items.")?;
    require(sources.iter().all(|source| source.items() == items), "The sources differ in size.")?;
    Ok(items)
}

/// Fits the scales in the first `share` of the progress, and leaves the rest to the caller.
fn fit_all<'a>(
    sources: &[&'a dyn Pairs],
    ranks: bool,
    share: f64,
    run: &Run,
) -> Result<Vec<Scaled<'a>>> {
    let mut scaled = Vec::new();
    for (index, &source) in sources.iter().enumerate() {
        run.stage(match index {
            0 => 0.0..share / 4.0,
            1 => share / 4.0..share,
            _ => share..share,
        });
        scaled.push(Scaled::fit(source, ranks, run)?.ok_or(Error::Constant(index))?);
    }
    run.stage(share..1.0);
    Ok(scaled)
}
