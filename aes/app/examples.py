"""The example classes, which are on offer where the app runs from a checkout of the project."""

from pathlib import Path
from typing import NamedTuple

from aes.app.scheme import Scheme
from aes.app.store import assignments, essays
from aes.app.store.assignments import Settings
from aes.app.store.database import Store
from aes.files.opening import read_essays
from aes.grading.scale import Scale

_FOLDER = Path(__file__).parents[2] / "examples"


class _Example(NamedTuple):
    path: Path
    scale: Scale


_BY_LANGUAGE = {
    "en": _Example(_FOLDER / "class.csv", Scale(1, 4)),
    "zh": _Example(_FOLDER / "essays", Scale(1, 6)),
}


def on_offer() -> list[str]:
    """The languages that have an example class."""
    return [language for language, example in _BY_LANGUAGE.items() if example.path.exists()]


def add(store: Store, language: str, name: str) -> int:
    """Make an assignment of the example class, without its marks."""
    example = _BY_LANGUAGE[language]
    found = list(read_essays(example.path, where=f"language={language}"))
    with store.writing():
        assignment = assignments.create(store, Settings(name, "", Scheme(example.scale)))
        for essay in found:
            essays.add(store, assignment, essay)
    return assignment
