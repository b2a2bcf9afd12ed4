"""Reads which rows count: values, exclusions, thresholds and references to the last answer."""

import re
from datetime import datetime

from analytics.catalogue import Catalogue
from analytics.composer import periods
from analytics.composer.sentence import Sentence
from analytics.request import TIME, Bound, Figure, Filter, Request, UnclearError, Value

_SCALES = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8}
_SAME_UNIT = {"불": "달러", "프로": "%", "퍼센트": "%", "m2": "㎡"}
_CONVERSIONS = {("초", "ms"): 1000.0, ("원", "만원"): 1e-4, ("원", "천원"): 1e-3, ("원", "백만원"): 1e-6}


def _amount(text: str) -> float:
    total = group = 0.0
    for digits, scale in re.findall(r"([\d.]*)([십백천만억]?)", re.sub(r"[,\s]", "", text)):
        try:
            number = float(digits or 0)
        except ValueError:
            raise UnclearError("기준이 되는 숫자를 읽지 못했습니다. 다시 적어 주시겠어요?") from None
        if scale in ("만", "억"):
            total, group = total + ((group + number) or 1) * _SCALES[scale], 0
        else:
            group += (number or 1) * _SCALES[scale] if scale else number
    return total + group


def _threshold(found: dict[str, str], unit: str) -> tuple[str, float]:
    number, unit = _amount(found["amount"]), unit.replace(" ", "")
    given = _SAME_UNIT.get(found.get("unit", ""), found.get("unit", ""))
    if not given and unit.endswith("원") and re.search("[만억]", found["amount"]):
        given = "원"
    if given and unit and given != unit:
        if (given, unit) not in _CONVERSIONS:
            raise UnclearError(f"이 값의 단위는 ‘{unit}’입니다. 기준을 그 단위로 다시 알려 주시겠어요?")
        number = round(number * _CONVERSIONS[given, unit], 6)
    word = found["op"]
    return {"이상": ">=", "이하": "<="}.get(
        word, "<" if re.search("미만|작은|적은|낮은|안", word) else ">"
    ), number


def read_bounds(sentence: Sentence) -> None:
    request, catalogue = sentence.request, sentence.catalogue
    subject, on = "", ""
    for place in sentence.places("bound"):
        before = place - 1 - (sentence.kind(place - 1) in ("sum", "avg", "cumulative"))
        kind = sentence.kind(before)
        if kind == "dimension" and catalogue.dimension(sentence.tokens[before].name).numeric:
            subject, on = sentence.use(before).name, "dimension"
        elif kind in ("measure", "hint") or (
            kind != "bound" and sentence.kind(place + 1) in ("measure", "hint")
        ):
            before = before if kind in ("measure", "hint") else place + 1
            subject = sentence.tokens[before].name
            others = [p for p in sentence.places("measure", "hint") if p > max(place, before)]
            after = next((t.kind for t in sentence.tokens[max(place, before) + 1 :] if t.kind != "bound"), "")
            of_groups = after in ("dimension", "grain") or (
                not others and (sentence.has("by") or request.groups)
            )
            on = "rows" if catalogue.measure(request.table, subject).column and not of_groups else "totals"
            if on == "rows":
                sentence.use(before)
        elif kind != "bound":
            if not request.figures:
                raise UnclearError(f"‘{sentence.tokens[place].text}’ 조건은 어떤 값에 적용할까요?")
            subject, on = request.figures[0].measure, "totals"
        entry = (
            catalogue.dimension(subject) if on == "dimension" else catalogue.measure(request.table, subject)
        )
        operator, number = _threshold(sentence.tokens[place].found, entry.unit)
        request.bounds = [b for b in request.bounds if (b.name, b.operator[0]) != (subject, operator[0])]
        request.bounds.append(
            Bound.model_validate({"name": subject, "operator": operator, "number": number, "on": on})
        )


def _pin(sentence: Sentence, group: str, values: list[Value]) -> None:
    """Narrow the request to rows that the last answer showed."""
    request = sentence.request
    if not group.startswith(TIME):
        request.filters = [f for f in request.filters if f.dimension != group]
        request.filters.append(Filter(dimension=group, values=values))
    elif group in ("@year", "@month", "@day", "@week") and len(values) == 1:
        request.periods = [periods.containing(datetime.fromisoformat(f"{values[0]}-01-01"[:10]), group[1:])]
    else:
        raise UnclearError("어느 기간을 말씀하시는지 직접 알려 주시겠어요?")


