"""Finds the rows that sum up other rows, by their labels and by their arithmetic."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import isclose

from analytics.sheets import cells

Line = tuple[int, list[str]]
_WORDS = r"(총 ?)?[총합소누중] ?계(액| ?금액)?|총 ?합|(grand ?|sub ?-?)?totals?"
_SURE = re.compile(_WORDS, re.IGNORECASE)
# These may also be data: 회의 요약, 설계, a 구분 of 전체.
_POSSIBLE = re.compile(
    rf".*({_WORDS}|요약|평균|sum|average)|({_WORDS}) .*|(.*([ \d월년팀]|[분반]기))?계"
    r"|전 ?체|전 ?국|전사|총액|.* (개수|최대값|최소값)",
    re.IGNORECASE,
)
_LONGEST_LABEL, _CHECKED_ROWS = 30, 20


def _label(cell: str) -> str:
    """Without its decoration: [소 계], 합계(3건), ▶ Total:"""
    return " ".join(re.sub(r"(?<=\w) ?\(.*\)|[\W_]", " ", cell).split())


def _amounts(row: list[str]) -> dict[int, float]:
    found = {i: cells.figure(cell) for i, cell in enumerate(row)}
    return {i: f.value * cells.WON.get(f.unit, 1) for i, f in found.items() if f}


def _sums_up(row: list[str], others: Iterable[list[str]], least: int) -> bool:
    """Whether one of its figures is the sum of the first rows of `others`, at least so many of them."""
    own, sums = _amounts(row), Counter[int]()
    for count, other in enumerate(others, 1):
        sums.update(_amounts(other))
        if count >= least and any(value and isclose(value, sums[i]) for i, value in own.items()):
            return True
    return False


def split(body: Sequence[Line], codes: set[int]) -> tuple[list[Line], list[int], list[int]]:
    """The data, the numbers of the rows of totals, and those of rows kept although they look like one.

    `codes` are the columns whose numbers are no amounts.
    """
    rows = [["" if i in codes and cells.figure(c) else c for i, c in enumerate(row)] for _, row in body]
    words = {cell for row in rows for cell in row if not cells.is_empty(cell) and not cells.figure(cell)}
    labels = {word: _label(word) for word in words if len(word) <= _LONGEST_LABEL}
    sure = {word for word, label in labels.items() if _SURE.fullmatch(label)}
    possible = {word for word, label in labels.items() if _POSSIBLE.fullmatch(label)}
    described = [{i for i, cell in enumerate(row) if cell in words} for row in rows]
    plain = [place for place, row in enumerate(rows) if possible.isdisjoint(row) and described[place]]
    times = Counter(i for place in plain for i in described[place])
    usual = {i for i, count in times.items() if count > 0.6 * len(plain)}

    def adds_up(place: int, least: int) -> bool:
        above = (rows[plain[i]] for i in reversed(range(bisect_left(plain, place))))
        below = (rows[plain[i]] for i in range(bisect_right(plain, place), len(plain)))
        return _sums_up(rows[place], above, least) or _sums_up(rows[place], below, max(least, 2))

    totals: set[int] = set()
    doubtful: set[int] = set()
    by_sum: dict[str, list[int]] = {}
    for place, row in enumerate(rows):
        labelled = {i for i in described[place] if row[i] in possible}
        sparse = bool(usual - described[place])
        is_dated = (labelled or place in plain[:1] + plain[-1:]) and any(map(cells.moment, row))
        if is_dated and not sparse and sure.isdisjoint(row[i] for i in usual):
            continue
        stands_alone = sparse and not is_dated and len(described[place] - labelled) < 2
        if not sure.isdisjoint(row) or (labelled and stands_alone):
            totals.add(place)
        elif labelled or (usual and not described[place]):
            by_sum.setdefault(labels[row[min(labelled)]].split()[-1] if labelled else "", []).append(place)
        elif place in plain[:1] + plain[-1:] and len(plain) > 3 and adds_up(place, len(plain) - 1):
            (totals if sparse and not is_dated else doubtful).add(place)
    # One row may add up by chance, so a label marks totals only if all its rows do.
    for label, places in by_sum.items():
        least = 1 if label == "계" or (len(places) > 1 and label.endswith(("계", "요약"))) else 2
        if all(adds_up(place, least) for place in places[:_CHECKED_ROWS]):
            totals.update(places)
        elif label in ("", "계", "전체", "평균", "전국") or _SURE.fullmatch(label):
            doubtful.update(places)
    kept = [line for place, line in enumerate(body) if place not in totals]
    return kept, [body[p][0] for p in sorted(totals)], [body[p][0] for p in sorted(doubtful)]
