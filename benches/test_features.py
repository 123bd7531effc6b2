"""Every feature's time and memory on a small input, a usual one, and ten times that."""

import itertools

import numpy as np
import pandas as pd
import pytest
import systematicity as sy

from tests.real_data import DATA, needs_data

from . import processes
from .conftest import best_time
from .large_lexicon import needs_navec, write_lexicon

SMALL, USUAL, LARGE = 300, 3000, 30_000
QUICK = {
    "mantel": (sy.mantel, {}),
    "mantel --within length": (sy.mantel, {"within": "length"}),
    "mantel --within length,frequency": (sy.mantel, {"within": ["length", "frequency"]}),
    "mantel --distance features": (sy.mantel, {"distance": "features"}),
    "mantel --distance learned": (sy.mantel, {"distance": "learned"}),
    "local": (sy.local_mantel, {}),
    "cohesion": (sy.cohesion, {}),
    "words": (sy.word_scores, {}),
}
TRAINED = {"information": (sy.information, {}), "phonesthemes": (sy.phonesthemes, {})}

#: Prints when each part of a study is ready.
STUDY = """
import time, systematicity as sy
start = time.perf_counter()
def stamp(name):
    print(f"{{name}} at {{time.perf_counter() - start:.0f}} s", end="; ")
lexicon = sy.read_lexicon({words!r}, {vectors!r})
sy.write_report(sy.analyze(lexicon, seed=0, on_result=lambda part: stamp(part.title)), {out!r})
stamp("report")
"""


@pytest.fixture(scope="module")
def lexicons(tmp_path_factory):
    sizes = (SMALL, USUAL, LARGE)
    return {count: write_lexicon(tmp_path_factory.mktemp("words"), count) for count in sizes}


@pytest.fixture
def fresh(tmp_path):
    """Gives a new path at each call."""
    numbers = itertools.count()
    return lambda: tmp_path / f"out{next(numbers)}"


def costs(library, arguments):
    """`arguments` gives the command's. With no `library` call, only the command is timed."""
    runs = []
    best_time(lambda: runs.append(processes.command_costs(*arguments())), budget=2)
    command = "command {:.3g} s, {:.0f} MB".format(*min(runs))
    return f"library {best_time(library, budget=6):.3g} s, {command}" if library else command


@needs_navec
@pytest.mark.parametrize(
    ("feature", "count"),
    [*itertools.product(QUICK, [SMALL, USUAL, LARGE]), *itertools.product(TRAINED, [SMALL, USUAL])],
)
def test_feature(report, lexicons, feature, count):
    (function, options), (words, vectors) = (QUICK | TRAINED)[feature], lexicons[count]

    def library():
        function(sy.read_lexicon(words, vectors), seed=0, **options)

    arguments = [*feature.split(), words, "--vectors", vectors]
    report(costs(library if count < LARGE else None, lambda: arguments))


@needs_navec
@pytest.mark.parametrize("count", [SMALL, USUAL])
def test_analyze(report, lexicons, fresh, count):
    words, vectors = lexicons[count]
    report(
        costs(
            lambda: sy.write_report(sy.analyze(sy.read_lexicon(words, vectors), seed=0), fresh()),
            lambda: ["analyze", words, "--vectors", vectors, "--out", fresh()],
        )
    )


@needs_navec
def test_the_parts_of_a_large_study(report, lexicons, tmp_path):
    """One run, since it trains the models of both `information` and `phonesthemes`."""
    words, vectors = map(str, lexicons[LARGE])
    script = STUDY.format(words=words, vectors=vectors, out=str(tmp_path))
    stamps, megabytes = processes.output_and_peak(script)
    report(f"{stamps} {megabytes:.0f} MB")


@needs_data
@pytest.mark.parametrize("count", [2, 20])
def test_survey(report, fresh, count):
    words, vectors = (DATA / "northeuralex" / name for name in ("forms.tsv", "concept_vectors.bin"))
    languages = sorted(sy.read_lexicons(words, vectors))[2::5][:count]

    def library():
        sy.survey(sy.read_lexicons(words, vectors, languages=languages), seed=0)

    arguments = ["survey", words, "--vectors", vectors, "--languages", ",".join(languages)]
    report(costs(library if count == 2 else None, lambda: [*arguments, "--out", fresh()]))


@needs_navec
@pytest.mark.parametrize("count", [SMALL, USUAL, LARGE])
def test_vectors(report, lexicons, fresh, count):
    """`count` lines of 20 words to train on, and `count` analogies among as many vectors."""
    (words, vectors), rng = lexicons[count], np.random.default_rng(0)
    table, corpus, analogies = pd.read_csv(words, sep="\t"), fresh(), fresh()
    shares = table.frequency / table.frequency.sum()
    for path, width, chances in [(corpus, 20, shares), (analogies, 4, None)]:
        lines = rng.choice(table.word.to_numpy(), (count, width), p=chances)
        path.write_text("\n".join(map(" ".join, lines)), "utf-8")
    trained = costs(
        lambda: sy.train_vectors(corpus, fresh()),
        lambda: ["vectors", "train", corpus, "--out", fresh()],
    )
    evaluated = costs(
        lambda: sy.evaluate_vectors(vectors, analogies=analogies),
        lambda: ["vectors", "evaluate", vectors, "--analogies", analogies],
    )
    report(f"train: {trained}; evaluate: {evaluated}")


@needs_navec
@pytest.mark.parametrize("count", [SMALL, USUAL, LARGE])
def test_without_a_command(report, lexicons, count):
    lexicon, rng = sy.read_lexicon(*lexicons[count]), np.random.default_rng(0)
    values, subsets = lexicon.vectors[:, 0], np.array_split(rng.permutation(count), count // 30)
    calls = {
        "read_lexicon": lambda: sy.read_lexicon(*lexicons[count]),
        "filter": lambda: lexicon.filter("syllables < 4", script="Cyrillic", drop_compounds=True),
        "edit_distances": lambda: sy.edit_distances(lexicon.forms),
        "semantic_distances": lambda: sy.semantic_distances(lexicon.vectors),
        "sign_flip": lambda: sy.stats.sign_flip(values),
        "subset_means": lambda: sy.stats.subset_means(values, subsets),
    }
    report(", ".join(f"{name} {best_time(call, 1):.2g} s" for name, call in calls.items()))
