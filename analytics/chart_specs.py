"""Vega-Lite specs. Field names are fixed, so that a column's name or a cell is only ever data."""

from collections.abc import Sequence
from typing import NamedTuple

from core.evidence import Json

_MAX_TICKS = 16


class Point(NamedTuple):
    label: str
    series: str
    value: float


class Titles(NamedTuple):
    chart: str
    axis: str
    measure: str
    legend: str


class Look(NamedTuple):
    in_time: bool
    stack: str
    """Vega-Lite's `zero` or `normalize`; empty for bars side by side."""
    colour: str


def _colour(field: str, names: Sequence[str], title: str) -> Json:
    scheme = "tableau10" if len(names) <= 10 else "tableau20"
    scale = {"scheme": scheme, "domain": list(names)}
    return {"field": field, "type": "nominal", "scale": scale, "legend": {"title": title or None}}


def _pie(points: Sequence[Point], titles: Titles) -> tuple[Json, list[Json], Json]:
    total = sum(point.value for point in points) or 1
    # The share stands in the legend, where thin slices cannot crowd it.
    values = [
        {"label": p.label, "value": p.value, "slice": f"{p.label} ({100 * p.value / total:.1f}%)", "place": i}
        for i, p in enumerate(points)
    ]
    encoding = {
        "theta": {"field": "value", "type": "quantitative", "title": titles.measure or None},
        "color": _colour("slice", [str(value["slice"]) for value in values], titles.axis),
        "order": {"field": "place", "type": "ordinal"},
    }
    return {"type": "arc", "stroke": "white"}, values, encoding


def _axes(form: str, points: Sequence[Point], titles: Titles, look: Look) -> tuple[Json, list[Json], Json]:
    labels, series = (list(dict.fromkeys(str(point[i]) for point in points)) for i in (0, 1))
    crowded = len(labels) * max(map(len, labels)) > 48
    sideways = form == "bar" and not look.in_time and crowded
    ticks: Json = {"labelAngle": -40 if crowded and not sideways else 0, "labelLimit": 220}
    if not sideways and len(labels) > _MAX_TICKS + 8:
        ticks["values"] = labels[:: -(-len(labels) // _MAX_TICKS)]
    along, across = ("y", "x") if sideways else ("x", "y")
    encoding: Json = {
        along: {
            "field": "label",
            "type": "ordinal",
            "sort": None,
            "title": titles.axis or None,
            "axis": ticks,
        },
        across: {
            "field": "value",
            "type": "quantitative",
            "title": titles.measure or None,
            "axis": {"format": ",~f", "tickCount": 5},
        },
    }
    if len(series) > 1:
        encoding["color"] = _colour("series", series, titles.legend)
        if form == "bar" and look.stack:
            encoding[across]["stack"] = look.stack
            encoding[across]["axis"]["format"] = ".0%" if look.stack == "normalize" else ",~f"
        elif form == "bar":
            encoding[f"{along}Offset"] = {"field": "series", "type": "nominal", "sort": None}
    elif look.colour:
        encoding["color"] = {"value": look.colour}
    elif form == "bar":
        encoding["color"] = {**_colour("label", labels, ""), "legend": None}
    mark = {"type": "line", "point": len(labels) <= 40} if form == "line" else {"type": "bar"}
    return mark, [point._asdict() for point in points], encoding


def spec(form: str, points: Sequence[Point], titles: Titles, look: Look) -> Json:
    mark, values, encoding = _pie(points, titles) if form == "pie" else _axes(form, points, titles, look)
    sideways = encoding.get("y", {}).get("field") == "label"
    labels = len({point.label for point in points})
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v5.json",
        "title": titles.chart,
        "width": 300 if form == "pie" else 520,
        "height": min(900, max(160, 14 * len(points) if "yOffset" in encoding else 26 * labels))
        if sideways
        else 280,
        "data": {"values": values},
        "mark": mark,
        "encoding": encoding,
        "config": {
            "axis": {"labelFontSize": 12, "titleFontSize": 12},
            "legend": {"labelFontSize": 12, "labelLimit": 260},
            "title": {"fontSize": 14, "limit": 640, "offset": 12},
            "view": {"stroke": None},
        },
    }
