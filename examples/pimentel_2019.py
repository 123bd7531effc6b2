"""Pimentel et al.'s (2019) Tables 1 and 2, and their survey of NorthEuraLex."""

import argparse
from pathlib import Path

import pandas as pd
import systematicity as sy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--lexicon",
    nargs=2,
    action="append",
    default=[],
    metavar=("WORDS", "VECTORS"),
    help="monomorphemic words, or CELEX's English, German or Dutch folder; may be repeated",
)
parser.add_argument("--ratings", help="people's ratings of the first lexicon's words")
parser.add_argument("--northeuralex", nargs=3, metavar=("FORMS", "VECTORS", "OUT"))
parser.add_argument(
    "--published", help="the paper's Table 4, as tab-separated columns named as ours are"
)
parser.add_argument("--protocols", nargs="+", default=["paper-folds", "default"])
arguments = parser.parse_args()

for position, (words, vectors) in enumerate(arguments.lexicon):
    lexicon = sy.read_lexicon(words, vectors, min_coverage=0.2)
    if "monomorphemic" in lexicon.columns:
        lexicon = lexicon.filter("monomorphemic == 1")
    controlled = sy.information(lexicon, given="pos", seed=0)
    found = sy.phonesthemes(lexicon, fit=controlled, seed=0)
    print(
        words,
        sy.mantel(lexicon, seed=0),
        sy.information(lexicon, seed=0),
        controlled,
        found,
        sep="\n\n",
    )
    print(
        found.table.query("significant or paper_pvalue < 0.05")
        .iloc[:, [0, 2, 3, 5, 9, 10]]
        .to_string()
    )
    if arguments.ratings and position == 0:
        print(sy.compare_ratings(found, arguments.ratings, seed=0))

if arguments.northeuralex:
    forms, vectors, out = arguments.northeuralex
    languages = sy.read_lexicons(forms, vectors)
    for protocol in arguments.protocols:
        folder = Path(out, protocol)
        result = sy.survey(languages, exclude=["cmn"], protocol=protocol, out=folder, seed=0)
        print(result, sy.write_report(result, folder), sep="\n")
        if arguments.published:
            published = pd.read_csv(arguments.published, sep="\t", index_col="language")
            ours = result.table.set_index("language").loc[published.index, published.columns]
            print(
                pd.DataFrame(
                    {
                        "published": published.mean(),
                        "ours": ours.mean(),
                        "r": ours.corrwith(published),
                    }
                )
            )
