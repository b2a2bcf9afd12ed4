"""Built-in vectors: hashed runs of letters. They forgive typos and know no meaning.

Syllables are taken apart first, so that 확정일짜 still shares most of its runs with 확정일자.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 1024
_SHORTEST, _LONGEST = 4, 6
_MIX = np.uint64(0x9E3779B97F4A7C15)


def _vector(text: str) -> NDArray[np.float64]:
    letters = unicodedata.normalize("NFKD", re.sub(r"[\W_]+", "", text.lower()))
    codes = np.frombuffer(letters.encode("utf-32-le"), "<u4").astype(np.uint64)
    hashes, runs = np.zeros(len(codes) + 1, np.uint64), []
    for length in range(1, _LONGEST + 1):
        hashes = (hashes[:-1] + codes[length - 1 :]) * _MIX
        if length >= min(_SHORTEST, len(codes)):
            runs.append(hashes)
    distinct = np.unique(np.concatenate(runs))
    places = (distinct >> np.uint64(40)).astype(np.int64)
    # Random signs make the collisions cancel out instead of adding up.
    signs = (places & 1) * 2.0 - 1
    return np.bincount((places >> 1) % DIMENSIONS, signs, DIMENSIONS).astype(np.float64)


def embed(texts: Sequence[str]) -> NDArray[np.float64]:
    return np.stack([_vector(text) for text in texts])
