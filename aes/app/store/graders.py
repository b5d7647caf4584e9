"""The grader that proposes an assignment's marks, and those that the teacher has kept."""

import io
import json
import sqlite3
import zipfile
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from aes.app.store.assignments import Assignment
from aes.app.store.database import Store
from aes.core.errors import AesError
from aes.files.file_names import FileNames
from aes.grading import manifest
from aes.grading.calibration import Calibration
from aes.grading.marking import untaught_model
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.languages.wording import Message
from aes.mining.miner import Miner

UNTAUGHT, KEPT, LEARNED = "untaught", "kept", "learned"


@dataclass(frozen=True)
class GraderInUse:
    key: str
    """Stands for all that it was made from."""
    origin: str
    language: str
    marks: int
    """How many it learned from."""
    deep: bool
    calibration: Calibration


def in_use(store: Store, assignment: int) -> GraderInUse | None:
    row = store.first(
        "SELECT key, origin, language, marks, deep, calibration FROM graders WHERE assignment = ?", assignment
    )
    return _described(row) if row else None


def use(store: Store, assignment: int, key: str, origin: str, model: Model, deep: bool) -> None:
    """Make the model the assignment's grader."""
    calibration = model.grader.calibration
    store.put(
        "graders",
        assignment=assignment,
        key=key,
        origin=origin,
        language=model.language,
        marks=model.grader.provenance.size,
        deep=deep,
        calibration=json.dumps(asdict(calibration) | {"cuts": calibration.cuts.tolist()}),
        packed=_packed(model) if origin == LEARNED else None,
    )


def model_of(store: Store, assignment: Assignment) -> Model:
    """The assignment's grader, whole."""
    row = store.one("SELECT origin, language, packed FROM graders WHERE assignment = ?", assignment.id)
    if row["origin"] == LEARNED:
        return _unpacked(row["packed"])
    if row["origin"] == KEPT:
        return kept(store, assignment.settings.kept_grader)
    return untaught_model(row["language"], assignment.scheme.scale)


def keep(store: Store, assignment: Assignment) -> str:
    """Save the grader that was learned in a folder of its own, and return that folder's name."""
    grader = in_use(store, assignment.id)
    if grader is None or grader.origin != LEARNED:
        raise AesError(Message("app.errors.nothing_to_keep"))
    taken = [path.name for path in store.graders.glob("*")]
    name = FileNames([], reserved=taken).stem_for(assignment.name)
    replace(model_of(store, assignment), name=name).save(store.graders / name)
    return name


def kept_names(store: Store) -> list[str]:
    return sorted(path.parent.name for path in store.graders.glob(f"*/{manifest.NAME}"))


def kept(store: Store, name: str) -> Model:
    if name not in kept_names(store):
        raise AesError(Message("app.errors.no_kept_grader", name=name))
    folder = store.graders / name
    return _loaded(folder, (folder / manifest.NAME).stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _loaded(folder: Path, _changed: int) -> Model:
    return Model.load(folder)


def _described(row: sqlite3.Row) -> GraderInUse:
    record = json.loads(row["calibration"])
    record |= {"scale": Scale(**record["scale"]), "cuts": np.array(record["cuts"])}
    return GraderInUse(
        row["key"], row["origin"], row["language"], row["marks"], bool(row["deep"]), Calibration(**record)
    )


def _packed(model: Model) -> bytes:
    sealed, files = model.packed(whole=False)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {**files, manifest.NAME: json.dumps(sealed).encode()}.items():
            archive.writestr(name, content)
    return packed.getvalue()


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Model:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sealed = json.loads(files.pop(manifest.NAME))
    return Model.unpacked(sealed, files, Miner.builtin(sealed["language"]))
