import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import psutil
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats
from systematicity.analyses.survey import _survey
from systematicity.io._example import DATA

VECTORS = DATA / "english-word2vec.bin.gz"


@pytest.fixture(scope="module")
def word_list(english, tmp_path_factory):
    """Four made-up languages of two families, and one too small to measure."""
    rows = [
        (name, family, concept, pos if name == "one" else "", " ".join(form[:2]))
        for shift, (name, family, count) in enumerate(
            [
                ("one", "A", 103),
                ("two", "A", 102),
                ("../three", "B", 101),
                ("four", "B", 100),
                ("tiny", "B", 9),
            ]
        )
        for concept, pos, form in zip(
            english.words, english.pos, english.forms[shift * 200 :][:count], strict=False
        )
    ]
    path = tmp_path_factory.mktemp("survey") / "forms.csv"
    pd.DataFrame(rows, columns=["language", "family", "concept", "pos", "ipa"]).to_csv(
        path, index=False
    )
    return path


@pytest.fixture(scope="module")
def lexicons(word_list):
    return sy.read_lexicons(word_list, VECTORS)


@pytest.fixture(scope="module")
def reference(lexicons, word_list):
    return sy.survey(lexicons, out=word_list.parent, seed=0, threads=1)


def test_a_row_is_the_languages_own_result_and_a_failure_is_reported(reference, lexicons):
    table = reference.table.set_index("language")
    alone = sy.information(lexicons["one"], given="pos", seed=0)
    assert (table.mutual_information_given_pos["one"], table.high_given_pos["one"]) == (
        alone.mutual_information,
        alone.interval[1],
    )
    assert table.mantel_excess["one"] == sy.mantel(lexicons["one"], seed=0).excess
    assert table.mantel_within[["one", "two"]].tolist() == ["length, pos", "length"]
    assert_allclose(table.mantel_qvalue, stats.false_discovery_control(table.mantel_pvalue))
    assert list(reference.failed) == ["tiny"]
    assert "at least 100 words" in reference.failed["tiny"]
    assert [part.languages for part in reference.overall.values()] == [4, 1]


def test_the_quick_measures_need_no_torch(word_list, lexicons, tmp_path):
    script = "from systematicity.cli import main, sys; main(); sys.exit('torch' in sys.modules)"
    arguments = ["survey", word_list, "--vectors", VECTORS, "--out", tmp_path, "--json"]
    arguments += [
        "--measures",
        "mantel,shared_sounds",
        "--within",
        "none",
        "--distance",
        "normalized",
    ]
    printed = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, check=True
    )
    row, options = json.loads(printed.stdout)["table"][0], {"within": None, "seed": 0}
    assert (
        row["mantel_excess"] == sy.mantel(lexicons["one"], distance="normalized", **options).excess
    )
    assert row["shared_sounds_z"] == sy.shared_sounds(lexicons["one"], **options).z
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "share sounds, but no stem" in page
    assert "LSTM" not in page


@pytest.mark.parametrize("measure", ["mantel", "shared_sounds", "information"])
def test_one_measure_is_reported_alone(lexicons, measure, tmp_path):
    result = sy.survey({"two": lexicons["two"]}, measures=[measure], seed=0)
    assert ("Mantel" in repr(result)) == (measure == "mantel")
    assert ("Mantel test" in sy.write_report(result, tmp_path).read_text("utf-8")) == (
        measure == "mantel"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["mantle"]}, "measures must be one of"),
        ({"measures": []}, "measures must be one of"),
        ({"measures": "mantel", "protocol": "paper"}, "protocol has no effect"),
        ({"measures": "shared_sounds", "distance": "features"}, "distance has no effect"),
    ],
)
def test_idle_options_are_refused(lexicons, options, message):
    with pytest.raises(sy.InputError, match=message):
        sy.survey(lexicons, **options)


def test_related_languages_count_once_in_the_test_of_families(reference):
    table = reference.table.assign(mutual_information=[0.1, 0.2, 0.3, 0.4])
    overall = _survey.overall_test(table, "", 0.05, _survey.Settings("default", 999, 0))
    assert (overall.pvalue, overall.families, overall.family_pvalue) == (2 / 16, 2, 2 / 4)


