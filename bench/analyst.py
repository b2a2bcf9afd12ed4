"""Scores the analyst with no model, through the whole graph: `python -m bench.analyst [-v] [SET...]`.

A case is right when its form is as asked and its result holds every number of an independent query.
The queries of `data/analyst.tsv` read the flat views below and the spreadsheets' plain rows, which
share nothing with the catalogues.
"""

import csv
import json
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from analytics import adding, guard, registry, samples
from bench import SHARED, analyst_sheets
from core.errors import InputError
from core.evidence import Json
from core.settings import Settings
from jipsabu import build_graph

DATA = Path(__file__).parent / "data"
TODAY = date(2026, 12, 25)
_VIEWS = """
CREATE TEMP TABLE f AS
SELECT ch, OrderDate d, CAST(substr(OrderDate, 1, 4) AS INT) y, CAST(substr(OrderDate, 6, 2) AS INT) m,
  CalendarQuarter q, EnglishDayNameOfWeek dow, SalesOrderNumber ord, SalesAmount amt, OrderQuantity qty,
  TotalProductCost cost, DiscountAmount disc, TaxAmt tax, Freight freight, EnglishProductName prod,
  ModelName model, Color color, EnglishProductSubcategoryName sub, EnglishProductCategoryName cat,
  SalesTerritoryRegion region, SalesTerritoryCountry country, SalesTerritoryGroup grp,
  EnglishPromotionName promo, EnglishPromotionType ptype, CustomerKey cust, Gender gender,
  EnglishOccupation job, EnglishEducation edu, MaritalStatus marital, YearlyIncome income,
  TotalChildren kids, ResellerName reseller, BusinessType biz, City city
FROM (SELECT 'I' ch, CustomerKey, NULL ResellerKey, {0} FROM FactInternetSales
  UNION ALL SELECT 'R', NULL, ResellerKey, {0} FROM FactResellerSales)
JOIN DimDate ON DateKey = OrderDateKey JOIN DimProduct USING (ProductKey)
JOIN DimProductSubcategory USING (ProductSubcategoryKey) JOIN DimProductCategory USING (ProductCategoryKey)
JOIN DimSalesTerritory USING (SalesTerritoryKey) JOIN DimPromotion USING (PromotionKey)
LEFT JOIN DimCustomer c USING (CustomerKey) LEFT JOIN DimReseller r USING (ResellerKey)
LEFT JOIN DimGeography g ON g.GeographyKey = IFNULL(c.GeographyKey, r.GeographyKey);
CREATE TEMP VIEW i AS
SELECT substr(occurred_at, 1, 10) d, substr(occurred_at, 12, 2) h, status = 'ERROR' bad, *
FROM interface_log JOIN interfaces USING (interface_id);
CREATE TEMP VIEW s AS
SELECT substr(measured_at, 1, 10) d, substr(measured_at, 12, 2) h, * FROM server_metrics;
CREATE TEMP VIEW e AS SELECT substr(occurred_at, 1, 10) d, * FROM server_log;
""".format(
    "ProductKey, PromotionKey, SalesTerritoryKey, OrderDateKey, OrderDate, SalesOrderNumber, SalesAmount,"
    " OrderQuantity, TotalProductCost, DiscountAmount, TaxAmt, Freight"
)


@dataclass(frozen=True)
class Case:
    set: str
    turns: list[str]
    form: str
    """`ask` where no query can answer the question, so that any figure is wrong."""
    sql: str


def cases(shared: Path) -> Iterator[Case]:
    for line in (shared / "questions" / "analyst.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        yield Case("dev", row["turns"], row["form"], row["sql"])
    with (DATA / "analyst.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield Case(row["set"], row["turns"].split(" >> "), row["form"], row["sql"] or "")


def reference(settings: Settings, *, views: bool = True) -> sqlite3.Connection:
    """Plain sqlite3 over all the registered files."""
    db = sqlite3.connect(":memory:", uri=True)
    for place, database in enumerate(registry.databases(settings)):
        samples.refresh(database)
        db.execute(f"ATTACH ? AS d{place}", [f"{Path(database.location).as_uri()}?mode=ro"])
    db.executescript(_VIEWS if views else "")
    return db


def _numbers(rows: Iterable[Iterable[Any]]) -> list[float]:
    return [cell for row in rows for cell in row if isinstance(cell, int | float)]


def form_of(answer: Json) -> str:
    if answer["chart"]:
        mark = answer["chart"]["mark"]["type"]
        return "pie" if mark == "arc" else str(mark)
    text = answer["text"]
    return "sentence" if "| ---" not in text else "pivot" if "표의 값:" in text else "table"


def verdict(case: Case, answer: Json, db: sqlite3.Connection) -> str:
    if answer["status"] != "answered" or not answer["sql"]:
        refused = "asked" if answer["status"] == "needs_info" else "declined"
        return "right" if case.form == "ask" else refused
    if case.form == "ask":
        return "wrong"
    gold = db.execute(case.sql).fetchall()
    rows = answer["table"]["rows"] if answer["table"] else []
    found, wanted = _numbers(rows), _numbers(gold)
    if not wanted or not all(any(abs(abs(a) - abs(b)) <= 0.011 for b in found) for a in wanted):
        return "wrong"
    if len(rows) > len(gold) > 1 or (len(gold) == 1 and len(rows) > len(wanted) and case.form != "any"):
        return "wrong"
    return "right" if case.form in ("any", form_of(answer)) else "other form"


def _passes_guard(sql: str) -> bool:
    try:
        guard.check(sql, "sqlite")
    except InputError:
        return False
    return True


def main(arguments: list[str]) -> None:
    sets = [argument for argument in arguments if argument != "-v"]
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    times = []
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), data_folder=Path(home), today=TODAY)
        adding.add(settings, "sales", str(SHARED / "databases" / "adventureworks.sqlite"))
        graph = build_graph(settings)
        with closing(reference(settings)) as db:
            for file in analyst_sheets.write(Path(home), db):
                adding.add(settings, file.stem, str(file))
            for number, case in enumerate(c for c in cases(SHARED) if not sets or c.set in sets):
                config: Any = {
                    "configurable": {"user_id": "bench", "thread_id": f"t{number}", "profile": "analyst"}
                }
                for question in case.turns:
                    start = time.perf_counter()
                    answer = graph.invoke({"question": question}, config)["answer"]
                    times.append(time.perf_counter() - start)
                result = verdict(case, answer, db)
                tally[case.set][result] += 1
                if result != "right" or "-v" in arguments:
                    text = answer["text"] if "-v" in arguments else answer["text"].partition("\n")[0]
                    print(f"[{result}] {' >> '.join(case.turns)}\n    {text}")
    for name, counts in tally.items():
        print(
            f"{name}: {counts.total()} questions, "
            + ", ".join(f"{n} {kind}" for kind, n in counts.most_common())
        )
    print(f"median turn: {1000 * statistics.median(times):.0f} ms")
    lines = (SHARED / "databases" / "works_cycles_questions.jsonl").read_text("utf-8").splitlines()
    passed = sum(_passes_guard(json.loads(line)["sql"]) for line in lines)
    print(f"guard: {passed} of {len(lines)} real queries pass")


if __name__ == "__main__":
    main(sys.argv[1:])
