"""An essay as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from aes.core.argument import Argument, Span


@dataclass(frozen=True)
class Essay:
    """One student's text, with what came with it. `read_essays` makes them from files and tables.

    Parameters
    ----------
    id, text : str
        The id is unique within a batch. The other fields are optional, and are described below.

    Examples
    --------
    >>> essay = Essay("007", "Schools should start later.", columns={"name": "Ann Lee", "score": "4"})
    >>> essay.name, essay.columns["score"]
    ('Ann Lee', '4')
    """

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
    flags: tuple[str, ...] = ()
    """What its reader noticed and a person should check, such as "hidden_text"."""
    drafts: tuple[str, ...] = ()
    """The texts of the student's earlier submissions, oldest first. They are not scored."""
    restored: tuple[Span, ...] = ()
    """Stretches of the text that a person has vouched for. No sentence that starts in one is set aside."""

    @property
    def name(self) -> str:
        """The student's, if the input gave it."""
        return self.columns.get("name", "")

    @property
    def class_name(self) -> str:
        return self.columns.get("class", "")
