"""An essay's marks as they are shown: a person's wherever she gave one, and the machine's beside it."""

from dataclasses import dataclass
from functools import lru_cache

from aes.features.catalogue import CRITERION_COLUMNS
from aes.grading.fitted import FittedGrader
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.scored import Override, Scored

_BORDER = 0.25
"""In steps. A raw score this far from its mark is nearer to the border than to the mark."""


@dataclass(frozen=True, slots=True)
class Mark:
    """The mark for the whole essay, a criterion or a trait."""

    name: str
    scale: Scale | None
    machine: float | None
    given: Override | None
    """A person's."""
    is_criterion: bool = False
    """Whether it is one of the built-in criteria, rather than a trait of the teacher's own."""
    typical: float | None = None
    """Among the essays that the grader learned from."""

    @property
    def score(self) -> float | None:
        """The one that stands."""
        return self.given.score if self.given else self.machine

    @property
    def text(self) -> str:
        """The one that stands, as it is written."""
        return (self.given and self.given.mark) or self.machine_text

    @property
    def machine_text(self) -> str:
        return "" if self.scale is None or self.machine is None else self.scale.format(self.machine)

    @property
    def out_of(self) -> str:
        """Full marks, if they are known and the mark is a number."""
        if self.scale is None or self.scale.labels or self.scale.full_marks is None or self.score is None:
            return ""
        return self.scale.format(self.scale.full_marks)

    def mean_text(self, mean: float) -> str:
        """A mean of such marks: to one decimal, or as the nearest grade."""
        if self.scale and self.scale.labels:
            return self.scale.format(min(self.scale.levels, key=lambda level: abs(level - mean)))
        return f"{mean:.1f}"

    def share(self, score: float) -> float:
        """How far along its bar a score lies, from 0 to 1."""
        if self.scale is None:
            return 0.0
        bottom = self.scale.minimum - self.scale.step if self.scale.labels else min(self.scale.minimum, 0)
        return min(max((score - bottom) / ((self.scale.full_marks or self.scale.maximum) - bottom), 0), 1)


def total_mark(scored: Scored) -> Mark:
    """The mark for the whole essay."""
    given = scored.override if scored.override and scored.override.mark else None
    name = scored.model.column if scored.model else "score"
    return Mark(name, scored.grader.scale if scored.grader else None, scored.score, given)


def trait_marks(scored: Scored) -> list[Mark]:
    """The model's traits and any that only a person marked. Failing those, the criteria that it weighs."""
    given = {name: own for name, own in scored.override.traits.items() if own.mark} if scored.override else {}
    marks = [_mark(scored, name, trait, given.get(name)) for name, trait in scored.traits.items()]
    hers_alone = [name for name in given if name not in scored.traits]
    marks += [Mark(name, None, None, given[name], name in CRITERION_COLUMNS) for name in hers_alone]
    return marks if scored.traits else marks + weighed_criteria(scored)


def weighed_criteria(scored: Scored) -> list[Mark]:
    """The built-in criteria behind the mark, but for those that are the model's traits too."""
    shown = {trait.grader for trait in scored.traits.values()}
    return [
        _mark(scored, name, own, None) for name, own in scored.criteria.items() if own.grader not in shown
    ]


def border(scored: Scored) -> tuple[str, str] | None:
    """The two marks that the essay lies between, if it is close to the line."""
    if scored.grader is None or scored.score is None or scored.raw_score is None:
        return None
    scale = scored.grader.scale
    beyond = min(max(scored.raw_score, scale.minimum), scale.maximum) - scored.score
    if abs(beyond) < _BORDER * scale.step:
        return None
    lower = scored.score if beyond > 0 else scored.score - scale.step
    return scale.format(lower), scale.format(lower + scale.step)


def is_no_exam_mark(model: Model | None) -> bool:
    """The built-in Chinese grader rates how essays are organised, which is easily taken for an exam mark."""
    return model is not None and model.language == "zh" and model.name == Model.builtin("zh").name


def typical_values(grader: FittedGrader) -> dict[str, float]:
    """The training median of every column that bears on a grader's score."""
    return {**(grader.prior.typical if grader.prior else {}), **grader.typical}


def _mark(scored: Scored, name: str, trait: Scored, given: Override | None) -> Mark:
    scale = trait.grader.scale if trait.grader else None
    if (
        scored.grader is None
        or name not in scored.criteria
        or scored.criteria[name].grader is not trait.grader
    ):
        return Mark(name, scale, trait.score, given)
    return Mark(name, scale, trait.score, given, True, _typical_marks(scored.grader).get(name))


@lru_cache(maxsize=8)
def _typical_marks(grader: FittedGrader) -> dict[str, float]:
    typical = typical_values(grader)
    return {
        name: float(criterion.grade(typical[CRITERION_COLUMNS[name]]))
        for name, criterion in grader.criteria.items()
        if CRITERION_COLUMNS[name] in typical
    }
