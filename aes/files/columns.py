"""Which column is which, whatever a table calls it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from aes.core.errors import AesError
from aes.languages.wording import Message

_FULL_NAMES = (
    "student pupil name student_name full_name pupil_name your_name learner learner_name candidate_name "
    "student's_name pupil's_name 姓名 学生 學生 学生姓名 學生姓名 你的姓名 您的姓名 全名"
)
_GIVEN_NAMES = "first_name forename given_name 名 名字"
_SURNAMES = "last_name surname family_name 姓 姓氏"
_CLASSES = "class class_name your_class form tutor_group section 班级 班級 班 班别 行政班"
_ACCOUNTS = "identifier username sis_user_id sis_login_id id_number email email_address 用户名 标识符"
"""They tell students apart in a sheet, but never become an essay's id."""
GIVEN_ID = "given_id"
"""The cell with an essay's id as the input gave it, where aes had to number the essay."""

USUAL_NAMES = {
    "id": "id essay_id essay_id_comp text_id file filename student_id student_number student_no "
    "candidate_id candidate_number candidate 编号 編號 作文编号 文件名 文件 "
    "学号 學號 学号_工号 考号 准考证号 " + _FULL_NAMES,
    "text": "text essay full_text essay_text response answer body 作文 正文 作文内容 作文正文 文本 文章 內文",
    "score": "score scores mark marks grade holistic_score holistic_essay_score domain1_score final_score "
    "overall total total_score 分数 分數 得分 成绩 成績 评分 評分 总分 總分 等级 等級 作文分数 作文成绩",
    "prompt": "prompt prompt_name prompt_id essay_set question 作文题 试题 写作要求",
    "title": "title essay_title 标题 標題 题目 題目 作文题目",
    "language": "language lang 语言 語言",
}
"""By role. Of several ids the earliest here is used; for the other roles the user must choose."""
_ROLES = {re.sub("['_]", "", name): role for role, names in USUAL_NAMES.items() for name in names.split()}
_REMARK = re.compile(r"\(.*\)|\[.*\]|/[\s_]*\d+$|out[ _]of[ _]\d+$")
_FULL_MARKS = re.compile(
    r"(?:out of|total pts|max(?:imum)?|满分|滿分|[(\[] ?/|(?<!\d)/|(?<= )/)[ :.]*(\d+(?:\.\d+)?)(?![\d/])"
    r"|[(\[](\d+(?:\.\d+)?) ?(?:分|marks|points|pts)[)\]]"
)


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


@lru_cache(maxsize=4096)
def is_called(column: str, names: str) -> bool:
    """Whether the column has one of these names, which spaces separate.

    >>> is_called("My mark (out of 6)", "my_mark my_score")
    True
    """
    return len(column) < 60 and _bare(column) in map(_bare, names.split())


def is_id(column: str) -> bool:
    """Whether it holds numbers, file names or accounts that tell essays apart, and not people's names."""
    return (usual_role(column) == "id" and not is_called(column, _FULL_NAMES)) or is_called(column, _ACCOUNTS)


def is_identity(column: str) -> bool:
    """Whether it holds an id, a name or a part of one."""
    return usual_role(column) == "id" or is_called(column, f"{_ACCOUNTS} {_GIVEN_NAMES} {_SURNAMES}")


def is_class(column: str) -> bool:
    return is_called(column, _CLASSES)


def student_cells(cells: Mapping[str, str]) -> dict[str, str]:
    """The student's `name` and `class`, where the row has them under any usual heading.

    >>> student_cells({"surname": "Lee", "first_name": "Ann", "班级": "9B"})
    {'name': 'Ann Lee', 'class': '9B'}
    """

    def under(names: str) -> list[str]:
        return [cell for column, cell in cells.items() if is_called(column, names)]

    names, given, surnames = under(_FULL_NAMES), under(_GIVEN_NAMES), under(_SURNAMES)
    if surnames and (given or "name" in cells):
        first = (given or [cells["name"]])[0]
        names = [first if surnames[0] in first.split() else f"{first} {surnames[0]}".strip()]
    # A column called Student may hold numbers, beside one with the names.
    found = {"name": sorted(names or given, key=_has_digits), "class": under("class") or under(_CLASSES)}
    return {column: values[0] for column, values in found.items() if values}


def full_marks(heading: str) -> float | None:
    """What a heading says that its marks are out of.

    >>> full_marks("Essay (out of 20)"), full_marks("作文（满分60）"), full_marks("Essay 12/3")
    (20.0, 60.0, None)
    """
    stated = _FULL_MARKS.search(fold(heading).replace("_", " "))
    return float(stated[1] or stated[2]) if stated else None


def _has_digits(cell: str) -> bool:
    return any(map(str.isdigit, cell))


@lru_cache(maxsize=4096)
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
            raise AesError(Message("tables.two_columns", one=found[0], other=found[1], role=role))
    return roles


def missing_column(role: str, name: str | None, header: Iterable[str]) -> AesError:
    shown = ", ".join(column[:30] for column in header if column != GIVEN_ID)
    key = "tables.no_such_column" if name else "tables.no_column_for"
    return AesError(Message(key, name=name, role=role, columns=shown))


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
