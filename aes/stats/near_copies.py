"""Find essays that are nearly the same, from a small MinHash signature of each."""

from collections.abc import Sequence
from itertools import chain
from zlib import crc32

import numpy as np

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
    positions = np.flatnonzero([bool(one) for one in signatures])
    hashes = np.frombuffer(b"".join(filter(None, signatures)), dtype="<u2").reshape(-1, _HASHES)
    partner = np.full(len(hashes), -1)
    for start in range(0, _HASHES - _BAND + 1, _BAND):
        keys = hashes[:, start : start + _BAND] @ (1 << 16 * np.arange(_BAND))
        order = np.argsort(keys, kind="stable")
        for step in range(1, _NEIGHBOURS + 1):
            one, other = order[:-step], order[step:]
            candidates = (keys[one] == keys[other]) & ((partner[one] < 0) | (partner[other] < 0))
            one, other = one[candidates], other[candidates]
            alike = (hashes[one] == hashes[other]).mean(axis=1) >= _LEAST_SHARED
            for own, found in ((other[alike], one[alike]), (one[alike], other[alike])):
                partner[own] = np.where(partner[own] < 0, found, partner[own])
    return {int(positions[n]): int(positions[partner[n]]) for n in np.flatnonzero(partner >= 0)}
