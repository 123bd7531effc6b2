import numpy as np
import pytest
import systematicity as sy
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from .helpers import random_words, rapidfuzz_distances, scipy_meaning_distances

short_words = st.lists(st.text("abcд", max_size=17), min_size=2, max_size=70)
long_words = st.lists(st.text("ab", min_size=10, max_size=150), min_size=2, max_size=6)
phones = st.lists(st.lists(st.sampled_from(["t", "ts", "s", "aː"])), min_size=2, max_size=40)


@given(forms=short_words | long_words | phones)
def test_edit_distances_equal_rapidfuzz(instruction_set, forms):
    assert_array_equal(sy.edit_distances(forms), rapidfuzz_distances(forms))
    normalized = sy.edit_distances(forms, distance="normalized")
    assert_allclose(normalized, rapidfuzz_distances(forms, normalized=True), atol=1e-15)


def test_large_alphabets_and_long_forms(instruction_set):
    alphabet = [chr(0x4E00 + number) for number in range(400)]
    forms = random_words(np.random.default_rng(0), 400, alphabet, longest=90)
    assert_array_equal(sy.edit_distances(forms), rapidfuzz_distances(forms))


def test_the_type_is_the_smallest_that_fits():
    assert sy.edit_distances(["a" * 255, "b"]).dtype == np.uint8
    assert sy.edit_distances(["a" * 260, "b"]).tolist() == [260]


def test_composed_and_decomposed_letters_are_equal_but_modifiers_stay():
    assert sy.edit_distances(["p\u00e3", "pa\u0303"]).tolist() == [0]
    assert sy.edit_distances([["p", "\u00e3"], ["p", "a\u0303"], "p\u00e3"]).tolist() == [0] * 3
    assert sy.edit_distances(["tʰ", "th"]).tolist() == [1]


@pytest.mark.parametrize("forms", [[], ["a"]])
def test_no_pairs(forms):
    assert sy.edit_distances(forms).shape == (0,)
    assert sy.semantic_distances(np.ones((len(forms), 3))).shape == (0,)


@given(count=st.integers(2, 140), width=st.integers(1, 40), clip=st.booleans())
def test_semantic_distances_equal_scipy(instruction_set, count, width, clip):
    vectors = np.random.default_rng(count).normal(size=(count, width))
    expected = scipy_meaning_distances(vectors, clip)
    assert_allclose(sy.semantic_distances(vectors, clip=clip), expected, atol=1e-14)


def test_the_length_of_a_vector_does_not_matter():
    vectors = np.random.default_rng(0).normal(size=(5, 7))
    scales = np.array([[1e-200], [1e200], [1], [3], [1e-30]])
    assert_allclose(sy.semantic_distances(vectors * scales), sy.semantic_distances(vectors))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sy.edit_distances("word"), "list of strings"),
        (lambda: sy.edit_distances(["a", None]), "list of strings"),
        (lambda: sy.edit_distances(["a" * 10_001, "b"]), "limit is 10,000"),
        (lambda: sy.edit_distances(["a"] * 3_000_000), "GB of memory"),
        (lambda: sy.semantic_distances([[1, 0], [0, 0]]), "Row 1"),
        (lambda: sy.semantic_distances([[1, 0], [1]]), "rectangular"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(sy.InputError, match=message):
        call()
