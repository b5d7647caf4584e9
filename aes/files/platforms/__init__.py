"""Downloads from learning platforms: whose each file is, and which of a student's files is the essay."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from aes.files.listing import File
from aes.files.platforms import blackboard, canvas, moodle, teams, xuexitong
from aes.files.platforms.work import Work

_PLATFORMS = {
    "moodle": moodle.submissions,
    "blackboard": blackboard.submissions,
    "teams": teams.submissions,
    "xuexitong": xuexitong.submissions,
    "canvas": canvas.submissions,
}
"""Canvas comes last, as its names are the least distinctive."""
_CLASS = re.compile(
    r"(?:(?:class|year|period|section) ?)?\d{1,2} ?[a-z]|(?:class|period) ?\d+|[^-_ ]+班", re.I
)


def find_work(files: Sequence[File], encoding: str | None) -> tuple[list[Work], list[File]]:
    """Each student's work among the files, and the files that belong to no platform's download."""
    groups = defaultdict(list)
    for platform, submissions in _PLATFORMS.items():
        found = list(submissions(files, encoding))
        for submitted in found:
            class_name = submitted.class_name or _class_of(submitted.folder)
            groups[platform, submitted.folder, submitted.label].append(
                replace(submitted, class_name=class_name)
            )
        taken = {submitted.file for submitted in found}
        files = [file for file in files if file not in taken]
    # Several downloads in one input are told apart by their folders.
    shared = posixpath.commonpath([folder for _, folder, _ in groups] or [""]) + "/"
    work = [
        Work(re.sub(r"(?i)\.zip/", "/", folder.removeprefix(shared)) + label, platform, submitted, encoding)
        for (platform, folder, label), submitted in groups.items()
    ]
    return work, list(files)


def _class_of(folder: str) -> str:
    """A download is often saved under its class's name, or in a folder of that name."""
    for name in reversed(folder.split("/")):
        stem = name.removesuffix(".zip")
        if (found := _CLASS.match(stem)) and (found[0] == stem or found[0].endswith("班")):
            return found[0]
    return ""
