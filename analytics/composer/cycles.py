"""Reads hours of the day and days of the week."""

import re
from dataclasses import replace

from analytics.composer.sentence import Sentence
from analytics.lexer import Token
from analytics.request import Cycle, UnclearError


def _hour(number: int, half: str) -> int:
    if half in ("오후", "저녁") or (half == "낮" and number < 7) or (half == "밤" and number > 5):
        return 24 if number == 12 and half == "밤" else number + 12 * (number < 12)
    return 0 if number == 12 and half in ("오전", "새벽") else number


def _hours(token: Token, dated: bool) -> tuple[int, int]:
    """The first hour, and the one that is no longer included."""
    if token.name:
        start, end = map(int, token.name.split("-"))
        return start, end
    found, half = token.found, token.found.get("half", "")
    last = replace(token, found={"n": found.get("m", found["n"])}).number
    if not half and 0 < token.number <= last < 8 and found["n"][0] != "0":
        options = (f"{word} {token.text}" for word in ("오전", "오후"))
        raise UnclearError("which_half", token.text, options=options, at=token.at)
    start, end = _hour(token.number, half), _hour(last, found.get("half2", half))
    if "m" not in found:
        start, end = (0, start) if "upto" in found else (start, 24 if "onward" in found else start + 1)
    elif end <= start < end + 12 and "half2" not in found and last <= 12:
        end += 12
    if start == end or start > 23 or end > 24 or (dated and end < start):
        raise UnclearError("bad_hours", token.text)
    return start, end


def read(sentence: Sentence) -> None:
    request = sentence.request
    stated: list[Cycle] = []
    for place in sentence.places("hours", "weekdays"):
        token, after = sentence.tokens[place], sentence.kind(place + 1)
        if token.kind == "weekdays":
            grain, every, values, label = "weekday", range(1, 8), list(map(int, token.name)), token.text
        else:
            start, end = _hours(token, sentence.has("date", "relative") or bool(request.periods))
            grain, every, label = "hour", range(24), f"{start}:00~{end - 1}:59"
            values = [hour % 24 for hour in range(start, end + 24 * (end < start))]
        if after in ("range", "until", "after", "before") or (
            after in ("date", "relative") and re.search("(부터|이후)$", token.text)
        ):
            raise UnclearError("bad_hours", token.text)
        if after in ("exclude", "instead"):
            if sentence.kind(place - 1) in ("and", "hours", "weekdays") and stated:
                raise UnclearError("many_cycles")
            values, label = [value for value in every if value not in values], f"{label} 제외"
            if sentence.use(place + 1).text == "말고" and sentence.kind(place + 2) == token.kind:
                continue
        stated.append(Cycle(grain=grain, values=values, label=label))
    request.cycles = [c for c in request.cycles if c.grain not in {new.grain for new in stated}] + stated
    if (both := request.apart) and sentence.has("sum") and not sentence.has("compare", "than", "gap"):
        values, label = [v for c in both for v in c.values], "·".join(c.label for c in both)
        request.cycles = [c for c in request.cycles if c not in both]
        request.cycles.append(Cycle(grain=both[0].grain, values=values, label=label))
