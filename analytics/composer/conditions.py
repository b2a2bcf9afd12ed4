"""Reads which rows count: values, exclusions, thresholds and references to the last answer."""

import re
from datetime import datetime

from analytics.catalogue import Catalogue
from analytics.composer import periods
from analytics.composer.sentence import Sentence
from analytics.lexer import Token, words
from analytics.request import TIME, Bound, Figure, Filter, Request, Tested, UnclearError, Value
from analytics.sheets.cells import WON
from korean.money import parse_won

_SAME_UNIT = {"불": "달러", "프로": "%", "퍼센트": "%", "퍼": "%", "m2": "㎡", "번": "건", "회": "건"}
_SUMMARIES = ("sum", "avg", "max", "min", "cumulative")
_DENYING = ("exclude", "instead")
_SIZES = {"ms": ("시간", 1), "초": ("시간", 1000)} | {unit: ("돈", size) for unit, size in WON.items()}


def _threshold(found: dict[str, str], unit: str) -> tuple[str, float]:
    written, unit = re.sub(r"[,\s]", "", found["amount"]), unit.replace(" ", "")
    number = float(written) if re.fullmatch(r"\d+(\.\d+)?", written) else parse_won(f"{written}원")
    if number is None:
        raise UnclearError("bad_number")
    given = found.get("unit") or ("원" if unit in WON and re.search("[만억]", written) else unit)
    if unit and _SAME_UNIT.get(given, given) != _SAME_UNIT.get(unit, unit):
        if unit not in _SIZES or _SIZES.get(given, ("",))[0] != _SIZES[unit][0]:
            raise UnclearError("other_unit", unit)
        number = round(number * _SIZES[given][1] / _SIZES[unit][1], 6)
    return next(
        sign for sign, pattern in words()["operators"].items() if re.search(pattern, found["op"])
    ), number


def _by_unit(sentence: Sentence, token: Token) -> str:
    """The one measure that an unnamed threshold's unit can belong to, as 금액 in "1억 넘는 계약"."""
    given = token.found.get("unit") or ("원" if re.search("[만억]", token.text) else "")
    kind = _SIZES.get(given, (_SAME_UNIT.get(given, given),))[0]
    own = [m for m in sentence.measures if m.column or m.sql == "COUNT(*)"]
    fitting = [m for m in own if kind and _SIZES.get(m.unit, (m.unit,))[0] == kind]
    fitting = fitting or [m for m in own if kind == "돈" and m.column and m.default]
    if len(fitting) == 1:
        return fitting[0].name
    options = (f"{measure.name} {token.text}" for measure in fitting or sentence.measures)
    raise UnclearError("bound_of_what", token.text, options=options, at=token.at)


def read_bounds(sentence: Sentence) -> None:
    request, catalogue, tokens = sentence.request, sentence.catalogue, sentence.tokens
    subject = ""
    on: Tested = "rows"
    # "1억 넘는 고객사 몇 곳" tests each 고객사, and the answer counts them.
    kinds = {f"{dimension.name} 수": dimension.name for dimension in catalogue.dimensions}
    for token in tokens[min(sentence.places("bound"), default=len(tokens)) :]:
        if token.kind == "measure" and token.name in kinds:
            token.kind, token.name = "dimension", kinds[token.name]
    for place in sentence.places("bound"):
        before = place - 1 - (sentence.kind(place - 1) in _SUMMARIES)
        kind = sentence.kind(before)
        named = [p for p in (before, place + 1) if sentence.kind(p) in ("measure", "hint")]
        named = [p for p in named if p < place or tokens[p].kind == "measure"]
        if kind == "dimension" and catalogue.dimension(tokens[before].name).numeric:
            subject, on = sentence.use(before).name, "dimension"
        elif kind != "bound" and not named and request.figures and request.groups:
            subject, on = request.figures[0].measure, "totals"
        elif kind != "bound":
            subject = tokens[named[0]].name if named else _by_unit(sentence, tokens[place])
            measure, last = catalogue.measure(request.table, subject), max([place, *named[:1]])
            after = [p for p in range(last + 1, len(tokens)) if sentence.kind(p) not in ("bound", "hint")]
            bare = (
                after
                and sentence.kind(after[0]) in ("dimension", "grain")
                and not sentence.is_explicit(after[0])
            )
            of_rows = any(
                p > last for p in sentence.places("measure", "hint", "listing", "detail", "by", "sum")
            )
            grouped = not of_rows and (sentence.has("by") or request.groups)
            # A level such as CPU is tested reading by reading, unless its average or peak is named.
            summed = any(p < place for p in sentence.places(*_SUMMARIES))
            summed = summed or bool((bare or grouped) and (measure.additive or request.groups))
            on = "rows" if measure.column and (sentence.has("single") or not summed) else "totals"
            if on == "rows" and named:
                sentence.use(named[0])
        entry = catalogue.dimension(subject) if on == "dimension" else sentence.named(subject)
        operator, number = _threshold(sentence.tokens[place].found, entry.unit)
        request.bounds = [b for b in request.bounds if (b.name, b.operator[0]) != (subject, operator[0])]
        request.bounds.append(Bound(name=subject, operator=operator, number=number, on=on))


def _pin(sentence: Sentence, group: str, values: list[Value]) -> None:
    """Narrow the request to rows that the last answer showed."""
    request = sentence.request
    if not group.startswith(TIME):
        request.filters = [f for f in request.filters if f.dimension != group]
        request.filters.append(Filter(dimension=group, values=values))
    elif group in ("@year", "@month", "@day", "@week") and len(values) == 1:
        request.periods = [periods.containing(datetime.fromisoformat(f"{values[0]}-01-01"[:10]), group[1:])]
    else:
        raise UnclearError("which_period")


