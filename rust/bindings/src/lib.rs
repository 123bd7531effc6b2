//! Converts arrays, releases the GIL and maps errors. Python owns the public interface.

mod running;
mod sequences;
mod sources;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1};
use pyo3::prelude::*;
use running::{ConstantError, Resources};
use sources::{Reals, Source, WeightedForms, with_pairs};
use systematicity_core::{condensed, mantel, pairs, resample, simd};

type Floats<'py> = Bound<'py, PyArray1<f64>>;

#[derive(FromPyObject)]
enum Output<'py> {
    Bytes(PyReadwriteArray1<'py, u8>),
    Shorts(PyReadwriteArray1<'py, u16>),
    Floats(PyReadwriteArray1<'py, f64>),
}

#[pyfunction]
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[pyfunction]
fn instruction_sets() -> Vec<&'static str> {
    simd::available().into_iter().map(|(name, _)| name).collect()
}

#[pyfunction]
fn reserve(py: Python, bytes: u64, resources: Resources) -> PyResult<()> {
    resources.run(py, |run| run.reserve(bytes))
}

#[pyfunction]
fn fill_condensed(py: Python, source: Source, out: Output, resources: Resources) -> PyResult<()> {
    let pairs = source.pairs()?;
    macro_rules! fill {
        ($array:ident) => {{
            let out = $array.as_slice_mut()?;
            resources.run(py, |run| condensed::fill(&*pairs, out, run))
        }};
    }
    match out {
        Output::Bytes(mut array) => fill!(array),
        Output::Shorts(mut array) => fill!(array),
        Output::Floats(mut array) => fill!(array),
    }
}

#[pyfunction]
fn edit_counts<'py>(
    py: Python<'py>,
    source: WeightedForms,
    weights: PyReadonlyArray1<f64>,
    resources: Resources,
) -> PyResult<Floats<'py>> {
    let (weighted, weights) = (source.weighted()?, weights.as_slice()?);
    Ok(resources.run(py, |run| weighted.edit_counts(weights, run))?.into_pyarray(py))
}

#[pyfunction]
fn inspect_square(
    py: Python,
    values: Reals,
    items: usize,
    resources: Resources,
) -> PyResult<(f64, f64, usize)> {
    let found = match &values {
        Reals::Double(array) => array
            .as_slice()
            .map(|square| resources.run(py, |run| pairs::inspect(square, items, run))),
        Reals::Single(array) => array
            .as_slice()
            .map(|square| resources.run(py, |run| pairs::inspect(square, items, run))),
    }??;
    Ok((found.largest, found.asymmetry, found.row))
}

/// Mirrors `systematicity.stats._sources.Shuffling`.
#[derive(FromPyObject)]
struct Shuffling<'py> {
    permutations: usize,
    strata: Strata<'py>,
    max_pairs: Option<usize>,
    seed: u64,
}

type Strata<'py> = Option<PyReadonlyArray1<'py, u32>>;

fn labels<'a>(strata: &'a Strata) -> PyResult<Option<&'a [u32]>> {
    Ok(strata.as_ref().map(|labels| labels.as_slice()).transpose()?)
}

/// Mirrors `systematicity.stats._sources.Subsets`.
#[derive(FromPyObject)]
struct Subsets<'py> {
    members: PyReadonlyArray1<'py, u32>,
    sizes: Vec<usize>,
}

impl Subsets<'_> {
    fn slices(&self) -> PyResult<Vec<&[u32]>> {
        Ok(split(self.members.as_slice()?, &self.sizes))
    }
}

fn split<'a, T>(mut values: &'a [T], sizes: &[usize]) -> Vec<&'a [T]> {
    sizes.iter().map(|&size| values.split_off(..size).unwrap_or_default()).collect()
}

/// Each item's sums, the sum of products and its null mean, and each sampled patch's sums.
type ItemSums<'py> = (Floats<'py>, (f64, f64), Floats<'py>);

fn item_sums_to_python(py: Python, sums: mantel::ItemSums) -> ItemSums {
    (
        sums.by_item.into_pyarray(py),
        (sums.products, sums.null_mean),
        sums.patches.concat().into_pyarray(py),
    )
}

/// The correlations, those among the fixed sources, the moments, whether every arrangement was
/// scored, whether that was in float32, and any item sums.
type Permuted<'py> = (Floats<'py>, Floats<'py>, Floats<'py>, bool, bool, Option<ItemSums<'py>>);

#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn permute<'py>(
    py: Python<'py>,
    sources: Vec<Source>,
    ranks: bool,
    shufflings: Vec<Shuffling>,
    item_sums: bool,
    among_fixed: bool,
    coarse: bool,
    resources: Resources,
) -> PyResult<Vec<Permuted<'py>>> {
    let mut tests = Vec::new();
    for &Shuffling { permutations, ref strata, max_pairs, seed } in &shufflings {
        let strata = labels(strata)?;
        tests.push(mantel::Settings {
            ranks,
            permutations,
            strata,
            max_pairs,
            seed,
            item_sums,
            among_fixed,
            coarse,
        });
    }
    let scores =
        with_pairs(&sources, |pairs| resources.run(py, |run| mantel::permute(pairs, &tests, run)))?;
    Ok(Vec::from_iter(scores.into_iter().map(|scores| {
        (
            scores.correlations.into_pyarray(py),
            scores.fixed_correlations.into_pyarray(py),
            scores.moments.concat().into_pyarray(py),
            scores.exhaustive,
            scores.rounded,
            scores.item_sums.map(|sums| item_sums_to_python(py, sums)),
        )
    })))
}

