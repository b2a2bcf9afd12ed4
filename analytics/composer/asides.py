"""Sets apart what a question says besides its conditions. The answer names all that is set apart."""

import re
from collections.abc import Sequence
from itertools import pairwise

from analytics.lexer import Token, compiled, cue, words

_DOUBLE_S = 20
"""The final consonant ㅆ, which marks a verb's past tense."""


def _names(tokens: Sequence[Token], kind: str) -> bool:
    return any(sense.kind == kind for token in tokens for sense in token.senses)


def _is_aside(clause: str, inside: Sequence[Token], outside: Sequence[Token]) -> bool:
    if cue("restriction", clause) or not any(token.senses for token in outside):
        return False
    if _names(inside, "measure") and not _names(outside, "measure"):
        return False
    if cue("occasion", clause):
        return True
    # With no known occasion, only an opening reason that touches nothing in the data.
    opens = bool(inside) and inside[0].start < outside[0].start and clause.count(" ") >= 2
    touches = any(_names([t], "value") or t.kind in ("date", "by", "top") for t in inside)
    unknown = sum(token.kind == "unknown" for token in inside)
    closes = (unknown > 1 and cue("because", clause)) or (unknown > 2 and cue("spoken", clause.strip()))
    return opens and bool(closes) and not touches and not cue("wish", clause)


def _is_plain_verb(word: str) -> bool:
    """A native verb that closes the question, as 나갔어 does. 취소됐어 and 반품된 carry a condition."""
    word = word.strip("?!.,~ㅋㅎㅠㅜ")
    past = any((ord(letter) - ord("가")) % 28 == _DOUBLE_S for letter in word[:-1] if "가" <= letter <= "힣")
    return bool(cue("closing", word) or (past and word[-1] not in "던을고")) and not cue("loaded", word)


def _is_remark(word: str) -> bool:
    return bool(cue("remark", word.strip("?!.,~ㅋㅎㅠㅜ"))) and not cue("loaded", word)


def _is_glossed(text: str, token: Token, following: Sequence[Token]) -> bool:
    """In 종류별(서브카테고리), the bracket says what the unknown word means."""
    gloss = following[0] if following else None
    named = gloss and (_names([gloss], "dimension") or _names([gloss], "measure"))
    return bool(
        gloss
        and named
        and re.fullmatch(r" ?\(", text[token.end : gloss.start])
        and text[gloss.end :].startswith(")")
    )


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
        if any(t.kind != "again" for t in inside) and _is_aside(text[start:end], inside, outside):
            dated = any(token.kind in ("date", "relative") for token in outside)
            # "2013년 캐나다 결산 자료를 만드는데 매출이 얼마야?" still means that year and place.
            kept = [
                t
                for t in inside
                if _names([t], "value") or t.kind == "form" or (t.kind == "date" and not dated)
            ]
            tokens = sorted(outside + kept, key=lambda token: token.start)
            left_out += (
                [t.text for t in inside if t.kind == "unknown"] if kept else [text[start:end].strip(" ,.!")]
            )
    remaining = []
    for place, token in enumerate(tokens):
        closes = _names(tokens[:place], "measure") and _is_plain_verb(token.text)
        if token.kind == "unknown" and (closes or _is_remark(token.text)):
            left_out.append(token.text.strip("?!.,"))
        elif not (token.kind == "unknown" and _is_glossed(text, token, tokens[place + 1 :])):
            remaining.append(token)
    return remaining, left_out


def around(text: str, left_out: Sequence[str]) -> list[str]:
    return re.split("|".join(map(re.escape, left_out)), text) if left_out else [text]
