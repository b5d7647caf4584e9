"""Blackboard: `Title_USER_attempt_TIME_original name`, beside a receipt `Title_USER_attempt_TIME.txt`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from aes.core.errors import AesError
from aes.files.documents import plain_text
from aes.files.html import typed_text
from aes.files.listed import Content
from aes.files.listing import File, parsing
from aes.files.platforms.submission import Submitted
from aes.languages.wording import Message

_PLACE = re.compile(
    r"(?P<folder>(?:.*?/)??)(?P<label>[^/]+?_(?P<user>[^/_]+))_(?:attempt|尝试|嘗試)_"
    r"(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
_STUDENT = re.compile(r"[^:：\n]+[:：] *(?P<name>.*?) *\((?P<user>[^()\n]+)\)\s*?$", re.MULTILINE)
_TYPED = re.compile(r"^Submission Field:\s*(.*)^Comments:\s*?$", re.DOTALL | re.MULTILINE)
_TYPED_TO_THE_END = re.compile(r"^Submission Field:\s*(.*?)(?:^Files:\s*?$|\Z)", re.DOTALL | re.MULTILINE)
_NOTHING_TYPED = "There is no student submission text data"


def submissions(files: Sequence[File], encoding: str | None) -> Iterator[Submitted]:
    matches = {file: match for file in files if (match := _PLACE.fullmatch(file.place))}
    receipts = {file: _receipt(file, encoding) for file, match in matches.items() if match["receipt"]}
    students = {matches[file]["label"]: _STUDENT.match(receipt) for file, receipt in receipts.items()}
    uploads = Counter(match.group("label", "time") for match in matches.values() if not match["receipt"])
    for file, match in matches.items():
        student = students.get(match["label"])
        submitted = Submitted(
            file,
            match["folder"],
            match["label"],
            name=student["name"] if student else "",
            student_id=student["user"] if student else match["user"],
            attempt=int(match["time"].replace("-", "")),
        )
        if not match["receipt"]:
            yield submitted
        elif "Submission Field:" in receipts[file] or uploads[match.group("label", "time")]:
            yield replace(submitted, read=_typed_answer)
        else:
            yield replace(submitted, problem=Message("documents.platforms.unknown_receipt"))


def _receipt(file: File, encoding: str | None) -> str:
    with suppress(AesError), parsing(".txt"):
        return plain_text(file, encoding)
    return ""


def _typed_answer(file: File, encoding: str | None) -> Content:
    receipt = _receipt(file, encoding)
    field = _TYPED.search(receipt) or _TYPED_TO_THE_END.search(receipt)
    return typed_text(field[1].strip() if field and not field[1].startswith(_NOTHING_TYPED) else "")
