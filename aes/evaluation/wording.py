"""What the pages of an evaluation and of an ablation say alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

import pandas as pd

from aes.evaluation.prompts import prompt_name
from aes.languages import get_language
from aes.languages.wording import Message, say, translated, wording
from aes.pages import Block, Section, Table, Terms

_MOST_NAMES = 8
_MOST_REASONS = 10


def listed(names: Iterable[str], most: int = _MOST_NAMES) -> str:
    """The first few names with commas between them, and how many more there are."""
    given = list(names)
    first = _chained("studies.list", given[:most])
    return Message("common.and_more", names=first, count=len(given) - most) if len(given) > most else first


def sentences(parts: Sequence[str]) -> str:
    """The sentences as one paragraph."""
    return _chained("studies.sentences", parts)


def _chained(key: str, parts: Sequence[str]) -> str:
    return reduce(lambda first, second: Message(key, first=first, second=second), parts) if parts else ""


class Voice:
    """The wording of one study's page, in one language."""

    def __init__(self, topic: str, language: str) -> None:
        self.topic, self.language = topic, get_language(language).code

    def __call__(self, key: str, **values: object) -> str:
        return say(self.language, f"{self.topic}.{key}", **values)

    def shared(self, key: str, **values: object) -> str:
        """Wording that both studies use."""
        return say(self.language, f"studies.{key}", **values)

    def translated(self, message: str) -> str:
        """A message in this language."""
        return translated(message, self.language)

    def table(self, name: str, frame: pd.DataFrame, caption: str, **options: Any) -> Table:
        """A table with this topic's headings, and prompts by their names."""
        headings = wording(self.language, self.topic)["headings"] | options.pop("headings", {})
        formats = {"prompt": prompt_name} | options.pop("formats", {})
        return Table(name, frame, caption, headings, formats=formats, **options)

    def terms(self, *names: str) -> Terms:
        """What these terms mean."""
        known = wording(self.language, "studies")["terms"]
        return Terms(dict(known[name] for name in names))

    def source(self, name: str, column: str, tested: int, left_out: int) -> str:
        """The line that names the input."""
        return self.shared("source", source=name, column=column, tested=tested, left_out=left_out)

    def method(self, method: str, notes: Sequence[str], left_out: pd.DataFrame, *more: Block) -> Section:
        """How the figures were made, and from which essays."""
        blocks: list[Block] = [self.translated(sentences([method, *notes]))]
        for reason, count in Counter(left_out["reason"]).most_common(_MOST_REASONS):
            blocks.append(self.shared("left_out.count", count=count, reason=reason))
        if len(left_out):
            blocks.append(Table("left_out", left_out, self.shared("left_out.table"), most_rows=0))
        return Section(self.shared("method"), [*blocks, *more])
