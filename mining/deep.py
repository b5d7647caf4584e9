"""A frozen base-size encoder's view of an essay, for `aes train --deep`. It runs without PyTorch."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from tokenizers import Tokenizer

from aes.core.document import Document
from aes.core.onnx_runtime import onnxruntime
from aes.files import hub, sealing
from aes.languages import get_language
from aes.languages.lexicon import tables_of
from aes.mining.model.base_weights import map_tensors
from aes.mining.model.inputs import Floats

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
SHIPPED = GRAPH, MANIFEST = "encoder.onnx", "encoder.json"
WINDOW = 254
"""The most tokens that the encoder sees at once, besides the opening and the closing one."""


def graph_folder(language: str) -> Path:
    """Where the language's graph ships. It holds no weights, and saved models do not copy it."""
    return tables_of(language).with_name("deep")


class DeepReader:
    """Turns a document into the mean of an encoder's token states. Nothing is loaded before it is needed."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.base = get_language(language).deep_encoder

    @classmethod
    @cache
    def shared(cls, language: str) -> Self:
        """This process's one reader of the language, so that the encoder is loaded once."""
        return cls(language)

    @property
    def layers(self) -> list[int]:
        """The encoder's layers whose states are averaged."""
        return _manifest(graph_folder(self.language))["layers"]

    @property
    def identity(self) -> dict[str, Any]:
        """What decides its vectors, as a saved model records it."""
        name, revision = self.base.name, self.base.revision
        return {"name": name, "revision": revision, "layers": self.layers, "window": WINDOW}

    @property
    def download_megabytes(self) -> int:
        """The size of what `fetch` downloads the first time."""
        return self.base.megabytes

    def fetch(self) -> dict[str, Path]:
        """Download the encoder's files unless they are on disk, and return their paths by name."""
        return {name: hub.fetch(self.base.name, name, self.base.revision) for name in (TOKENIZER, WEIGHTS)}

    def vector(self, document: Document) -> Floats:
        """The mean state of the body's tokens, or zeros if it has none. Paragraph breaks play no part."""
        return self._encoder.mean_state(
            self.base.separator + sentence.text for sentence in document.sentences
        )

    @cached_property
    def _encoder(self) -> "_Encoder":
        return _Encoder(graph_folder(self.language), self.fetch())


class _Encoder:
    """The shipped graph, filled with the published weights."""

    def __init__(self, folder: Path, files: dict[str, Path]) -> None:
        manifest = _manifest(folder)
        for name, path in files.items():
            if sealing.checksum(path) != manifest["digests"][name]:
                raise hub.damaged(path)
        self.tokenizer = Tokenizer.from_file(str(files[TOKENIZER]))
        self.tokenizer.encode_special_tokens = True  # A student who types "[SEP]" has typed five characters.
        self.opening, self.closing = self.tokenizer.encode("").ids
        published = map_tensors(files[WEIGHTS])
        self.embeddings = published[manifest["embeddings"]]

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # A memory plan for one window does not fit the next.
        values = [
            onnxruntime.OrtValue.ortvalue_from_numpy(published[key]) for key in manifest["weights"].values()
        ]
        options.add_external_initializers(list(manifest["weights"]), values)
        graph = (folder / GRAPH).read_bytes()
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def mean_state(self, sentences: Iterable[str]) -> Floats:
        total, tokens = np.zeros(self.embeddings.shape[1]), 0
        for window in windows(
            self.tokenizer.encode(text, add_special_tokens=False).ids for text in sentences
        ):
            static = self.embeddings[[self.opening, *window, self.closing]]
            [states] = self.session.run(None, {"static": static[None]})
            total += states[0, 1:-1].sum(axis=0, dtype=np.float64)
            tokens += len(window)
        return (total / max(tokens, 1)).astype(np.float32)


def windows(sentences: Iterable[list[int]]) -> Iterator[list[int]]:
    """Each token once, in windows of whole sentences. Only a sentence that is longer than a window is cut."""
    window: list[int] = []
    for tokens in sentences:
        for start in range(0, len(tokens), WINDOW):
            part = tokens[start : start + WINDOW]
            if len(window) + len(part) > WINDOW:
                yield window
                window = []
            window += part
    if window:
        yield window


def _manifest(folder: Path) -> dict[str, Any]:
    return json.loads((folder / MANIFEST).read_bytes())
