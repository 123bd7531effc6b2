"""Every feature's time and memory on a small input, a usual one, and ten times that."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from scipy.spatial.distance import pdist, squareform

from tests.helpers import rapidfuzz_distances, scipy_meaning_distances
from tests.real_data import DATA, needs_data

from . import processes
from .conftest import timed
from .large_lexicon import needs_navec, write_lexicon

SMALL, USUAL, LARGE = 300, 3000, 30_000
QUICK = {
    "mantel": (sy.mantel, {}),
    "mantel --protocol paper": (sy.mantel, {"protocol": "paper"}),
    "mantel --within auto,frequency": (sy.mantel, {"within": ["auto", "frequency"]}),
    "mantel --distance features": (sy.mantel, {"distance": "features"}),
    "mantel --distance learned": (sy.mantel, {"distance": "learned"}),
    "shared-sounds": (sy.shared_sounds, {}),
    "compare --by frequency": (sy.compare, {"by": "frequency"}),
    "local": (sy.local_mantel, {}),
    "cohesion": (sy.cohesion, {}),
    "words": (sy.word_scores, {}),
}
TRAINED = {"information": (sy.information, {}), "phonesthemes": (sy.phonesthemes, {})}

#: Prints when each part of a study is ready.
STUDY = """
import time, torch, systematicity as sy
start = time.perf_counter()
def stamp(name):
    print(f"{{name}} at {{time.perf_counter() - start:.1f}} s", end="; ")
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
    """The costs as text, what the command printed, and what the `library` call gave, if any."""
    seconds, (printed, megabytes) = timed(lambda: processes.command_output(*arguments()), budget=2)
    command = f"command {seconds:.3g} s, {megabytes:.0f} MB"
    if library is None:
        return command, printed, None
    seconds, result = timed(library, budget=6)
    return f"library {seconds:.3g} s, {command}", printed, result


@needs_navec
@pytest.mark.parametrize(
    ("feature", "count"),
    [*itertools.product(QUICK, [SMALL, USUAL, LARGE]), *itertools.product(TRAINED, [SMALL, USUAL])],
)
def test_feature(report, lexicons, feature, count):
    (function, options), (words, vectors) = (QUICK | TRAINED)[feature], lexicons[count]

    def library():
        return function(sy.read_lexicon(words, vectors), seed=0, **options)

    arguments = [*feature.split(), words, "--vectors", vectors, "--json"]
    text, printed, result = costs(library if count < LARGE else None, lambda: arguments)
    report(text)
    record = json.loads(printed)
    assert record["n"] + len(record["origin"]["left_out"]) == count
    assert result is None or record == result.to_dict()


@needs_navec
@pytest.mark.parametrize("count", [SMALL, USUAL])
def test_analyze(report, lexicons, fresh, count):
    words, vectors = lexicons[count]
    text, printed, page = costs(
        lambda: sy.write_report(sy.analyze(sy.read_lexicon(words, vectors), seed=0), fresh()),
        lambda: ["analyze", words, "--vectors", vectors, "--out", fresh(), "--json"],
    )
    report(text)
    assert json.loads(printed) == json.loads(page.with_name("results.json").read_bytes())["results"]


@needs_navec
@pytest.mark.parametrize("count", [USUAL, LARGE])
def test_the_parts_of_a_study(report, lexicons, tmp_path, count):
    """One run, since it trains the models of both `information` and `phonesthemes`."""
    words, vectors = map(str, lexicons[count])
    script = STUDY.format(words=words, vectors=vectors, out=str(tmp_path))
    stamps, megabytes = processes.output_and_peak(script)
    report(f"{stamps} {megabytes:.0f} MB")
    assert json.loads((tmp_path / "results.json").read_bytes())["results"]["skipped"] == {}


