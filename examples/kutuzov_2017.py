"""Kutuzov's (2017) experiment on Russian nouns.

    python examples/kutuzov_2017.py NOUNS VECTORS [SIMILARITY [ANALOGIES]]

NOUNS has the columns word, frequency (per million), proper and abbreviation.
"""

import sys

import systematicity as sy

if len(sys.argv) < 3:
    sys.exit(__doc__)
path, vectors, *judgements = sys.argv[1:]
nouns = sy.read_lexicon(path, vectors).filter("proper == 0 and abbreviation == 0", min_length=3)
frequent = nouns.filter("frequency > 4")
sets = {
    "Mono": nouns.filter("syllables == 1 and frequency > 0.4"),
    "Bi_NoDim": frequent.filter("syllables <= 2", exclude_endings=["ок", "ек", "ка"]),
    "Bi": frequent.filter("syllables <= 2"),
    "All": frequent,
}
for name, lexicon in sets.items():
    plain = sy.mantel(lexicon, protocol="paper", permutations=999, seed=0)
    controlled = sy.mantel(lexicon, permutations=999, seed=0)
    low, high = controlled.excess_interval
    print(
        f"{name}: {plain.n} words, ρ = {plain.statistic:.7f}, p = {plain.pvalue}; by default, "
        f"ρ = {controlled.statistic:.4f}, excess {controlled.excess:.4f} "
        f"({low:.4f} to {high:.4f}), p = {controlled.pvalue}"
    )

for protocol in ("paper", "default"):
    groups = sy.local_mantel(sets["Mono"], protocol=protocol, seed=0)
    print(groups)
    print(groups.table.query("pvalue < 0.05").nlargest(10, "statistic").to_string(index=False))
if judgements:
    print(
        sy.evaluate_vectors(
            vectors, **dict(zip(["similarity", "analogies"], judgements, strict=False))
        )
    )
