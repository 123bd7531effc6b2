//! The transforms' scores and the items' sums against direct sums over the pairs.

use super::{blocks, rotation};
use crate::pairs::{Cosine, Levenshtein, Matrix, Pairs, Strip, Words, cycled, pair_count};
use crate::random::Random;
use crate::scale::{Coded, Frame, Scale, Scaled};
use crate::scheme::{Orbits, Scheme, Turns};
use crate::{Run, strata};

type Square = Vec<Vec<f64>>;

fn square<S: Scale>(source: &S) -> Square {
    let items = source.items();
    let tiles = source.arrange(cycled(&Vec::from_iter(0..items as u32), 0, items));
    let mut strip = Strip::default();
    let row = |item: usize| {
        if item.is_multiple_of(32) {
            strip.fill(&*tiles, item / 32, 0..items.div_ceil(32));
        }
        let cells = &mut strip.row(item % 32)[..items];
        source.prepare(cells);
        cells.iter().map(|&cell| source.values()(cell).into()).collect()
    };
    (0..items).map(row).collect()
}

/// The permuted source's item at each place in a slot.
fn arrangement(scheme: &Scheme, slot: usize) -> Vec<u32> {
    match scheme {
        Scheme::Rotations(orbits) => {
            let mut order = orbits.order(slot / orbits.slots.lags);
            order.rotate_left(slot % orbits.slots.lags);
            order
        }
        Scheme::Turns(turns) => {
            let (layout, lags) = (&turns.layout, turns.slots.lags);
            let mut order = turns.order(slot / lags).unwrap_or(layout.order.clone());
            for (index, circle) in layout.circles.iter().enumerate() {
                let turn = turns.of_circle(index).nth(slot % lags).unwrap();
                order[circle.places.clone()].rotate_left(turn.into());
            }
            order
        }
        Scheme::Shuffles(_) => unreachable!(),
    }
}

fn scored_pairs(scheme: &Scheme, items: usize) -> Vec<(usize, usize)> {
    let Scheme::Turns(Turns { layout, band_pairs, .. }) = scheme else {
        return (0..items).flat_map(|j| (0..j).map(move |i| (i, j))).collect();
    };
    let of_bands = |&[a, b]: &[u32; 2]| {
        let [rows, columns] = [a, b].map(|band| layout.bands[band as usize].places.clone());
        rows.flat_map(move |i| columns.clone().filter(move |&j| i < j).map(move |j| (i, j)))
    };
    band_pairs.iter().flat_map(of_bands).collect()
}

/// Checks every `step`-th score, each item's sums, and the null's mean.
fn compare<S: Scale>(sources: &[S], scheme: &Scheme, frame: &Frame, labels: &[u32], step: usize) {
    let (run, items) = (Run::for_tests(2), labels.len());
    let tolerance = if size_of::<S::Real>() == 4 { 1e-8 } else { 1e-13 };
    let ((scores, sums), slots, fixed) = match scheme {
        Scheme::Rotations(orbits) => {
            let (scores, sums) = rotation::score(sources, frame, orbits, true, &run).unwrap();
            ((scores, sums), &orbits.slots, &orbits.fixed_order)
        }
        Scheme::Turns(turns) => (
            blocks::score(sources, frame, turns, true, &run).unwrap(),
            &turns.slots,
            &turns.layout.order,
        ),
        Scheme::Shuffles(_) => unreachable!(),
    };
    let (squares, pairs) =
        (Vec::from_iter(sources.iter().map(square)), scored_pairs(scheme, items));
    let at = |source: usize, order: &[u32], (i, j): (usize, usize)| {
        squares[source][order[i] as usize][order[j] as usize]
    };
    let strata = |order: &[u32]| Vec::from_iter(order.iter().map(|&item| labels[item as usize]));
    assert_eq!(scores.len(), (sources.len() - 1) * slots.count);
    assert_eq!(&arrangement(scheme, slots.observed), fixed);
    for (position, scores) in scores.chunks(sources.len() - 1).enumerate().step_by(step) {
        let swapped = if position == slots.observed { 0 } else { position };
        let order = arrangement(scheme, if position == 0 { slots.observed } else { swapped });
        assert_eq!(strata(&order), strata(fixed));
        for (source, score) in (1..).zip(scores) {
            let direct: f64 =
                pairs.iter().map(|&pair| at(0, &order, pair) * at(source, fixed, pair)).sum();
            assert!((score - direct).abs() < tolerance, "{items} items, position {position}");
        }
    }

    let (sums, strata) = (sums.unwrap(), strata(fixed));
    let mut expected = vec![[0.0; 7]; items];
    let mut blocks = std::collections::HashMap::<_, [f64; 3]>::new();
    for &(i, j) in &pairs {
        let (x, y) = (at(0, fixed, (i, j)), at(1, fixed, (i, j)));
        for (term, value) in
            [x, y, x * x, y * y, x * y, x * x * x, x * x * y].into_iter().enumerate()
        {
            expected[i][term] += value;
            expected[j][term] += value;
        }
        let block = blocks.entry((strata[i].min(strata[j]), strata[i].max(strata[j]))).or_default();
        *block = [block[0] + x, block[1] + y, block[2] + 1.0];
    }
    for (place, terms) in expected.iter().enumerate() {
        let errors = sums.items.0.iter().zip(terms).map(|(all, term)| (all[place] - term).abs());
        assert!(errors.fold(0.0, f64::max) < 100.0 * tolerance, "{items} items, place {place}");
    }
    let products: f64 = expected.iter().map(|terms| terms[4] / 2.0).sum();
    assert!((sums.products - products).abs() < 1e-13, "{items} items");
    let null_mean: f64 = blocks.values().map(|[x, y, pairs]| x * y / pairs).sum();
    assert!((sums.null_mean - null_mean).abs() < tolerance, "{items} items");
}

