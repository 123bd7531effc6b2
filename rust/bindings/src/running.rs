//! Runs a kernel without the GIL, answering Ctrl-C and reporting progress.

use std::sync::OnceLock;

use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::{create_exception, import_exception};
use systematicity_core::{Error, Run, simd};

import_exception!(systematicity._errors, InputError);
create_exception!(
    systematicity._core,
    ConstantError,
    PyValueError,
    "All distances of source `args[0]` are equal."
);

/// Mirrors `systematicity._resources.Resources`.
#[derive(FromPyObject)]
pub struct Resources {
    threads: Option<usize>,
    instruction_set: Option<String>,
    free_memory: Py<PyAny>,
    report: Option<Py<PyAny>>,
}

impl Resources {
    pub fn run<T: Send>(
        &self,
        py: Python,
        kernel: impl FnOnce(&Run) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let level = simd::choose(self.instruction_set.as_deref()).map_err(to_python)?;
        let threads = self.threads.unwrap_or_else(crate::cores);
        let raised = OnceLock::new();
        let memory = || {
            let free = Python::attach(|py| self.free_memory.call0(py)?.extract(py));
            free.map_err(|error| raised.set(error)).unwrap_or(0)
        };
        let observer = |done: f64| {
            let outcome = Python::attach(|py| {
                py.check_signals()?;
                self.report.as_ref().map(|report| report.call1(py, (done,))).transpose()
            });
            outcome.map_err(|error| raised.set(error)).is_ok()
        };
        let result = py.detach(|| kernel(&Run::new(threads, level, &memory, &observer)));
        result.map_err(|error| raised.into_inner().unwrap_or_else(|| to_python(error)))
    }
}

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::Constant(source) => ConstantError::new_err(source),
        Error::Memory(bytes) => InputError::new_err(format!(
            "This needs {:.1} GB of memory, which is more than is free. Use fewer items or permutations.",
            bytes as f64 / 1e9
        )),
        Error::Invalid(message) => InputError::new_err(message),
    }
}
