"""Rules as dated data: the shipped tables, and the rows that an operator adds under `<home>/rules/`."""

import logging
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import ValidationError

from core.errors import InputError
from core.wordlists import read_toml
from housing.rules import recovery, support, taxes  # noqa: F401  Each declares its tables.
from housing.rules.rows import TABLES, Row
from korean.dates import format_date

log = logging.getLogger("jipsabu.rules")
R = TypeVar("R", bound=Row)
_Entry = tuple[str, dict[str, Any]]
# A row takes what it leaves out from the row before it, but never its standing.
_OWN = ("start", "checked", "confidence", "until", "stress_after")


class Rules:
    """Every table, oldest row first. An operator's row that fails validation is left out and reported."""

    def __init__(self, files: tuple[Path, ...] = ()) -> None:
        self._added: dict[str, list[_Entry]] = defaultdict(list)
        self._rows: dict[str, list[Row]] = {}
        self._problems: dict[str, list[str]] = defaultdict(list)
        for file in files:
            try:
                tables = _read(file)
            except (OSError, ValueError) as error:
                self._reject("", file.name, str(error))
                continue
            for table, rows in tables.items():
                if table in TABLES and isinstance(rows, list) and all(isinstance(r, dict) for r in rows):
                    self._added[table] += [(file.name, row) for row in rows]
                else:
                    self._reject("", file.name, f"{table!r} is not a list of [[rows]] of a known table")

    def rows(self, kind: type[R]) -> list[R]:
        if kind.table not in self._rows:
            self._rows[kind.table] = self._build(kind)
        return cast(list[R], self._rows[kind.table])

    def on(self, kind: type[R], day: date) -> R:
        """The row in force on that day."""
        rows = self.rows(kind)
        if day < rows[0].start:
            raise InputError(
                f"{kind.title} 자료는 {format_date(rows[0].start)}부터만 있어 계산할 수 없습니다."
            )
        return [row for row in rows if row.start <= day][-1]

    def ending(self, today: date, by: date) -> list[Row]:
        """The rows in force that hold no later than `by`, with no row to follow them in time."""
        rows = (self.on(kind, today) for kind in TABLES.values() if self.rows(kind)[0].start <= today)
        return [
            row
            for row in rows
            if row.until
            and row.until <= by
            and self.on(type(row), max(today, row.until + timedelta(1))) is row
        ]

    def problems(self, *kinds: type[Row]) -> list[str]:
        """Why added rows of these tables, by default of all, were left out."""
        kinds = kinds or tuple(TABLES.values())
        for kind in kinds:
            self.rows(kind)
        return [problem for table in ("", *(k.table for k in kinds)) for problem in self._problems[table]]

    def _build(self, kind: type[Row]) -> list[Row]:
        shipped: list[_Entry] = [("", row) for row in _shipped()[kind.table]]
        rows: list[Row] = []
        inherited: dict[str, Any] = {}
        for file, entry in sorted(shipped + self._added[kind.table], key=lambda e: str(e[1].get("start"))):
            try:
                rows.append(kind.model_validate(inherited | entry))
            except ValidationError as error:
                if not file:
                    raise
                causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
                self._reject(kind.table, file, f"[[{kind.table}]] {'; '.join(causes)}")
            else:
                inherited = {key: value for key, value in (inherited | entry).items() if key not in _OWN}
        return rows

    def _reject(self, table: str, file: str, cause: str) -> None:
        log.warning("rule_rejected", extra={"file": file, "cause": cause})
        self._problems[table].append(f"{file}: {cause}")


def load(home: Path | None = None) -> Rules:
    """The rules, with an operator's rows if `home` is given. An edited file takes effect at once."""
    files = sorted((home / "rules").glob("*.toml")) if home else []
    return _load(
        tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.is_file())
    )


@lru_cache(maxsize=4)
def _load(stamps: tuple[tuple[Path, int, int], ...]) -> Rules:
    return Rules(tuple(stamp[0] for stamp in stamps))


@cache
def _shipped() -> dict[str, list[dict[str, Any]]]:
    files = (Path(__file__).parent / "tables").glob("*.toml")
    return {table: rows for file in files for table, rows in _read(file).items()}


def _read(file: Path) -> dict[str, Any]:
    return read_toml(file, Decimal)