@needs_data
@pytest.mark.parametrize("count", [2, 20])
def test_survey(report, fresh, count):
    words, vectors = (DATA / "northeuralex" / name for name in ("forms.tsv", "concept_vectors.bin"))
    languages = sorted(sy.read_lexicons(words, vectors))[2::5][:count]

    def library():
        return sy.survey(sy.read_lexicons(words, vectors, languages=languages), seed=0)

    arguments = ["survey", words, "--vectors", vectors, "--languages", ",".join(languages)]
    text, printed, result = costs(
        library if count == 2 else None, lambda: [*arguments, "--out", fresh(), "--json"]
    )
    report(text)
    table = json.loads(printed)["table"]
    assert [row["language"] for row in table] == languages
    assert result is None or table == result.to_dict()["table"]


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
    trained, _, vocabulary = costs(
        lambda: sy.train_vectors(corpus, fresh()),
        lambda: ["vectors", "train", corpus, "--out", fresh()],
    )
    evaluated, printed, scores = costs(
        lambda: sy.evaluate_vectors(vectors, analogies=analogies),
        lambda: ["vectors", "evaluate", vectors, "--analogies", analogies, "--json"],
    )
    report(f"train: {trained}; evaluate: {evaluated}")
    assert vocabulary == (pd.Series(corpus.read_text("utf-8").split()).value_counts() >= 5).sum()
    assert json.loads(printed) == scores.to_dict()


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
    seconds, answers = {}, {}
    for name, call in calls.items():
        seconds[name], answers[name] = timed(call, 1)
    report(", ".join(f"{name} {time:.2g} s" for name, time in seconds.items()))
    assert len(answers["filter"]) + len(answers["filter"].left_out) == count
    assert answers["edit_distances"][-1] == rapidfuzz_distances(lexicon.forms[-2:])[0]
    last = scipy_meaning_distances(lexicon.vectors[-2:])[0]
    assert answers["semantic_distances"][-1] == pytest.approx(last)
    assert answers["sign_flip"].statistic == pytest.approx(values.mean(dtype=float))
    assert answers["subset_means"].statistic[0] == pytest.approx(
        values[subsets[0]].mean(dtype=float)
    )


def checking(words, vectors, count, fresh):
    return lambda: sy.check(sy.read_lexicon(words, vectors)), ["check", words, "--vectors", vectors]


def quick_study(words, vectors, count, fresh):
    measures = ["mantel", "shared_sounds", "cohesion"]

    def library():
        study = sy.analyze(sy.read_lexicon(words, vectors), measures=measures, seed=0)
        sy.write_report(study, fresh())
        return study

    options = ["--measures", ",".join(measures), "--out", fresh()]
    return library, ["analyze", words, "--vectors", vectors, *options]


def with_random_columns(words, count, fresh):
    rng, table, path = np.random.default_rng(0), pd.read_csv(words, sep="\t"), fresh()
    table = table.assign(size=rng.normal(size=count), chain=np.arange(count) // 30)
    table.assign(shape=rng.choice(list("ox+"), count)).to_csv(path, index=False)
    return path


def rating(words, vectors, count, fresh):
    path = with_random_columns(words, count, fresh)
    arguments = ["symbolism", path, "--rating", "size"]
    return lambda: sy.symbolism(sy.read_lexicon(path), "size", seed=0), arguments


def languages_of_30_words(words, vectors, count, fresh):
    path = with_random_columns(words, count, fresh)
    arguments = ["structure", path, "--meaning", "size,shape", "--by", "chain"]
    return lambda: sy.structure(sy.read_lexicon(path), "size,shape", by="chain", seed=0), arguments


def lists_of_40_concepts(words, vectors, count, fresh):
    rng, path, lists = np.random.default_rng(0), fresh(), np.repeat(np.arange(count), 40)
    forms = rng.choice(pd.read_csv(words, sep="\t").ipa, len(lists))
    families = rng.integers(min(count // 10, 400), size=count)[lists]
    table = pd.DataFrame({"language": lists, "concept": list(range(40)) * count, "ipa": forms})
    table.assign(family=families, area=families % 6).to_csv(path, index=False)
    return lambda: sy.associations(sy.read_lexicons(path), seed=0), ["associations", path]


def matrices_of_a_sixth(words, vectors, count, fresh):
    paths = [fresh(), fresh()]
    for path, points in zip(
        paths, np.random.default_rng(0).random((2, count // 6, 3)), strict=True
    ):
        np.savetxt(path, squareform(pdist(points)), "%.5f", ",")
    arguments = ["matrices", "mantel", *paths]
    return lambda: sy.stats.mantel(*map(sy.stats.read_matrix, paths), seed=0), arguments


@needs_navec
@pytest.mark.parametrize("count", [SMALL, USUAL, LARGE])
@pytest.mark.parametrize(
    "task",
    [
        checking,
        quick_study,
        rating,
        languages_of_30_words,
        lists_of_40_concepts,
        matrices_of_a_sixth,
    ],
)
def test_other_inputs(report, lexicons, fresh, task, count):
    library, arguments = task(*lexicons[count], count, fresh)
    text, printed, result = costs(
        library if count < LARGE else None, lambda: [*arguments, "--json"]
    )
    report(text)
    record = json.loads(printed)
    assert record == result.to_dict() if result else record
