"""Writes an answer from the best guide, fitted to the question and to the length limit."""

import re
from collections.abc import Sequence

from core.evidence import Evidence
from core.reasoning import Draft
from ingest.guides.guide import MAX_ARTICLES, POINTS, sections
from ingest.laws.citations import find_citations
from reasoners.embedded.counselling import from_law
from reasoners.embedded.counselling.wording import CAUTION, DETAIL, NEXT, SUMMARY, WORDING, layout, say
from reasoners.embedded.counselling.words import Word, shares

MAX_CHARS = 1500
Parts = dict[str, list[str]]

_NOTICES_CHARS = 240
"""Code adds the expert notice, a reminder from memory and, once, how to load the statutes."""
_SUMMARY_LINES = 4
_WORTH_PROMOTING = 3
_GLOSSES = 4
_CITATION = re.compile(r"\s?\([^()]*제\d+조[^()]*\)")
_LEANS_BACK = re.compile(r"(?:이|그|이때|다만|반대로|예를 들어|그래도|따라서)\s")


def answer(
    guide: Evidence,
    words: list[Word],
    *,
    rivals: Sequence[Evidence] = (),
    passage: tuple[Evidence, str] | None = None,
    caution: str | None = None,
) -> Draft:
    """`rivals` matched almost as well; `passage` is a document's evidence and the line that quotes it."""
    parts: Parts = {SUMMARY: [], DETAIL: [], CAUTION: [], NEXT: []} | sections(guide.text)
    parts.pop(POINTS, None)
    _promote(parts, words)
    if caution:
        parts[CAUTION].insert(0, f"- {caution}")
    uses = [guide]
    if passage:
        uses.append(passage[0])
        parts[DETAIL].append(passage[1])
    kept = {passage[1]} if passage else set()
    offered = []
    for rival in rivals:
        line = f"- **{rival.title}**: {' '.join(sections(rival.text)[SUMMARY][:2])}"
        widened = {**parts, NEXT: [*parts[NEXT], line]}
        if len(_articles(layout(widened))) <= MAX_ARTICLES and _length(widened, [*uses, rival]) <= MAX_CHARS:
            parts = widened
            uses.append(rival)
        else:
            offered.append(f"“{rival.title}”")
    if offered and not any(character.isdigit() for character in "".join(offered)):
        parts[NEXT].append(f"- {say('other_topics', topics=', '.join(offered))}")
    for heading in (NEXT, DETAIL, CAUTION):
        while _length(parts, uses) > MAX_CHARS and (
            spare := [x for x in parts[heading][1:] if x not in kept]
        ):
            parts[heading].remove(spare[-1])
    return Draft(text=layout(parts), uses=uses)


def easier(guide: Evidence) -> Draft:
    """The summary without its citations, the hard words in it, and the guide's example."""
    parts = sections(guide.text)
    summary = [_CITATION.sub("", line) for line in parts[SUMMARY]]
    glosses = [
        f"- **{word}**: {plain}입니다."
        for word, plain in WORDING["glosses"].items()
        if word in "".join(summary)
    ]
    examples = [_CITATION.sub("", line) for lines in parts.values() for line in lines if "예를 들어" in line]
    details = [*glosses[:_GLOSSES], *(line for line in examples[:1] if line not in summary)]
    return Draft(
        text=layout({SUMMARY: summary, DETAIL: details, NEXT: parts.get(NEXT, [])[:1]}), uses=[guide]
    )


def fuller(guide: Evidence) -> Draft:
    """The guide, with the whole text of its governing article when that is at hand."""
    parts = sections(guide.text)
    for article in guide.cites[:1]:
        if article.text:
            parts[article.title] = from_law.quoted(article.text)
    return Draft(text=layout(parts), uses=[guide])


def _promote(parts: Parts, words: list[Word]) -> None:
    """Move up the line that speaks of what the person asked and the summary leaves out."""
    if len(parts[SUMMARY]) >= _SUMMARY_LINES:
        return
    covered = shares(words, " ".join(parts[SUMMARY]))
    open_words = [word for word, share in zip(words, covered, strict=True) if not share]
    gains = [
        (sum(w.weight * s for w, s in zip(open_words, shares(open_words, line), strict=True)), heading, line)
        for heading in (DETAIL, CAUTION)
        for line in parts[heading]
        if not _LEANS_BACK.match(line.removeprefix("- "))
    ]
    gain, heading, line = max(gains, key=lambda found: found[0], default=(0, "", ""))
    if gain >= _WORTH_PROMOTING and len(parts[heading]) > 1:
        parts[heading].remove(line)
        parts[SUMMARY].append(line.removeprefix("- "))


def _articles(text: str) -> set[tuple[str | None, str]]:
    return {(citation.law, citation.article) for citation in find_citations(text) if citation.law}


def _length(parts: Parts, uses: Sequence[Evidence]) -> int:
    """Of the whole answer, with the list of sources and the notices that code appends."""
    text = layout(parts)
    named = _articles(text)
    listed = [e for used in uses for e in used.cites if (e.law, e.article) in named or not named]
    lines = {f"- [{e.law} {e.article}]({'' if e.text else e.url})" for e in listed}
    lines |= {f"- {used.source_file} {used.page}쪽" for used in uses if used.source_file}
    lines |= {used.warning for used in uses if used.warning}
    return len(text) + sum(len(line) + 1 for line in lines) + _NOTICES_CHARS
