"""Cuts a question into tokens so that as little as possible is left unknown."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from analytics.catalogue import Catalogue
from analytics.request import Value
from core.wordlists import beside
from korean import quantities
from korean.morphemes import analyse

_SAME_SOUND = {
    c: c + 4 * 28 for first in range(ord("개"), ord("힣"), 21 * 28) for c in range(first, first + 28)
}
_LONGEST_TERM = 60
_MARKS = re.compile(r"""[?!.:;()\[\]{}"'“”‘’…=>^*_\-]+|[^\w\s%~,·&/+×$<≤≥]""")


class Sense(NamedTuple):
    kind: Literal["measure", "hint", "dimension", "value", "table", "database"]
    name: str = ""
    table: str = ""
    value: Value = ""


@dataclass
class Token:
    kind: str
    start: int
    end: int
    text: str
    name: str = ""
    """Which form, grain or unit; for a catalogue term, its entry once that is settled."""
    found: dict[str, str] = field(default_factory=dict)
    senses: Sequence[Sense] = ()
    values: list[Value] = field(default_factory=list)
    tail: str = ""
    """The particles that follow."""

    @property
    def at(self) -> range:
        return range(self.start, self.end)

    @property
    def number(self) -> int:
        text = next(self.found[key] for key in "nmk" if key in self.found)
        return int((quantities.NATIVE_NUMBERS | words()["numbers"]).get(text, text))


def words() -> dict[str, Any]:
    return beside(__file__)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    for macro, meaning in words()["macros"].items():
        pattern = pattern.replace(macro, meaning)
    return re.compile(pattern.replace("\n", ""))


def cue(name: str, text: str) -> re.Match[str] | None:
    return compiled(words()["cues"][name]).search(text.lower())


@cache
def _grammar() -> list[tuple[str, str, re.Pattern[str]]]:
    rules = [(kind, "", pattern) for kind, pattern in words()["kinds"].items()]
    for section, kind in words()["sections"].items():
        rules += [(kind, name, pattern) for name, pattern in words()[section].items()]
    rules += [("relative", pattern, pattern) for pattern in words()["relative"]]
    rules += [("filler", "", pattern) for pattern in words()["fillers"]]
    return [(kind, name, compiled(pattern)) for kind, name, pattern in rules]


def normalise(question: str) -> str:
    text = " ".join(quantities.normalise(re.sub(r"(?<=\w)\s?\*\s?(?=\w)", " × ", question)).lower().split())
    for pattern, replacement in words()["rewrites"]:
        text = compiled(pattern).sub(replacement, text)
    return text


def squash(word: str) -> str:
    """Without spaces, and with ㅐ as ㅔ: the two sound alike and are often mistyped."""
    return "".join(unicodedata.normalize("NFKC", word).lower().split()).translate(_SAME_SOUND)


class Lexicon:
    """A database's words. Spacing inside a word does not matter."""

    def __init__(self, name: str, catalogue: Catalogue, stored: Mapping[str, Sequence[Value]]) -> None:
        self.terms: dict[str, list[Sense]] = {}
        self.names: dict[str, None] = {}
        self.patterns: list[tuple[re.Pattern[str], Sense]] = []
        for measure in catalogue.measures:
            sense = Sense("measure", measure.name, measure.table)
            hint = sense._replace(kind="hint")
            # A count that every table has names none of them.
            self._add([measure.name], hint if measure.default and measure.name == "건수" else sense)
            self._add(measure.words, sense)
            self.patterns += [(compiled(pattern), sense) for pattern in measure.patterns]
            self.patterns += [(compiled(pattern), hint) for pattern in measure.hints]
        for dimension in catalogue.dimensions:
            self._add([dimension.name, *dimension.words], Sense("dimension", dimension.name, dimension.table))
            for value in dict.fromkeys([*dimension.values, *stored.get(dimension.name, ())]):
                raw = str(value)
                telling = len(raw) > 1 and not re.fullmatch(r"[\d.,\s-]+|NA", raw)
                names = [*dimension.values.get(raw, ()), *([raw, raw.replace(",", "")] if telling else [])]
                self._add(names, Sense("value", dimension.name, dimension.table, value))
        for table, source in catalogue.tables.items():
            self._add([table, *source.words], Sense("table", table, table))
        self._add([name, *catalogue.keywords], Sense("database"))

    def _add(self, names: Sequence[str], sense: Sense) -> None:
        self.names |= dict.fromkeys(names)
        for name in names:
            senses = self.terms.setdefault(squash(name), [])
            if sense not in senses:
                senses.append(sense)

    def at(self, text: str, start: int) -> dict[int, list[Sense]]:
        """The senses of each term that begins here, by where it ends."""
        found: dict[int, list[Sense]] = {}
        key = ""
        for end in range(start + 1, min(len(text), start + _LONGEST_TERM) + 1):
            if text[end - 1] != " ":
                key += text[end - 1].translate(_SAME_SOUND)
                if key in self.terms:
                    found[end] = list(self.terms[key])
        for pattern, sense in self.patterns:
            if (match := pattern.match(text, start)) and match[0].strip():
                found.setdefault(start + len(match[0].rstrip()), []).append(sense)
        return found


