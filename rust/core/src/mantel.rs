//! Correlations between sources of distances. The caller derives p-values from them.

use crate::error::require;
use crate::pairs::{Pairs, Subset, pair_count};
use crate::scale::Scaled;
use crate::scheme::Scheme;
use crate::scorer::item_sums::ItemSums;
use crate::scorer::stratum_sums::StratumSums;
use crate::scorer::{blocks, direct, rotation};
use crate::{Error, Result, Run, strata};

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
    /// The fixed sources' correlations with each other, as a square.
    pub fixed_correlations: Vec<f64>,
    /// Each source's mean and norm, as [`Scaled::moments`] gives them.
    pub moments: Vec<[f64; 2]>,
    /// Whether these are all the arrangements there are.
    pub exhaustive: bool,
    pub item_sums: Option<Sums>,
}

/// Each item's sums over its pairs, and what strata explain of them.
pub struct Sums {
    items: ItemSums,
    strata: StratumSums,
}

impl Sums {
    fn of(x: &Scaled, y: &Scaled, labels: Option<&[u32]>, run: &Run) -> Result<Self> {
        let members = strata::members(x.items(), labels);
        let (items, strata) = StratumSums::with_item_sums(x, y, members, run)?;
        Ok(Self { items, strata })
    }

    /// The seven item sums and then the five stratum sums, each with a value for every item.
    pub fn concat(&self) -> Vec<f64> {
        [self.items.0.concat(), self.strata.0.concat()].concat()
    }
}

/// Permutes the first source against the others.
pub fn permute(sources: &[&dyn Pairs], settings: &Settings, run: &Run) -> Result<Scores> {
    let items = common_size(sources)?;
    strata::check(items, settings.strata)?;
    let scheme = Scheme::choose(items, settings.strata, settings.permutations, settings.seed);
    // Roughly the share of the time that finding the scales takes.
    let scaling = if matches!(scheme, Scheme::Rotations(_)) { 0.3 } else { 0.05 };
    let scaled = fit_all(sources, settings.ranks, scaling, run)?;
    let (permuted, fixed) = (&scaled[0], &scaled[1..]);
    let mut item_sums = None;
    let (correlations, exhaustive) = match scheme {
        Scheme::Rotations(orbits) => {
            let (correlations, sums) =
                rotation::score(permuted, fixed, &orbits, settings.item_sums, run)?;
            item_sums =
                sums.map(|items| Sums { strata: StratumSums::without_strata(&items), items });
            (correlations, false)
        }
        Scheme::StratifiedRotations(circles) => {
            (blocks::score(permuted, fixed, &circles, run)?, false)
        }
        Scheme::Shuffles(shuffles) => {
            (direct::score(permuted, fixed, &shuffles, run)?, shuffles.exhaustive)
        }
    };
    run.stage(1.0..1.0);
    if settings.item_sums && item_sums.is_none() {
        item_sums = Some(Sums::of(permuted, &fixed[0], settings.strata, run)?);
    }
    Ok(Scores {
        correlations,
        fixed_correlations: correlations_among(fixed, run)?,
        moments: scaled.iter().map(Scaled::moments).collect(),
        exhaustive,
        item_sums,
    })
}

fn correlations_among(sources: &[Scaled], run: &Run) -> Result<Vec<f64>> {
    let count = sources.len();
    let mut square = vec![1.0; count * count];
    for first in 0..count {
        for second in first + 1..count {
            let sums = Sums::of(&sources[first], &sources[second], None, run)?;
            square[first * count + second] = sums.items.correlation();
            square[second * count + first] = sums.items.correlation();
        }
    }
    Ok(square)
}

pub fn item_sums(
    sources: &[&dyn Pairs],
    ranks: bool,
    labels: Option<&[u32]>,
    run: &Run,
) -> Result<Sums> {
    strata::check(common_size(sources)?, labels)?;
    let scaled = fit_all(sources, ranks, 0.4, run)?;
    Sums::of(&scaled[0], &scaled[1], labels, run)
}

/// For each group, the correlation inside it less its mean over shuffles within strata. A group
/// that has no correlation gets NaN.
pub fn group_excesses(
    sources: &[&dyn Pairs],
    ranks: bool,
    labels: Option<&[u32]>,
    groups: &[&[u32]],
    run: &Run,
) -> Result<Vec<f64>> {
    let items = common_size(sources)?;
    strata::check(items, labels)?;
    let fits = groups.iter().copied().flatten().all(|&item| (item as usize) < items);
    require(fits, "The groups do not fit the items.")?;
    let of_group = |run: &Run, members: &[u32]| {
        let [x, y] = [0, 1].map(|source| Subset { whole: sources[source], members });
        let labels =
            labels.map(|all| Vec::from_iter(members.iter().map(|&item| all[item as usize])));
        item_sums(&[&x, &y], ranks, labels.as_deref(), run)
            .map_or(f64::NAN, |sums| sums.items.correlation() - sums.strata.null_mean())
    };
    let mut excesses = Vec::new();
    run.fold(
        groups.chunks(16),
        groups.iter().map(|members| 8 * pair_count(members.len()) + 4096).sum(),
        || run.serial(),
        |run, groups| groups.iter().map(|members| of_group(run, members)).collect::<Vec<_>>(),
        |part| excesses.extend(part),
    )?;
    Ok(excesses)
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
