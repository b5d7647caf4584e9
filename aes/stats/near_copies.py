"""Find essays that are nearly the same, from a small MinHash signature of each."""

from collections.abc import Iterator, Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]

_HASHES = 64
_BAND = 3
"""Essays are compared only if they agree on all the hashes of some band."""
_SHINGLE = 3
_LEAST_SHARED = 0.4
"""Of the two essays' word triples. Changing one word in ten leaves about 0.55."""
_NEIGHBOURS = 8
_MULTIPLIERS = np.array(
    [crc32(b"high%d" % n) << 32 | crc32(b"%dlow" % n) | 1 for n in range(_HASHES)], dtype=np.uint64
)


def signature(words: Sequence[str]) -> bytes:
    """128 bytes, from which the text cannot be recovered."""
    triples = (words[start : start + _SHINGLE] for start in range(len(words) - _SHINGLE + 1))
    shingles = chain(triples, [words[:_SHINGLE]])
    codes = np.fromiter(map(crc32, map(str.encode, map(" ".join, shingles))), np.uint64)
    least = codes[(codes[:, None] * _MULTIPLIERS).argmin(axis=0)]
    return least.astype("<u2").tobytes()


def near_copies(signatures: Sequence[bytes | None]) -> dict[int, int]:
    """For the position of each essay that has a near-copy, the position of one such copy."""
    positions, hashes = _unpacked(signatures)
    partner = np.full(len(hashes), -1)
    for one, other in _candidates(hashes):
        lacking = (partner[one] < 0) | (partner[other] < 0)
        one, other = _alike(hashes, one[lacking], other[lacking])
        for own, found in ((other, one), (one, other)):
            partner[own] = np.where(partner[own] < 0, found, partner[own])
    return {int(positions[n]): int(positions[partner[n]]) for n in np.flatnonzero(partner >= 0)}


def near_copy_pairs(signatures: Sequence[bytes | None]) -> set[tuple[int, int]]:
    """The positions of pairs of near-copies: enough of them to connect all the copies of each essay."""
    positions, hashes = _unpacked(signatures)
    pairs: set[tuple[int, int]] = set()
    for candidates in _candidates(hashes):
        one, other = _alike(hashes, *candidates)
        pairs.update(zip(positions[one].tolist(), positions[other].tolist(), strict=True))
    return pairs


def _unpacked(signatures: Sequence[bytes | None]) -> tuple[Positions, NDArray[np.uint16]]:
    """The positions of the essays that have a signature, and a row of hashes for each of them."""
    positions = np.flatnonzero([bool(one) for one in signatures])
    return positions, np.frombuffer(b"".join(filter(None, signatures)), dtype="<u2").reshape(-1, _HASHES)


def _candidates(hashes: NDArray[np.uint16]) -> Iterator[tuple[Positions, Positions]]:
    """Batches of pairs of rows that agree on a whole band."""
    for start in range(0, _HASHES - _BAND + 1, _BAND):
        keys = hashes[:, start : start + _BAND] @ (1 << 16 * np.arange(_BAND))
        order = np.argsort(keys, kind="stable")
        for step in range(1, _NEIGHBOURS + 1):
            one, other = order[:-step], order[step:]
            same_band = keys[one] == keys[other]
            if not same_band.any():
                break
            yield one[same_band], other[same_band]


def _alike(hashes: NDArray[np.uint16], one: Positions, other: Positions) -> tuple[Positions, Positions]:
    alike = (hashes[one] == hashes[other]).mean(axis=1) >= _LEAST_SHARED
    return one[alike], other[alike]
