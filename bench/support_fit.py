"""Fits the weights with which a manual's entries are ranked: a conditional logit with a "none" choice."""

import re
from dataclasses import dataclass

import numpy as np

from core.evidence import Json
from core.settings import Settings
from ingest import manual
from ingest.manual import terms
from ingest.manual.features import Features, Manual
from reasoners.embedded import talk

_STEPS, _RATE, _SHRINKAGE = 1000, 0.15, 0.15
_WITHOUT_ANSWER = 0.15
"""The weight of a covered question with its answer taken out, which makes a hard uncovered one."""

# Measures overlap, so a free fit gives some of them a sign that would mislead on another manual.
_HELP, _HARM = ("akin", "in_", "last_"), "lacks_"


@dataclass(frozen=True)
class Example:
    candidates: list[Features]
    right: list[bool]
    weight: float = 1.0


def is_covered(case: Json) -> bool:
    return bool(case.keys() & {"rows", "must", "title"})


def _is_right(case: Json, entry: manual.Entry) -> bool:
    if "title" in case:
        return case["title"] in entry.titles
    if "rows" in case:
        return (entry.source.page or 0) - 1 in case["rows"]
    return "must" in case and all(re.search(pattern, entry.evidence.text) for pattern in case["must"])


def examples_of(settings: Settings, cases: list[Json]) -> list[Example]:
    entries = manual.load(settings, ["support"])
    whole, examples = Manual(entries), []
    for case in (case for case in cases if not talk.wants_a_person(case["question"])):
        question = terms.normalised(case["question"])
        found = whole.candidates(question)
        examples.append(Example([*found.values()], [_is_right(case, entries[place]) for place in found]))
        if any(examples[-1].right):
            rest = Manual([entry for entry in entries if not _is_right(case, entry)]).candidates(question)
            examples.append(Example([*rest.values()], [False] * len(rest), _WITHOUT_ANSWER))
    return [example for example in examples if example.candidates]


def fit(examples: list[Example]) -> dict[str, float]:
    names = ["bias", *sorted({name for e in examples for features in e.candidates for name in features})]
    width = 1 + max(len(example.candidates) for example in examples)
    # Column 0 is "none", whose features are all zero.
    values = np.zeros((len(examples), width, len(names)))
    offered, right = np.zeros((2, len(examples), width))
    for row, example in enumerate(examples):
        size = len(example.candidates) + 1
        values[row, 1:size] = [[({"bias": 1.0} | one).get(n, 0) for n in names] for one in example.candidates]
        offered[row, :size], right[row, :size] = 1, [not any(example.right), *example.right]
    importance = np.array([example.weight for example in examples])[:, None]
    signs = np.array([name.startswith(_HELP) - name.startswith(_HARM) for name in names])
    flat = values.reshape(-1, len(names))
    weights, speed = np.zeros((2, len(names)))
    for _ in range(_STEPS):
        odds = np.exp(flat @ weights).reshape(offered.shape) * offered
        error = odds / odds.sum(1, keepdims=True) - odds * right / (odds * right).sum(1, keepdims=True)
        slope = (error * importance).ravel() @ flat + _SHRINKAGE * weights
        speed = 0.95 * speed - _RATE * slope / len(examples)
        weights += speed
        weights[signs * weights < 0] = 0
    return dict(zip(names, weights.tolist(), strict=True))
