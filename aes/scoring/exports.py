"""Write the essays' arguments or features, for use elsewhere."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import DEEP, KNOWN_GROUPS, LEARNED_GROUPS, check_groups, names
from aes.features.content_weights import SOURCES
from aes.files.arguments import argument_record
from aes.files.brat import write_brat
from aes.files.columns import column_key
from aes.files.essays import Essays
from aes.files.grid import Row
from aes.files.opening import as_essays
from aes.files.own_tables import starts_with, write_own_table
from aes.files.replacement import StrPath
from aes.grading.model import Model
from aes.grading.scoring import ModelChoice, open_model
from aes.languages.wording import Message, unknown_choice
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse, mine
from aes.pipeline.options import RunOptions
from aes.scoring.summary import Summary

_ABOUT = ("id", "language", "status", "reason")
_STUDENT = ("name", "class")


def write_arguments(
    essays: Any,
    output: StrPath,
    *,
    miner: MinerChoice = None,
    format: Literal["jsonl", "brat"] | None = None,
    force: bool = False,
    **options: Unpack[RunOptions],
) -> Summary:
    """Mine each whole essay into an argument file or a brat folder.

    Parameters
    ----------
    essays : what `read_essays` takes or returns
    output : path
        A .jsonl file, or a folder.
    miner : Miner or path, optional
        By default each language has its built-in one.
    format : {"jsonl", "brat"}, optional
        By default a name without an extension means brat.
    force : bool
        Replace the file even if it is not an unedited output of this function.
    **options
        As for `analyse`.

    Examples
    --------
    >>> import tempfile
    >>> print(write_arguments("examples/essays/en-01.txt", Path(tempfile.mkdtemp(), "arguments.jsonl")))
    Mined 1 of 1 essay.
    """
    suffix = Path(output).suffix.lower()
    format = format or ("jsonl" if suffix else "brat")
    if format not in ("jsonl", "brat"):
        raise unknown_choice("argument format", format, ("jsonl", "brat"))
    if format == "jsonl" and suffix != ".jsonl":
        raise AesError(Message("running.not_jsonl", path=output))
    essays, summary = as_essays(essays), Summary("mined")

    def counted() -> Iterator[tuple[Essay, Analysis]]:
        for essay, analysis in mine(essays, miner=miner, **options):
            summary.count(essay, analysis)
            summary.notes[Message("summary.notes.own_argument")] += bool(essay.argument)
            yield essay, analysis

    if format == "brat":
        write_brat(((essay, analysis.argument) for essay, analysis in counted() if analysis.ok), output)
    else:
        lines = (_argument_line(*pair) for pair in counted())
        write_own_table(lines, output, "arguments", _are_mined, force=force)
    return summary


def _are_mined(rows: Iterator[Row]) -> bool:
    """The miner gives each component a confidence, and a person who labels one does not."""
    return all(
        list(row.record)[:2] == ["format", "id"]
        and list(row.record)[-1] in ("relations", "problem")
        and all("confidence" in part or part["type"] == "other" for part in row.record["components"])
        for row in rows
    )


def _argument_line(essay: Essay, analysis: Analysis) -> dict[str, Any]:
    line = argument_record(essay, analysis.argument, analysis.language)
    return line if analysis.ok else line | {"problem": analysis.reason}


def write_features(
    essays: Any,
    output: StrPath | None,
    *,
    groups: Iterable[str] | None = None,
    model: ModelChoice = None,
    miner: MinerChoice = None,
    force: bool = False,
    **options: Unpack[RunOptions],
) -> Summary:
    """Write a table of the features that a grader sees.

    Parameters
    ----------
    essays : what `read_essays` takes or returns
    output : path or None
        A .csv, .tsv, .xlsx or .jsonl file. None prints CSV.
    groups : list of str, optional
        The feature groups. By default they are all written.
    model : Model, path or "builtin", optional
        The miner and the fitted `content` scores come from it. By default it is the built-in one.
    miner : Miner or path, optional
        In place of a model. The group `content` is then left out.
    force : bool
        Replace the file even if it is not an unedited table of features.
    **options
        As for `analyse`.

    Examples
    --------
    >>> import tempfile
    >>> output = Path(tempfile.mkdtemp(), "features.csv")
    >>> print(write_features("examples/essays/en-01.txt", output, groups=["length"]))
    Measured 1 of 1 essay.
    """
    chosen = check_groups(groups)
    if miner is not None:
        if model is not None or (groups is not None and "content" in chosen):
            raise AesError(Message("running.model_and_miner"))
        chosen = [group for group in chosen if group != "content"]
    own = open_model(model)
    if DEEP in chosen and not (own and DEEP in own.groups):
        raise AesError(Message("running.deep_needs_model"))
    learned = names([group for group in chosen if group in LEARNED_GROUPS])
    essays, summary = as_essays(essays), Summary("measured")

    def rows() -> Iterator[dict[str, Any]]:
        for essay, analysis in analyse(essays, miner=own.miner if own else miner, groups=chosen, **options):
            summary.count(essay, analysis)
            about = {"language": analysis.language, "status": analysis.status, "reason": analysis.reason}
            student = {name: essay.columns.get(name) for name in _STUDENT}
            row = {"id": essay.id, **about, **student, **analysis.features}
            if learned and analysis.ok and analysis.language:
                row |= _content(analysis, own or Model.builtin(analysis.language), learned, summary)
            yield row

    known = essays.columns if isinstance(essays, Essays) else ()
    columns = (*_ABOUT, *(name for name in _STUDENT if name in known), *names(chosen))
    write_own_table(rows(), output, "features", _are_features, columns=columns, force=force)
    return summary


def _are_features(rows: Iterator[Row]) -> bool:
    known = {*_ABOUT, *_STUDENT, *map(column_key, names(KNOWN_GROUPS))}
    return all(
        starts_with(row, *_ABOUT) and row.cells["status"] and row.cells.keys() <= known for row in rows
    )


def _content(analysis: Analysis, model: Model, wanted: list[str], summary: Summary) -> dict[str, float]:
    cells: dict[str, list[Any]] = {
        "digest": [analysis.digest],
        "ngrams": [analysis.ngrams],
        "vector": [analysis.vector],
        "deep_vector": [analysis.deep_vector],
    }
    if model.grader.seen(pd.DataFrame(cells))[0]:
        # Those scores would give its mark away.
        summary.notes[Message("summary.notes.no_content")] += 1
        return {}
    fitted = model.grader.content
    return {name: fitted[name].apply(cells[SOURCES[name]])[0] for name in wanted if name in fitted}
