"""Reads what to group by."""

from datetime import timedelta

from analytics.composer.senses import RANKING
from analytics.composer.sentence import Sentence
from analytics.request import TIME, UnclearError

MAX_GROUPS = 3
_FINENESS = {"year": 0, "half": 1, "quarter": 1, "month": 1, "week": 2, "day": 2, "weekday": 2, "hour": 3}
_CHARTS = ("bar", "line", "pie", "chart")


def group_at(sentence: Sentence, place: int) -> str:
    token = sentence.tokens[place]
    return TIME + token.name if token.kind == "grain" else token.name


def _qualifies(sentence: Sentence, place: int) -> bool:
    """Whether a word only describes its neighbour, as 제품 does in 제품 색상."""
    catalogue = sentence.catalogue
    if (
        sentence.kind(place) != "dimension"
        or sentence.kind(place + 1) != "dimension"
        or sentence.tokens[place].tail not in ("", "의")
    ):
        return False
    own, other = (catalogue.dimension(sentence.tokens[p].name) for p in (place, place + 1))
    return own.entity and other.table in catalogue.paths(own.table)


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


def _named_groups(sentence: Sentence) -> list[int]:
    request, catalogue = sentence.request, sentence.catalogue
    places = [p for p in sentence.places("dimension", "grain") if not _qualifies(sentence, p)]
    pivoted = request.form == "pivot"
    sure = [p for p in places if sentence.is_explicit(p) or not _is_optional(sentence, p)]
    # "제품, 국가별" groups by both.
    sure += [
        p
        for p in places
        if p not in sure
        and sentence.kind(p + 1) == "and"
        and p + 2 in sure
        and sentence.kind(p - 1) != "value"
    ]
    optional = [p for p in places if p not in sure and sentence.kind(p) == "dimension"]
    for place in list(optional):
        own = catalogue.dimension(sentence.tokens[place].name)
        named = [
            catalogue.dimension(sentence.tokens[p].name) for p in sure if sentence.kind(p) == "dimension"
        ]
        fixed = request.filter_on(own.name)
        region_itself = (
            own.entity
            and own.family
            and any(
                sentence.kind(p) == "value" and any(s.name == own.name for s in sentence.tokens[p].senses)
                for p in (place - 1, place + 1)
            )
        )
        restated = sentence.kind(place + 1) == "basis" and any(other.table == own.table for other in named)
        if (fixed and len(fixed.values) == 1) or region_itself or restated or own in named:
            optional.remove(place)
    ranks = sentence.has(*RANKING, "bound", "rose", "fell")
    wants_rows = (
        ranks or sentence.has("listing", "spread", "compare") or request.form in (*_CHARTS, "table", "pivot")
    )
    if not ranks and any(len(f.values) > 1 and not f.negated for f in request.filters):
        wants_rows = False
    unranked = not any(not sentence.is_explicit(p) for p in sure)
    if optional and pivoted:
        sure += optional[: max(0, 2 - len(sure))]
    elif optional and (
        (ranks and unranked)
        or (
            wants_rows
            and not sure
            and not sentence.has("trend")
            and not request.groups
            and len(request.periods) < 2
        )
    ):
        chosen = optional[-1]
        by_bound = (
            sentence.has("bound")
            and not sentence.has(*RANKING)
            and all(b.on != "totals" for b in request.bounds)
        )
        describes_value = sentence.kind(chosen - 1) == "value" and (sure or (not ranks and sentence.last))
        if not by_bound and not (describes_value and min(sentence.places(*RANKING), default=0) > chosen + 1):
            sure.append(chosen)
    return sorted(sure)


