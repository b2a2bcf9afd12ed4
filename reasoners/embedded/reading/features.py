"""What the fact classifiers see of a value's or a clause's surroundings."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from ingest.guides import lexicon
from korean import quantities
from korean.mentions import Mention, find_mentions
from korean.morphemes import Analysis, Morpheme, analyse
from korean.polarity import Polarity, polarity

_LONGEST = 1500
_DIGITS = re.compile(r"[\d,.]*\d")


@dataclass(frozen=True)
class Message:
    text: str
    today: date

    @classmethod
    def of(cls, typed: str, today: date) -> "Message":
        """Of a very long message, such as a pasted paper, only both ends are the user's own words."""
        half = _LONGEST // 2
        return cls(
            quantities.normalise(typed if len(typed) <= _LONGEST else f"{typed[:half]}\n{typed[-half:]}"),
            today,
        )

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(self.text, self.today) if self.analysis.clauses else []

    @cached_property
    def polarities(self) -> list[Polarity]:
        return [polarity(clause) for clause in self.analysis.clauses]

    @cached_property
    def terms(self) -> list[str]:
        return lexicon.terms(self.text)

    @cached_property
    def tokens(self) -> list[Morpheme]:
        """The morphemes, with each amount or date as one token named by its kind."""
        values = [m for m in self.mentions if m.kind != "name"]
        inside = {place for m in values for place in range(m.start, m.end)}
        words = [m for m in self.analysis.morphemes if m.start not in inside and m.tag != "SW"]
        named = [
            Morpheme("#money" if m.kind == "number" else f"#{m.kind}", "#", m.start, m.end) for m in values
        ]
        return sorted([*words, *named], key=lambda token: token.start)


def of_mention(message: Message, place: int, before: Sequence[str]) -> dict[str, float]:
    """`before` holds the facts that the earlier mentions were read as."""
    mention, text = message.mentions[place], message.text
    kind = "money" if mention.kind == "number" else mention.kind
    left = [t for t in message.tokens if t.start < mention.start][::-1]
    right = [t for t in message.tokens if t.start >= mention.end]
    found = {f"kind {mention.kind}": 1.5, f"{kind} size {_size(mention)}": 2.0}
    found[f"shape {_DIGITS.sub('0', text[mention.start : mention.end])[:8]}"] = 1
    for side, tokens in (("L", left), ("R", right)):
        for count in (1, 2, 3):
            found[f"{kind} {side}{count} {' '.join(t.form for t in tokens[:count])}"] = 1.2
        reach, crossed = 1.6, False
        for token in tokens[:24]:
            if token.is_content:
                found.setdefault(f"{kind} {side}{'x' if crossed else ''} {token.form}", reach)
                reach *= 0.75
            elif token.tag == "#" or token.tag in ("EF", "SF"):
                reach, crossed = reach * 0.6, True
        nearest = [t.form for t in tokens[:6] if t.is_content or t.tag == "#"][:2]
        found[f"{kind} {side} near {' '.join(nearest[:1])}"] = 1.2
        found[f"{kind} {side} near2 {' '.join(nearest)}"] = 1
    heads = [
        _squeezed(part)
        for part in (text[max(0, mention.start - 16) : mention.start], text[mention.end : mention.end + 16])
    ]
    for count in range(1, 6):
        found[f"{kind} Lc {heads[0][-count:]}"] = found[f"{kind} Rc {heads[1][:count]}"] = 0.8
    for side, near in (("L", heads[0].rpartition("0")[2][-8:]), ("R", heads[1].partition("0")[0][:8])):
        found |= {f"{kind} {side}b {near[n : n + 2]}": 0.6 for n in range(len(near) - 1)}
        found |= {
            f"{side}b {near[n : n + size]}": 0.5 for size in (2, 3) for n in range(len(near) - size + 1)
        }
        found |= {f"{kind} {side}t {term}": 1.0 for term in lexicon.terms(near)}
    own = message.analysis.clauses[message.analysis.clause_at(mention.start)]
    for token in (token for token in message.tokens if token.is_content):
        inside = own.start <= token.start < own.end
        found[f"any {token.form}"] = max(found.get(f"any {token.form}", 0), 0.9 if inside else 0.35)
    found |= {f"all {term}": 0.4 for term in message.terms}
    found[f"mood {message.polarities[message.analysis.clause_at(mention.start)].code}"] = 1
    return found | _neighbours(message, place, before, kind)


