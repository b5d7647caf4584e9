"""Fit the network to a corpus, and save the result."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save
from tqdm import tqdm
from transformers import AutoTokenizer

from aes.core.errors import AesError
from aes.languages.wording import Message
from aes.mining.backends.torch_backend import TorchBackend, choose_device
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.labelled import Labelled
from aes.mining.miner import Miner, read
from aes.mining.model.base_weights import base_folder, pinned
from aes.mining.model.config import QUALITY, TOKENIZER, WEIGHTS, Architecture, Decoding, MinerConfig
from aes.mining.model.inputs import Floats, InputBuilder
from aes.mining.model.labels import UNLABELLED, labels_of
from aes.mining.model.network import Network
from aes.mining.training.calibration import calibrate
from aes.mining.training.examples import make_example
from aes.mining.training.export import export_graphs
from aes.mining.training.loop import optimise
from aes.mining.training.objective import Objective
from aes.mining.training.quality import RatedEssay, fit_quality, ratings_in
from aes.mining.training.settings import Settings
from aes.mining.training.span_types import fit_span_types
from aes.mining.training.vocabulary import rarity, trim

_LABEL_WEIGHTS = ("tagger.heads.", "linker.kind.", "linker.output.4.")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    main: Sequence[Labelled]
    auxiliary: Sequence[Labelled] = ()
    """Essays with coarser or noisier labels. Those in another scheme train a head of their own."""
    held_out: Sequence[Labelled] = ()
    """Essays, labelled or not, on which the rates of rare labels are set."""
    typical: Sequence[Labelled] = ()
    """Essays that show what those rates should be. By default the main ones."""


@dataclass(frozen=True)
class Trained:
    input_builder: InputBuilder
    backend: TorchBackend
    quality_head: dict[str, Floats] | None = None

    def read(self, essay: Labelled) -> TaggedEssay:
        return read(self.input_builder, self.backend, essay.document, essay.text)

    def save(self, folder: Path) -> None:
        """Write the miner into an empty folder."""
        learned = self.backend.network.learned()
        weights = {name: weight.detach().half().cpu().numpy() for name, weight in learned.items()}
        vocabulary = {"rows": self.input_builder.rows.astype(np.int32), "rarity": self.input_builder.rarity}
        (folder / WEIGHTS).write_bytes(save(weights | vocabulary))
        (folder / TOKENIZER).write_bytes(self.input_builder.tokenizer.to_str().encode())
        if self.quality_head:
            (folder / QUALITY).write_bytes(save(self.quality_head))
        try:
            export_graphs(folder, self.input_builder)
        except Exception as error:  # any base may be tried, and ONNX cannot express them all
            logger.warning("This miner will need PyTorch to run, as it could not be exported: %s", error)
        self.input_builder.config.save(folder)


def fit(
    corpus: Corpus,
    architecture: Architecture,
    settings: Settings,
    checkpoint: Path,
    start: Miner | None = None,
    device: str = "auto",
) -> Trained:
    input_builder = _make_input_builder(corpus, architecture, start)
    config = input_builder.config
    torch.manual_seed(settings.seed)
    backend = TorchBackend(Network(config, settings.dropout, settings.lora_dropout), choose_device(device))
    if start:
        _take_weights(backend.network, start, same_labels=start.config.labels == config.labels)

    types = [UNLABELLED, *sorted({c.type for essay in corpus.auxiliary for c in essay.argument.components})]
    main, auxiliary = (
        [make_example(e, input_builder, types) for e in part] for part in (corpus.main, corpus.auxiliary)
    )
    origin = start.fingerprint if start else None
    signature = hashlib.sha256(repr((config, settings, origin)).encode())
    for essay in (*corpus.main, *corpus.auxiliary):
        signature.update(ascii((essay.text, essay.argument)).encode())
    objective = Objective(backend, input_builder, settings, len(types))
    optimise(objective, main, auxiliary, checkpoint, signature.hexdigest())
    trained = Trained(input_builder, backend)
    if config.finds_clauses:
        essays = zip(main, tqdm(corpus.main, "Fitting types", unit="essay", disable=None), strict=True)
        tagged_essays = ((example.runs, trained.read(essay)) for example, essay in essays if example.runs)
        weights = fit_span_types(tagged_essays, len(config.labels.components))
        backend.network.span_types.data.copy_(torch.from_numpy(weights))
    for weight in backend.network.learned().values():  # as they will be stored
        weight.data.copy_(weight.data.half())

    record = {
        "essays": len(main),
        "auxiliary_essays": len(auxiliary),
        "started_from": origin,
        **asdict(settings),
    }
    calibrated = calibrate(
        config, corpus.typical or corpus.main, [trained.read(essay) for essay in corpus.held_out]
    )
    input_builder.config = replace(calibrated, training=record)
    return replace(trained, quality_head=_fit_quality_head(trained, [*corpus.main, *corpus.auxiliary]))


def _fit_quality_head(trained: Trained, essays: Sequence[Labelled]) -> dict[str, Floats] | None:
    """None if no component is rated. An earlier miner's head is of no use, as the states have changed."""
    rated = [RatedEssay.of(trained.read(e), ratings) for e in essays if (ratings := ratings_in(e.argument))]
    rated = [essay for essay in rated if len(essay.targets)]
    return fit_quality(rated) if rated else None


def _make_input_builder(corpus: Corpus, architecture: Architecture, start: Miner | None) -> InputBuilder:
    language = corpus.main[0].document.language
    labels = labels_of([essay.argument for essay in corpus.main])
    if not any(essay.argument.components for essay in corpus.main):
        raise AesError(Message("miner.training.no_components"))
    if start:
        config = replace(
            start.config, architecture=architecture, labels=labels, decoding=Decoding(), checksums={}
        )
        return replace(start.input_builder, config=config)

    architecture = pinned(architecture)
    full = AutoTokenizer.from_pretrained(
        base_folder(architecture, with_tokenizer=True), local_files_only=True
    )
    closing = next(
        row for row in (full.sep_token_id, full.eos_token_id, full.pad_token_id) if row is not None
    )
    opening = next(row for row in (full.cls_token_id, full.bos_token_id, closing) if row is not None)
    main, auxiliary = (
        [sentence.text for essay in part for sentence in essay.document.sentences]
        for part in (corpus.main, corpus.auxiliary)
    )
    config = MinerConfig(language, architecture, labels, opening, closing)
    tokenizer, rows = trim(full.backend_tokenizer, main, auxiliary)
    return InputBuilder(config, tokenizer, rows, rarity(tokenizer, [main, auxiliary[: 2 * len(main)]]))


def _take_weights(network: Network, start: Miner, same_labels: bool) -> None:
    weights = load_file(start.folder / WEIGHTS)
    for name, weight in network.learned().items():
        if name != "span_types" and (same_labels or not name.startswith(_LABEL_WEIGHTS)):
            weight.data.copy_(torch.from_numpy(weights[name]))
