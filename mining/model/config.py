"""A miner's folder: what it holds and how it is described."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from aes.core.errors import AesError
from aes.files.replacement import protect_model
from aes.files.sealing import BrokenSealError, read_sealed, seal_folder
from aes.languages.wording import Message
from aes.mining.model.labels import UNLABELLED, LabelSet

FORMAT_VERSION = 1
DESCRIPTION = "miner.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"
QUALITY = "quality.safetensors"
"""Present if the miner was taught how effective components are."""
GRAPHS = "graphs.json"
"""Present if the miner runs without PyTorch. Says where the graphs' base weights come from."""


@dataclass(frozen=True)
class Architecture:
    base: str
    """A model's name on Hugging Face, or a folder."""
    revision: str | None = None
    layers: int | None = None
    """How many of the base's lower layers to keep. None: all."""
    rank: int = 32
    """Of the LoRA adapters. 0 freezes the encoder."""
    lexical: bool = True
    """Whether a convolution over the static word vectors runs beside the encoder, for cue words."""
    units: Literal["sentence", "token"] = "sentence"
    width: int = 256
    window: int = 160
    """The most tokens that the encoder sees at once. Windows hold whole sentences."""
    reach: int = 20
    """How many components apart a linked pair may be. The thesis is always within reach."""


@dataclass(frozen=True)
class Decoding:
    """Weights of the search for the best structure, chosen on held-out training essays."""

    component_cost: float = 0.2
    """A component is worth its probability of being exactly right, less this."""
    unit_gain: float = 1.0
    """Each sentence adds this times its probability of having the component's type."""
    offsets: dict[str, float] = field(default_factory=dict)
    """Added to a label's log-probability, so that rare labels are given about as often as they occur."""

    def offsets_of(self, labels: Sequence[str]) -> list[float]:
        return [self.offsets.get(name, 0.0) for name in labels]


@dataclass(frozen=True)
class MinerConfig:
    language: str
    architecture: Architecture
    labels: LabelSet
    opening_token: int
    closing_token: int
    """Rows of the base's embedding table: one opens each window, the other closes each sentence."""
    decoding: Decoding = field(default_factory=Decoding)
    training: dict[str, Any] = field(default_factory=dict)
    """For the record: settings, size of the data, measured figures."""
    checksums: dict[str, str] = field(default_factory=dict)

    @property
    def finds_clauses(self) -> bool:
        """Whether its components are runs of tokens with uncovered text between them."""
        return self.architecture.units == "token" and self.labels.filler == UNLABELLED

    def save(self, folder: Path) -> None:
        """Describe the folder, once its other files are written."""
        config = replace(self, checksums=seal_folder(folder, [DESCRIPTION]))
        record = {"format_version": FORMAT_VERSION, **asdict(config)}
        (folder / DESCRIPTION).write_text(json.dumps(record, indent=1) + "\n", "utf-8", newline="\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The description of the miner in the folder, whose files are checked and from now on protected."""
        if not (folder / DESCRIPTION).is_file():
            raise AesError(Message("saved.no_miner", folder=folder, name=DESCRIPTION))
        try:
            record = json.loads((folder / DESCRIPTION).read_bytes())
            if (version := record.pop("format_version")) > FORMAT_VERSION:
                raise AesError(Message("saved.newer_miner", folder=folder, format=version))
            parts = {"architecture": Architecture, "labels": LabelSet, "decoding": Decoding}
            config = cls(**record | {name: part(**record[name]) for name, part in parts.items()})
            read_sealed(folder, config.checksums)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise _damaged(folder / DESCRIPTION) from error
        except BrokenSealError as broken:
            raise _damaged(folder / broken.name) from None
        protect_model(folder, [DESCRIPTION, *config.checksums])
        return config


def _damaged(path: Path) -> AesError:
    return AesError(Message("saved.damaged_miner", path=path))
