"""The proofreader's network in PyTorch, and its training. aes/languages/proofreader.py runs it in NumPy."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aes.languages.proofreader import DILATIONS, EPSILON, ERRORS

CROP = 64
TEACHER_CROPS, ERROR_CROPS = 24, 40
TRAIT_WEIGHT, ERROR_WEIGHT = 3.0, 4.0
CUE_DROPOUT = 0.06
"""How often a word or character is hidden, so that the network cannot learn the essays by heart."""


class Stream(NamedTuple):
    """Pieces of text, one essay after another: the rows of their cues, and what to predict."""

    rows: Tensor
    targets: Tensor


class Network(nn.Module):
    def __init__(self, static: Tensor, width: int, targets: int) -> None:
        """`static` has the teacher's vector for each cue that is a word or character, and zeros elsewhere."""
        super().__init__()
        self.static = static.bfloat16()
        self.projection = nn.Linear(static.shape[1], width, bias=False)
        self.own = nn.Parameter(torch.zeros(len(static), width))
        self.layers = nn.ModuleList(nn.Linear(3 * width, 2 * width) for _ in DILATIONS)
        self.errors = nn.Linear(width, len(ERRORS) + 1)
        self.teacher = nn.Linear(width, targets)

    def forward(self, rows: Tensor) -> Tensor:
        used, places = rows.unique(return_inverse=True)
        table = self.projection(self.static[used]) + self.own.index_select(0, used)
        states = functional.embedding_bag(places.flatten(0, 1), table, mode="sum").unflatten(
            0, rows.shape[:2]
        )
        states = states.bfloat16()
        for layer, dilation in zip(self.layers, DILATIONS, strict=True):
            normal = _normalise(states)
            padded = functional.pad(normal, (0, 0, dilation, dilation))
            neighbours = torch.cat([padded[:, : -2 * dilation], normal, padded[:, 2 * dilation :]], dim=2)
            values, gates = layer(neighbours).chunk(2, dim=2)
            states = states + values * gates.relu()
        return _normalise(states)

    @torch.no_grad()
    def tensors(self) -> dict[str, np.ndarray]:
        """What scoring needs."""
        kept = {
            name: weight for name, weight in self.named_parameters() if name.startswith(("layers", "errors"))
        }
        kept["embeddings"] = self.projection(self.static.float()) + self.own
        return {name: weight.detach().half().numpy() for name, weight in kept.items()}


def _normalise(states: Tensor) -> Tensor:
    return states * (states.square().mean(dim=-1, keepdim=True) + EPSILON).rsqrt()


def train(network: Network, taught: Stream, corrupted: Callable[[], Stream], traits: int, steps: int) -> None:
    """Imitate the teacher and find errors, together. `corrupted` gives text with new errors each time."""
    matrices = [layer.weight for layer in network.layers]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, lr=0.01, weight_decay=0.03),
        torch.optim.AdamW(others, lr=0.005, betas=(0.9, 0.98), weight_decay=0.05, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 40, 1, 1.5 * (1 - step / steps))
        )
        for optimiser in optimisers
    ]
    batches = zip(_batches(lambda: taught, TEACHER_CROPS), _batches(corrupted, ERROR_CROPS), strict=False)
    recent = torch.zeros(3)
    for step, (imitation, errors) in zip(range(1, steps + 1), batches, strict=False):
        rows = torch.cat([imitation.rows, errors.rows])
        rows[..., 0] *= torch.rand(rows.shape[:2]) > CUE_DROPOUT
        with torch.autocast("cpu", torch.bfloat16):
            states = network(rows)
            predicted, scores = (
                network.teacher(states[:TEACHER_CROPS]),
                network.errors(states[TEACHER_CROPS:]),
            )
        misses = predicted.float() - imitation.targets
        state_loss = misses[..., :-traits].square().mean() + misses[..., -traits:].square().mean() / 2
        # Only an essay's mean counts for its traits.
        trait_loss = misses[..., -traits:].mean(dim=1).square().mean()
        error_loss = functional.cross_entropy(scores.float().flatten(0, 1), errors.targets.flatten())
        (state_loss + TRAIT_WEIGHT * trait_loss + ERROR_WEIGHT * error_loss).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        recent += torch.stack([state_loss, trait_loss, error_loss]).detach() / 250
        if step % 250 == 0:
            print("step {}: states {:.3f}, traits {:.3f}, errors {:.4f}".format(step, *recent), flush=True)
            recent.zero_()


def _batches(source: Callable[[], Stream], crops: int) -> Iterator[Stream]:
    while True:
        stream = source()
        starts = torch.arange(int(torch.randint(CROP, ())), len(stream.rows) - CROP, CROP)
        for chosen in starts[torch.randperm(len(starts))].split(crops)[:-1]:
            places = chosen[:, None] + torch.arange(CROP)
            yield Stream(stream.rows[places], stream.targets[places])
