"""Reads periods, comparisons and shares."""

from analytics.composer import periods
from analytics.composer.periods import GROWTH
from analytics.composer.senses import RANKING
from analytics.composer.sentence import Sentence
from analytics.request import UnclearError


def read_periods(sentence: Sentence) -> None:
    request = sentence.request
    wanted, skipped = periods.read(sentence.tokens, sentence.now, request.periods, sentence.span)
    adds = sentence.has("until") and sentence.has("sum", "also") and len(sentence.places("date")) == 1
    if request.periods and adds:
        # "2013년까지 합치면" adds that year to the last question's.
        plain = [token for token in sentence.tokens if token.kind != "until"]
        wanted = request.periods + periods.read(plain, sentence.now, request.periods, sentence.span)[0]
    request.skipped += skipped
    for token in sentence.of("following"):
        last = request.periods[0] if len(request.periods) == 1 else None
        if wanted or not (last and last.start and last.unit):
            raise UnclearError("next_of_what")
        wanted = [periods.containing(last.start + periods.step(token.name), last.unit)]
    if not wanted:
        request.merged |= sentence.has("sum") and len(request.periods) > 1
        return
    joins = sentence.has("compare", "than", "gap", "also") and not sentence.has("previous", "value")
    if len(wanted) == 1 and joins:
        if request.periods and wanted[0] not in request.periods:
            wanted = sorted(request.periods + wanted, key=lambda period: period.start or sentence.now)
        elif wanted[0].unit and any(sentence.kind(p + 1) == "than" for p in sentence.places("relative")):
            # "어제보다 늘었어?" compares with today.
            wanted.append(periods.containing(sentence.now, wanted[0].unit))
    request.periods = wanted
    request.merged = sentence.has("sum") and not sentence.has("compare", "than", *GROWTH)
    if len(wanted) > 1:
        request.previous = None


def read_comparison(sentence: Sentence) -> None:
    request, several = sentence.request, sentence.request.several or sentence.request.apart
    grain = request.times[-1][1:] if request.times else None
    if sentence.has("previous") and not request.several:
        unit = sentence.of("previous")[0].name
        if not sentence.has("than", "compare", "gap", "percent", *GROWTH) and sentence.says(
            "[가-힣]", "previous"
        ):
            # "전년도 매출" compares nothing.
            now = [periods.containing(sentence.now, unit or "day")]
            request.periods = [periods.earlier(period, unit) for period in request.periods or now]
        else:
            request.previous = unit or grain or ""
            if not request.periods and not grain:
                span = sentence.span()
                if not unit or (span and span[1] < (periods.containing(sentence.now, unit).start or span[1])):
                    raise UnclearError("previous_of_what")
                request.periods = [periods.containing(sentence.now, unit)]
            if not grain and sentence.says("동기|같은", "previous"):
                request.periods = [periods.so_far(period, sentence.now) for period in request.periods]
    elif not several and sentence.has(*GROWTH) and request.previous is None:
        if not grain and not (request.periods and request.periods[0].unit):
            raise UnclearError("which_periods")
        request.previous = grain or ""
    if request.previous is not None:
        coarser = periods.MONTHS.get(grain or "", 0) > periods.MONTHS.get(request.previous, 0)
        if grain in ("weekday", "hour") or len(request.times) > 1 or coarser:
            raise UnclearError("unaligned")
        if grain and grain not in periods.MONTHS and request.previous in periods.MONTHS:
            raise UnclearError("daily_against_monthly")
        if not grain and not request.periods:
            request.previous = None
    compares = several or request.previous is not None
    if not compares and sentence.has("than", "gap") and not sentence.has("whole", "share"):
        pair = next((f for f in request.filters if len(f.values) == 2 and not f.negated), None)
        if not pair:
            raise UnclearError("compare_what")
        bases = [
            p for p in sentence.places("value") if "than" in (sentence.kind(p + 1), sentence.kind(p + 2))
        ]
        base = [sentence.tokens[p].values[0] for p in bases if sentence.tokens[p].name == pair.dimension]
        first = base[-1] if base else pair.values[1]
        pair.values.sort(key=lambda value: value != first)
        request.contrast = pair.dimension
        request.ungroup(pair.dimension)
    if not ((both := request.filter_on(request.contrast or "")) and len(both.values) == 2):
        request.contrast = None
    if not compares and not request.contrast:
        request.order_by, request.moved = "figure", None
    elif request.groups and sentence.has(*GROWTH, "gap"):
        # "매출 상위 3개의 증감" ranks by the figure itself.
        tops = [p for p in sentence.places("top", "bottom", "nth") if sentence.kind(p - 1) == "measure"]
        by_level = tops and tops[0] < min(sentence.places(*GROWTH, "gap"))
        if sentence.has(*RANKING - {"good", "bad"}, "basis") and not by_level:
            request.order_by = "rate" if sentence.has("rate", "fall_rate", "percent") else "change"
        elif sentence.has("rose", "fell"):
            request.moved = "rose" if sentence.has("rose") else "fell"
    if (request.order_by != "figure" or request.moved) and len(request.periods) > 2:
        raise UnclearError("change_of_many")


