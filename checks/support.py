"""Finds the evidence that a sentence rests on."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property

from checks.figures import Figure, find_figures, supports
from checks.sentences import Article, Mention, Provision, Reference, Sentence, split, squeezed
from core.evidence import Evidence

# How much better another figure or article must fit before the written one counts as swapped in for it.
# A swap takes the right one out of the draft, so one that the draft states elsewhere must fit better still.
_FIGURE_MARGINS = (0.4, 0.7, 1.0)  # Not stated, stated elsewhere, stated in the same sentence.
_ECHO_MARGIN = 0.1  # For a figure that the draft also states of something else.
_ARTICLE_MARGIN, _STATED_ARTICLE_MARGIN = 0.2, 0.35
_NEIGHBOUR, _SHARED_FIGURE, _ON_TOPIC = 0.2, 0.2, 0.25
# What a figure loses for standing outside the articles that its clause cites, or that the draft cites.
_OFF_CLAUSE, _OFF_DRAFT = 0.3, 0.3
_ALL_FIGURES = 0.3  # What a cited article gains when its own text has every figure of the clause.
_PARAPHRASE, _CLOSE = 0.45, 0.6
_MIN_WORDS = 8
_PERIODS = ("months", "days")
_COMPUTED = ("calculation", "query", "fact")
_Unit = tuple[Evidence, Sentence]


def flatten(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Each piece, followed by what it cites."""
    return [part for item in evidence for part in (item, *flatten(item.cites))]


