"""Find and read the base encoder's weights, which a miner does not hold."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_data_path

from aes.core.errors import AesError
from aes.mining.model.config import Architecture

_FILE = "model.safetensors"
_TYPES = {"F32": "<f4", "F16": "<f2"}


def find_base(architecture: Architecture) -> Path:
    """The weights' file: in the base's own folder, among the user's encoders, or from Hugging Face."""
    encoders = Path(os.environ.get("AES_ENCODERS_DIR") or user_data_path("aes") / "encoders")
    by_hand = encoders / architecture.base.replace("\\", "/").rsplit("/")[-1]
    folder = Path(architecture.base)
    for place in (folder, by_hand) if folder.is_absolute() else (by_hand,):
        if (place / _FILE).is_file():
            return place / _FILE
    if folder.is_absolute():
        raise AesError(
            f"The miner was trained on the encoder in {folder}. Put its {_FILE} there or in {by_hand}."
        )

    from huggingface_hub import hf_hub_download

    try:
        # At a pinned revision, a file that is already in the hub's cache costs no request.
        return Path(hf_hub_download(architecture.base, _FILE, revision=architecture.revision))
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        address = f"https://huggingface.co/{architecture.base}/resolve/{architecture.revision}/{_FILE}"
        raise AesError(
            f"The encoder {architecture.base} could not be downloaded ({type(error).__name__}). Connect to "
            f"the network once, or fetch {address} elsewhere and put that file in the folder {by_hand}."
        ) from error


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
    except ValueError as error:
        raise wrong_base(path) from error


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
        raise wrong_base(path) from error
    digest = hashlib.sha256()
    for tensor in (*tensors.values(), words):
        digest.update(tensor.data)
    return words, tensors, digest.hexdigest()


def wrong_base(path: Path) -> AesError:
    return AesError(
        f"{path} is damaged, or is not the encoder that this miner was trained on. Delete or replace it."
    )
