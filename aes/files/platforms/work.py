"""One student's files for one assignment, read as one essay with its drafts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath

from aes.core.errors import AesError
from aes.files.limits import check_length
from aes.files.listed import Content
from aes.files.platforms.submission import Submitted
from aes.languages.wording import Message

_LONGEST_NOTE = 200
"""In bytes of UTF-8, so that it is about as many words in both languages: "My essay is attached." """
_LARGEST_EXTRA = 0.25
"""Of the essay's length: a cover sheet or a list of sources."""
_FLAG = "several_files"


@dataclass(frozen=True)
class Work:
    id: str
    platform: str
    files: Sequence[Submitted]
    encoding: str | None

    @property
    def attempts(self) -> list[list[Submitted]]:
        """The oldest first."""
        attempt = attrgetter("attempt")
        return [list(files) for _, files in groupby(sorted(self.files, key=attempt), attempt)]

    @property
    def last(self) -> Submitted:
        return self.attempts[-1][-1]

    @property
    def cells(self) -> dict[str, str]:
        last = self.last
        late = {True: "yes", False: "no", None: ""}[last.is_late]
        student = {"name": last.name, "class": last.class_name, "student_id": last.student_id}
        return student | {"late": late, "platform": self.platform}

    def read(self) -> Content:
        """The last submission. If that is unreadable, no earlier one is scored in its place."""
        *earlier, last = self.attempts
        if self.last.problem:
            raise AesError(self.last.problem)
        essay, drafts = self._essay(last), []
        for files in earlier:
            with suppress(AesError):
                drafts.append(self._essay(files).text)
        # The last upload may be only a list of sources.
        if drafts and 2 * len(essay.text) < len(drafts[-1]):
            essay = _flagged(essay)
        return essay._replace(drafts=tuple(draft for draft in drafts if draft and draft != essay.text))

    def _essay(self, files: list[Submitted]) -> Content:
        """The essay among files that were handed in together."""
        contents, problems = {}, []
        for submitted in files:
            name = PurePosixPath(submitted.file.name).name
            try:
                content = submitted.read(submitted.file, self.encoding)
                check_length(len(content.text))
                contents[submitted.file.name] = content
            except AesError as error:
                problems.append(Message("documents.platforms.in_file", name=name, problem=error))
        essay = max(contents.values(), key=lambda content: len(content.text), default=Content(""))
        if problems and _is_note(essay):
            raise AesError(problems[0])
        others = {
            name: each
            for name, each in contents.items()
            if _letters(each) != _letters(essay) and not _is_note(each)
        }
        if any(len(other.text) > _LARGEST_EXTRA * len(essay.text) for other in others.values()):
            names = ", ".join(
                PurePosixPath(name).name for name, each in contents.items() if not _is_note(each)
            )
            raise AesError(Message("documents.platforms.several_documents", names=names))
        return _flagged(essay) if others or problems else essay


def _is_note(content: Content) -> bool:
    return len(content.text.encode(errors="replace")) <= _LONGEST_NOTE


def _letters(content: Content) -> str:
    """They are the same in a document and in its PDF."""
    return "".join(filter(str.isalnum, content.text))


def _flagged(content: Content) -> Content:
    return content if _FLAG in content.flags else content._replace(flags=(*content.flags, _FLAG))
