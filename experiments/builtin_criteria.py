"""The built-in criteria: which features each may read, and the marks that it learns from.

Each is a weighted sum of a few features, on a scale from 1 to 5. They read different features on purpose:
people's marks for one trait follow all the others, and graders that saw everything would all be alike.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import corpora
import numpy as np
from train_quality import rated_essays

import aes
from aes.grading.fitted import FittedGrader
from aes.grading.limits import Limit
from aes.stats.summaries import mean

SCALE = aes.Scale.from_text("1-5:0.5")
FEATURES = {
    "position": [
        *("thesis_quality", "ending_quality", "claim_quality", "thesis_confidence", "restatement_closeness"),
        *("relation_positive", "crisp_topic_sentences"),
    ],
    "evidence": ["evidence_quality", "effective_word_share", "ineffective_word_share"],
    "development": [
        "working_words",
        "working_vocabulary",
        "developed_claims",
        "working_evidence_words",
        "claims_with_effective_evidence",
        "weakest_claim_support",
    ],
    "organisation": [
        *("cohesion_level", "thesis_confidence", "has_closing_signal", "signposted_paragraphs"),
        *("paragraph_share_led_by_claim", "claims_opening_paragraphs", "claims_with_evidence"),
        *("developed_claim_share", "one_sentence_paragraph_share", "body_imbalance", "twin_openings"),
        *("crisp_topic_sentences", "full_paragraphs", "paragraphs_with_claim_and_premise"),
        *("paragraphs_with_evidence", "restatement_position"),
    ],
    "vocabulary": ["vocabulary_level", "vocabulary_rarity", "content_word_diversity", "working_rare_words"],
    "grammar": ["grammar_level", "grammar_slips", "odd_sequence_share"],
    "conventions": [
        *("conventions_level", "spelling_errors", "missing_capitals", "missing_apostrophes", "run_on_share"),
    ],
    "language": [
        *("doubtful_words", "vocabulary_rarity", "rare_word_share", "everyday_word_share", "idioms"),
        *("working_rare_words", "classical_words", "informal_words"),
    ],
}
UNFIT = {"en": [], "zh": ["cohesion_level"]}
"""The Chinese levels learned from the few essays that the criteria learn from, and would be overtrusted."""

Marked = tuple[list[aes.Essay], list[float]]


def people(essays: Sequence[aes.Essay], *traits: str, shift: float = 0) -> Marked:
    """The mean of people's marks for these traits."""
    return list(essays), [np.mean([float(e.columns[trait]) for trait in traits]) + shift for e in essays]


def from_ratings(essays: Sequence[aes.Essay], mark: Callable[[aes.Essay], float]) -> Marked:
    """A mark worked out from each essay's rated passages. The miner then reads it as any other essay."""
    return [replace(essay, argument=None) for essay in essays], list(map(mark, essays))


def rating(essay: aes.Essay, *types: str) -> float:
    """The mean quality of these components, or of all, by their length. What is missing is ineffective."""
    parts = [part for part in rated(essay) if not types or part.type in types]
    sizes = [part.end - part.start for part in parts]
    return 1 + 4 * np.average([part.quality for part in parts], weights=sizes) if parts else 1


def rated(essay: aes.Essay) -> list[aes.Component]:
    return [part for part in essay.argument.components if part.quality is not None]


def position(essay: aes.Essay) -> float:
    return (2 * rating(essay, "position") + rating(essay, "concluding_statement")) / 3


def without_position(essay: aes.Essay) -> aes.Essay:
    """Too few real essays lack a thesis to show what that costs. Its other parts keep only their ratings."""
    text, parts = essay.text, essay.argument.components
    for part in reversed(parts):
        if part.type == "position":
            text = text[: part.start] + text[part.end :]
    others = tuple(part for part in parts if part.type != "position")
    return replace(essay, id=f"{essay.id}-cut", text=text, argument=aes.Argument(components=others))


def evidence(essay: aes.Essay) -> float:
    return rating(essay, "claim", "evidence", "rebuttal")


def structure(essay: aes.Essay) -> float:
    """A point for each of: a position, an opening, a conclusion, and two claims with evidence after them."""
    types = [part.type for part in essay.argument.components]
    backed = sum(one == "claim" and other == "evidence" for one, other in pairwise(types))
    return (
        1 + sum(name in types for name in ("position", "lead", "concluding_statement")) + min(backed, 3) / 3
    )


def development(essays: Sequence[aes.Essay]) -> Marked:
    """The logarithm of the characters weighted by their quality, with the usual essay at 3."""

    def amount(essay: aes.Essay) -> float:
        return math.log1p(sum((part.end - part.start) * (0.4 + part.quality) for part in rated(essay)))

    bare, amounts = from_ratings(essays, amount)
    return bare, list((3 + 0.85 * (amounts - np.mean(amounts)) / np.std(amounts)).clip(1, 5))


def english_marks(folder: Path, split: str) -> dict[str, Marked]:
    spans, learners = rated_essays(folder, "en", split), corpora.ellipse(folder, split)
    cohesion, parts = people(learners, "cohesion"), from_ratings(spans, structure)
    return {
        "position": from_ratings(
            [*spans, *map(without_position, spans[::8] if split == "train" else ())], position
        ),
        "evidence": from_ratings(spans, evidence),
        "development": development(spans),
        "organisation": (cohesion[0] + parts[0], cohesion[1] + parts[1]),
        "vocabulary": people(learners, "vocabulary", "phraseology"),
        "grammar": people(learners, "grammar", "syntax"),
        "conventions": people(learners, "conventions"),
    }


def chinese_marks(folder: Path, split: str) -> dict[str, Marked]:
    """People's marks of 1 to 3 become 2 to 4, as they tell the best and the worst essays from no others."""
    essays, ratings = corpora.cross_fitted_chinese(folder, split), rated_essays(folder, "zh", split)
    theses = corpora.chinese_theses(folder)

    def position(essay: aes.Essay) -> float:
        """People's marks follow the writer's general standard, so the thesis's own rating counts too."""
        stated = [
            part.quality for part in rated(essay) if essay.text[part.start : part.end] in theses[essay.id]
        ]
        return (float(essay.columns["topic"]) + 1 + 1 + 4 * mean(stated)) / 2

    def evidence(essay: aes.Essay) -> float:
        return (float(essay.columns["logic"]) + 1 + 3 * rating(essay)) / 4

    return {
        "position": from_ratings(ratings, position),
        "evidence": from_ratings(ratings, evidence),
        "development": development(ratings),
        "organisation": people(essays, "organization", shift=1),
        "language": people(essays, "language_use", shift=1),
    }


def fit_criteria(
    folder: Path, language: str, limits: Mapping[str, Sequence[Limit]]
) -> dict[str, FittedGrader]:
    """From the `train` splits. Some criteria have `limits`."""
    criteria = {}
    for name, (essays, marks) in {"en": english_marks, "zh": chinese_marks}[language](
        folder, "train"
    ).items():
        table = aes.feature_table(essays, progress=True).copy().assign(mark=marks).query("status == 'ok'")
        inputs = table[[*FEATURES[name], "signal_no_paragraphs"]].drop(
            columns=UNFIT[language], errors="ignore"
        )
        fitted = aes.Grader("linear", scale=SCALE, limits=limits.get(name)).fit(inputs, table["mark"]).fitted_
        criteria[name] = fitted
    return criteria
