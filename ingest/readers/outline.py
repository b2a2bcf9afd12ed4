"""Marks a document's headings: those that its styles name, and lines that are set like headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

MARK = "\ufdd0"
"""Opens a heading's line, once for each level. It is a noncharacter, so no text has it."""
DEEPEST = 6
_LARGER = 1.08
_LONGEST_TITLE, _LONGEST_QUESTION = 50, 150
_NO_TITLE = re.compile(r"(?:다|[가-힣]\.|[,:])$|^[-•·※*]| \| |^[\W\d]*$|: ")


class Look(NamedTuple):
    size: float = 0
    bold: bool = False


class Block(NamedTuple):
    """A paragraph, or in a PDF a line."""

    text: str
    look: Look | None = None
    """None for what cannot be a heading, such as a table."""
    level: int = 0
    """From 1, where a style says that it is a heading."""


def heading(text: str, level: int) -> str:
    return MARK * min(level, DEEPEST) + " ".join(text.split())


def as_markdown(text: str) -> str:
    return re.sub(f"(?m)^{MARK}+", lambda marks: "#" * len(marks[0]) + " ", text).replace(MARK, "")


def is_title(text: str) -> bool:
    if text.endswith("?") or re.match(r"Q\s?\d*[.:)]", text):
        return len(text) <= _LONGEST_QUESTION
    return len(text) <= _LONGEST_TITLE and not _NO_TITLE.search(text)


def body_look(blocks: Sequence[Block]) -> Look:
    letters = Counter[Look]()
    for block in blocks:
        if block.look and not block.level:
            letters[block.look] += len(block.text)
    return max(letters, key=letters.__getitem__, default=Look())


def stands_out(look: Look | None, body: Look) -> bool:
    return bool(look and (look.size > body.size * _LARGER or (look.bold > body.bold and look >= body)))


def marked(blocks: Sequence[Block]) -> list[str]:
    """Each block's text. A look makes headings if it stands out and most of what has it reads as a title."""
    body, titled = body_look(blocks), defaultdict[Look, int](int)
    for text, look, level in blocks:
        if look and not level and text.strip() and stands_out(look, body):
            titled[look] += len(text) if is_title(text.strip()) or _is_complaint(text.strip()) else -len(text)
    looks = [look for look, balance in titled.items() if balance > 0]
    top = max((block.level for block in blocks), default=0)
    levels = {look: top + rank for rank, look in enumerate(sorted(looks, reverse=True), 1)}
    texts = []
    for text, look, level in blocks:
        is_titled = look in levels and (is_title(text.strip()) or _is_complaint(text.strip()))
        depth = level or (levels[look] if look and is_titled else 0)
        texts.append(heading(text, depth) if depth and text.strip() else text)
    return texts


def _is_complaint(text: str) -> bool:
    """Among a FAQ's questions, 문이 안 열립니다 is a title too."""
    return len(text) <= _LONGEST_TITLE and bool(re.search(r"(?:안|못|않|없|싶)\s?\w*[요다]\.?$", text))
