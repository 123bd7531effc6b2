//! The transforms' scores against direct sums over the pairs.

use super::stratum_sums::StratumSums;
use super::{blocks, rotation};
use crate::pairs::{Matrix, pair_count, row_start};
use crate::random::Random;
use crate::scale::Scaled;
use crate::scheme::{Circles, Orbits};
use crate::{Run, strata};

fn with_sources(items: usize, seed: u64, check: impl Fn(&[Scaled; 3], &Run)) {
    let (run, mut random) = (Run::for_tests(2), Random::new(seed, 99));
    let values: [Vec<f64>; 3] =
        [5, 1000, 2].map(|top| (0..pair_count(items)).map(|_| random.below(top) as f64).collect());
    let matrices = values.each_ref().map(|values| Matrix::new(&values[..], items).unwrap());
    check(&matrices.each_ref().map(|own| Scaled::fit(own, false, &run).unwrap().unwrap()), &run);
}

/// Checks every `step`-th score. `arrangement` gives the permuted source's order in a slot.
fn compare(
    sources: &[Scaled; 3],
    scores: &[f64],
    (fixed, observed): (&[u32], usize),
    step: usize,
    arrangement: impl Fn(usize) -> Vec<u32>,
) {
    let items = fixed.len();
    let condensed = sources.each_ref().map(|own| own.condensed(&Run::for_tests(1)).unwrap());
    let at = |source: usize, a: u32, b: u32| {
        condensed[source][row_start(items, a.min(b) as usize) + a.abs_diff(b) as usize - 1]
    };
    assert_eq!(arrangement(observed), fixed);
    for (position, scores) in scores.chunks(2).enumerate().step_by(step) {
        let order = arrangement(match position {
            0 => observed,
            _ if position == observed => 0,
            _ => position,
        });
        for (source, score) in (1..).zip(scores) {
            let product =
                |i: usize, j: usize| at(0, order[i], order[j]) * at(source, fixed[i], fixed[j]);
            let direct: f64 = (0..items).map(|i| (0..i).map(|j| product(i, j)).sum::<f64>()).sum();
            let error = (score - direct).abs();
            assert!(error < 1e-14, "{items} items, position {position}: {error:e}");
        }
    }
}

fn check_rotations(items: usize, permutations: usize, seed: u64, step: usize) {
    with_sources(items, seed, |sources, run| {
        let orbits = Orbits::new(items, permutations, seed);
        let (scores, sums) =
            rotation::score(&sources[0], &sources[1..], &orbits, true, run).unwrap();
        let all = strata::members(items, None);
        let (expected, _) =
            StratumSums::with_item_sums(&sources[0], &sources[1], all, run).unwrap();
        let expected = expected.0.concat();
        assert!(sums.unwrap().0.concat().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-13));
        assert_eq!(scores.len(), 2 * (permutations + 1));
        compare(sources, &scores, (&orbits.fixed_order, orbits.slots.observed), step, |slot| {
            let mut order = orbits.order(slot / orbits.slots.lags);
            order.rotate_left(slot % orbits.slots.lags);
            order
        });
    });
}

fn check_strata(sizes: &[usize], permutations: usize, seed: u64, step: usize) {
    let mut labels: Vec<_> =
        (0..).zip(sizes).flat_map(|(label, &size)| vec![label; size]).collect();
    Random::new(seed, 7).shuffle(&mut labels);
    let mut strata = vec![Vec::new(); sizes.len()];
    (0..).zip(&labels).for_each(|(item, &label): (u32, &usize)| strata[label].push(item));
    let scheme = Circles::new(strata, permutations, seed);
    with_sources(labels.len(), seed, |sources, run| {
        let scores = blocks::score(&sources[0], &sources[1..], &scheme, run).unwrap();
        assert_eq!(scores.len(), 2 * (permutations + 1));
        compare(sources, &scores, (&scheme.fixed_order, scheme.slots.observed), step, |slot| {
            let mut order = scheme.order(slot / scheme.slots.lags, &scheme.circles);
            for circle in &scheme.circles {
                order[circle.places.clone()]
                    .rotate_left(circle.turns[slot % scheme.slots.lags].into());
            }
            let label = |&item: &u32| labels[item as usize];
            assert!(order.iter().map(label).eq(scheme.fixed_order.iter().map(label)));
            order
        });
    });
}

#[test]
fn every_rotation_equals_its_direct_sum() {
    let mut random = Random::new(1, 0);
    for items in (5..70).chain([127, 128, 129, 130, 131, 200]) {
        check_rotations(items, 1 + random.below(3 * items), random.bits(), 1);
    }
    check_rotations(33, 2500, 0, 1);
}

#[test]
fn stretches_of_a_long_circle_add_up() {
    check_rotations(4130, 99, 3, 99);
}

#[test]
fn every_rotation_within_strata_equals_its_direct_sum() {
    let mut random = Random::new(2, 0);
    for (count, largest) in [(2, 20), (3, 150), (12, 37), (90, 3), (60, 9)] {
        let sizes: Vec<_> = (0..count).map(|_| 1 + random.below(largest)).collect();
        check_strata(&sizes, 1 + random.below(400), random.bits(), 1);
    }
    check_strata(&[1, 7, 7, 5], 700, 0, 1);
    check_strata(&[vec![1; 170], vec![6]].concat(), 99, 0, 1);
}

#[test]
fn a_stratum_on_several_circles_adds_up() {
    check_strata(&[1750, 3, 41], 2000, 4, 250);
}
