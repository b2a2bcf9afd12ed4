"""Keeps other people's words from reading as Markdown."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Brackets that open no link, an underscore inside a word and the tilde of 2~3개월 are plain already.
_MARKUP = re.compile(r"([\\`*|]|^>|<(?=[A-Za-z/!?])|(?<=\])[(\[:]|~(?=~)|(?<![^\W_])_|_(?![^\W_]))")
_RANGE = re.compile(r"(?<=[\w%)])~(?=\w)")


def escape(text: str) -> str:
    """One line with no link, picture, tag, code, emphasis or table cell."""
    return _MARKUP.sub(r"\\\1", " ".join(_CONTROL.sub(" ", text).split()))


def unstruck(text: str) -> str:
    """GitHub's Markdown strikes out what lies between two tildes, unless they have a space on each side."""
    blocks = re.split(r"(\n\n|\n(?=[-|#]))", text)
    return "".join(_RANGE.sub(" ~ ", block) if block.count("~") > 1 else block for block in blocks)
