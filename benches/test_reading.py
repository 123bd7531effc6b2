import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_array_equal

from tests.real_data import DATA, needs_data

from . import processes


@pytest.mark.parametrize(
    ("binary", "count", "target"),
    [(False, 350_000, 10), (True, 830_000, 4)],
    ids=["text", "binary"],
)
def test_6000_words_from_a_gigabyte(race, report, tmp_path, binary, count, target):
    from gensim.models import KeyedVectors

    rng, path = np.random.default_rng(0), tmp_path / "vectors"
    rows = [
        row.tobytes() if binary else " ".join(f"{value:.6f}" for value in row).encode()
        for row in rng.normal(size=(997, 300)).astype("<f4")
    ]
    with path.open("wb") as file:
        file.write(b"%d 300\n" % count)
        file.writelines(b"w%d %s\n" % (number, rows[number % 997]) for number in range(count))
    words = tmp_path / "words.csv"
    pd.DataFrame({"word": [f"w{n}" for n in rng.choice(count, 6000, False)]}).to_csv(words)

    def same_vectors(lexicon, model):
        assert len(lexicon) == 6000
        assert_array_equal(lexicon.vectors, model[list(lexicon.words)])

    race(
        lambda: sy.read_lexicon(words, path),
        {"gensim": lambda: KeyedVectors.load_word2vec_format(path, binary=binary)},
        target,
        same_vectors,
        rounds=3,
        with_avx2=False,
    )
    _, peak = processes.output_and_peak(
        f"import systematicity as sy; sy.read_lexicon({str(words)!r}, {str(path)!r})"
    )
    report(f"a file of {path.stat().st_size / 1e9:.2f} GB, read in {peak:.0f} MB (target 200 MB)")
    path.unlink()


@needs_data
def test_all_of_asjp(race):
    path = DATA / "asjp/forms.tsv.gz"

    def same_rows(lexicons, frame):
        repeats = sum(len(lexicon.left_out) for lexicon in lexicons.values())
        assert sum(map(len, lexicons.values())) + repeats == len(frame)

    rivals = {"pandas.read_csv": lambda: pd.read_csv(path, sep="\t")}
    race(lambda: sy.read_lexicons(path), rivals, 0.05, same_rows, rounds=3, with_avx2=False)
