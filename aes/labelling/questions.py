"""The two questions about an essay, their schemas, and their answers as an argument.

The model never writes an offset. It labels numbered sentences, and then links numbered components, so the
second schema can offer just the links that the scheme allows between the components that were found.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from aes.core.argument import EFFECTIVENESS, Argument, Component, Relation
from aes.core.document import Document
from aes.files.arguments import rating_of
from aes.labelling.endpoint import NoAnswerError, Question
from aes.languages.wording import Message, say
from aes.mining.decoding.links import previous_peers
from aes.mining.model.labels import SCHEME

Json = dict[str, Any]

_CONTINUES = "continues"
_NONE = "none"


def components_question(document: Document, task: str) -> Question[Argument]:
    """Ask which component each sentence of the body starts or continues."""
    paragraphs = []
    fields: dict[str, Json] = {}
    for _, members in groupby(enumerate(document.sentences), key=lambda pair: pair[1].paragraph):
        lines = {_sentence_id(number): sentence.text for number, sentence in members}
        paragraphs.append("\n".join(f"{name}: {text}" for name, text in lines.items()))
        first, *later = lines
        fields |= {first: _reference("starts")} | dict.fromkeys(later, _reference("starts_or_continues"))
    definitions = {
        "starts": _object({"type": _one_of(SCHEME.components), "quality": _one_of(EFFECTIVENESS)}),
        "starts_or_continues": {"anyOf": [_reference("starts"), _one_of([_CONTINUES])]},
    }
    text = say(document.language, "labelling.ask.components", essay="\n\n".join(paragraphs))
    if task:
        text = say(document.language, "labelling.ask.task", task=task) + text
    return Question(text, _object(fields) | {"$defs": definitions}, partial(_read_components, document))


def relations_question(document: Document, argument: Argument) -> Question[Argument] | None:
    """Ask for each component's parent, and its relation to its previous peer. None if none can have one."""
    components = argument.components
    asked = {_component_id(n): c.type for n, c in enumerate(components) if c.type in SCHEME.parents}
    if not asked:
        return None
    definitions = {kind: _links_schema(kind, components) for kind in dict.fromkeys(asked.values())}
    schema = _object({name: _reference(kind) for name, kind in asked.items()}) | {"$defs": definitions}
    lines = (
        f"{_component_id(number)}: {component.type} ({', '.join(_sentences_in(component, document))})"
        for number, component in enumerate(components)
    )
    listed = {"components": "\n".join(lines), "asked": ", ".join(asked)}
    text = say(document.language, "labelling.ask.relations", **listed)
    return Question(text, schema, partial(_read_relations, argument))


def components_answer(document: Document, argument: Argument) -> Json:
    """The answer that gives these components, which must cover the document's sentences."""
    answer: Json = {}
    for component in argument.components:
        first, *later = _sentences_in(component, document)
        rated = {} if component.quality is None else {"quality": rating_of(component.quality)}
        answer |= {first: {"type": component.type, **rated}} | dict.fromkeys(later, _CONTINUES)
    return answer


def relations_answer(argument: Argument) -> Json:
    """The answer that gives these relations."""
    parents, peers = {}, {}
    for relation in argument.relations:
        main, *ways = relation.types
        if main in SCHEME.horizontal:
            peers[relation.target] = main
        else:
            chosen = [way for way in ways if way in SCHEME.ways]
            parents[relation.source] = {
                "id": _component_id(relation.target),
                "relation": main,
                "ways": chosen,
            }
    return {
        _component_id(number): {"parent": parents.get(number), "peer": peers.get(number, _NONE)}
        for number, component in enumerate(argument.components)
        if component.type in SCHEME.parents
    }


def _read_components(document: Document, answer: Json) -> Argument:
    components: list[Component] = []
    for number, sentence in enumerate(document.sentences):
        label = answer[_sentence_id(number)]
        if label == _CONTINUES:
            components[-1] = replace(components[-1], end=sentence.end)
        else:
            quality = None if label["type"] == SCHEME.filler else EFFECTIVENESS[label["quality"]]
            components.append(Component(sentence.start, sentence.end, label["type"], quality=quality))
    theses = [_sentences_in(c, document)[0] for c in components if c.type == SCHEME.thesis]
    if len(theses) > 1:
        raise NoAnswerError(Message("labelling.two_theses", sentences=", ".join(theses)))
    return Argument(tuple((s.start, s.end) for s in document.sentences), tuple(components))


def _read_relations(argument: Argument, answer: Json) -> Argument:
    numbers = {_component_id(number): number for number in range(len(argument.components))}
    links = {number: answer[name] for name, number in numbers.items() if name in answer}
    vertical = [
        Relation(source, numbers[parent["id"]], tuple(_types(argument.components[source], parent)))
        for source, link in links.items()
        if (parent := link["parent"])
    ]
    kinds = np.array([SCHEME.components.index(component.type) for component in argument.components])
    parents = {relation.source: relation.target for relation in vertical}
    horizontal = [
        Relation(earlier, later, (links[later]["peer"],))
        for later, earlier in previous_peers(kinds, parents, SCHEME).items()
        if links[later]["peer"] != _NONE
    ]
    return replace(argument, relations=(*vertical, *horizontal))


def _types(source: Component, parent: Json) -> Iterator[str]:
    yield parent["relation"]
    if parent["relation"] in SCHEME.arguing:
        if source.type in SCHEME.implied_ways:
            yield SCHEME.implied_ways[source.type]
        yield from (way for way in SCHEME.ways if way in parent["ways"])


def _links_schema(source_type: str, components: Sequence[Component]) -> Json:
    parents_by_relations: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for number, component in enumerate(components):
        if relations := SCHEME.parents[source_type].get(component.type):
            parents_by_relations[tuple(relations)].append(_component_id(number))
    ways = {"type": "array", "items": _one_of(SCHEME.ways), "maxItems": len(SCHEME.ways)}
    links = [
        _object({"id": _one_of(parents), "relation": _one_of(relations), "ways": ways})
        for relations, parents in parents_by_relations.items()
    ]
    peer = _one_of([_NONE, *SCHEME.horizontal])
    return _object({"parent": {"anyOf": [*links, {"type": "null"}]}, "peer": peer})


def _sentences_in(component: Component, document: Document) -> list[str]:
    numbered = enumerate(document.sentences)
    return [_sentence_id(n) for n, sentence in numbered if component.start <= sentence.start < component.end]


def _sentence_id(number: int) -> str:
    return f"S{number + 1}"


def _component_id(number: int) -> str:
    return f"C{number + 1}"


def _object(fields: Mapping[str, Json]) -> Json:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _one_of(choices: Iterable[str]) -> Json:
    return {"type": "string", "enum": list(choices)}


def _reference(definition: str) -> Json:
    return {"$ref": f"#/$defs/{definition}"}
