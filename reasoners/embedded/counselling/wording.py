"""The answer's shape, and the sentences in `wording.toml`."""

from collections.abc import Mapping, Sequence
from string import Template

from core.wordlists import beside
from korean.particles import settle

SUMMARY, DETAIL, CAUTION, NEXT = "핵심 요약", "상세 설명", "주의사항", "추가 확인"
WORDING = beside(__file__)


def say(name: str, **values: str) -> str:
    return settle(Template(WORDING[name]).substitute(values))


def layout(parts: Mapping[str, Sequence[str]]) -> str:
    """Markdown with a heading for each part that has lines."""
    return "\n\n".join("\n".join([f"## {heading}", *lines]) for heading, lines in parts.items() if lines)
