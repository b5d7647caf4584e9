"""What runs the network for one essay: ONNX Runtime by default, PyTorch on a GPU and in training."""

from typing import Protocol

from aes.mining.model.inputs import Floats, Inputs, Integers, Tags
from aes.mining.model.pairs import Pairs


class Backend(Protocol):
    def static(self, tokens: Integers) -> Floats:
        """The base's static word vectors."""

    def span_types(self) -> Floats:
        """The weights with which a miner that finds clauses types them."""

    def tag(self, inputs: Inputs) -> Tags: ...

    def link(self, tags: Tags, pairs: Pairs) -> Floats: ...
