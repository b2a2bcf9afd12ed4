"""Keeps the facts that a model read in a message, where code finds the same in the words that it quotes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from checks.derivation import operand
from checks.figures import find_figures
from checks.wording import is_korean
from core.case import UNKNOWN, Home, Move, Reading, Said
from core.reasoning import Turn
from housing.case.facts import Declared, declared
from korean import spoken_dates
from korean.dates import Span
from korean.mentions import find_mentions
from korean.quantities import normalise
from reasoners.model.schemas import SaidFact

_TEXTS = ("place", "address", "name", "phone")
_TEXT_CHARS = 80
_FORMS = {"money": "won", "date": "ISO date, or YYYY-MM", "area": "㎡"}
_FIGURES = {"money": "won", "percent": "percent", "months": "months"}


def keys(turn: Turn) -> str:
    """The keys by the form of their value, less those of a kind that the message has no value of."""
    mentions = find_mentions(normalise(turn.question), turn.today)
    is_foreign = not is_korean(turn.question)
    groups: dict[str, list[str]] = {"yes|no": [], "choice": []}
    for fact in declared().values():
        if fact.choices.keys() == {"yes", "no"}:
            groups["yes|no"].append(fact.key)
        elif fact.choices:
            groups["choice"].append(f"{fact.key}={'|'.join(fact.choices)}")
        elif is_foreign or fact.kind == "place" or any(map(fact.takes, mentions)):
            groups.setdefault(_FORMS.get(fact.kind, "text" if fact.kind in _TEXTS else fact.kind), []).append(
                fact.key
            )
    return "\n".join(f"{form}: {' '.join(names)}" for form, names in groups.items())


def read(turn: Turn, given: Sequence[SaidFact] | None, home: Home | None) -> Reading | None:
    """None leaves the embedded reading as it is. That also stands in for a fact that fails its check."""
    own = (turn.route and turn.route.reading) or Reading()
    if given is None or "erases" in own.moves:
        return None
    facts = [said for fact in given if (said := _checked(fact, turn))]
    replied = {turn.open.needs} if turn.open and {"answers", "does_not_know"} & set(own.moves) else set()
    doubted = ({fact.key for fact in given} | replied) - {said.key for said in facts}
    facts += [said for said in own.facts if said.key in doubted]
    moves: list[Move] = [move for move in own.moves if move != "corrects"]
    moves += ["corrects"] if any(said.mode in ("denied", "corrected") for said in facts) else []
    home = home or own.home
    another = own.another_home and home == own.home and "corrects" not in moves
    return own.model_copy(update={"facts": facts, "moves": moves, "home": home, "another_home": another})


def _checked(said: SaidFact, turn: Turn) -> Said | None:
    fact, quote = declared().get(said.key), _bare(said.quote)
    if fact is None or not quote or quote not in _bare(turn.question):
        return None
    value: Any = ("yes" if said.value else "no") if isinstance(said.value, bool) else said.value
    is_withdrawn = value is None and said.mode == "denied"
    if not is_withdrawn and value != UNKNOWN:
        value = _confirmed(fact, value, said.quote, turn.today)
        if value is None:
            return None
    return Said(key=said.key, value=value, words=said.quote, mode=said.mode, home=said.home)


def _confirmed(fact: Declared, value: Any, quote: str, today: date) -> Any:
    """The value in the case's own form, or None if the quotation does not hold it."""
    if fact.choices:
        return value if value in fact.choices else None
    held = list(_values(fact, quote, today))
    if fact.kind in _TEXTS:
        is_there = isinstance(value, str) and 0 < len(value) <= _TEXT_CHARS and _bare(value) in _bare(quote)
        return held[0] if len(held) == 1 and (is_there or value in held) else value if is_there else None
    if fact.kind == "date":
        with suppress(ValueError):
            Span.parse(str(value))
            return next((str(value) for day in held if day.startswith(str(value))), None)
        return None
    if fact.adds and len(held) > 1:
        held.append(sum(held))
    if not held and fact.kind in ("money", "count") and not any(letter.isdigit() for letter in quote):
        held.append(0)  # 없어요
    with suppress(ArithmeticError):
        return next((one for one in held if Decimal(str(one)) == Decimal(str(value))), None)
    return None


def _values(fact: Declared, quote: str, today: date) -> Iterator[Any]:
    """All that the words may mean for this fact. A date without its year may lie on either side of today."""
    text = normalise(quote)
    for mention in filter(fact.takes, find_mentions(text, today)):
        value = fact.value_of(mention, text[mention.start : mention.end], today)
        if isinstance(value, spoken_dates.Written):
            days = (spoken_dates.complete(value, today, tense=tense) for tense in ("past", "future", None))
            yield from filter(None, days)
        elif value is not None:
            yield value
    if quote.isascii():
        for figure in find_figures(quote):
            if fact.kind == figure.kind == "date":
                day = operand(quote, figure, today)
                yield from (one.isoformat()[: 10 if day.has_day else 7] for one in day.days)
            elif _FIGURES.get(fact.kind) == figure.kind and isinstance(figure.value, Decimal):
                yield float(figure.value) if figure.kind == "percent" else int(figure.value)


def _bare(text: str) -> str:
    return "".join(text.split())
