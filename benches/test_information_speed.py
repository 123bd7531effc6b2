from dataclasses import replace

import numpy as np
import pytest
import systematicity as sy
import torch
from systematicity._resources import Resources
from systematicity.analyses.information._experiment import Experiment
from systematicity.neural._job import Job
from systematicity.neural._recipe import Recipe
from systematicity.neural._train import train

from tests.real_data import needs_data, northeuralex

from .plain_lstm import train_plainly


@pytest.fixture
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def finnish_jobs(recipe, refits=0):
    experiment = Experiment.plan(northeuralex()["fin"], None, "paper", seed=0)
    experiment = replace(experiment, recipes=(recipe, recipe))
    shuffled = [job for shuffle in range(refits) for job in experiment.jobs(True, shuffle)]
    return experiment.jobs(False) + experiment.jobs(True) + shuffled


def same_bits(models, plain_bits):
    """The two trainers draw their own weights and batches, so they agree only on average."""

    def held_out(model):
        corpus = model.job.corpus
        return (np.add.reduceat(model.bits, corpus.starts) / corpus.steps)[model.job.split.test]

    ours = np.concatenate(list(map(held_out, models)))
    assert ours.mean() == pytest.approx(np.concatenate(plain_bits).mean(), abs=0.03)


@needs_data
def test_finnish_on_one_thread(race, report, one_thread):
    finnish = northeuralex()["fin"]
    paper = Experiment.plan(finnish, None, "paper", seed=0)
    same_folds = replace(paper, folds=Experiment.plan(finnish, None, "default", seed=0).folds)

    def ours():
        result = sy.information(finnish, device="cpu", seed=0, threads=1)
        return np.array([result.entropy, result.conditional_entropy])

    def theirs():
        conditions = (same_folds.jobs(with_meanings) for with_meanings in (False, True))
        return np.array(
            [np.concatenate(list(map(train_plainly, jobs))).mean() for jobs in conditions]
        )

    def no_worse(our_bits, their_bits):
        report(f"ours {our_bits.round(3)} bits; the loop {their_bits.round(3)}")
        assert (our_bits <= their_bits).all()
        # Far fewer bits would mean that held-out words had leaked.
        assert (our_bits > their_bits - 0.2).all()

    race(ours, {"the authors' recipe on nn.LSTM": theirs}, 30, no_worse, rounds=2, with_avx2=False)


@needs_data
def test_the_trainer_alone(race, one_thread):
    jobs = finnish_jobs(Recipe(embedding=32, hidden=64, epochs=5))
    race(
        lambda: train(jobs, torch.device("cpu"), Resources(1)),
        {"nn.LSTM": lambda: list(map(train_plainly, jobs))},
        target=2,
        check=same_bits,
        rounds=3,
        with_avx2=False,
    )


@needs_data
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_400_models_on_a_gpu(race, report, monkeypatch):
    jobs = finnish_jobs(Recipe(embedding=32, hidden=64, epochs=4), refits=38)
    contexts = {job: job.context() for job in jobs}
    # Both sides get the principal components for free.
    monkeypatch.setattr(Job, "context", lambda job: contexts[job])
    train_plainly(jobs[-1], "cuda")
    race(
        lambda: train(jobs, torch.device("cuda"), Resources()),
        {"nn.LSTM": lambda: [train_plainly(job, "cuda") for job in jobs]},
        target=30,
        check=same_bits,
        rounds=2,
        with_avx2=False,
    )
    report(torch.cuda.get_device_name())


def test_sign_flip(race):
    values = np.random.default_rng(0).normal(size=6040)

    def bits_times_matrix():
        rng, single = np.random.default_rng(0), values.astype(np.float32)
        packed = (
            np.frombuffer(rng.bytes(100 * 755), np.uint8).reshape(100, 755) for _ in range(1000)
        )
        flipped = np.concatenate(
            [np.unpackbits(part, axis=1).astype(np.float32) @ single for part in packed]
        )
        return np.mean(abs(values.sum() - 2 * flipped) >= abs(values.sum()))

    def same_p(result, theirs):
        assert result.pvalue == pytest.approx(theirs, abs=4 * np.sqrt(0.5 / 100_000))

    race(lambda: sy.stats.sign_flip(values, seed=0), {"NumPy": bits_times_matrix}, 6, same_p)
