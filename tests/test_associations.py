import itertools
import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from systematicity._resources import Resources
from systematicity.phonology import ASJP_CLASSES, classes_of_ipa
from systematicity.stats import Shuffling, Trades

from .real_data import DATA, asjp, needs_data
from .test_report import HOSTILE, Page

CONCEPTS = ["nose", *(f"thing {number}" for number in range(23))]


def world(seed=0, families=24, planted=lambda family: True, sizes=(1, 2, 5)):
    """Related lists share most words. Where it is planted, the word for "nose" starts with n."""
    rng, rows = np.random.default_rng(seed), []

    def word():
        return "".join(rng.choice(list("ptkmnslSNaiuE3"), rng.integers(3, 5)))

    for family in range(families):
        inherited = {concept: word() for concept in CONCEPTS}
        for member, concept in itertools.product(range(sizes[family % len(sizes)]), CONCEPTS):
            form = inherited[concept] if rng.random() < 0.8 else word()
            if concept == "nose" and planted(family):
                form = "n" + form[1:]
            if rng.random() < 0.95:
                place = [f"Area {family % 2}", family * 2.0, family * 7.0 + member]
                names = [f"L{family}_{member}", f"lang{family}_{member // 2}", f"F{family}"]
                rows.append([*names, *place, concept, form])
    names = ["language", "glottocode", "family", "area", "latitude", "longitude", "concept", "asjp"]
    return pd.DataFrame(rows, columns=names)


def associations(words, **options):
    return sy.associations(sy.read_lexicons(words), seed=0, **options)


@pytest.fixture(scope="module")
def result():
    return associations(world())


def test_a_planted_sound_is_found_with_its_areas_and_examples(result):
    best = result.table.iloc[0]
    assert (best.concept, best.sound, best.significant) == ("nose", "n", True)
    assert best.families == world().query("concept == 'nose'").family.nunique()
    assert (best.areas, best.reversed_areas) == ("Area 0, Area 1", "")
    assert 1 < best.low < best.ratio < best.high
    shown = best.examples.split(", ")
    assert all(example.startswith("n") for example in shown)
    assert len({example.split("(")[1].split("_")[0] for example in shown}) == 3
    assert len(result.found) == result.widespread == 1
    assert best.pvalue < 1e-4


def test_one_large_family_proves_nothing():
    words = world(planted=lambda family: family == 0, sizes=(60, *[1] * 23))
    assert not associations(words).table.significant.any()


def test_an_area_that_goes_the_other_way_is_named():
    words = world(families=60, planted=lambda family: family < 48, sizes=(1,))
    is_east, is_nose = words.family.str[1:].astype(int) >= 48, words.concept == "nose"
    words.loc[is_east, "area"] = "East"
    words.loc[is_east & ~is_nose, "asjp"] = "n" + words.asjp.str[1:]
    words.loc[is_east & is_nose, "asjp"] = words.asjp.str.replace("n", "t")
    best = associations(words).table.set_index(["concept", "sound"]).loc["nose", "n"]
    assert (best.areas, best.reversed_areas) == ("Area 0, Area 1", "East")


@pytest.mark.parametrize("protocol", ["default", "paper"])
def test_ratios_are_those_of_a_plain_count(protocol):
    words = world()
    table = associations(words, protocol=protocol, permutations=9).table
    alike = [words.language, words.asjp.str.len() * (protocol == "default")]
    for sound in "nSa":
        has = words.asjp.str.contains(sound)
        shares = words.assign(has=has, chance=has.groupby(alike).transform("mean"))
        means = shares.groupby(["concept", "family", "glottocode"])[["has", "chance"]].mean()
        sums = means.groupby(["concept", "family"]).mean().groupby("concept").sum()
        ours = table[table.sound == sound].set_index("concept").ratio[sums.index]
        assert_allclose(ours, sums.has / sums.chance)


def test_tails_and_z_are_those_of_every_arrangement(instruction_set):
    values = np.random.default_rng(0).integers(0, 4, (15, 50)) / 3
    strata, blocks = np.repeat(range(6), [3, 2, 5, 1, 2, 2]), np.repeat(range(3), 5)
    trades = Trades(values, strata, blocks, np.tile(range(5), 3), 5)
    tails = trades.tails(np.arange(5), Shuffling(50_000, 0), Resources())
    least = 1
    for total in range(5):
        rows = np.flatnonzero(trades.totals == total)
        choices = itertools.product(*(values[strata == strata[row]] for row in rows))
        sums, observed = np.sum(list(choices), axis=1).round(9), values[rows].sum(axis=0).round(9)
        exact = [(sums <= observed).mean(axis=0), (sums >= observed).mean(axis=0)]
        assert_allclose(tails[total], np.transpose(exact), atol=0.01)
        assert_allclose(trades.z()[total], (observed - sums.mean(0)) / sums.std(0), atol=1e-6)
        least = min(least, *(sums == sums.max(0)).mean(0), *(sums == sums.min(0)).mean(0))
    assert trades.least_pvalue() == pytest.approx(least)


