"""What a run did, in a few lines for a person."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from aes.core.analysis import FAULTS, Analysis
from aes.core.essay import Essay
from aes.languages.wording import DEFAULT_LANGUAGE, Message, say, translated

if TYPE_CHECKING:
    from aes.grading.model import Model
    from aes.scoring.gradebook import Filled

_MOST_NAMED = 10


@dataclass
class Summary:
    """Counts of what became of a batch's essays. As a string it is in English."""

    verb: str
    """What was done to the essays: "scored", "mined" or "measured"."""
    statuses: Counter[str] = field(default_factory=Counter)
    """Of their analyses."""
    problems: list[str] = field(default_factory=list)
    """The first few essays that were not "ok", each with its reason."""
    flagged: int = 0
    flags: Counter[str] = field(default_factory=Counter)
    models: dict[str, "Model"] = field(default_factory=dict)
    """Those that were used, by language."""
    notes: Counter[str] = field(default_factory=Counter)
    """Remarks, each with the number of essays that it holds for."""
    filled: "Filled | None" = None
    """What went into a gradebook."""

    def count(self, essay: Essay, analysis: Analysis) -> None:
        self.statuses[analysis.status] += 1
        if not analysis.ok and len(self.problems) < _MOST_NAMED:
            self.problems.append(Message("summary.problem", id=essay.id, reason=analysis.reason))

    @property
    def exit_status(self) -> int:
        """1 if an essay could not be read or analysed. Blank text or another language is no fault."""
        return int(any(self.statuses[status] for status in FAULTS))

    def describe(self, language: str = DEFAULT_LANGUAGE) -> str:
        """The counts, the first few essays that were left out, and the graders that were used."""
        return "\n".join(translated(line, language) for line in self._lines(language))

    def __str__(self) -> str:
        return self.describe()

    def _lines(self, language: str) -> Iterator[str]:
        total, done = self.statuses.total(), self.statuses["ok"]
        yield Message(f"summary.{self.verb}.{'one' if total == 1 else 'several'}", done=done, total=total)
        if done < total:
            counts = (
                say(language, "summary.status", status=Message(f"summary.statuses.{status}"), count=count)
                for status, count in self.statuses.most_common()
                if status != "ok"
            )
            yield Message(f"summary.{self.verb}.rest", statuses=say(language, "summary.comma").join(counts))
            yield from self.problems
            if more := total - done - len(self.problems):
                yield Message("summary.more", count=more)
        if self.flagged:
            yield Message("summary.flagged", count=self.flagged)
            for flag, count in self.flags.most_common():
                yield Message("summary.flag", meaning=Message(f"flags.{flag}"), flag=flag, count=count)
        yield from (Message("summary.note", note=note, count=n) for note, n in self.notes.items() if n)
        yield from (model.describe() for model in self.models.values())
        yield from self.filled.lines() if self.filled else ()
