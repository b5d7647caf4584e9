"""What a run did, in a few lines for a person."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from aes.core.analysis import FAULTS, Analysis
from aes.core.essay import Essay

if TYPE_CHECKING:
    from aes.grading.model import Model

_MOST_NAMED = 10


@dataclass
class Summary:
    verb: str
    """What was done to the essays."""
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

    def count(self, essay: Essay, analysis: Analysis) -> None:
        self.statuses[analysis.status] += 1
        if not analysis.ok and len(self.problems) < _MOST_NAMED:
            self.problems.append(f"{essay.id}: {analysis.reason}")

    @property
    def exit_status(self) -> int:
        """1 if an essay could not be read or analysed. A blank or foreign one is no fault."""
        return int(any(self.statuses[status] for status in FAULTS))

    def __str__(self) -> str:
        total, done = self.statuses.total(), self.statuses["ok"]
        lines = [f"{self.verb.capitalize()} {done:,} of {total:,} {'essay' if total == 1 else 'essays'}."]
        if done < total:
            lines.append(f"Not {self.verb}: {_counts(self.statuses - Counter(ok=done))}.")
            lines += [f"  {problem}" for problem in self.problems]
            if more := total - done - len(self.problems):
                lines.append(f"  …and {more:,} more.")
        if self.flagged:
            lines.append(f"Flagged for a person to check: {self.flagged:,} ({_counts(self.flags)}).")
        lines += [f"{note}: {essays:,}." for note, essays in self.notes.items() if essays]
        return "\n".join([*lines, *(model.describe() for model in self.models.values())])


def _counts(counter: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counter.most_common())
