"""Cuts a pasted row into its cells.

Whether a viewer copied line by line across the columns or cell by cell, the leftmost remaining cell is made
of the first words of consecutive lines. `grammar.toml` says which of those readings is a cell.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import regex

from core.wordlists import beside
from housing.register.fields import AMOUNT_LABELS, DATE, RANK, squeeze

DETAILS = re.compile(
    rf"{AMOUNT_LABELS}|소유자|공유자(?!전)|수탁자(?!경질|변경)|합유자|권리자|채권자|채무자|[가-힣]*권자|피보전|목\s*적|처분청"
)
_NUMBER = re.compile(r"제\s*\d+\s*호")
_FURTHER_ACT = re.compile(rf"{RANK}번|신탁|소유권|공유자전|\S*지분|근?저당권설|전세권설")
_MOST_LINES, _MOST_WORDS, _MOST_READINGS = 40, 6, 24


@dataclass(frozen=True)
class Printed:
    text: str
    after_break: bool = False
    """The first line of a row on a new page, where any of its cells may go on."""


Reading = tuple[str, list[Printed]]
"""A cell, and the lines without it."""


@cache
def _grammar(name: str) -> Any:
    parts, source = beside(__file__, "grammar") | {"RANK": RANK, "DATE": DATE}, f"<{name}>"
    while named := re.search(r"<([A-Z_]+)>", source):
        source = source.replace(named[0], f"(?:{parts[named[1]]})")
    return regex.compile(source)


def readings(name: str, lines: Sequence[Printed]) -> Iterator[Reading]:
    """Every way to read that column off the lines, the one that takes most lines first."""
    lines = [line for line in lines if line.text]
    words = [line.text.split() for line in lines]
    pattern = _grammar(name)
    breaks = [index for index, line in enumerate(lines) if line.after_break]
    whole: list[tuple[str, dict[int, int]]] = []
    begun: list[tuple[str, dict[int, int]]] = [("", {})]
    for _ in range(_MOST_LINES):
        longer = []
        for text, taken in begun[:_MOST_READINGS]:
            at = max(taken, default=-1) + 1
            following = [at, *[index for index in breaks if index > at and taken][:1]]
            for index in (index for index in following if index < len(lines)):
                for count, word in enumerate(words[index][:_MOST_WORDS], 1):
                    cell = f"{text}\n{' '.join(words[index][:count])}".strip()
                    if name == "CAUSE" and DETAILS.match(word):
                        break
                    if not pattern.fullmatch(squeeze(cell), partial=True):
                        break
                    longer.append((cell, taken | {index: count}))
        whole += [reading for reading in longer if pattern.fullmatch(squeeze(reading[0]))]
        begun = longer

    def preference(reading: tuple[str, dict[int, int]]) -> tuple[int, int, int]:
        # A name would swallow the next column's words, so a word that could only be a name counts against.
        taken = reading[1]
        later = [word for n in list(taken)[:-1] for word in words[n][1 : taken[n]]]
        names = (
            sum(not re.search(r"\d|지분|^중|[일전]부|등기", word) for word in later)
            if "지분" in reading[0]
            else 0
        )
        return -len(taken), names, -sum(taken.values())

    for cell, taken in sorted(whole, key=preference):
        yield (
            cell,
            [replace(line, text=" ".join(words[n][taken.get(n, 0) :])) for n, line in enumerate(lines)],
        )


def cut(lines: Sequence[Printed]) -> Iterator[list[str]]:
    """등기목적, 접수, 등기원인 and the rest, for each act that the rank holds."""
    purpose, receipt, rest = _head(lines)
    cause, rest = _cause(rest)
    rest = [line for line in rest if line.text]
    shares_rank = re.search("(?:이전|보존|가등기)$", squeeze(purpose))
    further = next((n for n in range(len(rest)) if shares_rank and _begins_act(rest[n:], purpose)), len(rest))
    yield [purpose, receipt, cause, "\n".join(line.text for line in rest[:further])]
    if rest[further:]:
        yield from cut(rest[further:])


def _head(lines: Sequence[Printed]) -> tuple[str, str, list[Printed]]:
    purposes = list(readings("PURPOSE", lines))
    for purpose, rest in [*purposes, ("", list(lines))]:
        for receipt, others in readings("RECEIPT", rest):
            return purpose, receipt, others
    return _by_position(lines) or next(((text, "", rest) for text, rest in purposes), ("", "", list(lines)))


def _by_position(lines: Sequence[Printed]) -> tuple[str, str, list[Printed]] | None:
    """A 등기목적 of no known form runs up to the 접수 date, and on the next line up to its number."""
    texts = [line.text for line in lines[:6]]
    at = next((n for n, text in enumerate(texts) if re.search(DATE, text) or DETAILS.match(text)), len(texts))
    dated = re.search(DATE, "".join(texts[at : at + 1]))
    number = _NUMBER.search("".join(texts[at + 1 : at + 2])[:40])
    if not (dated and number):
        return None
    purpose = "\n".join([*texts[:at], texts[at][: dated.start()], texts[at + 1][: number.start()]])
    rest = [Printed(texts[at][dated.end() :].strip()), Printed(texts[at + 1][number.end() :].strip())]
    return purpose.strip(), f"{dated[0]}\n{number[0]}", [*rest, *lines[at + 2 :]]


def _cause(lines: list[Printed]) -> Reading:
    cause, rest = next(readings("CAUSE", lines), ("", lines))
    if re.fullmatch(DATE, cause) and rest[1:] and not DETAILS.match(rest[1].text):
        # A cause of no known form is taken to be the one word under its date.
        word, _, others = rest[1].text.partition(" ")
        return f"{cause}\n{word}", [rest[0], Printed(others), *rest[2:]]
    return cause, rest


def _begins_act(lines: Sequence[Printed], first: str) -> bool:
    """A trust, its end or a 본등기 shares the rank (부동산등기규칙 제139조, 제144조, 제146조)."""
    if not _FURTHER_ACT.match(lines[0].text):
        return False
    for purpose, rest in readings("PURPOSE", lines):
        squeezed = squeeze(purpose)
        if re.match(rf"{RANK}번(?:신탁.*변경|.*말소)$", squeezed):
            return True
        if squeezed.endswith("신탁") and squeeze("".join(line.text for line in rest)).startswith("신탁원부"):
            return True
        if squeeze(first).endswith("가등기") and any(readings("RECEIPT", rest)):
            return True
    return False
