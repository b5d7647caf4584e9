"""An essay as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from aes.core.argument import Argument


@dataclass(frozen=True)
class Essay:
    id: str
    text: str
    language: str | None = None
    """None: detect it."""
    title: str = ""
    prompt: str = ""
    """The task, by its wording or just its name. Essays with the same value answer the same task."""
    source: str = ""
    """The file, and the row of a table, for messages."""
    problem: str = ""
    """Why it could not be read, and what to do. Such an essay gets a row but no score."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The other cells of its row and of its row in the marks sheet: marks, split, demographics."""
    argument: Argument | None = None
    """Its argument, where the input gave one. It is then used instead of the miner's."""
