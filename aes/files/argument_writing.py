"""Write arguments: as lines of an argument file, or as a brat folder that people can correct."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from aes.core.argument import Argument
from aes.core.essay import Essay
from aes.core.scheme import COMPONENT_TYPES, RELATION_TYPES
from aes.files.replacement import StrPath, replacing_folder

FORMAT = 1
"""The version of the argument file."""
_LINE = re.compile(r"\S(?:[^\r\n\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\\:*?"<>|]|^[. ]|[. ]$|^~(?=\$)')


def argument_record(essay: Essay, argument: Argument, language: str | None) -> dict[str, Any]:
    """A line of an argument file. It keeps the essay's marks and other cells, for any command to read."""
    own = {"format": FORMAT, "id": essay.id, "language": language, "prompt": essay.prompt}
    if essay.title:
        own["title"] = essay.title
    content = {"text": essay.text, **argument.to_json()}
    cells = {name: cell for name, cell in essay.columns.items() if name not in own and name not in content}
    return own | cells | content


def write_brat(essays: Iterable[tuple[Essay, Argument]], path: StrPath) -> None:
    """Write a .txt and an .ann file for each essay, and the annotation.conf that lets brat edit them."""
    components: set[str] = set()
    relations: set[str] = set()
    taken: set[str] = set()
    with replacing_folder(path, "brat") as folder:
        for essay, argument in essays:
            stem = folder / _file_name(essay.id, taken)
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
            "[attributes]\n",
        ]
        _write(folder / "annotation.conf", "\n".join(sections))


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", errors="replace", newline="")


def _labels(used: set[str], scheme: Sequence[str]) -> Sequence[str]:
    """A person who corrects our labels needs all of them, also those that the miner never gave."""
    return scheme if used <= set(scheme) else sorted(map(_one_word, used))


def _one_word(label: str) -> str:
    return "_".join(label.split())


def _file_name(essay_id: str, taken: set[str]) -> str:
    """A name below the folder, valid on any system, whatever the id holds."""
    name = "/".join(_NOT_IN_FILE_NAMES.sub("_", part[:60]) or "_" for part in essay_id.split("/"))
    while name.casefold() in taken:
        name += "_"
    taken.add(name.casefold())
    return name


def _annotations(text: str, argument: Argument) -> Iterator[str]:
    for number, component in enumerate(argument.components, 1):
        # brat's spans cannot cross a line end, so a wrapped component is written in fragments.
        lines = list(_LINE.finditer(text, component.start, component.end))
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        yield f"T{number}\t{_one_word(component.type)} {offsets}\t{' '.join(line[0] for line in lines)}\n"
    links = ((relation, name) for relation in argument.relations for name in relation.types)
    for number, (relation, name) in enumerate(links, 1):
        yield f"R{number}\t{_one_word(name)} Arg1:T{relation.source + 1} Arg2:T{relation.target + 1}\t\n"
