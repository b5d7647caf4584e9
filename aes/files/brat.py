"""brat's standoff annotations: read with each span checked against its words, and written for correcting."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from aes.core.argument import EFFECTIVENESS, Argument, Component, Relation, Span
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.core.scheme import COMPONENT_TYPES, RELATION_TYPES, WAYS
from aes.files.arguments import checked, rating_of, read_quality
from aes.files.file_names import FileNames
from aes.files.replacement import StrPath, replacing_folder
from aes.languages.wording import Message

_SPAN = re.compile(r"(T\S+)\s+(\S+) +(\d+ \d+(?:;\d+ \d+)*)\s(.*)")
_RELATION = re.compile(r"R\S+\s+(\S+) +[^\s:]+:(\S+) +[^\s:]+:(\S+)\s*")
_QUALITY = re.compile(r"[AM]\d+\s+(?i:quality|effectiveness) +(T\S+) +(\S+)\s*")
_IGNORED = re.compile(r"\s*$|(?:[AMEN]\d+|#\d*|\*)\s")
"""Other attributes, events, normalisations, notes and equivalences."""
_LINE = re.compile(r"\S(?:[^\r\n\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_OUR_ENDINGS = (".txt", ".ann", ".conf")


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
    """The text, with the line ends that the offsets count, and its argument; None if nothing is annotated."""
    mentions: dict[str, _Mention] = {}
    links: dict[tuple[str, str], list[str]] = defaultdict(list)
    qualities: dict[str, float | None] = {}
    for number, line in enumerate(re.split(r"\r*\n|\r", annotations), 1):
        if (span := _SPAN.fullmatch(line)) and span[1] not in mentions:
            fragments = [(int(start), int(end)) for start, end in map(str.split, span[3].split(";"))]
            mentions[span[1]] = _Mention(span[2], fragments, span[4])
        elif relation := _RELATION.fullmatch(line):
            links[relation[2], relation[3]].append(relation[1])
        elif attribute := _QUALITY.fullmatch(line):
            qualities[attribute[1]] = read_quality(attribute[2])
        elif not _IGNORED.match(line):
            raise AesError(Message("arguments.brat.malformed", number=number, line=line[:60]))
    if unknown := sorted({*chain(*links), *qualities} - mentions.keys()):
        raise AesError(Message("arguments.brat.no_span", name=unknown[0]))
    if not mentions:
        return text, None
    text = _as_annotated(text, mentions)
    position = {name: n for n, name in enumerate(mentions)}
    components = (
        Component(min(span.fragments)[0], max(span.fragments)[1], span.type, quality=qualities.get(name))
        for name, span in mentions.items()
    )
    relations = (
        Relation(position[source], position[target], _main_type_first(types))
        for (source, target), types in links.items()
    )
    return text, checked(Argument((), tuple(components), tuple(relations)), text)


def _main_type_first(types: list[str]) -> tuple[str, ...]:
    return tuple(sorted(dict.fromkeys(types), key=lambda name: name in WAYS))


def _as_annotated(text: str, mentions: dict[str, _Mention]) -> str:
    """Git and editors change line ends after annotation."""
    unix = re.sub(r"\r+\n?", "\n", text)
    forms = [start + form for start in ("", "\ufeff") for form in (text, unix, unix.replace("\n", "\r\n"))]
    best = max(forms, key=lambda form: sum(mention.fits(form) for mention in mentions.values()))
    for name, mention in mentions.items():
        if not mention.fits(best):
            quoted, found = _where_they_differ(mention.quoted, mention.found_in(best))
            raise AesError(Message("arguments.brat.misquoted", name=name, quoted=quoted, found=found))
    return best


def _where_they_differ(*texts: str) -> list[str]:
    """The stretch of each text around the first difference.

    >>> [part[-6:] for part in _where_they_differ("a" * 99 + " built", "a" * 99 + " burnt")]
    [' built', ' burnt']
    """
    first = next((n for n, letters in enumerate(zip_longest(*texts)) if len(set(letters)) > 1), 0)
    start = max(0, first - 30)
    return [("…" if start else "") + text[start : start + 60] for text in texts]


def write_brat(essays: Iterable[tuple[Essay, Argument]], path: StrPath) -> None:
    """Write essays and their arguments as a folder that people can correct in brat.

    Each essay gets a .txt and an .ann file, named after its id as far as every system allows. A component's
    quality is written as the nearest rating. The folder replaces only an unedited brat folder.

    Parameters
    ----------
    essays : iterable of (Essay, Argument)
    path : str or path
        The folder.

    Returns
    -------
    None

    Examples
    --------
    >>> import aes
    >>> argument = aes.Argument(components=(aes.Component(0, 9, "major_claim", quality=1.0),))
    >>> aes.write_brat([(aes.Essay("007", "Ban cars."), argument)], "to-correct")
    >>> [essay.argument == argument for essay in aes.read_essays("to-correct")]
    [True]
    """
    components: set[str] = set()
    relations: set[str] = set()
    names = FileNames(_OUR_ENDINGS, subfolders=True)
    with replacing_folder(path, "brat") as folder:
        for essay, argument in essays:
            stem = folder / names.stem_for(essay.id)
            stem.parent.mkdir(parents=True, exist_ok=True)
            _write(Path(f"{stem}.txt"), essay.text)
            _write(Path(f"{stem}.ann"), "".join(_annotations(essay.text, argument)))
            components.update(component.type for component in argument.components)
            relations.update(name for relation in argument.relations for name in relation.types)
        sections = [
            "[entities]",
            *_labels(components, COMPONENT_TYPES),
            "[relations]",
            *(f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in _labels(relations, RELATION_TYPES)),
            "[events]",
            "[attributes]",
            f"Quality\tArg:<ENTITY>, Value:{'|'.join(EFFECTIVENESS)}\n",
        ]
        _write(folder / "annotation.conf", "\n".join(sections))


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", errors="replace", newline="")


def _labels(used: set[str], scheme: Sequence[str]) -> Sequence[str]:
    """A person who corrects our labels needs all of them, also those that the miner never gave."""
    return scheme if used <= set(scheme) else sorted(map(_one_word, used))


def _one_word(label: str) -> str:
    return "_".join(label.split())


def _annotations(text: str, argument: Argument) -> Iterator[str]:
    for number, component in enumerate(argument.components, 1):
        # brat's spans cannot cross a line end, so a wrapped component is written in fragments.
        lines = list(_LINE.finditer(text, component.start, component.end))
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        yield f"T{number}\t{_one_word(component.type)} {offsets}\t{' '.join(line[0] for line in lines)}\n"
        if component.quality is not None:
            yield f"A{number}\tQuality T{number} {rating_of(component.quality)}\n"
    links = ((relation, name) for relation in argument.relations for name in relation.types)
    for number, (relation, name) in enumerate(links, 1):
        yield f"R{number}\t{_one_word(name)} Arg1:T{relation.source + 1} Arg2:T{relation.target + 1}\t\n"
