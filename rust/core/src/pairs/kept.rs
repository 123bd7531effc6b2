//! The tiles of a cover, computed once and kept for the next pass.

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::{BLOCK, Cell, Cover, TileMut, Tiles};
use crate::Run;

pub const TILE: usize = BLOCK * BLOCK;
const MOST_BYTES: usize = 1 << 28;
const HUGE_PAGE: usize = 1 << 21;

pub struct Kept<'a, C> {
    pub cover: Cover,
    /// Where each block of rows starts in `memory`. Its tiles lie end to end.
    starts: Vec<usize>,
    memory: Option<MmapMut>,
    /// Gives the tiles that are not kept.
    source: Box<dyn Tiles<C> + 'a>,
}

impl<'a, C: Cell> Kept<'a, C> {
    /// Keeps nothing unless it `is_wanted` and the memory is to be had.
    pub fn new(source: Box<dyn Tiles<C> + 'a>, cover: Cover, is_wanted: bool, run: &Run) -> Self {
        let mut starts = vec![0];
        for block in cover.row_blocks() {
            starts.push(starts[block] + cover.column_blocks(block).len() * TILE);
        }
        let bytes = size_of::<C>() * starts[starts.len() - 1];
        let fits = is_wanted && bytes <= MOST_BYTES && run.reserve(4 * bytes as u64).is_ok();
        let memory =
            fits.then(|| MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).ok()).flatten();
        // Small pages take longer to map than to fill.
        #[cfg(target_os = "linux")]
        memory.iter().for_each(|memory| drop(memory.advise(memmap2::Advice::HugePage)));
        Self { cover, starts, memory, source }
    }

    pub fn has_memory(&self) -> bool {
        self.memory.is_some()
    }

    /// The source, and each block of rows with the memory that its tiles must be written to, which
    /// is empty if there is none.
    pub fn parts(
        &mut self,
    ) -> (&dyn Tiles<C>, impl ExactSizeIterator<Item = (usize, &mut [C])> + Send) {
        let starts = &self.starts;
        let mut rest: &mut [C] =
            self.memory.as_mut().map_or(&mut [], |memory| cast_slice_mut(memory));
        let parts = self.cover.row_blocks().map(move |block| {
            (block, rest.split_off_mut(..starts[block + 1] - starts[block]).unwrap_or_default())
        });
        (&*self.source, parts)
    }
}

impl<C: Cell> Tiles<C> for Kept<'_, C> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut<C>) {
        let blocks = self.cover.column_blocks(row_block);
        let Some(memory) = self.memory.as_ref().filter(|_| blocks.contains(&column_block)) else {
            return self.source.fill(row_block, column_block, out);
        };
        let start = self.starts[row_block] + (column_block - blocks.start) * TILE;
        let tile = &cast_slice::<u8, C>(memory)[start..][..TILE];
        for (row, cells) in tile.as_chunks::<BLOCK>().0.iter().enumerate() {
            out.row(row).copy_from_slice(cells);
        }
    }
}