def distinct(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Two searches often find the same piece. The first copy stands for all."""
    found: dict[tuple[object, ...], Evidence] = {}
    for item in evidence:
        found.setdefault((item.kind, item.title, item.source_file, item.page, item.text), item)
    return list(found.values())


def same_article(one: Article, other: Article) -> bool:
    """A citation that names no law matches any."""
    laws = {law.replace(" ", "") for law, _ in (one, other) if law}
    return one[1].replace(" ", "") == other[1].replace(" ", "") and len(laws) < 2


class Pool:
    """A turn's evidence. It is split into sentences only when a draft is more than a copy."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.items = distinct(flatten(evidence))

    @cached_property
    def _squeezed(self) -> list[tuple[Evidence, str]]:
        return [(e, squeezed(f"{e.title} {e.number or ''} {e.text} {e.warning or ''}")) for e in self.items]

    @cached_property
    def _lines(self) -> dict[str, Evidence]:
        return {squeezed(line): item for item in reversed(self.items) for line in item.text.splitlines()}

    def holder_of_line(self, line: str) -> Evidence | None:
        """The evidence that has this whole line, however short."""
        return self._lines.get(copy) if (copy := squeezed(line)) else None

    @cached_property
    def _units(self) -> list[_Unit]:
        return [(item, sentence) for item in self.items for sentence in _sentences(item)]

    def holder_of(self, copy: str) -> Evidence | None:
        """The evidence that has these very words, and not as the tail or head of a longer number."""
        for item, text in self._squeezed:
            start = text.find(copy)
            if start >= 0 and not (copy[0].isdigit() and text[start - 1 : start].isdigit()):
                return item
        return None

    def holds(self, article: Article) -> bool:
        if any(_is_article(item, article) for item in self.items):
            return True
        # A passage or a guide may name an article itself. A cross-reference or a miss is no evidence.
        units = (sentence for item, sentence in self._units if item.kind not in ("statute", "fact"))
        return any(named[0] and same_article(article, named) for unit in units for named in unit.articles)

    def results(self) -> list[Figure]:
        """What the calculations came to: the figures that their text has in bold."""
        worked = (unit for item, unit in self._units if item.kind == "calculation")
        return [f for unit in worked for f in unit.figures if f.kind != "number" and unit.is_bold(f)]

    @cached_property
    def figures(self) -> list[Figure]:
        return [figure for _, unit in self._units for figure in unit.figures]

    def followers(self, figure: Figure) -> list[str]:
        """The words after each place where the evidence has this figure."""
        return [u.text[f.end :] for _, u in self._units for f in u.figures if supports(f, figure)]

    def naming(self, provision: Provision) -> list[Reference]:
        """Where a guide, a calculation or a judgment cites this very paragraph."""
        return [
            reference
            for item, unit in self._units
            for reference in unit.references
            if item.kind != "statute"
            and any(
                named.paragraph == provision.paragraph and same_article(named.article, provision.article)
                for named in reference.provisions
            )
        ]

    def text_of(self, article: Article) -> str:
        """Empty before the statutes are loaded."""
        return next((item.text for item in self.items if item.text and _is_article(item, article)), "")

    def paraphrased_by(self, sentence: Sentence) -> list[Evidence]:
        if len(sentence.words) < _MIN_WORDS:
            return []
        passages = (item for item in self.items if item.kind in ("guide", "document", "news"))
        fits = [(len(sentence.words & s.words), item) for item in passages for s in _sentences(item)]
        shared, item = max(fits, key=lambda pair: pair[0], default=(0, None))
        return [item] if item and shared >= _PARAPHRASE * len(sentence.words) else []

    def source_of(
        self, sentence: Sentence, claim: Mention, draft: Sequence[Sentence], *, strictly: bool
    ) -> Evidence | None:
        """Where a figure of the draft comes from.

        `strictly` also refuses a figure that the evidence has, but says of something else.
        """
        cited = [article for part in draft for article in part.articles]
        stated = [figure for part in draft for figure in part.figures]
        best: tuple[float, Evidence | None] = (0, None)
        rival = 0.0
        is_echo = sum(supports(figure, claim.figure) for figure in stated) > 1
        calculated = False
        topic = self._topic(draft)
        for item, unit in self._units:
            for given in unit.mentions:
                agrees = supports(given.figure, claim.figure) or (
                    item.kind in _COMPUTED and rounds_to(given.figure, claim.figure, sentence)
                )
                if not agrees and not _is_alike(given.figure, claim.figure):
                    continue
                loss = _distance(item, given, claim.articles, cited)
                if loss is None:
                    continue
                fit = 1 + self._fit(claim, given, unit) - loss + _ON_TOPIC * (item is topic)
                if agrees:
                    best = max(best, (fit, item), key=lambda pair: pair[0])
                    calculated |= item.kind == "calculation"
                else:
                    beside = any(supports(given.figure, figure) for figure in sentence.figures)
                    elsewhere = any(supports(given.figure, figure) for figure in stated)
                    margin = _FIGURE_MARGINS[beside + elsewhere] if elsewhere or not is_echo else _ECHO_MARGIN
                    rival = max(rival, fit - margin)
        # A working has few words to line up with, so it is held to its result instead: see `results`.
        return None if strictly and not calculated and rival > best[0] else best[1]

    def better_article(self, reference: Reference, article: Article, draft: Sequence[Sentence]) -> str | None:
        """Another article of the evidence that fits the clause far better than the one it cites."""
        if len(reference.clause) < _MIN_WORDS:
            return None
        fits: dict[Article, float] = {}
        topic = self._topic(draft)
        for item, unit in self._units:
            named = [(r.articles, r.clause, r.figures) for r in unit.references]
            if item.kind == "statute":
                title = _sentences(item)[0].words
                named = [(((item.law, item.article or ""),), unit.words | title, tuple(unit.figures))]
            for articles, words, figures in named:
                shared = any(supports(given, figure) for given in figures for figure in reference.figures)
                fit = self.likeness(reference.clause, words) + _SHARED_FIGURE * shared
                for other in articles:
                    fits[other] = max(fits.get(other, 0), fit + _ON_TOPIC * (item is topic))
        own = max((fit for other, fit in fits.items() if same_article(article, other)), default=None)
        if own is None:
            return None
        # A sentence that cites two articles for one statement needs only one of them to carry it.
        own = max(
            [own, *(fit for o, fit in fits.items() if any(same_article(a, o) for a in reference.articles))]
        )
        own = max([own, *(fit for o, fit in fits.items() if self._borrows_period(article, o, reference))])
        stated = find_figures(self.text_of(article)) if reference.figures else []
        if stated and all(any(supports(given, figure) for given in stated) for figure in reference.figures):
            own += _ALL_FIGURES
        # A guide does not repeat its articles in every sentence.
        guides = (item for item in self.items if any(_is_article(cite, article) for cite in item.cites))
        uncited = (unit for item in guides for unit in _sentences(item) if not unit.references)
        if any(
            self.likeness(reference.clause, unit.words) >= max(_CLOSE, max(fits.values()) - _ON_TOPIC)
            for unit in uncited
        ):
            return None
        cited = [named for part in draft for named in part.articles]
        for other, fit in sorted(fits.items(), key=lambda pair: -pair[1]):
            elsewhere = any(same_article(named, other) for named in cited)
            if fit - own > (_STATED_ARTICLE_MARGIN if elsewhere else _ARTICLE_MARGIN):
                return " ".join(filter(None, other))
        return None

    def _borrows_period(self, article: Article, other: Article, reference: Reference) -> bool:
        """제6조의3 says `제6조제1항 전단의 기간`, so it may be cited for the period in 제6조."""
        borrowed = re.compile(rf"{re.escape(other[1])}(?:제\d+항)?(?: [전후]단)?(?:의|에 따른) 기간")
        return any(figure.kind in _PERIODS for figure in reference.figures) and any(
            _is_article(item, article) and item.law == other[0] and borrowed.search(item.text)
            for item in self.items
        )

    def _topic(self, draft: Sequence[Sentence]) -> Evidence | None:
        """The guide or passage that the draft as a whole is closest to."""
        words = frozenset(pair for part in draft for pair in part.words)
        return max(self._passages, key=lambda pair: self.likeness(words, pair[1]), default=(None,))[0]

    @cached_property
    def _passages(self) -> list[tuple[Evidence, frozenset[str]]]:
        prose = (item for item in self.items if item.kind in ("guide", "document"))
        return [(item, frozenset(pair for unit in _sentences(item) for pair in unit.words)) for item in prose]

    @cached_property
    def _weights(self) -> dict[str, float]:
        counts = Counter(pair for _, unit in self._units for pair in unit.words)
        return {pair: math.log(1 + len(self._units) / count) for pair, count in counts.items()}

    def likeness(self, claim: frozenset[str], support: frozenset[str]) -> float:
        """The share of the claim that the support repeats. Rare pairs count most, and unknown ones little."""
        total = sum(self._weights.get(pair, 1) for pair in claim)
        return sum(self._weights.get(pair, 1) for pair in claim & support) / total if total else 0

    def _fit(self, claim: Mention, given: Mention, unit: Sentence) -> float:
        pairs = zip(claim.neighbours, given.neighbours, strict=True)
        neighbours = sum(one is not None and one == other for one, other in pairs)
        near = self.likeness(claim.near, given.near)
        alike = neighbours + (claim.is_threshold and given.is_threshold)
        return self.likeness(claim.clause, unit.words) + near + _NEIGHBOUR * alike


def _is_alike(one: Figure, other: Figure) -> bool:
    return (one.kind, one.unit) == (other.kind, other.unit) or {one.kind, other.kind} <= set(_PERIODS)


def _distance(
    item: Evidence, given: Mention, for_clause: Sequence[Article], in_draft: Sequence[Article]
) -> float | None:
    """What a figure of the evidence loses for lying outside the cited articles; None if it cannot count."""
    if item.kind in _COMPUTED:
        return 0
    direct = [(item.law, item.article or "")] if item.kind == "statute" else given.articles
    through = [*direct, *((cite.law, cite.article) for cite in item.cites if cite.article)]

    def meets(these: Sequence[Article], those: Sequence[Article]) -> bool:
        return any(same_article(one, other) for one in these for other in those)

    if not for_clause:
        return 0 if not in_draft or item.kind == "document" or meets(in_draft, through) else _OFF_DRAFT
    if meets(for_clause, direct):
        return 0
    return _OFF_CLAUSE if meets(for_clause, through) else None


def _is_article(item: Evidence, article: Article) -> bool:
    return item.kind == "statute" and same_article(article, (item.law, item.article or ""))


def _sentences(item: Evidence) -> tuple[Sentence, ...]:
    # A PDF breaks its lines in mid-sentence, and tables hold numbers without their unit.
    text = item.text.replace("\n", " ") if item.kind == "document" and "|" not in item.text else item.text
    dated = f"{item.title}\n{text}\n{item.effective or ''}\n{item.warning or ''}"
    return split(dated, bare=item.kind in (*_COMPUTED, "document"))


def rounds_to(figure: Figure, claim: Figure, sentence: Sentence) -> bool:
    """A computed value may be rounded to the digits that the sentence shows; to whole 만 only after 약."""
    exact, shown = figure.value, claim.value
    if not isinstance(exact, Decimal) or not isinstance(shown, Decimal):
        return False
    if "number" not in (figure.kind, claim.kind) and figure.kind != claim.kind:
        return False
    roughly = bool(
        re.search(r"(?<![가-힣])(?:약|대략|about|roughly)[ *]*$", sentence.text[: claim.start])
        or re.match(r"[ *]*(?:정도|가량|쯤|안팎)", sentence.text[claim.end :])
    )
    exponent = (shown.normalize() if roughly else shown).as_tuple().exponent
    close = abs(exact - shown) <= abs(exact) / 50
    return isinstance(exponent, int) and close and abs(exact - shown) * 2 <= Decimal(10) ** exponent
