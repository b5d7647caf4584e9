"""Export a saved miner's network as ONNX graphs without weights, so that it runs without PyTorch."""

import io
import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from aes.core.document import Document, Sentence
from aes.mining.backends.onnx_backend import OnnxBackend
from aes.mining.backends.protocol import Backend
from aes.mining.backends.torch_backend import TorchBackend, load_network
from aes.mining.miner import read
from aes.mining.model.base_weights import find_base, map_tensors, read_base
from aes.mining.model.config import GRAPHS, MinerConfig
from aes.mining.model.echoes import TOKEN_ECHOES
from aes.mining.model.inputs import LAYOUT_SIZE, InputBuilder, Tags
from aes.mining.model.network import Network
from aes.mining.model.pairs import Run


def export_graphs(folder: Path, input_builder: InputBuilder) -> None:
    """Write the graphs into a miner's folder. Raises, and leaves none, unless they match PyTorch."""
    config = input_builder.config
    network = load_network(folder, config)
    expected = _probe(input_builder, TorchBackend(network, torch.device("cpu")))
    try:
        manifest = _base_manifest(network, config, input_builder)
        _merge_adapters(network)
        manifest["graphs"] = {
            name: _export(getattr(network, name), arguments, outputs, folder / f"{name}.onnx")
            for name, (arguments, outputs) in _signatures(network, config).items()
        }
        (folder / GRAPHS).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8", newline="\n")
        for fast, exact in zip(_probe(input_builder, OnnxBackend(folder, config)), expected, strict=True):
            np.testing.assert_allclose(fast, exact, atol=2e-3, rtol=1e-3)
    except Exception:
        for path in [folder / GRAPHS, *folder.glob("*.onnx")]:
            path.unlink(missing_ok=True)
        raise


def _base_manifest(network: Network, config: MinerConfig, input_builder: InputBuilder) -> dict[str, Any]:
    """Each frozen weight's name in the published file, which may add a prefix or use older names."""
    path = find_base(config.architecture)
    published = map_tensors(path)
    base = network.encoder.base

    def key(name: str, weight: Tensor) -> str:
        older = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace(
            "LayerNorm.bias", "LayerNorm.beta"
        )
        for candidate in published:
            if candidate.endswith((name, older)) and np.array_equal(published[candidate], weight.numpy()):
                return candidate
        raise LookupError(f"{name} is not in the base's model.safetensors")

    frozen = {
        name.replace(".base_layer", ""): p for name, p in base.named_parameters() if not p.requires_grad
    }
    table = next(name for name, p in frozen.items() if p is base.get_input_embeddings().weight)
    embeddings = key(table, frozen.pop(table))
    keys = {f"encoder.base.{name}": key(name, weight) for name, weight in frozen.items()}
    return {
        "embeddings": embeddings,
        "base": keys,
        "transposed": any(part.fan_in_fan_out for part in base.modules() if isinstance(part, LoraLayer)),
        "digest": read_base(path, embeddings, input_builder.rows, keys)[-1],
    }


def _merge_adapters(network: Network) -> None:
    for name, part in list(network.named_modules()):
        if isinstance(part, LoraLayer):
            part.merge()
            network.set_submodule(name, part.get_base_layer())


def _signatures(network: Network, config: MinerConfig) -> dict[str, tuple[dict[str, Any], list[str]]]:
    """For each graph: its inputs, as an example and the axes whose size varies, and its outputs' names."""
    base, width = network.encoder.base, config.architecture.width
    static, hidden = network.encoder.static_size, base.config.hidden_size
    bounds = torch.tensor([[[0, 2], [2, 4], [4, 5]]])

    def zeros(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.int64)

    encoder = {"static": (torch.rand(1, 9, static), [1])}
    tagger = {
        "features": (torch.rand(9, network.encoder.size), [0]),
        "meanings": (torch.rand(9, static + hidden), [0]),
        "echoes": (torch.rand(9, TOKEN_ECHOES), [0]),
        "bounds": (bounds, [1]),
        "pooled": (zeros(1, 3, 7), [1, 2]),
        "anchors": (zeros(1, 8), []),
        "layout": (torch.rand(1, 3, LAYOUT_SIZE), [1]),
    }
    linker = {
        "states": (torch.rand(1, 5, width), [1]),
        "topics": (torch.rand(1, 5, 2, (static + hidden) // 2), [1]),
        "bounds": (bounds, [1]),
        "kinds": (zeros(1, 3), [1]),
        "candidates": (zeros(1, 3, 7), [1, 2]),
        "geometry": (zeros(1, 3, 7, 4), [1, 2]),
    }
    return {
        "encoder": (encoder, ["features", "states"]),
        "tagger": (tagger, list(Tags._fields)),
        "linker": (linker, ["scores"]),
    }


def _export(module: nn.Module, inputs: dict[str, Any], outputs: list[str], path: Path) -> list[str]:
    """Write one graph, and return the names of the weights that were taken out of it."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracer's doubts are settled by the probe
        torch.onnx.export(
            module,
            tuple(example for example, _ in inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: axes for name, (_, axes) in inputs.items()},
            opset_version=20,
            do_constant_folding=False,  # folding would rename the weights
            dynamo=False,  # tracing needs no cooperation from the base's code
        )
    model = onnx.load_from_string(buffer.getvalue())
    weights = dict(module.named_parameters())
    removed = [tensor for tensor in model.graph.initializer if tensor.name in weights]
    for tensor in removed:
        onnx.external_data_helper.set_external_data(tensor, location="filled-in-on-load")
        tensor.ClearField("raw_data")
    path.write_bytes(model.SerializeToString())
    return [tensor.name for tensor in removed]


def _probe(input_builder: InputBuilder, backend: Backend) -> list[np.ndarray]:
    """The network's outputs for an essay of another size than the traced example's."""
    lines = [f"Reason {number} is {'very ' * number}strong." for number in range(12)]
    text = " ".join(lines)
    sentences = (
        Sentence(text.index(line), text.index(line) + len(line), line, n // 4) for n, line in enumerate(lines)
    )
    tagged = read(input_builder, backend, Document(input_builder.config.language, tuple(sentences)), text)
    runs = [Run(2 * number, 2 * number + 2, number % 2) for number in range(6)]
    return [*tagged.tags, tagged.score_pairs(runs)[0]]
