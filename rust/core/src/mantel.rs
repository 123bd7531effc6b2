//! Correlations between sources of distances. The caller derives p-values from them.

use crate::error::require;
use crate::pairs::{Cover, Pairs, Subset, Values, pair_count};
use crate::scale::{Coded, Frame, Scale, Scaled};
use crate::scheme::{Circles, Scheme};
use crate::scorer::stratum_sums::Sums;
use crate::scorer::{blocks, direct, rotation};
use crate::{Error, Result, Run, strata};

/// With fewer pairs than this, the errors of 16-bit codes do not average out.
const LEAST_CODED_PAIRS: usize = 1 << 18;

pub struct Settings<'a> {
    pub ranks: bool,
    pub permutations: usize,
    /// A label for each item. Items only trade places with others of their label.
    pub strata: Option<&'a [u32]>,
    /// If there are more pairs than this, a sample of them is scored.
    pub max_pairs: Option<usize>,
    pub seed: u64,
    /// Whether to give the item sums of the first two sources too. A sample always does.
    pub item_sums: bool,
    /// Whether to give the fixed sources' correlations with each other.
    pub among_fixed: bool,
    /// Whether distances that are not ranked may be rounded to codes too.
    pub coarse: bool,
}

pub struct Scores {
    /// For each arrangement, the sum of products with each fixed source, which over all the pairs
    /// is a correlation. The observed one is first.
    pub correlations: Vec<f64>,
    /// As a square, or empty.
    pub fixed_correlations: Vec<f64>,
    /// Each source's mean and norm, as [`Scale::moments`] gives them.
    pub moments: Vec<[f64; 2]>,
    /// Whether these are all the arrangements there are.
    pub exhaustive: bool,
    /// Whether they were worked out in float32.
    pub rounded: bool,
    pub item_sums: Option<ItemSums>,
}

/// Each item's sums over its pairs, and what strata explain of them.
pub struct ItemSums {
    /// Twelve sums, each with a value for every item.
    pub by_item: Vec<f64>,
    /// The sum of products over the pairs, and its mean over all shuffles.
    pub products: f64,
    pub null_mean: f64,
    /// For a sample: each patch's number of pairs, and its sums of x, y, x², y² and xy.
    pub patches: Vec<[f64; 6]>,
}

impl ItemSums {
    fn new(sums: Sums, frame_order: &[u32]) -> Self {
        Self {
            by_item: sums.by_item(frame_order),
            products: sums.products,
            null_mean: sums.null_mean,
            patches: sums.patches,
        }
    }
}

/// Permutes the first source against the others, once for each of the `tests`. These may differ
/// only in their strata, since the first one's codes serve the rest.
pub fn permute(sources: &[&dyn Pairs], tests: &[Settings], run: &Run) -> Result<Vec<Scores>> {
    let mut coded = None;
    let test = |(index, settings)| {
        run.part(index, tests.len());
        permute_once(sources, &mut coded, settings, run)
    };
    tests.iter().enumerate().map(test).collect()
}

fn permute_once<'a>(
    sources: &[&'a dyn Pairs],
    coded: &mut Option<Vec<Coded<'a>>>,
    settings: &Settings,
    run: &Run,
) -> Result<Scores> {
    let items = common_size(sources)?;
    strata::check(items, settings.strata)?;
    let Settings { ranks, strata, permutations, max_pairs, seed, .. } = *settings;
    let scheme = Scheme::choose(items, strata, permutations, max_pairs, seed);
    let frame = scheme.frame(items, seed);
    require(!frame.is_sample || sources.len() == 2, "A sample takes one fixed source.")?;
    // Roughly the share of the time that finding the scales takes.
    let share = if frame.is_sample { 0.05 } else { 0.3 };
    if let Scheme::Shuffles(shuffles) = &scheme {
        let scaled = fit_all(sources, ranks, &frame, share / 6.0, run)?;
        let correlations = direct::score(&scaled[0], &scaled[1..], shuffles, run)?;
        run.stage(1.0..1.0);
        let sums =
            settings.item_sums.then(|| sums_alone(&scaled[0], &scaled[1], items, strata, run));
        let scores = complete(&scaled, correlations, sums.transpose()?, settings, run)?;
        return Ok(Scores { exhaustive: shuffles.exhaustive, ..scores });
    }
    if coded.is_none() || frame.is_sample {
        *coded = code_all(sources, ranks, settings.coarse, &frame, share, run)?;
    }
    match coded {
        Some(coded) => rotate(coded, &scheme, &frame, settings, run),
        None => {
            rotate(&fit_all(sources, ranks, &frame, share, run)?, &scheme, &frame, settings, run)
        }
    }
}

fn rotate<S: Scale>(
    sources: &[S],
    scheme: &Scheme,
    frame: &Frame,
    settings: &Settings,
    run: &Run,
) -> Result<Scores> {
    let (correlations, sums) = match scheme {
        Scheme::Rotations(orbits) => {
            let (scores, sums) = rotation::score(sources, frame, orbits, settings.item_sums, run)?;
            (scores, sums.map(|sums| ItemSums::new(sums, &frame.order)))
        }
        Scheme::Turns(turns) => {
            let has_sums = settings.item_sums || turns.is_sample;
            let (scores, sums) = blocks::score(sources, frame, turns, has_sums, run)?;
            (scores, sums.map(|sums| ItemSums::new(sums, &turns.layout.order)))
        }
        Scheme::Shuffles(_) => return Err(Error::Invalid("Shuffles are not rotated.".to_owned())),
    };
    run.stage(1.0..1.0);
    complete(sources, correlations, sums, settings, run)
}

