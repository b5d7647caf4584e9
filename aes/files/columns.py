"""Which column is which, whatever a table calls it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from aes.core.errors import AesError

USUAL_NAMES = {
    "id": "id essay_id essay_id_comp text_id file filename student_id student_number student_no "
    "candidate_id candidate_number candidate 编号 編號 作文编号 文件名 文件 学号 學號 考号 准考证号 "
    "student pupil name student_name full_name 姓名 学生",
    "text": "text essay full_text essay_text response answer body 作文 正文 作文内容 作文正文 文本 文章 內文",
    "score": "score scores mark marks grade holistic_score holistic_essay_score domain1_score final_score "
    "overall total total_score 分数 分數 得分 成绩 成績 评分 評分 总分 總分 等级 等級 作文分数 作文成绩",
    "prompt": "prompt prompt_name prompt_id essay_set question 作文题 试题 写作要求",
    "title": "title essay_title 标题 標題 题目 題目 作文题目",
    "language": "language lang 语言 語言",
}
"""By role. Of several ids the earliest here is used; for the other roles the user must choose."""
_ROLES = {name.replace("_", ""): role for role, names in USUAL_NAMES.items() for name in names.split()}
_REMARK = re.compile(r"\(.*\)|\[.*\]|/\s*\d+$|out of \d+$")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without what typing varies: `Essay ID` is `essay_id`."""
    return "_".join(fold(name).split())


def find_column(name: str, headers: Iterable[str]) -> str | None:
    """The header that a user means by this name."""
    alike = [header for header in headers if column_key(header) == column_key(name)]
    return name if name in alike else next(iter(alike), None)


def fold(text: str) -> str:
    """A name or value without its case, its full-width forms and the white space around it."""
    return unicodedata.normalize("NFKC", text).replace("\u200b", "").casefold().strip()


def usual_role(name: str) -> str | None:
    return _ROLES.get(_bare(name)) if len(name) < 60 else None


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", _REMARK.sub("", fold(name)))


def candidates(role: str, header: Iterable[str]) -> list[str]:
    """The columns that may play a role, the likeliest first."""
    order = list(_ROLES)
    return sorted((name for name in header if usual_role(name) == role), key=lambda n: order.index(_bare(n)))


def find_roles(header: Sequence[str], named: Mapping[str, str]) -> dict[str, str]:
    """The column of each role that the header has. `named` holds the user's choices, by role."""
    roles = {role: column_key(name) for role, name in named.items() if column_key(name) in header}
    for role in USUAL_NAMES:
        # A named id may be another table's: essays and their marks often call it differently.
        if role in roles or (role in named and role != "id"):
            continue
        found = [name for name in candidates(role, header) if name not in roles.values()]
        if role in found:
            roles[role] = role
        elif len(found) == 1 or (found and role == "id"):
            roles[role] = found[0]
        elif found and role != "score":  # Marks are not always needed; what needs them lists the columns.
            raise AesError(
                f"Both {found[0]} and {found[1]} could be the {role}. Name one with --{role}-column."
            )
    return roles


def missing_column(role: str, name: str | None, header: Iterable[str]) -> AesError:
    wanted = f"column {name!r}" if name else f"column for the {role}"
    shown = ", ".join(column[:30] for column in header)
    return AesError(f"It has no {wanted}. Its columns are: {shown}. Name one with --{role}-column.")


class Cells(Mapping[str, str]):
    """A row's cells, found by a column's name in any case or spacing."""

    def __init__(self, cells: dict[str, str]) -> None:
        self._cells = cells

    def __getitem__(self, name: str) -> str:
        return self._cells[column_key(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return repr(self._cells)
