"""brat's standoff annotations, each span checked against the words that it quotes."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from aes.core.argument import Argument, Component, Relation, Span
from aes.core.errors import AesError
from aes.core.scheme import WAYS
from aes.files.arguments import checked

_SPAN = re.compile(r"(T\S+)\s+(\S+) +(\d+ \d+(?:;\d+ \d+)*)\s(.*)")
_RELATION = re.compile(r"R\S+\s+(\S+) +[^\s:]+:(\S+) +[^\s:]+:(\S+)\s*")
_IGNORED = re.compile(r"\s*$|(?:[AMEN]\d+|#\d*|\*)\s")
"""Attributes, events, normalisations, notes and equivalences."""


@dataclass(frozen=True)
class _Mention:
    type: str
    fragments: list[Span]
    quoted: str

    def found_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)

    def fits(self, text: str) -> bool:
        return self.found_in(text).split() == self.quoted.split() and self.fragments[-1][1] <= len(text)


def read_brat(text: str, annotations: str) -> tuple[str, Argument | None]:
    """The text, with the line ends that the offsets count, and its argument; None if nothing is marked."""
    mentions: dict[str, _Mention] = {}
    links: dict[tuple[str, str], list[str]] = defaultdict(list)
    for number, line in enumerate(re.split(r"\r*\n|\r", annotations), 1):
        if (span := _SPAN.fullmatch(line)) and span[1] not in mentions:
            fragments = [(int(start), int(end)) for start, end in map(str.split, span[3].split(";"))]
            mentions[span[1]] = _Mention(span[2], fragments, span[4])
        elif relation := _RELATION.fullmatch(line):
            links[relation[2], relation[3]].append(relation[1])
        elif not _IGNORED.match(line):
            raise AesError(f"Line {number} of its .ann file is malformed or repeats an id: {line[:60]!r}.")
    if unknown := sorted({name for pair in links for name in pair} - mentions.keys()):
        raise AesError(f"A relation in its .ann file points at {unknown[0]}, which is no span. Remove it.")
    if not mentions:
        return text, None
    text = _as_annotated(text, mentions)
    position = {name: n for n, name in enumerate(mentions)}
    components = (Component(min(m.fragments)[0], max(m.fragments)[1], m.type) for m in mentions.values())
    relations = (
        Relation(
            position[source], position[target], tuple(sorted(dict.fromkeys(types), key=WAYS.__contains__))
        )
        for (source, target), types in links.items()
    )
    return text, checked(Argument((), tuple(components), tuple(relations)), text)


def _as_annotated(text: str, mentions: dict[str, _Mention]) -> str:
    """Git and editors change line ends after annotation."""
    unix = re.sub(r"\r+\n?", "\n", text)
    forms = [mark + form for mark in ("", "\ufeff") for form in (text, unix, unix.replace("\n", "\r\n"))]
    best = max(forms, key=lambda form: sum(mention.fits(form) for mention in mentions.values()))
    for name, mention in mentions.items():
        if not mention.fits(best):
            quoted, found = _where_they_differ(mention.quoted, mention.found_in(best))
            raise AesError(
                f"Span {name} of its .ann file quotes {quoted!r}, but the text there is "
                f"{found!r}. Restore the annotated text, or correct the offsets."
            )
    return best


def _where_they_differ(*texts: str) -> list[str]:
    """The stretch of each text around the first difference.

    >>> [part[-6:] for part in _where_they_differ("a" * 99 + " built", "a" * 99 + " burnt")]
    [' built', ' burnt']
    """
    first = next((n for n, letters in enumerate(zip_longest(*texts)) if len(set(letters)) > 1), 0)
    start = max(0, first - 30)
    return [("…" if start else "") + text[start : start + 60] for text in texts]
