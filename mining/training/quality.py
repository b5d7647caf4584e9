"""Fit the quality head to rated passages, and to pairs of essays that differ in one known way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aes.core.argument import Argument, Span
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.model.inputs import Floats
from aes.mining.model.quality import neighbours, sentence_features, shares_of, token_counts

_WIDTH = 96
_DROPOUT = 0.3
_ESSAYS_A_STEP = 24
_EPOCHS, _FEWEST_STEPS = 15, 200
_SUBSTANCE_OF_QUALITY = (0.2, 0.7)
"""Of an ineffective and an effective passage. Below lies empty talk, and above the same said more briefly."""
_CONTRAST_WEIGHT = 8.0


class Rating(NamedTuple):
    span: Span
    quality: float
    substance: float

    @classmethod
    def of(cls, span: Span, quality: float) -> Self:
        """For a passage of which only the quality is known."""
        return cls(span, quality, float(np.interp(quality, [0, 1], _SUBSTANCE_OF_QUALITY)))


def ratings_in(argument: Argument) -> list[Rating]:
    """The ratings of those components that have one."""
    rated = ((part, part.quality) for part in argument.components)
    return [Rating.of((part.start, part.end), quality) for part, quality in rated if quality is not None]


@dataclass(frozen=True)
class RatedEssay:
    features: Tensor
    lengths: Tensor
    shares: Tensor
    """(ratings, sentences): how much of each rated passage lies in each sentence."""
    targets: Tensor
    """(ratings, 2): quality and substance."""

    @classmethod
    def of(cls, tagged: TaggedEssay, ratings: Sequence[Rating]) -> Self:
        shares = shares_of([rating.span for rating in ratings], tagged.sentences)
        targets = np.reshape([(rating.quality, rating.substance) for rating in ratings], (-1, 2))
        found = shares.any(axis=1)  # A heading may be rated too, and is not read.
        return cls(
            torch.tensor(sentence_features(tagged.inputs, tagged.tags)).half(),
            *(
                torch.tensor(part).float()
                for part in (token_counts(tagged.inputs), shares[found], targets[found])
            ),
        )


class Contrast(NamedTuple):
    """Two versions of an essay whose arguments are known to be as good, or to hold as much, as each other."""

    one: RatedEssay
    other: RatedEssay
    same_quality: bool
    same_substance: bool


class _Head(nn.Module):
    """What `aes.mining.model.quality.judge` computes, for several essays at once."""

    centre: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("centre", sample.mean(dim=0))
        self.register_buffer("spread", sample.std(dim=0, correction=0) + 0.01)
        self.sentence = nn.Linear(sample.shape[1], _WIDTH)
        self.passage = nn.Linear(2 * _WIDTH, _WIDTH // 2)
        self.output = nn.Linear(_WIDTH // 2, 2)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, essays: Sequence[RatedEssay]) -> Sequence[Tensor]:
        sizes = [len(essay.features) for essay in essays]
        starts = np.cumsum(sizes) - sizes
        around = np.vstack([start + neighbours(size) for start, size in zip(starts, sizes, strict=True)])
        features = (torch.cat([essay.features for essay in essays]) - self.centre) / self.spread
        own = self.dropout(self.sentence(features).relu())
        together = self.passage(torch.cat([own, own[around].mean(dim=1)], dim=1)).relu()
        return self.output(together).sigmoid().split(sizes)


def fit_quality(
    essays: Sequence[RatedEssay], contrasts: Sequence[Contrast] = (), seed: int = 0
) -> dict[str, Floats]:
    """The head's weights by name."""
    torch.manual_seed(seed)
    chance = np.random.default_rng(seed)
    head = _Head(torch.cat([essay.features for essay in essays[:: len(essays) // 500 + 1]]).float())
    steps = max(_EPOCHS * len(essays) // _ESSAYS_A_STEP, _FEWEST_STEPS)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=1.0)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        loss = _rating_loss(head, [essays[n] for n in chance.integers(len(essays), size=_ESSAYS_A_STEP)])
        if contrasts:
            drawn = [contrasts[n] for n in chance.integers(len(contrasts), size=_ESSAYS_A_STEP // 3)]
            loss = loss + _CONTRAST_WEIGHT * _contrast_loss(head, drawn)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return {name: weight.numpy() for name, weight in head.state_dict().items()}


def _rating_loss(head: _Head, essays: Sequence[RatedEssay]) -> Tensor:
    given = torch.cat([essay.shares @ judged for essay, judged in zip(essays, head(essays), strict=True)])
    return functional.binary_cross_entropy(
        given.clamp(1e-5, 1 - 1e-5), torch.cat([essay.targets for essay in essays])
    )


def _contrast_loss(head: _Head, contrasts: Sequence[Contrast]) -> Tensor:
    def totals(essays: list[RatedEssay]) -> Tensor:
        """Each essay's mean quality, and the logarithm of its working words."""
        sums = torch.stack(
            [essay.lengths @ judged for essay, judged in zip(essays, head(essays), strict=True)]
        )
        lengths = torch.stack([essay.lengths.sum() for essay in essays])
        return torch.stack([sums[:, 0] / lengths, sums[:, 1].log()], dim=1)

    gaps = totals([pair.one for pair in contrasts]) - totals([pair.other for pair in contrasts])
    known = torch.tensor([(pair.same_quality, pair.same_substance) for pair in contrasts])
    return (gaps * known).square().mean()
