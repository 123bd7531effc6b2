//! Scales in float64, for any source.

use std::sync::Arc;

use fearless_simd::Level;

use super::bins::{Bins, Knots};
use super::moments::Moments;
use super::{Frame, Scale, midranks};
use crate::pairs::{Cover, Grid, Matrix, Pairs, Tiles, Values, Walk, pair_count};
use crate::{Result, Run, condensed};

/// Up to this many items, distances are always taken in float64 and ranked exactly.
const FEW_ITEMS: usize = 256;
/// The bins in a unit of distance, for continuous values.
const COARSE_BINS: f64 = (1 << 16) as f64;
const FINE_BINS: f64 = (1 << 19) as f64;
/// Below this standard deviation, float32's rounding could show in a correlation.
const LEAST_FLOAT32_SPREAD: f64 = 0.01;

enum Map {
    Linear { mean: f64, factor: f64 },
    Ranks { bins: Bins, table: Vec<f64>, factor: f64 },
}

pub struct Scaled<'a> {
    source: &'a dyn Pairs,
    /// The distances or their ranks, where they were worked out and kept.
    held: Option<Box<dyn Pairs>>,
    /// A frame's order and its tiles, where they were gathered.
    framed: Option<(Vec<u32>, Arc<dyn Tiles + 'a>)>,
    ranks: bool,
    precise: bool,
    map: Map,
    level: Level,
}

impl<'a> Scaled<'a> {
    /// Gives `None` when all the distances are equal.
    pub fn fit(
        source: &'a dyn Pairs,
        ranks: bool,
        frame: &Frame,
        run: &Run,
    ) -> Result<Option<Self>> {
        let (held, level) = (hold(source, ranks, run)?, run.level);
        let pairs = held.as_deref().unwrap_or(source);
        let is_reused = held.is_none() && !frame.is_sample;
        let gathered =
            if is_reused { source.gathered(&frame.order, frame.cover, run)? } else { None };
        let framed = gathered.map(|tiles| (frame.order.clone(), Arc::from(tiles)));
        let mut precise = !matches!(pairs.values(), Values::Continuous { .. });
        let map = loop {
            let walk = if let Some((_, tiles)) = &framed {
                Walk { tiles: Arc::clone(tiles), cover: frame.cover }
            } else if frame.is_sample {
                let tiles = frame.tiles(move |order| pairs.arrange(order, precise, level));
                Walk { tiles: tiles.into(), cover: frame.cover }
            } else {
                Walk::whole(pairs, precise, level)
            };
            let (map, trusted) = if ranks && held.is_none() {
                rank_map(pairs, &walk, precise, run)?
            } else {
                let moments = Moments::of(&walk, run)?;
                let map = moments.factor().map(|factor| Map::Linear { mean: moments.mean, factor });
                (map, moments.spread() >= LEAST_FLOAT32_SPREAD)
            };
            if precise || trusted {
                break map;
            }
            precise = true;
        };
        Ok(map.map(|map| Self { source, held, framed, ranks, precise, map, level }))
    }

    /// The pairs `i < j` of the items in `order`.
    pub fn triangle_in(&self, order: &[u32]) -> Walk<'_> {
        let cover = Cover::Triangle { items: order.len() };
        Walk { tiles: self.arrange(cover.laid_out(order)).into(), cover }
    }
}

impl Scale for Scaled<'_> {
    type Cell = f64;
    type Real = f64;

    fn items(&self) -> usize {
        self.source.items()
    }

    fn moments(&self) -> [f64; 2] {
        let mean_rank = (pair_count(self.items()) + 1) as f64 / 2.0;
        match self.map {
            Map::Ranks { factor, .. } => [mean_rank, factor.recip()],
            // Held ranks are doubled, to make them whole.
            Map::Linear { factor, .. } if self.ranks => [mean_rank, factor.recip() / 2.0],
            Map::Linear { mean, factor } => [mean, factor.recip()],
        }
    }

    fn arrange(&self, order: Vec<u32>) -> Box<dyn Tiles + '_> {
        self.held.as_deref().unwrap_or(self.source).arrange(order, self.precise, self.level)
    }

    fn in_frame(&self, frame: &Frame) -> Arc<dyn Tiles + '_> {
        match &self.framed {
            Some((order, tiles)) if *order == frame.order => tiles.clone(),
            _ => self.arrange(frame.order.clone()).into(),
        }
    }

    fn is_kept(&self) -> bool {
        self.framed.is_some()
    }

    #[inline(always)]
    fn prepare(&self, values: &mut [f64]) {
        match &self.map {
            Map::Linear { mean, factor } => {
                values.iter_mut().for_each(|v| *v = (*v - mean) * factor)
            }
            Map::Ranks { bins, table, .. } => bins.look_up(values, table, self.level),
        }
    }

    #[inline(always)]
    fn values(&self) -> impl Fn(f64) -> f64 + Copy {
        |value| value
    }
}

/// Keeps the distances of a few items, and the exact ranks of whatever is in memory.
fn hold(source: &dyn Pairs, ranks: bool, run: &Run) -> Result<Option<Box<dyn Pairs>>> {
    let items = source.items();
    if let Some(exact) = ranks.then(|| source.exact_ranks(run)).flatten() {
        return Ok(Some(Box::new(exact?)));
    }
    let is_coarse = matches!(source.values(), Values::Discrete { per_unit: 1.0, .. });
    if items > FEW_ITEMS || is_coarse {
        return Ok(None);
    }
    let mut distances = vec![0.0; pair_count(items)];
    condensed::fill(source, &mut distances, run)?;
    let matrix = Matrix::new(distances, items)?;
    if ranks { hold(&matrix, ranks, run) } else { Ok(Some(Box::new(matrix))) }
}

/// The map to ranks, and whether its bins are fine enough.
fn rank_map(
    pairs: &dyn Pairs,
    walk: &Walk,
    precise: bool,
    run: &Run,
) -> Result<(Option<Map>, bool)> {
    let in_grid = |max, per_unit| ranks_in(Bins::Grid(Grid { max, per_unit }), walk, run);
    match pairs.values() {
        Values::Discrete { max, per_unit } => in_grid(max, per_unit),
        Values::Continuous { max } if !precise => {
            // Errors average out over many pairs, which allows a table that stays in cache.
            let coarse = if walk.pairs() < 1 << 18 { 2.0 * COARSE_BINS } else { COARSE_BINS };
            let (map, trusted) = in_grid(max, coarse)?;
            if trusted { Ok((map, true)) } else { in_grid(max, FINE_BINS) }
        }
        _ => ranks_in(Bins::Knots(Knots::sample(pairs, run.level)), walk, run),
    }
}

fn ranks_in(bins: Bins, walk: &Walk, run: &Run) -> Result<(Option<Map>, bool)> {
    let counts = Vec::from_iter(bins.count(walk, run)?.into_iter().map(|count| count as f64));
    Ok(midranks(counts).map_or((None, false), |ranks| {
        (Some(Map::Ranks { bins, table: ranks.table, factor: ranks.norm.recip() }), ranks.is_fine)
    }))
}
