"""Microsoft Teams: `Submitted files/STUDENT/ASSIGNMENT/file`, with drafts under `Working files`."""

import re
from collections.abc import Iterator, Sequence

from aes.files.listing import File
from aes.files.platforms.submission import Submitted
from aes.languages.wording import Message

_PLACE = re.compile(
    r"(?P<folder>(?:.*?/)??)(?:(?P<submitted>Submitted files|已提交的文件)|Working files|工作文件)(?:\.zip)?/"
    r"(?:Submitted files/|Working files/)?"
    r"(?P<name>[^/]+)/(?P<assignment>[^/]+)/(?:(?:Version|版本) ?(?P<version>\d+)/)?.+",
    re.IGNORECASE,
)
_TEAM = re.compile(r"([^/]+?) - Student Work(?:\.zip)?/$", re.IGNORECASE)


def submissions(files: Sequence[File], _encoding: str | None) -> Iterator[Submitted]:
    matches = {file: match for file in files if (match := _PLACE.fullmatch(file.place))}
    downloads = {match["folder"] for match in matches.values() if match["submitted"]}
    for file, match in matches.items():
        if match["folder"] in downloads:
            team = _TEAM.search(match["folder"])
            yield Submitted(
                file,
                match["folder"],
                label=f"{match['name']}/{match['assignment']}",
                name=match["name"],
                class_name=team[1] if team else "",
                attempt=int(match["version"] or 1) if match["submitted"] else 0,
                problem="" if match["submitted"] else Message("documents.platforms.not_handed_in"),
            )
