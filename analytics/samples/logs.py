"""Made-up interface and server logs. Each day is seeded by its date."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

DAYS = 70
_FAILURE_RATES = (0.02, 0.16, 0.04, 0.06, 0.01, 0.03, 0.09, 0.02)
_ERRORS = ("TIMEOUT", "TIMEOUT", "TIMEOUT", "CONNECTION", "CONNECTION", "VALIDATION", "AUTH", "DUPLICATE")
_EVENTS = (
    *[("INFO", "상태 점검 통과")] * 4,
    ("INFO", "백업 완료"),
    ("WARN", "느린 쿼리 감지"),
    ("WARN", "연결 풀 부족"),
    ("WARN", "인증서 만료 임박"),
    ("ERROR", "프로세스 비정상 종료"),
    ("ERROR", "업스트림 응답 없음"),
)


def _hours(until: datetime) -> Iterator[tuple[datetime, Random, float]]:
    """Each hour, its day's dice and how bad that day is."""
    for back in range(DAYS - 1, -1, -1):
        day = until.replace(hour=0) - timedelta(days=back)
        dice = Random(day.toordinal())
        strain = dice.uniform(0.6, 1.5)
        for hour in range(24 if back else until.hour + 1):
            yield day.replace(hour=hour), dice, strain


def fill_interfaces(db: sqlite3.Connection, until: datetime) -> None:
    rows = []
    for moment, dice, strain in _hours(until):
        stamp = str(moment)
        for i, rate in enumerate(_FAILURE_RATES):
            for _ in range(1 + (9 <= moment.hour < 18 and dice.random() < 0.9 - i / 10)):
                failed = dice.random() < rate * strain
                error = dice.choice(_ERRORS) if failed else None
                elapsed = (120 + 90 * (i * 3 % 8)) * (0.5 + dice.random()) * (6 if error == "TIMEOUT" else 1)
                records = 0 if failed else 1 + int(400 * dice.random())
                rows.append(
                    (stamp, f"IF-{i + 1:03}", "ERROR" if failed else "SUCCESS", error, records, int(elapsed))
                )
    db.executemany("INSERT INTO interface_log VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)


def fill_servers(db: sqlite3.Connection, until: datetime) -> None:
    servers = [name for (name,) in db.execute("SELECT server_name FROM servers ORDER BY rowid")]
    metrics, events = [], []
    for moment, dice, strain in _hours(until):
        stamp = str(moment)
        for i, server in enumerate(servers):
            busy = moment.hour < 5 if server.startswith("batch") else 9 <= moment.hour < 19
            load = strain * (1 if busy else 0.4) * (0.7 + 0.6 * dice.random())
            shares = (
                12 + (28 + 4 * i) * load,
                38 + 5 * i + 14 * load,
                41 + 7 * (i * 5 % 6) + 2 * dice.random(),
            )
            usage = [round(min(share, 99.0), 1) for share in shares]
            metrics.append(
                (stamp, server, *usage, int(5000 * load / (i + 1)), int(60 + (70 + 25 * i) * load))
            )
            if dice.random() < 0.25 + 0.3 * load:
                events.append((stamp, server, *dice.choice(_EVENTS)))
    db.executemany("INSERT INTO server_metrics VALUES (?, ?, ?, ?, ?, ?, ?)", metrics)
    db.executemany("INSERT INTO server_log VALUES (NULL, ?, ?, ?, ?)", events)
