"""Gives each sentence of a draft or of evidence a form in which the two can be compared."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from checks.figures import Figure, blank, find_figures
from core.wordlists import beside
from ingest.laws.citations import Citation, find_citations
from korean.sentences import split as split_line

_NEAR_CHARS, _SCAN_CHARS = 9, 60
_MIN_CLAUSE_CHARS = 6
Article = tuple[str | None, str]
_THRESHOLD = re.compile(r"[*]*[을를이가]? ?(?:이하|이상|초과|미만|넘)")
_PART = re.compile(r"[\s,·및과와]*(?:제?\s?(\d{1,2})\s?항|([①-⑳]))?(?:\s?제\s?(\d{1,2})\s?호)?")


class Provision(NamedTuple):
    """A 항, a 호 or both."""

    article: Article
    paragraph: int | None
    item: int | None

    def __str__(self) -> str:
        parts = (self.paragraph and f"제{self.paragraph}항", self.item and f"제{self.item}호")
        return " ".join(str(part) for part in (*self.article, *parts) if part)


@dataclass(frozen=True)
class Mention:
    """A figure in its setting."""

    figure: Figure
    clause: frozenset[str]
    near: frozenset[str]
    """Character pairs just before and after it."""
    neighbours: tuple[object, object]
    """The values of the figures before and after it."""
    articles: tuple[Article, ...]
    """Those cited for its clause."""
    is_threshold: bool


@dataclass(frozen=True)
class Reference:
    """A citation and the words that it is cited for."""

    articles: tuple[Article, ...]
    start: int
    end: int
    clause: frozenset[str]
    figures: tuple[Figure, ...]
    provisions: tuple[Provision, ...]


@dataclass(frozen=True)
class Sentence:
    text: str
    line: int
    words: frozenset[str]
    """Character pairs, without figures and citations."""
    mentions: tuple[Mention, ...]
    references: tuple[Reference, ...]

    def written(self, figure: Figure) -> str:
        return self.text[figure.start : figure.end]

    def is_bold(self, figure: Figure) -> bool:
        return self.text.count("**", 0, figure.start) % 2 == 1

    @property
    def figures(self) -> list[Figure]:
        return [mention.figure for mention in self.mentions]

    @property
    def articles(self) -> list[Article]:
        return [article for reference in self.references for article in reference.articles]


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
        for part in split_line(line):
            position = line.index(part, position)
            start = offset + position
            position += len(part)
            if not part.strip():
                continue
            own = [
                replace(citation, start=max(citation.start - start, 0), end=citation.end - start)
                for citation in citations
                if start < citation.end <= start + len(part)
            ]
            sentences.append(_sentence(part, number, own, bare))
        offset += len(line) + 1
    return tuple(sentences)


def _sentence(text: str, line: int, citations: list[Citation], bare: bool) -> Sentence:
    plain = text
    for citation in citations:
        plain = plain[: citation.start] + " " * (citation.end - citation.start) + plain[citation.end :]
    figures = find_figures(plain, bare=bare)
    with_unit = [figure for figure in figures if figure.kind != "number"]
    plain = blank(plain, with_unit, "§")
    references = _references(plain, citations, with_unit)
    words = _pairs(_letters(plain))
    mentions, starts = [], [figure.start for figure in with_unit]
    for figure in figures:
        reference = next((r for r in references if r.start <= figure.start < r.end), None)
        left, right = bisect_left(starts, figure.start), bisect_right(starts, figure.start)
        before = with_unit[left - 1].value if left else None
        after = with_unit[right].value if right < len(starts) else None
        clause, articles = (reference.clause, reference.articles) if reference else (words, ())
        is_threshold = bool(_THRESHOLD.match(text, figure.end))
        mentions.append(
            Mention(figure, clause, _near(plain, figure), (before, after), articles, is_threshold)
        )
    return Sentence(text, line, words, tuple(mentions), references)


def _references(plain: str, citations: list[Citation], figures: list[Figure]) -> tuple[Reference, ...]:
    """A bracketed citation covers the words since the last one; one in the text, those after it too."""
    groups: list[list[Citation]] = []
    for citation in citations:
        if groups and len(_letters(plain[groups[-1][-1].end : citation.start])) < _MIN_CLAUSE_CHARS:
            groups[-1].append(citation)
        else:
            groups.append([citation])
    references: list[Reference] = []
    for place, group in enumerate(groups):
        start, end = references[-1].end if references else 0, group[-1].end
        in_brackets = plain.count("(", 0, end) > plain.count(")", 0, end)
        if not in_brackets or len(_letters(plain[start:end])) < _MIN_CLAUSE_CHARS:
            following = groups[place + 1][0].start if place + 1 < len(groups) else None
            end = len(plain) if following is None else max(plain.rfind(",", end, following), end)
        articles = tuple((citation.law, citation.article) for citation in group)
        within = tuple(figure for figure in figures if start <= figure.start < end)
        parts = tuple(part for citation in group for part in _provisions(plain, citation))
        references.append(Reference(articles, start, end, words_of(plain[start:end]), within, parts))
    return tuple(references)


def _provisions(text: str, citation: Citation) -> Iterator[Provision]:
    """Those that follow an article's number, as in `제1항 제8호, 제2항`."""
    place, paragraph = citation.end, None
    while (match := _PART.match(text, place)) and any(match.groups()):
        paragraph = int(match[1]) if match[1] else circled(match[2]) if match[2] else paragraph
        yield Provision((citation.law, citation.article), paragraph, int(match[3]) if match[3] else None)
        place = match.end()


def circled(mark: str) -> int:
    return ord(mark) - ord("①") + 1


def paragraphs(text: str) -> dict[int, str]:
    """An article's 항 by number, each with its 호. An article without any is all under 0."""
    parts = re.split(r"(?m)^(?=[ *]*[①-⑳])", text)
    return {circled(part.lstrip(" *")[0]): part.strip() for part in parts[1:]} or {0: text}


def words_of(text: str) -> frozenset[str]:
    return _pairs(_letters(text))


def _letters(text: str) -> str:
    """Hangul alone, with everyday words put in the law's words so that a paraphrase lines up."""
    rules = beside(__file__)
    text = re.sub("|".join(rules["synonyms"]), lambda match: rules["synonyms"][match[0]], text)
    return re.sub("[^가-힣]", "", re.sub(rules["endings"], "", text))


def _pairs(letters: str) -> frozenset[str]:
    return frozenset(letters[place : place + 2] for place in range(len(letters) - 1))


def _near(plain: str, figure: Figure) -> frozenset[str]:
    before = _letters(plain[max(figure.start - _SCAN_CHARS, 0) : figure.start].rpartition("§")[2])[
        -_NEAR_CHARS:
    ]
    after = _letters(plain[figure.end : figure.end + _SCAN_CHARS].partition("§")[0])[:_NEAR_CHARS]
    return _pairs(f"{before}§") | _pairs(f"§{after}")
