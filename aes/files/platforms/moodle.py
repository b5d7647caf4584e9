"""Moodle: `Full Name_ID_assignsubmission_file/…`, as folders or with the parts joined by underscores."""

import re
from collections.abc import Sequence

from aes.files.listing import File
from aes.files.platforms.submission import Submitted

_PLACE = re.compile(r"(?P<folder>(?:.*?/)??)(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_[a-z]+[_/].*")
_BLIND_NAMES = ("Participant", "参与者", "參與者")


def submissions(files: Sequence[File], _encoding: str | None) -> list[Submitted]:
    matches = {file: match for file in files if (match := _PLACE.fullmatch(file.place))}
    # With blind marking everyone has the same name, in the site's language.
    students = {(match["name"], match["id"]) for match in matches.values()}
    is_blind = len(students) > 2 and len({name for name, _ in students}) == 1
    return [
        Submitted(
            file,
            match["folder"],
            label=f"{match['name']}_{match['id']}",
            name="" if is_blind or match["name"] in _BLIND_NAMES else match["name"],
            student_id=match["id"],
        )
        for file, match in matches.items()
    ]
