//! Borrows the arrays of the classes in `systematicity.stats._sources`.

use numpy::{PyReadonlyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use systematicity_core::Error;
use systematicity_core::pairs::{
    Attributes, Cosine, Groups, Levenshtein, Matrix, Overlap, Pairs, Weighted, Words,
};

use crate::running::to_python;

#[derive(FromPyObject)]
pub enum Reals<'py> {
    Double(PyReadonlyArrayDyn<'py, f64>),
    Single(PyReadonlyArrayDyn<'py, f32>),
}

#[derive(FromPyObject)]
pub enum Source<'py> {
    Matrix {
        values: Reals<'py>,
        items: usize,
        squared: bool,
        is_symmetric: bool,
    },
    Groups {
        labels: PyReadonlyArray1<'py, u32>,
        weights: PyReadonlyArray1<'py, f64>,
    },
    Forms {
        symbols: PyReadonlyArray1<'py, u32>,
        offsets: PyReadonlyArray1<'py, u32>,
        normalized: bool,
    },
    Weighted(WeightedForms<'py>),
    Attributes {
        values: PyReadonlyArrayDyn<'py, f64>,
        kinds: Vec<String>,
        square: PyReadonlyArray1<'py, f64>,
    },
    Overlap {
        sequences: Forms<'py>,
        weights: PyReadonlyArray1<'py, f32>,
        stems: Forms<'py>,
        centres: PyReadonlyArray1<'py, f32>,
    },
    Meanings {
        vectors: Reals<'py>,
        width: usize,
        mean: Option<PyReadonlyArray1<'py, f64>>,
        clip: bool,
    },
}

#[derive(FromPyObject)]
pub struct Forms<'py> {
    symbols: PyReadonlyArray1<'py, u32>,
    offsets: PyReadonlyArray1<'py, u32>,
}

impl Forms<'_> {
    pub fn words(&self) -> PyResult<Words<'_>> {
        Words::new(self.symbols.as_slice()?, self.offsets.as_slice()?).map_err(to_python)
    }
}

#[derive(FromPyObject)]
pub struct WeightedForms<'py> {
    symbols: PyReadonlyArray1<'py, u32>,
    offsets: PyReadonlyArray1<'py, u32>,
    costs: PyReadonlyArray1<'py, f32>,
    denominator: Option<f64>,
}

impl WeightedForms<'_> {
    pub fn weighted(&self) -> PyResult<Weighted<'_>> {
        let words =
            Words::new(self.symbols.as_slice()?, self.offsets.as_slice()?).map_err(to_python)?;
        Weighted::new(words, self.costs.as_slice()?, self.denominator).map_err(to_python)
    }
}

fn boxed<'a>(pairs: Result<impl Pairs + 'a, Error>) -> PyResult<Box<dyn Pairs + 'a>> {
    Ok(Box::new(pairs.map_err(to_python)?))
}

impl Source<'_> {
    pub fn pairs(&self) -> PyResult<Box<dyn Pairs + '_>> {
        use Reals::{Double, Single};
        match self {
            Self::Weighted(forms) => Ok(Box::new(forms.weighted()?)),
            Self::Matrix { values: Double(values), items, squared, is_symmetric } => boxed(
                Matrix::new(values.as_slice()?, *items)
                    .map(|own| own.with(*squared, *is_symmetric)),
            ),
            Self::Matrix { values: Single(values), items, squared, is_symmetric } => boxed(
                Matrix::new(values.as_slice()?, *items)
                    .map(|own| own.with(*squared, *is_symmetric)),
            ),
            Self::Overlap { sequences, weights, stems, centres } => boxed(Overlap::new(
                sequences.words()?,
                weights.as_slice()?,
                stems.words()?,
                centres.as_slice()?,
            )),
            Self::Attributes { values, kinds, square } => {
                boxed(Attributes::new(values.as_slice()?, kinds, square.as_slice()?))
            }
            Self::Groups { labels, weights } => {
                boxed(Groups::new(labels.as_slice()?, weights.as_slice()?))
            }
            Self::Forms { symbols, offsets, normalized } => {
                let words = Words::new(symbols.as_slice()?, offsets.as_slice()?);
                boxed(words.map(|words| Levenshtein { words, normalized: *normalized }))
            }
            Self::Meanings { vectors, width, mean, clip } => {
                let mean = mean.as_ref().map(|mean| mean.as_slice()).transpose()?;
                match vectors {
                    Double(vectors) => boxed(Cosine::new(vectors.as_slice()?, *width, mean, *clip)),
                    Single(vectors) => boxed(Cosine::new(vectors.as_slice()?, *width, mean, *clip)),
                }
            }
        }
    }
}

pub fn with_pairs<T>(
    sources: &[Source],
    call: impl FnOnce(&[&dyn Pairs]) -> PyResult<T>,
) -> PyResult<T> {
    let pairs = sources.iter().map(Source::pairs).collect::<PyResult<Vec<_>>>()?;
    call(&pairs.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}
