"""Fits a `Linear` with scikit-learn, which only refitting needs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from reasoners.embedded.linear import Features, Linear, hashed


def fit(
    examples: Sequence[Features],
    labels: Sequence[Collection[str]],
    *,
    strength: float,
    by_rarity: float = 1,
    positive_weight: float = 1,
    smallest: float = 0.02,
) -> Linear:
    """One margin classifier per label. Weights under `smallest` are dropped, which keeps the file small."""
    keys, counts = np.unique(np.concatenate([hashed(one)[0] for one in examples]), return_counts=True)
    keys, counts = keys[counts > 1], counts[counts > 1]
    rarity = (np.log(len(examples) / counts) ** by_rarity + 0.2).astype(np.float32)
    names = sorted({label for own in labels for label in own})
    nothing: Any = np.zeros(0)
    model = Linear(np.array(names), keys, rarity, nothing, nothing, nothing, nothing)
    rows = [model.vector(one) for one in examples]
    starts = np.cumsum([0, *(len(columns) for columns, _ in rows)]).astype(np.int32)
    columns, values = (np.concatenate(part) for part in zip(*rows, strict=True))
    matrix = sparse.csr_matrix(
        (values.astype(float), columns.astype(np.int32), starts), (len(rows), len(keys))
    )
    weights, bias = [], []
    for name in names:
        one = LinearSVC(C=strength, class_weight={True: positive_weight}, tol=0.1, dual=True, random_state=0)
        one.fit(matrix, [name in own for own in labels])
        weights.append(sparse.csr_matrix(np.where(abs(one.coef_) >= smallest, one.coef_, 0)))
        bias.append(one.intercept_[0])
    table = sparse.vstack(weights).T.tocsr()
    return replace(
        model,
        starts=table.indptr.astype(np.uint32),
        classes=table.indices.astype(np.uint16),
        weights=table.data.astype(np.float16),
        bias=np.array(bias, np.float32),
    )
