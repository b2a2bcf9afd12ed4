"""Made-up sales over the same years as the real AdventureWorksDW, so that one question suits both."""

import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta
from random import Random
from typing import Any

from analytics import catalogue, registry

_FIRST, _LAST, _CALLS_FROM = date(2010, 12, 29), date(2014, 1, 28), date(2014, 5, 1)
_PRICES = {1: 1500, 2: 260, 3: 45, 4: 25}
_DISCOUNTS = {1: 0.0, 2: 0.05, 3: 0.15}
_CUSTOMERS, _RESELLERS, _ORDERS = 400, 40, 2400


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _key(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


def fill(db: sqlite3.Connection) -> None:
    dice = Random(2013)
    described = catalogue.load(registry.SHIPPED / "sales.toml")

    def pick(*dimensions: str) -> list[str]:
        return [dice.choice(list(described.dimension(name).values)[:5]) for name in dimensions]

    days = [_FIRST + timedelta(n) for n in range((_CALLS_FROM - _FIRST).days + 30)]
    calendar = [
        (_key(d), str(d), f"{d:%A}", d.month, (d.month + 2) // 3, (d.month + 5) // 6, d.year) for d in days
    ]
    _insert(db, "DimDate", calendar)

    products: list[tuple[Any, ...]] = []
    for kind, name, category in db.execute("SELECT * FROM DimProductSubcategory").fetchall():
        for model in (f"Sample {name} {number}" for number in (100, 200, 300)):
            price = round(_PRICES[category] * dice.uniform(0.5, 1.9), 2)
            traits = [*pick("색상"), dice.choice("SML"), *pick("제품 라인", "제품 등급", "스타일")]
            cost = round(price * dice.uniform(0.45, 0.62), 2)
            products.append((len(products) + 1, kind, f"{model} {traits[0]}", model, *traits, cost, price))
    _insert(db, "DimProduct", products)

    home = [dice.choice((*range(1, 11), 1, 4, 4, 6)) for _ in range(_CUSTOMERS)]
    home[:10] = range(1, 11)
    customers = [
        (key, place, "Sample", f"Customer {key}",
         *pick("성별", "결혼 여부", "학력", "직업", "통근 거리", "주택 소유"),
         dice.randint(1, 15) * 10_000, dice.randint(0, 4), dice.randint(0, 3))
        for key, place in enumerate(home)
    ]  # fmt: skip
    _insert(db, "DimCustomer", customers)
    _insert(
        db, "DimReseller", [(k, home[k], f"Sample Shop {k + 1}", *pick("업태")) for k in range(_RESELLERS)]
    )

    lines: dict[bool, list[tuple[Any, ...]]] = {True: [], False: []}
    for order in range(_ORDERS):
        online = order % 4 > 0
        # The exponent makes business grow from year to year.
        day = days[round((_LAST - _FIRST).days * (order / (_ORDERS - 1)) ** 0.75)]
        buyer = dice.randrange(_CUSTOMERS if online else _RESELLERS)
        for line in range(1, dice.randint(2, 4)):
            product, *_, cost, listed = dice.choice(products)
            quantity, price = (1, listed) if online else (dice.randint(2, 12), round(listed * 0.7, 2))
            promotion = 1 if dice.random() < 0.85 else 3 if online else 2
            discount = round(quantity * price * _DISCOUNTS[promotion], 2)
            amount = quantity * price - discount
            money = (round(value, 2) for value in (cost * quantity, amount, amount * 0.08, amount * 0.025))
            keys = (buyer, product, _key(day), promotion, 100, home[buyer], f"SO{order + 10_000}", line)
            lines[online].append((*keys, quantity, price, discount, *money, str(day)))
    _insert(db, "FactInternetSales", lines[True])
    _insert(db, "FactResellerSales", lines[False])

    shifts = [
        (None, _key(day), "holiday" if day.weekday() > 4 else "weekday", shift,
         calls := dice.randint(90, 600),
         int(calls * dice.uniform(0.5, 0.8)), dice.randint(0, 3), round(dice.uniform(0.03, 0.2), 2), str(day))
        for day in days[-30:]
        for shift in ("AM", "PM1", "PM2", "midnight")
    ]  # fmt: skip
    _insert(db, "FactCallCenter", shifts)
