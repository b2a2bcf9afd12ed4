"""The names of laws. A name matches whole or not at all, so 난민법 is never taken for 민법."""

import re
import unicodedata
from functools import cache

from core.wordlists import beside
from ingest.laws import manifest

_SUBORDINATE = re.compile(r"\s*(시행령|시행규칙)$")


def squash(name: str) -> str:
    """The key of a law: its name without spaces and brackets."""
    return re.sub(r"[\s「」『』ㆍ·]", "", unicodedata.normalize("NFC", name))


@cache
def known() -> dict[str, str]:
    """Official names by the key of every name that they go by."""
    aliases = beside(__file__)["aliases"]
    names = {squash(alias): name for name, others in aliases.items() for alias in others}
    return names | {squash(name): name for name in manifest.laws()}


def split(name: str) -> tuple[str, str]:
    """The act's name, and 시행령, 시행규칙 or nothing."""
    found = _SUBORDINATE.search(name)
    return (name[: found.start()], found[1]) if found else (name, "")


def official(name: str) -> str:
    """The official name, or the given one when it is unknown."""
    act, kind = split(" ".join(name.strip("「」『』 ").split()))
    return f"{known().get(squash(act), act)} {kind}".strip()


def link(law: str, article: str = "") -> str:
    """The official text, which needs no key. The site has no such address for a 별표."""
    page = f"https://www.law.go.kr/법령/{squash(law)}"
    return f"{page}/{article}" if article.startswith("제") else page
