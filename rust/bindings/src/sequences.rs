//! The sequences and stems of forms.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use systematicity_core::sequences::{Related, sequences, stems};

use crate::Floats;
use crate::running::Resources;
use crate::sources::Forms;

type Numbers<'py> = Bound<'py, PyArray1<u32>>;

#[pyfunction]
pub fn sequences_and_stems<'py>(
    py: Python<'py>,
    forms: Forms,
    listed: Forms,
) -> PyResult<[(Numbers<'py>, Numbers<'py>, Numbers<'py>); 2]> {
    let (forms, listed) = (forms.words()?, listed.words()?);
    Ok(py.detach(|| [sequences(&forms), stems(&forms, &listed)]).map(|sets| {
        let spellings = sets.spellings.into_flattened();
        (sets.members.into_pyarray(py), sets.offsets.into_pyarray(py), spellings.into_pyarray(py))
    }))
}

#[pyfunction]
pub fn related_sums<'py>(
    py: Python<'py>,
    sequences: Forms,
    weights: PyReadonlyArray1<f32>,
    stems: Forms,
    vectors: PyReadonlyArray2<f32>,
    resources: Resources,
) -> PyResult<(Floats<'py>, Floats<'py>)> {
    let (sequences, stems) = (sequences.words()?, stems.words()?);
    let (weights, vectors) = (weights.as_slice()?, vectors.as_slice()?);
    let sums = resources.run(py, |run| Related::of(&sequences, weights, &stems, vectors, run))?;
    Ok([sums.by_word, sums.by_sequence].map(|all| all.into_flattened().into_pyarray(py)).into())
}
