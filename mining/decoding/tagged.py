"""One essay after the encoder and tagger have read it. Components and relations are decoded from here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aes.core.argument import Argument, Component, Relation, Span
from aes.mining.backends.protocol import Backend
from aes.mining.decoding.links import decode_links
from aes.mining.decoding.segments import Lattice, log_softmax
from aes.mining.model.config import MinerConfig
from aes.mining.model.inputs import Floats, Inputs, Integers, Tags
from aes.mining.model.pairs import Pairs, Run, find_pairs
from aes.mining.model.span_types import span_features


@dataclass(frozen=True)
class TaggedEssay:
    config: MinerConfig
    backend: Backend
    sentences: tuple[Span, ...]
    inputs: Inputs
    tags: Tags

    def argument(self) -> Argument:
        runs = self.runs()
        spans = self.inputs.spans.tolist()
        components = (self._component(spans[run.start][0], spans[run.end - 1][1], run) for run in runs)
        return Argument(self.sentences, tuple(components), self._relations(runs))

    def runs(self) -> list[Run]:
        return self._retyped(self._lattice().best_runs(len(self.inputs.spans) / len(self.sentences)))

    def classify(self, spans: Sequence[Span]) -> tuple[Component, ...]:
        """Type given spans, which are in the order of the text."""
        lattice = self._lattice()
        runs = self._retyped([lattice.typed(*units_of(span, self.inputs.spans)) for span in spans])
        return tuple(self._component(*span, run) for span, run in zip(spans, runs, strict=True))

    def link(self, components: Sequence[Component]) -> tuple[Relation, ...]:
        """Relate given components."""
        names, spans = self.config.labels.components, self.inputs.spans
        return self._relations(
            [Run(*units_of((c.start, c.end), spans), names.index(c.type)) for c in components]
        )

    def score_pairs(self, runs: Sequence[Run]) -> tuple[Floats, Pairs]:
        pairs = find_pairs(runs, self.inputs.paragraphs, self.config)
        return self.backend.link(self.tags, pairs), pairs

    def _retyped(self, runs: list[Run]) -> list[Run]:
        if not (runs and self.config.finds_clauses):
            return runs
        weights = self.backend.span_types()
        scores = span_features(runs, self.inputs, self.tags) @ weights[:-1] + weights[-1]
        chances = np.exp(log_softmax(scores + self.config.decoding.offsets_of(self.config.labels.components)))
        return [
            Run(run.start, run.end, int(own.argmax()), float(own.max()))
            for run, own in zip(runs, chances, strict=True)
        ]

    def _relations(self, runs: Sequence[Run]) -> tuple[Relation, ...]:
        if len(runs) < 2 or not self.config.labels.vertical:
            return ()
        return decode_links(*self.score_pairs(runs), self.config)

    def _lattice(self) -> Lattice:
        tags, config = self.tags, self.config
        return Lattice(tags.kinds, tags.steps, self.inputs.paragraphs, config.labels, config.decoding)

    def _component(self, start: int, end: int, run: Run) -> Component:
        return Component(start, end, self.config.labels.components[run.kind], round(run.confidence, 3))


def units_of(span: Span, units: Integers) -> tuple[int, int]:
    """The run of units that a span of text touches; the nearest unit if it touches none."""
    start = min(int(np.searchsorted(units[:, 1], span[0], side="right")), len(units) - 1)
    return start, max(int(np.searchsorted(units[:, 0], span[1])), start + 1)