def read_references(sentence: Sentence) -> None:
    """Read 그 인터페이스 and 거기 as the one that the last answer singled out."""
    request, shown = sentence.request, sentence.last.shown if sentence.last else {}
    pointed = []
    for place in sentence.places("refer"):
        if sentence.kind(place + 1) in ("dimension", "grain") and not sentence.is_explicit(place + 1):
            token = sentence.tokens[place + 1]
            group = TIME + token.name if token.kind == "grain" else token.name
            if group in shown or request.filter_on(group) or (token.kind == "grain" and request.periods):
                pointed.append((group, "들" in sentence.use(place + 1).tail))
            elif sentence.tokens[place].text in ("그", "해당") and not sentence.has("value"):
                raise UnclearError(f"‘{sentence.tokens[place].text} {token.text}’의 이름을 알려 주시겠어요?")
    ranked = request.ranked or ""
    said = " ".join(sentence.tokens[place].text for place in sentence.places("again"))
    there = bool(re.search(r"거기|그\s*중|그[게거건]", said))
    # After a single winner, 그거 is the winner; 그중 2013년만 ranks again.
    dated = (
        sentence.has("date", "relative") and "중" not in said and not sentence.has("most", "least", "form")
    )
    about_it = dated or sentence.has("dimension", "grain", "trend", "compare", "previous")
    if not pointed and there and about_it and len(shown.get(ranked, ())) == 1 and not sentence.has("instead"):
        pointed.append((ranked, False))
    for group, several in pointed:
        if group not in shown:
            continue
        if len(shown[group]) > 1 and not several:
            raise UnclearError("앞의 결과에는 여러 항목이 있습니다. 어느 것인지 이름을 알려 주시겠어요?")
        _pin(sentence, group, shown[group])
        if not several:
            request.groups.remove(group)
            request.form = None
        request.limit = request.order = request.ranked = request.moved = None
        request.share, request.order_by = False, "figure"
        request.bounds = [bound for bound in request.bounds if bound.on != "totals"]
    # "그중 가장 낮은 것" after a top five looks among those five.
    reranks = sentence.has("most", "least", "low", "bottom", "measure")
    if (
        not pointed
        and there
        and reranks
        and ranked in shown
        and len(shown[ranked]) > 1
        and len(request.groups) == 1
    ):
        _pin(sentence, ranked, shown[ranked])


def _is_negated(sentence: Sentence, place: int) -> bool:
    """Whether this value begins or continues a list that ends in 빼고 or 말고."""
    name, previous = sentence.tokens[place].name, "value"
    for after in range(place + 1, len(sentence.tokens)):
        token = sentence.tokens[after]
        if token.kind in ("exclude", "instead"):
            return True
        listed = token.kind == "value" and (previous == "and" or token.name == name)
        ends = token.kind in ("dimension", "measure", "hint") and sentence.kind(after + 1) in (
            "exclude",
            "instead",
        )
        if not (listed or ends or token.kind == "and"):
            break
        previous = token.kind
    return False


