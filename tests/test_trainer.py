from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from systematicity._resources import Resources
from systematicity.analyses.information._experiment import Experiment
from systematicity.neural._batches import Words
from systematicity.neural._network import Network, initial_weights
from systematicity.neural._recipe import Recipe
from systematicity.neural._stack import _Trainer
from systematicity.neural._train import _widened, train
from torch import nn

from .helpers import first, random_lexicon

CPU = torch.device("cpu")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
DEVICES = [CPU, pytest.param(torch.device("cuda"), marks=needs_cuda)]


def job_for(lexicon, fold=0, given=None, **settings):
    job = Experiment.plan(lexicon, given, "default", seed=0).jobs(True)[fold]
    return replace(job, recipe=replace(job.recipe, **settings))


def stack_of(jobs, device):
    words = Words([job.corpus for job in jobs], [job.context() for job in jobs], device)
    return Network(jobs, [initial_weights(job) for job in jobs], device), words


def nn_lstm_losses(job, weights, rows):
    """Each word's nats, from nn.LSTM, one word at a time."""
    recipe, corpus, size = job.recipe, job.corpus, job.recipe.hidden
    order = torch.arange(4 * size).view(4, size)[[0, 1, 3, 2]].flatten()
    named = {}
    for layer in range(recipe.layers):
        matrix = weights[f"lstm{layer}"][:, order].T
        named[f"weight_ih_l{layer}"] = matrix[:, :-size]
        named[f"weight_hh_l{layer}"] = matrix[:, -size:]
        named[f"bias_ih_l{layer}"] = weights[f"bias{layer}"][0, order]
        named[f"bias_hh_l{layer}"] = torch.zeros(4 * size)
    module, context = nn.LSTM(recipe.embedding, size, recipe.layers), torch.as_tensor(job.context())
    for row in rows:
        symbols = torch.as_tensor(corpus.stream[corpus.starts[row] :][: corpus.steps[row] + 1])
        states = (context[row] @ weights["context"]).view(recipe.layers, 2, size).unbind(1)
        outputs, _ = torch.func.functional_call(
            module, named, (weights["embedding"][symbols[:-1]], states)
        )
        logits = outputs @ weights["output"] + weights["output_bias"]
        yield nn.functional.cross_entropy(logits, symbols[1:], reduction="sum")


@pytest.mark.parametrize("device", DEVICES, ids=str)
@pytest.mark.parametrize("layers", [1, 2])
def test_losses_and_gradients_equal_nn_lstm(english, layers, device):
    recipe = Recipe(embedding=5, hidden=7, layers=layers, components=3)
    jobs = [
        replace(job_for(lexicon), recipe=recipe)
        for lexicon in (first(english, 150), random_lexicon(110))
    ]
    network, words = stack_of(jobs, device)
    (batch,) = words.scoring_batches(words.longest_first([job.split.test for job in jobs]))
    parameters = network.parameters.clone().requires_grad_()
    totals = network.losses(parameters, batch, np.arange(2), torch.ones(2, 3, device=device)).sum(1)
    totals.sum().backward()
    for index, job in enumerate(jobs):
        weights = {
            name: torch.tensor(part, requires_grad=True)
            for name, part in initial_weights(job).items()
        }
        expected = sum(nn_lstm_losses(job, weights, job.split.test))
        expected.backward()
        assert totals[index].item() == pytest.approx(expected.item(), rel=1e-5)
        for name, gradient in network.named(parameters.grad.cpu()).items():
            own = gradient[index][tuple(map(slice, weights[name].shape))]
            assert_allclose(own, weights[name].grad, atol=2e-5, rtol=1e-4)


def test_steering_gradients_equal_finite_differences(english):
    job = job_for(first(english, 150), given="pos", embedding=3, hidden=4, components=2)
    network, words = stack_of([job], CPU)
    words.context = words.context.double()
    (batch,) = words.scoring_batches(words.longest_first([job.split.test]))
    noise = np.random.default_rng(0).normal(0, 0.5, network.parameters.shape)
    assert torch.autograd.gradcheck(
        lambda parameters: network.losses(parameters, batch, np.arange(1), torch.ones(1, 3)).sum(),
        torch.tensor(noise, requires_grad=True),
    )


