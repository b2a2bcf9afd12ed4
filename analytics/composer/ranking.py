"""Reads how to order the groups, and how many to keep."""

from analytics.composer.grouping import group_at, offered_dimensions
from analytics.composer.periods import GROWTH
from analytics.composer.senses import RANKING
from analytics.composer.sentence import Sentence
from analytics.request import TIME, UnclearError


def _direction(sentence: Sentence) -> str | None:
    low = sentence.has("low", "bottom", "least")
    high = sentence.has("high", "top") and not (
        low and not sentence.has("and") and not sentence.has("bottom")
    )
    if sentence.has("good", "bad"):
        if not sentence.measure.better:
            raise UnclearError(f"‘{sentence.measure.name}’ 값이 높은 쪽과 낮은 쪽 중 어느 것을 볼까요?")
        return "high" if sentence.has("good") == (sentence.measure.better == "higher") else "low"
    explicit_high = any(sentence.tokens[p].text for p in sentence.places("high")) or sentence.has("top")
    peaks = sentence.has("least") and sentence.has("most") and sentence.has("and")
    if (low and high and explicit_high) or peaks:
        raise UnclearError("높은 쪽과 낮은 쪽은 한 번에 하나씩 조회할 수 있습니다. 어느 쪽부터 볼까요?")
    return "low" if low else "high" if high else None


def read_ranking(sentence: Sentence) -> None:
    request = sentence.request
    request.total = (request.total or sentence.has("sum")) and bool(request.groups)
    if sentence.has("unlimited"):
        request.limit = None
    if not sentence.has(*RANKING, "basis"):
        return
    counts = sentence.places("top", "bottom", "count", "nth")
    numbers = {sentence.tokens[place].number for place in counts}
    if len(numbers) > 1 or 0 in numbers:
        raise UnclearError("몇 개를 보여 드릴까요? 개수를 하나만 알려 주세요.")
    in_order = any(
        sentence.tokens[p].text.startswith("순") and sentence.kind(p - 1) != "grain"
        for p in sentence.places("basis")
    )
    if not sentence.has(*RANKING) and not in_order:
        return
    direction = _direction(sentence)
    if request.order_by != "figure" and sentence.has("down", "fell", "fall_rate"):
        direction = "high" if direction == "low" else "low"
    elif (
        sentence.has("top")
        and request.order
        and not sentence.has("high", "low")
        and sentence.tokens[counts[0]].text[0] in "위앞"
    ):
        direction = request.order  # "위에 3개" keeps the order on screen.
    keeps = request.order if not sentence.has("most") else None
    request.order = "low" if (direction or keeps) == "low" else "high"
    if numbers or (sentence.has("most", "least") and not in_order and not sentence.has("ranking")):
        request.limit = numbers.pop() if numbers else 1
        request.nth = sentence.has("nth") and request.limit > 1
    if not request.groups:
        _rank_without_groups(sentence)
        return
    if request.limit and len(request.periods) > 1 and not request.merged and request.order_by == "figure":
        _rank_periods_apart(sentence, counts or sentence.places("most", "least"))
    if request.limit and (counts or sentence.has("most", "least")):
        places = [p for p in sentence.places("dimension", "grain") if group_at(sentence, p) in request.groups]
        bare = [p for p in places if not sentence.is_explicit(p)]
        others = [group for group in request.groups if group not in request.times] or request.groups
        request.ranked = group_at(sentence, bare[-1]) if bare else others[-1]
        explicit = [p for p in places if sentence.is_explicit(p) and group_at(sentence, p) != request.ranked]
        first = min(counts or sentence.places("most", "least"))
        # "연도별 상위 3개 제품" ranks within each year; "상위 3개 제품의 연도별 매출" ranks once.
        request.within = len(request.groups) > 1 and bool(bare) and (not explicit or explicit[0] < first)
        if len(request.groups) > 1 and (
            len({group_at(sentence, p) for p in bare}) > 1 or (not bare and not sentence.last)
        ):
            raise UnclearError(
                f"순위를 어느 항목에 매길까요? ‘연도별 상위 3개 {others[-1].lstrip(TIME)}’처럼 알려 주세요."
            )


def _rank_periods_apart(sentence: Sentence, rank_words: list[int]) -> None:
    """A winner for each year, as 2012년과 2013년 1위 asks."""
    request, dates = sentence.request, sentence.places("date", "relative")
    if not dates or not rank_words:
        return
    units = {period.unit for period in request.periods}
    straddles = dates[0] < rank_words[0] < dates[-1]
    if not straddles and sentence.has("compare", "than", "gap", *GROWTH):
        return
    if straddles or len(units) > 1 or "" in units:
        raise UnclearError("순위는 한 기간을 기준으로 먼저 물어보신 뒤 이어서 비교해 주시겠어요?", "")
    request.groups = list(dict.fromkeys([TIME + units.pop(), *request.groups]))
    request.merged = True


def _rank_without_groups(sentence: Sentence) -> None:
    request = sentence.request
    if (
        request.detail
        or request.contrast
        or (len(request.periods) > 1 and not request.merged)
        or request.previous
    ):
        if not request.detail:
            request.limit = request.order = None
        elif sentence.has("high", "low", "most", "least", "top", "bottom") and not sentence.measure.column:
            raise UnclearError("어떤 값의 순서로 보여 드릴까요?")
        elif not sentence.has("high", "low", "most", "least", "top", "bottom"):
            request.order = None
    elif sentence.measure.column and request.limit:
        request.detail = True
    elif (
        request.limit
        and sentence.measure.default
        and not sentence.has("most", "least", "top", "bottom", "nth")
    ):
        request.detail, request.order = True, None
    else:
        known = ", ".join(offered_dimensions(sentence)[:6])
        raise UnclearError(f"무엇의 순위를 볼까요? {known}, 월 중에서 골라 주세요.")
