"""Where an essay's words recur. Claims echo its theme and each other; evidence brings new words.

These signs hold on any topic, and the encoder cannot see them through its short windows.
"""

import numpy as np
from numpy.typing import NDArray

TOKEN_ECHOES = 20
SENTENCE_ECHOES = 14
_BLOCK = 250
"""Sentences are compared within blocks of this many, so that time stays linear in any essay's length."""
_PARTS = 8
_EDGE_TOKENS = 4


def token_echoes(
    tokens: NDArray[np.int64], edges: NDArray[np.int64], rarity: NDArray[np.float32]
) -> np.ndarray:
    """A row for each token. `edges` are the sentences' offsets into `tokens`; `rarity` is each token's."""
    count = len(tokens)
    sentence = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    _, word, counts = np.unique(tokens, return_inverse=True, return_counts=True)
    place = word * (len(edges) + 1) + sentence
    parts = np.zeros((len(counts), _PARTS), dtype=bool)
    parts[word, np.arange(count) * _PARTS // count] = True
    pair = word * count + np.roll(word, -1)
    signs = np.column_stack(
        [
            np.log(counts[word].clip(max=20)) / 2,
            parts.mean(axis=1)[word] * 2,
            parts[word, 0],
            parts[word, -1],
            np.isin(place - 1, place),
            np.isin(place + 1, place),
            *_seen_before_and_after(word),
            *_seen_before_and_after(pair),
        ]
    )
    return np.hstack([signs, 2 * signs * rarity[:, None]]).astype(np.float32)


def sentence_echoes(
    tokens: NDArray[np.int64],
    edges: NDArray[np.int64],
    rarity: NDArray[np.float32],
    paragraphs: NDArray[np.int64],
) -> np.ndarray:
    """A row for each sentence."""
    blocks = []
    for first in range(0, len(paragraphs), _BLOCK):
        bounds = edges[first : first + _BLOCK + 1]
        part = slice(bounds[0], bounds[-1])
        blocks.append(
            _block(tokens[part], bounds - bounds[0], rarity[part], paragraphs[first : first + _BLOCK])
        )
    return np.vstack(blocks)


def _block(tokens: np.ndarray, edges: np.ndarray, rarity: np.ndarray, paragraphs: np.ndarray) -> np.ndarray:
    count, number = len(paragraphs), np.arange(len(paragraphs))
    word = np.unique(tokens, return_inverse=True)[1]
    bags = np.zeros((count, word.max() + 1), dtype=np.float32)
    bags[np.repeat(number, np.diff(edges)), word] = rarity
    bags /= np.linalg.norm(bags, axis=1, keepdims=True) + 1e-6
    others = 1 - np.eye(count)
    alike = np.sqrt(bags @ bags.T) * others
    opener, closer = (
        np.searchsorted(paragraphs, paragraphs),
        np.searchsorted(paragraphs, paragraphs, "right") - 1,
    )

    # Parallel sentences begin or end with the same tokens.
    steps = np.arange(_EDGE_TOKENS)
    ends = (
        tokens[at.clip(0, len(tokens) - 1)] for at in (edges[:-1, None] + steps, edges[1:, None] - 3 - steps)
    )
    parallel = [((end[:, None] == end).mean(axis=2) * others).max(axis=1) for end in ends]
    return 2 * np.column_stack(
        [
            *(np.tril(alike).max(axis=1), np.triu(alike).max(axis=1), alike.mean(axis=1) * 2),
            *(alike[number, (number - 1).clip(0)], alike[number, (number + 1).clip(max=count - 1)]),
            *(alike[:, :3].max(axis=1), alike[:, -3:].max(axis=1)),
            *(alike[:, np.unique(opener)].max(axis=1), alike[:, np.unique(opener)].mean(axis=1) * 2),
            *(alike[:, np.unique(closer)].max(axis=1), alike[number, opener], alike[number, closer]),
            *parallel,
        ]
    )


def _seen_before_and_after(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(values, kind="stable")
    repeats = np.diff(values[order]) == 0
    before, after = np.zeros((2, len(values)), dtype=bool)
    before[order[1:]], after[order[:-1]] = repeats, repeats
    return before, after
