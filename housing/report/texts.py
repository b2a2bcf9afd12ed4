"""The report's wording, from `texts.toml`."""

from typing import Any

from core.wordlists import beside


def texts() -> dict[str, Any]:
    return beside(__file__)


def say(key: str, **values: object) -> str:
    return str(texts()["sentences"][key]).format(**values)
