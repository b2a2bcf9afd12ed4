"""The YAML block at the top of a Markdown file."""

import re

import yaml

from core.evidence import Json

_BLOCK = re.compile(r"\ufeff?---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# Every value stays a string, so that 0010 is not read as an octal number.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split_front_matter(markdown: str) -> tuple[Json, str]:
    """The block's mapping (empty when there is none) and the body. Raises ValueError on bad YAML."""
    markdown = markdown.replace("\r\n", "\n")
    block = _BLOCK.match(markdown)
    if block is None:
        return {}, markdown
    try:
        head = yaml.load(block[1], _LOADER)
    except yaml.YAMLError as error:
        raise ValueError(f"머리말(YAML)을 읽을 수 없습니다: {' '.join(str(error).split())}") from error
    return (head if isinstance(head, dict) else {}), markdown[block.end() :]
