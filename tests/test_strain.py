"""Full disks, closed pipes, little memory, failing GPUs and hostile text."""

import base64
import errno
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import systematicity as sy
import torch
from systematicity import _memory
from systematicity.neural import _train

from .helpers import BUNDLED, first, numbered, random_lexicon

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
PROGRAM = [sys.executable, "-m", "systematicity"]
FEW = [*BUNDLED, "--where", "frequency > 600"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["words", "--table", "a.xlsx"], r"\.csv or \.tsv"),
        (["words", "--table", "a.csv", "--left-out", "./a.csv"], "both write"),
        (["words", "--table", "a.csv", "--write-keys", "a.csv"], "both write"),
        (["analyze", "--out", "o", "--table", "o/tables/words.csv"], "both write"),
        (["analyze", "--out", "o", "--left-out", "o"], "both write"),
        (["words", "--table", "mine.csv"], "exists already"),
        (["words", "--table", "mine.csv/a.csv"], "Nothing can be written"),
        (["analyze", "--out", "mine.csv"], "Nothing can be written"),
    ],
)
def test_outputs_are_checked_before_any_reading(command, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("word,size\ncat,1\n")
    with pytest.raises(SystemExit, match=message):
        command(*options, "unread.tsv", "--vectors", "unread.bin")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]


def test_a_full_disk_leaves_no_part_of_a_table(command, capsys, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    arguments = ["words", *FEW, "--table", tmp_path / "a.csv"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(SystemExit, match=r"No space.*a\.csv"):
            command(*arguments)
    assert not list(tmp_path.iterdir())
    assert capsys.readouterr().out == command(*arguments) == command(*arguments)
    before = (tmp_path / "a.csv").read_bytes()
    with pytest.raises(SystemExit, match=r"other content.*a-2\.csv"):
        command(*arguments, "--method", "pearson")
    assert before == (tmp_path / "a.csv").read_bytes() != (tmp_path / "a-2.csv").read_bytes()


@linux_only
def test_a_reader_that_stops_costs_no_file_and_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    study = [*PROGRAM, "analyze", *FEW, "--out", tmp_path, "--table", tmp_path / "a.csv"]
    run = subprocess.run(study, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")
    assert (tmp_path / "report.html").exists()
    assert (tmp_path / "a.csv").exists()
    closed = subprocess.run(["sh", "-c", '"$@" >&-', "", *PROGRAM, "mantel", *FEW], stderr=-1)
    assert (closed.returncode, closed.stderr) == (0, b"")


LIMITED = """
import psutil, resource, systematicity as sy
from tests.helpers import random_lexicon
lexicon = random_lexicon(200)
sy.cohesion(lexicon)
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 5 * 10**8, -1))
for test in (sy.cohesion, sy.mantel, lambda _, **more: sy.stats.sign_flip(range(99), **more)):
    try:
        test(lexicon, permutations=10**8)
    except sy.InputError as error:
        print(error)
"""


@linux_only
def test_a_limit_on_the_process_is_seen():
    run = subprocess.run([sys.executable, "-c", LIMITED], capture_output=True, text=True)
    assert run.stdout.count("0.8 GB of memory") == 3


def test_a_limit_on_any_cgroup_above_the_process_is_seen(tmp_path, monkeypatch):
    (tmp_path / "job/step").mkdir(parents=True)
    files = {
        "list": "0::/job/step\n",
        "job/step/memory.max": "max",
        "job/memory.max": "1000",
        "job/memory.current": "900",
        "job/memory.stat": "anon 600\ninactive_file 300\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(_memory, "CGROUP_LIST", tmp_path / "list")
    monkeypatch.setattr(_memory, "CGROUP_ROOT", tmp_path)
    assert _memory.free_memory() == 400


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError("CUDA out of memory"), RuntimeError("no kernel image")]
)
def test_a_failing_gpu_gives_way_to_the_cpu(english, monkeypatch, error):
    lexicon, train_stack = first(english, 100), _train.train_stack
    expected = sy.information(lexicon, device="cpu", seed=0)

    def failing(jobs, device, tick):
        if device.type != "cpu":
            raise error
        return train_stack(jobs, device, tick)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(_train, "free_gpu_memory", lambda _: 10**9)
    monkeypatch.setattr(_train, "train_stack", failing)
    result = sy.information(lexicon, seed=0)
    assert result.mutual_information == expected.mutual_information
    assert f"The GPU failed ({error}), so the CPU was used." in repr(result)
    with pytest.raises(sy.InputError, match=f"no device 'cuda'.*{error}"):
        sy.analyze(lexicon, device="cuda", on_result=pytest.fail)


def test_a_rehearsal_trains_a_model_and_a_device_that_cannot_is_refused(english):
    _train.rehearse(torch.device("cpu"))
    with pytest.raises(sy.InputError, match="no device 'meta'"):
        sy.information(english, device="meta")


def test_control_characters_are_shown_escaped(tmp_path, command):
    plain = random_lexicon(60)
    words = [f"\x1b[2J\x00\x9b\u202e{word}" for word in plain.words]
    lexicon = sy.Lexicon([f"\x07{form}" for form in plain.forms], plain.vectors, words)
    study = sy.analyze(lexicon, seed=0)
    page = sy.write_report(study, tmp_path).read_text("utf-8")
    texts = [page, repr(lexicon), repr(study.words), study.local._repr_html_()]
    assert not re.search("[\x00\x07\x1b\x9b\u202e]", "".join(texts))
    assert all(r"\x1b[2J" in text for text in texts)
    for image in re.findall('base64,([^"]+)', page):
        ElementTree.fromstring(base64.b64decode(image))
    with pytest.raises(SystemExit, match=r"\\x1b"):
        command("check", "\x1b[2J.tsv")


def test_only_the_smallest_pvalues_get_more_permutations():
    rng, count = np.random.default_rng(0), 4500
    vectors = rng.normal(size=(count, 30))
    vectors[:5] += 9 * vectors[0]
    lexicon = numbered(random_lexicon(count).forms, vectors, columns={"set": np.arange(count) // 5})
    result = sy.cohesion(lexicon, by="set", within=None, seed=0)
    assert (result.tested, result.permutations) == (900, 99_999)
    assert result.table.query("significant").group.tolist() == ["0"]
    assert result.table.pvalue[0] == 1e-5
