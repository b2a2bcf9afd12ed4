"""Reads what to group by."""

from datetime import timedelta

from analytics.composer.senses import CHARTS, RANKING
from analytics.composer.sentence import Sentence
from analytics.request import GRAINS, TIME, UnclearError

MAX_GROUPS = 3
_FINENESS = {"year": 0, "half": 1, "quarter": 1, "month": 1, "week": 2, "day": 2, "weekday": 2, "hour": 3}


def group_at(sentence: Sentence, place: int) -> str:
    token = sentence.tokens[place]
    return TIME + token.name if token.kind == "grain" else token.name


def _qualifies(sentence: Sentence, place: int) -> bool:
    """Whether a word only describes its neighbour, as 제품 does in 제품 색상."""
    if not sentence.kind(place) == sentence.kind(place + 1) == "dimension":
        return False
    own, other = sentence.dimension(place), sentence.dimension(place + 1)
    attached = sentence.tokens[place].tail in ("", "의")
    return attached and own.entity and other.table in sentence.catalogue.paths(own.table)


def _is_optional(sentence: Sentence, place: int) -> bool:
    """Whether a word may be there just to say what is counted, as in 자전거 카테고리 or 서버 오류."""
    token = sentence.tokens[place]
    if token.kind == "grain":
        # "2013년 연간 매출"
        return len(sentence.request.periods) == 1 and sentence.request.periods[0].unit == token.name
    own = sentence.catalogue.dimension(token.name)
    beside = [sentence.tokens[p].name for p in (place - 1, place + 1) if sentence.kind(p) == "value"]
    rest = sentence.kind(place - 1) == "exclude" and sentence.has("sum")
    return own.entity or own.name in beside or rest


def _is_settled(sentence: Sentence, place: int, sure: list[int]) -> bool:
    """Whether a value or another group already says what this word could."""
    own = sentence.dimension(place)
    named = [sentence.dimension(p) for p in sure if sentence.kind(p) != "grain"]
    fixed = sentence.request.filter_on(own.name)
    values = [sentence.tokens[p] for p in (place - 1, place + 1) if sentence.kind(p) == "value"]
    beside = [sense.name for token in values for sense in token.senses]
    restated = sentence.kind(place + 1) == "basis" and any(other.table == own.table for other in named)
    itself = own.entity and own.family and own.name in beside
    return bool((fixed and len(fixed.values) == 1) or itself or restated or own in named)


def _named_groups(sentence: Sentence) -> list[int]:
    request, kind = sentence.request, sentence.kind
    places = [p for p in sentence.places("dimension", "grain") if not _qualifies(sentence, p)]
    sure = [p for p in places if sentence.is_explicit(p) or not _is_optional(sentence, p)]
    # "제품, 국가별" groups by both.
    joined = [p for p in places if kind(p + 1) == "and" and p + 2 in sure and kind(p - 1) != "value"]
    sure = list({*sure, *joined})
    optional = [
        p for p in places if p not in sure and kind(p) != "grain" and not _is_settled(sentence, p, sure)
    ]
    if not optional or request.form == "pivot":
        return sorted(sure + optional[: max(0, 2 - len(sure))])
    chosen, ranks = optional[-1], sentence.has(*RANKING, "bound", "rose", "fell")
    listed = any(len(f.values) > 1 and not f.negated for f in request.filters)
    shown = sentence.has("listing", "spread", "compare") or request.form in (*CHARTS, "table")
    ungrouped = not (sure or sentence.has("trend") or request.groups or request.periods[1:])
    wanted = (ranks and all(map(sentence.is_explicit, sure))) or (shown and not listed and ungrouped)
    # In "서버 CPU 80% 넘은 적", 서버 only says whose CPU.
    by_bound = sentence.has("bound") and chosen < max(sentence.places("measure", "bound"))
    by_bound = by_bound and not sentence.has(*RANKING) and all(b.on != "totals" for b in request.bounds)
    after_value = kind(chosen - 1) == "value" and (sure or (not ranks and sentence.last))
    describes_value = after_value and min(sentence.places(*RANKING), default=0) > chosen + 1
    return sorted([*sure, chosen] if wanted and not by_bound and not describes_value else sure)


