"""Loads the shipped guides and the user's own."""

from core.settings import SHIPPED_GUIDES, Settings
from ingest.guides.guide import Guide, is_guide, parse

_seen: dict = {}


def shelf(settings: Settings) -> dict[str, Guide]:
    if not _seen:
        for path in sorted(SHIPPED_GUIDES.rglob("*.md")):
            try:
                _seen[path.stem] = parse(path.stem, path.read_text("utf-8"))
            except ValueError as error:
                print(path, error)
    return _seen
