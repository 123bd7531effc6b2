"""Every feature through the library and the command line, on a small and a tenfold input."""

import pytest
import systematicity as sy
from systematicity.lexicon._example import DATA

from . import processes
from .conftest import best_time

FEATURES = {
    "mantel": (sy.mantel, {}),
    "mantel --within length": (sy.mantel, {"within": "length"}),
    "mantel --distance features": (sy.mantel, {"distance": "features"}),
    "mantel --distance learned": (sy.mantel, {"distance": "learned"}),
    "local": (sy.local_mantel, {}),
    "cohesion": (sy.cohesion, {}),
    "words": (sy.word_scores, {}),
    "information": (sy.information, {}),
    "phonesthemes": (sy.phonesthemes, {}),
}


@pytest.mark.parametrize("feature", FEATURES)
def test_feature(report, tmp_path, feature):
    (function, options), vectors = FEATURES[feature], DATA / "english-bert.bin"
    lines, path, times = (
        (DATA / "english.tsv").read_text("utf-8").splitlines(),
        tmp_path / "words.tsv",
        [],
    )
    command = [processes.COMMAND, *feature.split(), path, "--vectors", vectors]
    for count in (300, 3000):
        path.write_text("\n".join(lines[: count + 1]), "utf-8")
        library = best_time(
            lambda: function(sy.read_lexicon(path, vectors), seed=0, **options), budget=1
        )
        times.append(
            f"{count:,} words {library:.2f} s, command "
            f"{best_time(lambda: processes.run(*command), budget=1):.2f} s"
        )
    report("; ".join(times))
