"""A frozen base gives a window the same states in every epoch, so it need read it only once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from aes.mining.backends.torch_backend import TorchBackend
from aes.mining.model.inputs import Inputs

_MOST_BYTES = 4 * 2**30


class FrozenStates:
    def __init__(self, backend: TorchBackend, window: int) -> None:
        self.backend, self.base = backend, backend.network.encoder.base
        self._remembered = lru_cache(_MOST_BYTES // (4 * window * self.base.config.hidden_size))(self._read)

    def of(self, batch: Sequence[Inputs]) -> Tensor:
        """The base's last states for the batch's windows, padded."""
        states = [self._remembered(tuple(window.tolist())) for inputs in batch for window in inputs.windows]
        return pad_sequence(states, batch_first=True).to(self.backend.device)

    @torch.no_grad()
    def _read(self, window: tuple[int, ...]) -> Tensor:
        static = self.base.get_input_embeddings()(self.backend.tensor(np.array([window])))
        return self.base.eval()(inputs_embeds=static).last_hidden_state[0].float().cpu()
