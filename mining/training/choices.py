"""Fill in and check what a caller chose for a new miner."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from aes.core.errors import AesError
from aes.languages import LANGUAGES
from aes.languages.wording import Message, unknown_choice
from aes.mining.labelled import Labelled
from aes.mining.model.config import Architecture, MinerConfig
from aes.mining.training.settings import Settings

DEFAULT_ARCHITECTURES = {
    code: Architecture(language.miner_encoder, layers=language.miner_layers)
    for code, language in LANGUAGES.items()
}
_FIXED_BY_WEIGHTS = ("base", "revision", "layers", "rank", "lexical", "width")


def choose_architecture(
    essays: Sequence[Labelled], start: MinerConfig | None, options: Mapping[str, Any]
) -> tuple[Architecture, Settings]:
    """Sort a caller's options into the two, and fill in the rest from the essays or the starting miner."""
    names = [[field.name for field in fields(kind)] for kind in (Architecture, Settings)]
    for name, value in options.items():
        if name not in names[0] + names[1]:
            raise unknown_choice("training option", name, names[0] + names[1])
        least = 1 if name in ("epochs", "batch_size", "layers", "negatives", "reach") else 0
        if isinstance(value, int | float) and not (value >= least and (value < 1 or "dropout" not in name)):
            raise AesError(Message("miner.training.bad_option", name=name, value=value))
    shape, settings = ({name: options[name] for name in part if name in options} for part in names)
    if start:
        architecture = start.architecture
        for name in _FIXED_BY_WEIGHTS:
            if shape.get(name, fixed := getattr(architecture, name)) != fixed:
                raise AesError(Message("miner.training.fixed_option", name=name, value=fixed))
    elif "base" in shape:
        architecture = Architecture(shape["base"])
    else:
        architecture = DEFAULT_ARCHITECTURES[essays[0].document.language]
    shape.setdefault("units", "sentence" if _sentence_aligned(essays) else "token")
    return replace(architecture, **shape), Settings(**settings)


def _sentence_aligned(essays: Sequence[Labelled]) -> bool:
    """Whether the components are whole sentences, allowing for another sentence splitter's habits."""
    aligned = []
    for essay in essays:
        starts = {sentence.start for sentence in essay.document.heading + essay.document.sentences}
        aligned += [component.start in starts for component in essay.argument.components]
    return sum(aligned) >= 0.85 * len(aligned)
