"""The tokenizer that a miner ships with."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from aes.mining.model.inputs import Floats, Integers

_MULTILINGUAL_SIZE = 100_000
_FEW = 10


def trim(tokenizer: Tokenizer, main: Sequence[str], auxiliary: Sequence[str]) -> tuple[Tokenizer, Integers]:
    """Drop other scripts' words from a multilingual vocabulary, which takes a second and 250 MB to load.

    Every single character stays, so any text can still be read. Returns each kept piece's old id too.
    """
    tokenizer.no_padding()
    tokenizer.no_truncation()
    description = json.loads(tokenizer.to_str())
    model = description["model"]
    if model["type"] != "Unigram" or len(model["vocab"]) < _MULTILINGUAL_SIZE:
        return tokenizer, np.arange(tokenizer.get_vocab_size())

    script = Counter(
        _script(letter) for text in main[:2000] for letter in text if letter.isalpha()
    ).most_common(1)
    used = Counter(
        number for encoding in tokenizer.encode_batch([*main, *auxiliary]) for number in encoding.ids
    )
    needed = {number for number, count in used.items() if count >= _FEW}
    needed |= {token["id"] for token in description["added_tokens"]} | {model["unk_id"]}
    rows = [
        number
        for number, (piece, _) in enumerate(model["vocab"])
        if number in needed
        or len(piece) == 1
        or all(_script(letter) == script[0][0] for letter in piece if letter.isalpha())
    ]
    new_id = {old: new for new, old in enumerate(rows)}
    added: list[dict[str, Any]] = [
        token | {"id": new_id[token["id"]]} for token in description["added_tokens"] if token["id"] in new_id
    ]
    model |= {"vocab": [model["vocab"][row] for row in rows], "unk_id": new_id[model["unk_id"]]}
    description |= {"added_tokens": added, "post_processor": None}
    return Tokenizer.from_str(json.dumps(description)), np.array(rows)


def rarity(tokenizer: Tokenizer, corpora: Sequence[Sequence[str]]) -> Floats:
    """Each token's inverse sentence frequency, from 0 to 1, in the corpus where it is commonest."""
    result = np.ones(tokenizer.get_vocab_size(), dtype=np.float32)
    for sentences in corpora:
        encodings = tokenizer.encode_batch([f" {text}" for text in sentences], add_special_tokens=False)
        counts = np.bincount(
            np.array([n for each in encodings for n in set(each.ids)], dtype=int), minlength=len(result)
        )
        # All tokens of a few sentences count alike, so that no rare name can be read from a miner.
        scaled = np.log((len(sentences) + 2 * _FEW) / counts.clip(_FEW)) / np.log(len(sentences) / _FEW + 2)
        result = np.minimum(result, scaled.astype(np.float32))
    return result


def _script(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]
