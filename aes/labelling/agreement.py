"""Score one set of labels against another, by the measures that judge a miner."""

import logging
from collections.abc import Sequence
from typing import Any

from aes.core.argument import Argument, Span
from aes.core.errors import AesError
from aes.files.arguments import rating_of
from aes.files.opening import as_essays
from aes.languages import get_language
from aes.languages.wording import Message, some_of
from aes.mining.evaluation import MinerEvaluation, summarise
from aes.mining.labelled import Labelled, labelled, one_language
from aes.mining.metrics import Items, end_to_end_items, owner_of
from aes.mining.model.labels import SCHEME

_log = logging.getLogger("aes")


def evaluate_labels(reference: Any, labels: Any) -> MinerEvaluation:
    """Score labels, such as a language model's or a second annotator's, against reference labels.

    Essays are matched by id. One that only the reference has counts as wholly missed, since leaving it out
    would flatter a model that fails on the hard ones.

    Parameters
    ----------
    reference, labels : anything that `read_essays` takes or returns
        Essays with their arguments.

    Returns
    -------
    MinerEvaluation
        Its `summary` has a row for each measure, and `by_label` one for each label.

    Examples
    --------
    >>> import aes
    >>> summary = aes.evaluate_labels("examples/brat", "examples/brat").summary
    >>> float(summary.set_index("measure").f1["component"])
    100.0
    """
    essays, given = list(as_essays(reference)), {essay.id: essay for essay in as_essays(labels)}
    references = one_language(essays)
    missing = [essay.id for essay in essays if essay.id not in given]
    if len(missing) == len(essays):
        raise AesError(Message("labelling.no_shared_id", ids=some_of(missing, 3), others=some_of(given, 3)))
    guesses = []
    for essay in essays:
        other = given.get(essay.id)
        guesses.append(
            labelled([other], references[0].document.language)[0].argument if other else Argument()
        )
        if other and other.text != essay.text:
            raise AesError(Message("labelling.texts_differ", id=essay.id))
    if missing:
        _log.warning(Message("labelling.count_as_missed", count=len(missing), ids=some_of(missing, 5)))
    rated = _has_quality([essay.argument for essay in references]) and _has_quality(guesses)
    return summarise(_items(essay, guess, rated) for essay, guess in zip(references, guesses, strict=True))


def _items(essay: Labelled, guess: Argument, rated: bool) -> dict[str, tuple[Items, Items]]:
    truth = essay.argument
    unit, units = _units(essay)
    true_items, guessed_items = end_to_end_items(truth, units), end_to_end_items(guess, units)
    items = {name.replace("unit", unit): (true_items[name], guessed_items[name]) for name in true_items}
    if rated:
        judged = [span for span in units if _ratings(truth, [span])]
        items["quality"] = _ratings(truth, judged), _ratings(guess, judged)
    return items


def _units(essay: Labelled) -> tuple[str, Sequence[Span]]:
    """Sentences for labels in the scheme. Other corpora may label clauses, which only tokens tell apart."""
    if not SCHEME.covers(essay.argument):
        tokens = get_language(essay.document.language).token.finditer(essay.text)
        return "token", [token.span() for token in tokens]
    ours = [(line.start, line.end) for line in (*essay.document.heading, *essay.document.sentences)]
    return "sentence", essay.argument.sentences or ours


def _ratings(argument: Argument, units: Sequence[Span]) -> Items:
    owners = {span: owner_of(span, argument) for span in units}
    qualities = {span: argument.components[n].quality for span, n in owners.items() if n is not None}
    return {(span, rating_of(quality)) for span, quality in qualities.items() if quality is not None}


def _has_quality(arguments: Sequence[Argument]) -> bool:
    return any(component.quality is not None for argument in arguments for component in argument.components)
