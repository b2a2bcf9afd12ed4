"""Quotes articles and rulings: whole when they were asked for, in part when one answers a question."""

import re
from collections.abc import Sequence

from core.evidence import Evidence
from core.reasoning import Draft
from reasoners.embedded.counselling.wording import CAUTION, DETAIL, SUMMARY, layout, say
from reasoners.embedded.counselling.words import Word, fit

_CLEAR_FIT = 0.8
_TITLE_FIT = 0.4
_FEWEST_WORDS, _FEWEST_FOR_A_RULING = 2, 3
_QUOTE_CHARS = 800
_TABLE = re.compile(r"[┌┏├┠┣└┗│┃]")
_PARAGRAPH = re.compile(r"\n(?=[①-⑳]|\[\d+\])")


def quoted(text: str) -> list[str]:
    """As Markdown lines: a paragraph for each 항, a list for its 호, a code block for a drawn table."""
    if _TABLE.search(text):
        return ["```", *text.splitlines(), "```"]
    lines: list[str] = []
    for line in text.splitlines():
        if re.match(r"\d+\. ", line):
            lines.append(line)
        elif re.match(r"[가-하]\. ", line):
            lines.append(f"   - {line}")
        else:
            lines += ["", line]
    return lines[1:] if lines and not lines[0] else lines


def clearest(words: list[Word], found: Sequence[Evidence]) -> tuple[Evidence, str] | None:
    """The text with one paragraph that has nearly every word of the question, and that paragraph."""
    fits = []
    for evidence in (e for e in found if e.law or e.number):
        is_article = evidence.kind == "statute"
        defines = len(words) == 1 and re.search(
            rf"\({words[0].stem}(?:의 (?:내용|의의|정의))?\)", evidence.title
        )
        if len(words) < (_FEWEST_WORDS if is_article else _FEWEST_FOR_A_RULING) and not defines:
            continue
        if is_article and fit(words, evidence.title) < _TITLE_FIT:
            continue
        for paragraph in _PARAGRAPH.split(evidence.text if is_article else _holding(evidence)):
            share = fit(words, f"{evidence.title} {paragraph[:_QUOTE_CHARS]}")
            if paragraph and share >= _CLEAR_FIT and not _TABLE.search(paragraph):
                fits.append((is_article, round(share, 1), evidence, paragraph))
    return max(fits, key=lambda found: found[:2])[2:] if fits else None


def answer(evidence: Evidence, paragraph: str) -> Draft:
    is_article = evidence.kind == "statute"
    if is_article and len(evidence.text) <= _QUOTE_CHARS // 2:
        paragraph = evidence.text
    others = [p for p in _PARAGRAPH.split(evidence.text) if p not in paragraph] if is_article else []
    room = _QUOTE_CHARS - len(paragraph)
    detail = [p for count, p in enumerate(others, 1) if sum(map(len, others[:count])) <= room]
    if room < 0:
        paragraph = paragraph[:_QUOTE_CHARS].rsplit(" ", 1)[0] + " …"
    parts = {
        SUMMARY: [
            say("from_article" if is_article else "from_ruling", title=evidence.title),
            "",
            *quoted(paragraph),
        ],
        DETAIL: quoted("\n".join(detail)),
        CAUTION: [f"- {say('article_caution' if is_article else 'ruling_caution')}"],
    }
    return Draft(text=layout(parts), uses=[evidence])


def _holding(ruling: Evidence) -> str:
    found = re.search(r"\[(?:판결요지|회답)\]\n(.*?)(?:\n\[참조조문\]|$)", ruling.text, re.DOTALL)
    return found[1] if found else ""
