"""Two scorers that read no argument, for the reports to stand on: length alone, and counts with TF-IDF."""

import re
from collections.abc import Sequence

import numpy as np
from lightgbm import LGBMRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from aes import Essay, Scale
from aes.core.arrays import Floats

_FOLDS = KFold(5, shuffle=True, random_state=0)


def by_length(train: Sequence[Essay], marks: Floats, test: Sequence[Essay], scale: Scale) -> Floats:
    """The square root of the number of characters."""
    known, new = (np.sqrt([len(_squeezed(essay)) for essay in essays]) for essays in (train, test))
    return _as_marks(new, known, marks, scale)


def by_counts(train: Sequence[Essay], marks: Floats, test: Sequence[Essay], scale: Scale) -> Floats:
    """LightGBM over surface counts and an out-of-fold ridge score of words or characters and their pairs."""
    known, new = (list(map(_squeezed, essays)) for essays in (train, test))
    units = r"\S" if train[0].language == "zh" else r"\w+|[^\w\s]"
    vectoriser = TfidfVectorizer(token_pattern=units, ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    bags = vectoriser.fit_transform(known)
    inputs = np.column_stack([list(map(_counts, known)), cross_val_predict(Ridge(), bags, marks, cv=_FOLDS)])
    wording = Ridge().fit(bags, marks).predict(vectoriser.transform(new))
    trees = LGBMRegressor(
        n_estimators=300,
        learning_rate=0.02,
        num_leaves=8,
        colsample_bytree=0.5,
        min_child_samples=min(20, len(marks) // 10),
        n_jobs=1,
        verbose=-1,
    )
    held_out = cross_val_predict(trees, inputs, marks, cv=_FOLDS)
    raw = trees.fit(inputs, marks).predict(np.column_stack([list(map(_counts, new)), wording]))
    return _as_marks(raw, held_out, marks, scale)


def _squeezed(essay: Essay) -> str:
    return re.sub(r"[ \xa0]{4,}", "   ", essay.text.strip())


def _counts(text: str) -> list[float]:
    words = re.findall(r"[a-z']+|[\u4e00-\u9fff]", text.lower())
    counts = [len(text), len(set(words)), len(set(words)) / max(len(words), 1) ** 0.5]
    counts += [sum(len(word) > 6 for word in words), *map(text.count, ',?!"，；“')]
    for pieces in (words, re.split(r"[.!?。！？]+", text), re.split(r"\n+| {3,}", text)):
        sizes = [len(piece) for piece in pieces if piece.strip()] or [0]
        counts += [len(sizes), np.mean(sizes), np.std(sizes), max(sizes), sizes[0], sizes[-1]]
    return counts


def _as_marks(raw: Floats, known: Floats, marks: Floats, scale: Scale) -> Floats:
    """Given the mean and spread of the training marks, and rounded to the scale."""
    stretched = (raw - known.mean()) / known.std() * marks.std() + marks.mean()
    return scale.levels[np.abs(stretched[:, None] - scale.levels).argmin(axis=1)]
