//! Converts arrays, releases the GIL and maps errors. Python owns the public interface.

mod running;
mod sources;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use running::{ConstantError, Resources};
use sources::Source;
use systematicity_core::{condensed, mantel, resample, simd};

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
fn mantel_scores<'py>(
    py: Python<'py>,
    sources: Vec<Source>,
    ranks: bool,
    permutations: usize,
    strata: Option<PyReadonlyArray1<u32>>,
    seed: u64,
    resources: Resources,
) -> PyResult<(Floats<'py>, bool)> {
    let pairs = sources.iter().map(Source::pairs).collect::<PyResult<Vec<_>>>()?;
    let pairs: Vec<_> = pairs.iter().map(AsRef::as_ref).collect();
    let strata = strata.as_ref().map(|labels| labels.as_slice()).transpose()?;
    let settings = mantel::Settings { ranks, permutations, strata, seed };
    let scores = resources.run(py, |run| mantel::scores(&pairs, &settings, run))?;
    Ok((scores.correlations.into_pyarray(py), scores.exhaustive))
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

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        ConstantError, bootstrap_ratios, cores, fill_condensed, instruction_sets, mantel_scores,
        signed_sums,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
