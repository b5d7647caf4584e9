"""Run the PyTorch network on batches of essays."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor

from aes.core.errors import AesError
from aes.languages.wording import Message
from aes.mining.model.config import WEIGHTS, MinerConfig
from aes.mining.model.inputs import Floats, Inputs, Integers, Tags, anchors, pooled_tokens
from aes.mining.model.network import Network
from aes.mining.model.pairs import Pairs


def choose_device(name: str) -> torch.device:
    """`auto` takes a GPU where there is one."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if name.startswith("cuda") and not torch.cuda.is_available():
        raise AesError(Message("running.no_gpu"))
    return torch.device(name)


def load_network(folder: Path, config: MinerConfig) -> Network:
    network, weights = Network(config), load_file(folder / WEIGHTS)
    network.load_state_dict({name: weights[name] for name in network.learned()}, strict=False)
    return network.eval()


def stack(arrays: Sequence[NDArray[Any]], fill: int = 0) -> NDArray[Any]:
    """Arrays of different shapes as one, padded at the far end of each axis."""
    shape = np.max([array.shape for array in arrays], axis=0)
    result = np.full((len(arrays), *shape), fill, dtype=arrays[0].dtype)
    for row, array in zip(result, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return result


class TorchBackend:
    def __init__(self, network: Network, device: torch.device) -> None:
        self.network, self.device = network.to(device), device

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)

    def tag_batch(
        self, batch: Sequence[Inputs], token_dropout: float = 0.0, states: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """`states` are the base's for the batch's windows, if they are known already."""
        windows = [window for inputs in batch for window in inputs.windows]
        padded = stack(windows, fill=-1)
        static = self.network.encoder.base.get_input_embeddings()(self.tensor(padded.clip(0)))
        if token_dropout:
            static = static * (torch.rand_like(static[..., :1]) >= token_dropout)
        # Only the encoder is costly, and the running sums after it need full precision.
        reduced = static.dtype != torch.float32
        mixed = reduced or (self.network.training and self.device.type == "cuda")
        with torch.autocast(self.device.type, static.dtype if reduced else torch.bfloat16, enabled=mixed):
            mask = self.tensor((padded >= 0).astype(np.int64))
            features, states = self.network.encoder(static, mask, states)

        content = self.tensor(np.flatnonzero((padded >= 0) & (np.arange(padded.shape[1]) > 0)))
        meanings = torch.cat([static.float(), states.detach()], dim=-1)
        sizes = [sum(len(window) - 1 for window in inputs.windows) for inputs in batch]
        offsets = np.cumsum([0, *sizes])
        bounds = stack([inputs.bounds + offset for inputs, offset in zip(batch, offsets, strict=False)])
        lengths = [len(inputs.bounds) for inputs in batch]
        # Padding points at different tokens, as a GPU sums the gradients of one token one at a time.
        pooled = pooled_tokens(bounds)
        spread = np.arange(pooled.size).reshape(pooled.shape) % offsets[-1]
        pooled = np.where(bounds[..., 1:] > 0, pooled, spread)
        arrays = (
            bounds,
            pooled,
            np.stack(list(map(anchors, lengths))),
            stack([inputs.layout for inputs in batch]),
        )
        return self.network.tagger(
            features.flatten(0, 1).index_select(0, content).float(),
            meanings.flatten(0, 1).index_select(0, content),
            self.tensor(np.vstack([inputs.echoes for inputs in batch])),
            *map(self.tensor, arrays),
            torch.tensor(lengths),
        )

    def link_batch(self, states: Tensor, topics: Tensor, batch: Sequence[Pairs]) -> Tensor:
        arrays = [
            stack([getattr(p, name) for p in batch]) for name in ("bounds", "kinds", "candidates", "geometry")
        ]
        lengths = torch.tensor([len(pairs.kinds) for pairs in batch])
        return self.network.linker(states, topics, *map(self.tensor, arrays), lengths)

    @torch.inference_mode()
    def static(self, tokens: Integers) -> Floats:
        return self.network.encoder.base.get_input_embeddings()(self.tensor(tokens)).float().cpu().numpy()

    def span_types(self) -> Floats:
        return self.network.span_types.detach().cpu().numpy()

    @torch.inference_mode()
    def tag(self, inputs: Inputs) -> Tags:
        with _full_precision():
            return Tags(*(output[0].cpu().numpy() for output in self.tag_batch([inputs])))

    @torch.inference_mode()
    def link(self, tags: Tags, pairs: Pairs) -> Floats:
        with _full_precision():
            scores = self.link_batch(self.tensor(tags.states[None]), self.tensor(tags.topics[None]), [pairs])
        return scores[0].cpu().numpy()


def _full_precision() -> Any:
    """cuDNN rounds to TF32 by default, which would let a GPU's grades drift from the CPU's."""
    return torch.backends.cudnn.flags(enabled=True, allow_tf32=False)
