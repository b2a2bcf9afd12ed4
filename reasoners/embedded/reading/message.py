"""A message with its quantities found and labelled."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Any

from korean.places import find_regions
from reasoners.embedded.reading import dates, labelling, quantities
from reasoners.embedded.reading.mention import Kind, Mention
from reasoners.embedded.reading.vocabulary import cue, has, words

SET_ASIDE = ("wrong", "aside")
_LEAST_UNLABELLED = 1_000_000


class Message:
    def __init__(self, text: str, today: date) -> None:
        self.text, self.today = quantities.normalise(text), today
        found = chain(
            dates.find_dates(self.text, today),
            quantities.with_units(self.text),
            quantities.bare_numbers(self.text),
        )
        self.mentions = _without_overlaps(found)
        labelling.label(self.text, self.mentions)
        self.written = {mention: mention.value for mention in self.mentions if mention.kind == "date"}
        self._complete_dates()

    def _complete_dates(self) -> None:
        """A date without a month takes it from the date before; one without a year, from a relevant date."""
        lone = [
            str(written.year)
            for mention, written in self.written.items()
            if written.year and not written.month and cue("year_for_all").match(self.text, mention.end)
            if not mention.roles
        ]
        previous = relevant = lone[0] if lone else None
        for mention, written in self.written.items():
            mention.value = self.complete(mention, relevant if written.month else previous)
            if mention.value and (mention.roles or not mention.weak):
                previous = mention.value
                if mention.role not in ("", "other", "mortgage_date", "birth_date") and written.month:
                    relevant = mention.value

    def complete(self, mention: Mention, previous: str | None, role: str | None = None) -> str | None:
        rest = self.text[mention.end :]
        return dates.complete(self.written[mention], role or mention.role, rest, previous, self.today)

    def reread_as_date(self, mention: Mention, written: dates.Written) -> None:
        """In reply about a date, 5.22 is no rate and 28년 no period."""
        self.written[mention] = written
        mention.kind, mention.roles, mention.weak = "date", [], False
        mention.value = self.complete(mention, None)

    def all(self, kind: Kind, *roles: str) -> list[Mention]:
        """Those of a kind that still count. The role "" takes the unlabelled ones."""
        return [
            mention
            for mention in self.mentions
            if mention.kind == kind and mention.mode not in SET_ASIDE and mention.value is not None
            if set(mention.roles or [""]) & set(roles)
            # A lone small number or 오늘 is usually part of the story.
            if mention.roles or not mention.weak or (kind == "money" and mention.value >= _LEAST_UNLABELLED)
        ]

    def one(self, kind: Kind, *roles: str) -> Any:
        """The value of the first role that has any. Of rival values, none: asking beats guessing."""
        for role in roles:
            found = self.all(kind, role)
            found = [mention for mention in found if mention.role == role] or found
            found = [mention for mention in found if not (mention.weak and kind == "date")] or found
            if found:
                return settle(found)
        return None

    def flag(self, name: str) -> Any:
        """The first value in `flags.toml` whose words appear."""
        for value, source in words("flags").get(name, {}).items():
            if has(source, self.text if value == "false" else self.affirmed):
                return {"true": True, "false": False}.get(value, value)
        return None

    def region(self) -> str | None:
        places = [
            place.region
            for place in find_regions(self.text)
            if not cue("elsewhere_after").match(self.text, place.end)
            and not cue("elsewhere_before").search(self.text[max(0, place.start - 10) : place.start])
        ]
        finest = max(places, key=lambda place: len(place.label), default=None)
        return finest.label if finest and all(finest.within(place.label) for place in places) else None

    @cached_property
    def affirmed(self) -> str:
        """The text without what it denies or leaves behind: 오피스텔 아니고 빌라, 오피스텔 살다가."""
        return cue("left_behind").sub(" ", cue("denied").sub(" ", self.text))

    @cached_property
    def wordiness(self) -> int:
        """How many syllables there are besides the quantities."""
        syllables = sum("가" <= character <= "힣" for character in self.text)
        inside = "".join(self.text[mention.start : mention.end] for mention in self.mentions)
        return syllables - sum("가" <= character <= "힣" for character in inside)


def settle(found: list[Mention]) -> Any:
    """One value from several of the same role: the agreed one, or the one that is not in the past."""
    for modes in (("final", "to", "became"), ("", "asked", "now"), ("from",)):
        if values := {mention.value for mention in found if mention.mode in modes}:
            return values.pop() if len(values) == 1 else None
    return None


def _without_overlaps(found: Iterable[Mention]) -> list[Mention]:
    kept: list[Mention] = []
    used: set[int] = set()
    for mention in found:
        places = range(mention.start, mention.end)
        if used.isdisjoint(places):
            kept.append(mention)
            used.update(places)
    return sorted(kept, key=lambda mention: mention.start)
