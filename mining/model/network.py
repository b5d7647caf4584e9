"""The network, defined once: an encoder for tokens, a tagger for units, a linker for components."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from aes.mining.model.config import MinerConfig
from aes.mining.model.echoes import TOKEN_ECHOES
from aes.mining.model.encoder import Encoder
from aes.mining.model.inputs import LAYOUT_SIZE
from aes.mining.model.pairs import GEOMETRY_SIZE, score_columns
from aes.mining.model.span_types import feature_count

_SIMILARITIES = 7


class Context(nn.Module):
    """A bidirectional LSTM with a residual connection."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor | None) -> Tensor:
        seen = self.dropout(states)
        if lengths is None:
            read = self.lstm(seen)[0]
        elif seen.is_cuda:
            packed = pack_padded_sequence(seen, lengths, batch_first=True, enforce_sorted=False)
            read = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        else:  # on a processor, the gradient of packed essays takes time quadratic in their length
            essays = [self.lstm(essay[:length])[0] for essay, length in zip(seen, lengths, strict=True)]
            read = pad_sequence(essays, batch_first=True)
        return self.norm(states + 2 * read)


class Tagger(nn.Module):
    def __init__(self, token_size: int, width: int, types: int, dropout: float) -> None:
        super().__init__()
        self.types = types
        self.dropout = nn.Dropout(dropout)
        self.echoes = nn.Linear(TOKEN_ECHOES, token_size)
        self.words = nn.Sequential(self.dropout, nn.Linear(3 * token_size, width), nn.LayerNorm(width))
        self.layout = nn.Linear(LAYOUT_SIZE + 2 * _SIMILARITIES, width)
        self.first = Context(width, dropout)
        self.thesis = nn.Linear(width, 1)
        self.towards_thesis = nn.Linear(2 * width + 3, width)
        self.second = Context(width, dropout)
        self.heads = nn.Linear(width, types + types * (types + 1) + 1)

    def forward(
        self,
        features: Tensor,
        meanings: Tensor,
        echoes: Tensor,
        bounds: Tensor,
        pooled: Tensor,
        anchors: Tensor,
        layout: Tensor,
        lengths: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """Returns the fields of `Tags`. The first three inputs have a row for every token of the batch.

        A token's meaning is its static vector and the base's state. Their means over a unit are its two topic
        vectors, whose similarities show repetition and changes of subject. All of it is linear in length.
        """
        present = (bounds[..., 1:] > bounds[..., :1]).float()
        features = functional.gelu(features + self.echoes(echoes))
        words = [
            _mean(features, bounds),
            _rows(features, pooled).amax(dim=2),
            _rows(features, bounds[..., 0]),
        ]
        topics = _unit(_mean(meanings, bounds).reshape(bounds.shape[0], bounds.shape[1], 2, -1))
        states = self.words(torch.cat(words, dim=-1))
        states = states + self.layout(torch.cat([layout, _similarities(topics, anchors)], dim=-1))
        states = self.first(states, lengths)

        # Units compete to be the thesis, and each then sees how it relates to the likely winner.
        thesis = self.thesis(self.dropout(states)) + (present - 1) * 1e4
        chance = thesis.softmax(dim=1)
        summary = (chance * states).sum(dim=1, keepdim=True)
        closeness = (topics * (chance[..., None] * topics).sum(dim=1, keepdim=True)).sum(dim=-1)
        towards = torch.cat([states * summary, summary.expand_as(states), chance, closeness], dim=-1)
        states = self.second(states + self.towards_thesis(self.dropout(towards)), lengths)

        scores = self.heads(self.dropout(states))
        kinds, steps, flow = scores.split([self.types, self.types * (self.types + 1), 1], dim=-1)
        steps = steps.reshape(steps.shape[0], steps.shape[1], self.types, self.types + 1)
        # Starting a run of a type, or carrying one on, is likelier the more the unit looks like that type.
        alike = torch.cat([kinds[:, :, None].expand(-1, -1, self.types, -1), kinds[..., None]], dim=-1)
        return kinds, steps + alike, flow[..., 0], thesis[..., 0], states, topics


class Linker(nn.Module):
    def __init__(self, width: int, types: int, outputs: int, dropout: float) -> None:
        super().__init__()
        half = width // 2
        self.dropout = nn.Dropout(dropout)
        self.content = nn.Linear(3 * width, width)
        self.kind = nn.Embedding(types, width)
        self.context = Context(width, dropout)
        self.source = nn.Linear(width, 2 * half)
        self.target = nn.Linear(width, 2 * half)
        self.geometry = nn.Linear(GEOMETRY_SIZE, half, bias=False)
        self.similarity = nn.Linear(2, half)
        self.output = nn.Sequential(
            nn.GELU(), self.dropout, nn.Linear(half, half), nn.GELU(), nn.Linear(half, outputs)
        )
        nn.init.normal_(self.kind.weight, std=0.3)
        nn.init.normal_(self.geometry.weight, std=0.3)

    def forward(
        self,
        states: Tensor,
        topics: Tensor,
        bounds: Tensor,
        kinds: Tensor,
        candidates: Tensor,
        geometry: Tensor,
        lengths: Tensor | None = None,
    ) -> Tensor:
        """Scores for each component and candidate, in the columns that `links.score_columns` names."""
        essay = torch.arange(bounds.shape[0], device=bounds.device)[:, None, None]
        bounds = bounds + essay * states.shape[1]
        states, topics = states.flatten(0, 1), topics.flatten(0, 1).flatten(1)
        parts = [
            _mean(states, bounds),
            _rows(states, bounds[..., 0]),
            _rows(states, (bounds[..., 1] - 1).clamp(min=0)),
        ]
        content = self.content(self.dropout(torch.cat(parts, dim=-1)))
        components = self.dropout(self.context(content + self.kind(kinds), lengths))
        topics = _unit(_mean(topics, bounds).reshape(bounds.shape[0], bounds.shape[1], 2, -1))

        source, source_gate = self.source(components)[:, :, None].chunk(2, dim=-1)
        candidates = candidates + essay * bounds.shape[1]
        target, target_gate = _rows(self.target(components).flatten(0, 1), candidates).chunk(2, dim=-1)
        similarity = self.similarity(3 * (topics[:, :, None] * topics.flatten(0, 1)[candidates]).sum(dim=-1))
        distances = (
            (geometry[..., None] == torch.arange(GEOMETRY_SIZE, device=geometry.device)).float().sum(dim=3)
        )
        return self.output(
            source + target + source_gate * target_gate + similarity + self.geometry(distances)
        )


class Network(nn.Module):
    def __init__(self, config: MinerConfig, dropout: float = 0.0, lora_dropout: float = 0.0) -> None:
        super().__init__()
        width, types = config.architecture.width, len(config.labels.components)
        self.encoder = Encoder(config.architecture, lora_dropout)
        self.tagger = Tagger(self.encoder.size, width, types, dropout)
        self.linker = Linker(width, types, score_columns(config.labels)[-1].stop, dropout)
        if config.finds_clauses:
            meaning_size = (self.encoder.static_size + self.encoder.base.config.hidden_size) // 2
            self.span_types = nn.Parameter(torch.zeros(feature_count(meaning_size) + 1, types))

    def learned(self) -> dict[str, nn.Parameter]:
        """The adapters and heads: all that a miner stores."""
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}


