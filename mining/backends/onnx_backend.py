"""Run the exported network with ONNX Runtime. Its graphs hold no weights; they are filled in here."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from aes.core.onnx_runtime import onnxruntime
from aes.files.hub import damaged
from aes.mining.model.base_weights import find_base, read_base
from aes.mining.model.config import GRAPHS, WEIGHTS, MinerConfig
from aes.mining.model.inputs import Floats, Inputs, Integers, Tags, anchors, pooled_tokens
from aes.mining.model.pairs import Pairs


class OnnxBackend:
    """A miner's network on the CPU, with the adapters merged into the base's weights."""

    def __init__(self, folder: Path, config: MinerConfig, threads: int = 1) -> None:
        manifest = json.loads((folder / GRAPHS).read_bytes())
        learned = load_file(folder / WEIGHTS)
        path = find_base(config.architecture)
        self.rows = learned["rows"].astype(np.int64)
        self.embeddings, base, digest = read_base(path, manifest["embeddings"], self.rows, manifest["base"])
        if digest != manifest["digest"]:
            raise damaged(path)

        def weight(name: str) -> Floats:
            if name not in base:
                return learned[name].astype(np.float32)
            result = base[name].astype(np.float32)
            down, up = (name.removesuffix("weight") + f"lora_{side}.default.weight" for side in "AB")
            if down in learned:
                change = weight(up) @ weight(down)
                result += change.T if manifest["transposed"] else change
            return result

        self._span_types = learned.get("span_types", np.empty(0)).astype(np.float32)
        self.sessions = {}
        for graph, names in manifest["graphs"].items():
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            options.log_severity_level = 3
            # Spinning threads starve other work, and a memory plan for one essay does not fit the next.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            options.enable_mem_pattern = False
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(weight(f"{graph}.{name}")) for name in names]
            options.add_external_initializers(names, values)
            self.sessions[graph] = onnxruntime.InferenceSession(
                (folder / f"{graph}.onnx").read_bytes(), options, providers=["CPUExecutionProvider"]
            )

    def static(self, tokens: Integers) -> Floats:
        return self.embeddings[np.searchsorted(self.rows, tokens)].astype(np.float32, copy=False)

    def span_types(self) -> Floats:
        return self._span_types

    def tag(self, inputs: Inputs) -> Tags:
        features, meanings = [], []
        for window in inputs.windows:  # one at a time, so that none is padded
            static = self.static(window)
            learned, states = self._run("encoder", static[None])
            features.append(learned[0, 1:])
            meanings.append(np.hstack([static, states[0]])[1:])
        units = inputs.bounds, pooled_tokens(inputs.bounds), anchors(len(inputs.bounds)), inputs.layout
        tokens = np.vstack(features), np.vstack(meanings), inputs.echoes
        outputs = self._run("tagger", *tokens, *(part[None] for part in units))
        return Tags(*(output[0] for output in outputs))

    def link(self, tags: Tags, pairs: Pairs) -> Floats:
        parts = tags.states, tags.topics, pairs.bounds, pairs.kinds, pairs.candidates, pairs.geometry
        return self._run("linker", *(part[None] for part in parts))[0][0]

    def _run(self, graph: str, *arrays: NDArray[Any]) -> list[Floats]:
        session = self.sessions[graph]
        return session.run(
            None, {node.name: array for node, array in zip(session.get_inputs(), arrays, strict=True)}
        )
