"""Pimentel et al.'s (2019) Tables 1 and 2, and their survey of NorthEuraLex."""

import argparse
from pathlib import Path

import pandas as pd
import systematicity as sy
from matplotlib.figure import Figure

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


def compare(published: pd.DataFrame, tables: dict[str, pd.DataFrame], out: Path) -> None:
    """Writes the paper's Table 4 beside each protocol's, and draws the last of them."""
    ours = {name: table.loc[published.index, published.columns] for name, table in tables.items()}
    print(pd.DataFrame({name: table.corrwith(published) for name, table in ours.items()}))
    parts = {"published": published} | ours
    table = pd.concat([part.add_prefix(f"{name}_") for name, part in parts.items()], axis=1)
    table.to_csv(out / "pimentel_2019.csv", float_format="%.3f")
    figure, (*_, last) = Figure(figsize=(8, 2.9), layout="constrained"), ours.values()
    titles = ["H(W)", "I(W; V)", "I(W; V | POS)"]
    for axes, column, title in zip(figure.subplots(1, 3), published, titles, strict=True):
        axes.scatter(published[column], last[column], 12, "#1f5f8b")
        axes.axline((published[column].mean(),) * 2, slope=1, color="#9aa5b1", linewidth=1)
        axes.set(title=title, xlabel="Published bits", ylabel="Our bits")
    figure.savefig(out / "pimentel_2019.svg", metadata={"Date": None})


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
        .filter(["affix", "count", "score", "qvalue", "paper_pvalue", "swap_pvalue"])
        .to_string()
    )
    if arguments.ratings and position == 0:
        print(sy.compare_ratings(found, arguments.ratings, seed=0))

if arguments.northeuralex:
    forms, vectors, out = arguments.northeuralex
    languages, tables = sy.read_lexicons(forms, vectors), {}
    for protocol in arguments.protocols:
        folder = Path(out, protocol)
        result = sy.survey(languages, exclude=["cmn"], protocol=protocol, out=folder, seed=0)
        print(result, sy.write_report(result, folder), sep="\n")
        tables[protocol] = result.table.set_index("language")
    if arguments.published:
        compare(pd.read_csv(arguments.published, sep="\t", index_col="language"), tables, Path(out))
