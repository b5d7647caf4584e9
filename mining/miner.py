"""A trained miner, ready to find arguments."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load
from tokenizers import Tokenizer

import aes
from aes.core.document import Document
from aes.core.errors import AesError
from aes.files.sealing import BrokenSealError, checksum, read_sealed, with_unix_line_ends
from aes.languages import get_language
from aes.languages.wording import Message
from aes.mining.backends.protocol import Backend
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.mined import Mined
from aes.mining.model.base_weights import find_base
from aes.mining.model.config import DESCRIPTION, GRAPHS, QUALITY, TOKENIZER, WEIGHTS, MinerConfig
from aes.mining.model.inputs import Floats, InputBuilder
from aes.mining.model.quality import judge, sentence_features


def require_torch(purpose: str) -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft", "onnx"))):
        raise AesError(Message("miner.torch.missing", purpose=purpose))


def read(input_builder: InputBuilder, backend: Backend, document: Document, text: str) -> TaggedEssay:
    if not document.sentences:
        raise AesError(Message("miner.no_sentence"))
    inputs = input_builder.assemble(input_builder.cut(document, text))
    sentences = tuple((sentence.start, sentence.end) for sentence in document.sentences)
    return TaggedEssay(input_builder.config, backend, sentences, inputs, backend.tag(inputs))


class Miner:
    """The model that finds an essay's argument. `Miner.builtin` and `Miner.load` give one.

    Opening one is cheap: the weights are loaded when the first essay comes.

    Parameters
    ----------
    folder, config
        Where it is saved, and what its `miner.json` says.
    device : {"cpu", "cuda"}
    threads : int

    Examples
    --------
    >>> Miner.builtin("zh").language
    'zh'
    """

    def __init__(self, folder: Path, config: MinerConfig, device: str = "cpu", threads: int = 1) -> None:
        self.folder, self.config, self.device, self.threads = folder, config, device, threads
        self.language = config.language
        self._checksum = checksum(with_unix_line_ends((folder / DESCRIPTION).read_bytes()))
        self.fingerprint = self._checksum[:16]

    @classmethod
    def load(cls, folder: str | os.PathLike[str], device: str = "cpu", threads: int = 1) -> Self:
        return cls(Path(folder), MinerConfig.load(Path(folder)), device, threads)

    @classmethod
    def builtin(cls, language: str, device: str = "cpu", threads: int = 1) -> Self:
        folder = Path(aes.__file__).parent / "builtin" / get_language(language).code / "miner"
        return cls.load(folder, device, threads)

    @classmethod
    def named(cls, choice: "MinerChoice", device: str = "cpu") -> "Miner | None":
        """A user's own miner, from itself or its folder. None, like "builtin", means the built-in ones."""
        if choice is None or choice == "builtin":
            return None
        return choice if isinstance(choice, Miner) else cls.load(choice, device)

    @classmethod
    def open(cls, choice: "MinerChoice", language: str, device: str = "cpu") -> "Miner":
        """The miner that a user names for essays in `language`."""
        miner = cls.named(choice, device) or cls.builtin(language, device)
        if miner.language != language:
            raise AesError(
                Message("miner.other_language", folder=miner.folder, known=miner.language, found=language)
            )
        return miner

    def files(self) -> dict[str, bytes]:
        """Its files by name, as they were saved. Raises if the folder no longer holds this miner."""
        checksums = {DESCRIPTION: self._checksum, **self.config.checksums}
        try:
            return read_sealed(self.folder, dict(sorted(checksums.items())))
        except BrokenSealError:
            raise AesError(Message("saved.replaced_miner", folder=self.folder)) from None

    def fetch(self) -> None:
        """Download the base weights unless they are here. Call it before starting several workers."""
        if GRAPHS in self.config.checksums:
            find_base(self.config.architecture)

    def read(self, document: Document, text: str) -> TaggedEssay:
        return read(self.input_builder, self.backend, document, text)

    def mine(self, document: Document, text: str) -> Mined:
        """Mine one essay, alone, so that its result cannot depend on others. `text` is the original."""
        tagged = self.read(document, text)
        tags = tagged.tags
        vector = np.concatenate([tags.topics[:, 1].mean(axis=0), tags.states.mean(axis=0) / 16])
        flow = (1 + np.tanh(tags.flow[tagged.inputs.sentence_starts] / 2)) / 2
        if not self.judges_quality:
            return Mined(tagged.argument(), vector, flow)
        judgement = judge(self._quality_head, sentence_features(tagged.inputs, tags))
        mined = Mined(tagged.argument(), vector, flow, np.array(judgement))
        return replace(mined, argument=mined.rate(mined.argument))

    def embed(self, texts: Sequence[str]) -> Floats:
        """Topic vectors of unit length: the mean of each text's static word vectors."""
        means = np.array(
            [self.backend.static(self.input_builder.tokens(text)).mean(axis=0) for text in texts]
        )
        return means / np.linalg.norm(means, axis=-1, keepdims=True).clip(1e-9)

    @property
    def judges_quality(self) -> bool:
        """Whether it says how effective each component is."""
        return QUALITY in self.config.checksums

    @cached_property
    def _quality_head(self) -> dict[str, Floats]:
        return load(self.files()[QUALITY])

    @cached_property
    def input_builder(self) -> InputBuilder:
        files = self.files()
        weights, tokenizer = load(files[WEIGHTS]), Tokenizer.from_buffer(files[TOKENIZER])
        return InputBuilder(self.config, tokenizer, weights["rows"].astype(np.int64), weights["rarity"])

    @cached_property
    def backend(self) -> Backend:
        self.files()  # Another model may have been saved in the folder since this one was opened.
        if self.device == "cpu" and GRAPHS in self.config.checksums:
            from aes.mining.backends.onnx_backend import OnnxBackend

            return OnnxBackend(self.folder, self.config, self.threads)
        purpose = "for_miner" if self.device == "cpu" else "for_gpu"
        require_torch(Message(f"miner.torch.{purpose}", folder=self.folder))
        import torch

        from aes.mining.backends.torch_backend import TorchBackend, choose_device, load_network

        torch.set_num_threads(self.threads)
        device = choose_device(self.device)
        return TorchBackend(load_network(self.folder, self.config), device)


MinerChoice = Miner | str | os.PathLike[str] | None