fn check_matrices(scheme: &Scheme, labels: &[u32], step: usize) {
    let (items, run, mut random) = (labels.len(), Run::for_tests(2), Random::new(5, 99));
    let values: [Vec<f64>; 3] =
        [5, 1000, 2].map(|top| (0..pair_count(items)).map(|_| random.below(top) as f64).collect());
    let matrices = values.each_ref().map(|values| Matrix::new(&values[..], items).unwrap());
    let frame = scheme.frame(items, 0);
    let scaled =
        matrices.each_ref().map(|own| Scaled::fit(own, false, &frame, &run).unwrap().unwrap());
    compare(&scaled, scheme, &frame, labels, step);
}

fn check_rotations(items: usize, permutations: usize, seed: u64, step: usize) {
    check_matrices(
        &Scheme::Rotations(Orbits::new(items, permutations, seed)),
        &vec![0; items],
        step,
    );
}

fn shuffled_labels(sizes: &[usize]) -> Vec<u32> {
    let mut labels: Vec<_> =
        (0..).zip(sizes).flat_map(|(label, &size)| vec![label; size]).collect();
    Random::new(3, 7).shuffle(&mut labels);
    labels
}

fn check_strata(sizes: &[usize], permutations: usize, seed: u64, step: usize) {
    let labels = shuffled_labels(sizes);
    let turns = Turns::new(strata::members(labels.len(), Some(&labels)), permutations, seed);
    assert_eq!(scored_pairs(&Scheme::Turns(turns), labels.len()).len(), pair_count(labels.len()));
    let turns = Turns::new(strata::members(labels.len(), Some(&labels)), permutations, seed);
    check_matrices(&Scheme::Turns(turns), &labels, step);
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
    check_rotations(8200, 9, 3, 9);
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
fn strata_on_several_circles_add_up() {
    check_strata(&[1729, 3, 41, 1, 870], 2000, 4, 500);
}

#[test]
fn a_sample_scores_its_own_pairs_once_each() {
    for (sizes, most) in
        [(&[300][..], 9000), (&[200, 77, 3, 1, 1], 1000), (&[500, 9, 140], 200_000)]
    {
        let labels = shuffled_labels(sizes);
        let scheme = Scheme::choose(labels.len(), Some(&labels), 199, Some(most), 1);
        let pairs = std::collections::HashSet::<_>::from_iter(scored_pairs(&scheme, labels.len()));
        assert_eq!(pairs.len(), scored_pairs(&scheme, labels.len()).len());
        assert!((most * 9 / 10..=most).contains(&pairs.len()));
        check_matrices(&scheme, &labels, 7);
    }
}

#[test]
fn codes_score_as_their_values_do() {
    let (items, run, mut random) = (1100, Run::for_tests(2), Random::new(6, 0));
    let mut offsets = vec![0];
    (0..items).for_each(|word| offsets.push(offsets[word] + 1 + random.below(20) as u32));
    let symbols = Vec::from_iter((0..offsets[items]).map(|_| random.below(6) as u32));
    let vectors = Vec::from_iter((0..items * 8).map(|_| random.below(10_001) as f64 - 5000.0));
    let forms = Levenshtein { words: Words::new(&symbols, &offsets).unwrap(), normalized: false };
    let sources: [&dyn Pairs; 2] = [&forms, &Cosine::new(&vectors, 8, None, true).unwrap()];
    for (sizes, most) in
        [(&[items][..], None), (&[900, 163, 37], None), (&[900, 200], Some(90_000))]
    {
        let labels = shuffled_labels(sizes);
        for permutations in [99, 2500] {
            let scheme = Scheme::choose(items, Some(&labels), permutations, most, 2);
            let frame = scheme.frame(items, 2);
            let coded =
                sources.map(|source| Coded::fit(source, true, &frame, &run).unwrap().unwrap());
            compare(&coded, &scheme, &frame, &labels, permutations / 5);
        }
    }
}
