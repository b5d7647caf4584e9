"""An earlier table of scores: which of its marks are the machine's, and which a person typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import column_key
from aes.grading.marks import read_number
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.scored import Scored
from aes.languages.wording import Message
from aes.scoring.given_marks import is_given, is_same_mark, read_given

Cells = Mapping[str, str]
_OWN_COLUMNS = {*Scored(Essay("", ""), Analysis()).row(with_overrides=True), "name", "class", "given_score"}
_TRAIT_COLUMN = re.compile(r"(?:raw_|machine_)?score_(.+)")
_DOUBT_DECIMALS = 3


def is_table_of_scores(columns: Collection[str]) -> bool:
    return "score" in columns and any(
        name in columns for name in ("raw_score", "machine_score", "grader_hash")
    )


def added_columns(columns: Collection[str]) -> list[str]:
    """Those that aes does not write."""

    def is_of_a_trait(name: str) -> bool:
        trait = _TRAIT_COLUMN.fullmatch(name)
        return trait is not None and f"raw_score_{trait[1]}" in columns

    return [name for name in columns if name not in _OWN_COLUMNS and not is_of_a_trait(name)]


def typed_marks(rows: Sequence[Cells], column: str, models: Iterable[Model]) -> list[str]:
    """For each row, the mark in the column if it is a person's, and else an empty string.

    Only the table itself is asked, since the essays, the prompt or the grader may have changed since.
    Raises if it cannot tell.
    """
    by_grader: dict[str, list[int]] = defaultdict(list)
    typed = [row.get(column, "") if is_given(row.get(column, "")) else "" for row in rows]
    for position, row in enumerate(rows):
        if not typed[position]:
            continue
        if f"machine_{column}" in row:
            if is_same_mark(typed[position], row[f"machine_{column}"]):
                typed[position] = ""
        elif f"raw_{column}" not in row:
            raise _cannot_tell()
        elif row[f"raw_{column}"]:
            by_grader[row.get("grader_hash", "")].append(position)
    known = {model.hash: model for model in models}
    for grader_hash, positions in by_grader.items():
        verdicts = _are_machines([rows[position] for position in positions], column, known.get(grader_hash))
        for position, is_machines in zip(positions, verdicts, strict=True):
            typed[position] = "" if is_machines else typed[position]
    return typed


def _are_machines(rows: Sequence[Cells], column: str, model: Model | None) -> list[bool]:
    try:
        raw = [float(row[f"raw_{column}"]) for row in rows]
        marks = [row[column] for row in rows]
        if model is None:
            return _by_doubt(rows, raw) if column == "score" else _by_order(marks, raw)
        graders = {f"score_{column_key(name)}": grader for name, grader in model.graders.items()}
        grader = model.grader if column == "score" else graders[column]
    except (KeyError, ValueError) as error:
        raise _cannot_tell() from error
    return list(map(is_same_mark, marks, map(grader.scale.format, grader.grade(raw))))


def _by_doubt(rows: Sequence[Cells], raw: Sequence[float]) -> list[bool]:
    """Doubt is a grader's usual squared error plus that of its own mark. Another mark breaks the sum."""
    scale = Scale.from_text(rows[0]["scale"].replace(" in steps of ", ":"))
    usual_errors: list[float | None] = []
    for row, raw_score in zip(rows, raw, strict=True):
        mark = read_given(row["score"], scale)
        if mark is None or mark.score is None:
            usual_errors.append(None)
            continue
        rounding = mark.score - min(max(raw_score, scale.minimum), scale.maximum)
        if len(rows) == 1:
            return [abs(rounding) <= scale.step / 2]
        usual_errors.append(float(row["doubt"]) - rounding**2)
    rounded = Counter(round(error, _DOUBT_DECIMALS) for error in usual_errors if error is not None)
    usual = max(rounded, key=rounded.__getitem__, default=0.0)
    verdicts = [error is not None and abs(error - usual) < 10**-_DOUBT_DECIMALS for error in usual_errors]
    if 2 * sum(verdicts) <= len(verdicts):
        raise _cannot_tell()
    return verdicts


def _by_order(marks: Sequence[str], raw: Sequence[float]) -> list[bool]:
    """Sorted by raw score, the machine's marks never fall, and never return to an earlier grade."""
    in_order = [mark for _, mark in sorted(zip(raw, marks, strict=True))]
    numbers = [read[0] for read in map(read_number, in_order) if read]
    if numbers != sorted(numbers) or in_order != sorted(in_order, key=in_order.index):
        raise _cannot_tell()
    return [True] * len(marks)


def _cannot_tell() -> AesError:
    return AesError(Message("scoring.cannot_tell"))
