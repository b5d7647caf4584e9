"""A grader as JSON, safetensors and LightGBM text. Nothing here can run code when it is read."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import safetensors.numpy

from aes.core.errors import AesError
from aes.features.catalogue import CATALOGUE
from aes.features.content_weights import ContentWeights
from aes.grading.calibration import Calibration
from aes.grading.fitted import FittedGrader
from aes.grading.forest import Forest
from aes.grading.formula import Formula, Linear
from aes.grading.profile import TrainingProfile
from aes.grading.provenance import Provenance
from aes.grading.scale import Scale
from aes.languages.wording import Message, some_of

Record = dict[str, Any]


def pack(grader: FittedGrader, stem: str) -> tuple[Record, dict[str, bytes]]:
    """The grader's JSON record, and its files by name. Its prior is the caller's to pack."""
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
    }
    trees = formula.forest.to_text(list(grader.typical))
    return record, {f"{stem}.safetensors": safetensors.numpy.save(arrays), f"{stem}.txt": trees.encode()}


def unpack(record: Record, files: Mapping[str, bytes], prior: FittedGrader | None = None) -> FittedGrader:
    if unknown := [name for name in record["features"] if name not in CATALOGUE]:
        raise AesError(Message("grader.unknown_feature", name=unknown[0]))
    fields = {part: dict(numbers) for part, numbers in record["numbers"].items()}
    for key, array in safetensors.numpy.load(files[f"{record['files']}.safetensors"]).items():
        part, name = key.split(".")
        fields[part][name] = array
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
    )
