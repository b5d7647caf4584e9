"""学习通: a `学号-姓名.zip` for each student. The department and the class may come before the number."""

import re
from collections.abc import Iterator, Sequence

from aes.files.listing import File
from aes.files.platforms.submission import Submitted

_PLACE = re.compile(
    r"(?P<folder>(?:.*?/)??)(?P<label>(?P<before>(?:[^/]*-)?)(?P<id>[A-Za-z]{0,3}\d{2,})-(?P<name>[一-鿿·]{2,15}))"
    r"\.zip(?:/.+)?"
)


def submissions(files: Sequence[File], _encoding: str | None) -> Iterator[Submitted]:
    matches = {file: match for file in files if (match := _PLACE.fullmatch(file.place))}
    for file, match in matches.items():
        # A teacher's own `2024-作文.zip` holds a whole class. A student's ZIP lies in the download.
        if match["folder"] and not re.search("作文|作业|班|年级|考试|学期", match["name"]):
            classes = (part for part in match["before"].split("-") if "班" in part)
            yield Submitted(
                file, match["folder"], match["label"], match["name"], match["id"], next(classes, "")
            )
