"""Reads periods, comparisons and shares."""

from analytics.composer import periods
from analytics.composer.periods import GROWTH
from analytics.composer.sentence import Sentence
from analytics.request import TIME, UnclearError


def read_periods(sentence: Sentence) -> None:
    request = sentence.request
    wanted, skipped = periods.read(sentence.tokens, sentence.now, request.periods, sentence.span)
    if (
        request.periods
        and sentence.has("until")
        and sentence.has("sum", "also")
        and len(sentence.places("date")) == 1
    ):
        # "2013년까지 합치면" adds that year to the last question's.
        plain = [token for token in sentence.tokens if token.kind != "until"]
        wanted = request.periods + periods.read(plain, sentence.now, request.periods, sentence.span)[0]
    request.skipped += skipped
    for place in sentence.places("following"):
        if (
            wanted
            or len(request.periods) != 1
            or not (start := request.periods[0].start)
            or not request.periods[0].unit
        ):
            raise UnclearError("어느 기간의 다음인지 분명하지 않습니다. 기간을 직접 알려 주시겠어요?", "")
        wanted = [
            periods.containing(start + periods.step(sentence.tokens[place].name), request.periods[0].unit)
        ]
    if not wanted:
        request.merged |= sentence.has("sum") and len(request.periods) > 1
        return
    if (
        len(wanted) == 1
        and sentence.has("compare", "than", "gap", "also")
        and not sentence.has("previous", "value")
    ):
        if request.periods and wanted[0] not in request.periods:
            wanted = sorted(request.periods + wanted, key=lambda period: period.start or sentence.now)
        elif wanted[0].unit and any(sentence.kind(p + 1) == "than" for p in sentence.places("relative")):
            # "어제보다 늘었어?" compares with today.
            wanted.append(periods.containing(sentence.now, wanted[0].unit))
    request.periods, request.merged = (
        wanted,
        sentence.has("sum") and not sentence.has("compare", "than", *GROWTH),
    )
    if len(wanted) > 1:
        request.previous = None


def read_comparison(sentence: Sentence) -> None:
    request, tokens = sentence.request, sentence.tokens
    several = len(request.periods) > 1 and not request.merged
    grain = request.times[-1][1:] if request.times else None
    if not several and sentence.has("previous"):
        unit = tokens[sentence.places("previous")[0]].name
        if (
            not sentence.has("than", "compare", "gap", "percent", *GROWTH)
            and not tokens[sentence.places("previous")[0]].text.isascii()
        ):
            # "전년도 매출" compares nothing.
            now = [periods.containing(sentence.now, unit or "day")]
            request.periods = [periods.earlier(period, unit) for period in request.periods or now]
        else:
            request.previous = unit or grain or ""
            if not request.periods and not grain:
                span = sentence.span()
                if not unit or (span and span[1] < (periods.containing(sentence.now, unit).start or span[1])):
                    raise UnclearError("어느 기간을 그 전과 비교할까요? 연도나 월을 알려 주세요.")
                request.periods = [periods.containing(sentence.now, unit)]
    elif not several and sentence.has(*GROWTH) and request.previous is None:
        if not grain and not (request.periods and request.periods[0].unit):
            raise UnclearError("어느 기간끼리 비교할까요? ‘어제와 그저께’처럼 두 기간을 알려 주세요.")
        request.previous = grain or ""
    if request.previous is not None:
        if grain and (
            grain in ("weekday", "hour")
            or len(request.times) > 1
            or periods.MONTHS.get(grain, 0) > periods.MONTHS.get(request.previous, 0)
        ):
            raise UnclearError(
                "이 단위로는 앞 기간과 맞춰 볼 수 없습니다. 비교할 두 기간을 직접 알려 주시겠어요?"
            )
        if grain and grain not in periods.MONTHS and request.previous in periods.MONTHS:
            raise UnclearError("일별·주별 값은 전일이나 전주와 비교할 수 있습니다. 어느 쪽으로 볼까요?")
        if not grain and not request.periods:
            request.previous = None
    if (
        not several
        and request.previous is None
        and sentence.has("than", "gap")
        and not sentence.has("whole", "share")
    ):
        pair = next((f for f in request.filters if len(f.values) == 2 and not f.negated), None)
        if not pair:
            raise UnclearError("무엇과 무엇을 비교할까요? 두 기간이나 두 항목을 알려 주세요.")
        base = [
            t.values[0]
            for p, t in enumerate(tokens)
            if t.kind == "value"
            and "than" in (sentence.kind(p + 1), sentence.kind(p + 2))
            and t.name == pair.dimension
        ]
        first = base[-1] if base else pair.values[1]
        pair.values.sort(key=lambda value: value != first)
        request.contrast = pair.dimension
        request.groups = [group for group in request.groups if group != pair.dimension]
    if (request.contrast and not (both := request.filter_on(request.contrast))) or (
        request.contrast and both and len(both.values) != 2
    ):
        request.contrast = None
    compares = several or request.previous is not None
    if not compares and not request.contrast:
        request.order_by, request.moved = "figure", None
    elif request.groups and sentence.has(*GROWTH, "gap"):
        ranks = sentence.has(
            "most", "least", "top", "bottom", "count", "nth", "high", "low", "ranking", "basis"
        )
        ordered_by_level = any(
            sentence.kind(p + 1) in ("top", "bottom", "nth") for p in sentence.places("measure")
        ) and min(sentence.places(*GROWTH, "gap")) > min(sentence.places("top", "bottom", "nth"))
        if ranks and not ordered_by_level:
            request.order_by = "rate" if sentence.has("rate", "fall_rate", "percent") else "change"
        elif sentence.has("rose", "fell"):
            request.moved = "rose" if sentence.has("rose") else "fell"
    if (request.order_by != "figure" or request.moved) and len(request.periods) > 2:
        raise UnclearError("증감은 두 기간 사이에서만 낼 수 있습니다. 어느 두 기간을 비교할까요?")


