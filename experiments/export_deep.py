"""Export the graphs of `aes train --deep`, without their weights. It needs PyTorch, and no corpora."""

import json
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from aes.files.sealing import checksum
from aes.languages import LANGUAGES
from aes.languages.preparation import prepare
from aes.mining.deep import GRAPH, MANIFEST, WEIGHTS, DeepReader, graph_folder
from aes.mining.model.base_weights import map_tensors
from aes.mining.training.export import _export as export_graph

LAYERS = {"en": (8,), "zh": (8,)}
"""Those whose states are averaged. deep_layers.py compares the choices."""
PROBES = {
    "en": "Schools should open later. Tired students learn less.",
    "zh": "学校应该晚些上课。疲惫的学生学得少。",
}


class Encoder(nn.Module):
    """From the word vectors of one window to the mean of some layers' states."""

    def __init__(self, base: nn.Module, layers: Sequence[int]) -> None:
        super().__init__()
        self.embeddings, self.encoder, self.layers = base.embeddings, base.encoder, layers

    def forward(self, static: Tensor) -> Tensor:
        states = [self.embeddings(inputs_embeds=static)]
        for layer in self.encoder.layer:
            states.append(layer(states[-1]))
        return torch.stack([states[number] for number in self.layers]).mean(dim=0)


def export(language: str) -> None:
    name, revision, _, separator = LANGUAGES[language].deep_encoder
    options = {"num_hidden_layers": max(LAYERS[language]), "add_pooling_layer": False}
    base = AutoModel.from_pretrained(name, revision=revision, attn_implementation="eager", **options).eval()
    folder, files = graph_folder(language), DeepReader(language).fetch()
    folder.mkdir(exist_ok=True)
    inputs = {"static": (torch.rand(1, 9, base.config.hidden_size), [1])}
    removed = export_graph(Encoder(base, LAYERS[language]).eval(), inputs, ["states"], folder / GRAPH)

    older_names = {
        key.split(".", 1)[1].replace("gamma", "weight").replace("beta", "bias"): key
        for key in map_tensors(files[WEIGHTS])
    }
    manifest = {
        "layers": LAYERS[language],
        "digests": {file: checksum(path) for file, path in files.items()},
        "embeddings": older_names["embeddings.word_embeddings.weight"],
        "weights": {weight: older_names[weight] for weight in removed},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8", newline="\n")

    tokens = AutoTokenizer.from_pretrained(name, revision=revision)(separator + PROBES[language])
    with torch.inference_mode():
        states = base(torch.tensor([tokens.input_ids]), output_hidden_states=True).hidden_states
    expected = np.mean([states[number][0, 1:-1].mean(dim=0).numpy() for number in LAYERS[language]], axis=0)
    np.testing.assert_allclose(
        DeepReader(language).vector(prepare(PROBES[language], language)), expected, atol=1e-4
    )


if __name__ == "__main__":
    for code in LANGUAGES:
        export(code)
