"""The SELECTs that read the tables themselves: which rows count, and their totals."""

from dataclasses import dataclass, field
from datetime import datetime

from analytics import dialects
from analytics.catalogue import Catalogue
from analytics.composer import periods
from analytics.composer.conditions import implied
from analytics.dialects import literal, quote
from analytics.request import TIME, Cycle, Figure, Filter, Period, Request, UnclearError

_PER = {"year": "연", "quarter": "분기 ", "month": "월", "week": "주 ", "day": "일"}
_BEFORE = {"year": "전년", "quarter": "전 분기", "month": "전월", "week": "전주", "day": "전일"}
_HOW = {"avg": "평균 {}", "max": "최대 {}", "min": "최소 {}", "sum": "{} 합계"}


@dataclass
class Column:
    name: str
    role: str
    """`key`, `value`, or what was derived from the values: `change`, `rate`, `share`, `running`, `total`."""
    unit: str = ""
    group: str = ""
    side: str = ""


@dataclass
class Side:
    label: str
    periods: list[Period]
    filters: list[Filter]
    shift: str = ""
    cycle: Cycle | None = None
    lifted: str = ""
    """The threshold or cycle that the whole of a share goes without."""


@dataclass
class Query:
    sql: str = ""
    columns: list[Column] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    """Every period that the SQL reads."""

    def of(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]


def figure_name(figure: Figure, catalogue: Catalogue, table: str) -> str:
    measure = catalogue.measure(table, figure.measure)
    if figure.per:
        each = _PER[figure.per[1:]] if figure.per.startswith(TIME) else f"{figure.per}당 "
        return f"{each}평균 {measure.name}"
    how = figure.how or ("" if not measure.column else "sum" if measure.additive else "avg")
    return _HOW[how].format(measure.name) if how else measure.name


