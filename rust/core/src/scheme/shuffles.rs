//! Independent shuffles, or every arrangement where there are few.

use crate::random::Random;

/// Numbered arrangements within strata. Number 0 is the observed one.
pub struct Shuffles {
    /// The items in their own order, but with those that can move first.
    pub layout: Vec<u32>,
    pub movable: usize,
    /// The number of arrangements, the observed one included.
    pub count: usize,
    /// Whether these are all the arrangements, each once, or else random draws.
    pub exhaustive: bool,
    /// The places in `layout` of each stratum that has several.
    strata: Vec<Vec<usize>>,
    seed: u64,
}

impl Shuffles {
    pub fn new(strata: &[Vec<u32>], permutations: usize, seed: u64) -> Self {
        let mut factors = strata.iter().flat_map(|stratum| 1..=stratum.len());
        let all = factors.try_fold(1usize, usize::checked_mul).filter(|&all| all <= permutations);
        let (moving, still): (Vec<_>, Vec<_>) = strata.iter().partition(|own| own.len() > 1);
        let mut layout = Vec::from_iter(moving.iter().copied().flatten().copied());
        layout.sort_unstable();
        let place = |item: &u32| layout.partition_point(|earlier| earlier < item);
        let strata = moving.iter().map(|members| members.iter().map(place).collect()).collect();
        let (movable, count) = (layout.len(), all.unwrap_or(permutations + 1));
        layout.extend(still.into_iter().flatten());
        Self { layout, movable, count, exhaustive: all.is_some(), strata, seed }
    }

    /// Writes which movable item takes each of their places in arrangement `number`.
    pub fn arrangement(&self, number: usize, order: &mut [u32]) {
        order.iter_mut().zip(0..).for_each(|(place, item)| *place = item);
        let (mut random, mut digits) = (Random::new(self.seed, number as u64), number);
        // Fisher–Yates, whose choices are random draws or the digits of `number`.
        for stratum in &self.strata {
            for last in (1..stratum.len()).rev() {
                let back = if self.exhaustive || number == 0 {
                    let digit = digits % (last + 1);
                    digits /= last + 1;
                    digit
                } else {
                    random.below(last + 1)
                };
                order.swap(stratum[last], stratum[last - back]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::scheme::Scheme;

    #[test]
    fn few_arrangements_are_listed_once_and_stay_within_strata() {
        let labels = [0, 1, 0, 2, 0, 1];
        let Scheme::Shuffles(shuffles) = Scheme::choose(6, Some(&labels), 99, None, 0) else {
            panic!()
        };
        let mut seen = HashSet::new();
        for number in 0..shuffles.count {
            let mut places = [0; 5];
            shuffles.arrangement(number, &mut places);
            let mut order = [0, 1, 2, 3, 4, 5];
            for (&item, place) in shuffles.layout.iter().zip(places) {
                order[item as usize] = shuffles.layout[place as usize];
            }
            assert_eq!(order.map(|item| labels[item as usize]), labels);
            assert_eq!(order == [0, 1, 2, 3, 4, 5], number == 0);
            seen.insert(order);
        }
        assert_eq!((shuffles.count, seen.len(), shuffles.exhaustive), (12, 12, true));
    }
}
