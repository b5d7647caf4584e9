"""From essays to scores."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any, Unpack

import pandas as pd

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import check_groups
from aes.files.opening import as_essays
from aes.grading.fitted import BASE, FittedGrader, with_criteria
from aes.grading.model import Model
from aes.grading.scored import Explanation, Scored
from aes.languages import detect_language
from aes.languages.wording import Message
from aes.pipeline.jobs import AnalysisSettings
from aes.pipeline.options import RunOptions
from aes.pipeline.stream import stream
from aes.pipeline.table import to_table

ModelChoice = Model | str | os.PathLike[str] | None
BUILTIN = "builtin"
_GRADED_TOGETHER = 128


def score_essays(
    essays: Any,
    model: ModelChoice = None,
    *,
    explain: bool = False,
    **options: Unpack[RunOptions],
) -> Iterator[Scored]:
    """Score each essay by itself, in input order and in constant memory.

    Near-copies show only in a whole batch: `score` and `write_scores` flag them.

    Parameters
    ----------
    essays
        Paths, a DataFrame with a `text` column, a Series of texts, or `Essay`s.
    model : Model or path, optional
        By default each language has its built-in one.
    explain : bool
        Whether to add the reasons for each score.
    **options
        `workers`, `device`, `cluster` and `progress`.

    Examples
    --------
    >>> [scored] = score_essays("examples/essays/en-01.txt")
    >>> scored.status, scored.range[0] <= scored.score <= scored.range[1]
    ('scored', True)
    """
    own, given = open_model(model), as_essays(essays)

    def model_for(language: str) -> Model:
        return own or Model.builtin(language)

    @cache
    def settings_for(language: str) -> AnalysisSettings:
        chosen = model_for(language)
        return AnalysisSettings(
            chosen.miner,
            tuple(check_groups(chosen.groups)),
            chosen.adapt,
            chosen.tables,
            keep_letter_close=chosen.keeps_letter_close,
        )

    def scores() -> Iterator[Scored]:
        with closing(stream(given, settings_for, **options)) as pairs:
            while chunk := list(islice(pairs, _GRADED_TOGETHER)):
                yield from _score_chunk(chunk, model_for, explain)

    return scores()


def open_model(model: ModelChoice) -> Model | None:
    """None stands for each language's built-in model."""
    return None if model is None or model == BUILTIN else Model.open(model)


def model_for_essays(model: Model | str | os.PathLike[str], essays: Iterable[Essay]) -> Model:
    """The one model that a study needs. "builtin" is that of the language of most of the essays."""
    if own := open_model(model):
        return own
    languages = Counter(filter(None, (essay.language or detect_language(essay.text) for essay in essays)))
    if not languages:
        raise AesError(Message("scoring.no_builtin"))
    return Model.builtin(max(sorted(languages), key=languages.__getitem__))


def _score_chunk(
    pairs: list[tuple[Essay, Analysis]], model_for: Callable[[str], Model], explain: bool
) -> list[Scored]:
    results = [Scored(*pair) for pair in pairs]
    by_language: dict[str, list[int]] = {}
    for position, (_, analysis) in enumerate(pairs):
        if analysis.ok and analysis.language:
            by_language.setdefault(analysis.language, []).append(position)
    for language, positions in by_language.items():
        model = model_for(language)
        table = with_criteria(to_table((pairs[n] for n in positions), model.groups), model.grader.criteria)
        unscored = [replace(results[n], model=model) for n in positions]
        traits = {column: grader for column, grader in model.graders.items() if column != model.column}
        criteria = model.grader.criteria
        graded = {
            grader: _grade(unscored, table, grader, explain)
            for grader in dict.fromkeys([model.grader, *traits.values(), *criteria.values()])
        }
        for row, position in enumerate(positions):
            results[position] = replace(
                graded[model.grader][row],
                traits={name: graded[grader][row] for name, grader in traits.items()},
                criteria={name: graded[grader][row] for name, grader in criteria.items()},
            )
    return results


def _grade(unscored: list[Scored], table: pd.DataFrame, grader: FittedGrader, explain: bool) -> list[Scored]:
    raw, flags = grader.review(table)
    (grades, ranges), doubts = grader.grades_and_ranges(table, raw), grader.doubt(raw)
    explanations = _explanations(table, grader) if explain else None
    return [
        replace(
            scored,
            grader=grader,
            score=float(grades[row]),
            raw_score=float(raw[row]),
            range=(float(ranges[row, 0]), float(ranges[row, 1])),
            doubt=float(doubts[row]),
            flags=(*scored.essay.flags, *flags[row]),
            explanation=explanations[row] if explanations else None,
        )
        for row, scored in enumerate(unscored)
    ]


def _explanations(table: pd.DataFrame, grader: FittedGrader) -> list[Explanation]:
    parts, design, names = grader.explain(table), grader.design(table), grader.columns
    rows = (frame.to_numpy().tolist() for frame in (parts[BASE], parts[names], design[names]))
    amounts = grader.deductions(table)
    deductions = [
        {reason: amount for reason, amount in zip(amounts, row, strict=True) if amount < 0}
        for row in amounts.to_numpy().tolist()
    ]
    return [
        Explanation(
            base, dict(zip(names, shares, strict=True)), dict(zip(names, values, strict=True)), lowered
        )
        for base, shares, values, lowered in zip(*rows, deductions, strict=True)
    ]
