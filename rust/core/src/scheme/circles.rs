//! Items on circles, each of one stratum, and the circles gathered into bands.

use std::ops::Range;

use crate::random::Random;

#[derive(Clone)]
pub struct Circle {
    pub places: Range<usize>,
    pub stratum: usize,
}

/// Consecutive circles, which are scored together.
pub struct Band {
    pub circles: Range<usize>,
    pub places: Range<usize>,
}

pub struct Circles {
    /// The item at each place, as the fixed sources have them.
    pub order: Vec<u32>,
    pub circles: Vec<Circle>,
    pub bands: Vec<Band>,
    /// Whether each stratum lies on several circles.
    pub is_divided: Vec<bool>,
}

impl Circles {
    /// A larger stratum is divided, which bounds the blocks that are transformed.
    pub const LARGEST: usize = 864;
    /// Small circles are gathered into bands of up to this many places.
    const BAND: usize = 160;

    /// The smallest strata first, so that neighbours of one size share their transforms. A divided
    /// stratum's circles are consecutive, and have a band each.
    pub fn by_size(mut strata: Vec<Vec<u32>>, mut random: Option<&mut Random>) -> Self {
        strata.sort_by_key(Vec::len);
        if let Some(random) = &mut random {
            strata.iter_mut().for_each(|members| random.shuffle(members));
        }
        let mut whole = Self::of(&strata, divided(&strata, Self::LARGEST));
        let Self { circles, is_divided, .. } = &whole;
        whole.bands = gathered(circles, |first, next| {
            next.places.end <= first.places.start + Self::BAND
                && (first.places.len() == 1) == (next.places.len() == 1)
                && !is_divided[next.stratum]
        });
        whole
    }

    /// Circles of up to `circle` items in a random order, in bands of up to `band`.
    pub fn mixed(
        mut strata: Vec<Vec<u32>>,
        circle: usize,
        band: usize,
        random: &mut Random,
    ) -> Self {
        strata.iter_mut().for_each(|members| random.shuffle(members));
        let mut parts = divided(&strata, circle);
        random.shuffle(&mut parts);
        let mut whole = Self::of(&strata, parts);
        whole.bands =
            gathered(&whole.circles, |first, next| next.places.end <= first.places.start + band);
        whole
    }

    fn of(strata: &[Vec<u32>], parts: Vec<(usize, &[u32])>) -> Self {
        let (mut order, mut circles) = (Vec::new(), Vec::new());
        let mut is_divided = vec![false; strata.len()];
        for (stratum, members) in parts {
            circles.push(Circle { places: order.len()..order.len() + members.len(), stratum });
            order.extend_from_slice(members);
            is_divided[stratum] = members.len() < strata[stratum].len();
        }
        Self { order, circles, bands: Vec::new(), is_divided }
    }

    pub fn of_band(&self, band: &Band) -> &[Circle] {
        &self.circles[band.circles.clone()]
    }

    /// The items shuffled afresh among the places of their strata.
    pub fn shuffled(&self, random: &mut Random) -> Vec<u32> {
        let mut strata = vec![Vec::new(); self.is_divided.len()];
        for circle in &self.circles {
            strata[circle.stratum].extend_from_slice(&self.order[circle.places.clone()]);
        }
        strata.iter_mut().for_each(|members| random.shuffle(members));
        let mut order = Vec::with_capacity(self.order.len());
        for circle in &self.circles {
            let members = &mut strata[circle.stratum];
            order.extend(members.drain(members.len() - circle.places.len()..));
        }
        order
    }

    /// Every two bands, and each with itself. The earlier band is first. The pairs between two
    /// divided strata come together, and so do those of one with any other band.
    pub fn all_band_pairs(&self) -> Vec<[u32; 2]> {
        let stratum = |band: u32| self.circles[self.bands[band as usize].circles.start].stratum;
        let count = self.bands.len() as u32;
        let mut pairs = Vec::from_iter((0..count).flat_map(|b| (0..=b).map(move |a| [a, b])));
        // The largest come first, so that no thread is left with a long task at the end.
        pairs.sort_by_key(|&[a, b]| std::cmp::Reverse([stratum(b), stratum(a)]));
        pairs
    }

    /// Each band with the next, then with the next but one, and so on, up to `most` pairs of items.
    /// Every item then has about as many partners.
    pub fn some_band_pairs(&self, most: usize) -> Vec<[u32; 2]> {
        let count = self.bands.len();
        let with_gap = |gap: usize| {
            let firsts = if 2 * gap == count { gap } else { count };
            (0..firsts).map(move |first| [first, (first + gap) % count])
        };
        let mut left = Some(most);
        let fits = |&[a, b]: &[usize; 2]| {
            let [rows, columns] = [a, b].map(|band| self.bands[band].places.len());
            let pairs = if a == b { rows * (rows - 1) / 2 } else { rows * columns };
            left = left.and_then(|left| left.checked_sub(pairs));
            left.is_some()
        };
        let pairs = (1..=count / 2).chain([0]).flat_map(with_gap).take_while(fits);
        pairs.map(|[a, b]| [a.min(b) as u32, a.max(b) as u32]).collect()
    }
}

fn divided(strata: &[Vec<u32>], largest: usize) -> Vec<(usize, &[u32])> {
    let parts = strata.iter().enumerate();
    parts.flat_map(|(stratum, all)| all.chunks(largest).map(move |part| (stratum, part))).collect()
}

fn gathered(circles: &[Circle], joins: impl Fn(&Circle, &Circle) -> bool) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for (index, circle) in circles.iter().enumerate() {
        match bands.last_mut() {
            Some(band) if joins(&circles[band.circles.start], circle) => {
                (band.circles.end, band.places.end) = (index + 1, circle.places.end);
            }
            _ => bands.push(Band { circles: index..index + 1, places: circle.places.clone() }),
        }
    }
    bands
}
