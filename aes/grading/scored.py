"""An essay with its score."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from aes.core.analysis import Analysis
from aes.core.essay import Essay
from aes.grading.fitted import FittedGrader
from aes.grading.model import Model

_DECIMALS = 6


@dataclass(frozen=True)
class Override:
    """What a person decided about an essay."""

    mark: str | None
    """As it is written: "4.5", "B" or "absent". None if the person gave no total."""
    score: float | None
    """The mark as a number, which may lie between or below the scale's levels. None for "absent"."""
    note: str = ""
    traits: Mapping[str, "Override"] = field(default_factory=dict, hash=False, repr=False)
    """The person's marks for single criteria, by the names that `Scored.traits` uses."""


@dataclass(frozen=True)
class Explanation:
    """The base, the contributions and `screening` add up to the raw score."""

    base: float
    contributions: Mapping[str, float]
    """The SHAP value of each criterion, as `criterion_NAME`, and of each single feature."""
    values: Mapping[str, float]
    deductions: Mapping[str, float] = field(default_factory=dict)
    """Negative amounts, for those of "padding", "repeats", "disorder" and "shortness" that apply."""

    @property
    def screening(self) -> float:
        """The sum of the deductions."""
        return sum(self.deductions.values(), 0.0)


@dataclass(frozen=True, eq=False)
class Scored:
    """An essay with its score, as `score_essays` gives it.

    Scores are numbers on `grader.scale`, whose `format` writes them as marks. All are None without one.

    Parameters
    ----------
    essay : Essay
    analysis : Analysis
        The other fields are optional, and are described below.

    Examples
    --------
    >>> import aes
    >>> [scored] = aes.score_essays([Essay("1", "")])
    >>> scored.status, scored.mark
    ('blank', None)
    """

    essay: Essay
    analysis: Analysis
    model: Model | None = None
    grader: FittedGrader | None = None
    """Of the model's first score column."""
    score: float | None = None
    """The machine's, whatever `override` says."""
    raw_score: float | None = None
    range: tuple[float, float] | None = None
    """The person's mark lies in it for about 80% of essays."""
    doubt: float | None = None
    """The higher, the more the essay needs a person's eye."""
    flags: tuple[str, ...] = ()
    explanation: Explanation | None = None
    traits: Mapping[str, "Scored"] = field(default_factory=dict)
    """The same essay by each of the model's other score columns."""
    override: Override | None = None
    criteria: Mapping[str, "Scored"] = field(default_factory=dict)
    """The same essay by each criterion that the grader weighs. A built-in model has them as traits too."""

    @property
    def status(self) -> str:
        """Either "scored" or why not; `analysis.reason` says more."""
        return "scored" if self.analysis.ok else self.analysis.status

    @property
    def mark(self) -> str | None:
        """The machine's score as people write it."""
        return None if self.grader is None or self.score is None else self.grader.scale.format(self.score)

    @property
    def final_mark(self) -> str | float | None:
        """A person's mark where there is one, and otherwise the machine's. A number stays a number."""
        return _overridden(self._cell(self.score), self.override)

    def row(self, with_overrides: bool = False) -> dict[str, Any]:
        """Its row in a table of scores. `score` and `score_TRAIT` are a person's, where she gave any."""
        low, high = self.range or (None, None)
        shows_both = with_overrides or self.override is not None
        row = {
            "id": self.essay.id,
            "score": self.final_mark,
            "raw_score": _rounded(self.raw_score),
            "status": self.status,
            "flags": " ".join(self.flags),
        }
        row |= {name: self.essay.columns[name] for name in ("name", "class") if name in self.essay.columns}
        if shows_both:
            row["machine_score"] = self._cell(self.score)
            row["note"] = self.override.note if self.override else ""
        row |= {
            "likely_low": self._cell(low),
            "likely_high": self._cell(high),
            "doubt": _rounded(self.doubt),
            "reason": self.analysis.reason,
            "near_copy_of": "",
            "language": self.analysis.language,
            "criterion": self.model.column if self.model else None,
            "scale": str(self.grader.scale) if self.grader else None,
            "grader": self.model.name if self.model else None,
            "grader_hash": self.model.hash if self.model else None,
        }
        given = self.override.traits if self.override else {}
        for name in dict.fromkeys([*self.traits, *given]):
            trait = self.traits.get(name) or Scored(self.essay, self.analysis)
            machines = trait._cell(trait.score)
            row[f"score_{name}"] = _overridden(machines, given.get(name))
            row[f"raw_score_{name}"] = _rounded(trait.raw_score)
            if shows_both:
                row[f"machine_score_{name}"] = machines
        return row

    def _cell(self, number: float | None) -> str | float | None:
        return (
            None
            if number is None or self.grader is None
            else _as_cell(self.grader.scale.format(number), number)
        )


def _overridden(machines: str | float | None, override: Override | None) -> str | float | None:
    if override is None or override.mark is None:
        return machines
    return override.mark if override.score is None else _as_cell(override.mark, override.score)


def _as_cell(mark: str | None, number: float) -> str | float | None:
    """A mark that is a number stays one, so that a spreadsheet can sort and average it."""
    if mark != f"{number:.10g}":
        return mark
    return int(number) if number.is_integer() else number


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, _DECIMALS)
