"""A grader as JSON, safetensors and LightGBM text. Nothing here can run code when it is read."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy

from aes.core.errors import AesError
from aes.features.catalogue import CATALOGUE
from aes.features.content_weights import ContentWeights
from aes.grading.calibration import Calibration
from aes.grading.fitted import FittedGrader
from aes.grading.forest import Forest
from aes.grading.formula import Formula, Linear
from aes.grading.limits import Limit
from aes.grading.profile import TrainingProfile
from aes.grading.provenance import Provenance
from aes.grading.scale import Scale
from aes.grading.total import Total
from aes.languages.wording import Message, some_of

Record = dict[str, Any]
_LIMITS = "limits"


def pack_graders(graders: Mapping[str, FittedGrader]) -> tuple[Record, dict[str, bytes]]:
    """The manifest's entries for a model's graders, and their files. What they share is packed once."""
    priors = {grader.prior for grader in graders.values() if grader.prior}
    sets_of_criteria = {tuple(grader.criteria.items()) for grader in graders.values() if grader.criteria}
    if len(priors) > 1 or any(prior.prior for prior in priors) or len(sets_of_criteria) > 1:
        raise ValueError(
            "A model's graders may share one set of criteria, and one prior with none of its own."
        )
    criteria = dict(next(iter(sets_of_criteria), ()))
    files: dict[str, bytes] = {}

    def packed(grader: FittedGrader, stem: str) -> Record:
        record, own_files = _pack(grader, stem)
        files.update(own_files)
        return record

    entries: Record = {
        "graders": [],
        "prior": packed(priors.pop(), "prior") if priors else None,
        "criteria": {name: packed(grader, f"criterion-{name}") for name, grader in criteria.items()},
    }
    for number, (column, grader) in enumerate(graders.items(), 1):
        if isinstance(grader, Total):
            entries["total"] = {"column": column} | grader.to_json()
        elif criteria.get(column) is grader:
            entries["graders"].append({"column": column, "is_criterion": True})
        else:
            about = {"column": column, "builds_on_prior": bool(grader.prior)}
            entries["graders"].append(about | packed(grader, f"grader-{number}"))
    return entries, files


def unpack_graders(entries: Record, files: Mapping[str, bytes]) -> dict[str, FittedGrader]:
    """The reverse of `pack_graders`."""
    criteria = {name: _unpack(record, files) for name, record in entries.get("criteria", {}).items()}
    prior = entries["prior"] and _unpack(entries["prior"], files, None, criteria)
    graders = {
        record["column"]: criteria[record["column"]]
        if record.get("is_criterion")
        else _unpack(record, files, prior if record["builds_on_prior"] else None, criteria)
        for record in entries["graders"]
    }
    total = entries.get("total")
    return {total["column"]: Total.from_json(total, graders)} | graders if total else graders


def column_records(entries: Record) -> list[Record]:
    """The record of each score column, in order."""
    return [entries["total"], *entries["graders"]] if "total" in entries else entries["graders"]


def _pack(grader: FittedGrader, stem: str) -> tuple[Record, dict[str, bytes]]:
    """The grader's JSON record, and its files by name. Its prior and criteria are the caller's to pack."""
    if grader.own_groups:
        raise AesError(Message("own_features.cannot_save", names=some_of(grader.own_groups)))
    formula, calibration = grader.formula, grader.calibration
    parts = {"linear": formula.linear, "calibration": calibration, "provenance": grader.provenance}
    fields = {part: vars(value) for part, value in (parts | dict(grader.content)).items()}
    arrays = {
        f"{part}.{name}": np.ascontiguousarray(value)
        for part, values in fields.items()
        for name, value in values.items()
        if isinstance(value, np.ndarray)
    }
    for limit in grader.limits:
        arrays[f"{_LIMITS}.{limit.name}"] = np.array([limit.before, limit.after], np.float32)
    record = {
        "files": stem,
        "kind": grader.kind,
        "scale": asdict(grader.scale),
        "features": list(grader.typical),
        "typical": list(grader.typical.values()),
        "intercept": formula.intercept,
        "prior_weight": formula.prior_weight,
        "content": list(grader.content),
        "numbers": {
            part: {name: value for name, value in values.items() if isinstance(value, int | float)}
            for part, values in fields.items()
        },
        "profile": grader.profile and grader.profile.to_json(),
        "by_paragraph": grader.by_paragraph,
        "weighs_criteria": bool(grader.criteria),
        "limits": [
            {"name": limit.name, "side": limit.side, "bound": limit.bound, "columns": list(limit.before)}
            for limit in grader.limits
        ],
    }
    trees = formula.forest.to_text(list(grader.typical))
    return record, {f"{stem}.safetensors": safetensors.numpy.save(arrays), f"{stem}.txt": trees.encode()}


def _unpack(
    record: Record,
    files: Mapping[str, bytes],
    prior: FittedGrader | None = None,
    criteria: Mapping[str, FittedGrader] | None = None,
) -> FittedGrader:
    """The reverse of `_pack`. A record of format 1 lacks the last three of its entries."""
    if unknown := [name for name in record["features"] if name not in CATALOGUE]:
        raise AesError(Message("grader.unknown_feature", name=unknown[0]))
    fields = {part: dict(numbers) for part, numbers in record["numbers"].items()}
    for key, array in safetensors.numpy.load(files[f"{record['files']}.safetensors"]).items():
        part, name = key.split(".")
        fields.setdefault(part, {})[name] = array
    forest = Forest.from_text(files[f"{record['files']}.txt"].decode())
    scale = Scale(**{"top_is_known": False} | record["scale"])  # Release 0.1 did not record it.
    return FittedGrader(
        record["kind"],
        dict(zip(record["features"], record["typical"], strict=True)),
        Formula(record["intercept"], Linear(**fields["linear"]), forest, record["prior_weight"]),
        Calibration(scale, **fields["calibration"]),
        Provenance(**fields["provenance"]),
        {name: ContentWeights(**fields[name]) for name in record["content"]},
        record["profile"] and TrainingProfile.from_json(record["profile"]),
        prior,
        criteria=criteria if criteria and record.get("weighs_criteria") else {},
        by_paragraph=tuple(record.get("by_paragraph", ())),
        limits=tuple(_limit(each, fields[_LIMITS][each["name"]]) for each in record.get("limits", ())),
    )


def _limit(record: Record, rows: np.ndarray) -> Limit:
    before, after = (pd.DataFrame(side, columns=record["columns"], dtype=float) for side in rows)
    return Limit(record["name"], before, after, record["side"], record["bound"])