def read_share(sentence: Sentence) -> None:
    request, tokens = sentence.request, sentence.tokens
    compares = len(request.periods) > 1 or request.previous is not None or request.contrast
    percents = [] if compares or sentence.measure.unit == "%" else sentence.places("percent")
    asked = sentence.places("share") or percents
    held = [f.dimension for f in request.filters if not f.negated] + [c.grain for c in request.cycles]
    if request.part in request.groups or request.part not in held + [b.name for b in request.bounds]:
        request.part = None
    if not asked:
        request.share &= bool(request.groups)
        return
    if sentence.measure.unit == "%":
        return
    if request.previous is not None or request.contrast or request.apart:
        if sentence.has(*GROWTH):
            return
        raise UnclearError("share_and_change")
    values = [p for p in sentence.places("value") if tokens[p].name in set(held) - set(request.groups)]
    named = list(dict.fromkeys(tokens[place].name for place in values))
    # The part is the subject (자전거가), or what follows the whole (미국 매출 중 자전거).
    scope = [p for p, t in enumerate(tokens) if t.kind in ("among", "whole") or "에서" in t.tail]
    subjects = [p for p, token in enumerate(tokens) if token.tail in ("이", "가")]
    subjects += [p - 1 for p in subjects if sentence.kind(p) in ("measure", "dimension")]
    subject = [p for p in values if p in subjects]
    inside = [p for p in values if scope and p > scope[-1]]
    beside = [p for p in values if p + 1 == asked[0]]
    only_times = len(request.groups) == len(request.times)
    marked = subject or inside or beside or (values if only_times and len(named) == 1 else [])
    if request.groups and not only_times:
        last_group = max(sentence.places("dimension"), default=-1)
        marked = [p for p in marked if p > last_group and request.form != "pie"]
    parts = list(dict.fromkeys(tokens[place].name for place in marked))
    # The part may also be a threshold or a time of the week: 1초 넘은 비율, 주말 비중.
    said = [t.kind for t in tokens[: asked[0]] if t.kind in ("value", "bound", "hours", "weekdays", "by")]
    last, fixed = said[-1:], [f for f in request.filters if not f.negated]
    if last in (["hours"], ["weekdays"]) and request.cycles:
        parts = [request.cycles[-1].grain]
    elif last == ["bound"] and request.bounds[-1].on != "totals":
        parts = [request.bounds[-1].name]
    if len(parts) == 1:
        request.part, request.share = parts[0], False
    elif request.groups and not parts:
        request.part, request.share = None, True
    elif not request.groups and not named and len(fixed) == 1:
        request.part = fixed[0].dimension
    else:
        raise UnclearError("share_of_what")
    if request.several:
        request.group_by_period()
