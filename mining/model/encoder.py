"""The pretrained base with its LoRA adapters, which gives each token's features."""

from typing import cast

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.pytorch_utils import Conv1D
from transformers.utils import logging

from aes.mining.model.base_weights import base_folder, map_tensors
from aes.mining.model.config import Architecture

_LARGE_BASE = 2048
"""From this hidden size on, a base's frozen weights keep the precision that they were published in."""


def load_base(architecture: Architecture, lora_dropout: float = 0.0) -> PreTrainedModel:
    """The base's lower layers, frozen, with LoRA adapters (of scale 1) on every linear map in them."""
    logging.set_verbosity_error()  # it would list the upper layers as unused
    logging.disable_progress_bar()
    folder = base_folder(architecture)
    config = AutoConfig.from_pretrained(folder, local_files_only=True)
    config.use_cache = False
    if architecture.layers and architecture.layers < config.num_hidden_layers:
        config.num_hidden_layers = architecture.layers
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[: architecture.layers]
    dtype = "auto" if config.hidden_size >= _LARGE_BASE else torch.float32
    try:
        base = AutoModel.from_pretrained(folder, config=config, dtype=dtype, local_files_only=True)
    except SafetensorError:
        for path in folder.glob("*.safetensors"):
            map_tensors(path)  # Raises an error that names the damaged file.
        raise
    if getattr(base, "pooler", None) is not None:
        base.pooler = None
    base.requires_grad_(False)
    if architecture.rank:
        maps = {name: part for name, part in base.named_modules() if isinstance(part, nn.Linear | Conv1D)}
        lora = LoraConfig(
            r=architecture.rank,
            lora_alpha=architecture.rank,
            lora_dropout=lora_dropout,
            target_modules=list(maps),
            fan_in_fan_out=any(isinstance(part, Conv1D) for part in maps.values()),
        )
        inject_adapter_in_model(lora, base)
        for parameter in base.parameters():
            if parameter.requires_grad:
                parameter.data = parameter.data.float()
    return base


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture, lora_dropout: float) -> None:
        super().__init__()
        self.base = load_base(architecture, lora_dropout)
        hidden, width = self.base.config.hidden_size, architecture.width
        self.static_size = static = cast(nn.Embedding, self.base.get_input_embeddings()).embedding_dim
        self.contextual = nn.Linear(hidden, width)
        self.lexical = nn.Conv1d(static, width // 2, 3, padding=1) if architecture.lexical else None
        self.size = width + width // 2 * architecture.lexical

    def forward(
        self, static: Tensor, mask: Tensor | None = None, states: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """From windows of static word vectors: each token's learned features, and the base's last state."""
        if states is None:
            states = self.base(inputs_embeds=static, attention_mask=mask).last_hidden_state.float()
        features = [self.contextual(_standardised(states))]
        if self.lexical is not None:
            words = _standardised(static.float())
            words = words if mask is None else words * mask[..., None]
            features.append(self.lexical(words.transpose(1, 2)).transpose(1, 2))
        return torch.cat(features, dim=-1), states


def _standardised(vectors: Tensor) -> Tensor:
    return functional.layer_norm(vectors, [int(vectors.shape[-1])])
