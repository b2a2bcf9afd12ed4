"""What the words around a figure make of it. The patterns are in `wording.toml`."""

import re

from checks.figures import Figure
from core.wordlists import beside

_MOST_ADVISED_DAYS = 31


def pattern(rule: str) -> str:
    return str(beside(__file__)[rule])


def has(rule: str, text: str) -> re.Match[str] | None:
    return re.search(pattern(rule), text)


def label(kind: str) -> str:
    return str(beside(__file__)["labels"][kind])


def around(text: str, figure: Figure) -> tuple[str, str]:
    return text[: figure.start].replace("*", ""), text[figure.end :].replace("*", "")


def is_limit(text: str, figure: Figure) -> bool:
    """Whether the sentence makes a limit or an entitlement of the figure."""
    before, after = around(text, figure)
    if has("denial", after) or has("reported", after):
        return False
    is_day = figure.kind == "date" or figure.names_month
    return bool(has("limit_before", before) or (not is_day and has("limit_after", after)))


def is_advice(text: str, figure: Figure) -> bool:
    """How long to wait or to allow, which no evidence settles: `2~3일 안에 답이 없으면`."""
    short = (
        figure.kind == "days" and not isinstance(figure.value, tuple) and figure.value <= _MOST_ADVISED_DAYS
    )
    return short and bool(has("advice_after", around(text, figure)[1])) and not has("obligation", text)


def bound(after: str) -> bool | None:
    """Whether a figure itself falls with what is above it (이상, 미만) or below it (이하, 초과)."""
    after = after.replace("*", "")
    return True if has("bound_above", after) else False if has("bound_below", after) else None


def is_korean(text: str) -> bool:
    """Citations stay Korean in any language, so what is in brackets does not count."""
    letters = re.findall(r"[^\W\d]", re.sub(r"\([^()]*\)", "", text))
    return 5 * sum("가" <= letter <= "힣" for letter in letters) >= len(letters)