class Selects:
    def __init__(self, request: Request, catalogue: Catalogue, dialect: str) -> None:
        self.request, self.catalogue, self.dialect = request, catalogue, dialect
        self.date = catalogue.tables[request.table].date or ""
        self.needed: list[str] = []
        self.steps: dict[str, str] = {}
        self.counts: set[str] = set()
        confined = implied(request, catalogue).items()
        held = [Filter(dimension=name, values=[value]) for name, value in confined]
        self.filters = request.filters + [f for f in held if f not in request.filters]
        self.groups = list(request.groups)
        # The share of a few named items is of the whole, so they are picked out only afterwards.
        of_all = request.share and request.form != "pie"
        self.picked = [f for f in self.filters if of_all and not f.negated and f.dimension == self.groups[-1]]
        self.filters = [f for f in self.filters if f not in self.picked]
        self.sides = self._sides()

    def _sides(self) -> list[Side]:
        """The sets of rows to put side by side; the base comes first."""
        request, filters = self.request, self.filters
        if apart := request.apart:
            if request.part or request.contrast or request.previous is not None or len(request.periods) > 1:
                raise UnclearError("many_cycles")
            return [Side(cycle.label, request.periods, filters, cycle=cycle) for cycle in apart]
        if request.part:
            named = [cycle.label for cycle in request.cycles if cycle.grain == request.part] or [
                "기준에 해당하는"
            ]
            label = self._label(part) if (part := request.filter_on(request.part)) else named[0]
            whole = [f for f in filters if f.dimension != request.part]
            return [
                Side("전체", request.periods, whole, lifted=request.part),
                Side(label, request.periods, filters),
            ]
        if request.contrast and (pair := request.filter_on(request.contrast)):
            singles = [Filter(dimension=pair.dimension, values=[value]) for value in pair.values]
            others = [f for f in filters if f is not pair]
            return [Side(self._label(one), request.periods, [*others, one]) for one in singles]
        if request.previous is not None:
            before = [periods.earlier(period, request.previous) for period in request.periods]
            if not request.times:
                return [Side(ps[0].label, ps, filters) for ps in (before, request.periods)]
            return [
                Side(_BEFORE.get(request.previous, "이전"), before, filters, request.previous),
                Side("", request.periods, filters),
            ]
        if len(request.periods) < 2 or request.merged:
            return [Side("", request.periods, filters)]
        units = {period.unit for period in request.periods}
        self.groups = [group for group in self.groups if {group[1:]} != units]
        cyclic = ("@hour", "@weekday", *(("@month", "@quarter", "@half") if units == {"year"} else ()))
        if any(group.startswith(TIME) and group not in cyclic for group in self.groups):
            return [Side("", request.periods, filters)]
        return [Side(period.label, [period], filters) for period in request.periods]

    def _label(self, condition: Filter) -> str:
        return "·".join(str(self.catalogue.dimension(condition.dimension).label(v)) for v in condition.values)

    def _dimension(self, name: str) -> str:
        dimension = self.catalogue.dimension(name)
        self.needed.append(dimension.table)
        return dimension.sql

    def _grain(self, group: str) -> str:
        by_year = "@year" in self.groups or (len(self.sides) > 1 and self.request.several)
        return group[1:] + ("_of_year" if by_year and group in ("@month", "@quarter", "@half") else "")

    def _key(self, group: str, shift: str = "") -> str:
        if not group.startswith(TIME):
            return self._dimension(group)
        moved = (periods.MONTHS.get(shift, 0), periods.DAYS.get(shift, 0))
        date = dialects.later(self.date, *moved, self.dialect) if shift else self.date
        return dialects.bucket(self._grain(group), date, self.dialect)

    def _figure(self, figure: Figure) -> str:
        measure = self.catalogue.measure(self.request.table, figure.measure)
        if figure.per:
            per = figure.per
            timed = per.startswith(TIME)
            each = dialects.bucket(per[1:], self.date, self.dialect) if timed else self._dimension(per)
            return f"1.0 * {measure.sql} / NULLIF(COUNT(DISTINCT {each}), 0)"
        return f"{figure.how.upper()}({measure.column})" if figure.how else measure.sql

    def _within(self, period: Period) -> str:
        def edge(operator: str, moment: datetime) -> str:
            if moment.time() == datetime.min.time():
                return f"{self.date} {operator} '{moment.date()}'"
            date = f"datetime({self.date})" if self.dialect == "sqlite" else self.date
            return f"{date} {operator} '{moment:%Y-%m-%d %H:%M:%S}'"

        return " AND ".join(
            edge(op, moment) for op, moment in ((">=", period.start), ("<", period.end)) if moment
        )

    def _rows(self, side: Side) -> str:
        request = self.request
        spans = [self._within(period) for period in side.periods]
        tests = spans if len(spans) < 2 else ["(" + " OR ".join(f"({span})" for span in spans) + ")"]
        tests += [f"NOT ({self._within(period)})" for period in request.skipped]
        for cycle in (c for c in request.cycles if c not in request.apart or c is side.cycle):
            bucket = dialects.bucket(cycle.grain, self.date, self.dialect)
            tests += [f"{bucket} IN ({', '.join(map(str, cycle.values))})"] * (cycle.grain != side.lifted)
        for condition in side.filters:
            sql, listed = self._dimension(condition.dimension), ", ".join(map(literal, condition.values))
            among = f"{sql} = {listed}" if len(condition.values) == 1 else f"{sql} IN ({listed})"
            tests.append(f"({sql} NOT IN ({listed}) OR {sql} IS NULL)" if condition.negated else among)
        for bound in (b for b in request.bounds if b.on != "totals" and b.name != side.lifted):
            by_row = bound.on == "rows" and self.catalogue.measure(request.table, bound.name).column
            tests.append(f"{by_row or self._dimension(bound.name)} {bound.operator} {literal(bound.number)}")
        where = "\nWHERE " + "\n  AND ".join(tests) if tests else ""
        return dialects.from_clause(self.catalogue, request.table, self.needed) + where

    def _totals(self, keys: list[Column], selected: list[str], side: Side) -> str:
        named = [f"{self._key(key.group, side.shift)} AS {quote(key.name)}" for key in keys]
        grouped = "\nGROUP BY " + ", ".join(str(i + 1) for i in range(len(keys))) if keys else ""
        return "SELECT " + ",\n  ".join(named + selected) + "\n" + self._rows(side) + grouped

    def _rounded(self, sql: str, name: str, unit: str) -> str:
        places = 0 if unit == "원" else self.request.decimals
        whole = name in self.counts
        return f"{sql if whole else dialects.rounded(sql, places, self.dialect)} AS {quote(name)}"

    def _finish(self, sql: str, columns: list[Column]) -> Query:
        paths = self.catalogue.paths(self.request.table)
        tables = dict.fromkeys([self.request.table, *(t for name in self.needed for t, _ in paths[name])])
        read = [period for side in self.sides if not side.shift for period in side.periods]
        return Query(dialects.with_clause(self.catalogue, tables, self.steps) + sql, columns, read)

    def detail(self) -> Query:
        """The rows themselves, newest first unless an order is asked for."""
        request, catalogue = self.request, self.catalogue
        own = catalogue.paths(request.table)
        shown = [
            d for d in catalogue.dimensions if d.table == request.table or (d.entity and d.table in own)
        ][:8]
        valued = [m for m in catalogue.measures if m.table == request.table and m.column]
        if request.apart:
            raise UnclearError("many_cycles")
        if not valued and not catalogue.measure(request.table, request.figures[0].measure).default:
            raise UnclearError("list_what", options=(f"{d.name}별" for d in shown))
        named = {catalogue.tables[request.table].date_name: self.date} if self.date else {}
        named |= {d.name: self._dimension(d.name) for d in shown} | {m.name: m.column or "" for m in valued}
        ranked = catalogue.measure(request.table, request.figures[0].measure).column
        by = ranked if request.order else self.date
        order = f"\nORDER BY {by} {'ASC' if request.order == 'low' else 'DESC'} NULLS LAST" if by else ""
        limit = f"\nLIMIT {request.limit}" if request.limit else ""
        limit = f"\nLIMIT 1 OFFSET {request.limit - 1}" if request.limit and request.nth else limit
        selected = ",\n  ".join(f"{sql} AS {quote(name)}" for name, sql in named.items())
        rows = self._rows(Side("", request.periods, self.filters))
        columns = [Column(n, "key", group=n if n in [d.name for d in shown] else "") for n in named]
        return self._finish(f"SELECT {selected}\n{rows}{order}{limit}", columns)