def _labels(sentence: Sentence, group: str, values: list[Value] | None) -> list[str]:
    own = None if group.startswith(TIME) else sentence.catalogue.dimension(group)
    return [str(own.label(value)) for value in values or own.values] if own else []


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
            elif not any(sentence.tokens[p].name == group for p in sentence.places("value")):
                raise UnclearError("which_one", token.text, options=_labels(sentence, group, None))
    ranked = request.ranked or ""
    said = " ".join(sentence.tokens[place].text for place in sentence.places("again"))
    there = bool(re.search(r"거기|그\s*중|그[게거건]", said))
    # After a single winner, 그거 is the winner; 그중 2013년만 ranks again.
    dated = sentence.has("date", "relative") and not ("중" in said or sentence.has("most", "least", "form"))
    about_it = dated or sentence.has("dimension", "grain", "trend", "compare", "previous")
    if not pointed and there and about_it and len(shown.get(ranked, ())) == 1 and not sentence.has("instead"):
        pointed.append((ranked, False))
    for group, several in pointed:
        if group not in shown:
            continue
        if len(shown[group]) > 1 and not several:
            raise UnclearError("which_shown", options=_labels(sentence, group, shown[group]))
        _pin(sentence, group, shown[group])
        if not several:
            request.groups.remove(group)
            request.form = None
        request.limit = request.order = request.ranked = request.moved = None
        request.share, request.order_by = False, "figure"
        request.bounds = [bound for bound in request.bounds if bound.on != "totals"]
    # "그중 가장 낮은 것" after a top five looks among those five.
    reranks = sentence.has("most", "least", "low", "bottom", "measure")
    if not pointed and there and reranks and len(shown.get(ranked, ())) > 1 and len(request.groups) == 1:
        _pin(sentence, ranked, shown[ranked])


def _is_negated(sentence: Sentence, place: int) -> bool:
    """Whether this value begins or continues a list that ends in 빼고 or 말고."""
    name, previous = sentence.tokens[place].name, "value"
    for after in range(place + 1, len(sentence.tokens)):
        token = sentence.tokens[after]
        if token.kind in _DENYING:
            return True
        listed = token.kind == "value" and (previous == "and" or token.name == name)
        ends = token.kind in ("dimension", "measure", "hint") and sentence.kind(after + 1) in _DENYING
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
        other = tokens[place + 2] if paired and not negated and tokens[place + 1].text != "," else token
        if other.name != token.name:
            raise UnclearError("unlike_values", token.text, token.name, other.text, other.name)
    adds = sentence.has("also", "compare", "than", "gap", "sum", "until")
    narrows = sentence.says("중", "again")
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
        # A value replaces the last question's of its own dimension, and of its hierarchy: 미국, then 유럽.
        for f in list(request.filters):
            kin = family and catalogue.dimension(f.dimension).family == family and not (negated or narrows)
            replaced = kin and not f.negated and (f.dimension, False) not in stated
            if (not (f.negated and negated)) if f.dimension == name else replaced:
                request.filters.remove(f)
        request.filters.append(Filter(dimension=name, values=values, negated=negated))
        request.contrast = None if request.contrast == name else request.contrast
    for place in sentence.places(*_DENYING):
        named = {"value", "date", "relative"} | ({"again"} if sentence.kind(place) == "instead" else set())
        if not {sentence.kind(place - 1), sentence.kind(place - 2)} & named:
            raise UnclearError("exclude_what")
        if "verb" in tokens[place].found and sentence.kind(place + 1) in ("dimension", "grain"):
            raise UnclearError("none_of")
    compares = sentence.has("share", "percent", "than", "date")
    if sentence.last and sentence.has("whole") and not stated and not compares:
        if request.limit or sentence.has("unlimited"):
            request.limit = None
        elif request.filters and request.periods:
            raise UnclearError("whole_of_what")
        else:
            request.filters, request.periods, request.cycles = [], [], []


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
            raise UnclearError("confined", name, catalogue.dimension(name).label(value))
    return found


def check(sentence: Sentence) -> None:
    request, catalogue = sentence.request, sentence.catalogue
    for place in (p for p in sentence.places("and") if sentence.tokens[p].text in ("또는", "혹은")):
        if sentence.kind(place - 1) != sentence.kind(place + 1) or sentence.kind(place - 1) == "bound":
            raise UnclearError("either")
    fixed = [f.dimension for f in request.filters] + list(implied(request, catalogue))
    for figure in request.figures:
        measure = catalogue.measure(request.table, figure.measure)
        listed = any(len(f.values) > 1 for f in request.filters)
        if listed and sentence.has("both") and measure.sql.startswith("COUNT(DISTINCT"):
            raise UnclearError("both_at_once")
        # An error rate among errors alone is always 100%.
        groups = [group for group in request.groups if group not in request.times]
        for name in fixed + groups if "/" in measure.sql else groups:
            if f"{catalogue.dimension(name).sql} =" in measure.sql:
                raise UnclearError("own_condition", measure.name, name)
    for bound in (bound for bound in request.bounds if bound.on == "totals"):
        if not request.groups:
            raise UnclearError("bound_of_which", bound.name, options=sentence.dimensions("별"))
        if bound.name not in [figure.measure for figure in request.figures]:
            request.figures.append(Figure(measure=bound.name))
