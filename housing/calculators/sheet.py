"""The worksheet that a calculator fills in, and its conversion to a tool's result."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from typing import Any, NoReturn, Protocol, TypeVar

from core.case import Open
from core.errors import InputError
from core.evidence import Action, Calculation, Carry, Evidence, Json, ToolResult
from core.reasoning import Turn
from housing import calculators, rules
from housing.calculators.calendar_file import calendar_file
from housing.calculators.fields import Facts
from housing.calculators.phrasing import describe, fill, wording
from housing.case import in_hand
from housing.case.earlier import as_fact
from housing.case.facts import declared
from housing.rules.rows import Row
from ingest import laws
from korean.dates import Span, format_date
from korean.places import Region, find_region

A = TypeVar("A", bound=Facts)
R = TypeVar("R", bound=Row)
T = TypeVar("T")
SECTIONS = ("summary", "rule", "working", "timeline", "caution", "next")


class PublishedRate(Protocol):
    @property
    def percent(self) -> Decimal: ...


RateSource = Callable[[], PublishedRate | None]
"""Gives the Bank of Korea's base rate, or None when no service is set."""


class _MissingError(Exception):
    """Ends a calculation with a question."""


class Sheet:
    """A sentence is named by its key in the folder's `wording.toml`, whose table says where it goes."""

    def __init__(self, name: str, args: Facts, turn: Turn, published_rate: RateSource) -> None:
        self.published_rate = published_rate
        self.name, self.turn, self.today = name, turn, turn.today
        self.rules = rules.load(turn.settings.home)
        self.notices: list[str] = []
        self._words = wording(name)
        self._given = args.model_dump(exclude_none=True)
        self._values: Json = {**self._given, "today": turn.today, "rules": SimpleNamespace()}
        self._results: Json = {}
        self._lines: dict[str, list[str]] = defaultdict(list)
        self._events: list[tuple[date, str]] = []
        self._rows: list[Row] = []
        self._lapsed: list[Row] = []
        self._basis: list[tuple[str, str]] = []

    def rule(self, kind: type[R], day: date | None = None) -> R:
        """The row in force. The result cites it and carries its warning; templates see `rules.<table>`."""
        return self.rests_on(self.rules.on(kind, day or self.today))

    def rests_on(self, row: R) -> R:
        self._rows.append(row)
        self._basis += row.basis
        setattr(self._values["rules"], row.table, row)
        if row.lapses_whole and row.lapsed(self.today):
            self.uses_lapsed(row)
        return row

    def uses_lapsed(self, row: Row) -> None:
        """The result is then not called today's. If only one value lapsed, the calculator says which."""
        if row not in self._lapsed:
            self._lapsed.append(row)

    def found(self, **results: Any) -> None:
        self._results |= results
        self._values |= results

    def say(self, *keys: str, **values: Any) -> None:
        self._values |= values
        for key in keys:
            section = next(name for name in SECTIONS if key in self._words.get(name, ()))
            self._lines[section].append(self._sentence(section, key))

    def word(self, key: str) -> str:
        return self._sentence("words", key)

    def event(self, day: date, key: str) -> None:
        self._events.append((day, self._sentence("timeline", key)))

    def ask(self, field: str, key: str | None = None, **values: Any) -> NoReturn:
        self._values |= values
        if key is None and field not in self._words.get("ask", ()):
            raise _MissingError(field, declared()[field].ask)
        raise _MissingError(field, self._sentence("ask", key or field))

    def refuse(self, key: str) -> NoReturn:
        raise InputError(self._sentence("refuse", key))

    def need(self, field: str, value: T | None) -> T:
        """A fact for which zero is no answer either."""
        return value or self.ask(field)

    def known(self, field: str, value: T | None) -> T:
        """A fact for which zero and no are answers."""
        return self.ask(field) if value is None else value

    def day(self, field: str) -> date:
        """A date that must be known to the day."""
        span = Span.parse(self._given.get(field) or self.ask(field))
        if span.exact is None:
            label = describe({field: self._given[field]}, self._words.get("labels", {}))[0]
            raise _MissingError(field, fill(wording()["exact_day"], {"label": label}))
        return span.exact

    def day_if_known(self, field: str) -> date | None:
        return Span.parse(self._given[field]).exact if field in self._given else None

    def region(self) -> Region | None:
        return find_region(self._given.get("region", ""))

    def result(self, missing: tuple[str, str] | None) -> ToolResult:
        common, title = wording(), self._words["title"]
        inputs = _plain(self._given)
        facts = describe(self._given, self._words.get("labels", {}))
        lines = {"rule": self._lines["rule"]} if missing else dict(self._lines)
        lines["inputs"] = [common["understood"] + ", ".join(facts)] if facts else []
        if missing:
            lines["summary"] = [missing[1]]
        else:
            events = sorted(self._events, key=lambda event: event[0])
            lines["timeline"] = [f"{format_date(day, weekday=True)}: {text}" for day, text in events]
            lapsed = [fill(common["lapsed"], {"row": row}) for row in self._lapsed if row.lapses_whole]
            lines["summary"] = [*lines["summary"], *lapsed]
            if not self._lapsed:
                lines["working"] = [*lines.get("working", []), fill(common["as_of"], self._values)]
        warnings = self._warnings()
        # The governing article is the one that the statement of the rule names first.
        named = re.findall(r"제\d+조(?:의\d+)?", " ".join(lines.get("rule", ())))
        basis = sorted(dict.fromkeys(self._basis), key=lambda pair: [*named, pair[1]].index(pair[1]))
        evidence = Evidence(
            kind="calculation",
            title=title,
            text="\n".join(line for section in ("inputs", *SECTIONS) for line in lines.get(section, ())),
            effective=self.today.isoformat(),
            cites=[found for law, article in basis if (found := laws.cite(self.turn.settings, law, article))],
            warning=None if missing else " ".join(warnings) or None,
        )
        names = calculators.fact_names(self.name)
        waiting = Open(
            topic=f"calculator.{self.name}",
            needs=names.get(missing[0], missing[0]) if missing else None,
            home=in_hand.home(self.turn),
            supposed=in_hand.not_kept(self.turn, {names.get(k, k): as_fact(v) for k, v in inputs.items()}),
        )
        result = ToolResult(
            summary=lines["summary"][0].replace("**", ""),
            evidence=[evidence],
            missing=missing[1] if missing else None,
            notices=self.notices,
            data={"lines": lines},
            understood=[names.get(key, key) for key in inputs if names.get(key, key) in declared()],
            carry=Carry(pending=waiting.model_dump()),
        )
        if missing:
            return result
        sources = [row.source for row in self._rows if row.source]
        calculation = Calculation(
            name=self.name,
            title=title,
            inputs=inputs,
            results=_plain(self._results),
            working=[line.replace("**", "") for s in ("inputs", "working", "timeline") for line in lines[s]],
            basis=[*(" ".join(pair) for pair in basis), *dict.fromkeys(sources)],
            as_of=self.today.isoformat(),
            warnings=warnings,
        )
        result.calculations.append(calculation)
        if ahead := [event for event in events if event[0] >= self.today]:
            result.downloads.append(calendar_file(title, ahead, self.today))
            result.actions = [Action(date=day.isoformat(), text=text) for day, text in ahead]
        return result

    def _sentence(self, section: str, key: str) -> str:
        entry = self._words[section][key]
        if isinstance(entry, dict):
            self._basis += [(law, article) for law, article in entry["cites"]]
            entry = entry["text"]
        return fill(entry, self._values)

    def _warnings(self) -> list[str]:
        cautions = (row.caution(self.today, lapse=row in self._lapsed) for row in self._rows)
        warnings = [caution for caution in cautions if caution]
        if self._rows and self.rules.problems(*(type(row) for row in self._rows)):
            warnings.append(wording()["rejected_rule"])
        return list(dict.fromkeys(warnings))


@dataclass(frozen=True)
class Calculator:
    name: str
    args: type[Facts]
    work: Callable[[Any, Sheet], None]

    @property
    def description(self) -> str:
        return " ".join((self.work.__doc__ or "").split())

    def run(self, facts: Facts, turn: Turn, published_rate: RateSource) -> ToolResult:
        sheet = Sheet(self.name, facts, turn, published_rate)
        missing = None
        try:
            self.work(facts, sheet)
        except _MissingError as error:
            missing = error.args
        return sheet.result(missing)


def calculator(args: type[A]) -> Callable[[Callable[[A, Sheet], None]], Calculator]:
    """Make a calculator of a function `calc_x` that fills in a sheet."""
    return lambda work: Calculator(work.__name__.removeprefix("calc_"), args, work)


def _plain(values: Json) -> Json:
    def plain(value: Any) -> Any:
        if isinstance(value, Decimal):
            return float(value)
        return value.isoformat() if isinstance(value, date) else value

    return {key: plain(value) for key, value in values.items()}
