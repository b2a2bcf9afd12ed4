"""Fits the router on the guides' asks, the calculators' examples and the labelled conversations."""

import json
import random
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

from core.settings import Settings
from housing import calculators
from ingest.guides.guide import Point
from ingest.guides.library import Library, load
from ingest.guides.matching import Matcher
from reasoners.embedded.fitting.facts import MARKER, TODAY, TRAINING, lines
from reasoners.embedded.fitting.training import fit
from reasoners.embedded.linear import FITTED, Linear
from reasoners.embedded.reading.features import Message
from reasoners.embedded.routing.scoring import SIGNS, Router, wording

_SAMPLED_ASKS = 350


@dataclass(frozen=True)
class Example:
    text: str
    topics: tuple[str, ...]
    last: str | None = None
    leans: bool = False
    independent: bool = False
    """Written without sight of the guides, as a user's message is."""
    group: str = ""

    @property
    def left_out(self) -> bool:
        return zlib.crc32((self.group or self.text).encode()) % (4 if self.independent else 12) == 0


def examples(library: Library) -> Iterator[Example]:
    for guide in library.guides.values():
        yield from (Example(text, (guide.id,)) for text in (guide.title, *guide.openings))
        yield from (Example(t, (guide.id,), guide.id, True) for point in guide.points for t in point.follows)
    for path in sorted(Path(calculators.__file__).parent.glob("*/examples.txt")):
        yield from (
            Example(MARKER.sub("", line), (f"calculator.{path.parent.name}",)) for line in lines(path)
        )
    for path in sorted((TRAINING / "topics").glob("*.tsv")):
        last, group = None, ""
        for line in lines(path):
            label, text = line.split("\t")
            topics = tuple(label.lstrip("+>").split(","))
            if unknown := [topic for topic in topics if "." not in topic and topic not in library.guides]:
                raise ValueError(f"{path.name} names a guide that does not exist: {unknown[0]}")
            last, group = (last, group) if label[0] in "+>" else (None, text)
            yield Example(text, topics, last, label[0] == ">", True, group)
            last = last if topics[0].startswith(("talk.", "about_me.")) else topics[0]


def _fitted(rows: Sequence[Example], library: Library, seen: dict[str, dict[str, float]]) -> Router:
    # A follow-up's words say little of its guide, but they are all that 더 쉽게요 has.
    whole = [
        one
        for one in rows
        if not one.leans or ("." in one.topics[0] and not one.topics[0].startswith("calc"))
    ]
    texts = [(seen[one.text], one.topics) for one in whole]
    for guide in library.guides.values():
        said = [" ".join(guide.keywords), *(point.answer for point in guide.points), guide.body[:400]]
        texts += [(seen.setdefault(t, wording(Message.of(t, TODAY))), (guide.id,)) for t in said if t]
    topics = fit(
        [t for t, _ in texts], [labels for _, labels in texts], strength=0.7, positive_weight=3, smallest=0.03
    )
    leaning = fit(
        [seen[one.text] for one in rows], [["leans"] * one.leans for one in rows], strength=0.3, by_rarity=0.3
    )
    return Router(topics, leaning, _near(topics, texts), {})


def _near(model: Linear, texts: Sequence[tuple[dict[str, float], tuple[str, ...]]]) -> Any:
    place = {name: n for n, name in enumerate(model.labels.tolist())}
    centres = np.zeros((len(place), len(model.keys)), np.float32)
    for features, labels in texts:
        rows, values = model.vector(features)
        centres[place[labels[0]], rows] += values
    centres = sparse.csr_matrix(centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9))
    return (centres @ centres.T).toarray()