def _natural_grain(sentence: Sentence) -> str:
    request, span = sentence.request, sentence.span()
    starts, ends = [p.start for p in request.periods if p.start], [p.end for p in request.periods if p.end]
    first, last = span or (sentence.now - timedelta(365), sentence.now)
    length = min(max(ends, default=last), last + timedelta(1)) - max(min(starts, default=first), first)
    grain = "hour" if length <= timedelta(1) else "day" if length <= timedelta(75) else "month"
    precision = sentence.catalogue.tables[request.table].precision
    return TIME + min(grain, precision, key=_FINENESS.__getitem__)


def _counted(sentence: Sentence) -> list[str]:
    """상위 3명 ranks people, not rows."""
    for counter, word in (("명$", "사람"), ("(곳|군데|개사)$", "업체")):
        if sentence.says(counter, "top", "bottom", "count"):
            found = [d.name for d in sentence.catalogue.dimensions if word in (d.name, *d.words)]
            if len(found) != 1:
                raise UnclearError("rank_what", options=sentence.dimensions())
            return found
    return []


def _with_earlier(sentence: Sentence, named: list[str]) -> list[str]:
    """A follow-up's groups add to the last question's, replace one of them, or replace all."""
    request, groups = sentence.request, sentence.request.groups
    times = request.times if any(name.startswith(TIME) for name in named) else []
    adds = sentence.has("also", "split") or any(token.tail.endswith("도") for token in sentence.of("by"))
    if adds or (request.form == "pivot" and len(named) == 1 == len(groups)):
        return [group for group in groups if group not in named + times] + named
    # "국가마다 선 하나씩" says how to draw a group, and keeps the others.
    draws = sentence.has("form") and (request.form == "line" or request.stack or sentence.says("마다"))
    if len(named) == 1 < len(groups) and (sentence.has(*RANKING) or draws) and named[0] in groups:
        return groups
    if len(named) == 1 < len(groups) and (sentence.has("used") or times):
        return [named[0] if group in times else group for group in groups]
    earlier = sentence.last.request.groups if sentence.last and sentence.last.request else []
    return groups + named if sentence.has("used") and len(earlier) > len(groups) else named


def read_groups(sentence: Sentence) -> None:
    request, catalogue = sentence.request, sentence.catalogue
    places = _named_groups(sentence)
    if request.form == "pivot" and sentence.has("rows", "columns"):
        # The marker comes first in "행은 국가" and last in "국가를 행으로".
        marks = sentence.places("rows", "columns")
        leads = bool(places) and marks[0] < places[0]

        def is_column(place: int) -> bool:
            near = [m for m in marks if m < place][-1:] if leads else [m for m in marks if m > place][:1]
            return bool(near) and sentence.kind(near[0]) == "columns"

        places.sort(key=is_column)
    named = list(dict.fromkeys(group_at(sentence, place) for place in places))
    only = [p for p in places if sentence.kind(p + 1) == "by" and "만" in sentence.tokens[p + 1].tail]
    if only or (request.form == "pie" and len(named) == 1 and not sentence.has("also", "split")):
        named = [group_at(sentence, place) for place in only] or named
        request.groups = [group for group in request.groups if group in named]
    if named and request.groups:
        named = _with_earlier(sentence, named)
        if request.ranked not in named:
            request.limit = request.ranked = request.order = None
    request.groups = named or request.groups or _counted(sentence)
    for condition in (f for f in request.filters if len(f.values) > 1 and not f.negated):
        mentions = {
            tuple(token.values) for token in sentence.of("value") if token.name == condition.dimension
        }
        compared = mentions and sentence.has("compare", "than", "gap", "also", "until")
        if (len(mentions) > 1 or compared) and not sentence.has("sum"):
            request.groups = list(dict.fromkeys([*request.groups, condition.dimension]))
    if not request.times and not request.several and catalogue.tables[request.table].date:
        series = len(request.groups) == len(request.figures) == 1 and sentence.says("멀티|다중|여러", "form")
        logged = catalogue.tables[request.table].precision == "hour" and sentence.has("date", "relative")
        lined = request.form == "line" and (not request.groups or series or (logged and sentence.has("form")))
        if (sentence.has("trend") and not sentence.has("previous")) or lined:
            request.groups.insert(0, _natural_grain(sentence))
    if sentence.has("trend") and request.times and not request.form:
        request.form = "line"
    if request.stack and request.groups == request.times and not (request.figures[1:] or request.several):
        request.stack, request.cumulative = "", True  # With nothing to stack, 누적 막대 is a running total.
    request.cumulative = (request.cumulative or sentence.has("cumulative")) and bool(request.times)
    request.detail = not request.groups and (request.detail or sentence.has("detail", "listing", "latest"))
    of_rows = sentence.has("count", "detail", "listing") or not sentence.has("measure", "hint")
    if sentence.has("latest") and not (request.detail and of_rows):
        raise UnclearError("how_recent")


