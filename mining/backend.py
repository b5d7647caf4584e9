"""What runs the network for one essay: ONNX Runtime by default, PyTorch on a GPU and in training."""

from typing import NamedTuple, Protocol

from aes.mining.inputs import Floats, Inputs, Integers
from aes.mining.links import Pairs


class Tags(NamedTuple):
    """The tagger's outputs, with a row for each unit."""

    kinds: Floats
    steps: Floats
    flow: Floats
    thesis: Floats
    states: Floats
    topics: Floats


class Backend(Protocol):
    def static(self, tokens: Integers) -> Floats:
        """The base's static word vectors."""

    def span_types(self) -> Floats:
        """The weights with which a miner that finds clauses types them."""

    def tag(self, inputs: Inputs) -> Tags: ...

    def link(self, tags: Tags, pairs: Pairs) -> Floats: ...