def read_share(sentence: Sentence) -> None:
    request, tokens = sentence.request, sentence.tokens
    compares = len(request.periods) > 1 or request.previous is not None or request.contrast
    asked = sentence.places("share") or (
        [] if compares or sentence.measure.unit == "%" else sentence.places("percent")
    )
    if request.part and (request.part in request.groups or not request.filter_on(request.part)):
        request.part = None
    if not asked:
        request.share &= bool(request.groups)
        return
    if sentence.measure.unit == "%":
        return
    if request.previous is not None or request.contrast:
        if sentence.has(*GROWTH):
            return
        raise UnclearError("비중과 증감은 한 번에 하나씩 조회할 수 있습니다. 어느 쪽부터 볼까요?")
    values = [
        p
        for p in sentence.places("value")
        if request.filter_on(tokens[p].name) and tokens[p].name not in request.groups
    ]
    named = list(dict.fromkeys(tokens[place].name for place in values))
    # The part is the subject (자전거가), or what follows the whole (미국 매출 중 자전거).
    scope = [p for p, t in enumerate(tokens) if t.kind in ("among", "whole") or "에서" in t.tail]
    subject = [
        p
        for p in values
        if tokens[p].tail in ("이", "가")
        or (sentence.kind(p + 1) in ("measure", "dimension") and tokens[p + 1].tail in ("이", "가"))
    ]
    inside = [p for p in values if scope and p > scope[-1]]
    beside = [p for p in values if p + 1 == asked[0]]
    only_times = len(request.groups) == len(request.times)
    marked = subject or inside or beside or (values if only_times and len(named) == 1 else [])
    if request.groups and not only_times:
        last_group = max(sentence.places("dimension"), default=-1)
        marked = [
            p
            for p in marked
            if p > last_group and request.form != "pie" and (p in subject or p in beside or p in inside)
        ]
    parts = list(dict.fromkeys(tokens[place].name for place in marked))
    if len(parts) == 1:
        request.part, request.share = parts[0], False
    elif request.groups and not parts:
        request.part, request.share = None, True
    elif (
        not request.groups and not named and len(fixed := [f for f in request.filters if not f.negated]) == 1
    ):
        request.part = fixed[0].dimension
    else:
        raise UnclearError("무엇 가운데 무엇의 비중인가요? ‘A 중 B 비중’이나 ‘항목별 비중’처럼 알려 주세요.")
    if len(request.periods) > 1 and not request.merged:
        units = {period.unit for period in request.periods}
        if len(units) > 1 or "" in units:
            raise UnclearError("비중은 기간을 하나씩 조회해 주시겠어요?")
        request.groups = list(dict.fromkeys([TIME + units.pop(), *request.groups]))
        request.merged = True
