"""Labelled essays as turns of a chat, for the model to follow."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from aes.core.argument import Argument, Component
from aes.core.document import Document
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.core.scheme import COMPONENT_TYPES, RELATION_TYPES
from aes.labelling.endpoint import Turn
from aes.labelling.questions import (
    components_answer,
    components_question,
    relations_answer,
    relations_question,
)
from aes.languages.wording import Message
from aes.mining.labelled import Labelled, labelled
from aes.mining.metrics import owner_of
from aes.mining.model.labels import SCHEME


@dataclass(frozen=True)
class Example:
    """An essay with the questions about it and their right answers."""

    document: Document
    turns: Sequence[Turn]


def read_examples(essays: Iterable[Essay]) -> list[Example]:
    """Raises unless every essay is labelled in the scheme."""
    listed = list(essays)
    examples = []
    for essay, prepared in zip(listed, labelled(listed), strict=True):
        used = {component.type for component in prepared.argument.components}
        used |= {name for relation in prepared.argument.relations for name in relation.types}
        if unknown := sorted(used - {*COMPONENT_TYPES, *RELATION_TYPES}):
            raise AesError(Message("labelling.other_scheme", id=essay.id, labels=", ".join(unknown)))
        examples.append(Example(prepared.document, list(_turns(prepared, essay.prompt or essay.title))))
    return examples


def examples_for(document: Document, examples: Iterable[Example], shots: int) -> list[Example]:
    """The first few in the essay's language. An essay is never its own example, which would give it away."""
    words = [sentence.text for sentence in document.sentences]
    return [
        example
        for example in examples
        if example.document.language == document.language
        and [sentence.text for sentence in example.document.sentences] != words
    ][:shots]


def _turns(essay: Labelled, task: str) -> Iterator[Turn]:
    document, argument = essay.document, _over_our_sentences(essay)
    exchanges = [(components_question(document, task), components_answer(document, argument))]
    # A corpus of components alone must not teach that nothing is linked.
    if argument.relations and (question := relations_question(document, argument)):
        exchanges.append((question, relations_answer(argument)))
    for question, answer in exchanges:
        yield {"role": "user", "content": question.text}
        yield {"role": "assistant", "content": json.dumps(answer)}


def _over_our_sentences(essay: Labelled) -> Argument:
    """The argument as an answer can give it: whole sentences of the body, each in one component."""
    given = essay.argument
    components: list[Component] = []
    position: dict[int | None, int] = {}
    runs = groupby(essay.document.sentences, key=lambda s: (s.paragraph, owner_of((s.start, s.end), given)))
    for (_, owner), run in runs:
        sentences = list(run)
        start, end = sentences[0].start, sentences[-1].end
        component = Component(start, end, SCHEME.filler) if owner is None else given.components[owner]
        position.setdefault(owner, len(components))
        components.append(replace(component, start=start, end=end))
    relations = (
        replace(relation, source=position[relation.source], target=position[relation.target])
        for relation in given.relations
        if relation.source in position and relation.target in position
    )
    return Argument((), tuple(components), tuple(relations))
