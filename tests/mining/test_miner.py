import json
import shutil

import huggingface_hub
import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from aes import AesError, Miner
from aes.languages.preparation import prepare
from aes.mining.backends.torch_backend import TorchBackend, load_network
from aes.mining.miner import read
from aes.mining.model.base_weights import find_base, map_tensors


@pytest.fixture(scope="module", params=["en", "zh"])
def shipped(request, examples):
    text = (examples / "essays" / f"{request.param}-01.txt").read_text("utf-8")
    return Miner.builtin(request.param), prepare(text, request.param), text


def test_the_fast_path_gives_what_pytorch_gives(shipped):
    miner, document, text = shipped
    backend = TorchBackend(load_network(miner.folder, miner.config), torch.device("cpu"))
    fast, exact = miner.read(document, text), read(miner.input_builder, backend, document, text)
    assert type(fast.backend).__name__ == "OnnxBackend"
    for ours, theirs in zip(fast.tags, exact.tags, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-3)
    np.testing.assert_allclose(fast.score_pairs(fast.runs())[0], exact.score_pairs(fast.runs())[0], atol=2e-3)

    # Padding beside a longer essay, as in training, changes nothing.
    short = miner.input_builder.assemble(miner.input_builder.cut(document, text)[:4])
    with torch.no_grad():
        batched = backend.tag_batch([fast.inputs, short])[0][1, :4]
    np.testing.assert_allclose(batched, miner.backend.tag(short).kinds, atol=2e-3)


def test_a_good_essay_has_a_thesis_claims_and_evidence(shipped):
    miner, document, text = shipped
    argument = miner.mine(document, text).argument
    types = [component.type for component in argument.components]
    assert types.count("major_claim") == 1 and "claim" in types
    assert any({"example", "citation"} & set(link.types) for link in argument.relations)


def test_the_shipped_miners_are_small_and_lora_tuned(shipped):
    miner = shipped[0]
    assert sum(path.stat().st_size for path in miner.folder.iterdir()) < 10_000_000
    weights = map_tensors(miner.folder / "weights.safetensors")
    adapters = [weight for name, weight in weights.items() if "lora_B" in name]
    assert adapters and all(weight.any() for weight in adapters)


def test_every_token_of_a_long_essay_is_encoded_once(shipped):
    miner, _, text = shipped
    text = "\n\n".join([text] * 6 + ["and on " * 400])
    document = prepare(text, miner.language)
    cut = miner.input_builder.cut(document, text)
    windows = miner.input_builder.assemble(cut).windows
    assert max(map(len, windows)) <= miner.config.architecture.window
    assert np.array_equal(np.concatenate([w[1:] for w in windows]), np.concatenate([s.tokens for s in cut]))
    assert miner.mine(document, text).argument.components[-1].end == len(text.rstrip())


def test_without_a_network_the_error_names_the_file_and_the_folder_and_that_works(tmp_path, monkeypatch):
    architecture = Miner.builtin("en").config.architecture
    downloaded = find_base(architecture)

    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("AES_ENCODERS_DIR", str(tmp_path))
    folder = tmp_path / "all-MiniLM-L6-v2"
    with pytest.raises(AesError) as error:
        Miner.builtin("en").fetch()
    assert f"{architecture.revision}/model.safetensors" in str(error.value) and str(folder) in str(
        error.value
    )

    folder.mkdir()
    text = "We should walk. It is good for us."
    tensors = {name: tensor.copy() for name, tensor in map_tensors(downloaded).items()}
    save_file(tensors, folder / "model.safetensors")
    assert Miner.builtin("en").mine(prepare(text, "en"), text).argument.components

    tensors["embeddings.word_embeddings.weight"][3000] += 1
    save_file(tensors, folder / "model.safetensors")
    with pytest.raises(AesError, match="not the encoder"):
        Miner.builtin("en").mine(prepare(text, "en"), text)


def test_a_damaged_or_newer_miner_is_refused(tmp_path):
    folder = shutil.copytree(Miner.builtin("en").folder, tmp_path / "miner")
    (folder / "tagger.onnx").write_bytes(b"")
    with pytest.raises(AesError, match=r"tagger\.onnx is damaged"):
        Miner.load(folder)
    description = json.loads((folder / "miner.json").read_text())
    (folder / "miner.json").write_text(json.dumps(description | {"format_version": 2}))
    with pytest.raises(AesError, match="Upgrade"):
        Miner.load(folder)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_finds_what_the_cpu_finds(shipped):
    miner, document, text = shipped
    on_gpu = Miner.builtin(miner.language, device="cuda").read(document, text)
    np.testing.assert_allclose(on_gpu.tags.kinds, miner.read(document, text).tags.kinds, atol=2e-3)
