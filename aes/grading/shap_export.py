"""Explanations as the shap library's `Explanation`, so that its plots work. That library is optional."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from aes.core.errors import AesError
from aes.grading.fitted import BASE, SCREENING
from aes.grading.scored import Scored
from aes.languages.wording import Message


def to_shap(scored: Scored | Iterable[Scored]) -> Any:
    """Convert the reasons for scores to a `shap.Explanation`.

    Parameters
    ----------
    scored : Scored or iterable of Scored
        From `score_essays(..., explain=True)`, all by one grader.

    Returns
    -------
    shap.Explanation
        With a row for each essay, or of the one essay. The base value and the values add up to the raw
        score; the last, `screening`, is what was taken off.

    Examples
    --------
    >>> import aes
    >>> [scored] = aes.score_essays(aes.read_essays("examples/essays/en-01.txt"), explain=True)
    >>> reasons = aes.to_shap(scored)
    >>> bool(abs(reasons.base_values + reasons.values.sum() - scored.raw_score) < 1e-6)
    True
    """
    if isinstance(scored, Scored):
        return to_shap([scored])[0]
    parts, values, graders = [], [], set()
    for essay in scored:
        if not (reasons := essay.explanation):
            raise AesError(Message("grader.not_explained", id=essay.essay.id))
        parts.append({**reasons.contributions, BASE: reasons.base, SCREENING: reasons.screening})
        values.append(dict(reasons.values))
        graders.add(essay.model and essay.model.hash)
    if len(graders) != 1:
        raise AesError(Message("grader.one_grader"))
    return shap_explanation(pd.DataFrame(parts), pd.DataFrame(values))


def shap_explanation(parts: pd.DataFrame, design: pd.DataFrame) -> Any:
    """From what a grader's `explain` and `design` give."""
    try:
        import shap
    except ImportError:
        raise AesError(Message("grader.needs_shap")) from None
    contributions = parts.drop(columns=BASE)
    return shap.Explanation(
        contributions.to_numpy(),
        base_values=parts[BASE].to_numpy(),
        data=design.reindex(columns=contributions.columns, fill_value=np.nan).to_numpy(),
        feature_names=list(contributions.columns),
    )