def _splits_a_word(text: str, at: int) -> bool:
    return bool(re.fullmatch(r"[a-z]{2}|\d\d", text[at - 1 : at + 1]))


@lru_cache(maxsize=8)
def _grammar_at(text: str) -> dict[int, list[tuple[str, str, re.Match[str]]]]:
    return {
        start: [(kind, name, m) for kind, name, rule in _grammar() if (m := rule.match(text, start)) and m[0]]
        for start in range(len(text))
        if text[start] != " "
    }


def _light(text: str) -> dict[int, int]:
    """Where the rest of a word is only endings and verbs that select nothing, by its start and end."""
    found: dict[int, int] = {}
    for word in re.finditer("[가-힣]+", text):
        for part in reversed([m for m in analyse(text).morphemes if word.start() <= m.start < word.end()]):
            if part.tag[0] != "E" and part.form not in words()["light"].get(part.tag[:2], ()):
                found.pop(part.start, None)
                break
            found[part.start] = word.end()
    return found


def _candidates(
    text: str, start: int, lexicon: Lexicon, light: Mapping[int, int]
) -> Iterator[tuple[float, Token]]:
    """Each reading of what begins here, with its cost."""

    def token(kind: str, end: int, **more: Any) -> Token:
        return Token(kind, start, end, text[start:end], **more)

    attached = start > 0 and text[start - 1] != " "
    terms = lexicon.at(text, start)
    for end, senses in terms.items():
        yield 1.0 if any(s.kind != "hint" for s in senses) else 1.05, token("term", end, senses=senses)
    for kind, name, match in _grammar_at(text)[start]:
        found = {key: value for key, value in match.groupdict().items() if value}
        # 평일 and 빨간색 may also be values of the database, which is settled later.
        both = terms.get(match.end(), ()) if kind in ("weekdays", "hours", "colour") else ()
        cost = 0.95 if both else 1.4 if kind == "filler" else 1.1
        yield cost, token(kind, match.end(), name=name, found=found, senses=both)
    if start in light:
        yield 3.0, token("filler", light[start])
    if attached:
        for end in range(start + 1, min(start + 6, len(text)) + 1):
            if compiled(f"{words()['particles']}+").fullmatch(text, start, end):
                yield 0.9, token("particle", end)
    elif loose := compiled("(은|는|을|를|의|에|에서|으로|로|만|도|요)$E").match(text, start):
        yield 1.2, token("particle", loose.end())
    if marks := _MARKS.match(text, start):
        yield 0.5, token("mark", marks.end())
    end = start + len(re.split(r"(?<=.)[ (]", text[start:], maxsplit=1)[0])
    yield 100.0 + end - start, token("unknown", end)


def tokens(text: str, lexicon: Lexicon, light: Mapping[int, int] | None = None) -> list[Token]:
    """The cheapest reading of normalised text, without its fillers."""
    best: dict[int, tuple[float, list[Token]]] = {len(text): (0, [])}
    for start in range(len(text) - 1, -1, -1):
        if text[start] == " ":
            best[start] = best[start + 1]
            continue
        options = (
            (cost + best[token.end][0], [token, *best[token.end][1]])
            for cost, token in _candidates(text, start, lexicon, light or {})
            if not _splits_a_word(text, token.end)
        )
        best[start] = min(options, key=lambda option: option[0])
    if light is None and any(token.kind == "unknown" for token in best[0][1]):
        return tokens(text, lexicon, _light(text))
    kept: list[Token] = []
    for token in best[0][1]:
        if token.kind == "particle" and kept:
            kept[-1].tail += token.text
        elif token.kind == "unknown":
            # The known beginning of an unknown word is no evidence of anything.
            token.start = max(text.rfind(edge, 0, token.start) for edge in " (") + 1
            token.text = text[token.start : token.end]
            kept = [*(earlier for earlier in kept if earlier.end <= token.start), token]
        elif token.kind not in ("filler", "mark", "particle"):
            kept.append(token)
    return kept
