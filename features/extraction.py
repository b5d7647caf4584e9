"""Compute the groups of features that are asked for."""

from collections.abc import Callable, Iterable, Mapping

from aes.core.argument import Argument
from aes.core.document import Document
from aes.features import cohesion, development, language, length, lexical, prompt, quality, structure
from aes.features.catalogue import check_groups
from aes.features.view import Embed, EssayView, Vector

_EXTRACTORS: dict[str, Callable[[EssayView], Mapping[str, float]]] = {
    "components": structure.components,
    "labels": structure.labels,
    "flow": structure.flow,
    "support": structure.support,
    "typology": structure.typology,
    "relations": structure.relations,
    "types": structure.types,
    "development": development.features,
    "quality": quality.features,
    "length": length.features,
    "lexical": lexical.features,
    "language": language.features,
    "cohesion": cohesion.features,
    "prompt": prompt.features,
}


def extract(
    document: Document,
    argument: Argument,
    text: str,
    *,
    embed: Embed,
    task: str = "",
    flow: Vector | None = None,
    judgement: Vector | None = None,
    groups: Iterable[str] | None = None,
) -> dict[str, float]:
    """The essay's features by name. The `content` group is left to the grader, which fits it.

    `text` is the original that the offsets refer to, and `task` is the prompt or title. `embed`, `flow` and
    `judgement` come from the miner. Without a judgement the `quality` group is NaN; all else is finite.
    Components outside the document's sentences are ignored.
    """
    view = EssayView(document, argument, text, task, flow, embed, judgement)
    return {
        name: float(value)
        for group in check_groups(groups)
        if group in _EXTRACTORS
        for name, value in _EXTRACTORS[group](view).items()
    }
