"""Decides whether a question is about a database, which one, and whether it follows the last query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import ValidationError

from analytics import choice, facts, lexer, registry
from analytics.composer import asides, senses
from analytics.composer.reading import read
from analytics.lexer import Token, cue
from analytics.registry import Database
from analytics.request import Last, Request, UnclearError
from core.reasoning import Turn

MAX_CHARS = 400
PENDING = "data_question"


@dataclass
class Reading:
    """One question in the words of one database."""

    database: Database
    text: str
    tokens: list[Token]
    asides: list[str]
    follows: bool = False
    resumed: bool = False

    @property
    def unknown(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "unknown"]

    def has(self, *kinds: str) -> bool:
        return any(t.kind in kinds or any(s.kind in kinds for s in t.senses) for t in self.tokens)

    def without(self, *kinds: str) -> str:
        text = self.text
        for token in reversed([token for token in self.tokens if token.kind in kinds]):
            text = f"{text[: token.start]} {text[token.end :].removeprefix(token.tail)}"
        return " ".join(text.split())

    @property
    def fit(self) -> tuple[bool, int, int]:
        known = sum(len(token.text) for token in self.tokens if token.senses)
        return self.has("database"), -len(self.unknown), known


def last_query(turn: Turn) -> Last | None:
    """The last query, without its request if the catalogue has since changed under it."""
    try:
        last = Last.model_validate(turn.last_query)
    except ValidationError:
        return None
    database = next(
        (d for d in registry.databases(turn.settings, turn.profile.databases) if d.name == last.database),
        None,
    )
    if database and (request := last.request):
        measures = {m.name for m in database.catalogue.measures if m.table == request.table}
        names = measures | {dimension.name for dimension in database.catalogue.dimensions}
        used = {f.dimension for f in request.filters} | {b.name for b in request.bounds} | set(request.groups)
        if not ({f.measure for f in request.figures} <= measures and used - set(request.times) <= names):
            last.request = None
    return last if database else None


def _read(database: Database, text: str, *, stored: bool = False) -> Reading:
    return Reading(
        database, text, *asides.strip(text, lexer.tokens(text, facts.lexicon(database, stored=stored)))
    )


def _continues(reading: Reading) -> bool:
    """A question that can stand alone starts afresh, unless it points back."""
    tokens = reading.tokens
    measured = reading.has("measure")
    scoped = reading.has("date", "relative", "by", "grain") or (
        reading.has("dimension") and reading.has(*senses.RANKING)
    )
    pointers = [token.text for token in tokens if token.kind in ("again", "refer")]
    if any(not re.match("그럼|그러면|그렇다면|이번|다시|이$|저$", word) for word in pointers):
        return True
    if reading.has("database"):
        return False
    if not measured:
        counts_by_default = any(measure.default for measure in reading.database.catalogue.measures)
        if (
            counts_by_default
            and reading.has("date", "relative")
            and reading.has("by")
            and "별로" not in reading.text
        ):
            return False
        return not (
            reading.has("hint", "table", "detail") and scoped and reading.has("dimension", "value", "table")
        ) or any("만" in t.tail for t in tokens)
    if reading.has("by", "grain") or (reading.has("dimension") and reading.has(*senses.RANKING)):
        return bool(pointers) and reading.has("instead")
    conditions = sum(
        t.kind in ("date", "relative") or any(s.kind == "value" for s in t.senses) for t in tokens
    )
    narrows = any(token.tail.endswith(("만", "도")) for token in tokens) and conditions < 2
    swaps = reading.has("instead", "regardless", "also", "basis", "bound", "previous") and not scoped
    elliptical = (
        not conditions
        and not reading.has("whole")
        and bool(re.search(r"([은는]요?|로)\W*$|로\s", reading.text))
    )
    return bool(pointers) or narrows or swaps or (elliptical and "총" not in reading.text)


def _is_about_data(reading: Reading) -> bool:
    unknown, terms = len(reading.unknown), sum(bool(token.senses) for token in reading.tokens)
    if reading.has("database"):
        return True
    if not unknown:
        return terms > 0
    if any(cue("rules", part) for part in asides.around(reading.text, reading.asides)):
        return False
    shaped = reading.has("by", "form", "date", "relative", "top", "most", "ranking", "trend")
    if reading.has("measure"):
        return unknown <= 2 + terms + 2 * shaped
    if any(
        len(m.name) > 1 and m.name in reading.text
        for m in reading.database.catalogue.measures
        if not m.default
    ):
        return unknown <= 2 + shaped
    return terms > 0 and shaped and unknown <= terms and (terms > 1 or reading.has("by", "form", "relative"))


def _resumed(turn: Turn, question: str) -> str | None:
    """The waiting question, completed by a short reply."""
    waiting = (turn.pending or {}).get(PENDING)
    if not isinstance(waiting, str) or len(question) > 30:
        return None
    return waiting if cue("agreed", question) else f"{waiting} {lexer.normalise(question)}"


def understand(turn: Turn, question: str) -> list[Reading]:
    """The best readings: none if the question is not about data, several if databases tie."""
    databases = registry.databases(turn.settings, turn.profile.databases)
    text, last = lexer.normalise(question[: MAX_CHARS + 1]), last_query(turn)
    alone = _best(databases, text, last)
    if (resumed := _resumed(turn, question)) and (
        cue("agreed", question) or not alone or _continues(alone[0]) or len(alone[0].tokens) == 1
    ):
        together = _best(databases, resumed, last)
        if together and not together[0].unknown:
            return [replace(reading, resumed=True) for reading in together]
    return alone


def _best(databases: Sequence[Database], text: str, last: Last | None) -> list[Reading]:
    readings = [_read(database, text) for database in databases]
    if readings and all(reading.unknown for reading in readings) and not cue("rules", text):
        # A word that no catalogue lists may be a value in the data.
        readings = [
            _read(r.database, text, stored=True)
            if r.has("measure", "hint", "dimension", "database")
            or (last and last.database == r.database.name)
            else r
            for r in readings
        ]
    if not readings:
        return []
    top = max(reading.fit for reading in readings)
    for reading in readings:
        if (
            last
            and last.database == reading.database.name
            and reading.fit[:2] == top[:2]
            and reading.tokens
            and _continues(reading)
        ):
            pointed = reading.has("again", "refer") or (
                bool(re.search(r"(만|별로?|빼고|[은는])\W*$", text)) and len(text) < 14
            )
            pointed = pointed or (
                len(text) < 25 and len(reading.unknown) < len(reading.tokens) and not reading.has("relative")
            )
            if not reading.unknown or (
                not cue("rules", text) and (_is_about_data(reading) or (pointed and len(reading.unknown) < 2))
            ):
                reading.follows = True
                return [reading]
    best = [reading for reading in readings if reading.fit == top and _is_about_data(reading)]
    if len(best) > 1 and last:
        best = [reading for reading in best if reading.database.name == last.database] or best
    return [reading for reading in best if not reading.database.sample] or best


def request_of(turn: Turn, readings: Sequence[Reading]) -> tuple[Reading, Request]:
    """Raise `UnclearError` rather than leave out any part of the question."""
    reading = readings[0]
    if len(reading.text) > MAX_CHARS:
        raise UnclearError(
            f"질문이 길어 조건을 빠짐없이 읽기 어렵습니다. {MAX_CHARS}자 이내로 줄여 주시겠어요?", ""
        )
    if len(readings) > 1 and not reading.unknown:
        nearest = choice.by_meaning(turn.settings, reading.text, [r.database for r in readings])
        if nearest is None:
            listed = ", ".join(f"{r.database.catalogue.title}({r.database.name})" for r in readings)
            raise UnclearError(f"어느 데이터에서 찾을까요? {listed} 중에서 골라 주세요.")
        reading = next(r for r in readings if r.database == nearest)
    database, catalogue = reading.database, reading.database.catalogue
    if unknown := reading.unknown:
        quoted = ", ".join(f"‘{token.text.strip('?!.,')[:20]}’" for token in unknown[:5])
        raise UnclearError(
            f"{quoted} 부분을 {catalogue.title} 데이터의 어떤 항목으로 봐야 할지 찾지 못했습니다. "
            "아래 항목의 이름으로 다시 말씀해 주시겠어요? 조건이 아니라면 ‘빼고 조회’라고 답해 주세요.\n\n"
            + facts.offer(database),
            reading.without("unknown"),
        )
    last = last_query(turn) if reading.follows else None
    if last and not last.request:
        raise UnclearError(
            "앞의 조회에 조건을 이어 붙일 수 없습니다. 조건을 모두 넣어 다시 물어봐 주시겠어요?", ""
        )
    table = senses.choose_table(reading.tokens, catalogue, last.request if last else None)
    now = turn.settings.now().replace(tzinfo=None, microsecond=0)
    return reading, read(reading.tokens, catalogue, table, last, now, lambda: facts.span(database, table))