def test_changed_inputs_or_settings_never_meet_old_results(
    reference, lexicons, word_list, monkeypatch
):
    asked = []
    monkeypatch.setattr(
        _survey, "schedule", lambda own, *_: asked.append(set(own)) or [dict.fromkeys(own, "no")]
    )
    sy.survey(lexicons | {"two": lexicons["two"].shuffled(0)}, out=word_list.parent, seed=0)
    sy.survey(lexicons, out=word_list.parent, seed=0, equalize=True, exclude=["one"])
    for changed in (
        {"seed": 1},
        {"seed": 0, "protocol": "paper-folds"},
        {"seed": 0, "within": None},
    ):
        with pytest.raises(sy.InputError, match="No language could be measured"):
            sy.survey(lexicons, out=word_list.parent, **changed)
    assert asked == [{"two", "tiny"}, {"two", "../three"}, *[set(lexicons)] * 3]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_a_killed_run_resumes(reference, word_list, tmp_path, command):
    arguments = ["survey", word_list, "--vectors", VECTORS, "--out", tmp_path, "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "systematicity", *arguments, "--threads", "2"],
        start_new_session=True,
    ) as child:
        while not list(tmp_path.glob("languages/*.json")) and child.poll() is None:
            time.sleep(0.01)
        os.killpg(child.pid, signal.SIGKILL)
    saved = {path: path.stat().st_mtime_ns for path in tmp_path.glob("languages/*.json")}
    assert 0 < len(saved) < 4
    assert json.loads(command(*arguments, "--threads", 1))["table"] == reference.to_dict()["table"]
    assert all(path.stat().st_mtime_ns == written for path, written in saved.items())
    assert "Not measured: tiny." in (tmp_path / "report.html").read_text("utf-8")


def test_a_cluster_survives_the_loss_of_a_worker(reference, lexicons):
    from distributed import Client, LocalCluster

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        processes, killed = client.run(os.getpid), []

        def kill_a_busy_worker(_):
            busy = [worker for worker, tasks in client.processing().items() if tasks]
            if busy and not killed:
                killed.append(busy[0])
                os.kill(processes[busy[0]], signal.SIGKILL)

        result = sy.survey(
            lexicons, scheduler=cluster.scheduler_address, seed=0, progress=kill_a_busy_worker
        )
    assert killed
    assert_frame_equal(result.table, reference.table)


def test_a_saved_language_that_was_changed_is_measured_again(
    reference, lexicons, word_list, tmp_path
):
    shutil.copytree(word_list.parent / "languages", tmp_path / "languages")
    path = next(tmp_path.glob("languages/*.json"))
    path.write_text(path.read_text().replace('"n": 10', '"n": 20'))
    assert_frame_equal(sy.survey(lexicons, out=tmp_path, seed=0, threads=1).table, reference.table)


def test_workers_exit_with_a_killed_survey(word_list, tmp_path):
    arguments = ["survey", word_list, "--vectors", VECTORS, "--out", tmp_path, "--threads", "2"]
    with subprocess.Popen([sys.executable, "-m", "systematicity", *arguments]) as child:
        while not list(tmp_path.glob("languages/*.json")) and child.poll() is None:
            time.sleep(0.01)
        workers = psutil.Process(child.pid).children()
        child.kill()
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert len(workers) >= 2
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


def test_a_cluster_without_workers_is_announced_and_its_loss_explained(lexicons, caplog):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        threading.Timer(1, cluster.close).start()
        with pytest.raises(sy.InputError, match=r"was lost.*rerun resumes"):
            sy.survey(lexicons, scheduler=cluster.scheduler_address)
    assert "Waiting for Dask workers" in caplog.text


def test_a_worker_with_another_version_is_refused(lexicons, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(sy, "__version__", "9.9")
    with (
        LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster,
        pytest.raises(sy.InputError, match=r"worker.*has version.*Install version 9\.9"),
    ):
        sy.survey(lexicons, scheduler=cluster.scheduler_address)
