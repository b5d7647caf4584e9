"""Build the word vectors by which topics are compared, from a sentence encoder.

Each common word is encoded alone, and the vectors are reduced by PCA. No essay is read. Needs PyTorch.
"""

import numpy as np
import torch
import wordfreq
from numpy.typing import NDArray
from safetensors.numpy import save_file
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

from aes.languages import LANGUAGES
from aes.languages.lexicon import Lexicon
from aes.languages.meanings import VECTORS_FILE

STEMS = 10_000
DIMENSIONS = 80
BATCH = 250


def commonest_forms(lexicon: Lexicon) -> dict[str, str]:
    """The commonest stems, each with its commonest word."""
    forms: dict[str, str] = {}
    for word in wordfreq.iter_wordlist(lexicon.code, "small"):
        first, *rest = lexicon.tokens(word)
        if first.stem and first.part != "unknown" and not rest:
            forms.setdefault(first.stem, word)
        if len(forms) == STEMS:
            break
    return forms


@torch.inference_mode()
def encode(words: list[str], encoder: str) -> NDArray[np.float32]:
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    means = []
    for batch in np.array_split(order, len(words) // BATCH):
        inputs = tokenizer([words[n] for n in batch], padding=True, return_tensors="pt")
        means.append((model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1))
    return normalize(torch.cat(means).numpy()[np.argsort(order)])


def main() -> None:
    for language in LANGUAGES.values():
        forms = commonest_forms(language.lexicon)
        encoded = encode(list(forms.values()), language.miner_encoder)
        # The first components tell common words from rare ones, so all are given the same weight.
        vectors = normalize(PCA(DIMENSIONS, whiten=True, random_state=0).fit_transform(encoded))
        packed = np.ascontiguousarray(np.rint(vectors * 127), dtype=np.int8)
        save_file({"vectors": packed}, language.lexicon.tables / VECTORS_FILE, {"stems": " ".join(forms)})


if __name__ == "__main__":
    main()
