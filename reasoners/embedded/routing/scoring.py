"""Scores topics: a classifier on the wording, the guides' keyword index, and nearness to the last topic.

`fitted/router.json` weighs those signs, and `python -m reasoners.embedded.fitting` refits it.
"""

import json
import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ingest.guides import lexicon
from ingest.guides.library import Library
from korean.polarity import polarity
from reasoners.embedded.linear import FITTED, Linear, Vector
from reasoners.embedded.reading.features import Message
from reasoners.embedded.routing import points

_STORY = 0.8
"""The weight of a sentence that asks nothing, beside one that does."""
_FAMILIES = ("calculator", "none.off_topic", "none.unknown", "none", "talk", "about_me", "letters", "")
SIGNS = (
    *(
        "wording",
        "wording of the question",
        "wording, if it leans",
        "keywords",
        "keywords, root",
        "keywords, if it leans",
    ),
    *("wording, if near", "keywords, if near", "calculator, if no figure"),
    *("last", "last, if it leans", "last, by its points", "near", "near, if it leans", "guide, if short"),
    *(f"{family or 'other'}{when}" for family in _FAMILIES for when in ("", ", if it leans")),
)


def _figures(message: Message) -> int:
    return sum(mention.kind in ("money", "number", "date", "percent") for mention in message.mentions)


def wording(message: Message, *, story: float = _STORY) -> dict[str, float]:
    found: dict[str, float] = {}
    asks = [polarity(sentence).asks for sentence in message.analysis.sentences]
    for sentence, is_question in zip(message.analysis.sentences, asks, strict=True):
        tokens = [t for t in message.tokens if sentence.start <= t.start < sentence.end]
        text = message.analysis.words(sentence)
        words = [t.form for t in tokens if t.is_content or t.tag in ("#", "VX")]
        letters = re.sub(r"\d+", "0", lexicon.letters(text))
        own = {letters[n : n + size]: 0.6 for size in (2, 3) for n in range(len(letters) - size + 1)}
        own |= {f"{a} {b}": 0.6 for a, b in pairwise(words)} | {f"w {word}": 1 for word in words}
        own |= {f"e {t.form}": 0.4 for t in tokens if t.tag in ("EF", "EC", "IC")}
        own |= {f"={term}": 2 for term in lexicon.terms(text)}
        for name, value in own.items():
            found[name] = max(found.get(name, 0), value * (1 if is_question or not any(asks) else story))
    figures = _figures(message)
    size = round(math.log2(len(message.text) + 1))
    return found | {f"size {size}": 1, f"figures {min(figures, 3)} {size}": 1.5, f"asks {any(asks)}": 1.5}


@dataclass(frozen=True)
class Router:
    topics: Linear
    leaning: Linear
    near: NDArray[Any]
    """How alike each two topics' examples are."""
    fitted: dict[str, Any]

    @classmethod
    @cache
    def shipped(cls) -> Self:
        with np.load(FITTED / "near.npz") as saved:
            near = saved["near"].astype(np.float32) / 255
        return cls(
            Linear.load("topics"),
            Linear.load("leaning"),
            near,
            json.loads((FITTED / "router.json").read_bytes()),
        )

    def leans(self, message: Message) -> float:
        """From 0 to 1: how much the message needs the last topic to be understood."""
        return 1 / (1 + math.exp(-3 * float(self.leaning.scores(wording(message))[0])))

    def signs(
        self, message: Message, library: Library, last: str | None, *, premises: str | None = None
    ) -> tuple[list[str], Vector]:
        """Every topic, and its row of `SIGNS`. A guide that was added since the fit goes by its keywords."""
        names, fitted_at, guide_at, families = _layout(
            tuple(self.topics.labels.tolist()), tuple(library.guides)
        )
        keywords = np.append(np.minimum(library.matcher.scores(message.text, None, premises=premises), 1), 0)[
            guide_at
        ]
        slope, base = self.fitted.get("wording from keywords", (0, -1))
        guessed = np.where(guide_at >= 0, slope * keywords + base, -9)
        whole, asked = (
            np.where(fitted_at >= 0, self.topics.scores(wording(message, story=story))[fitted_at], guessed)
            for story in (_STORY, 0.1)
        )
        leans = self.leans(message) if last else 0
        is_last, near, fit = np.array([name == last for name in names]), np.zeros(len(names)), 0.0
        if last in names and (row := fitted_at[names.index(last)]) >= 0:
            near = np.where(fitted_at >= 0, self.near[row][fitted_at], 0) * ~is_last
        if last in library.guides:
            fit = points.fits(library.guides[last], message, self.topics, follows=True)[0].score
        close = np.sqrt(near + is_last)
        short = (guide_at >= 0) * (3 / (3 + len(message.text) / 4))
        columns = [
            *(whole, asked, whole * leans, keywords, np.sqrt(keywords), keywords * leans),
            *((whole + 1) * close, np.sqrt(keywords) * close, families[0] * (not _figures(message))),
            *(is_last, is_last * leans, is_last * fit, near, near * leans, short),
            *(family * weight for family in families for weight in (1, leans)),
        ]
        return names, np.stack(columns, axis=1).astype(np.float32)

    def rank(
        self,
        message: Message,
        library: Library,
        offered: Collection[str],
        last: str | None,
        premises: str | None = None,
        barred: tuple[str, ...] = (),
    ) -> dict[str, float]:
        """The probability of each likely topic among those offered, best first."""
        names, signs = self.signs(message, library, last, premises=premises)
        logits = signs @ np.array([self.fitted["weights"][name] for name in SIGNS], np.float32)
        logits[[name.startswith(barred) for name in names]] = -np.inf
        shares = np.exp(logits - logits.max())
        shares /= shares.sum()
        ranked: dict[str, float] = {}
        for place in np.argsort(-shares)[:32]:
            # A question for a topic that this profile lacks is outside its scope.
            name = names[place] if names[place] in offered else "none.off_topic"
            ranked[name] = round(ranked.get(name, 0) + float(shares[place]), 4)
        return dict(sorted(ranked.items(), key=lambda pair: -pair[1]))


@lru_cache(maxsize=4)
def _layout(
    fitted: tuple[str, ...], guides: tuple[str, ...]
) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp], list[NDArray[np.bool_]]]:
    names = [*guides, *(name for name in fitted if "." in name)]
    fitted_at, guide_at = ({name: n for n, name in enumerate(among)} for among in (fitted, guides))
    family = [
        None if name in guide_at else next(f for f in _FAMILIES if name.startswith(f)) for name in names
    ]
    return (
        names,
        np.array([fitted_at.get(name, -1) for name in names]),
        np.array([guide_at.get(name, -1) for name in names]),
        [np.array([own == one for own in family]) for one in _FAMILIES],
    )
