"""An essay that has been found in an input, and whose text is read only when it is asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from aes.core.argument import Argument, Span
from aes.core.essay import Essay
from aes.files.columns import column_key


class Content(NamedTuple):
    """What a reader found. The fields are those of `Essay`."""

    text: str
    argument: Argument | None = None
    flags: tuple[str, ...] = ()
    drafts: tuple[str, ...] = ()
    restored: tuple[Span, ...] = ()


@dataclass(frozen=True)
class ListedEssay:
    id: str
    source: str
    read: Callable[[], Content] = lambda: Content("")
    """Raises AesError if the essay is unreadable."""
    cells: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""
    """What is known to be wrong without reading it. Its cells are then not to be trusted."""
    repeats: str = ""
    """The id as it was given, if an earlier essay has it."""
    is_total: bool = False
    """Whether it is no essay, but a row that sums up the rows above."""

    @classmethod
    def of(cls, essay: Essay) -> "ListedEssay":
        own = {"prompt": essay.prompt, "title": essay.title, "language": essay.language}
        cells = {column_key(name): cell for name, cell in essay.columns.items()}
        cells |= {name: cell for name, cell in own.items() if cell}
        content = Content(essay.text, essay.argument, essay.flags, essay.drafts, essay.restored)
        return cls(essay.id, essay.source, lambda: content, cells, essay.problem)
