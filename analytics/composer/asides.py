"""Sets apart what a question says besides its conditions. The answer names all that is set apart."""

import re
from collections.abc import Sequence
from itertools import pairwise

from analytics.lexer import Token, compiled, cue, words
from korean.morphemes import analyse


def _names(tokens: Sequence[Token], kind: str) -> bool:
    return any(sense.kind == kind for token in tokens for sense in token.senses)


def _is_aside(clause: str, inside: Sequence[Token], outside: Sequence[Token]) -> bool:
    if cue("restriction", clause) or cue("leads_on", clause) or not any(token.senses for token in outside):
        return False
    if _names(inside, "measure") and not _names(outside, "measure"):
        return False
    # A reason has a verb or names a use. "영업팀, 금액" has neither, and is a condition.
    if not any(m.tag[0] in "VE" or m.form in ("용", "때문") for m in analyse(clause).morphemes):
        return False
    # With no known occasion, only an opening story that touches nothing in a question complete without it.
    story = sum(t.kind == "unknown" for t in inside) > 2 and not any(t.senses for t in inside)
    complete = _names(outside, "measure") and any(t.kind == "date" for t in outside)
    return bool(cue("occasion", clause)) or (story and complete and inside[0].start < outside[0].start)


def _is_kept(token: Token, dated: bool) -> bool:
    """ "지난달 캐나다 결산 자료를 만드는데 매출이 얼마야?" still means that month and place."""
    occasion = token.kind == "relative" and bool(re.match(r"오늘|금일|내일|이번\s*주|금주", token.text))
    when = token.kind in ("date", "relative") and not dated and not occasion
    return _names([token], "value") or token.kind in ("form", "bound") or when


def _is_glossed(text: str, token: Token, gloss: Token) -> bool:
    """In 종류별(서브카테고리), the bracket says what the unknown word means."""
    bracketed = text[token.end : gloss.start].strip() == "(" and text.startswith(")", gloss.end)
    return bracketed and (_names([gloss], "dimension") or _names([gloss], "measure"))


def strip(text: str, tokens: list[Token]) -> tuple[list[Token], list[str]]:
    """The tokens that remain, and the words left out."""
    ends = {match.end() for match in compiled(words()["cues"]["clause_end"]).finditer(text)}
    # All that comes before the question proper is one clause, up to its last word that can end one.
    proper = next((t.start for t in tokens if t.senses or (t.kind == "date" and t.name == "year")), 0)
    opening = [m.end() for m in re.finditer(r"\S+ ", text[:proper]) if cue("spoken", m[0].strip())]
    if opening:
        ends = {end for end in ends if end > opening[-1]} | {opening[-1]}
    left_out = []
    for start, end in pairwise(sorted({0, len(text), *ends})):
        inside = [token for token in tokens if start <= token.start < end]
        outside = [token for token in tokens if token not in inside]
        # Before a verb that describes a noun, the clause is part of that description: 회의용으로 쓴 돈.
        word = text[end:].partition(" ")[0]
        describes = any(t.start == end and t.senses for t in outside)
        if describes and analyse(f"{word} 것").morphemes[-2].tag == "ETM":
            continue
        if any(t.kind != "again" for t in inside) and _is_aside(text[start:end], inside, outside):
            dated = any(token.kind in ("date", "relative") for token in outside)
            kept = [token for token in inside if _is_kept(token, dated)]
            tokens = sorted(outside + kept, key=lambda token: token.start)
            left_out += (
                [t.text for t in inside if t.kind == "unknown"] if kept else [text[start:end].strip(" ,.!")]
            )
    glossed = [t for t, gloss in pairwise(tokens) if t.kind == "unknown" and _is_glossed(text, t, gloss)]
    return [token for token in tokens if token not in glossed], left_out


def around(text: str, left_out: Sequence[str]) -> list[str]:
    return re.split("|".join(map(re.escape, left_out)), text) if left_out else [text]
