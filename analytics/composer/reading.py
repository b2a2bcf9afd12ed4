"""Reads settled tokens into a request. A follow-up changes a copy of the last one."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from analytics.catalogue import Catalogue
from analytics.composer import comparing, conditions, grouping, periods, ranking, senses
from analytics.composer.sentence import Sentence
from analytics.dialects import literal
from analytics.lexer import Token
from analytics.request import Figure, Last, Request, UnclearError


def read(
    tokens: Sequence[Token],
    catalogue: Catalogue,
    table: str,
    last: Last | None,
    now: datetime,
    span: periods.Span,
) -> Request:
    before = last.request if last else None
    request = before.model_copy(deep=True) if before else Request(table=table)
    if request.table != table:
        request = _moved(request, catalogue, table)
    sentence = Sentence(senses.settle(tokens, catalogue, table, before), catalogue, request, last, now, span)
    sentence.drop_replaced()
    conditions.read_bounds(sentence)
    _read_figures(sentence)
    conditions.read_references(sentence)
    conditions.read_filters(sentence)
    _check_single_question(sentence)
    comparing.read_periods(sentence)
    _read_form(sentence)
    grouping.read_groups(sentence)
    comparing.read_comparison(sentence)
    ranking.read_ranking(sentence)
    comparing.read_share(sentence)
    _keep_zeros(sentence)
    if request == before and sentence.has("sum") and not request.groups and not sentence.has("measure"):
        raise UnclearError("무엇을 합칠까요? 합칠 항목이나 기간의 이름을 함께 알려 주세요.", "")
    conditions.check(sentence)
    grouping.check(sentence)
    return request


def _moved(request: Request, catalogue: Catalogue, table: str) -> Request:
    """Carry a follow-up to another table, if all its conditions hold there too."""
    reachable = catalogue.paths(table)
    used = [g for g in request.groups if g not in request.times] + [f.dimension for f in request.filters]
    dated = request.periods or request.skipped or request.times
    if (
        request.bounds
        or (dated and not catalogue.tables[table].date)
        or any(catalogue.dimension(name).table not in reachable for name in used)
    ):
        raise UnclearError(
            "앞 질문의 조건을 이 항목에는 적용할 수 없습니다. 조건을 모두 넣어 새로 물어봐 주시겠어요?"
        )
    return request.model_copy(update={"table": table, "figures": []})


def _wanted(sentence: Sentence) -> list[int]:
    """The places of the measures to show. A hint counts only where no measure says the same."""
    named, hints = sentence.places("measure"), sentence.places("hint")
    weakest = next(m.name for m in sentence.catalogue.measures if m.table == sentence.request.table)
    telling = [place for place in hints if sentence.tokens[place].name != weakest]
    if not named:
        if len({sentence.tokens[place].name for place in telling}) > 1 and not sentence.has("and"):
            listed = ", ".join(dict.fromkeys(sentence.tokens[place].name for place in telling))
            raise UnclearError(f"{listed} 중 어느 값을 볼까요?")
        return telling or ([] if sentence.request.figures and not sentence.leans(hints) else hints[:1])
    if any(sentence.kind(place + 1) == "basis" for place in named):
        return named
    both = (
        sentence.has("and", "also")
        or sentence.tokens[named[0]].tail == "도"
        or sentence.tokens[named[0] - 1].tail == "의"
    )
    # "몇 건 중 오류는 몇 건?" asks for two counts.
    named += [p for p in hints if p < named[0] and sentence.tokens[p].text.startswith("몇")]
    # "많이 팔린 제품과 그 매출" wants both; "매출이 많이 나간 제품" wants one.
    return sorted(
        named
        + [
            p
            for p in telling
            if (both and p < named[0] and sentence.leans([p]))
            or sentence.kind(p - 1) == "and"
            or sentence.kind(p + 1) == "and"
        ]
    )


def _read_figures(sentence: Sentence) -> None:
    request, tokens = sentence.request, sentence.tokens
    places = _wanted(sentence)
    for place in places:
        if sentence.kind(place + 1) == "exclude" and sentence.kind(place - 1) not in (
            "value",
            "date",
            "dimension",
        ):
            raise UnclearError(
                f"‘{tokens[place].text}’ 값을 빼는 계산은 카탈로그에 없습니다. 어떤 값을 볼까요?"
            )
    if len(places) > 1 and any(
        sentence.kind(p + 1) == "than" and sentence.kind(p - 1) not in ("value", "date") for p in places
    ):
        raise UnclearError(
            "두 값의 비율은 카탈로그에 없습니다. 두 값을 나란히 보시려면 ‘A와 B’처럼 물어봐 주세요."
        )
    if len(places) > 1 and any(
        sentence.kind(p + 1) in ("also", "sum") and sentence.kind(p - 1) != "and" and p < places[-1]
        for p in places
    ):
        raise UnclearError(
            "두 값을 더한 값은 카탈로그에 없습니다. 각각 보시려면 ‘A와 B’처럼 물어봐 주세요.", ""
        )
    places.sort(key=lambda place: not _ranks(sentence, place))
    figures = {place: Figure(measure=tokens[place].name) for place in places}
    if not figures:
        kept = request.figures or [Figure(measure=name) for name in _default(sentence)]
        figures = {-1 - i: figure for i, figure in enumerate(kept)}
    if not figures:
        known = ", ".join([m.name for m in sentence.catalogue.measures if m.table == request.table][:8])
        raise UnclearError(f"어떤 값을 볼까요? {known} 중에서 골라 주세요.")
    wanted = _aggregated(sentence, figures)
    adds = sentence.has("also") or any(tokens[place].tail.endswith("도") for place in places)
    wanted = request.figures + wanted if adds and places else wanted
    request.figures = [figure for i, figure in enumerate(wanted) if figure not in wanted[:i]]


def _default(sentence: Sentence) -> list[str]:
    """The measure to show when none is named, if the question says enough to want one."""
    own = [measure for measure in sentence.catalogue.measures if measure.table == sentence.request.table]
    if not sentence.has(
        "by",
        "value",
        "form",
        "bound",
        "share",
        "trend",
        "spread",
        "detail",
        "listing",
        "latest",
        *senses.RANKING,
    ):
        return []
    shaped = sentence.has("by", "share", "top", "trend", "form") and not sentence.has("spread", "high", "low")
    return [m.name for m in own if m.default or (shaped and m is own[0] and m.additive)][:1]


def _ranks(sentence: Sentence, place: int) -> bool:
    """The figure that an order goes by comes first."""
    return sentence.kind(place + 1) in senses.RANKING | {"basis"} or sentence.leans([place])


def _aggregated(sentence: Sentence, figures: dict[int, Figure]) -> list[Figure]:
    """Apply 평균, 최대, 월평균 and the like, each to the measure nearest to it."""
    changed: dict[int, list[Figure]] = {}
    for place in sentence.places("avg", "max", "min", "sum", "per", "each"):
        token = sentence.tokens[place]
        nearest = min(figures, key=lambda other: (abs(other - place) if other >= 0 else 999, other < place))
        figure = figures[nearest]
        measure = sentence.catalogue.measure(sentence.request.table, figure.measure)
        if token.kind in ("per", "each"):
            if not measure.additive and "COUNT(" not in measure.sql[:6]:
                if measure.column:
                    continue
                raise UnclearError(f"‘{measure.name}’ 값은 다시 평균 낼 수 없습니다. 그대로 조회할까요?")
            if token.kind == "each" and sentence.kind(place - 1) != "dimension":
                raise UnclearError("무엇을 기준으로 평균을 낼까요?")
            per = f"@{token.name}" if token.kind == "per" else sentence.use(place - 1).name
            changed.setdefault(nearest, []).append(Figure(measure=measure.name, per=per))
        elif token.kind in ("max", "min") and (not measure.column or sentence.has_bare_group()):
            # "최고치를 찍은 서버" ranks by the peak, "최고 서버" by the usual figure.
            if measure.column and token.text.endswith(("값", "치", "피크")):
                changed[nearest] = [Figure.model_validate({"measure": measure.name, "how": token.kind})]
            token.kind = "most" if token.kind == "max" else "least"
        elif token.kind == "avg" and sentence.has("per", "each"):
            continue
        elif measure.column and not (
            token.kind == "sum" and sentence.kind(place - 1) in ("value", "date") and not measure.additive
        ):
            changed.setdefault(nearest, []).append(
                Figure.model_validate({"measure": measure.name, "how": token.kind})
            )
        elif token.kind == "avg" and "/" not in measure.sql:
            raise UnclearError(
                f"‘{measure.name}’의 평균을 어떤 단위로 낼까요? 월평균, 일평균처럼 알려 주세요."
            )
    return [new for place, figure in figures.items() for new in changed.get(place, [figure])]


def _check_single_question(sentence: Sentence) -> None:
    """In "자전거 매출과 독일 매출" each figure has conditions of its own, which must not be merged."""
    tokens, request = sentence.tokens, sentence.request
    for first, second in pairwise(sentence.places("measure", "hint")):
        if sentence.kind(first + 1) not in ("and", "compare", "than"):
            continue
        halves = (tokens[:first], tokens[first + 1 : second])
        left, right = ({token.name for token in half if token.kind == "value"} for half in halves)
        wholes = [any(token.kind == "whole" for token in half) for half in halves]
        if wholes[0] != wholes[1] and len(own := right - left if wholes[0] else left - right) == 1:
            request.part = own.pop()
        elif right - left or all(any(token.kind == "by" for token in half) for half in halves):
            raise UnclearError("조건이 서로 다른 질문이 둘로 보입니다. 하나씩 물어봐 주시겠어요?", "")


def _keep_zeros(sentence: Sentence) -> None:
    """Count errors with their own measure if there is one: a filter would hide groups that have none."""
    request, catalogue = sentence.request, sentence.catalogue
    if (
        sentence.measure.sql != "COUNT(*)"
        or len(request.figures) > 1
        or request.detail
        or request.part
        or request.share
    ):
        return
    for condition in (f for f in request.filters if len(f.values) == 1 and not f.negated):
        test = f"{catalogue.dimension(condition.dimension).sql} = {literal(condition.values[0])}"
        for measure in catalogue.measures:
            if (
                measure.sql == f"COUNT(CASE WHEN {test} THEN 1 END)"
                and condition.dimension not in request.groups
            ):
                request.figures[0].measure = measure.name
                request.filters.remove(condition)
                return


def _read_form(sentence: Sentence) -> None:
    request = sentence.request
    forms = [sentence.tokens[place].name for place in sentence.places("form")]
    drawn = [form for form in dict.fromkeys(forms) if form in ("bar", "line", "pie")]
    if len(drawn) > 1:
        raise UnclearError("차트는 한 번에 하나만 그릴 수 있습니다. 어느 차트로 그릴까요?")
    if sentence.has("columns") and sentence.has("rows"):
        forms.append("pivot")
    # A chart comes with its table, so it answers a request for both.
    ranked = [form for form in (*drawn, "pivot", "chart", "table", "sentence") if form in forms]
    if ranked and not (ranked == ["chart"] and request.form in ("bar", "line", "pie")):
        request.form = ranked[0]
    for place in sentence.places("decimals", "integer"):
        request.decimals = min(sentence.tokens[place].number, 6) if sentence.kind(place) == "decimals" else 0
