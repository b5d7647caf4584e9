"""Score a whole batch: the table of scores with near-copies flagged, people's overrides and the report."""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from aes.core.analysis import Analysis
from aes.core.essay import Essay
from aes.files.essays import students_of
from aes.files.opening import as_essays, index_of
from aes.files.replacement import StrPath
from aes.files.table_writing import write_table
from aes.grading.scored import Scored
from aes.grading.scoring import ModelChoice, open_model, score_essays
from aes.languages.wording import Message
from aes.pipeline.options import RunOptions
from aes.scoring.overrides import Overrides
from aes.scoring.summary import Summary
from aes.stats.near_copies import near_copies

if TYPE_CHECKING:
    from aes.report.writer import Report

_SPOOL_BYTES_IN_MEMORY = 1_000_000


def score(
    inputs: Any,
    model: ModelChoice = None,
    *,
    report: StrPath | None = None,
    report_language: str | None = None,
    overrides: StrPath | None = None,
    overrides_encoding: str | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """The table that `aes score` writes, with a row for every essay in input order.

    `inputs` is what `read_essays` takes or, for its options, what it returns. `write_scores` gives the rest.
    """
    essays = as_essays(inputs)
    with _opened(report, report_language) as pages:
        rows = _rows(essays, model, pages, overrides, overrides_encoding, Summary("scored"), options)
        return pd.DataFrame(list(rows), index=index_of(inputs))


def write_scores(
    essays: Any,
    output: StrPath | None,
    model: ModelChoice = None,
    *,
    report: StrPath | None = None,
    report_language: str | None = None,
    overrides: StrPath | None = None,
    overrides_encoding: str | None = None,
    **options: Unpack[RunOptions],
) -> Summary:
    """Score any number of essays into a table file, or to standard output if `output` is None.

    `model` is a model or its folder; by default each language has its built-in one. `report` is a folder for
    the teacher's pages, and `overrides` a sheet of marks that people corrected.
    """
    essays, summary = as_essays(essays), Summary("scored")
    with _opened(report, report_language) as pages:
        if pages and report and output and Path(output).resolve().is_relative_to(Path(report).resolve()):
            # The report replaces its whole folder, so a table inside it must arrive with it.
            output = pages.folder / Path(output).resolve().relative_to(Path(report).resolve())
        write_table(_rows(essays, model, pages, overrides, overrides_encoding, summary, options), output)
    return summary


def _opened(report: StrPath | None, language: str | None) -> AbstractContextManager["Report | None"]:
    if report is None:
        return nullcontext()
    from aes.report.writer import open_report

    return open_report(report, language)


def _rows(
    essays: Iterable[Essay],
    model: ModelChoice,
    report: "Report | None",
    overrides: StrPath | None,
    encoding: str | None,
    summary: Summary,
    options: RunOptions,
) -> Iterator[dict[str, Any]]:
    """The first essay may be a copy of the last, so the rows wait on disk until all have been seen."""
    model, corrections = open_model(model), None
    if overrides:
        essays = list(essays) if isinstance(essays, Iterator) else essays
        corrections = Overrides(overrides, students_of(essays), model, encoding)
    scores = score_essays(essays, model, explain=report is not None, **options)
    ids, signatures = [], []
    columns = dict.fromkeys(Scored(Essay("", ""), Analysis()).row(bool(overrides)))
    with SpooledTemporaryFile(_SPOOL_BYTES_IN_MEMORY) as spool:
        for scored in map(corrections.apply, scores) if corrections else scores:
            summary.count(scored.essay, scored.analysis)
            summary.notes[Message("summary.notes.by_a_person")] += bool(
                scored.override and scored.override.mark
            )
            summary.notes[Message("summary.notes.mined_afresh")] += bool(
                scored.analysis.ok and scored.essay.argument not in (None, scored.analysis.argument)
            )
            if scored.model:
                summary.models[scored.model.language] = scored.model
            if report:
                report.add(scored)
            row = scored.row(bool(overrides))
            columns |= dict.fromkeys(row)  # Each language's model may have traits of its own.
            spool.write(json.dumps(row).encode() + b"\n")
            ids.append(scored.essay.id)
            signatures.append(scored.analysis.signature)

        copies = near_copies(signatures)
        spool.seek(0)
        for position, line in enumerate(spool):
            row = columns | json.loads(line)
            if position in copies:
                row |= {"flags": f"{row['flags']} near_copy".lstrip(), "near_copy_of": ids[copies[position]]}
                if report:
                    report.flag_near_copy(position, copies[position])
            summary.flagged += bool(row["flags"])
            summary.flags.update(row["flags"].split())
            yield row
