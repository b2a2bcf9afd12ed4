"""Chooses what a model reads of the evidence: the paragraphs that match, once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import log
from typing import NamedTuple

from checks import repair
from checks.sentences import paragraphs, split, words_of
from checks.support import distinct, flatten, same_article
from core.evidence import Evidence, Json
from core.reasoning import Observation
from housing import verdicts
from ingest.guides.guide import POINTS
from reasoners.model.wire import dumps

# In characters. A search's first piece is always shown, up to the longest.
_FIRST_SEARCH, _LATER_SEARCH, _OWN_DOCUMENTS, _FOR_THE_JUDGE, _LONGEST = 2500, 1700, 4000, 3000, 8000
_SHORT_ARTICLE, _PARAGRAPH, _PARAGRAPHS = 330, 700, 2
_WEAK_MATCH = 0.25
"""An article that scores under this share of the best one is only named."""
_SITUATIONS = f"## {POINTS}"
_WHOLE = ("calculation", "query", "fact")
_RULINGS = ("case", "interpretation")
_SHOWN = {"kind", "title", "source_file", "page", "warning"}


class _Passage(NamedTuple):
    item: Evidence
    number: int
    text: str

    @property
    def key(self) -> tuple[object, ...]:
        return self.item.title, self.item.source_file, self.item.page, self.text


def results(question: str, seen: Sequence[Observation], room: float) -> list[Json]:
    """Each call with what it found. A later round adds to the end, so that the start stays cached."""
    sent: set[tuple[object, ...]] = set()
    views, budget = [], _FIRST_SEARCH
    for observation in seen:
        call, result = observation.call, observation.result
        is_exact = bool(result.data.get("exact"))
        own = any(item.kind == "document" for item in result.evidence[:1])
        allowed = room * (_LONGEST if is_exact else _OWN_DOCUMENTS if own else budget)
        words = words_of(f"{question} {dumps(call.args)}")
        chosen, left_out = _within(result.evidence, words, allowed, sent, whole=is_exact)
        if any(passage.item.kind not in _WHOLE for passage in chosen):
            budget = _LATER_SEARCH
        view = {
            "tool": call.tool,
            "args": call.args,
            "summary" if result.ok else "failed": result.summary if not (result.ok and chosen) else None,
            "missing": result.missing,
            "evidence": _views(chosen, room),
            "not_shown": left_out,
        }
        views.append({key: value for key, value in view.items() if value})
    return views


def for_draft(draft: str, evidence: Sequence[Evidence], room: float) -> list[Json]:
    """For the judge: the results, what the draft cites, and the passages nearest to each of its sentences."""
    passages = [passage for item in distinct(flatten(evidence)) for passage in _passages(item)]
    words = [words_of(passage.text) for passage in passages]
    counts = Counter(pair for held in words for pair in held)
    sentences = repair.statements(draft)

    def nearest(wanted: frozenset[str], among: Sequence[int]) -> list[int]:
        def fit(place: int) -> float:
            shared = sum(log(1 + len(words) / counts[pair]) for pair in wanted & words[place])
            return shared / log(30 + len(words[place]))

        return sorted(among, key=fit, reverse=True)

    needed = [place for place, passage in enumerate(passages) if passage.item.kind in _WHOLE]
    for reference in (reference for sentence in sentences for reference in sentence.references):
        for article in reference.articles:
            own = [
                n for n, p in enumerate(passages) if same_article(article, (p.item.law, p.item.article or ""))
            ]
            named = {part.paragraph for part in reference.provisions if part.article == article}
            needed += [n for n in own if passages[n].number in named] or nearest(reference.clause, own)[:1]
    needed += [n for n, p in enumerate(passages) if p.item.number and p.item.number in draft][:1]
    ranked = [nearest(sentence.words, range(len(passages)))[:2] for sentence in sentences]
    best, second = ([places[rank] for places in ranked if len(places) > rank] for rank in (0, 1))
    # An exception is seldom worded like the sentence that drops it.
    topics = [passages[place].item for place, _ in Counter(best).most_common(2)]
    best += [
        n for n, p in enumerate(passages) if p.item in topics and p.text.startswith(("## 핵심", "## 주의"))
    ]
    chosen: dict[int, _Passage] = {}
    # Without the passage that a sentence rests on, the judge would refuse it. The second best is a luxury.
    for places, limit in ((needed, _LONGEST), (best, 2 * _FOR_THE_JUDGE), (second, _FOR_THE_JUDGE)):
        for place, _ in Counter(places).most_common():
            size = sum(len(passage.text) for passage in (chosen | {place: passages[place]}).values())
            if size <= room * limit or not chosen or passages[place].item.kind in _WHOLE:
                chosen[place] = passages[place]
    return _views([chosen[place] for place in sorted(chosen)], room)


def _within(
    evidence: Sequence[Evidence],
    words: frozenset[str],
    allowed: float,
    sent: set[tuple[object, ...]],
    *,
    whole: bool,
) -> tuple[list[_Passage], list[str]]:
    chosen: list[_Passage] = []
    left_out: list[str] = []
    top = max((item.score for item in evidence if item.kind == "statute"), default=0)
    for place, item in enumerate(_mixed(evidence)):
        if not item.text:
            chosen.append(_Passage(item, 0, ""))
            continue
        parts = _passages(item, cut=False) if whole else _matching(item, words, chosen)
        parts = [part for part in parts if part.key not in sent]
        size = sum(len(part.text) for part in (*chosen, *parts))
        is_weak = item.kind == "statute" and item.score < _WEAK_MATCH * top
        if item.kind in _WHOLE or place == 0 or (size <= allowed and not is_weak):
            chosen += parts
            sent.update(part.key for part in parts)
        elif parts:
            left_out.append(item.title)
    return chosen, list(dict.fromkeys(left_out))


def _mixed(evidence: Sequence[Evidence]) -> Iterator[Evidence]:
    """The best of each kind, then the second best of each. Rulings wait a turn."""
    kinds: dict[str, list[Evidence | None]] = {}
    for item in distinct(evidence):
        kinds.setdefault(item.kind, [None] * (item.kind in _RULINGS)).append(item)
    return (item for row in zip_longest(*kinds.values()) for item in row if item)


def _matching(item: Evidence, words: frozenset[str], chosen: Sequence[_Passage]) -> list[_Passage]:
    """The parts nearest to the question. Of an article, first the 항 that a guide on show cites."""
    passages = _passages(item)
    if len(passages) == 1 or len(item.text) <= _SHORT_ARTICLE:
        return passages
    if item.kind == "guide":
        near = sorted((p for p in passages if p.number), key=lambda p: -len(words & words_of(p.text)))
        return [p for p in passages if not p.number or p in near[: _PARAGRAPHS + (not chosen)]]
    cited = {
        part.paragraph
        for shown in chosen
        for sentence in split(shown.text)
        for reference in sentence.references
        for part in reference.provisions
        if shown.item.kind != "statute" and same_article(part.article, (item.law, item.article or ""))
    }
    ranked = sorted(passages, key=lambda p: (p.number in cited, len(words & words_of(p.text))), reverse=True)
    return sorted(ranked[: 1 if item.kind in _RULINGS else _PARAGRAPHS], key=lambda passage: passage.number)


def _passages(item: Evidence, *, cut: bool = True) -> list[_Passage]:
    if item.kind == "statute" and item.text:
        return [_Passage(item, number, text) for number, text in paragraphs(item.text).items()]
    if item.kind in _RULINGS and cut:
        # The holding, not the question that was put.
        lines = (
            re.split(r"\[(?:판결요지|결정요지)\]", item.text)[-1].partition("[참조")[0].strip().splitlines()
        )
        parts = [part for line in lines for part in _in_pieces(line)]
        return [_Passage(item, number, part) for number, part in enumerate(parts)]
    if item.kind == "guide":
        # Each section, and each of the particular situations that may follow them.
        main, _, situations = item.text.partition(_SITUATIONS)
        sections = [_Passage(item, 0, part.strip()) for part in re.split(r"\n(?=## )", main)]
        lines = enumerate(situations.strip().splitlines(), 1)
        return [*sections, *(_Passage(item, number, line) for number, line in lines)]
    return [_Passage(item, 0, item.text)] if item.text else []


def _in_pieces(line: str) -> list[str]:
    return re.split(r"(?<=다\.) ", line) if len(line) > _PARAGRAPH else [line] if line.strip() else []


def _views(passages: Sequence[_Passage], room: float) -> list[Json]:
    views: dict[int, Json] = {}
    for item, _, whole in passages:
        text = re.sub(r"## (?!주의).*\n", "", whole) if item.kind == "guide" else whole
        view = views.setdefault(id(item), item.model_dump(include=_SHOWN, exclude_none=True))
        if item.guide and verdicts.for_guide(item.guide):
            view["topic"] = item.guide
        if item.kind not in ("statute", "guide", *_WHOLE):
            view |= {
                name: value
                for name in ("number", "effective")
                if (value := getattr(item, name)) and value not in item.title
            }
        if named := [
            c.number or f"{c.law} {c.article}"
            for c in item.cites
            if (c.number or c.article or "") not in item.text
        ]:
            view["cites"] = named
        joined, limit = f"{view.get('text', '')}\n{text}".strip(), int(room * _LONGEST)
        view["text"] = joined if len(joined) <= limit else f"{joined[:limit]} […]"
    return list(views.values())
