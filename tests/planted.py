"""Lexicons with a known tie between form and meaning."""

import numpy as np
import pandas as pd
import systematicity as sy
from scipy.optimize import brentq
from scipy.special import softmax

from .helpers import numbered


def with_informative_onsets(lexicon, bits, seed):
    """Puts one of ten new phones before shuffled forms, by the top five principal components.

    Returns the lexicon and its true mutual information in bits per phone.
    """
    rng = np.random.default_rng(seed)
    units = lexicon.vectors / np.linalg.norm(lexicon.vectors, axis=1, keepdims=True)
    top = np.linalg.svd(units - units.mean(axis=0), full_matrices=False)[0][:, :5]
    logits = np.hstack([top, -top]) / top.std()

    def pointwise(sharpness):
        chances = softmax(sharpness * logits.astype(float), axis=1)
        return chances, np.log2(chances / chances.mean(axis=0))

    def excess(sharpness):
        return np.multiply(*pointwise(sharpness)).sum(axis=1).mean() - bits

    chances, gains = pointwise(brentq(excess, 0, 10))
    onsets = rng.multinomial(1, chances).argmax(axis=1)
    rests = [lexicon.forms[row] for row in rng.permutation(len(lexicon))]
    planted = sy.Lexicon(
        [(f"#{onset}", *rest) for onset, rest in zip(onsets, rests, strict=True)], lexicon.vectors
    )
    return planted, np.mean(gains[np.arange(len(planted)), onsets] / (planted.lengths + 1))


def with_synonyms(lexicon, share, seed):
    """Adds, for a share of the words, a similar form with the same vector."""
    rng = np.random.default_rng(seed)
    rows = np.flatnonzero(rng.random(len(lexicon)) < share)
    variants = [(*lexicon.forms[row], rng.choice(["ə", "i", "n"])) for row in rows]
    return sy.Lexicon(
        [*lexicon.forms, *variants], np.vstack([lexicon.vectors, lexicon.vectors[rows]])
    )


def linked_by_length(count, seed):
    """Meanings that tell a word's length, and nothing else about its form."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(2, 9, count)
    forms = ["".join(rng.choice(list("aeioukptmns"), length)) for length in lengths]
    vectors = rng.normal(size=(count, 10))
    vectors[:, 0] += lengths - 5
    return numbered(forms, vectors)


def linked_by_onset(count, seed):
    """Meanings that tell a word's length and part of speech, and beyond those its first letter."""
    base, rng = linked_by_length(count, seed), np.random.default_rng([1, seed])
    pos = rng.choice(4, count, p=[0.55, 0.25, 0.15, 0.05])
    forms = [form[:-1] + "aeio"[kind] for form, kind in zip(base.forms, pos, strict=True)]
    onsets = np.array([[form[0] == letter for letter in "aeioukptmns"] for form in forms])
    vectors = np.hstack([base.vectors, 2 * np.eye(4)[pos], 3 * onsets])
    return numbered(forms, vectors + 1, pos=pos)


def shuffled_within_controls(lexicon, seed):
    """Meanings that still tell length and part of speech, with synonyms still synonyms."""
    pos = 0 if lexicon.pos is None else np.unique(lexicon.pos, return_inverse=True)[1]
    return lexicon.shuffled(seed, 100 * lexicon.lengths + pos)


def with_phonestheme(lexicon, seed, onset=("ʒ", "w"), words=30):
    """Gives one new onset to a random word's nearest neighbours in meaning."""
    units = lexicon.vectors / np.linalg.norm(lexicon.vectors, axis=1, keepdims=True)
    centre = units[np.random.default_rng(seed).integers(len(lexicon))]
    related = set(np.argsort(-(units @ centre))[:words])
    forms = [
        (*onset, *form[1:]) if row in related else form for row, form in enumerate(lexicon.forms)
    ]
    return sy.Lexicon(forms, lexicon.vectors, lexicon.words, lexicon.pos)


def linked_by_stems(seed, stems=120, derived=2, compounds=1, noise=0.7):
    """Stems of three to six letters with arbitrary meanings, and words that are made from them."""
    rng = np.random.default_rng(seed)

    def made_up(length):
        letters = ("aeiou" if at % 2 else "ptkbdgmnslrfvz" for at in range(length))
        return "".join(rng.choice(list(choices)) for choices in letters)

    roots = list(dict.fromkeys(made_up(rng.integers(3, 7)) for _ in range(stems)))
    affixes = [made_up(rng.integers(1, 4))[::-1] for _ in range(8)]
    meanings = {root: rng.normal(size=50) for root in roots}
    for root in roots:
        for place in rng.choice(len(affixes), derived, replace=False):
            form = root + affixes[place] if place % 3 else affixes[place] + root
            meanings.setdefault(form, meanings[root] + noise * rng.normal(size=50))
        for other in rng.choice(roots, compounds):
            both = (meanings[root] + meanings[other]) / np.sqrt(2)
            meanings.setdefault(root + other, both + noise * rng.normal(size=50))
    return sy.Lexicon(list(meanings), list(meanings.values()))


def rated(lexicon, seed, effect=0.0, phone="i", roots=False):
    """A size that follows length and part of speech, is skewed, and rises by `effect` with `phone`.

    With `roots`, half of the words get a derived word of nearly their size.
    """
    rng, forms, pos = np.random.default_rng(seed), list(lexicon.forms), list(lexicon.pos)
    size = rng.gamma(4, 0.5, len(forms)) + lexicon.lengths / 2 + lexicon.classes("pos")
    size += effect * np.array([phone in form for form in forms])
    root = np.arange(len(forms))
    if roots:
        forms += [(*form, "ɚ") for form in forms[::2]]
        size = np.r_[size, size[::2] + rng.normal(0, 0.1, len(size[::2]))]
        pos, root = pos + pos[::2], np.r_[root, root[::2]]
    return sy.Lexicon(forms, pos=pos, columns={"size": size, "root": root})


def artificial_languages(seed, count, regularity):
    """Languages of three shapes by four angles. Each syllable codes its meaning, or is random."""
    rng, syllables = np.random.default_rng(seed), [c + v for c in "kmpt" for v in "aiu"]
    rows = []
    for language in range(count):
        code = rng.permutation(syllables)
        for shape, turn in np.ndindex(3, 4):
            parts = (
                code[at] if rng.random() < regularity else rng.choice(code)
                for at in (shape, 3 + turn)
            )
            rows.append(("".join(parts), language // 5, language % 5, shape + 1, 90 * turn))
    return pd.DataFrame(rows, columns=["Word", "Chain", "Generation", "Shape", "Angle"])


def with_arbitrary_forms(lexicon, seed):
    """Words trade places within length and part of speech. One word's senses stay one word's."""
    _, firsts, entries = np.unique(lexicon.words, return_index=True, return_inverse=True)
    strata = (100 * lexicon.lengths + lexicon.classes("pos"))[firsts]
    draws, donors = np.random.default_rng(seed).random(len(firsts)), np.empty_like(firsts)
    donors[np.argsort(strata, kind="stable")] = firsts[np.lexsort((draws, strata))]
    forms, words = zip(
        *((lexicon.forms[row], lexicon.words[row]) for row in donors[entries]), strict=True
    )
    return sy.Lexicon(forms, lexicon.vectors, words, lexicon.pos, {"concept": lexicon.concepts})