def _unit(vectors: Tensor) -> Tensor:
    return vectors * torch.rsqrt((vectors * vectors).sum(dim=-1, keepdim=True) + 1e-8)


def _mean(rows: Tensor, bounds: Tensor) -> Tensor:
    """The mean of the rows between each pair of bounds, by differences of a running sum."""
    # Along the last axis, where a GPU sums in parallel.
    sums = torch.cat([torch.zeros_like(rows[:1]), rows]).t().cumsum(dim=1).t()
    totals = _rows(sums, bounds[..., 1]) - _rows(sums, bounds[..., 0])
    return totals / (bounds[..., 1:] - bounds[..., :1]).clamp(min=1)


def _rows(table: Tensor, numbers: Tensor) -> Tensor:
    """`table[numbers]`, with a much cheaper gradient."""
    return table.index_select(0, numbers.flatten()).reshape(*numbers.shape, table.shape[1])


def _similarities(topics: Tensor, anchors: Tensor) -> Tensor:
    """How like each unit is to its neighbours, to what precedes and follows it, and to the essay's ends."""
    nothing = torch.zeros_like(topics[:, :1])
    earlier = topics.cumsum(dim=1) - topics
    whole = topics.sum(dim=1, keepdim=True)
    previous, following = torch.cat([nothing, topics[:, :-1]], 1), torch.cat([topics[:, 1:], nothing], 1)
    # The constant keeps rounding noise small where nothing precedes or follows.
    sums = [
        part * torch.rsqrt((part * part).sum(-1, True) + 0.1) for part in (earlier, whole - earlier - topics)
    ]
    near = [(topics * other).sum(dim=-1) for other in (previous, following, *sums, _unit(whole))]

    essay = torch.arange(anchors.shape[0], device=anchors.device)[:, None]
    alike = torch.einsum("buth,bath->buta", topics, topics[essay, anchors])
    other = (
        torch.arange(topics.shape[1], device=anchors.device)[None, :, None, None] != anchors[:, None, None]
    )
    alike = alike * other
    return 3 * torch.cat([*near, alike[..., :5].amax(dim=-1), alike[..., 5:].amax(dim=-1)], dim=-1)