def test_short_words_do_not_seem_to_avoid_every_sound():
    words = world(families=150, planted=lambda _: False, sizes=(1,))
    is_short = words.concept.isin(CONCEPTS[:4])
    words.loc[is_short, "asjp"] = words.asjp.str[:1]
    assert associations(words, protocol="paper", permutations=9999).table.significant.any()
    assert not associations(words, permutations=9999).table.significant.any()


def test_an_ending_of_all_verbs_is_no_tie_to_each_of_them():
    words = world(planted=lambda _: False)
    words["pos"] = np.where(words.concept.isin(CONCEPTS[:6]), "V", "N")
    words.loc[words.pos == "V", "asjp"] = words.asjp.str[:-1] + "r"
    assert associations(words, within="length").table.significant.any()
    held = associations(words)
    assert (held.within, len(held.found)) == (("length", "pos"), 0)


@pytest.mark.parametrize(
    ("column", "no", "yes"),
    [
        ("loan", 0, 1),
        ("Loan", "false", "TRUE"),
        ("loanword", "", "x"),
        ("Borrowed", "5. no evidence for borrowing", "1. clearly borrowed"),
        (None, None, None),
    ],
)
def test_loans_and_later_synonyms_do_not_count(result, column, no, yes):
    words = world()
    loans, synonyms = words.assign(asjp="%pumS" if column is None else "pumS"), words.copy()
    synonyms["asjp"] = "NaS"
    if column:
        loans[column], words[column], synonyms[column] = yes, no, no
    marked = associations(pd.concat([loans, words, synonyms]).sort_index(kind="stable"))
    assert_frame_equal(marked.table, result.table)
    assert marked.left_out.reason.value_counts()["borrowed"] == len(words)


def test_a_cldf_dataset_gives_its_families_glosses_and_borrowings(tmp_path):
    import pycldf

    words, dataset = world(), pycldf.Wordlist.in_dir(tmp_path)
    dataset.add_component("LanguageTable", "Family")
    dataset.add_component("ParameterTable")
    dataset.add_component("BorrowingTable")
    phones = {"S": "ʃ", "N": "ŋ", "E": "ɛ", "3": "ə"}
    dataset.write(
        FormTable=[
            {
                "ID": str(row.Index),
                "Language_ID": row.language,
                "Parameter_ID": str(CONCEPTS.index(row.concept)),
                "Form": row.asjp,
                "Segments": [phones.get(sound, sound) for sound in row.asjp],
            }
            for row in words.itertuples()
        ],
        LanguageTable=[
            {"ID": row.language, "Family": row.family, "Glottocode": None}
            for row in words.drop_duplicates("language").itertuples()
        ],
        ParameterTable=[{"ID": str(at), "Name": name} for at, name in enumerate(CONCEPTS)],
        BorrowingTable=[{"ID": "1", "Target_Form_ID": "30"}],
    )
    found = associations(tmp_path)
    assert found.table.loc[0, ["concept", "gloss", "sound"]].tolist() == ["0", "nose", "n"]
    assert found.left_out.values.tolist() == [[*words.loc[30, ["language", "asjp"]], "borrowed"]]
    plain = associations(words.drop(index=30, columns="glottocode"))
    assert_allclose(found.table.ratio.sort_values(), plain.table.ratio.sort_values())


def test_languages_in_columns_take_their_families_from_a_table(result):
    words = world()
    wide = words.pivot(index="concept", columns="language", values="asjp").reset_index()
    table = words.drop_duplicates("language").drop(columns=["concept", "asjp"])
    found = sy.associations(sy.read_lexicons(wide, language_table=table, notation="asjp"), seed=0)
    assert_allclose(found.table.ratio.sort_values(), result.table.ratio.sort_values())


@pytest.mark.parametrize(
    ("phone", "classes"),
    [
        *[("t͡ʃʰ", "Ch"), ("tsː", "c"), ("ç", "S"), ("c", "T"), ("n̪", "4"), ("t̪", "t")],
        *[("ᵐb", "mb"), ("ãɪ", "ai"), ("ɑ", "o"), ("g", "g"), ("kʷʼ", "kw"), ("⁵⁵", "")],
    ],
)
def test_ipa_falls_into_asjps_classes(phone, classes):
    assert "".join(classes_of_ipa(phone)) == classes
    assert len(set(ASJP_CLASSES)) == 41


def test_phones_and_features_on_request():
    words = world()
    words["asjp"] = words.asjp.str.replace("n", "nw~")
    phones, features = (associations(words, sounds=kind).table for kind in ("phones", "features"))
    assert phones.loc[0, ["concept", "sound"]].tolist() == ["nose", "nw~"]
    assert "[+nas]" in set(features.query("significant and concept == 'nose' and z > 0").sound)