def read_filters(sentence: Sentence) -> None:
    request, catalogue, tokens = sentence.request, sentence.catalogue, sentence.tokens
    stated: dict[tuple[str, bool], list[Value]] = {}
    for place in sentence.places("value"):
        token, negated = tokens[place], _is_negated(sentence, place)
        values = stated.setdefault((token.name, negated), [])
        values += [value for value in token.values if value not in values]
        paired = (
            sentence.kind(place + 1) in ("and", "compare", "than") and sentence.kind(place + 2) == "value"
        )
        if paired and not negated and tokens[place + 2].name != token.name and tokens[place + 1].text != ",":
            raise UnclearError(
                f"‘{token.text}’({token.name}), ‘{tokens[place + 2].text}’({tokens[place + 2].name})처럼 "
                "분류가 다른 값은 나란히 놓을 수 없습니다. 하나씩 물어봐 주시겠어요?"
            )
    adds = sentence.has("also", "compare", "than", "gap", "sum", "until")
    narrows = any("중" in tokens[place].text for place in sentence.places("again"))
    for (name, negated), values in stated.items():
        family = catalogue.dimension(name).family
        old = request.filter_on(name)
        if negated and (name, False) in stated:
            continue
        if old and negated and (left := [value for value in old.values if value not in values]):
            old.values = left
            continue
        if old and adds and not negated:
            values = list(dict.fromkeys(old.values + values))
        request.filters = [
            f
            for f in request.filters
            if ((f.dimension, f.negated) in stated and f.dimension != name)
            or (f.negated and (negated or f.dimension != name))
            or (
                f.dimension != name
                and (negated or narrows or not family or catalogue.dimension(f.dimension).family != family)
            )
        ]
        request.filters.append(Filter(dimension=name, values=values, negated=negated))
        request.contrast = None if request.contrast == name else request.contrast
    for place in sentence.places("exclude", "instead"):
        if not {sentence.kind(place - 1), sentence.kind(place - 2)} & {"value", "date", "relative", "again"}:
            raise UnclearError("무엇을 빼야 할지 찾지 못했습니다. 뺄 항목의 이름을 알려 주시겠어요?")
        if sentence.kind(place - 1) == "again" and sentence.kind(place) == "exclude":
            raise UnclearError("뺄 항목의 이름을 알려 주시겠어요?")
    if (
        sentence.last
        and sentence.has("whole")
        and not stated
        and not sentence.has("share", "percent", "than", "date")
    ):
        if request.limit or sentence.has("unlimited"):
            request.limit = None
        elif request.filters and request.periods:
            raise UnclearError(
                "‘전체’가 기간과 조건 중 어느 쪽인지 분명하지 않습니다. 새로 물어봐 주시겠어요?"
            )
        else:
            request.filters, request.periods = [], []


def implied(request: Request, catalogue: Catalogue) -> dict[str, str]:
    """The values to which the measures and dimensions in use are confined."""
    names = [g for g in request.groups if not g.startswith(TIME)] + [f.dimension for f in request.filters]
    names += [b.name for b in request.bounds if b.on == "dimension"]
    names += [f.per for f in request.figures if f.per and not f.per.startswith(TIME)]
    dimensions = [catalogue.dimension(name) for name in names]
    pairs = [d.implies for d in dimensions] + [catalogue.tables[d.table].implies for d in dimensions]
    if len(request.figures) == 1:
        pairs.append(catalogue.measure(request.table, request.figures[0].measure).implies)
    reachable = catalogue.paths(request.table)
    found: dict[str, str] = {}
    for name, value in (pair for entry in pairs for pair in entry.items()):
        if catalogue.dimension(name).table not in reachable:
            continue
        ruled_out = any(f.dimension == name and (value in f.values) == f.negated for f in request.filters)
        if found.setdefault(name, value) != value or ruled_out:
            label = catalogue.dimension(name).label(value)
            raise UnclearError(
                f"일부 항목은 {name} ‘{label}’에만 있어 함께 조회할 수 없습니다. 어느 쪽을 볼까요?"
            )
    return found


def check(sentence: Sentence) -> None:
    request, catalogue = sentence.request, sentence.catalogue
    fixed = [f.dimension for f in request.filters] + list(implied(request, catalogue))
    for figure in request.figures:
        measure = catalogue.measure(request.table, figure.measure)
        listed = any(len(f.values) > 1 for f in request.filters)
        if listed and sentence.has("both") and measure.sql.startswith("COUNT(DISTINCT"):
            raise UnclearError(
                "여러 조건에 동시에 해당하는 수는 셀 수 없습니다. 조건별로 물어봐 주시겠어요?", ""
            )
        # An error rate among errors alone is always 100%.
        if "/" in measure.sql or len(request.figures) > 1 or request.groups:
            for name in fixed + [g for g in request.groups if not g.startswith(TIME)]:
                if f"{catalogue.dimension(name).sql} =" in measure.sql and (
                    "/" in measure.sql or name in request.groups
                ):
                    raise UnclearError(
                        f"‘{measure.name}’에는 {name} 조건을 따로 걸 수 없습니다. 건수로 물어봐 주시겠어요?"
                    )
    for bound in (bound for bound in request.bounds if bound.on == "totals"):
        if not request.groups:
            raise UnclearError(
                f"‘{bound.name}’ 기준을 어떤 항목에 적용할까요? 그 항목의 목록을 물어봐 주세요."
            )
        if bound.name not in [figure.measure for figure in request.figures]:
            request.figures.append(Figure(measure=bound.name))
