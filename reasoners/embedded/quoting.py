"""Chooses the sentences of some passages that answer a question, for any skill that quotes documents."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import mean
from typing import NamedTuple

from core.evidence import Evidence
from core.markdown import escape
from core.wordlists import beside
from korean.passages import Sentence, split

ANSWERS = 0.5
"""A quote that covers less of the question than this is only about the same subject."""
_HEADING_CREDIT, _PASSAGE_CREDIT, _SYNONYM_CREDIT, _FIGURE_BONUS = 0.8, 0.3, 0.9, 0.15
_TITLE_BONUS, _PREDICATE_WEIGHT, _WITHOUT_FIGURE = 0.08, 0.3, 0.6
_LONG_ROW, _LONGEST_QUOTE, _CLOSE_TO_BEST = 150, 450, 0.15
_LONGEST_LIST, _COVER_WEIGHT, _ABOUT_ITSELF = 1000, 0.25, 0.25


@dataclass(frozen=True)
class Quote:
    passage: int
    """Its passage's position in the list that was given."""
    lines: tuple[str, ...]
    coverage: float
    """The share (0 to 1) of the question's subject words that it has, rare ones counting more."""

    @property
    def text(self) -> str:
        return " ".join(self.lines)


class Setting(NamedTuple):
    """Where a passage stands."""

    cover: str = ""
    """Its document's title, which holds for every sentence and answers nothing."""
    sequel: str = ""
    """What follows it. A quotation may run on into this, and does not start there."""


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(beside(__file__)[name], re.VERBOSE)


def subjects(question: str) -> list[list[str]]:
    """The words that say what is asked about, without particles, each followed by its synonyms."""
    found = {}
    for word in re.findall(r"\w+", re.sub(r"(?<=\d),(?=\d)", "", question.lower())):
        ending = _pattern("ending").search(word, min(2, len(word) - 1))
        stem = word[: ending.start()] if ending else word
        if not _pattern("filler").fullmatch(word) and not _pattern("filler").fullmatch(stem):
            groups = (group for group in beside(__file__)["words"]["same"] if stem.startswith(tuple(group)))
            event = (
                [stem[:-1]] if len(stem) > 2 and stem.endswith("일") else []
            )  # A table heads 발표일 with 발표.
            found[stem] = list(dict.fromkeys([stem, *event, *(other for group in groups for other in group)]))
    return list(found.values())


def search_words(question: str) -> str:
    return " ".join(word for subject in subjects(question) for word in subject)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s,]", "", text.lower())


def _presence(subject: Sequence[str], text: str) -> float:
    """1 for the word itself, less for a synonym or for part of a compound."""
    word, *synonyms = subject
    if re.search(rf"(?<![\d.]){word}(?!\d)" if word[0].isdigit() else word, text):
        return 1
    pairs = [word[i : i + 2] for i in range(len(word) - 1) if not word[0].isdigit()]
    part = sum(pair in text for pair in pairs) / len(pairs) if pairs else 0
    # A synonym stands for only as much of a compound as it replaces.
    share = min(
        1, 1.4 * max((len(other) for other in synonyms if word.startswith(other)), default=9) / len(word)
    )
    return max(part if part > 0.5 else 0, _SYNONYM_CREDIT * share * any(other in text for other in synonyms))


def _has(subject: Sequence[str], text: str) -> bool:
    return _presence(subject, _squeezed(text)) > 0.6


def _shortened(text: str, asked: Sequence[Sequence[str]]) -> str:
    """Of a wide table row, the cells that name it and those that were asked for."""
    cells = text.split(" | ")
    if len(cells) > 3 and len(text) > _LONG_ROW:
        # A word that heads most of the cells, as 가구 does in an income table, picks none of them.
        telling = [
            s for s in asked if not s[0].isdigit() and 2 * sum(_has(s, c) for c in cells) <= len(cells)
        ]
        if any(_has(subject, cell.partition(": ")[0]) for subject in telling for cell in cells[1:]):
            labels = [i for i in (0, 1) if i == 0 or not re.search(r"\d[,.]\d", cells[i])]
            text = " | ".join(
                c for i, c in enumerate(cells) if i in labels or any(_has(s, c) for s in telling)
            )
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"


def _in_full(sentences: Sequence[Sentence], position: int) -> range:
    """A sentence with what it announces and the exception that follows it."""
    end, size = position + 1, len(sentences[position].text)
    announces, numberings = sentences[position].announces, {""}
    while end < len(sentences):
        last, following = sentences[end - 1], sentences[end]
        is_answer = all(sentence.is_caption for sentence in sentences[position:end])
        # `3)` after a list of bullets belongs to the list around it.
        is_listed = announces and following.is_item and following.counts_on in numberings
        is_pointed_at = last.announces and not last.is_caption and following.counts_on in numberings
        is_after_its_caption = end > position + 1 and sentences[end - 2].announces and last.is_caption
        belongs = is_listed or is_pointed_at or (is_after_its_caption and not last.is_item)
        if size + len(following.text) > (_LONGEST_LIST if belongs else _LONGEST_QUOTE):
            break
        if not (belongs or is_answer or following.qualifies):
            break
        announces = announces or following.announces
        numberings.add(following.numbering)
        end, size = end + 1, size + len(following.text)
    return range(position, end)