#[pyfunction]
fn item_sums<'py>(
    py: Python<'py>,
    sources: Vec<Source>,
    ranks: bool,
    strata: Strata,
    resources: Resources,
) -> PyResult<ItemSums<'py>> {
    let strata = labels(&strata)?;
    let sums = with_pairs(&sources, |pairs| {
        resources.run(py, |run| mantel::item_sums(pairs, ranks, strata, run))
    })?;
    Ok(item_sums_to_python(py, sums))
}

#[pyfunction]
fn group_excesses<'py>(
    py: Python<'py>,
    sources: Vec<Source>,
    ranks: bool,
    strata: Strata,
    groups: Subsets,
    resources: Resources,
) -> PyResult<Floats<'py>> {
    let (strata, groups) = (labels(&strata)?, groups.slices()?);
    let excesses = with_pairs(&sources, |pairs| {
        resources.run(py, |run| mantel::group_excesses(pairs, ranks, strata, &groups, run))
    })?;
    Ok(excesses.into_pyarray(py))
}

#[pyfunction]
fn subset_sums<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<f64>,
    subsets: Subsets,
    shuffling: Shuffling,
    resources: Resources,
) -> PyResult<Floats<'py>> {
    let (width, rows) = (rows.as_array().ncols(), rows.as_slice()?);
    let Shuffling { permutations, strata, seed, .. } = shuffling;
    let (strata, subsets) = (labels(&strata)?, subsets.slices()?);
    let sums = resources.run(py, |run| {
        resample::subset_sums(rows, width, strata, &subsets, permutations, seed, run)
    });
    Ok(sums?.into_pyarray(py))
}

#[pyfunction]
fn shuffled<'py>(
    py: Python<'py>,
    columns: PyReadonlyArray2<f32>,
    shuffling: Shuffling,
    start: usize,
    end: usize,
    resources: Resources,
) -> PyResult<(Bound<'py, PyArray1<f32>>, usize, bool)> {
    let (items, columns) = (columns.as_array().ncols(), columns.as_slice()?);
    let (strata, draws) = (labels(&shuffling.strata)?, (shuffling.permutations, shuffling.seed));
    let made = resources
        .run(py, |run| resample::shuffled(columns, items, strata, draws, start..end, run))?;
    Ok((made.values.into_pyarray(py), made.count, made.exhaustive))
}

#[pyfunction]
fn signed_sums<'py>(
    py: Python<'py>,
    values: PyReadonlyArray1<f64>,
    count: usize,
    seed: Option<u64>,
    resources: Resources,
) -> PyResult<Floats<'py>> {
    let values = values.as_slice()?;
    Ok(resources.run(py, |run| resample::signed_sums(values, count, seed, run))?.into_pyarray(py))
}

#[pyfunction]
fn bootstrap_ratios<'py>(
    py: Python<'py>,
    totals: PyReadonlyArray1<f64>,
    sizes: PyReadonlyArray1<f64>,
    resamples: usize,
    seed: u64,
    resources: Resources,
) -> PyResult<Floats<'py>> {
    let (totals, sizes) = (totals.as_slice()?, sizes.as_slice()?);
    let ratios =
        resources.run(py, |run| resample::bootstrap_ratios(totals, sizes, resamples, seed, run));
    Ok(ratios?.into_pyarray(py))
}

/// `terms` has four numbers to a row, and `sizes` says how many rows each total has.
#[pyfunction]
fn traded_tails<'py>(
    py: Python<'py>,
    values: PyReadonlyArray2<i16>,
    terms: PyReadonlyArray2<u32>,
    sizes: Vec<usize>,
    shuffling: Shuffling,
    resources: Resources,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let (width, values) = (values.as_array().ncols(), values.as_slice()?);
    let term = |&[row, start, size, block]: &[u32; 4]| resample::Term { row, start, size, block };
    let terms = Vec::from_iter(terms.as_slice()?.as_chunks().0.iter().map(term));
    let (totals, draws) = (split(&terms, &sizes), (shuffling.permutations, shuffling.seed));
    let tails =
        resources.run(py, |run| resample::traded_tails(values, width, &totals, draws, run))?;
    Ok(tails.into_flattened().into_pyarray(py))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::sequences::{related_sums, sequences_and_stems};
    #[pymodule_export]
    use super::{
        ConstantError, bootstrap_ratios, cores, edit_counts, fill_condensed, group_excesses,
        inspect_square, instruction_sets, item_sums, permute, reserve, shuffled, signed_sums,
        subset_sums, traded_tails,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
