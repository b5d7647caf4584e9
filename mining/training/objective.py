"""The loss of a batch of variants."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aes.mining.backends.torch_backend import TorchBackend, stack
from aes.mining.model.inputs import InputBuilder, Integers
from aes.mining.model.pairs import score_columns
from aes.mining.training.examples import IGNORED, AugmentedExample, link_targets
from aes.mining.training.frozen import FrozenStates
from aes.mining.training.settings import Settings


class Objective(nn.Module):
    """Its only weights are the auxiliary head, which is dropped after training."""

    def __init__(
        self,
        backend: TorchBackend,
        input_builder: InputBuilder,
        settings: Settings,
        auxiliary_types: int,
    ) -> None:
        super().__init__()
        self.backend, self.input_builder, self.settings = backend, input_builder, settings
        self.labels = input_builder.config.labels
        is_constant = not (input_builder.config.architecture.rank or settings.token_dropout)
        self.frozen = FrozenStates(backend, input_builder.config.architecture.window) if is_constant else None
        self.auxiliary = nn.Linear(input_builder.config.architecture.width, 2 * auxiliary_types).to(
            backend.device
        )

    def forward(self, variants: Sequence[AugmentedExample], random: np.random.Generator) -> Tensor:
        batch = [variant.inputs for variant in variants]
        kinds, steps, flow, thesis, states, topics = self.backend.tag_batch(
            batch, self.settings.token_dropout, self.frozen.of(batch) if self.frozen else None
        )
        columns = zip(*map(self._unit_targets, variants), strict=True)
        kind, previous, step, auxiliary_kind, is_thesis = (self._padded(column) for column in columns)
        # Sums are divided by the batch's units, so that a kind of variant counts as much as there is of it.
        units = sum(len(inputs.bounds) for inputs in batch)
        chosen = previous.clamp(min=0)[..., None, None].expand(-1, -1, 1, steps.shape[-1])
        loss = (_entropy(kinds, kind) + _entropy(steps.gather(2, chosen)[:, :, 0], step)).sum()
        loss = loss + _entropy(self.auxiliary(states), auxiliary_kind).sum()
        loss = loss + _binary_entropy(flow, self._padded([variant.flow for variant in variants])).sum()
        loss = loss - (thesis.log_softmax(dim=1) * _shares(is_thesis == 1)).sum()
        return loss / units + self._link_loss(variants, states, topics, random)

    def _unit_targets(self, variant: AugmentedExample) -> Integers:
        """Rows: type, previous type, step, auxiliary tag, whether it is the thesis."""
        targets = np.full((5, len(variant.flow)), IGNORED)
        example, types = variant.example, self.labels.components
        if example and example.is_auxiliary:
            targets[3] = 2 * example.kinds + example.starts
        elif example:
            targets[0], targets[1, 1:] = example.kinds, example.kinds[:-1]
            targets[2, 1:] = np.where(example.starts, example.kinds, len(types))[1:]
            targets[4] = np.array(types)[example.kinds] == self.labels.thesis
        return targets

    def _link_loss(
        self,
        variants: Sequence[AugmentedExample],
        states: Tensor,
        topics: Tensor,
        random: np.random.Generator,
    ) -> Tensor | float:
        targets = {
            number: link_targets(
                variant.example, variant.inputs, self.input_builder, self.settings.negatives, random
            )
            for number, variant in enumerate(variants)
            if variant.example
            and not variant.example.is_auxiliary
            and variant.example.runs
            and self.labels.vertical
        }
        if not targets:
            return 0.0
        essays = self.backend.tensor(np.array(list(targets)))
        scores = self.backend.link_batch(states[essays], topics[essays], [t.pairs for t in targets.values()])
        shown, parent_slot, vertical, ways, peer_slot, horizontal = (
            self._padded([getattr(target, name) for target in targets.values()])
            for name in ("shown", "parent_slot", "vertical", "ways", "peer_slot", "horizontal")
        )

        def at(slots: Tensor) -> Tensor:
            return scores.gather(2, slots.clamp(min=0)[..., None, None].expand(-1, -1, 1, scores.shape[-1]))[
                :, :, 0
            ]

        vertical_columns, way_columns, horizontal_columns = score_columns(self.labels)
        parent = at(parent_slot)
        loss = (
            _entropy(scores[..., 0].masked_fill(shown != 1, -1e4), parent_slot).sum()
            + _entropy(parent[..., vertical_columns], vertical).sum()
            + _binary_entropy(parent[..., way_columns], ways).sum()
            + _entropy(at(peer_slot)[..., horizontal_columns], horizontal).sum()
        )
        components = sum(len(target.parent_slot) for target in targets.values())
        return loss / components * len(targets) / len(variants) / 2

    def _padded(self, arrays: Sequence[Integers]) -> Tensor:
        return self.backend.tensor(stack(arrays, IGNORED))


def _entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(scores.transpose(1, 2), targets, ignore_index=IGNORED, reduction="none")


def _binary_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(scores, (targets == 1).float(), reduction="none")
    return torch.where(targets == IGNORED, 0.0, losses)


def _shares(marks: Tensor) -> Tensor:
    return marks / marks.sum(dim=1, keepdim=True).clamp(min=1)
