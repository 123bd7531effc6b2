"""Blasi et al.'s (2016) signals beside ours, as a table and a figure.

    python examples/blasi_2016.py FORMS LANGUAGES PUBLISHED OUT

PUBLISHED has the tab-separated columns concept, symbol and risk_ratio.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import systematicity as sy
from matplotlib.figure import Figure

if len(sys.argv) != 5:
    sys.exit(__doc__)
forms, languages, published, out = map(Path, sys.argv[1:])
lexicons = sy.read_lexicons(forms, language_table=languages)
table = pd.read_csv(published, sep="\t", dtype={"symbol": str})
table = table.rename(columns={"symbol": "sound", "risk_ratio": "published"})
table = table[["concept", "sound", "published"]]
for protocol in ("paper", "default"):
    result = sy.associations(lexicons, protocol=protocol, seed=0)
    ours = table.merge(result.table, how="left")
    table[f"{protocol}_ratio"], table[f"{protocol}_qvalue"] = ours.ratio, ours.qvalue
    agreeing = ((ours.ratio > 1) == (ours.published > 1)).sum()
    r = np.log(ours.ratio).corr(np.log(ours.published))
    print(
        f"{protocol}: {agreeing} of {len(ours)} signs agree, r = {r:.3f}, and "
        f"{ours.significant.sum()} are significant, of {len(result.found)} in all"
    )

out.mkdir(parents=True, exist_ok=True)
table.to_csv(out / "blasi_2016.csv", index=False, float_format="%.3g")
figure = Figure(figsize=(7, 3.5), layout="constrained")
titles = {"paper": "Their protocol", "default": "Ours, with length held"}
for axes, (protocol, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
    colors = np.where(table[f"{protocol}_qvalue"] <= 0.05, "#1f5f8b", "white")
    axes.axline((1, 1), (2, 2), color="#9aa5b1", linewidth=1)
    axes.scatter(table.published, table[f"{protocol}_ratio"], 16, colors, edgecolors="#1f5f8b")
    axes.set(xscale="log", yscale="log", title=title, xlabel="Published ratio", ylabel="Our ratio")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([0.25, 0.5, 1, 2, 4], ["1/4", "1/2", "1", "2", "4"])
    axes.minorticks_off()
figure.savefig(out / "blasi_2016.svg", metadata={"Date": None})
