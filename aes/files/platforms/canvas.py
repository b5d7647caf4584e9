"""Canvas: `lastfirst[_LATE]_USERID_FILEID_original name`, and `lastfirst_USERID_text.html` if typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from aes.core.errors import AesError
from aes.files.documents import plain_text
from aes.files.html import html_text, parse_html
from aes.files.limits import LARGEST_MARKUP
from aes.files.listed import Content
from aes.files.listing import File, parsing
from aes.files.platforms.submission import Submitted
from aes.languages.wording import Message

_PLACE = re.compile(
    r"(?P<folder>(?:.*?/)??)"
    r"(?:(?:LATE_)?anon_(?P<code>[A-Za-z0-9]+)|(?P<name>[^\W\dA-Z_][^\WA-Z]*?)(?:_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<kind>text|link)\.html|(?P<upload>[1-9]\d{2,})_[^/]+(?:\.zip/.+)?)"
)
_DATE = re.compile(r"20\d\d(?:[01]\d[0-3]\d)?")
_HEADING = re.compile(r"<h1\b.*?</h1>", re.DOTALL | re.IGNORECASE)
_TYPED = 10**30
"""Canvas exports a typed answer only if it is the last submission."""


def submissions(files: Sequence[File], encoding: str | None) -> Iterator[Submitted]:
    folders: dict[str, dict[File, re.Match[str]]] = defaultdict(dict)
    for file in files:
        if match := _PLACE.fullmatch(file.place):
            folders[match["folder"]][file] = match
    sizes = Counter(file.place.rpartition("/")[0] + "/" for file in files)
    for folder, matches in folders.items():
        if 2 * len(matches) >= sizes[folder] and _is_download(list(matches.values())):
            yield from (_submitted(file, match, encoding) for file, match in matches.items())


def _is_download(matches: list[re.Match[str]]) -> bool:
    """People name their own files `essay_2024_101_ann` too, and those must stay essays of their own."""
    if any(match["kind"] or match["code"] or "_LATE_" in match[0] for match in matches):
        return True
    uploads = {_own_name(match): match["upload"] for match in matches}
    students = {(match["name"], match["id"]) for match in matches}
    names, ids = {name for name, _ in students}, {student_id for _, student_id in students}
    are_unique = len(set(uploads.values())) == len(uploads) and len(ids) == len(students)
    are_dates = all(_DATE.fullmatch(number) for number in uploads.values())
    # With one student there is little to go by but the length of Canvas's numbers.
    is_one_student = len(students) == 1 and all(len(number) > 4 for number in uploads.values())
    has_several_names = len(names) > 1 and 2 * len(names) > len(ids)
    return are_unique and not are_dates and (is_one_student or has_several_names)


def _own_name(match: re.Match[str]) -> str:
    """That of the upload, which may be a ZIP of several files."""
    return match[0].removeprefix(match["folder"]).partition("/")[0]


def _submitted(file: File, match: re.Match[str], encoding: str | None) -> Submitted:
    student_id = match["id"] or match["code"]
    submitted = Submitted(
        file,
        match["folder"],
        label=f"{match['name'] or 'anon'}_{student_id}",
        name=match["name"] or "",
        student_id=student_id,
        is_late=re.search(rf"(?:LATE|late)_(?:anon_)?{student_id}_", _own_name(match)) is not None,
        attempt=int(match["upload"] or _TYPED),
    )
    if match["kind"] == "link":
        return replace(submitted, problem=Message("documents.platforms.only_a_link"))
    if match["kind"] == "text":
        name = submitted.name and (_name_in_heading(file, encoding) or submitted.name)
        return replace(submitted, name=name, read=_typed_answer)
    return submitted


def _name_in_heading(file: File, encoding: str | None) -> str:
    """The heading is "Assignment: Student name"."""
    with suppress(AesError), parsing(".html"):
        if heading := _HEADING.search(plain_text(file, encoding, LARGEST_MARKUP)):
            _, colon, name = "".join(parse_html(heading[0]).itertext()).rpartition(": ")
            return name.strip() if colon else ""
    return ""


def _typed_answer(file: File, encoding: str | None) -> Content:
    with parsing(".html"):
        return html_text(_HEADING.sub("", plain_text(file, encoding, LARGEST_MARKUP), count=1))
