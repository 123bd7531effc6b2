"""Pimentel et al.'s recipe as one would first write it: one nn.LSTM at a time."""

import copy
import math

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy


class PlainModel(nn.Module):
    def __init__(self, vocabulary, recipe, with_meanings):
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, recipe.embedding)
        self.start = nn.Linear(recipe.components, 2 * recipe.hidden) if with_meanings else None
        self.lstm = nn.LSTM(recipe.embedding, recipe.hidden, batch_first=True)
        self.output = nn.Linear(recipe.hidden, vocabulary)
        self.dropout = nn.Dropout(recipe.dropout)

    def forward(self, inputs, meanings):
        states = None
        if self.start is not None:
            both = self.dropout(self.start(self.dropout(meanings)))
            states = tuple(half.contiguous() for half in both[None].chunk(2, 2))
        outputs, _ = self.lstm(self.dropout(self.embedding(inputs)), states)
        return self.output(self.dropout(outputs))


def train_plainly(job, device="cpu"):
    """The test words' bits per phone. A batch is padded only to its own longest word."""
    corpus, recipe = job.corpus, job.recipe
    torch.manual_seed(job.seed[0])
    random = np.random.default_rng(job.seed)
    places = corpus.starts[:, None] + np.arange(corpus.steps.max())
    inside = places < (corpus.starts + corpus.steps)[:, None]
    inputs = torch.as_tensor(corpus.stream[places * inside], device=device)
    targets = torch.as_tensor(
        np.where(inside, corpus.stream[places * inside + 1], -100), device=device
    )
    meanings = torch.as_tensor(job.context()[:, : recipe.components], device=device)
    model = PlainModel(corpus.vocabulary, recipe, job.meanings is not None).to(device)
    optimizer = torch.optim.Adam(model.parameters(), recipe.learning_rate, fused=True)

    def losses(rows, reduction):
        longest = corpus.steps[rows].max()
        rows = torch.as_tensor(rows, device=device)
        logits = model(inputs[rows, :longest], meanings[rows])
        return cross_entropy(
            logits.flatten(0, 1), targets[rows, :longest].flatten(), reduction=reduction
        )

    best_loss, best_epoch, best_state = math.inf, 0, None
    for epoch in range(1, recipe.epochs + 1):
        model.train()
        for rows in np.array_split(random.permutation(job.split.train), job.batches):
            optimizer.zero_grad()
            losses(rows, "mean").backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            loss = losses(job.split.valid, "mean").item()
        if loss < best_loss:
            best_loss, best_epoch, best_state = loss, epoch, copy.deepcopy(model.state_dict())
        if epoch - best_epoch >= recipe.patience:
            break
    model.load_state_dict(best_state)
    with torch.no_grad():
        nats = losses(job.split.test, "none").view(len(job.split.test), -1).sum(1).cpu().numpy()
    return nats / math.log(2) / corpus.steps[job.split.test]
