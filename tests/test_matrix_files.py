import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist, squareform

SQUARE = squareform([1.5, 2, 3, 4, 5, 6])
LABELLED = {
    "csv": ",a,b,c,d\na,0,1.5,2,3\nb,1.5,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n",
    "corner": "id\ta\tb\tc\td\na\t0\t1.5\t2\t3\nb\t1.5\t0\t4\t5\nc\t2\t4\t0\t6\nd\t3\t5\t6\t0\n",
    "R": '"a" "b" "c" "d"\n"a" 0 1.5 2 3\n"b" 1.5 0 4 5\n"c" 2 4 0 6\n"d" 3 5 6 0\n',
    "no row names": "a,b,c,d\n0,1.5,2,3\n1.5,0,4,5\n2,4,0,6\n3,5,6,0\n",
    "no header": "a,0,1.5,2,3\nb,1.5,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n",
    "capitals": "ID,A,B,C,D\na,0,1.5,2,3\nb,1.5,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n",
    "other order": ",d,b,c,a\na,3,1.5,2,0\nb,5,0,4,1.5\nc,6,4,0,2\nd,0,5,6,3\n",
    "decimal commas": "\ufeff;a;b;c;d\r\na;0;1,5;2;3\r\nb;1,5;0;4;5\r\nc;2;4;0;6\r\nd;3;5;6;0\r\n",
    "lower": ",a,b,c,d\na,,,,\nb,1.5,,,\nc,2,4,,\nd,3,5,6,\n",
    "upper": ",a,b,c,d\na,-,1.5,2,3\nb,,-,4,5\nc,,,-,6\nd,,,,-\n",
    "empty diagonal": ",a,b,c,d\na,,1.5,2,3\nb,,,4,5\nc,,,,6\nd,,,,\n",
    "NA": ",a,b,c,d\na,NA,NA,NA,NA\nb,1.5,NA,NA,NA\nc,2,4,NA,NA\nd,3,5,6,NA\n",
    "ragged": "a 0\nb 1.5 0\nc 2 4 0\nd 3 5 6 0\n",
    "ragged upper": "a 0 1.5 2 3\nb 0 4 5\nc 0 6\nd 0\n",
    "dist": "    a b c\nb 1.5\nc 2.0 4\nd 3.0 5 6\n",
    "upper dist": ",b,c,d\na,1.5,2,3\nb,,4,5\nc,,,6\n",
    "pairs": "a\tb\t1.5\na\tc\t2\na\td\t3\nb\tc\t4\nb\td\t5\nc\td\t6\n",
    "headed pairs": "from,to,km\na,a,0\na,b,1.5\nb,a,1.5\nc,a,2\nd,a,3\nb,c,4\nb,d,5\nc,d,6\n",
    "PHYLIP": "   4\na 0 1.5 2 3\nb 1.5 0 4 5\nc 2 4 0 6\nd 3 5 6 0\n",
    "lower PHYLIP": "4\na\nb         1.5\nc         2 4\nd         3 5 6\n",
    "wrapped PHYLIP": "4\na 0 1.5\n 2 3\nb 1.5 0\n 4 5\nc 2 4\n 0 6\nd 3 5\n 6 0\n",
}


def read(tmp_path, text):
    (tmp_path / "m.txt").write_bytes(text.encode())
    return sy.stats.read_matrix(tmp_path / "m.txt")


# With no header to match them, numbers at the start of ragged rows would be distances.
@pytest.mark.parametrize(
    ("layout", "labels"),
    [
        (layout, labels)
        for layout, labels in product(LABELLED, ["abcd", "1234", "0123"])
        if labels == "abcd" or layout not in ("capitals", "ragged", "ragged upper", "dist")
    ],
)
def test_labelled_layouts(tmp_path, layout, labels):
    text = re.sub(r"\b[a-d]\b", lambda found: labels["abcd".index(found[0])], LABELLED[layout])
    matrix = read(tmp_path, text)
    assert_array_equal(matrix, SQUARE)
    assert list(matrix.index) == list(matrix.columns) == list(labels)


@pytest.mark.parametrize(
    "text",
    [
        "0 1.5 2 3\n1.5 0 4 5\n2 4 0 6\n3 5 6 0\n",
        "1.5\n2,4\n3,5,6\n",
        "0\n1.5 0\n2 4 0\n3 5 6 0\n",
        "1.5 2 3\n4 5\n6\n",
    ],
)
def test_bare_layouts(tmp_path, text):
    assert_array_equal(read(tmp_path, text), SQUARE)


