//! The short sequences that words hold, and the pairs of words that share a stem.

use fearless_simd::dispatch;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::require;
use crate::pairs::Words;
use crate::{Result, Run};

/// A sequence's symbols are numbered from 2, after these.
const NOTHING: u32 = 0;
const EDGE: u32 = 1;
/// Fixed, so that sums do not depend on the number of threads.
const TASKS: usize = 32;

/// Word `i` has `members[offsets[i]..offsets[i + 1]]`, each once.
pub struct Sets {
    pub members: Vec<u32>,
    pub offsets: Vec<u32>,
    /// Each member's symbols.
    pub spellings: Vec<[u32; 4]>,
}

impl Sets {
    /// `list` gives a word's keys. Those that only one word has are dropped.
    fn of(words: &Words, mut list: impl FnMut(&[u32], &mut Vec<[u32; 4]>)) -> Self {
        let (mut numbers, mut keys) = (FxHashMap::default(), Vec::new());
        let (mut all, mut ends) = (Vec::new(), Vec::new());
        // For each key: how many words have it, and the last of them.
        let mut seen: Vec<([u32; 4], u32, u32)> = Vec::new();
        for word in 0..words.count() as u32 {
            list(words.get(word), &mut keys);
            for key in keys.drain(..) {
                let number = *numbers.entry(key).or_insert_with(|| {
                    seen.push((key, 0, u32::MAX));
                    seen.len() - 1
                });
                let (_, count, last) = &mut seen[number];
                if *last != word {
                    (*count, *last) = (*count + 1, word);
                    all.push(number as u32);
                }
            }
            ends.push(all.len());
        }
        let mut sets = Self { members: Vec::new(), offsets: vec![0], spellings: Vec::new() };
        let keep = |&(key, count, _): &([u32; 4], u32, u32)| {
            (count > 1).then(|| {
                sets.spellings.push(key);
                sets.spellings.len() as u32 - 1
            })
        };
        let (kept, mut start) = (Vec::from_iter(seen.iter().map(keep)), 0);
        for end in ends {
            sets.members.extend(all[start..end].iter().filter_map(|&old| kept[old as usize]));
            sets.offsets.push(sets.members.len() as u32);
            start = end;
        }
        sets
    }
}

fn key(symbols: &[u32]) -> [u32; 4] {
    std::array::from_fn(|at| symbols.get(at).copied().unwrap_or(NOTHING))
}

/// Each word's runs of one to three symbols, with its edges as symbols.
pub fn sequences(words: &Words) -> Sets {
    let mut edged = Vec::new();
    Sets::of(words, |word, keys| {
        edged.clear();
        edged.push(EDGE);
        edged.extend(word.iter().map(|symbol| symbol + 2));
        edged.push(EDGE);
        keys.extend(edged[1..=word.len()].windows(1).map(key));
        keys.extend(edged.windows(2).chain(edged.windows(3)).map(key));
    })
}

/// Each word's runs of four symbols, and those of three that are a form of `list`.
pub fn stems(words: &Words, list: &Words) -> Sets {
    let forms = (0..list.count() as u32).map(|word| list.get(word));
    let short: FxHashSet<&[u32]> = forms.filter(|form| form.len() == 3).collect();
    Sets::of(words, |word, keys| {
        let runs = word.windows(4).chain(word.windows(3).filter(|run| short.contains(run)));
        keys.extend(
            runs.map(|run| std::array::from_fn(|at| run.get(at).map_or(NOTHING, |s| s + 2))),
        );
    })
}

/// Sums over the pairs of words that share a stem.
pub struct Related {
    /// For each word: its partners, and the weight of the sequences that it shares with them.
    pub by_word: Vec<[f64; 2]>,
    /// For each sequence: the pairs that share it, and the sum of their vectors' products.
    pub by_sequence: Vec<[f64; 2]>,
}

impl Related {
    pub fn of(
        sequences: &Words,
        weights: &[f32],
        stems: &Words,
        vectors: &[f32],
        run: &Run,
    ) -> Result<Self> {
        let words = sequences.count();
        let fits = words > 0 && stems.count() == words && vectors.len().is_multiple_of(words);
        require(fits && sequences.alphabet <= weights.len(), "The words' parts differ in size.")?;
        let width = vectors.len() / words;
        let vector = |word: u32| &vectors[word as usize * width..][..width];
        let mut holders = vec![Vec::new(); stems.alphabet];
        for word in 0..words as u32 {
            stems.get(word).iter().for_each(|&stem| holders[stem as usize].push(word));
        }
        let empty =
            || Self { by_word: vec![[0.0; 2]; words], by_sequence: vec![[0.0; 2]; weights.len()] };
        // The last word that each word was paired with, and that each sequence was marked for.
        let marks = || (vec![u32::MAX; words], vec![u32::MAX; weights.len()]);
        let work = |(paired, marked): &mut (Vec<u32>, Vec<u32>), task: usize| {
            let mut part = empty();
            for word in
                (task as u32..words as u32).step_by(TASKS).take_while(|_| !run.is_cancelled())
            {
                sequences.get(word).iter().for_each(|&at| marked[at as usize] = word);
                let earlier =
                    |&stem: &u32| holders[stem as usize].iter().take_while(|&&other| other < word);
                for &other in stems.get(word).iter().flat_map(earlier) {
                    if std::mem::replace(&mut paired[other as usize], word) == word {
                        continue;
                    }
                    let product = dispatch!(run.level, _ => dot(vector(word), vector(other)));
                    let mut weight = 0.0;
                    for &at in sequences.get(other) {
                        let is_shared = f64::from(marked[at as usize] == word);
                        weight += is_shared * f64::from(weights[at as usize]);
                        add(&mut part.by_sequence[at as usize], [is_shared, is_shared * product]);
                    }
                    add(&mut part.by_word[word as usize], [1.0, weight]);
                    add(&mut part.by_word[other as usize], [1.0, weight]);
                }
            }
            part
        };
        let (mut whole, pairs) =
            (empty(), holders.iter().map(|all| all.len().pow(2)).sum::<usize>());
        run.fold(0..TASKS, pairs.saturating_mul(4), marks, work, |part| {
            let sums = whole.by_word.iter_mut().chain(&mut whole.by_sequence);
            sums.zip(part.by_word.into_iter().chain(part.by_sequence)).for_each(|(a, b)| add(a, b));
        })?;
        Ok(whole)
    }
}

#[inline(always)]
fn add(sums: &mut [f64; 2], more: [f64; 2]) {
    *sums = [sums[0] + more[0], sums[1] + more[1]];
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let ((lines, rest), (others, other_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (line, other) in lines.iter().zip(others) {
        sums = std::array::from_fn(|lane| sums[lane] + line[lane] * other[lane]);
    }
    let last = rest.iter().zip(other_rest).map(|(x, y)| x * y);
    sums.into_iter().chain(last).sum::<f32>().into()
}
