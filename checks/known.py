"""The figures that need no tool: the user's own, today's date, and those of earlier checked answers."""

from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from checks.derivation import Operand, operand
from checks.expressions import Value
from checks.figures import Figure, find_figures, supports
from checks.sentences import Article, split
from core.reasoning import Turn

_DAYS = {"그저께": -2, "그제": -2, "어제": -1, "내일": 1, "모레": 2, "yesterday": -1, "tomorrow": 1}


def names(turn: Turn) -> dict[str, Value]:
    """What an expression may name: `today`, and the case's amounts and dates."""
    found = {"today": Value("date", turn.today)}
    for key, value in turn.case.items():
        if isinstance(value, int) and not isinstance(value, bool):
            found[key] = Value("won", Decimal(value))
        elif isinstance(value, str):
            with suppress(ValueError):
                found[key] = Value("date", date.fromisoformat(value))
    return found


class Known:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self.said = "\n".join(
            [*(past.question for past in turn.history), turn.question, *(f.value for f in turn.memory)]
        )

    @cached_property
    def own(self) -> list[Operand]:
        turn = self._turn
        days = [turn.today + timedelta(shift) for word, shift in _DAYS.items() if word in turn.question]
        facts = (f"{value}원" if isinstance(value, int) else str(value) for value in turn.case.values())
        text = "\n".join([self.said, *map(str, (turn.today, *days)), *facts])
        found = [operand(text, figure, turn.today) for figure in find_figures(text, bare=True)]
        # People leave out 만 원: 1000에 50.
        plain = [(one, one.figure.value) for one in found if one.figure.kind == "number"]
        return found + [
            one._replace(figure=Figure("won", value * 10_000, 0, 0))
            for one, value in plain
            if isinstance(value, Decimal)
        ]

    @cached_property
    def earlier(self) -> list[Operand]:
        """An earlier answer may have repeated the user's figure only to refute it, so those are left out."""
        texts = (past.text.partition("\n\n## 출처")[0] for past in self._turn.history)
        return [
            operand(text, figure, self._turn.today, ruled=True)
            for text in texts
            for figure in find_figures(text)
            if not self.is_own(figure)
        ]

    @cached_property
    def earlier_articles(self) -> list[Article]:
        sources = (source for past in self._turn.history for source in past.answer.get("sources", []))
        return [(source["law"], source["article"]) for source in sources if source["kind"] == "statute"]

    @cached_property
    def asked_articles(self) -> list[Article]:
        return [article for sentence in split(self.said) for article in sentence.articles]

    def is_own(self, figure: Figure) -> bool:
        return any(one.says(figure) for one in self.own)

    def is_earlier(self, figure: Figure) -> bool:
        return any(one.says(figure) for one in self.earlier)

    def is_share(self, figure: Figure) -> bool:
        """Whether an amount is the user's rate of the user's amount, or that amount raised by it."""
        amounts, rates = ([o.number for o in self.own if o.figure.kind == k] for k in ("won", "percent"))
        shares = (a * (base + r) / 100 for a in amounts for r in rates for base in (0, 100))
        return any(supports(Figure("won", share, 0, 0), figure) for share in shares)
