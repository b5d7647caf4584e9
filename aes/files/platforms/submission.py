"""What a platform's module makes of each file of a download."""

from collections.abc import Callable
from dataclasses import dataclass

from aes.files.documents import read_document
from aes.files.listed import Content
from aes.files.listing import File


@dataclass(frozen=True)
class Submitted:
    """A file that a student handed in, or that holds a typed answer."""

    file: File
    folder: str
    """The part of the file's `place` that lies above the platform's own layout."""
    label: str
    """It is equal for all of one student's files for one assignment, and becomes the essay's id."""
    name: str = ""
    student_id: str = ""
    class_name: str = ""
    is_late: bool | None = None
    """None if the download does not say."""
    attempt: int = 0
    """A later submission has a higher number. Files that were handed in together share one."""
    problem: str = ""
    """Why the essay cannot be scored, if this file belongs to the student's last submission."""
    read: Callable[[File, str | None], Content] = read_document
