"""A saved model: graders by score column, with the miner, word tables and prior that they were fitted on."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from aes import __version__
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import DEEP
from aes.files.replacement import replacing_folder
from aes.grading import manifest, storage
from aes.grading.agreement import Agreement
from aes.grading.fitted import FittedGrader
from aes.grading.notes import joined, pack_note, unpack_note
from aes.grading.scale import Scale
from aes.languages import get_language, language_name
from aes.languages.wording import Message, translated
from aes.mining.deep import DeepReader
from aes.mining.miner import Miner
from aes.pipeline.cache import key_of
from aes.pipeline.word_tables import WordTables

BUILTIN = Path(__file__).parent.parent / "builtin"
_MINER, _TABLES = "miner", "tables"
_DEEP_ENCODER = "deep_encoder"


@dataclass(frozen=True, eq=False)
class Model:
    """A trained scorer with all that decides its scores. `train`, `Model.load` and `Model.builtin` give one.

    Parameters
    ----------
    name, graders, miner, agreement, notes, other_types, own_tables
        Its fields, which are described below.

    Examples
    --------
    >>> Model.builtin("en").save("my-grader")
    >>> model = Model.load("my-grader")
    >>> model.language, str(model.scale)
    ('en', '1 to 6')
    """

    name: str
    graders: Mapping[str, FittedGrader]
    """By the column of marks that each learned. The first gives the score, and any others are traits."""
    miner: Miner
    agreement: Mapping[str, Agreement] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What anyone who uses its scores should be told."""
    other_types: tuple[str, ...] = ()
    """The component types that it learned from, if its miner does not give them all."""
    own_tables: WordTables | None = None
    """The word tables in its folder. The built-in models, and those of format 1, read the ones that ship."""
    keeps_letter_close: bool = field(default=False, kw_only=True)
    """Whether it counts the sign-off of a letter as part of the essay, as graders of format 1 did."""
    held_out: Mapping[str, float] = field(default_factory=dict, kw_only=True, repr=False)
    """By id, the score that each training essay got from the fold that held it out. It is not saved."""

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        sealed, files = manifest.read(Path(folder))
        _check_deep_encoder(sealed, Path(folder))
        inside = {name: own for name, own in sealed["checksums"].items() if name.startswith(f"{_TABLES}/")}
        checksums = {name.removeprefix(f"{_TABLES}/"): own for name, own in inside.items()}
        tables = WordTables.sealed(Path(folder) / _TABLES, checksums) if checksums else None
        return cls.unpacked(sealed, files, Miner.load(Path(folder) / _MINER), tables)

    @classmethod
    def unpacked(
        cls,
        sealed: dict[str, Any],
        files: Mapping[str, bytes],
        miner: Miner,
        tables: WordTables | None = None,
    ) -> Self:
        """The model again from what `packed` gave, with its miner and any word tables of its own."""
        measured = {record["column"]: record["agreement"] for record in storage.column_records(sealed)}
        model = cls(
            sealed["name"],
            storage.unpack_graders(sealed, files),
            miner,
            {column: Agreement.from_json(record) for column, record in measured.items() if record},
            tuple(map(unpack_note, sealed["notes"])),
            tuple(sealed.get("other_types", ())),
            tables,
            keeps_letter_close=sealed.get("keeps_letter_close", True),
        )
        vars(model)["_checksum"] = sealed["checksum"]  # As saved, whichever release reads it.
        return model

    @classmethod
    def open(cls, model: "Model | str | os.PathLike[str]") -> "Model":
        return model if isinstance(model, Model) else cls.load(model)

    @classmethod
    @cache
    def builtin(cls, language: str) -> Self:
        return cls.load(BUILTIN / get_language(language).code)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the folder whole or not at all. It may replace an earlier model, but nothing else."""
        with replacing_folder(folder, "grader") as staging:
            manifest.write(staging, *self.packed())

    @property
    def language(self) -> str:
        return self.miner.language

    @property
    def column(self) -> str:
        """What the score is a mark for."""
        return next(iter(self.graders))

    @property
    def grader(self) -> FittedGrader:
        return self.graders[self.column]

    @property
    def scale(self) -> Scale:
        return self.grader.scale

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(group for grader in self.graders.values() for group in grader.groups))

    @property
    def tables(self) -> WordTables:
        return self.own_tables or WordTables.shipped(self.language)

    @cached_property
    def hash(self) -> str:
        """Of everything that decides a score, so that a mark can be traced to its model on appeal."""
        return key_of(self._checksum, self.tables.fingerprint)[:12]

    @cached_property
    def _checksum(self) -> str:
        return self.packed()[0]["checksum"]

    def adapt(self, essay: Essay) -> Essay:
        """The essay as this model can grade it: labels that it did not learn from would give a wrong mark."""
        known = set(self.other_types or self.miner.config.labels.components)
        if essay.argument and given_types([essay]) <= known:
            return essay
        if not self.other_types or essay.problem:
            return replace(essay, argument=None)
        return replace(essay, problem=Message("training.needs_labels", types=", ".join(self.other_types)))

    def describe(self, language: str | None = None) -> str:
        """The scales, the measured agreement with people, and the notes, in English or in `language`."""

        def line(key: str, **values: object) -> str:
            return Message(f"training.description.{key}", **values)

        lines = [line("title", name=self.name, hash=self.hash, language=language_name(self.language))]
        criteria = [name for name, grader in self.graders.items() if self.grader.criteria.get(name) is grader]
        for column, grader in self.graders.items():
            if column in criteria:
                continue
            key = "column" if grader.scale.top_is_known else "column_as_seen"
            lines.append(line(key, column=column, scale=grader.scale.in_words, essays=grader.provenance.size))
            measured = self.agreement[column].in_words if column in self.agreement else line("not_measured")
            lines.append(line("agreement", agreement=measured))
        if criteria:
            names = joined((Message(f"criteria.names.{name}") for name in criteria), ", ")
            lines.append(
                Message("criteria.given", names=names, scale=self.graders[criteria[0]].scale.in_words)
            )
        whole = joined([*lines, *(line("note", note=note) for note in self.notes)], "\n")
        return translated(whole, get_language(language).code) if language else whole

    def packed(self, whole: bool = True) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The sealed manifest, and the other files by name.

        Unless `whole`, the miner and the word tables are left out, as a built-in model finds them in place.
        """
        entries, files = storage.pack_graders(self.graders)
        for record in storage.column_records(entries):
            measured = self.agreement.get(record["column"])
            record["agreement"] = measured and measured.to_json()
        if whole:
            files |= {f"{_MINER}/{name}": content for name, content in self.miner.files().items()}
            files |= {f"{_TABLES}/{name}": content for name, content in self.tables.files().items()}
        about: dict[str, Any] = {
            "name": self.name,
            "language": self.language,
            "release": __version__,
            "notes": list(map(pack_note, self.notes)),
            "other_types": self.other_types,
            "keeps_letter_close": self.keeps_letter_close,
            "miner": self.miner.fingerprint,
        }
        if DEEP in self.groups:
            about[_DEEP_ENCODER] = DeepReader(self.language).identity
        return manifest.seal(about | entries, files), files


def _check_deep_encoder(sealed: Mapping[str, Any], folder: Path) -> None:
    """Weights that were fitted to one encoder's states mean nothing for another's."""
    saved = sealed.get(_DEEP_ENCODER)
    if saved and saved != (shipped := DeepReader(sealed["language"]).identity):
        both = {"saved": json.dumps(saved), "shipped": json.dumps(shipped)}
        raise AesError(Message("saved.other_deep_encoder", folder=folder, release=sealed["release"], **both))


def given_types(essays: Iterable[Essay]) -> set[str]:
    """The component types that came with the essays."""
    return {part.type for essay in essays if essay.argument for part in essay.argument.components}