fn complete<S: Scale>(
    sources: &[S],
    correlations: Vec<f64>,
    item_sums: Option<ItemSums>,
    settings: &Settings,
    run: &Run,
) -> Result<Scores> {
    let fixed = if settings.among_fixed { &sources[1..] } else { &[] };
    let mut square = vec![1.0; fixed.len() * fixed.len()];
    for (first, x) in fixed.iter().enumerate() {
        for (second, y) in fixed.iter().enumerate().skip(first + 1) {
            let (sums, _) = sums_by_place(x, y, x.items(), None, run)?;
            square[first * fixed.len() + second] = sums.products;
            square[second * fixed.len() + first] = sums.products;
        }
    }
    Ok(Scores {
        correlations,
        fixed_correlations: square,
        moments: sources.iter().map(Scale::moments).collect(),
        exhaustive: false,
        rounded: size_of::<S::Real>() == 4,
        item_sums,
    })
}

fn layout_and_frame(items: usize, labels: Option<&[u32]>) -> (Circles, Frame) {
    let layout = Circles::by_size(strata::members(items, labels), None);
    let frame = Frame::new(&layout.order, Cover::Triangle { items }, false);
    (layout, frame)
}

fn sums_by_place<S: Scale>(
    x: &S,
    y: &S,
    items: usize,
    labels: Option<&[u32]>,
    run: &Run,
) -> Result<(Sums, Frame)> {
    let (layout, frame) = layout_and_frame(items, labels);
    Ok((Sums::of(x, y, &layout, &frame, run)?, frame))
}

fn sums_alone(
    x: &Scaled,
    y: &Scaled,
    items: usize,
    labels: Option<&[u32]>,
    run: &Run,
) -> Result<ItemSums> {
    let (sums, frame) = sums_by_place(x, y, items, labels, run)?;
    Ok(ItemSums::new(sums, &frame.order))
}

/// The item sums of two sources, with no permutation.
pub fn item_sums(
    sources: &[&dyn Pairs],
    ranks: bool,
    labels: Option<&[u32]>,
    run: &Run,
) -> Result<ItemSums> {
    let (sums, frame) = fitted_sums(sources, ranks, labels, run)?;
    Ok(ItemSums::new(sums, &frame.order))
}

fn fitted_sums(
    sources: &[&dyn Pairs],
    ranks: bool,
    labels: Option<&[u32]>,
    run: &Run,
) -> Result<(Sums, Frame)> {
    let items = common_size(sources)?;
    strata::check(items, labels)?;
    let (layout, frame) = layout_and_frame(items, labels);
    let sums = if let Some(coded) = code_all(sources, ranks, false, &frame, 0.5, run)? {
        Sums::of(&coded[0], &coded[1], &layout, &frame, run)?
    } else {
        let scaled = fit_all(sources, ranks, &frame, 0.4, run)?;
        Sums::of(&scaled[0], &scaled[1], &layout, &frame, run)?
    };
    Ok((sums, frame))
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
        fitted_sums(&[&x, &y], ranks, labels.as_deref(), run)
            .map_or(f64::NAN, |(sums, _)| sums.products - sums.null_mean)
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
    frame: &Frame,
    share: f64,
    run: &Run,
) -> Result<Vec<Scaled<'a>>> {
    let fit = |(index, &source)| {
        stage_fitting(index, share, run);
        Scaled::fit(source, ranks, frame, run)?.ok_or(Error::Constant(index))
    };
    let scaled = sources.iter().enumerate().map(fit).collect();
    run.stage(share..1.0);
    scaled
}

/// The same with codes, if every source has good ones and some source is rounded in any case.
fn code_all<'a>(
    sources: &[&'a dyn Pairs],
    ranks: bool,
    coarse: bool,
    frame: &Frame,
    share: f64,
    run: &Run,
) -> Result<Option<Vec<Coded<'a>>>> {
    let is_rounded = sources.iter().any(|own| matches!(own.values(), Values::Continuous { .. }));
    let has_codes = sources.iter().all(|own| Coded::can_fit(*own));
    let is_many = pair_count(frame.cover.items()) >= LEAST_CODED_PAIRS;
    if !(is_rounded && has_codes && if ranks { is_many } else { coarse }) {
        return Ok(None);
    }
    let fit = |(index, &source)| {
        stage_fitting(index, share, run);
        Coded::fit(source, ranks, frame, run).transpose()
    };
    let coded = sources.iter().enumerate().map(fit).collect::<Option<Result<_>>>().transpose();
    run.stage(share..1.0);
    coded
}

fn stage_fitting(source: usize, share: f64, run: &Run) {
    run.stage(match source {
        0 => 0.0..share / 4.0,
        1 => share / 4.0..share,
        _ => share..share,
    });
}
