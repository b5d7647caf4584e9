"""What a grader's training essays were like. It holds no text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.features.signals import STYLE_SIGNALS

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_ON_A_TOPIC = 8
_MOST_TOPICS = 100
_LEAST_COHERENT_TOPIC = 0.35
"""Essays whose median closeness to the others is below this do not share a topic."""


@dataclass(frozen=True)
class Topic:
    """Where the sketches of the training essays on one prompt lie."""

    centre: list[float]
    usual_closeness: float
    """The median over its training essays, each left out of the centre in turn."""


@dataclass(frozen=True)
class TrainingProfile:
    """The marks, style and topics of the training essays, against which a new essay is flagged."""

    lowest_mark: float
    mark_spread: float
    ranges: dict[str, list[float]]
    """A low and a high percentile of each signal that is judged against the training essays."""
    topics: dict[str, Topic]
    """By `topic_key` of the prompt."""
    any_topic: bool
    """Whether the grader is meant for topics that it was not trained on."""

    @classmethod
    def fit(cls, table: pd.DataFrame, marks: ArrayLike, any_topic: bool = False) -> Self:
        """From a feature table and its marks as numbers."""
        numbers = np.asarray(marks, dtype=float)
        ranges = {name: np.percentile(table[name], [1, 99]).tolist() for name in STYLE_SIGNALS}
        for name in ("signal_order", "signal_narrative"):
            ranges[name] = np.percentile(table[name], [5, 95]).tolist()
        ranges["signal_no_paragraphs"] = np.percentile(table["signal_no_paragraphs"], [25, 75]).tolist()
        keys = table["prompt"].map(topic_key)
        topics = {}
        for key, count in keys.value_counts().head(_MOST_TOPICS).items():
            if count >= _FEWEST_ON_A_TOPIC and (topic := _topic(sketches(table[keys == key]))):
                topics[str(key)] = topic
        covered = keys.isin(topics).mean()
        return cls(
            float(numbers.min()), float(numbers.std()), ranges, topics, bool(any_topic or covered < 0.9)
        )

    @property
    def knows_narratives(self) -> bool:
        """Whether some training essays were narratives. Format 1 did not record it, so they may have been."""
        return "signal_narrative" not in self.ranges or self.ranges["signal_narrative"][1] > 0

    @property
    def knows_unbroken_text(self) -> bool:
        """Whether most training essays had no paragraph breaks."""
        return "signal_no_paragraphs" in self.ranges and self.ranges["signal_no_paragraphs"][0] > 0

    def with_names(self, prompts: Mapping[str, str]) -> Self:
        """Know prompts by their short names as well. `prompts` gives each name's wording."""
        keys = {topic_key(name): topic_key(wording) for name, wording in prompts.items()}
        named = {name: self.topics[key] for name, key in keys.items() if key in self.topics}
        return replace(self, topics=self.topics | named)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        return cls(**{**record, "topics": {key: Topic(**topic) for key, topic in record["topics"].items()}})


def topic_key(prompt: str) -> str:
    """The same for a prompt however it is spaced and punctuated."""
    return sha256("".join(filter(str.isalnum, prompt.casefold())).encode()).hexdigest()[:16]


def sketches(table: pd.DataFrame) -> NDArray[np.float64]:
    """Each essay's topic sketch, as a row."""
    return np.array(table["topic"].tolist(), dtype=float)


def _topic(members: NDArray[np.float64]) -> Topic | None:
    total = members.sum(axis=0)
    others = total - members
    closeness = (members * others).sum(axis=1) / np.maximum(np.linalg.norm(others, axis=1), 1e-9)
    usual = float(np.median(closeness))
    if usual < _LEAST_COHERENT_TOPIC:
        return None
    return Topic((total / np.linalg.norm(total)).round(3).tolist(), usual)
