"""The deals at hand, from files and from the API, in `<home>/prices/deals.sqlite`."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from core.errors import StorageError
from core.evidence import Json
from core.settings import Settings
from housing.prices.deals import Deal
from services.prices.api import Batch

FORMAT = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS deals ({", ".join(Deal._fields)});
CREATE INDEX IF NOT EXISTS by_district ON deals (district, kind, day);
CREATE INDEX IF NOT EXISTS by_town ON deals (town, day, amount);
CREATE TABLE IF NOT EXISTS fetched (district, kind, is_sale, month, day,
    PRIMARY KEY (district, kind, is_sale, month));
PRAGMA user_version = {FORMAT};
"""
# Deals have no id, and two real ones can look alike. So a load replaces all stored rows that look like one
# of its own. The province stands in for the district, which may have been divided since.
_DROP_ALIKE = """DELETE FROM deals WHERE town = ? AND day = ? AND amount = ? AND rent = ? AND kind = ?
AND trade = ? AND building = ? AND abs(area - ?) < 0.01 AND floor IS ? AND substr(district, 1, 2) = ?"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def path(settings: Settings) -> Path:
    return settings.home / "prices" / "deals.sqlite"


@contextmanager
def _opened(settings: Settings) -> Iterator[sqlite3.Connection]:
    settings.folder("prices")
    try:
        with closing(sqlite3.connect(path(settings), timeout=15)) as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise StorageError(
                    "더 새로운 버전의 집사부가 저장한 실거래가입니다. 집사부를 업그레이드해 주세요."
                )
            if found < FORMAT:
                db.executescript(_SCHEMA)
            with db:
                yield db
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED:
            raise StorageError(
                f"실거래가를 저장하거나 읽지 못했습니다({error}). 권한과 빈 공간을 확인해 주세요."
            ) from error
        with suppress(OSError):
            path(settings).replace(path(settings).with_suffix(".damaged"))
        raise StorageError(
            "저장된 실거래가 파일이 손상되어 새로 시작합니다. CSV는 `jipsabu prices add`로 다시 넣어 주세요."
        ) from error


def add(settings: Settings, deals: Sequence[Deal]) -> None:
    with _opened(settings) as db:
        _merge(db, deals)


def replace(settings: Settings, fetched: Mapping[Batch, Sequence[Deal]]) -> None:
    """The API's month replaces the stored one, unless it is empty: a retired code looks the same."""
    today = settings.now().date().isoformat()
    with _opened(settings) as db:
        for batch, deals in fetched.items():
            if deals:
                db.execute(
                    "DELETE FROM deals WHERE district = ? AND kind = ? AND (trade = 'sale') = ? "
                    "AND substr(day, 1, 7) = ?",
                    batch,
                )
                _merge(db, deals)
            db.execute("REPLACE INTO fetched VALUES (?, ?, ?, ?, ?)", (*batch, today))


def _merge(db: sqlite3.Connection, deals: Sequence[Deal]) -> None:
    alike = {
        (d.town, d.day, d.amount, d.rent, d.kind, d.trade, d.building, d.area, d.floor, d.district[:2])
        for d in deals
    }
    db.executemany(_DROP_ALIKE, alike)
    db.executemany(f"INSERT INTO deals VALUES ({', '.join('?' * len(Deal._fields))})", deals)


def not_fetched_today(settings: Settings, wanted: Sequence[Batch]) -> list[Batch]:
    """Old months are fetched again too, since a sale can be cancelled long after it was reported."""
    with _opened(settings) as db:
        query = "SELECT district, kind, is_sale, month FROM fetched WHERE day = ?"
        fresh = set(db.execute(query, (settings.now().date().isoformat(),)))
    return [batch for batch in wanted if batch not in fresh]


def load(settings: Settings, codes: Sequence[str] | None = None) -> list[Deal]:
    where = f"WHERE district IN ({', '.join('?' * len(codes))})" if codes else ""
    with _opened(settings) as db:
        return [Deal(*row) for row in db.execute(f"SELECT * FROM deals {where}", codes or ())]


def places(settings: Settings) -> list[tuple[str, str, str]]:
    """Each district's code, town and building that has a deal."""
    with _opened(settings) as db:
        return db.execute("SELECT DISTINCT district, town, building FROM deals").fetchall()


def holdings(settings: Settings) -> list[Json]:
    with _opened(settings) as db:
        db.row_factory = sqlite3.Row
        rows = db.execute(
            "SELECT district, kind, trade, sum(NOT cancelled) AS count, sum(cancelled) AS cancelled, "
            "min(day) AS first, max(day) AS last FROM deals GROUP BY 1, 2, 3"
        )
        return [dict(row) for row in rows]
