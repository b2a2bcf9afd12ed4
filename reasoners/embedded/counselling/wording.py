"""The answer's shape, and the sentences in `wording.toml`."""

import re
from collections.abc import Mapping, Sequence
from string import Template

from core.wordlists import beside

SUMMARY, DETAIL, CAUTION, NEXT = "핵심 요약", "상세 설명", "주의사항", "추가 확인"
WORDING = beside(__file__)
_DIGITS_ENDING_IN_A_CONSONANT = "013678"


def say(name: str, **values: str) -> str:
    return re.sub(r"(\w)(\W*)은\(는\)", _topic_particle, Template(WORDING[name]).substitute(values))


def _topic_particle(match: re.Match[str]) -> str:
    letter = match[1]
    closed = (
        (ord(letter) - ord("가")) % 28 if "가" <= letter <= "힣" else letter in _DIGITS_ENDING_IN_A_CONSONANT
    )
    return f"{letter}{match[2]}{'은' if closed else '는'}"


def layout(parts: Mapping[str, Sequence[str]]) -> str:
    """Markdown with a heading for each part that has lines."""
    return "\n\n".join("\n".join([f"## {heading}", *lines]) for heading, lines in parts.items() if lines)
