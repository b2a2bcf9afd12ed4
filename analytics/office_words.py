"""Gives a drafted catalogue the words that people use for an office's tables."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

from analytics.catalogue import Dimension, Measure
from analytics.dialects import quote
from core.wordlists import beside

Rows = Sequence[Mapping[str, Any]]
_MOST_AMOUNTS = 3


def _is(kind: str, name: str) -> bool:
    return bool(re.search(beside(__file__)["names"][kind], name))


def for_table(dates: Sequence[str], rows: Rows) -> tuple[list[str], list[str]]:
    """Words that select none of its rows, and events that its date does not time. That date comes first."""
    rules = beside(__file__)
    stems = {
        name: found[1] for name in (rows[0] if rows else ()) if (found := re.fullmatch(rules["deed"], name))
    }
    deeds = [stem for name, stem in stems.items() if name not in dates[1:] and all(row[name] for row in rows)]
    words = [*dates[:1], *deeds, *(word for deed in deeds for word in rules["deeds"].get(deed, ()))]
    events = [stems[name] for name in dates[1:] if name in stems]
    return words, events + [event for deed in deeds for event in rules["events"].get(deed, ())]


def for_dimensions(dimensions: Sequence[Dimension], rows: Rows) -> list[Dimension]:
    """A word is added only where nothing else in the table could be meant by it."""
    rules = beside(__file__)
    taken = {*(rows[0] if rows else ()), *(value for dimension in dimensions for value in dimension.values)}

    def fits(dimension: Dimension, group: list[str]) -> bool:
        return any(
            name.endswith(tuple(group)) for name in (dimension.name, dimension.name.removesuffix("명"))
        )

    def names(value: str) -> list[str]:
        short = re.fullmatch(rules["short_value"], value)
        others = [
            name for name in ([short[1]] if short else rules["values"].get(value, [])) if name not in taken
        ]
        return [value, *others] if others else []

    named = []
    for dimension in dimensions:
        groups = [g for g in rules["dimensions"] if [d for d in dimensions if fits(d, g)] == [dimension]]
        words = dict.fromkeys([*dimension.words, *(w for group in groups for w in group if w not in taken)])
        values = {value: names(value) for value in dimension.values}
        named.append(dimension.model_copy(update={"words": list(words), "values": values}))
    return named


def _column(measure: Measure | Dimension, rows: Rows) -> list[Any]:
    sql = measure.column if isinstance(measure, Measure) else measure.sql
    names = [name for name in (rows[0] if rows else ()) if sql == f"{quote(measure.table)}.{quote(name)}"]
    return [row[name] for name in names for row in rows]


def _as_ratio(rate: Measure, measures: Sequence[Measure], rows: Rows) -> Measure:
    """A group's 집행률 is its 집행액 over its 예산액, not the average of its rows' rates."""
    for part, whole in permutations([m for m in measures if m.additive and m.column][:8], 2):
        filled = [
            row for row in zip(*(_column(m, rows) for m in (rate, part, whole)), strict=True) if all(row)
        ]
        for scale, slack in ((100, 0.51), (1, 0.0051)):
            if len(filled) > 2 and all(abs(own - scale * a / b) <= slack for own, a, b in filled):
                sql = f"100.0 * {part.sql} / NULLIF({whole.sql}, 0)"
                note = f"{rate.name} = {part.name} ÷ {whole.name}"
                return rate.model_copy(update={"sql": sql, "column": None, "unit": "%", "note": note})
    return rate.model_copy(update={"note": f"평균 {rate.name} 값은 각 행에 적힌 비율의 단순 평균입니다."})


def _kinds_of(dimension: Dimension, rows: Rows) -> Measure:
    """고객사 수: how many different ones. In a roster each row is a person, namesakes too."""
    names = "|".join(re.escape(word.lower()) for word in (dimension.name, *dimension.words))
    # "팀 몇 명" counts a team's people, not teams.
    how_many = beside(__file__)["how_many"].replace("명|", "" if "팀" in names.split("|") else "명|")
    values = _column(dimension, rows)
    is_roster = dimension.name in beside(__file__)["roster"] and len(set(values)) > 0.9 * len(values)
    return Measure(
        name="인원" if is_roster else f"{dimension.name} 수",
        table=dimension.table,
        sql=f"COUNT({'' if is_roster else 'DISTINCT '}{dimension.sql})",
        words=[f"{word} 수" for word in dimension.words] + ["인원수"] * is_roster,
        patterns=[f"(?<![가-힣])({names}){how_many}", *[r"몇\s*명"] * ("사람" in dimension.words)],
        unit="명" if "사람" in dimension.words else "",
        additive=is_roster,
    )


def for_measures(measures: Sequence[Measure], dimensions: Sequence[Dimension], rows: Rows) -> list[Measure]:
    """A ledger's amounts are shown unasked, 얼마 finds its one amount, and 몇 대 the one measure in 대."""
    rules, about = beside(__file__), " ".join([measures[0].table, *(rows[0] if rows else ())])
    sums = [measure for measure in measures if measure.column and measure.additive]
    money = [measure for measure in sums if measure.unit.endswith("원") or _is("amount", measure.name)]
    units, names = Counter(m.unit for m in measures), {m.name for m in measures}
    named = []
    for measure in measures:
        main = [measure] == (money or sums)
        kinds = {
            "amount": main,
            "spent": (main and _is("spent", about))
            or [measure] == [m for m in money if _is("spent", m.name)],
            "sold": main and measure in money and _is("sold", about),
            "quantity": [measure] == [m for m in sums if _is("quantity", m.name)],
            "price": [measure] == [m for m in measures if _is("price", m.name)],
        }
        kinds["quantity_sold"] = kinds["quantity"] and _is("sold", about)
        hints = [
            *measure.hints,
            *(hint for kind, holds in kinds.items() if holds for hint in rules["hints"][kind]),
        ]
        if measure in sums and units[measure.unit] == 1 and measure.unit in rules["counters"]:
            hints.append(rf"몇\s*{measure.unit}")
        others = [
            w for g in rules["measures"] if measure.name.replace(" ", "") in g for w in g if w not in names
        ]
        shown = measure in money[:_MOST_AMOUNTS] and (len(money) > 1 or _is("amount", measure.name))
        update = {"hints": hints, "words": [*measure.words, *others], "default": measure.default or shown}
        measure = measure.model_copy(update=update)
        is_rate = measure.column and (measure.unit == "%" or measure.name.endswith(("율", "률")))
        named.append(_as_ratio(measure, sums, rows) if is_rate else measure)
    taken = {word.replace(" ", "") for measure in measures for word in (measure.name, *measure.words)}
    counts = [_kinds_of(d, rows) for d in dimensions if not d.numeric and (not d.entity or "사람" in d.words)]
    free = not any(measure.unit == "명" or "인원" in measure.name for measure in measures)
    return named + [m for m in counts if m.name.replace(" ", "") not in taken and (free or m.unit != "명")]
