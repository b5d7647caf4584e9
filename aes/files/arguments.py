"""Given arguments, checked: lines of an argument file, and CEAMC's task format."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from aes.core.argument import Argument
from aes.core.errors import AesError
from aes.core.scheme import COMPONENT_TYPES
from aes.files.argument_writing import FORMAT
from aes.languages import LANGUAGES
from aes.languages.wording import wording

STRUCTURE = ("format", "sentences", "components", "relations", "problem")
"""The fields of an argument file's line that are no cells."""
_TYPES_BY_NAME = {wording(code, "scheme")[label]: label for code in LANGUAGES for label in COMPONENT_TYPES}


def read_argument(record: Mapping[str, Any], text: str) -> Argument:
    version = record.get("format", 1)
    if not isinstance(version, int) or version > FORMAT:
        raise AesError(f"Its format is {version!r}, and this release reads up to {FORMAT}. Upgrade aes.")
    if record.get("problem"):  # It could not be mined, which is not the same as having no argument.
        raise AesError(str(record["problem"]))
    try:
        if any(isinstance(relation["types"], str) for relation in record.get("relations", ())):
            raise TypeError("types is not a list")
        return checked(Argument.from_json(record), text)
    except (KeyError, TypeError, ValueError) as error:
        raise AesError(
            f"Its argument is malformed ({type(error).__name__}: {error}). A sentence is [start, end], "
            "a component has start, end and type, and a relation has source, target and a list of types."
        ) from error


def checked(argument: Argument, text: str) -> Argument:
    """The argument with its components in the order of the text. Raises unless it fits the text."""
    components, relations = argument.components, argument.relations
    order = sorted(range(len(components)), key=lambda n: components[n].start)
    spans = [(components[n].start, components[n].end) for n in order]
    for kind, series in ("sentence", argument.sentences), ("component", spans):
        for start, end in series:
            whole = type(start) is type(end) is int
            if not (whole and 0 <= start < end <= len(text) and text[start:end].strip()):
                raise AesError(
                    f"The {kind} from {start!r} to {end!r} covers none of the text, or runs past its "
                    f"{len(text)} characters. Offsets count characters from 0, end exclusive."
                )
        for before, after in pairwise(series):
            if after[0] < before[1]:
                raise AesError(f"The {kind}s at {before} and {after} overlap. Shorten or remove one.")
    for relation in relations:
        ends = relation.source, relation.target
        if ends[0] == ends[1] or not all(type(end) is int and 0 <= end < len(components) for end in ends):
            raise AesError(f"The relation {ends} must join two of the components 0 to {len(components) - 1}.")
    labels = [component.type for component in components] + [t for r in relations for t in r.types or [""]]
    if not all(isinstance(label, str) and label.strip() for label in labels):
        raise AesError("A component or a relation has no type. Give each a name, such as claim or positive.")
    if not all(0 <= item.confidence <= 1 for item in components + relations):
        raise AesError("A confidence is not between 0 and 1. Correct or remove it.")
    position = {old: new for new, old in enumerate(order)}
    return Argument(
        argument.sentences,
        tuple(components[n] for n in order),
        tuple(replace(r, source=position[r.source], target=position[r.target]) for r in relations),
    )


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
        raise AesError("Each item of its `sents` needs a `sentText` and a `fine_sent_type`.") from error
    runs = [list(run) for _, run in groupby(labelled, key=lambda sentence: sentence[2])]
    return {name: value for name, value in record.items() if name != "sents"} | {
        "text": text,
        "sentences": [(start, end) for start, end, _ in labelled],
        "components": [{"start": run[0][0], "end": run[-1][1], "type": run[0][2]} for run in runs],
    }
