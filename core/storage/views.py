"""The SQL behind `records.View`: an index on the store's own table, so that there is no copy to go stale."""

from collections.abc import Callable

from core import tickets, unanswered
from core.records import View

VIEWS = (tickets.WAITING, tickets.LATEST, tickets.OF_USER, unanswered.LATEST, unanswered.OF_USER)
Field = Callable[[str], str]
"""A backend's expression for one field of a record."""


def index(view: View, field: Field) -> str:
    columns = ", ".join([field(view.match), *_order(view, field)])
    return f"CREATE INDEX IF NOT EXISTS {view.name} ON store ({columns}) WHERE {_space(view)}"


def query(view: View, field: Field, slot: str, hint: str = "") -> str:
    """Takes the value to match, a limit and an offset."""
    where = f"{_space(view)} AND {field(view.match)} = {slot}"
    order = ", ".join(_order(view, field))
    return f"SELECT value FROM store {hint} WHERE {where} ORDER BY {order} LIMIT {slot} OFFSET {slot}"


def _space(view: View) -> str:
    return f"prefix = '{'.'.join(view.space)}'"


def _order(view: View, field: Field) -> list[str]:
    return [f"{field(name[1:])} DESC" if name.startswith("-") else field(name) for name in view.order]
