"""Splits drafts and evidence into sentences that can be compared with each other."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.wordlists import beside
from ingest.laws.citations import find_citations
from tools.checks.figures import Figure, blank, find_figures

_BOUNDARY = re.compile(r"(?<=[가-힣)][.?!])\s+(?!\()")
_NEAR_CHARS = 9
Article = tuple[str | None, str]


@dataclass(frozen=True)
class Sentence:
    text: str
    line: int
    figures: tuple[Figure, ...]
    articles: tuple[Article, ...]
    words: frozenset[str]
    """Character pairs, without figures and citations."""
    around: tuple[frozenset[str], ...]
    """For each figure, the character pairs just before and after it."""


def squeezed(text: str) -> str:
    """Letters, digits and what sets a number's value: the form in which copies are recognised."""
    return re.sub(r"[^\w%]|_", "", re.sub(r"(?<=\d)\.(?=\d)", "점", text))


@lru_cache(maxsize=512)
def split(text: str, *, bare: bool = False) -> tuple[Sentence, ...]:
    # Citations are read from the whole text, since 같은 법 points back across sentences.
    citations = find_citations(text)
    sentences: list[Sentence] = []
    offset = 0
    for number, line in enumerate(text.split("\n")):
        position = 0
        for part in _BOUNDARY.split(line):
            position = line.index(part, position)
            start, plain = offset + position, part
            position += len(part)
            if not part.strip():
                continue
            own = [c for c in citations if start < c.end <= start + len(part)]
            for citation in own:
                left, right = max(citation.start - start, 0), citation.end - start
                plain = plain[:left] + " " * (right - left) + plain[right:]
            figures = find_figures(plain, bare=bare)
            plain = blank(plain, [figure for figure in figures if figure.kind != "number"], "§")
            articles = tuple((citation.law, citation.article) for citation in own)
            around = tuple(_around(plain, figure) for figure in figures)
            sentences.append(
                Sentence(part, number, tuple(figures), articles, _pairs(_letters(plain)), around)
            )
        offset += len(line) + 1
    return tuple(sentences)


def _letters(text: str) -> str:
    """Hangul alone, with everyday words put in the law's words so that a paraphrase lines up."""
    rules = beside(__file__)
    text = re.sub("|".join(rules["synonyms"]), lambda match: rules["synonyms"][match[0]], text)
    return re.sub("[^가-힣]", "", re.sub(rules["endings"], "", text))


def _pairs(letters: str) -> frozenset[str]:
    return frozenset(letters[place : place + 2] for place in range(len(letters) - 1))


def _around(plain: str, figure: Figure) -> frozenset[str]:
    before = _letters(plain[: figure.start].rpartition("§")[2])[-_NEAR_CHARS:]
    after = _letters(plain[figure.end :].partition("§")[0])[:_NEAR_CHARS]
    return frozenset(
        {*(f"<{pair}" for pair in _pairs(f"{before}§")), *(f">{pair}" for pair in _pairs(f"§{after}"))}
    )


def likeness(claim: frozenset[str], support: frozenset[str]) -> float:
    """The share of the claim that the support repeats."""
    return len(claim & support) / len(claim) if claim else 0.0
