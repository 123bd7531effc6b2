//! Some of another source's items.

use fearless_simd::Level;

use super::{Grid, Pairs, Tiles, Values};

pub struct Subset<'a> {
    pub whole: &'a dyn Pairs,
    pub members: &'a [u32],
}

impl Pairs for Subset<'_> {
    fn items(&self) -> usize {
        self.members.len()
    }

    fn values(&self) -> Values {
        self.whole.values()
    }

    fn arrange<'a>(
        &'a self,
        mut order: Vec<u32>,
        precise: bool,
        level: Level,
    ) -> Box<dyn Tiles + 'a> {
        order.iter_mut().for_each(|item| *item = self.members[*item as usize]);
        self.whole.arrange(order, precise, level)
    }

    fn arrange_codes<'a>(
        &'a self,
        mut order: Vec<u32>,
        grid: Grid,
        level: Level,
    ) -> Box<dyn Tiles<u16> + 'a> {
        order.iter_mut().for_each(|item| *item = self.members[*item as usize]);
        self.whole.arrange_codes(order, grid, level)
    }
}
