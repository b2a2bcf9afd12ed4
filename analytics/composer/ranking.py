"""Reads how to order the groups, and how many to keep."""

from analytics.composer.grouping import group_at
from analytics.composer.periods import GROWTH
from analytics.composer.senses import RANKING
from analytics.composer.sentence import Sentence
from analytics.request import TIME, UnclearError


def _direction(sentence: Sentence) -> str | None:
    low = sentence.has("low", "bottom", "least")
    high = sentence.has("high", "top") and (not low or sentence.has("and", "bottom"))
    if sentence.has("good", "bad"):
        if not sentence.measure.better:
            raise UnclearError("which_is_good", sentence.measure.name)
        return "high" if sentence.has("good") == (sentence.measure.better == "higher") else "low"
    explicit_high = sentence.says(".", "high") or sentence.has("top")
    peaks = sentence.has("least") and sentence.has("most") and sentence.has("and")
    if (low and high and explicit_high) or peaks:
        raise UnclearError("both_ends")
    return "low" if low else "high" if high else None


def read_ranking(sentence: Sentence) -> None:
    request = sentence.request
    # In "금액 합계 피벗", the sums are the cells.
    asked = sentence.has("sum") and (request.form != "pivot" or not sentence.has("measure", "hint", "by"))
    request.total = (request.total or sentence.has("totals") or asked) and bool(request.groups)
    if sentence.has("unlimited"):
        request.limit = None
    if not sentence.has(*RANKING, "basis"):
        return
    counts = sentence.places("top", "bottom", "count", "nth")
    numbers = {sentence.tokens[place].number for place in counts}
    if len(numbers) > 1 or 0 in numbers:
        raise UnclearError("how_many")
    bases = [sentence.tokens[p].text for p in sentence.places("basis") if sentence.kind(p - 1) != "grain"]
    in_order = any(text.startswith("순") for text in bases)
    if not sentence.has(*RANKING) and not in_order:
        return
    direction = _direction(sentence)
    if request.order_by != "figure" and sentence.has("down", "fell", "fall_rate"):
        direction = "high" if direction == "low" else "low"
    elif request.order and sentence.says("^[위앞]", "top") and not sentence.has("high", "low"):
        direction = request.order  # "위에 3개" keeps the order on screen.
    keeps = request.order if not sentence.has("most") else None
    request.order = "low" if (direction or keeps) == "low" else "high"
    if numbers or (sentence.has("most", "least") and not in_order and not sentence.has("ranking")):
        request.limit = numbers.pop() if numbers else 1
        request.nth = sentence.has("nth") and request.limit > 1
    if not request.groups:
        _rank_without_groups(sentence)
        return
    if request.limit and request.several and request.order_by == "figure":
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
        if request.groups[1:] and (
            len({group_at(sentence, p) for p in bare}) > 1 or not (bare or sentence.last)
        ):
            raise UnclearError("rank_which", others[-1].lstrip(TIME))


def _rank_periods_apart(sentence: Sentence, rank_words: list[int]) -> None:
    """A winner for each year, as 2012년과 2013년 1위 asks."""
    request, dates = sentence.request, sentence.places("date", "relative")
    if not dates or not rank_words:
        return
    straddles = dates[0] < rank_words[0] < dates[-1]
    if not straddles and sentence.has("compare", "than", "gap", *GROWTH):
        return
    if straddles:
        raise UnclearError("rank_one_period")
    request.group_by_period()


def _rank_without_groups(sentence: Sentence) -> None:
    request, measure = sentence.request, sentence.measure
    directed = sentence.has("high", "low", "most", "least", "top", "bottom")
    if request.detail:
        if directed and not measure.column:
            raise UnclearError("order_by_what")
        request.order = request.order if directed else None
    elif request.contrast or request.several or request.previous or request.apart:
        request.limit = request.order = None
    elif measure.column and request.limit and (request.figures[0].how or not sentence.says("많")):
        request.detail, request.order = True, request.order if directed or not measure.default else None
    elif request.limit and measure.default and not sentence.has("most", "least", "top", "bottom", "nth"):
        request.detail, request.order = True, None
    else:
        raise UnclearError("rank_what", options=sentence.dimensions())