def _natural_grain(sentence: Sentence) -> str:
    request, span = sentence.request, sentence.span()
    starts, ends = [p.start for p in request.periods if p.start], [p.end for p in request.periods if p.end]
    length = timedelta(days=365)
    if span:
        length = min(max(ends, default=span[1]), span[1] + timedelta(1)) - max(
            min(starts, default=span[0]), span[0]
        )
    grain = "hour" if length <= timedelta(1) else "day" if length <= timedelta(75) else "month"
    precision = sentence.catalogue.tables[request.table].precision
    return TIME + min(grain, precision, key=_FINENESS.__getitem__)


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
    if named and request.groups:
        adds = sentence.has("also", "split") or any(
            sentence.tokens[p + 1].tail.endswith("도") for p in places if sentence.kind(p + 1) == "by"
        )
        adds = adds or (request.form == "pivot" and len(named) == 1 == len(request.groups))
        if adds:
            kept = [
                g
                for g in request.groups
                if g not in named and not (g in request.times and any(n.startswith(TIME) for n in named))
            ]
            named = kept + named
        elif len(named) == 1 < len(request.groups) and sentence.has(*RANKING) and named[0] in request.groups:
            named = request.groups
        elif len(named) == 1 < len(request.groups) and (
            sentence.has("used") or (named[0].startswith(TIME) and request.times)
        ):
            named = [
                named[0] if g in request.times and named[0].startswith(TIME) else g for g in request.groups
            ]
        elif (
            sentence.has("used")
            and sentence.last
            and sentence.last.request
            and len(sentence.last.request.groups) > len(request.groups)
        ):
            named = request.groups + named
        if request.ranked not in named:
            request.limit = request.ranked = request.order = None
    request.groups = named or request.groups
    for condition in request.filters:
        mentions = {
            tuple(t.values) for t in sentence.tokens if t.kind == "value" and t.name == condition.dimension
        }
        compared = (
            sentence.has("compare", "than", "gap", "also", "until") and mentions and len(condition.values) > 1
        )
        apart = (len(mentions) > 1 or compared) and not sentence.has("sum") and not condition.negated
        if apart and len(condition.values) > 1 and condition.dimension not in request.groups:
            request.groups.append(condition.dimension)
    several = len(request.periods) > 1 and not request.merged
    if not request.times and not several and catalogue.tables[request.table].date:
        lined = request.form == "line" and not request.groups
        if (sentence.has("trend") and not sentence.has("previous")) or lined:
            request.groups.insert(0, _natural_grain(sentence))
    if sentence.has("trend") and request.times and not request.form:
        request.form = "line"
    if sentence.has("cumulative") and request.times:
        request.cumulative = True
    request.detail = not request.groups and (request.detail or sentence.has("detail", "listing", "latest"))
    if sentence.has("latest") and not (
        request.detail and (sentence.has("count", "detail", "listing") or not sentence.has("measure", "hint"))
    ):
        raise UnclearError("‘최근’은 어느 기간인가요? 최근 7일, 지난달처럼 알려 주세요.")


def offered_dimensions(sentence: Sentence) -> list[str]:
    reachable = sentence.catalogue.paths(sentence.request.table)
    return [d.name for d in sentence.catalogue.dimensions if d.table in reachable]


def check(sentence: Sentence) -> None:
    request = sentence.request
    source = sentence.catalogue.tables[request.table]
    if len(request.groups) > MAX_GROUPS:
        raise UnclearError("나누는 기준은 세 가지까지 쓸 수 있습니다. 어느 것으로 나눌까요?")
    units = [g[1:] for g in request.times] + [p.unit for p in request.periods if p.unit]
    units += [f.per[1:] for f in request.figures if f.per and f.per.startswith(TIME)]
    if any(_FINENESS[unit] > _FINENESS[source.precision] for unit in units):
        raise UnclearError(
            f"‘{source.date_name}’ 값이 그만큼 자세하지 않습니다. 더 긴 단위로 물어봐 주시겠어요?"
        )
    for place in sentence.places("by"):
        if sentence.kind(place - 1) not in ("dimension", "grain", "used", "value", "by", "split"):
            raise UnclearError(
                f"무엇으로 나눌까요? {', '.join(offered_dimensions(sentence)[:8])} 중에서 골라 주세요."
            )
    if (
        sentence.has("range", "until", "after", "before")
        and not sentence.has("date", "relative", "also", "top")
        and any(
            sentence.tokens[p].text != "~"
            and sentence.kind(p - 1) not in ("high", "low", "measure", "share", "rate")
            for p in sentence.places("range", "until", "after", "before")
        )
    ):
        raise UnclearError("범위의 시작과 끝을 날짜나 숫자로 알려 주시겠어요?")
    sides = len(request.periods) > 1 or request.previous or request.contrast or request.part
    if request.form in (*_CHARTS, "pivot") and not request.groups and not sides and len(request.figures) == 1:
        raise UnclearError(
            f"무엇으로 나눌까요? 월, {', '.join(offered_dimensions(sentence)[:5])} 중에서 골라 주세요."
        )
    if request.ranked not in request.groups and request.groups and request.limit:
        request.ranked = request.groups[-1]
    adds_up = (
        sentence.measure.additive and request.figures[0].how in ("", "sum") and not request.figures[0].per
    )
    if not adds_up and request.limit and len(request.groups) > 1 and not request.within:
        raise UnclearError(f"‘{sentence.measure.name}’ 순위를 먼저 물어보신 뒤 그 항목을 나눠 보시겠어요?")
    counted = sentence.measure.sql.startswith("COUNT(")
    if (request.cumulative and not adds_up) or ((request.share or request.part) and not (adds_up or counted)):
        raise UnclearError(
            f"‘{sentence.measure.name}’ 값은 더할 수 없어 비중이나 누적을 낼 수 없습니다. 어떤 값으로 볼까요?"
        )
    request.total &= adds_up
