"""What the proofreader learns to imitate: a base-size encoder's state at each piece of text."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from aes import Essay
from aes.languages import get_language
from aes.languages.preparation import prepare
from aes.languages.proofreader import Floats, Proofreader

LAYER = 8
WINDOW, MOST_WINDOWS = 254, 2
COMPONENTS = 64
"""Of the teacher's states, which the student predicts."""
STATIC_COMPONENTS = 160
"""Of the teacher's word vectors, from which the student's start."""


class Teacher:
    def __init__(self, language: str, cache: Path) -> None:
        self.language = language
        self.cache = cache
        self.base = get_language(language).deep_encoder
        self.tokenizer = AutoTokenizer.from_pretrained(self.base.name, revision=self.base.revision)

    @cached_property
    def model(self) -> PreTrainedModel:
        options = {"num_hidden_layers": LAYER, "dtype": torch.bfloat16, "add_pooling_layer": False}
        return AutoModel.from_pretrained(self.base.name, revision=self.base.revision, **options).eval()

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """The main components of the mean vector of each word's tokens."""
        table = self.model.get_input_embeddings().weight.detach().float().numpy()
        vectors = np.array([table[ids].mean(axis=0) for ids in self._tokenize(words).input_ids])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return PCA(STATIC_COMPONENTS, whiten=True, random_state=0).fit_transform(vectors)

    def targets(self, essays: Sequence[Essay], traits: Sequence[str], reader: Proofreader) -> list[Floats]:
        """For the first pieces of each essay: the states' main components, then a score for each trait.

        An essay's mean score is the teacher's own ridge regression for that trait, which the student can
        learn from every piece of every essay without seeing a mark.
        """
        sample = np.vstack([self._states(essay)[::8] for essay in essays[::4]]).astype(np.float32)
        centre, scale = sample.mean(axis=0), sample.std(axis=0)
        sample = (sample - centre) / scale
        components = PCA(COMPONENTS, random_state=0).fit(sample).components_

        marked = [essay for essay in essays if traits[0] in essay.columns]
        means = np.array([self._states(essay).mean(axis=0, dtype=np.float32) for essay in marked])
        marks = [[float(essay.columns[trait]) for trait in traits] for essay in marked]
        ridge = RidgeCV(np.logspace(0, 4, 17)).fit((means - centre) / scale, marks)

        directions = np.vstack([components, ridge.coef_]).T.astype(np.float32)
        directions /= (sample @ directions).std(axis=0)
        return [
            self._by_piece(essay, (self._states(essay) - centre) / scale @ directions, reader)
            for essay in essays
        ]

    def _by_piece(self, essay: Essay, of_tokens: Floats, reader: Proofreader) -> Floats:
        """Each piece gets the mean of the teacher's tokens that overlap it."""
        sentences = self._sentences(essay)
        found, first_token = [], 0
        for sentence, offsets in zip(sentences, self._tokenize(sentences).offset_mapping, strict=True):
            if len(offsets) > WINDOW or first_token + len(offsets) > len(of_tokens):
                break
            tokens = np.array(offsets).reshape(-1, 2) - len(self.base.separator)
            pieces = np.array(reader.spans(sentence))
            overlaps = (pieces[:, :1] < tokens[:, 1]) & (tokens[:, 0] < pieces[:, 1:])
            shares = overlaps / overlaps.sum(axis=1, keepdims=True).clip(min=1)
            found.append(shares @ of_tokens[first_token : first_token + len(offsets)])
            first_token += len(offsets)
        return np.vstack([of_tokens[:0], *found]).astype(np.float32)

    def _states(self, essay: Essay) -> NDArray[np.float16]:
        """Of the tokens of the essay's first windows, which hold whole sentences."""
        path = self.cache / f"{essay.id}.npz"
        if not path.exists():
            windows: list[list[int]] = [[]]
            for ids in self._tokenize(self._sentences(essay)).input_ids:
                if len(windows[-1]) + len(ids[:WINDOW]) > WINDOW:
                    windows.append([])
                windows[-1] += ids[:WINDOW]
            self.cache.mkdir(parents=True, exist_ok=True)
            np.savez(path, states=np.vstack([self._read(window) for window in windows[:MOST_WINDOWS]]))
        return np.load(path)["states"]

    @torch.inference_mode()
    def _read(self, window: list[int]) -> NDArray[np.float16]:
        ids = torch.tensor([[self.tokenizer.cls_token_id, *window, self.tokenizer.sep_token_id]])
        return self.model(ids).last_hidden_state[0, 1:-1].half().numpy()

    def _sentences(self, essay: Essay) -> list[str]:
        return [sentence.text for sentence in prepare(essay.text, self.language).sentences]

    def _tokenize(self, texts: Sequence[str]):  # noqa: ANN202
        spaced = [self.base.separator + text for text in texts]
        return self.tokenizer(spaced, add_special_tokens=False, return_offsets_mapping=True)
