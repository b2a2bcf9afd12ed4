"""The figures that need no tool: the user's own, today's date, and those of earlier checked answers."""

from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from checks.derivation import Operand, operand
from checks.figures import Figure, find_figures, supports
from checks.sentences import Article, split
from core.reasoning import Turn

_LARGEST_IN_MAN = 200_000
_DAYS = {"그저께": -2, "그제": -2, "어제": -1, "내일": 1, "모레": 2, "yesterday": -1, "tomorrow": 1}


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
        facts = (str(value) for value in turn.case.values() if isinstance(value, int | float | str))
        text = "\n".join([self.said, *map(str, (turn.today, *days)), *facts])
        found = [operand(text, figure, turn.today) for figure in find_figures(text, bare=True)]
        # People leave out 만 원: 1000에 50.
        plain = [(one, one.figure.value) for one in found if one.figure.kind == "number"]
        return found + [
            one._replace(figure=Figure("won", value * 10_000, 0, 0))
            for one, value in plain
            if isinstance(value, Decimal) and value < _LARGEST_IN_MAN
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

    def is_rise(self, figure: Figure) -> bool:
        """Whether an amount is the step between two that the user gave one after the other."""
        amounts = [one.number for one in self.own if one.figure.kind == "won"]
        return figure.kind == "won" and any(abs(b - a) == figure.value for a, b in pairwise(amounts))