def _neighbours(message: Message, place: int, before: Sequence[str], kind: str) -> dict[str, float]:
    mention, mentions = message.mentions[place], message.mentions
    found = {f"{kind} seen {key}": 0.7 for key in before if key}
    alike = [
        n
        for n, one in enumerate(mentions)
        if one.kind == mention.kind or (_size_of(one) and _size_of(mention))
    ]
    for step, other in (
        (-1, max((n for n in alike if n < place), default=None)),
        (1, min((n for n in alike if n > place), default=None)),
    ):
        if other is None:
            found[f"{kind} none {step}"] = 0.6
            continue
        first, second = sorted((mention, mentions[other]), key=lambda one: one.start)
        gap = _squeezed(message.text[first.end : second.start])
        own, theirs = _size_of(mention), _size_of(mentions[other])
        ratio = max(-3, min(3, round(math.log(own / theirs, 3)))) if own and theirs else ""
        key = before[other] if step < 0 else ""
        found[f"{kind} gap {step} {gap if len(gap) < 5 else 'far'} {key}"] = 1.2
        found[f"{kind} ratio {step} {ratio} {key} {len(gap) < 5}"] = 1.2
    return found


def _size_of(mention: Mention) -> int:
    return (
        mention.value
        if mention.kind == "money"
        else quantities.as_won(mention.value)
        if mention.kind == "number"
        else 0
    )


def _size(mention: Mention) -> object:
    if won := _size_of(mention):
        return round(math.log(won, 3.5))
    if isinstance(mention.value, int | float | Decimal):
        return round(math.log(float(mention.value) + 1, 1.6))
    if mention.kind == "date":
        written = mention.value
        return (
            written.year and min(max(written.year // 5, 402), 405),
            bool(written.month),
            written.day is not None,
        )
    return mention.value[0] if mention.kind == "name" else ""


def _squeezed(text: str) -> str:
    return _DIGITS.sub("0", "".join(text.split()))


def of_clause(message: Message, place: int) -> dict[str, float]:
    clause, mood = message.analysis.clauses[place], message.polarities[place]
    tokens = [t for t in message.tokens if clause.start <= t.start < clause.end]
    words = [t.form for t in tokens if t.is_content or t.tag in ("#", "VX")][-14:]
    verbs = [t.form for t in tokens if t.is_predicate][-2:]
    text = message.analysis.words(clause)
    letters, stated = _squeezed(text), "open" if mood.asks or mood.supposed or mood.planned else "told"
    terms = [f"={term}" for term in lexicon.terms(text)]
    found = {letters[n : n + size]: 0.45 for size in (2, 3, 4) for n in range(len(letters) - size + 1)}
    found |= {f"{a.form} {b.form}": 0.6 for a, b in pairwise(tokens)}
    for word in (*words, *terms):
        found |= {f"w {word}": 1, f"{word} {stated} {mood.denied}": 1, f"{word} {mood.code}": 0.7}
        found |= {f"{word} > {verb} {mood.denied}": 0.7 for verb in verbs}
    found[f"mood {mood.code}"] = 1
    for step in (-1, 1):
        if 0 <= place + step < len(message.analysis.clauses):
            beside = [m.form for m in message.analysis.clauses[place + step].morphemes if m.is_content]
            found |= {f"{step} {word}": 0.4 for word in beside}
            if step < 0:
                found |= {
                    f"{word} >> {verb} {mood.denied}": 0.4 for word in beside[-4:] for verb in verbs[-1:]
                }
    return found | {f"all {term}": 0.2 for term in message.terms}
