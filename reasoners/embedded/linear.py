"""A fitted linear classifier over named features. `fitting/` writes its weights."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

FITTED = Path(__file__).parent / "fitted"
Features = Mapping[str, float]
Vector = NDArray[np.float32]


def hashed(features: Features) -> tuple[NDArray[np.uint32], Vector]:
    keys = np.fromiter((zlib.crc32(name.encode()) for name in features), np.uint32, len(features))
    return keys, np.fromiter(features.values(), np.float32, len(features))


@dataclass(frozen=True)
class Linear:
    labels: NDArray[np.str_]
    keys: NDArray[np.uint32]
    """The features' hashes, sorted. The weights of key `n` are `weights[starts[n]:starts[n + 1]]`."""
    rarity: Vector
    starts: NDArray[np.uint32]
    classes: NDArray[np.uint16]
    weights: NDArray[Any]
    bias: Vector

    @classmethod
    @cache
    def load(cls, name: str) -> Self:
        with np.load(FITTED / f"{name}.npz") as saved:
            return cls(**saved)

    def save(self, name: str) -> None:
        np.savez_compressed(FITTED / f"{name}.npz", **{f.name: getattr(self, f.name) for f in fields(self)})

    def vector(self, features: Features) -> tuple[NDArray[np.intp], Vector]:
        """The known features' rows and values. Unknown ones count in the length: strange text scores low."""
        keys, values = hashed(features)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        known = self.keys[rows] == keys
        values = values * np.where(known, self.rarity[rows], self.rarity.mean(dtype=np.float32) / 2)
        return rows[known], (values / (np.linalg.norm(values) or 1))[known].astype(np.float32)

    def scores(self, features: Features) -> Vector:
        rows, values = self.vector(features)
        starts = self.starts[rows].astype(np.intp)
        counts = self.starts[rows + 1].astype(np.intp) - starts
        places = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        sums = np.bincount(
            self.classes[places], self.weights[places] * np.repeat(values, counts), len(self.bias)
        )
        return (sums + self.bias).astype(np.float32)

    def by_label(self, features: Features) -> dict[str, float]:
        return dict(zip(self.labels.tolist(), self.scores(features).tolist(), strict=True))
