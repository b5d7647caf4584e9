"""Arguments as JSON: lines of an argument file, read and written, and CEAMC's task format."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from aes.core.argument import EFFECTIVENESS, Argument, Span, as_quality, given_quality
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.core.scheme import COMPONENT_TYPES
from aes.languages import LANGUAGES
from aes.languages.wording import Message, wording

FORMAT = 1
"""The version of the argument file."""
STRUCTURE = ("format", "sentences", "components", "relations", "problem")
"""The fields of an argument file's line that are no cells."""
_TYPES_BY_NAME = {wording(code, "scheme")[label]: label for code in LANGUAGES for label in COMPONENT_TYPES}


def argument_record(essay: Essay, argument: Argument, language: str | None) -> dict[str, Any]:
    """A line of an argument file. It keeps the essay's marks and other cells, for any command to read."""
    own = {"format": FORMAT, "id": essay.id, "language": language, "prompt": essay.prompt}
    if essay.title:
        own["title"] = essay.title
    content = {"text": essay.text, **argument.to_json()}
    cells = {name: cell for name, cell in essay.columns.items() if name not in own and name not in content}
    return own | cells | content


def read_argument(record: Mapping[str, Any], text: str) -> Argument:
    """The argument in a line of an argument file, checked against the essay's text."""
    version = record.get("format", 1)
    if not isinstance(version, int) or version > FORMAT:
        raise AesError(Message("arguments.newer", version=version, newest=FORMAT))
    if record.get("problem"):  # It could not be mined, which is not the same as having no argument.
        raise AesError(str(record["problem"]))
    try:
        if any(isinstance(relation["types"], str) for relation in record.get("relations", ())):
            raise TypeError("types is not a list")
        components = [
            component
            | {name: _whole(component[name]) for name in ("start", "end")}
            | {"quality": read_quality(given_quality(component))}
            for component in record["components"]
        ]
        relations = [
            relation | {name: _whole(relation[name]) for name in ("source", "target")}
            for relation in record.get("relations", ())
        ]
        sentences = [list(map(_whole, span)) for span in record.get("sentences", ())]
        parts = {"sentences": sentences, "components": components, "relations": relations}
        return checked(Argument.from_json(parts), text)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise AesError(Message("arguments.malformed", cause=f"{type(error).__name__}: {error}")) from error


def _whole(number: object) -> object:
    """9 for 9.0 and "9", as other programs write it. Anything else is left for `checked` to name."""
    written = re.fullmatch(r"(\d+)(?:\.0*)?", str(number))
    return int(written[1]) if written else number


def read_quality(given: object) -> float | None:
    """A component's quality, from a rating's name or a number from 0 to 1. None if none is given.

    >>> read_quality("Adequate"), read_quality("0.8"), read_quality("")
    (0.5, 0.8, None)
    """
    with suppress(ValueError):
        quality = None if given is None else as_quality(str(given))
        if quality is None or 0 <= quality <= 1:
            return quality
    raise AesError(Message("arguments.quality", quality=given, ratings=", ".join(EFFECTIVENESS)))


def rating_of(quality: float) -> str:
    """The rating that is nearest to a quality.

    >>> rating_of(0.8)
    'effective'
    """
    return min(EFFECTIVENESS, key=lambda rating: abs(EFFECTIVENESS[rating] - quality))


def checked(argument: Argument, text: str) -> Argument:
    """The argument with its components in the order of the text. Raises unless it fits the text."""
    components, relations = argument.components, argument.relations
    order = sorted(range(len(components)), key=lambda n: components[n].start)
    _check_spans(argument.sentences, text, "arguments.sentence")
    _check_spans([(components[n].start, components[n].end) for n in order], text, "arguments.component")
    for relation in relations:
        ends = relation.source, relation.target
        if ends[0] == ends[1] or not all(type(end) is int and 0 <= end < len(components) for end in ends):
            raise AesError(Message("arguments.loose_relation", ends=ends, last=len(components) - 1))
    labels = [component.type for component in components]
    labels += [name for relation in relations for name in relation.types or [""]]
    if not all(isinstance(label, str) and label.strip() for label in labels):
        raise AesError(Message("arguments.no_type"))
    if not all(0 <= item.confidence <= 1 for item in components + relations):
        raise AesError(Message("arguments.confidence"))
    position = {old: new for new, old in enumerate(order)}
    return Argument(
        argument.sentences,
        tuple(components[n] for n in order),
        tuple(replace(r, source=position[r.source], target=position[r.target]) for r in relations),
    )


def _check_spans(spans: Sequence[Span], text: str, kind_key: str) -> None:
    kind = Message(kind_key)
    for start, end in spans:
        whole = type(start) is type(end) is int
        if not (whole and 0 <= start < end <= len(text) and text[start:end].strip()):
            raise AesError(Message("arguments.outside", kind=kind, start=start, end=end, length=len(text)))
    for before, after in pairwise(spans):
        if after[0] < before[1]:
            raise AesError(Message("arguments.overlap", kind=kind, before=before, after=after))


def from_ceamc(record: Mapping[str, Any]) -> dict[str, Any]:
    """An essay of CEAMC's task as a line of an argument file. A run of one type is one component."""
    text, labelled = "", []
    try:
        for sentence in record["sents"]:
            words, name = sentence["sentText"], sentence["fine_sent_type"].strip()
            if text and text[-1].isascii() and words[:1].isascii() and not text[-1].isspace():
                text += " "
            start, text = len(text) + len(words) - len(words.lstrip()), text + words
            if words.strip():
                labelled.append((start, start + len(words.strip()), _TYPES_BY_NAME.get(name, name)))
    except (KeyError, TypeError, AttributeError) as error:
        raise AesError(Message("arguments.ceamc")) from error
    runs = [list(run) for _, run in groupby(labelled, key=lambda sentence: sentence[2])]
    return {name: value for name, value in record.items() if name != "sents"} | {
        "text": text,
        "sentences": [(start, end) for start, end, _ in labelled],
        "components": [{"start": run[0][0], "end": run[-1][1], "type": run[0][2]} for run in runs],
    }
