"""Helpline numbers as `tel:` links in Markdown."""

import re
from collections.abc import Iterable

LINK = re.compile(r"\[([\d-]+)\]\(tel:(\d+)\)")
_NUMBER = r"(?<![\d,.제-])(?:0\d{1,2}-\d{3,4}-\d{4}|1\d{3}-\d{4}|1\d{2,3})(?![\d-]|[,.]\d)"
_CODE_OR_LINK = r"```.*?```|`[^`\n]*`|\[[^\]\n]*\]\([^)\n]*\)|https?://\S+"
_FOUND = re.compile(rf"{_CODE_OR_LINK}|(?P<number>{_NUMBER})", re.DOTALL)
_NAME = re.compile("[가-힣]{2,}")
_ENDS_THERE = re.compile(r"(?! ?(?:[%㎡]|[만억천] ?원|원))(?:\W|$|번(?!지)|에|으?로|[와과을를은는이나]|입니)")
_CUES = ("국번 없이", "전화", "☎")
_NEAR, _NAME_END = 14, 4


def linked(text: str, helplines: Iterable[str]) -> str:
    """A short number such as 126 is also a rate or an article, so it needs its owner's name beside it."""
    cues: dict[str, list[str]] = {}
    for line in helplines:
        for found in re.finditer(_NUMBER, line):
            names = _NAME.findall(line[: found.start()])[-1:] or _NAME.findall(line)[:1]
            cues.setdefault(found[0], [*_CUES]).extend(name[-_NAME_END:] for name in names)

    def link(found: re.Match[str]) -> str:
        number, near = found["number"], text[max(0, found.start() - _NEAR) : found.end() + _NEAR]
        if number not in cues:
            return found[0]
        is_named = _ENDS_THERE.match(text, found.end()) and any(cue in near for cue in cues[number])
        return f"[{number}](tel:{number.replace('-', '')})" if "-" in number or is_named else number

    return _FOUND.sub(link, text) if cues else text


def unlinked(text: str) -> str:
    return LINK.sub(r"\1", text)
