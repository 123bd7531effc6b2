//! Borrows the arrays of the classes in `systematicity._sources`.

use numpy::{PyReadonlyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use systematicity_core::Error;
use systematicity_core::pairs::{Cosine, Levenshtein, Matrix, Pairs};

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
    },
    Forms {
        symbols: PyReadonlyArray1<'py, u32>,
        offsets: PyReadonlyArray1<'py, u32>,
        normalized: bool,
    },
    Meanings {
        vectors: Reals<'py>,
        width: usize,
        clip: bool,
    },
}

fn boxed<'a>(pairs: Result<impl Pairs + 'a, Error>) -> PyResult<Box<dyn Pairs + 'a>> {
    Ok(Box::new(pairs.map_err(to_python)?))
}

impl Source<'_> {
    pub fn pairs(&self) -> PyResult<Box<dyn Pairs + '_>> {
        use Reals::{Double, Single};
        match self {
            Self::Matrix { values: Double(values), items } => {
                boxed(Matrix::new(values.as_slice()?, *items))
            }
            Self::Matrix { values: Single(values), items } => {
                boxed(Matrix::new(values.as_slice()?, *items))
            }
            Self::Forms { symbols, offsets, normalized } => {
                boxed(Levenshtein::new(symbols.as_slice()?, offsets.as_slice()?, *normalized))
            }
            Self::Meanings { vectors: Double(vectors), width, clip } => {
                boxed(Cosine::new(vectors.as_slice()?, *width, *clip))
            }
            Self::Meanings { vectors: Single(vectors), width, clip } => {
                boxed(Cosine::new(vectors.as_slice()?, *width, *clip))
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
