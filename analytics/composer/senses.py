"""Settles which table a question is about, and what each of its catalogue words means there."""

import re
from collections.abc import Sequence
from dataclasses import replace

from analytics.catalogue import Catalogue
from analytics.lexer import Sense, Token, squash, words
from analytics.request import Request, UnclearError

RANKING = {"most", "least", "top", "bottom", "count", "nth", "ranking", "high", "low", "good", "bad"}
CHARTS = ("bar", "stack", "line", "pie", "chart")
_DATED = {"date", "relative", "grain", "per", "previous", "trend", "hours", "weekdays"}


def kind_at(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].kind if 0 <= place < len(tokens) else ""


def _usable(token: Token, table: str, reachable: Sequence[str]) -> list[Sense]:
    joined = [s for s in token.senses if s.kind in ("dimension", "value", "table") and s.table in reachable]
    return [s for s in token.senses if s.kind == "database" or s.table == table or s in joined]


def choose_table(tokens: Sequence[Token], catalogue: Catalogue, last: Request | None) -> str:
    terms = [token for token in tokens if token.kind == "term"]
    dated = any(token.kind in _DATED and not token.senses for token in tokens)
    measured = list(dict.fromkeys(measure.table for measure in catalogue.measures))
    fitting = [t for t in measured if all(_usable(term, t, list(catalogue.paths(t))) for term in terms)]
    if not fitting:
        named = ", ".join(f"‘{term.text}’" for term in terms)
        raise UnclearError("not_together", named)
    if dated and not (fitting := [table for table in fitting if catalogue.tables[table].date]):
        raise UnclearError("undated")
    if last and last.table in fitting:
        return last.table

    def closeness(table: str) -> tuple[int, ...]:
        def count(*kinds: str) -> int:
            return sum(any(s.table == table and s.kind in kinds for s in term.senses) for term in terms)

        named = sum(
            Sense("table", table, table) in token.senses and kind_at(tokens, place + 1) != "by"
            for place, token in enumerate(tokens)
        )
        return count("measure"), named, count("dimension", "value")

    best = [table for table in fitting if closeness(table) == max(map(closeness, fitting))]
    # Where one word names measures of several tables, the catalogue's order says which is meant.
    meant = [s for term in terms for s in term.senses if s.kind in ("measure", "hint") and s.table in best]
    if len(best) == 1 or len({sense.name for sense in meant}) > 1:
        return meant[0].table if meant else best[0]
    if not meant and (default := [m.table for m in catalogue.measures if m.default and m.table in best]):
        best = default
    if len(best) > 1 and sum(m.default for m in catalogue.measures) > 1:
        raise UnclearError("which_table", options=best)
    return best[0]


def _is_counted(tokens: Sequence[Token], place: int) -> bool:
    """Whether a word that is both a value and a dimension, as 리셀러 is, stands for the dimension."""
    after = kind_at(tokens, place + 1)
    if after in ("by", "each", "listing", "split") or kind_at(tokens, place - 1) == "refer":
        return True
    others = [t for i, t in enumerate(tokens) if i != place]
    has_other = any(
        (t.kind == "grain" or any(s.kind == "dimension" for s in t.senses)) and kind_at(others, i + 1) != "by"
        for i, t in enumerate(others)
        if t.text != tokens[place].text
    )
    siblings = {s.name for s in tokens[place].senses if s.kind == "value"}
    values = {s.name for t in others if t.text != tokens[place].text for s in t.senses if s.kind == "value"}
    if has_other or values & siblings:
        return False
    grouped = any(t.kind == "by" for t in others)
    ranks = [i for i, t in enumerate(tokens) if t.kind in RANKING | {"max", "min", "bound", "rose", "fell"}]
    return bool(ranks) and (not grouped or min(ranks) < place or after in RANKING)


def _check_one(token: Token, senses: Sequence[Sense]) -> None:
    names = list(dict.fromkeys(sense.name for sense in senses))
    if len(names) > 1 and squash(names[0]) != squash(token.text):
        raise UnclearError("which_entry", token.text, options=names, at=token.at)