def test_steps_equal_torch_adamw(english, monkeypatch):
    # The two place epsilon differently, so make it negligible in both.
    monkeypatch.setattr("systematicity.neural._stack.ADAM_EPSILON", 1e-14)
    job = job_for(first(english, 150), weight_decay=0.5, recurrent_decay=2, meaning_decay=4)
    network, words = stack_of([job], CPU)
    # Weights that start at zero would hide their decay.
    network.named(network.parameters)["context"].normal_(0, 0.1, generator=torch.manual_seed(0))
    trainer, start = _Trainer([job], network, words), network.named(network.parameters)
    hidden, components = job.recipe.hidden, job.recipe.components
    pieces = [
        (start["embedding"], 0.5),
        (start["output"], 0.5),
        (start["output_bias"], 0),
        (start["lstm0"][:, :-hidden], 0.5),
        (start["lstm0"][:, -hidden:], 2),
        (start["bias0"], 0),
        (start["context"][:, :components], 4),
        (start["context"][:, components:], 0.5),
    ]
    parts = [piece.flatten(1).clone().requires_grad_() for piece, _ in pieces]
    rates = [job.recipe.outer_rate] * 2 + [1] * 4 + [job.recipe.context_rate] * 2
    groups = [
        {"params": [part], "weight_decay": decay / rate, "lr": rate * job.recipe.learning_rate}
        for part, (_, decay), rate in zip(parts, pieces, rates, strict=True)
    ]
    optimizer = torch.optim.AdamW(groups, betas=job.recipe.betas, eps=1e-14)
    for batch in trainer.batches(epoch=1):
        optimizer.zero_grad()
        losses = network.losses(torch.cat(parts, 1), batch, np.arange(1), torch.ones(1, 3))
        (losses.sum() / job.recipe.batch).backward()
        optimizer.step()
        trainer.step(batch)
    ours = trainer.parameters.split([part.shape[1] for part in parts], 1)
    for trained, reference in zip(ours, parts, strict=True):
        assert (trained - reference).abs().quantile(0.99) < 1e-5


def test_an_epoch_reads_each_training_word_once_with_little_padding(english):
    jobs = [job_for(english, fold) for fold in range(10)]
    network, words = stack_of(jobs, CPU)
    batches = list(_Trainer(jobs, network, words).batches(epoch=1))
    seen = torch.cat([batch.numbers[3] for batch in batches]).numpy()
    assert sorted(seen[seen > 0] - words.firsts[3]) == jobs[3].split.train.tolist()
    assert torch.cat([batch.targets < 0 for batch in batches], 1).float().mean() < 0.02


@pytest.mark.parametrize("device", DEVICES, ids=str)
def test_a_model_does_not_depend_on_its_stack(english, device):
    job = job_for(first(english, 200), epochs=6)
    neighbours = [
        job_for(random_lexicon(195), epochs=6),
        job_for(first(english, 200), 4, "pos", epochs=6),
    ]
    assert {(other.recipe, other.batches) for other in neighbours} == {(job.recipe, job.batches)}
    (alone,) = train([job], CPU, Resources())
    assert_allclose(train([*neighbours, job], device, Resources())[-1].bits, alone.bits, atol=2e-3)


def test_held_out_bits_are_those_of_the_returned_weights(english):
    recipe = Recipe(embedding=5, hidden=7, components=3, epochs=3)
    job = replace(job_for(first(english, 150)), recipe=recipe)
    (model,) = train([job], CPU, Resources())
    weights = {name: torch.tensor(part) for name, part in model.weights.items()}
    expected = np.zeros(150)
    expected[job.split.test] = list(nn_lstm_losses(job, weights, job.split.test))
    assert_allclose(np.add.reduceat(model.bits, job.corpus.starts), expected / np.log(2), rtol=1e-5)


@pytest.mark.parametrize("protocol", ["default", "paper"])
def test_a_baseline_is_unchanged_by_joining_a_wider_stack(english, protocol):
    experiment = Experiment.plan(first(english, 120), "pos", protocol, seed=0)
    jobs = [experiment.jobs(with_meanings)[0] for with_meanings in (False, True)]
    jobs = [
        replace(job, recipe=replace(job.recipe, hidden=8, embedding=4, epochs=4)) for job in jobs
    ]
    assert len({job.recipe for job in _widened(jobs)}) == 1
    apart, together = (train(own, CPU, Resources())[0].bits for own in (jobs, _widened(jobs)))
    assert_allclose(together, apart, atol=1e-4)