def _weights(router: Router, library: Library, rows: Sequence[Example]) -> tuple[dict[str, Any], list[Any]]:
    """A softmax over the topics, fitted on messages that neither the classifiers nor the index have seen."""
    cases, pairs = [], []
    for one in rows:
        names, signs = router.signs(Message.of(one.text, TODAY), library, one.last)
        right = np.isin(names, [*one.topics, *_akin(one.topics)])
        if right.any():
            cases.append((signs, right, 3.0 if one.independent else 1.0, one))
        if not one.last:
            pairs += [(row[3], row[0]) for row in signs[np.argsort(-signs[:, 3])[:3]]]
    table, right, weight = (np.array([case[n] for case in cases]) for n in range(3))

    flat = table.reshape(-1, len(SIGNS))

    def loss(weights: Any) -> tuple[float, Any]:
        shares = special.softmax(
            (flat @ weights.astype(np.float32)).reshape(right.shape).astype(float), axis=1
        )
        hit = (shares * right).sum(1) + 1e-9
        slope = (weight[:, None] * (shares - shares * right / hit[:, None])).astype(np.float32).ravel() @ flat
        return float(-(weight * np.log(hit)).sum() + 0.1 * weights @ weights), slope + 0.2 * weights

    weights = optimize.minimize(
        loss, np.zeros(len(SIGNS)), jac=True, method="L-BFGS-B", options={"maxiter": 120}
    ).x
    line = np.polyfit([x for x, _ in pairs], [y for _, y in pairs], 1)
    fitted = {
        "weights": dict(zip(SIGNS, np.round(weights, 3).tolist(), strict=True)),
        "wording from keywords": np.round(line, 3).tolist(),
    }
    order = np.argsort(-(table @ weights), axis=1)
    return fitted, [(case[3], int(np.argmax(case[1][own]))) for case, own in zip(cases, order, strict=True)]


def _akin(topics: Sequence[str]) -> Iterator[str]:
    """A calculator and its guides are one subject: the facts decide which of them answers."""
    for name in calculators.names():
        family = [f"calculator.{name}", *calculators.topic(name).get("guides", ())]
        if family[0] in topics:
            yield from family


def _without(library: Library, hidden: set[str]) -> Library:
    def kept(texts: list[str]) -> list[str]:
        return [text for text in texts if text not in hidden]

    guides = [
        guide.model_copy(
            update={
                "asks": kept(guide.asks),
                "points": [
                    Point(answer=p.answer, asks=kept(p.asks), follows=kept(p.follows)) for p in guide.points
                ],
            }
        )
        for guide in library.guides.values()
    ]
    return Library({guide.id: guide for guide in guides}, [], Matcher.build(guides))


def refit() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as home:
        library = load(Settings(home=Path(home), data_folder=Path(home)))
    rows, chance = list(examples(library)), random.Random(0)
    seen = {one.text: wording(Message.of(one.text, TODAY)) for one in rows}
    yield f"{len(rows):,} messages on {len({topic for one in rows for topic in one.topics})} topics"
    router = _fitted([one for one in rows if not one.left_out], library, seen)
    own = [one for one in rows if one.left_out and not one.independent]
    own = chance.sample(own, min(len(own), _SAMPLED_ASKS))
    # People change the subject, so some asks are put after an unrelated topic.
    own = [
        replace(one, last=chance.choice(own).topics[0]) if n % 4 == 0 and not one.last else one
        for n, one in enumerate(own)
    ]
    fitted, ranks = _weights(
        router,
        _without(library, {one.text for one in rows if one.left_out}),
        [*own, *(one for one in rows if one.left_out and one.independent)],
    )
    for name, independent, later in (
        ("guides' own", False, None),
        ("opening", True, False),
        ("later", True, True),
    ):
        found = [r for one, r in ranks if one.independent == independent and later in (None, bool(one.last))]
        shares = " / ".join(f"{np.mean(np.array(found or [9]) < top):.3f}" for top in (1, 3))
        yield f"left-out {name} messages ({len(found)}): right topic in the top 1 / 3: {shares}"

    router = _fitted(rows, library, seen)
    router.topics.save("topics")
    router.leaning.save("leaning")
    np.savez_compressed(FITTED / "near.npz", near=np.round(router.near.clip(0, 1) * 255).astype(np.uint8))
    (FITTED / "router.json").write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")