def _value(token: Token, senses: Sequence[Sense], near: Sequence[Token], catalogue: Catalogue) -> Token:
    names = list(dict.fromkeys(sense.name for sense in senses))
    beside = [s.name for other in near for s in other.senses if s.kind == "dimension" and s.name in names]
    families = {catalogue.dimension(name).family for name in names}
    if len(names) > 1 and not beside and (len(families) > 1 or families == {""}):
        options = (f"{name} {token.text}" for name in names)
        raise UnclearError("which_dimension", token.text, options=options, at=token.at)
    name = names[0] if families != {""} and len(families) == 1 else (beside or names)[0]
    return replace(token, kind="value", name=name, values=[s.value for s in senses if s.name == name])


def _paints(tokens: Sequence[Token], place: int, last: Request | None) -> bool:
    """Whether a colour is the chart's, as in 빨간색 막대 and 파란색으로 바꿔줘."""
    token = tokens[place]
    listed = kind_at(tokens, place - 1) == "and" and kind_at(tokens, place - 2) == "colour"
    charts = [i for i, t in enumerate(tokens) if t.kind == "form" and t.name in CHARTS]
    named = place > 0 and {s.name for s in tokens[place - 1].senses} & {s.name for s in token.senses}
    if not (charts or (last and last.form in CHARTS)) or "만" in token.tail or listed:
        return False
    if "로" in token.tail:
        return not (last and not charts and any(last.filter_on(sense.name) for sense in token.senses))
    beside = (place + 1 in charts and not token.tail) or (place - 1 in charts and place + 1 == len(tokens))
    return beside and not named


def settle(tokens: Sequence[Token], catalogue: Catalogue, table: str, last: Request | None) -> list[Token]:
    """Give each term one kind: measure, hint, dimension or value. Words for the table itself go."""
    reachable = list(catalogue.paths(table))
    order = [measure.name for measure in catalogue.measures]
    settled: list[Token] = []
    for place, token in enumerate(tokens):
        usable = _usable(token, table, reachable)
        if token.kind == "colour" and not (paints := _paints(tokens, place, last)) and not usable:
            raise UnclearError("colour_of_what", token.text)
        if token.kind == "title":
            # After a person's name, 대리 is a courtesy. After a team's it would be a condition.
            if (
                kind_at(settled, len(settled) - 1) != "value"
                or "사람" not in catalogue.dimension(settled[-1].name).words
            ):
                raise UnclearError("whose_title", token.text)
            continue
        if token.kind == "now":
            # Only hourly readings have a present; 현재 진행 중인 계약 is about all rows.
            settled += [replace(token, kind="relative")] * (catalogue.tables[table].precision == "hour")
            continue
        if not usable or (token.kind == "colour" and paints):
            settled.append(replace(token))
            continue
        # A dimension of the table itself comes before one that needs joins.
        senses = sorted(
            usable,
            key=lambda s: (
                s.kind == "dimension" and reachable.index(s.table),
                s.kind == "value" or squash(s.name) != squash(token.text),
            ),
        )
        of = {
            kind: [s for s in senses if s.kind == kind] for kind in ("measure", "hint", "dimension", "value")
        }
        after = kind_at(tokens, place + 1)
        narrows = "만" in token.tail and after != "by" and kind_at(tokens, place - 1) != "refer"
        counted = of["value"] and not (narrows and last and last.groups) and _is_counted(tokens, place)
        if of["dimension"] and (after == "by" or not (of["measure"] or of["value"]) or counted):
            _check_one(token, [s for s in of["dimension"] if s.table == of["dimension"][0].table])
            settled.append(replace(token, kind="dimension", name=of["dimension"][0].name))
        elif of["measure"]:
            _check_one(token, of["measure"])
            settled.append(replace(token, kind="measure", name=of["measure"][0].name))
        elif of["value"]:
            settled.append(_value(token, of["value"], tokens[max(place - 1, 0) : place + 2], catalogue))
        elif of["hint"]:
            leanings = [
                kind for kind, pattern in words()["leaning"].items() if re.search(pattern, token.text)
            ]
            settled += [Token(kind, token.start, token.start, "") for kind in leanings[:1]]
            settled.append(
                replace(token, kind="hint", name=max((s.name for s in of["hint"]), key=order.index))
            )
        elif settled and settled[-1].kind == "bound" and not settled[-1].text.endswith("게"):
            settled.append(replace(token, kind="single"))  # 1억 넘는 계약 tests each row.
        elif after == "by":
            raise UnclearError("which_column", token.text)
    return settled
