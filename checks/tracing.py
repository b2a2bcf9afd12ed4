"""Traces each figure of a draft to the evidence, to the user, or to a sum on such figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from checks import expressions, wording
from checks.consistency import equals
from checks.derivation import Operand, Reach, as_day, derive, operand
from checks.figures import Figure, find_figures, supports
from checks.known import Known
from checks.report import Report
from checks.sentences import Mention, Sentence
from checks.support import Pool
from checks.wording import around, has, is_limit
from core.evidence import Evidence
from core.reasoning import Draft, Turn

# What a sum may use unasked: halves, months and days of a year, and the multipliers of a monthly rent.
_CONSTANTS = (1, 2, 12, 70, 100, 365)
_MAX_OPEN = 40
_HOW = " 계산한 값이면 {{식}}으로 쓰고, 아니면 근거의 수치로 고치거나 빼세요."


@dataclass
class _Entry:
    """A figure of the draft. Once it is traced, `operand` lets others follow from it."""

    place: int
    sentence: Sentence
    figure: Figure
    in_example: bool
    operand: Operand | None = None
    is_derived: bool = False
    unknown: str = ""
    """Why its expression did not trace it."""

    @property
    def written(self) -> str:
        return self.sentence.written(self.figure)


class Tracer:
    def __init__(self, turn: Turn, draft: Draft, pool: Pool, known: Known, report: Report) -> None:
        self._turn, self._draft, self._pool, self._known, self._report = turn, draft, pool, known, report
        self._strictly = draft.author == "model"
        self._entries: list[_Entry] = []
        self.used: list[Evidence] = []

    def check(self, sentences: Sequence[Sentence], copies: Sequence[bool]) -> None:
        if all(copies):
            self._report.counts["figure"] += sum(f.kind != "number" for s in sentences for f in s.figures)
            return
        example_line = -1
        for place, sentence in enumerate(sentences):
            opens = sentence.line != example_line and bool(has("example", sentence.text))
            example_line = sentence.line if opens else example_line
            for mention in sentence.mentions:
                entry = _Entry(place, sentence, mention.figure, sentence.line == example_line)
                if _is_claim(entry):
                    self._entries.append(entry)
                    self._look_up(entry, mention, sentences, is_copy=copies[place])
        self._work_out()
        for entry in self._entries:
            if entry.operand is None:
                kind, what = ("example", "앞의 수치에서") if entry.in_example else ("figure", "근거에 없고")
                detail = f"'{entry.written}'은(는) {what} 계산되지 않는 수치입니다.{_HOW}"
                self._report.fault(kind, entry.unknown or detail, entry.sentence.text)

    def _settle(self, entry: _Entry, counted: str | None, *, ruled: bool) -> None:
        entry.operand = operand(entry.sentence.text, entry.figure, self._turn.today, ruled=ruled)
        entry.is_derived = counted == "sum"
        self._report.counts.update([counted] if counted else [])

    def _look_up(self, entry: _Entry, mention: Mention, draft: Sequence[Sentence], *, is_copy: bool) -> None:
        text, figure = entry.sentence.text, entry.figure
        if is_copy:
            self._settle(entry, "figure", ruled=True)
            return
        source = self._pool.source_of(entry.sentence, mention, draft, strictly=self._strictly)
        if source and not self._is_a_sum(entry, source):
            self.used.append(source)
            self._settle(entry, "figure", ruled=True)
        elif self._known.is_earlier(figure) and not (mention.articles and self._is_in_evidence(figure)):
            self._settle(entry, None, ruled=True)
        elif self._is_given(entry) and (self._draft.status != "answered" or not is_limit(text, figure)):
            self._settle(entry, None, ruled=False)
        elif self._is_queried(figure):
            self._settle(entry, "figure", ruled=True)

    def _is_in_evidence(self, figure: Figure) -> bool:
        return any(supports(given, figure) for given in self._pool.figures)

    def _is_given(self, entry: _Entry) -> bool:
        """The user's own figure, what they were asked for, advice, or the made-up input of an example."""
        text, figure = entry.sentence.text, entry.figure
        if self._known.is_own(figure):
            return True
        if (has("reported", text) or has("exceeds", text)) and self._known.is_share(figure):
            return True
        if has("rise", text) and self._known.is_rise(figure):
            return True
        if not entry.in_example:
            return False
        if suppositions := list(re.finditer(wording.pattern("supposition"), text)):
            return figure.start < suppositions[-1].start()
        return self._example(entry) == [entry]

    def _example(self, entry: _Entry) -> list[_Entry]:
        return [e for e in self._entries if e.in_example and e.sentence.line == entry.sentence.line]

    def _is_a_sum(self, entry: _Entry, source: Evidence) -> bool:
        """In an example, an amount after a rate is to be worked out, whatever amounts the evidence holds."""
        kinds = {other.figure.kind for other in self._example(entry)[:-1]} if entry.in_example else set()
        stated = any(not e.in_example and supports(e.figure, entry.figure) for e in self._entries)
        is_sum = entry.figure.kind == "won" and {"won", "percent"} <= kinds
        return is_sum and source.kind != "calculation" and not stated

    def _is_queried(self, figure: Figure) -> bool:
        """A query that ends at `< 2014-01-01` covers the day before. A month may be named alone."""
        if not as_day(figure):
            return False
        today = self._turn.today
        for item in self._pool.items:
            for given in find_figures(item.text) if item.kind in ("query", "calculation") else ():
                one = operand(item.text, given, today)
                ends = re.search(r"<\s*(?:\w+\s*\(?)?'$", item.text[max(0, given.start - 12) : given.start])
                eves = tuple(day - timedelta(1) for day in one.days if ends)
                if one._replace(days=one.days + eves).says(figure):
                    return True
        return False

    def _work_out(self) -> None:
        """A result may stand before its working, so this goes on while anything new is traced."""
        waiting = [entry for entry in self._entries if entry.operand is None]
        while waiting and len(waiting) <= _MAX_OPEN:
            for entry in waiting:
                used = self._operands_of(entry)
                if used is not None and self._may_be_derived(entry, used):
                    self._settle(entry, "sum", ruled=any(one.ruled for one in used))
            left = [entry for entry in waiting if entry.operand is None]
            waiting = left if len(left) < len(waiting) else []

    def _operands_of(self, entry: _Entry) -> Sequence[Operand] | None:
        figure, sentence, today = entry.figure, entry.sentence, self._turn.today
        for source in self._draft.sums:
            worked = _evaluated(source, today)
            if worked and any(_agrees(given, figure) for given in expressions.figures_of(worked.value)):
                found = [self._operand(one, anywhere=True) for one in worked.operands]
                if all(found):
                    return [one for one in found if one]
                entry.unknown = f"식 '{source}'에 출처 없는 수치가 있습니다. 그 수치도 풀어 쓰세요."
        for result, value, parts in expressions.equations(sentence.text, sentence.figures, today):
            if result == figure:
                found = [self._operand(one, anywhere=False) for one in parts]
                return (
                    [one for one in found if one] if all(found) and equals(value, figure, sentence) else None
                )
        for other in self._entries:
            is_repeated = other.is_derived or (entry.in_example and other in self._example(entry))
            if is_repeated and other.operand and other.operand.says(figure):
                return [other.operand]
        used = derive(figure, sentence, list(self._at_hand(entry)))
        return None if self._strictly and self._just_misses_a_result(entry) else used

    def _operand(self, figure: Figure, *, anywhere: bool) -> Operand | None:
        """An expression may take its operands from `anywhere` in the evidence, or from another one."""
        traced = [entry.operand for entry in self._entries if entry.operand]
        found = [one for one in (*traced, *self._known.own, *self._known.earlier) if one.says(figure)]
        if found:
            return max(found, key=lambda one: one.ruled)
        if _is_constant(figure):
            return Operand(figure)
        is_free = anywhere or figure.kind == "number"
        return Operand(figure, ruled=True) if is_free and self._is_in_evidence(figure) else None

    def _at_hand(self, entry: _Entry) -> Iterator[Operand]:
        def reach(one: Operand) -> Reach:
            return "named" if one.label and one.label in entry.sentence.text else "far"

        for other in self._entries:
            if other.operand:
                near = entry.place - other.place in (0, 1)
                if entry.in_example:  # It may use the rates and periods that the answer has stated.
                    own = self._example(entry)
                    is_rule = other.figure.kind in ("percent", "months", "days")
                    is_replaced = any(e.operand and e.figure.kind == other.figure.kind for e in own)
                    near = other in own or (not is_replaced if is_rule else near)
                    if not near:
                        continue
                yield other.operand._replace(reach="near" if near else reach(other.operand))
        # A period runs from today only where the sentence says so.
        from_today = not as_day(entry.figure) or has("today", entry.sentence.text)
        for one in () if entry.in_example else (*self._known.own, *self._known.earlier):
            if from_today or one.days != (self._turn.today,):
                is_left = one.days == (self._turn.today,) and has("time_left", entry.sentence.text)
                yield one._replace(reach="near" if is_left else reach(one))
        listed = re.search(r"(?:\d+월(?:분)?(?:[과,·] ?))+\d+월 ?(?:분|치)", entry.sentence.text)
        if listed:
            yield Operand(Figure("months", Decimal(listed[0].count("월")), 0, 0), reach="near")

    def _may_be_derived(self, entry: _Entry, used: Sequence[Operand]) -> bool:
        """A limit must owe something to the evidence. A rate or a period that is one must be in it."""
        text, figure = entry.sentence.text, entry.figure
        if self._draft.status != "answered" or not is_limit(text, figure):
            return True
        is_left = figure.kind == "days" and any(self._turn.today in one.days for one in used)
        is_total = figure.kind == "months" and has("total", text[: figure.start])
        is_rule = figure.kind in ("percent", "months", "days") and not (is_left or is_total)
        return any(one.ruled for one in used) and not is_rule

    def _just_misses_a_result(self, entry: _Entry) -> bool:
        """Counting by hand often lands a day from the calculator's deadline."""
        text = entry.sentence.text
        if (
            has("next_day", text)
            or has("day_before", text)
            or around(text, entry.figure)[1].startswith("부터")
        ):
            return False
        today = self._turn.today
        mine = operand(text, entry.figure, today).days if entry.figure.kind == "date" else ()
        theirs = [day for result in self._pool.results() for day in operand("", result, today).days]
        return any(abs((one - other).days) == 1 for one in mine for other in theirs)


def _is_claim(entry: _Entry) -> bool:
    text, figure = entry.sentence.text, entry.figure
    if figure.kind == "number":
        # `250,000` is an amount even without 원; a short number is a rank, a helpline or a list marker.
        return "," in entry.written or len(entry.written) > 5
    if re.match(wording.pattern("denied_certainty"), text[figure.start :]):
        return False
    is_per = figure.value in (1, 12) and figure.kind == "months" and has("per_period", text[figure.end :])
    return not (is_per or wording.is_advice(text, figure))


def _is_constant(figure: Figure) -> bool:
    allowed = {"number": _CONSTANTS, "percent": (100,), "months": (1, 12), "days": (1, 365)}
    return figure.value in allowed.get(figure.kind, ())


def _evaluated(source: str, today: date) -> expressions.Worked | None:
    try:
        return expressions.evaluate(source, today)
    except expressions.BadExpressionError:
        return None


def _agrees(given: Figure, claim: Figure) -> bool:
    return supports(given, claim) and (claim.kind != "date" or given.value == claim.value)
