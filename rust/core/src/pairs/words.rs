//! Words as runs of numbered symbols.

use crate::Result;
use crate::error::require;

pub struct Words<'a> {
    symbols: &'a [u32],
    offsets: &'a [u32],
    pub(crate) alphabet: usize,
    pub(super) longest: usize,
}

impl<'a> Words<'a> {
    /// Word `i` is `symbols[offsets[i]..offsets[i + 1]]`, and symbols are numbered densely.
    pub fn new(symbols: &'a [u32], offsets: &'a [u32]) -> Result<Self> {
        let ends_right = offsets.last().is_some_and(|&end| end as usize == symbols.len());
        require(ends_right && offsets.is_sorted(), "The offsets do not divide the symbols.")?;
        let longest = offsets.windows(2).map(|w| (w[1] - w[0]) as usize).max().unwrap_or(0);
        require(longest <= usize::from(u16::MAX), "A form has over 65,535 segments.")?;
        let alphabet = symbols.iter().max().map_or(0, |&top| top as usize + 1);
        Ok(Self { symbols, offsets, alphabet, longest })
    }

    pub(crate) fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline(always)]
    pub(crate) fn get(&self, item: u32) -> &'a [u32] {
        &self.symbols
            [self.offsets[item as usize] as usize..self.offsets[item as usize + 1] as usize]
    }
}
