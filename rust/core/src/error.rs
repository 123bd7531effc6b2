/// Why a kernel gave no result.
#[derive(Debug, PartialEq)]
pub enum Error {
    /// The observer asked to stop.
    Cancelled,
    /// All distances of one source are equal. The permuted source is 0, and the fixed ones follow.
    Constant(usize),
    /// A path that holds a matrix needs this many bytes, which is more than the run may use.
    Memory(u64),
    Invalid(String),
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn require(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Invalid(message.to_owned())) }
}
