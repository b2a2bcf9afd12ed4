"""Settles which table a question is about, and what each of its catalogue words means there."""

import re
from collections.abc import Sequence
from dataclasses import replace

from analytics.catalogue import Catalogue
from analytics.lexer import Sense, Token, squash, words
from analytics.request import Request, UnclearError

RANKING = {"most", "least", "top", "bottom", "count", "nth", "ranking", "high", "low", "good", "bad"}
_DATED = {"date", "relative", "grain", "per", "previous", "trend"}


def kind_at(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].kind if 0 <= place < len(tokens) else ""


def _usable(token: Token, table: str, reachable: Sequence[str]) -> list[Sense]:
    return [
        sense
        for sense in token.senses
        if sense.kind == "database"
        or sense.table == table
        or (sense.kind in ("dimension", "value", "table") and sense.table in reachable)
    ]


def choose_table(tokens: Sequence[Token], catalogue: Catalogue, last: Request | None) -> str:
    terms = [token for token in tokens if token.senses]
    dated = any(token.kind in _DATED for token in tokens)
    measured = list(dict.fromkeys(measure.table for measure in catalogue.measures))
    fitting = [t for t in measured if all(_usable(term, t, list(catalogue.paths(t))) for term in terms)]
    if not fitting:
        named = ", ".join(f"‘{term.text}’" for term in terms)
        raise UnclearError(f"{named} 항목은 한 번에 함께 조회할 수 없습니다. 어느 쪽을 먼저 볼까요?")
    if dated and not (fitting := [table for table in fitting if catalogue.tables[table].date]):
        raise UnclearError(
            "이 항목에는 날짜가 없어 기간을 적용할 수 없습니다. 기간 없이 다시 물어봐 주시겠어요?"
        )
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
        raise UnclearError(f"어느 테이블에서 조회할까요? {', '.join(best[:8])} 중에서 골라 주세요.")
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
    if has_other or any(
        s.kind == "value" and s.name in siblings
        for t in others
        for s in t.senses
        if t.text != tokens[place].text
    ):
        return False
    grouped = any(t.kind == "by" for t in others)
    ranks = [i for i, t in enumerate(tokens) if t.kind in RANKING | {"max", "min", "bound", "rose", "fell"}]
    return bool(ranks) and (not grouped or min(ranks) < place or after in RANKING)


def _check_one(token: Token, senses: Sequence[Sense]) -> None:
    names = list(dict.fromkeys(sense.name for sense in senses))
    if len(names) > 1 and squash(names[0]) != squash(token.text):
        raise UnclearError(
            f"‘{token.text}’ 항목이 여럿입니다. {', '.join(names[:6])} 중 하나로 다시 물어봐 주시겠어요?", ""
        )


def _value(token: Token, senses: Sequence[Sense], near: Sequence[Token], catalogue: Catalogue) -> Token:
    names = list(dict.fromkeys(sense.name for sense in senses))
    beside = [s.name for other in near for s in other.senses if s.kind == "dimension" and s.name in names]
    families = {catalogue.dimension(name).family for name in names}
    if len(names) > 1 and not beside and (len(families) > 1 or families == {""}):
        raise UnclearError(
            f"‘{token.text}’ 값은 여러 항목에 있습니다. {', '.join(names[:6])} 중 어느 것인가요?"
        )
    name = names[0] if families != {""} and len(families) == 1 else (beside or names)[0]
    return replace(token, kind="value", name=name, values=[s.value for s in senses if s.name == name])


def settle(tokens: Sequence[Token], catalogue: Catalogue, table: str, last: Request | None) -> list[Token]:
    """Give each term one kind: measure, hint, dimension or value. Words for the table itself go."""
    reachable = list(catalogue.paths(table))
    order = [measure.name for measure in catalogue.measures]
    settled: list[Token] = []
    for place, token in enumerate(tokens):
        if not token.senses:
            settled.append(token)
            continue
        # A dimension of the table itself comes before one that needs joins.
        senses = sorted(
            _usable(token, table, reachable),
            key=lambda s: (
                s.kind == "dimension" and reachable.index(s.table),
                s.kind == "value" or squash(s.name) != squash(token.text),
            ),
        )
        of = {
            kind: [s for s in senses if s.kind == kind] for kind in ("measure", "hint", "dimension", "value")
        }
        after = kind_at(tokens, place + 1)
        keeps_ranking = (
            last
            and last.groups
            and after != "by"
            and kind_at(tokens, place - 1) != "refer"
            and "만" in token.tail
        )
        if of["dimension"] and (
            after == "by"
            or not (of["measure"] or of["value"])
            or (of["value"] and not keeps_ranking and _is_counted(tokens, place))
        ):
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
        elif after == "by":
            raise UnclearError(f"‘{token.text}’의 어떤 항목으로 나눌까요?")
    return settled
