"""Decides whether a question is about a database, which one, and whether it follows the last query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from pydantic import ValidationError

from analytics import choice, facts, lexer, registry
from analytics.composer import asides, senses
from analytics.composer.reading import read
from analytics.lexer import Token, cue
from analytics.registry import Database
from analytics.request import Last, Request, UnclearError
from core.reasoning import Turn

MAX_CHARS = 400
PENDING, OFFERED = "data_question", "data_choices"


@dataclass
class Reading:
    """One question in the words of one database."""

    database: Database
    text: str
    tokens: list[Token]
    asides: list[str]
    follows: bool = False
    resumed: bool = False
    rivals: Sequence["Reading"] = ()
    """Other databases that know every word, in case this one lacks the period or the unit."""

    @property
    def unknown(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "unknown"]

    def has(self, *kinds: str) -> bool:
        return any(t.kind in kinds or any(s.kind in kinds for s in t.senses) for t in self.tokens)

    def without(self, *kinds: str) -> str:
        text = self.text
        for token in reversed([token for token in self.tokens if replace(self, tokens=[token]).has(*kinds)]):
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
    known = registry.databases(turn.settings, turn.profile.databases)
    database = next((database for database in known if database.name == last.database), None)
    if database and (request := last.request):
        measures = {m.name for m in database.catalogue.measures if m.table == request.table}
        names = measures | {dimension.name for dimension in database.catalogue.dimensions}
        used = {f.dimension for f in request.filters} | {b.name for b in request.bounds} | set(request.groups)
        if not ({f.measure for f in request.figures} <= measures and used - set(request.times) <= names):
            last.request = None
    return last if database else None


def _read(database: Database, text: str, *, stored: bool = False) -> Reading:
    tokens = lexer.tokens(text, facts.lexicon(database, stored=stored))
    return Reading(database, text, *asides.strip(text, tokens))


def _continues(reading: Reading) -> bool:
    """A question that can stand alone starts afresh, unless it points back."""
    tokens = reading.tokens
    conditions = sum(
        t.kind in ("date", "relative") or any(s.kind == "value" for s in t.senses) for t in tokens
    )
    grouped = reading.has("by", "grain") or (reading.has("dimension") and reading.has(*senses.RANKING))
    scoped = grouped or reading.has("date", "relative") or (reading.has("dimension") and reading.has("bound"))
    pointers = [token.text for token in tokens if token.kind in ("again", "refer")]
    if any(not re.match("그럼|그러면|그렇다면|이번|다시|이$|저$", word) for word in pointers):
        return True
    if reading.has("database"):
        return False
    defaults = [measure for measure in reading.database.catalogue.measures if measure.default]
    # In a ledger, 얼마 and 몇 건 name what is wanted as well as a measure does.
    hinted = reading.has("hint") and any(m.column for m in defaults) and (conditions > 1 or grouped)
    if not (reading.has("measure") or hinted):
        if defaults and reading.has("date", "relative") and reading.has("by") and "별로" not in reading.text:
            return False
        whole = (
            reading.has("hint", "table", "detail") and scoped and reading.has("dimension", "value", "table")
        )
        return not whole or any("만" in token.tail for token in tokens)
    if grouped:
        return bool(pointers) and reading.has("instead")
    narrows = any(token.tail.endswith(("만", "도")) for token in tokens) and conditions < 2
    swaps = reading.has("instead", "regardless", "also", "basis", "bound", "previous") and not scoped
    elliptical = re.search(r"([은는]요?|로)\W*$|로\s", reading.text) and "총" not in reading.text
    return bool(pointers or narrows or swaps or (elliptical and not conditions and not reading.has("whole")))


def _is_about_data(reading: Reading) -> bool:
    unknown, terms = len(reading.unknown), sum(bool(token.senses) for token in reading.tokens)
    if reading.has("database"):
        return True
    if not unknown:
        return terms > 0
    if any(cue("rules", part) for part in asides.around(reading.text, reading.asides)):
        return False
    shaped = reading.has("by", "form", "date", "relative", "top", "most", "ranking", "trend", "grain")
    if reading.has("measure"):
        return unknown <= 2 + terms + 2 * shaped
    if any(
        m.name[1:] and m.name in reading.text for m in reading.database.catalogue.measures if m.name != "건수"
    ):
        return unknown <= 2 + shaped
    if unknown < terms and reading.has("value") and reading.has("hint"):
        return True
    return terms > 0 and shaped and unknown <= terms and (terms > 1 or reading.has("by", "form", "relative"))


def _resumed(turn: Turn, question: str) -> str | None:
    """The waiting question, completed by a short reply."""
    waiting, offered = (turn.pending or {}).get(PENDING), (turn.pending or {}).get(OFFERED, ())
    if not isinstance(waiting, str) or len(question) > 30 or question in offered:
        return None
    return waiting if cue("agreed", question) else f"{waiting} {lexer.normalise(question)}"


def understand(turn: Turn, question: str) -> list[Reading]:
    """The best readings: none if the question is not about data, several if databases tie."""
    databases = registry.databases(turn.settings, turn.profile.databases)
    text, last = lexer.normalise(question[: MAX_CHARS + 1]), last_query(turn)
    alone = _best(databases, text, last)
    is_reply = cue("agreed", question) or not alone or _continues(alone[0]) or len(alone[0].tokens) == 1
    if is_reply and (resumed := _resumed(turn, question)):
        together = _best(databases, resumed, last)
        if together and not together[0].unknown and not (alone and alone[0].has("refer")):
            return [replace(reading, resumed=True) for reading in together]
    return alone


def _best(databases: Sequence[Database], text: str, last: Last | None) -> list[Reading]:
    readings = [_read(database, text) for database in databases]
    if not readings:
        return []
    current = last.database if last else None
    if all(reading.unknown for reading in readings) and not cue("rules", text):
        # A word that no catalogue lists may be a value in the data.
        for place, reading in enumerate(readings):
            if reading.has("measure", "hint", "dimension", "database") or reading.database.name == current:
                readings[place] = _read(reading.database, text, stored=True)
    top = max(reading.fit for reading in readings)
    for reading in (r for r in readings if r.database.name == current and r.fit[:2] == top[:2] and r.tokens):
        unknown = len(reading.unknown)
        pointed = reading.has("again", "refer") or (
            len(text) < 14 and re.search(r"(만|별로?|빼고|[은는])\W*$", text)
        )
        pointed = pointed or (
            len(text) < 25 and unknown < len(reading.tokens) and not reading.has("relative")
        )
        about_data = _is_about_data(reading) or (pointed and (unknown < 2 or reading.has("value")))
        if _continues(reading) and (not unknown or (about_data and not cue("rules", text))):
            return [replace(reading, follows=True)]
    whole = [r for r in readings if not r.unknown and r.fit[0] == top[0] and _is_about_data(r)]
    own = [reading for reading in whole if not reading.database.sample and reading.has("measure")]
    best = [r for r in readings if r in own or (r.fit == top and _is_about_data(r))]
    best = best or [r for r in readings if r.fit[:2] == top[:2] and _is_about_data(r)]
    best = [reading for reading in best if reading.database.name == current] or best
    best = [reading for reading in best if not reading.database.sample] or best
    return [replace(reading, rivals=[r for r in whole if r is not reading]) for reading in best]


def _called(database: Database) -> str:
    return (
        database.catalogue.title if database.catalogue.title in database.catalogue.keywords else database.name
    )


def request_of(turn: Turn, readings: Sequence[Reading]) -> tuple[Reading, Request]:
    """Raise `UnclearError` rather than leave out any part of the question."""
    reading = readings[0]
    if len(reading.text) > MAX_CHARS:
        raise UnclearError("too_long", MAX_CHARS)
    if len(readings) > 1 and not reading.unknown:
        nearest = choice.by_meaning(turn.settings, reading.text, [r.database for r in readings])
        if nearest is None:
            raise UnclearError("which_database", options=(_called(r.database) for r in readings))
        reading = next(r for r in readings if r.database == nearest)
    database, catalogue = reading.database, reading.database.catalogue
    if unknown := reading.unknown:
        quoted = ", ".join(f"‘{token.text.strip('?!.,')[:20]}’" for token in unknown[:5])
        word = re.sub("(에서|으로|[은는이가을를의별])+$", "", unknown[0].text.strip("?!.,"))
        near = get_close_matches(word, facts.lexicon(database, stored=False).names, cutoff=0.65)
        at = range(unknown[0].start, unknown[0].start + len(word))
        offer = facts.offer(database)
        raise UnclearError("unknown", quoted, catalogue.title, offer, options=[*near, "빼고 조회"], at=at)
    last = last_query(turn) if reading.follows else None
    if last and turn.pending and reading.has("refer"):
        last.shown = {}  # The question before went unanswered, so 그 points at nothing on screen.
    if last and not last.request:
        raise UnclearError("cannot_follow")
    table = senses.choose_table(reading.tokens, catalogue, last.request if last else None)
    now = turn.settings.now().replace(tzinfo=None, microsecond=0)
    return reading, read(reading.tokens, catalogue, table, last, now, lambda: facts.span(database, table))
