"""Reads settled tokens into a request. A follow-up changes a copy of the last one."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from analytics.catalogue import Catalogue
from analytics.composer import comparing, conditions, cycles, grouping, ranking, senses
from analytics.composer.periods import Span
from analytics.composer.senses import RANKING
from analytics.composer.sentence import Sentence
from analytics.dialects import literal
from analytics.lexer import Token, cue
from analytics.request import Figure, Last, Request, UnclearError


def read(
    tokens: Sequence[Token], catalogue: Catalogue, table: str, last: Last | None, now: datetime, span: Span
) -> Request:
    before = last.request if last else None
    request = before.model_copy(deep=True) if before else Request(table=table)
    if request.table != table:
        request = _moved(request, catalogue, table)
    sentence = Sentence(senses.settle(tokens, catalogue, table, before), catalogue, request, last, now, span)
    sentence.drop_replaced()
    conditions.read_bounds(sentence)
    conditions.read_references(sentence)
    _read_figures(sentence)
    cycles.read(sentence)
    conditions.read_filters(sentence)
    _check_single_question(sentence)
    comparing.read_periods(sentence)
    _read_form(sentence)
    grouping.read_groups(sentence)
    comparing.read_comparison(sentence)
    ranking.read_ranking(sentence)
    comparing.read_share(sentence)
    _keep_zeros(sentence)
    adds = sentence.has("sum", "totals") and not sentence.has("measure")
    if adds and request == before and not request.groups:
        raise UnclearError("add_what")
    conditions.check(sentence)
    grouping.check(sentence)
    return request


def _moved(request: Request, catalogue: Catalogue, table: str) -> Request:
    """Carry a follow-up to another table, if all its conditions hold there too."""
    reachable = catalogue.paths(table)
    used = [g for g in request.groups if g not in request.times] + [f.dimension for f in request.filters]
    dated = request.periods or request.skipped or request.cycles or request.times
    stray = any(catalogue.dimension(name).table not in reachable for name in used)
    if request.bounds or stray or (dated and not catalogue.tables[table].date):
        raise UnclearError("other_table")
    return request.model_copy(update={"table": table, "figures": []})


def _wanted(sentence: Sentence) -> list[int]:
    """The places of the measures to show. A hint counts only where no measure says the same."""
    named, hints = sentence.places("measure"), sentence.places("hint")
    tokens, own = sentence.tokens, {measure.name: measure for measure in sentence.measures}
    telling = [place for place in hints if tokens[place].name != sentence.measures[0].name]
    # A count of rows that is asked for in so many words is never left out.
    counts = [p for p in hints if own[tokens[p].name].sql == "COUNT(*)" and cue("counting", tokens[p].text)]
    named += [p for p in counts if named and all(own[tokens[n].name].unit != "건" for n in named)]
    counted = any(own[figure.measure].unit == "건" for figure in sentence.request.figures)
    if counts and not named and not counted:
        return sorted({*counts, *(p for p in telling if p > counts[0] or sentence.has("and", "also"))})
    if not named:
        if len({sentence.tokens[place].name for place in telling}) > 1 and not sentence.has("and"):
            raise UnclearError("which_hint", options=(tokens[place].name for place in telling))
        return telling or ([] if sentence.request.figures and not sentence.leans(hints) else hints[:1])
    if any(sentence.kind(place + 1) == "basis" for place in named):
        return named
    # "많이 팔린 제품과 그 매출" wants both; "매출이 많이 나간 제품" wants one.
    both = sentence.has("and", "also") or tokens[named[0]].tail == "도" or tokens[named[0] - 1].tail == "의"
    leading = [p for p in telling if both and p < named[0] and sentence.leans([p])]
    joined = [p for p in telling if "and" in (sentence.kind(p - 1), sentence.kind(p + 1))]
    # "몇 건 중 오류는 몇 건?" asks for two counts.
    asked = [p for p in hints if p < named[0] and tokens[p].text.startswith("몇")]
    return sorted({*named, *leading, *joined, *asked})


def _read_figures(sentence: Sentence) -> None:
    request, tokens = sentence.request, sentence.tokens
    places = _wanted(sentence)
    for place in places:
        before, after = sentence.kind(place - 1), sentence.kind(place + 1)
        if after == "exclude" and before not in ("value", "date", "dimension"):
            raise UnclearError("no_difference", tokens[place].text)
        if after == "than" and len(places) > 1 and before not in ("value", "date"):
            raise UnclearError("no_ratio")
        if after in ("also", "sum") and before != "and" and place < places[-1]:
            raise UnclearError("no_sum")
    # The figure that an order goes by comes first.
    places.sort(key=lambda p: not (sentence.kind(p + 1) in RANKING | {"basis"} or sentence.leans([p])))
    figures = {place: Figure(measure=tokens[place].name) for place in places}
    figures = figures or {-1 - i: figure for i, figure in enumerate(request.figures or _default(sentence))}
    if not figures:
        raise UnclearError("which_measure", options=(measure.name for measure in sentence.measures))
    wanted = _aggregated(sentence, figures)
    if sentence.has("single") and not sentence.has("bound"):
        wanted[0].how = "max" if sentence.catalogue.measure(request.table, wanted[0].measure).column else ""
    adds = sentence.has("also") or any(tokens[place].tail.endswith("도") for place in places)
    wanted = request.figures + wanted if adds and places else wanted
    request.figures = [figure for i, figure in enumerate(wanted) if figure not in wanted[:i]]


def _default(sentence: Sentence) -> list[Figure]:
    """What to show when no measure is named, if the question says enough to want something."""
    own, said = sentence.measures, " ".join(token.text for token in sentence.tokens)
    counts = [Figure(measure=m.name) for m in own if m.sql == "COUNT(*)"][:1]
    for bound in (bound for bound in sentence.request.bounds if bound.on == "rows"):
        adds = sentence.catalogue.measure(sentence.request.table, bound.name).additive
        peak = "" if adds or sentence.has("avg") else "max" if bound.operator[0] == ">" else "min"
        value = [Figure(measure=bound.name, how=peak)] * (adds or not sentence.has("share", "percent"))
        return value + counts if sentence.has("sum", "avg", "max", "min") else counts + value
    amounts = [Figure(measure=m.name) for m in own if m.default and m.column]
    if sentence.has("sum", "avg", "max", "min") and (amounts or any(m.column and m.additive for m in own)):
        return amounts
    shaped = sentence.has("by", "share", "top", "trend", "form", "per") or (
        amounts and sentence.has("date", "relative")
    )
    if not shaped and not sentence.has("value", "bound", "spread", "detail", "listing", "latest", *RANKING):
        return []
    usual = [Figure(measure=m.name) for m in own if m.default and not m.column][:1]
    if not usual and not amounts and shaped and own[0].additive and not sentence.has("spread", "high", "low"):
        return [Figure(measure=own[0].name)]
    # A ledger shows its amount and its count, and the wording decides which leads.
    return usual + amounts if cue("frequency", said) and not cue("spending", said) else amounts + usual


def _aggregated(sentence: Sentence, figures: dict[int, Figure]) -> list[Figure]:
    """Apply 평균, 최대, 월평균 and the like, each to the measure nearest to it."""
    changed: dict[int, list[Figure]] = {}
    for place in sentence.places("avg", "max", "min", "sum", "per", "each"):
        token = sentence.tokens[place]
        nearest = min(figures, key=lambda other: (abs(other - place) if other >= 0 else 999, other < place))
        measure = sentence.named(figures[nearest].measure)
        merges = (
            token.kind == "sum" and sentence.kind(place - 1) in ("value", "date") and not measure.additive
        )
        if token.kind in ("per", "each"):
            if not measure.additive and "COUNT(" not in measure.sql[:6]:
                if measure.column:
                    continue
                raise UnclearError("no_average", measure.name)
            if token.kind == "each" and sentence.kind(place - 1) != "dimension":
                raise UnclearError("average_over_what")
            per = f"@{token.name}" if token.kind == "per" else sentence.use(place - 1).name
            changed.setdefault(nearest, []).append(Figure(measure=measure.name, per=per))
        elif token.kind in ("max", "min") and (not measure.column or sentence.has_bare_group(measure)):
            # "최고치를 찍은 서버" ranks by the peak, "최고 서버" by the usual figure.
            if measure.column and not measure.additive and token.text.endswith(("값", "치", "피크")):
                changed[nearest] = [Figure(measure=measure.name, how=token.kind)]
            token.kind = "most" if token.kind == "max" else "least"
        elif token.kind == "avg" and sentence.has("per", "each"):
            continue
        elif measure.column and not merges:
            changed.setdefault(nearest, []).append(Figure(measure=measure.name, how=token.kind))
        elif token.kind == "avg" and "/" not in measure.sql:
            raise UnclearError("average_unit", measure.name)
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
            raise UnclearError("two_questions")


def _keep_zeros(sentence: Sentence) -> None:
    """Count errors with their own measure if there is one: a filter would hide groups that have none."""
    request, catalogue = sentence.request, sentence.catalogue
    count = sentence.measure
    plain = not (request.detail or request.part or request.share or request.figures[1:])
    own = {measure.sql: measure.name for measure in sentence.measures if plain and count.sql == "COUNT(*)"}
    for condition in (f for f in request.filters if len(f.values) == 1 and not f.negated):
        test = f"{catalogue.dimension(condition.dimension).sql} = {literal(condition.values[0])}"
        name = own.get(f"COUNT(CASE WHEN {test} THEN 1 END)")
        if name and condition.dimension not in request.groups:
            for bound in (bound for bound in request.bounds if bound.name == count.name):
                bound.name = name
            request.figures[0].measure = name
            request.filters.remove(condition)
            return


def _read_form(sentence: Sentence) -> None:
    request = sentence.request
    stacks = [token for token in sentence.of("form") if token.name == "stack"]
    forms = ["bar" if token in stacks else token.name for token in sentence.of("form")]
    drawn = [form for form in dict.fromkeys(forms) if form in ("bar", "line", "pie")]
    if len(drawn) > 1:
        raise UnclearError("one_chart")
    if sentence.has("columns") and sentence.has("rows"):
        forms.append("pivot")
    # A chart comes with its table, so it answers a request for both.
    ranked = [form for form in (*drawn, "pivot", "chart", "table", "sentence") if form in forms]
    if ranked and not (ranked == ["chart"] and request.form in ("bar", "line", "pie")):
        request.form = ranked[0]
        request.stack = "" if not stacks else "normalize" if "whole" in stacks[0].found else "zero"
    request.colour = next((token.name for token in sentence.of("colour")), request.colour)
    for token in sentence.of("decimals", "integer"):
        request.decimals = min(token.number, 6) if token.kind == "decimals" else 0
