"""Finds the evidence that a sentence rests on."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from core.evidence import Evidence
from tools.checks.figures import Figure, supports
from tools.checks.sentences import Article, Sentence, likeness, split, squeezed

# How much better another figure or article must fit a sentence before the written one counts as swapped in.
_FIGURE_MARGIN = 0.3
_ARTICLE_MARGIN = 0.3
_PARAPHRASE = 0.45
_MIN_WORDS = 8
_PERIODS = ("months", "days")
_COMPUTED = ("calculation", "query", "fact")
_Unit = tuple[Evidence, Sentence]


def flatten(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Each piece, followed by what it cites."""
    return [part for item in evidence for part in (item, *flatten(item.cites))]


def same_article(one: Article, other: Article) -> bool:
    """A citation that names no law matches any."""
    laws = {law.replace(" ", "") for law, _ in (one, other) if law}
    return one[1].replace(" ", "") == other[1].replace(" ", "") and len(laws) < 2


class Pool:
    """A turn's evidence. It is split into sentences only when a draft is more than a copy."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.items = list({id(item): item for item in flatten(evidence)}.values())

    @cached_property
    def _squeezed(self) -> list[tuple[Evidence, str]]:
        return [(e, squeezed(f"{e.title} {e.number or ''} {e.text} {e.warning or ''}")) for e in self.items]

    @cached_property
    def _units(self) -> list[_Unit]:
        return [(item, sentence) for item in self.items for sentence in _sentences(item)]

    def figures(self) -> list[Figure]:
        return [figure for _, sentence in self._units for figure in sentence.figures]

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
        # A passage, a guide or the last answer may name an article itself. A statute's cross-reference is no evidence.
        units = (sentence for item, sentence in self._units if item.kind != "statute")
        return any(named[0] and same_article(article, named) for unit in units for named in unit.articles)

    def paraphrased_by(self, sentence: Sentence) -> list[Evidence]:
        if len(sentence.words) < _MIN_WORDS:
            return []
        passages = (item for item in self.items if item.kind in ("guide", "document", "news"))
        fits = [(likeness(sentence.words, s.words), item) for item in passages for s in _sentences(item)]
        fit, item = max(fits, key=lambda pair: pair[0], default=(0, None))
        return [item] if item and fit >= _PARAPHRASE else []

    def source_of(self, sentence: Sentence, place: int, *, strictly: bool) -> Evidence | None:
        """Where a sentence's figure comes from.

        `strictly` also refuses a figure that the evidence has, but says of something else.
        """
        claim = sentence.figures[place]
        best: tuple[float, Evidence | None] = (-1, None)
        rival = -1.0
        for item, unit in self._within(sentence):
            for figure, around in zip(unit.figures, unit.around, strict=True):
                fit = likeness(sentence.words, unit.words) + likeness(sentence.around[place], around)
                if supports(figure, claim) or _rounds_to(item, figure, claim, sentence):
                    best = max(best, (fit, item), key=lambda pair: pair[0])
                elif figure.kind == claim.kind or {figure.kind, claim.kind} <= set(_PERIODS):
                    rival = max(rival, fit)
        return None if strictly and rival - best[0] > _FIGURE_MARGIN else best[1]

    def better_article(self, sentence: Sentence, article: Article) -> str | None:
        """Another article of the evidence that the sentence plainly rests on, in place of the one it cites."""
        if len(sentence.words) < _MIN_WORDS:
            return None
        own, rival, name = 0.0, 0.0, None
        for item, unit in self._units:
            named = [(item.law, item.article or "")] if item.kind == "statute" else unit.articles
            fit = likeness(sentence.words, unit.words)
            if any(same_article(article, other) for other in named):
                own = max(own, fit)
            elif (
                named
                and fit > rival
                and not any(same_article(a, b) for a in sentence.articles for b in named)
            ):
                rival, name = fit, " ".join(filter(None, named[0]))
        return name if rival - own > _ARTICLE_MARGIN else None

    def _within(self, sentence: Sentence) -> Iterator[_Unit]:
        """A sentence that cites articles rests on them, and on what cites them."""
        for item, unit in self._units:
            if not sentence.articles or item.kind in _COMPUTED or any(
                any(_is_article(part, article) for part in (item, *item.cites))
                or (item.kind != "statute" and any(same_article(article, named) for named in unit.articles))
                for article in sentence.articles
            ):
                yield item, unit


def _is_article(item: Evidence, article: Article) -> bool:
    return item.kind == "statute" and same_article(article, (item.law, item.article or ""))


def _sentences(item: Evidence) -> tuple[Sentence, ...]:
    # A PDF breaks its lines in mid-sentence, and tables hold numbers without their unit.
    text = item.text.replace("\n", " ") if item.kind == "document" and "|" not in item.text else item.text
    dated = f"{item.title}\n{text}\n{item.effective or ''}\n{item.warning or ''}"
    return split(dated, bare=item.kind in (*_COMPUTED, "document"))


def _rounds_to(item: Evidence, figure: Figure, claim: Figure, sentence: Sentence) -> bool:
    """A computed value may be rounded to the digits that the sentence shows; to whole 만 only after 약."""
    exact, shown = figure.value, claim.value
    if item.kind not in _COMPUTED or not isinstance(exact, Decimal) or not isinstance(shown, Decimal):
        return False
    if "number" not in (figure.kind, claim.kind) and figure.kind != claim.kind:
        return False
    roughly = sentence.text[: claim.start].rstrip(" *").endswith(("약", "대략"))
    exponent = (shown.normalize() if roughly else shown).as_tuple().exponent
    close = abs(exact - shown) <= abs(exact) / 50
    return isinstance(exponent, int) and close and abs(exact - shown) * 2 <= Decimal(10) ** exponent