@pytest.mark.parametrize(
    "text",
    [
        "1 2 1.5\n1 3 2\n2 3 4\n",
        "0 1 1.5\n0 2 2\n1 2 4\n",
        "0 1.5 2\n1.5 0 4\n2 4 0\n",
        "a,b,c\n0,1.5,2\n1.5,0,4\n2,4,0\n",
        "1,2,3\n0,1.5,2\n1.5,0,4\n2,4,0\n",
        '"","from","to","km"\n"1","a","b",1.5\n"2","a","c",2\n"3","b","c",4\n',
        '"from" "to" "km"\n"1" "a" "b" 1.5\n"2" "a" "c" 2\n"3" "b" "c" 4\n',
        ",X1,X2,X3\n1,0,1.5,2\n2,1.5,0,4\n3,2,4,0\n",
    ],
)
def test_three_items_are_told_from_three_pairs(tmp_path, text):
    assert_array_equal(read(tmp_path, text), SQUARE[:3, :3])


def test_phylips_fixed_names_and_a_workbook(tmp_path):
    text = "3\nE. coli 12\nB. subtili1.5\nsp 3      2 4\n"
    assert list(read(tmp_path, text).index) == ["E. coli 12", "B. subtili", "sp 3"]
    pd.DataFrame(SQUARE, list("abcd"), list("abcd")).to_excel(tmp_path / "m.xlsx")
    assert_array_equal(sy.stats.read_matrix(tmp_path / "m.xlsx"), SQUARE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LABELLED["pairs"].replace("b\td\t5\n", ""), r"\['b', 'd'\] is nan"),
        (LABELLED["pairs"] + "c\td\t7\n", "two distances"),
        (LABELLED["csv"].replace("d,3,5,6,0", "d,3,5,7,0"), "not symmetric"),
        (LABELLED["csv"].replace("c,2,4", "c,2,x"), "no distance"),
        (LABELLED["csv"].replace("\nd,", "\ne,"), "Missing: 'e'. Extra: 'd'"),
        (LABELLED["csv"].replace("\nd,", "\nc,").replace(",d\n", ",c\n"), "repeat"),
        (LABELLED["PHYLIP"][:-4], "PHYLIP"),
        ("site,ph,n,k,p\na,1,2,3,4\nb,2,3,4,5\n", "is square"),
        ("1\n2 1.5\n3 2 4\n4 3 5 6\n", "labels or distances"),
        ("", "too few lines"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(sy.InputError, match=message):
        read(tmp_path, text)


def test_the_commands_give_the_librarys_results(tmp_path, command):
    ids = [f"s{number}" for number in range(30)]
    clouds = np.random.default_rng(0).random((3, 30, 2))
    x, y, z = (pd.DataFrame(squareform(pdist(cloud)), ids, ids) for cloud in clouds)
    items = pd.DataFrame({"site": ids, "Soil": list("abc") * 10, "block": list("xy") * 15})
    paths = [tmp_path / name for name in ("x.csv", "y.csv", "z.csv", "fewer.csv", "items.csv")]
    for frame, path in zip([x, y.iloc[::-1, ::-1], z, y.iloc[2:, 2:]], paths, strict=False):
        frame.to_csv(path)
    items[::-1].to_csv(paths[4], index=False)
    held = ["--items", paths[4], "--strata", "block", "--json"]
    printed = command("matrices", "mantel", *paths[:2], *held, "--control", paths[2])
    expected = sy.stats.mantel(x, y, control=z, strata=items.block, seed=0)
    assert json.loads(printed) == expected.to_dict()
    for name in ("permanova", "anosim"):
        printed = command("matrices", name, paths[0], "--groups", "soil", *held)
        expected = getattr(sy.stats, name)(x, items.Soil, items.block, seed=0)
        assert json.loads(printed) == expected.to_dict()
    with pytest.raises(SystemExit, match=r"Missing: 's0', 's1'.*--common"):
        command("matrices", "mantel", paths[0], paths[3])
    assert "28 (378 pairs)" in command("matrices", "mantel", paths[0], paths[3], "--common")


@pytest.mark.parametrize("separator", [",", "\t", ";", " "])
@pytest.mark.parametrize("labels", [False, True])
def test_long_rows_are_read_as_short_ones_are(tmp_path, separator, labels):
    points = np.random.default_rng(0).random((300, 2))
    names = [f"site {number} north" for number in range(300)]
    square = pd.DataFrame(np.hypot(*(points[:, None] - points).T), names, names)
    decimal = "," if separator == ";" else "."
    options = {"sep": separator, "decimal": decimal, "index": labels, "header": labels}
    square.to_csv(tmp_path / "a.txt", lineterminator="\r\n", index_label="site", **options)
    read = sy.stats.read_matrix(tmp_path / "a.txt")
    np.testing.assert_allclose(read, square)
    assert list(read.index) == (names if labels else list(range(300)))
