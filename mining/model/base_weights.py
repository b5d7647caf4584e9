"""Find and read the base encoder's weights, which a miner does not hold."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aes.core.errors import AesError
from aes.files import hub
from aes.languages.wording import Message
from aes.mining.model.config import Architecture

_FILE = "model.safetensors"
_CONFIG = "config.json"
_WEIGHTS = (_FILE, f"{_FILE}.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
_VOCABULARIES = (
    "tokenizer.json",
    "vocab.txt",
    "vocab.json",
    "tokenizer.model",
    "sentencepiece.bpe.model",
    "spiece.model",
    "spm.model",
)
_VOCABULARY_EXTRAS = ("special_tokens_map.json", "added_tokens.json", "merges.txt")
_TYPES = {"F32": "<f4", "F16": "<f2"}


def find_base(architecture: Architecture) -> Path:
    """The weights' file: in the base's own folder, among the user's encoders, or from Hugging Face."""
    if folder := _users_folder(architecture, _FILE):
        return folder / _FILE
    return hub.fetch(architecture.base, _FILE, architecture.revision)


def base_folder(architecture: Architecture, with_tokenizer: bool = False) -> Path:
    """A folder that transformers can load the base from. Given a name, it would make requests of its own."""
    if folder := _users_folder(architecture, _CONFIG):
        return folder
    repository = architecture.base

    def required(names: tuple[str, ...], revision: str | None) -> Path:
        if found := hub.from_hub(repository, names, revision):
            return found
        raise hub.not_downloaded(repository, names[0], revision, "404")

    folder = required((_CONFIG,), architecture.revision).parent
    commit = folder.name
    weights = required(_WEIGHTS, commit)
    if weights.suffix == ".json":
        for shard in sorted(set(json.loads(weights.read_bytes())["weight_map"].values())):
            required((shard,), commit)
    if with_tokenizer:
        hub.from_hub(repository, ["tokenizer_config.json"], commit)
        if not any((folder / name).exists() for name in _VOCABULARIES):
            for name in _VOCABULARY_EXTRAS:
                hub.from_hub(repository, [name], commit)
            required(_VOCABULARIES, commit)  # Last, so that a download that was cut short is carried on.
    return folder


def pinned(architecture: Architecture) -> Architecture:
    """Name the base so that it means the same weights later and from any working folder."""
    if Path(architecture.base).is_dir():
        return replace(architecture, base=str(Path(architecture.base).resolve()), revision=None)
    if _users_folder(architecture, _CONFIG):
        return architecture
    return replace(architecture, revision=base_folder(architecture).name)


def _users_folder(architecture: Architecture, file_name: str) -> Path | None:
    """The folder in which the user keeps this file of the base. None if it is to come from the hub."""
    own, by_hand = Path(architecture.base), hub.encoders_folder(architecture.base)
    for folder in (own, by_hand) if own.is_absolute() else (by_hand,):
        if (folder / file_name).is_file():
            return folder
    if own.is_absolute():
        raise AesError(Message("hub.folder_missing", folder=own, file=file_name, by_hand=by_hand))
    return None


def map_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """A safetensors file's float tensors, memory-mapped.

    The library's reader would copy a multilingual embedding table, 384 MB, into every worker.
    """
    try:
        data = np.asarray(np.memmap(path, mode="r"))
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        return {
            name: data[start:][slice(*entry["data_offsets"])]
            .view(_TYPES[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in json.loads(data[8:start].tobytes()).items()
            if entry.get("dtype") in _TYPES
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise hub.damaged(path) from error


def read_base(
    path: Path, table: str, rows: NDArray[np.int64], keys: Mapping[str, str]
) -> tuple[NDArray[Any], dict[str, NDArray[Any]], str]:
    """These rows of the embedding table, the tensors that `keys` maps names to, and a digest of all that."""
    published = map_tensors(path)
    try:
        tensors = {name: published[key] for name, key in keys.items()}
        # Reading scattered rows makes the whole table resident, so it is mapped anew for each stretch.
        stretches = np.split(rows, np.searchsorted(rows, np.linspace(0, rows[-1], 16)))
        words = np.vstack([map_tensors(path)[table][stretch] for stretch in stretches])
    except LookupError as error:
        raise hub.damaged(path) from error
    digest = hashlib.sha256()
    for tensor in (*tensors.values(), words):
        digest.update(tensor.data)
    return words, tensors, digest.hexdigest()
