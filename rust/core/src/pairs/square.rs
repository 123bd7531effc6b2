//! All the codes of a few items, from which any order is gathered.

use super::{BLOCK, Strip, TileMut, Tiles};

pub struct Square {
    codes: Vec<u16>,
    items: usize,
    /// Each item's row and column.
    places: Vec<u32>,
}

impl Square {
    /// Up to this many items, the square stays in cache.
    pub const MOST_ITEMS: usize = 2304;

    /// `tiles` has the items in `order`.
    pub fn of(tiles: &dyn Tiles<u16>, order: &[u32]) -> Self {
        let (items, mut strip) = (order.len(), Strip::default());
        let (mut codes, mut places) = (vec![0; items * items], vec![0; items]);
        for row_block in 0..items.div_ceil(BLOCK) {
            let top = row_block * BLOCK;
            strip.fill(tiles, row_block, row_block..items.div_ceil(BLOCK));
            for row in top..items.min(top + BLOCK) {
                for (column, &code) in (top..items).zip(&*strip.row(row - top)) {
                    (codes[row * items + column], codes[column * items + row]) = (code, code);
                }
                places[order[row] as usize] = row as u32;
            }
        }
        Self { codes, items, places }
    }

    pub fn arrange(&self, order: Vec<u32>) -> Box<dyn Tiles<u16> + '_> {
        let places = order.into_iter().map(|item| self.places[item as usize]).collect();
        Box::new(Arranged { square: self, places })
    }
}

struct Arranged<'a> {
    square: &'a Square,
    places: Vec<u32>,
}

impl Tiles<u16> for Arranged<'_> {
    fn fill(&self, row_block: usize, column_block: usize, mut out: TileMut<u16>) {
        let [rows, columns] =
            [row_block, column_block].map(|at| &self.places[at * BLOCK..][..BLOCK]);
        let Square { codes, items, .. } = self.square;
        for (row, &place) in rows.iter().enumerate() {
            let codes = &codes[place as usize * items..][..*items];
            out.row(row).iter_mut().zip(columns).for_each(|(slot, &at)| *slot = codes[at as usize]);
        }
    }
}
