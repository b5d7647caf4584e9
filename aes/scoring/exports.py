"""Write the essays' arguments or features, for use elsewhere."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import check_groups, names
from aes.features.content_weights import SOURCES
from aes.files.arguments import argument_record
from aes.files.brat import write_brat
from aes.files.opening import as_essays
from aes.files.replacement import StrPath
from aes.files.table_writing import write_table
from aes.grading.model import Model
from aes.grading.scoring import ModelChoice, open_model
from aes.languages.wording import Message, unknown_choice
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse, mine
from aes.pipeline.options import RunOptions
from aes.scoring.summary import Summary


def write_arguments(
    essays: Any,
    output: StrPath,
    *,
    miner: MinerChoice = None,
    format: Literal["jsonl", "brat"] | None = None,
    **options: Unpack[RunOptions],
) -> Summary:
    """Mine each whole essay into a .jsonl file or a brat folder. A name without an extension means brat."""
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
        write_table((_argument_line(*pair) for pair in counted()), output)
    return summary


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
    **options: Unpack[RunOptions],
) -> Summary:
    """Write a table of the features that a grader sees; to standard output if `output` is None.

    The `content` scores are fitted, so they come from `model` (by default the built-in one), as does the
    miner. With a `miner` in its place, that group is left out.
    """
    chosen = check_groups(groups)
    if miner is not None:
        if model is not None or (groups is not None and "content" in chosen):
            raise AesError(Message("running.model_and_miner"))
        chosen = [group for group in chosen if group != "content"]
    own = open_model(model)
    essays, summary = as_essays(essays), Summary("measured")

    def rows() -> Iterator[dict[str, Any]]:
        for essay, analysis in analyse(essays, miner=own.miner if own else miner, groups=chosen, **options):
            summary.count(essay, analysis)
            about = {"language": analysis.language, "status": analysis.status, "reason": analysis.reason}
            row = {"id": essay.id, **about, **analysis.features}
            if "content" in chosen and analysis.ok and analysis.language:
                row |= _content(analysis, own or Model.builtin(analysis.language), summary)
            yield row

    write_table(rows(), output, ["id", "language", "status", "reason", *names(chosen)])
    return summary


def _content(analysis: Analysis, model: Model, summary: Summary) -> dict[str, float]:
    cells: dict[str, list[Any]] = {
        "digest": [analysis.digest],
        "ngrams": [analysis.ngrams],
        "vector": [analysis.vector],
    }
    if model.grader.seen(pd.DataFrame(cells))[0]:
        # Those scores would give its mark away.
        summary.notes[Message("summary.notes.no_content")] += 1
        return {}
    return {name: weights.apply(cells[SOURCES[name]])[0] for name, weights in model.grader.content.items()}