def test_lists_with_no_family_are_left_out_and_named():
    words = world()
    words.loc[words.family == "F0", "family"] = ""
    found = associations(words, permutations=99)
    assert found.families == 23
    assert "no family were left out (1): 'L0_0'" in repr(found)
    assert "a lone association cannot pass" in repr(found)


def test_the_result_is_the_same_on_any_number_of_threads(result):
    assert_frame_equal(associations(world(), threads=1).table, result.table)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda words: words.drop(columns="family"), "No language has a family"),
        (lambda words: words.assign(family="Uralic"), "1 family, too few to reach significance"),
        (lambda words: world(families=5).query("concept in @CONCEPTS[:3]"), "too few to reach"),
        (lambda words: words.drop(columns="concept"), "name no concepts"),
        (lambda words: words.assign(concept=words.concept + words.family), "No concept has"),
        (lambda words: words.assign(loan="Spanish"), "'Spanish', which says neither yes nor no"),
        (
            lambda words: words.assign(word=words.asjp.str.lower().str.replace("3", "y")).drop(
                columns="asjp"
            ),
            "not read as IPA or ASJP code",
        ),
    ],
)
def test_what_cannot_be_tested_is_refused(change, message):
    with pytest.raises(sy.InputError, match=message):
        associations(change(world()))


def test_the_command_writes_a_report_in_which_text_stays_text(command, tmp_path):
    words = world().replace({"nose": HOSTILE[0], "thing 0": "=1+1", "Area 0": "$x$"})
    facts = ["glottocode", "family", "area", "latitude", "longitude"]
    words.drop(columns=facts).to_csv(tmp_path / "forms.csv", index=False)
    words[["language", *facts]].drop_duplicates().to_csv(tmp_path / "places.csv", index=False)
    arguments = [tmp_path / "forms.csv", "--language-table", tmp_path / "places.csv"]
    assert "1 favoured" in command("associations", *arguments, "--out", tmp_path / "out")
    page = Page(tmp_path / "out/report.html")
    assert "script" not in page.tags
    assert len(page.links) == 3
    assert all(part in page.text for part in (HOSTILE[0], "Contact", "Nursery", "Deep inheritance"))
    assert "$x$" in (tmp_path / "out/figures/areas.svg").read_text("utf-8")
    assert "\n'=1+1," in (tmp_path / "out/tables/associations.csv").read_text("utf-8")
    record = json.loads((tmp_path / "out/results.json").read_bytes())
    assert (record["kind"], record["results"]["table"][0]["sound"]) == ("associations", "n")


def test_a_map_is_drawn_of_any_pair(result):
    (axes,) = result.plot_maps(("thing 3", "S")).axes
    assert len(axes.collections[0].get_offsets()) == (world().concept == "thing 3").sum()
    with pytest.raises(sy.InputError, match="no concept 'ear'"):
        result.plot_maps(("ear", "n"))


@needs_data
def test_blasi_et_als_signals():
    published = pd.read_csv(DATA / "asjp/published.tsv", sep="\t")
    table = sy.associations(asjp(), protocol="paper", permutations=9).table
    both = published.merge(table, left_on=["concept", "symbol"], right_on=["concept", "sound"])
    assert ((both.ratio > 1) == (both.sign == "+")).sum() == 74
    assert np.corrcoef(np.log(both[["ratio", "risk_ratio"]].T))[0, 1] > 0.99


def built(words, column):
    return {
        code: sy.Lexicon(rows[column], columns=rows[["concept", "family"]])
        for code, rows in words.groupby("language")
    }


def test_lexicons_built_in_python_are_read_as_a_file_would_be():
    words = world().drop(columns="glottocode")
    words.loc[30, "asjp"] = "%" + words.asjp[30]
    assert_allclose(
        sy.associations(built(words, "asjp"), permutations=9).table.ratio.sort_values(),
        associations(words, permutations=9).table.ratio.sort_values(),
    )
    words["ipa"] = words.asjp.replace({"^%": "", "n": "t͡ʃ", "[SN]": "j", "[E3]": "a"}, regex=True)
    words.loc[31, "ipa"] = "pa-ta"
    table = sy.associations(built(words, "ipa"), seed=0).table
    assert (table.concept[0], table.sound[0], "y" in set(table.sound)) == ("nose", "C", True)
    with pytest.raises(sy.InputError, match="not read as IPA"):
        sy.associations(built(words.assign(word="нос" + words.concept.str[0]), "word"))


def test_isolates_are_not_one_family():
    words = world(sizes=(1,)).replace({"family": dict.fromkeys(["F0", "F1", "F2"], "Isolate")})
    assert associations(words, permutations=9).families == 24
