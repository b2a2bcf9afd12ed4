"""Two made-up office spreadsheets for `bench.analyst`, and the clean rows that they stand for."""

import csv
import sqlite3
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any

import openpyxl

from korean.money import MAN, format_won

_STAFF = {
    "영업1팀": "김하늘 박도윤",
    "영업2팀": "이서연 최민준",
    "개발팀": "정지우 한예린",
    "총무팀": "오세진",
}
_CLIENTS = ("가온물산", "누리상사", "다솜전자", "라온식품", "마루건설", "바른유통")


def _expenses(dice: Random) -> list[tuple[Any, ...]]:
    return [
        (
            team,
            str(date(2026, 1, 2) + timedelta(day)),
            dice.choice(people.split()),
            dice.choice(("출장비", "회의비", "교육비", "소모품비", "접대비")),
            dice.choice(("법인카드", "법인카드", "계좌이체", "현금")),
            dice.randint(8, 900),
        )
        for team, people in _STAFF.items()
        for day in sorted(dice.sample(range(355), 45))
    ]


def _contracts(dice: Random) -> list[tuple[Any, ...]]:
    return [
        (
            str(date(2025, 1, 6) + timedelta(day)),
            dice.choice(_CLIENTS),
            dice.choice(("서울", "서울", "경기", "부산", "대전")),
            dice.choice(("신규", "갱신", "유지보수")),
            dice.choice(("완료", "완료", "진행중", "취소")),
            dice.randint(1, 60),
            dice.randint(3, 250) * 100 * MAN,
        )
        for day in sorted(dice.sample(range(710), 120))
    ]


def write(folder: Path, db: sqlite3.Connection) -> list[Path]:
    """The files as an office keeps them. `db` gets their plain rows, as the tables `x` and `c`."""
    dice = Random(2026)
    expenses, contracts = _expenses(dice), _contracts(dice)
    db.execute("CREATE TEMP TABLE x (team, d, who, item, pay, amt)")
    db.executemany("INSERT INTO x VALUES (?, ?, ?, ?, ?, ?)", expenses)
    db.execute("CREATE TEMP TABLE c (d, client, region, kind, state, qty, amt)")
    db.executemany("INSERT INTO c VALUES (?, ?, ?, ?, ?, ?, ?)", contracts)

    book = openpyxl.Workbook()
    page = book.worksheets[0]
    page.append(["2026년 경비 사용 내역", None, None, None, None, "(단위: 천원)"])
    page.append(["부서", "사용일", "사용자", "계정과목", "결제수단", "금액"])
    for _, group in groupby(expenses, key=lambda row: row[0]):
        rows, first = list(group), page.max_row + 1
        for row in [*rows, (None, "소계", None, None, None, sum(row[-1] for row in rows))]:
            page.append(row)
        page.merge_cells(f"A{first}:A{page.max_row}")
    page.append(["계", None, None, None, None, sum(row[-1] for row in expenses)])
    book.save(folder / "경비.xlsx")

    with (folder / "계약.csv").open("w", encoding="cp949", newline="") as file:
        out = csv.writer(file)
        out.writerow(["No", "계약일", "고객사", "지역", "계약유형", "진행상태", "수량", "계약금액"])
        for number, (day, *labels, count, won) in enumerate(contracts, 1):
            out.writerow([number, day.replace("-", "."), *labels, f"{count}대", format_won(won)])
        out.writerow(["", "", "총 계", "", "", "", "", format_won(sum(row[-1] for row in contracts))])
    return [folder / "경비.xlsx", folder / "계약.csv"]