def _figure_bonus(
    figure: Mapping[str, str], asked: Sequence[Sequence[str]], text: str, heading: str
) -> float:
    """For a figure of the kind asked for: more right after a subject word, most as that word's value."""
    if not re.search(figure["has"], text):
        return 0
    words = "|".join(word[:4] for subject in asked for word in subject if not word[0].isdigit()) or "$"
    gaps = (r"[^\d|.]{0,6}", r"[가-힣]{0,3}(?:\([^()]*\))?:")
    stated = sum(
        bool(re.search(rf"(?:{words}){gap}[\d,]*(?:{figure['has']})", text.replace(" ", ""))) for gap in gaps
    )
    return _FIGURE_BONUS * (stated + ("titles" in figure and bool(re.search(figure["titles"], heading))))


def _weight(subject: Sequence[str], count: float, sentences: int) -> float:
    is_paraphrased = not count and _pattern("predicate").match(subject[0])
    return math.log(2 + sentences / (1 + max(count, 1))) * (_PREDICATE_WEIGHT if is_paraphrased else 1)


def best_quotes(
    question: str, passages: Sequence[str], limit: int = 3, settings: Sequence[Setting] = ()
) -> list[Quote]:
    """Best first, and only those nearly as good as the best. Pass the passages in the search's order."""
    asked, settings = subjects(question), settings or [Setting()] * len(passages)
    parts = [split(f"{text}\n{setting.sequel}") for text, setting in zip(passages, settings, strict=True)]
    places = [(p, i) for p, text in enumerate(passages) for i in range(min(len(split(text)), len(parts[p])))]
    own = {(p, i): [_presence(s, _squeezed(parts[p][i].text)) for s in asked] for p, i in places}
    on_cover = [[_has(subject, setting.cover) for subject in asked] for setting in settings]
    counts = [sum(column) for column in zip(*own.values(), strict=True)]
    weights = [_weight(subject, count, len(places)) for subject, count in zip(asked, counts, strict=False)]
    around = [[_presence(subject, _squeezed(passage)) for subject in asked] for passage in passages]
    figure = next((f for f in beside(__file__)["figures"] if re.search(f["asks"], question)), None)
    ranked = []
    for p, i in places:
        sentence, span = parts[p][i], _in_full(parts[p], i)
        # A question that names the document asks about its other words.
        named = on_cover[p] if not all(on_cover[p]) else [False] * len(asked)
        is_about = any(has and not is_name for has, is_name in zip(own[p, i], named, strict=True))
        if not is_about or (sentence.is_heading and len(span) == 1):
            continue
        lines = tuple(_shortened(parts[p][j].text, asked) for j in span)
        text = " ".join(lines)
        near = [
            max(n, _presence(s, _squeezed(sentence.heading + text)))
            for s, n in zip(asked, named, strict=True)
        ]
        shares = [w * (_COVER_WEIGHT if is_name else 1) for w, is_name in zip(weights, named, strict=True)]
        credits = zip(own[p, i], near, around[p], shares, strict=True)
        coverage = sum(max(a, b * _HEADING_CREDIT, c * _PASSAGE_CREDIT) * w for a, b, c, w in credits)
        coverage /= sum(shares)
        if figure and not re.search(figure["has"], text):
            coverage *= _WITHOUT_FIGURE
        caption = sentence.text if sentence.is_caption and len(span) > 1 else sentence.heading
        titled = mean(_presence(subject, _squeezed(caption)) for subject in asked)
        # A clause states its rule first and its special cases after, so the first sentence has the edge.
        leads = i == 0 or sentence.heading != parts[p][i - 1].heading or parts[p][i - 1].is_heading
        bonus = _figure_bonus(figure, asked, text, sentence.heading) if figure else 0
        bonus += _TITLE_BONUS * titled * (1 + leads)
        bonus -= _ABOUT_ITSELF * bool(_pattern("about_itself").search(sentence.text))
        score = (
            coverage + bonus - 0.008 * p - min(len(text), _LONGEST_QUOTE) / 8000 - 0.1 * sentence.qualifies
        )
        ranked.append((score, span, Quote(p, lines, round(coverage, 3))))
    ranked.sort(key=lambda item: -item[0])
    chosen, used = list[Quote](), set[str]()
    for score, span, quote in ranked:
        texts = {_squeezed(parts[quote.passage][j].text) for j in span}
        is_new = not any(a in b or b in a for a in texts for b in used)  # Passages overlap.
        if len(chosen) < limit and score >= ranked[0][0] - _CLOSE_TO_BEST and is_new:
            chosen.append(quote)
            used |= texts
    return chosen


def as_text(text: str) -> str:
    """A document's words as one Markdown line, without the marks that opened it."""
    return escape(re.sub(r"^\s*(?:[-#>+]+\s+)+", "", text))


def as_lines(lines: Sequence[str], indent: str) -> str:
    """A quotation's sentences, each item on a line of its own."""
    return f"  \n{indent}".join(as_text(re.sub(r"^-\s", "· ", line)) for line in lines)


def cover_of(first_page: str) -> str:
    """A document's first line, if it reads as a title."""
    line = first_page.strip().partition("\n")[0].strip("# ")
    return "" if len(line) > _LONG_ROW // 2 or re.search(r"[다요]\.?$|[?:|]", line) else line


def where(passage: Evidence) -> str:
    """As in `안내문.pdf 3쪽`."""
    return as_text(passage.source_file or passage.title) + passage.place
