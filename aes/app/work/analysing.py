"""Find the essays' arguments, their flags and their feedback."""

from collections.abc import Sequence

from aes.app.store import essays
from aes.app.store.database import Store
from aes.features.catalogue import with_deep
from aes.grading.scoring import score_essays
from aes.pipeline.analysing import analyse
from aes.report.feedback import feedback_for


def analyse_essays(store: Store, ids: Sequence[int]) -> None:
    """Analyse them, and score them with the built-in graders."""
    texts = essays.several(store, ids)
    # Each refit reads every group from the cache, also those that the built-in graders do not use.
    list(analyse([text.essay for text in texts], workers=1))
    scores = score_essays([text.essay for text in texts], workers=1)
    found = [(text, scored, feedback_for(scored)) for text, scored in zip(texts, scores, strict=True)]
    with store.writing():
        for text, scored, feedback in found:
            essays.keep_analysis(store, text, scored, feedback)


def read_deeply(store: Store, ids: Sequence[int]) -> None:
    """Put the slower reading of these essays in the cache."""
    for text in essays.several(store, ids):
        list(analyse([text.essay], groups=with_deep(None), workers=1))
        with store.writing():
            if essays.is_current(store, text):
                store.update("essays", text.id, is_read_deeply=True)
                essays.note_change(store, text.assignment)