def check(sentence: Sentence) -> None:
    request = sentence.request
    source = sentence.catalogue.tables[request.table]
    if len(request.groups) > MAX_GROUPS:
        raise UnclearError("many_groups")
    units = [g[1:] for g in request.times] + [p.unit for p in request.periods if p.unit]
    units += [f.per[1:] for f in request.figures if f.per and f.per.startswith(TIME)]
    units += [cycle.grain for cycle in request.cycles]
    if any(_FINENESS[unit] > _FINENESS[source.precision] for unit in units):
        raise UnclearError("too_fine", source.date_name)
    if units and (events := [token.text for token in sentence.of("value") if token.text in source.events]):
        raise UnclearError("other_date", source.date_name, events[0])
    for place in sentence.places("by"):
        if sentence.kind(place - 1) not in ("dimension", "grain", "used", "value", "by", "split"):
            raise UnclearError("group_by_what", options=sentence.dimensions("별"))
    for place in sentence.places("range", "until", "after", "before"):
        placed = sentence.tokens[place].text == "~" or sentence.has("date", "relative", "also", "top")
        if not placed and sentence.kind(place - 1) not in ("high", "low", "measure", "share", "rate"):
            raise UnclearError("open_range")
    sides = len(request.periods) > 1 or request.previous or request.contrast or request.part or request.apart
    if request.form in (*CHARTS, "pivot") and not request.groups and not sides and len(request.figures) == 1:
        raise UnclearError("group_by_what", options=sentence.dimensions("별"))
    if request.form == "pie" and len(request.groups) > 1:
        pies = (f"{GRAINS.get(g[1:], g).partition('(')[0]}별로만 원그래프" for g in request.groups)
        raise UnclearError("pie_of_which", options=[*pies, "누적 막대그래프"])
    if request.ranked not in request.groups and request.groups and request.limit:
        request.ranked = request.groups[-1]
    figure = request.figures[0]
    adds_up = sentence.measure.additive and figure.how in ("", "sum") and not figure.per
    if not adds_up and request.limit and len(request.groups) > 1 and not request.within:
        raise UnclearError("rank_first", sentence.measure.name)
    counted = sentence.measure.sql.startswith("COUNT(")
    if (request.cumulative and not adds_up) or ((request.share or request.part) and not (adds_up or counted)):
        raise UnclearError("not_additive", sentence.measure.name)
    if not adds_up and (sentence.has("totals") or request.stack) and request.groups:
        raise UnclearError("no_total", sentence.measure.name)
    request.total &= adds_up
