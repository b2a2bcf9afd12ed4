"""Writes the SQL of a request: totals first, then comparison, shares and ranks, each a named step."""

from dataclasses import dataclass, field
from datetime import datetime

from tools.databases import dialects
from tools.databases.catalogue import Catalogue
from tools.databases.composer import periods
from tools.databases.composer.conditions import implied
from tools.databases.composer.request import TIME, Figure, Filter, Period, Request, UnclearError
from tools.databases.dialects import literal, quote

GRAINS = {
    "year": "연도", "half": "반기", "quarter": "분기", "month": "월", "week": "주(시작일)", "day": "날짜",
    "weekday": "요일", "hour": "시간대",
}  # fmt: skip
_PER = {"year": "연", "quarter": "분기 ", "month": "월", "week": "주 ", "day": "일"}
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
class _Side:
    label: str
    periods: list[Period]
    filters: list[Filter]
    shift: str = ""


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
        return f"{_PER[figure.per[1:]] if figure.per.startswith(TIME) else f'{figure.per}당 '}평균 {measure.name}"
    how = figure.how or ("" if not measure.column else "sum" if measure.additive else "avg")
    return _HOW[how].format(measure.name) if how else measure.name


class _Writer:
    def __init__(self, request: Request, catalogue: Catalogue, dialect: str) -> None:
        self.request, self.catalogue, self.dialect = request, catalogue, dialect
        self.date = catalogue.tables[request.table].date or ""
        self.needed: list[str] = []
        self.steps: dict[str, str] = {}
        self.counts: set[str] = set()
        confined = implied(request, catalogue).items()
        self.filters = request.filters + [
            Filter(dimension=name, values=[value])
            for name, value in confined
            if Filter(dimension=name, values=[value]) not in request.filters
        ]
        self.groups = list(request.groups)
        self.sides = self._sides()

    def _sides(self) -> list[_Side]:
        """The sets of rows to put side by side; the base comes first."""
        request, filters = self.request, self.filters
        if request.part:
            label = self._label(request.filter_on(request.part))
            whole = [f for f in filters if f.dimension != request.part]
            return [_Side("전체", request.periods, whole), _Side(label, request.periods, filters)]
        if request.contrast and (pair := request.filter_on(request.contrast)):
            singles = [Filter(dimension=pair.dimension, values=[value]) for value in pair.values]
            others = [f for f in filters if f is not pair]
            return [_Side(self._label(one), request.periods, [*others, one]) for one in singles]
        if request.previous is not None:
            before = [periods.earlier(period, request.previous) for period in request.periods]
            if not request.times:
                return [_Side(ps[0].label, ps, filters) for ps in (before, request.periods)]
            label = {"year": "전년", "quarter": "전 분기", "month": "전월", "week": "전주", "day": "전일"}
            return [_Side(label.get(request.previous, "이전"), before, filters, request.previous), _Side("", request.periods, filters)]
        if len(request.periods) < 2 or request.merged:
            return [_Side("", request.periods, filters)]
        units = {period.unit for period in request.periods}
        self.groups = [group for group in self.groups if {group[1:]} != units]
        cyclic = ("@hour", "@weekday", *(("@month", "@quarter", "@half") if units == {"year"} else ()))
        if any(group.startswith(TIME) and group not in cyclic for group in self.groups):
            return [_Side("", request.periods, filters)]
        return [_Side(period.label, [period], filters) for period in request.periods]

    def _label(self, condition: Filter | None) -> str:
        assert condition is not None
        return "·".join(str(self.catalogue.dimension(condition.dimension).label(v)) for v in condition.values)

    def _dimension(self, name: str) -> str:
        dimension = self.catalogue.dimension(name)
        self.needed.append(dimension.table)
        return dimension.sql

    def _grain(self, group: str) -> str:
        by_year = "@year" in self.groups or (len(self.sides) > 1 and len(self.request.periods) > 1 and not self.request.merged)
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
            each = dialects.bucket(per[1:], self.date, self.dialect) if per.startswith(TIME) else self._dimension(per)
            return f"1.0 * {measure.sql} / NULLIF(COUNT(DISTINCT {each}), 0)"
        return f"{figure.how.upper()}({measure.column})" if figure.how else measure.sql

    def _within(self, period: Period) -> str:
        def edge(operator: str, moment: datetime) -> str:
            if moment.time() == datetime.min.time():
                return f"{self.date} {operator} '{moment.date()}'"
            date = f"datetime({self.date})" if self.dialect == "sqlite" else self.date
            return f"{date} {operator} '{moment:%Y-%m-%d %H:%M:%S}'"

        return " AND ".join(edge(op, moment) for op, moment in ((">=", period.start), ("<", period.end)) if moment)

    def _rows(self, side: _Side) -> str:
        request = self.request
        spans = [self._within(period) for period in side.periods]
        tests = spans if len(spans) < 2 else ["(" + " OR ".join(f"({span})" for span in spans) + ")"]
        tests += [f"NOT ({self._within(period)})" for period in request.skipped]
        for condition in side.filters:
            sql, listed = self._dimension(condition.dimension), ", ".join(map(literal, condition.values))
            among = f"{sql} = {listed}" if len(condition.values) == 1 else f"{sql} IN ({listed})"
            tests.append(f"({sql} NOT IN ({listed}) OR {sql} IS NULL)" if condition.negated else among)
        for bound in (bound for bound in request.bounds if bound.on != "totals"):
            by_row = bound.on == "rows" and self.catalogue.measure(request.table, bound.name).column
            tests.append(f"{by_row or self._dimension(bound.name)} {bound.operator} {literal(bound.number)}")
        where = "\nWHERE " + "\n  AND ".join(tests) if tests else ""
        return dialects.from_clause(self.catalogue, request.table, self.needed) + where

    def _totals(self, keys: list[Column], selected: list[str], side: _Side) -> str:
        named = [f"{self._key(key.group, side.shift)} AS {quote(key.name)}" for key in keys]
        grouped = "\nGROUP BY " + ", ".join(str(i + 1) for i in range(len(keys))) if keys else ""
        return "SELECT " + ",\n  ".join(named + selected) + "\n" + self._rows(side) + grouped

    def _rounded(self, sql: str, name: str) -> str:
        whole = name in self.counts
        return f"{sql if whole else dialects.rounded(sql, self.request.decimals, self.dialect)} AS {quote(name)}"

    def _finish(self, sql: str, columns: list[Column]) -> Query:
        paths = self.catalogue.paths(self.request.table)
        tables = dict.fromkeys([self.request.table, *(t for name in self.needed for t, _ in paths[name])])
        read = [period for side in self.sides if not side.shift for period in side.periods]
        return Query(dialects.with_clause(self.catalogue, tables, self.steps) + sql, columns, read)

    def detail(self) -> Query:
        """The rows themselves, newest first unless an order is asked for."""
        request, catalogue = self.request, self.catalogue
        own = catalogue.paths(request.table)
        shown = [d for d in catalogue.dimensions if d.table == request.table or (d.entity and d.table in own)][:8]
        valued = [m for m in catalogue.measures if m.table == request.table and m.column]
        if not valued and not catalogue.measure(request.table, request.figures[0].measure).default:
            raise UnclearError(f"어떤 항목의 목록을 볼까요? {', '.join(d.name for d in shown)} 중에서 골라 주세요.")
        named = {catalogue.tables[request.table].date_name: self.date} if self.date else {}
        named |= {d.name: self._dimension(d.name) for d in shown} | {m.name: m.column or "" for m in valued}
        by = catalogue.measure(request.table, request.figures[0].measure).column if request.order else self.date
        order = f"\nORDER BY {by} {'ASC' if request.order == 'low' else 'DESC'} NULLS LAST" if by else ""
        limit = f"\nLIMIT 1 OFFSET {request.limit - 1}" if request.limit and request.nth else f"\nLIMIT {request.limit}" if request.limit else ""
        selected = ",\n  ".join(f"{sql} AS {quote(name)}" for name, sql in named.items())
        rows = self._rows(_Side("", request.periods, self.filters))
        columns = [Column(n, "key", group=n if n in [d.name for d in shown] else "") for n in named]
        return self._finish(f"SELECT {selected}\n{rows}{order}{limit}", columns)

    def summary(self) -> Query:
        request, catalogue = self.request, self.catalogue
        keys = [Column(GRAINS[g[1:]] if g.startswith(TIME) else g, "key", group=g) for g in self.groups]
        figures = {figure_name(f, catalogue, request.table): f for f in request.figures}
        for key in keys:
            key.name += " 구분" if key.name in figures else ""
        sql = {name: self._figure(figure) for name, figure in figures.items()}
        units = {name: catalogue.measure(request.table, f.measure).unit for name, f in figures.items()}
        self.counts = {name for name in sql if sql[name].startswith("COUNT(") and "/" not in sql[name]}
        values = [Column(name, "value", units[name]) for name in figures]
        bounds = [(next(n for n, f in figures.items() if f.measure == b.name), b) for b in request.bounds if b.on == "totals"]
        derived = request.share or request.cumulative or request.limit or bounds
        if len(self.sides) == 1 and not derived:
            totals = self._totals(keys, [self._rounded(sql[name], name) for name in sql], self.sides[0])
            return self._finish(totals + self._order(keys, values[0].name), keys + values)

        selected = [f"{sql[name]} AS {quote(name)}" for name in sql]
        if len(self.sides) == 1:
            self.steps["totals"] = self._totals(keys, selected, self.sides[0])
            extra: dict[str, tuple[str, Column]] = {}
        else:
            self.steps["totals"] = "\nUNION ALL\n".join(
                self._totals(keys, [f"{i} AS side", *selected], side) for i, side in enumerate(self.sides)
            )
            values, extra = self._side_by_side(keys, values)
        first = next(iter(figures))
        main = f"{self.sides[-1].label} {first}".strip()
        extra |= self._windows(keys, main, units[first])
        if extra:
            added = ",\n  ".join(f"{expression} AS {quote(name)}" for name, (expression, _) in extra.items())
            self._step("figures", f"SELECT *,\n  {added}")
        columns = keys + values + [column for _, column in extra.values()]
        role = "share" if request.part else request.order_by
        by = next((column.name for column in columns if column.role == role), main)
        tests = [f"{quote(f'{self.sides[-1].label} {n}'.strip())} {b.operator} {literal(b.number)}" for n, b in bounds]
        if request.moved:
            change = next(column.name for column in columns if column.role == "change")
            tests.append(f"{quote(change)} {'>' if request.moved == 'rose' else '<'} 0")
        where = self._ranked(keys, by, tests)
        final = [quote(key.name) for key in keys] + [self._rounded(quote(c.name), c.name) for c in columns[len(keys) :]]
        if request.total and len(self.sides) == 1 and len(keys) == 1:
            columns.append(Column("합계", "total", units[first]))
            final.append(self._rounded(f"SUM({quote(main)}) OVER ()", "합계"))
        select = "SELECT " + ",\n  ".join(final) + f"\nFROM {list(self.steps)[-1]}"
        return self._finish(select + where + self._order(keys, by), columns)

    def _step(self, name: str, select: str, rest: str = "") -> None:
        self.steps[name] = f"{select}\nFROM {list(self.steps)[-1]}{rest}"

    def _side_by_side(self, keys: list[Column], figures: list[Column]) -> tuple[list[Column], dict[str, tuple[str, Column]]]:
        request = self.request
        values, selected, extra = [], [quote(key.name) for key in keys], {}
        for figure, wanted in zip(figures, request.figures, strict=False):
            names = [f"{side.label} {figure.name}".strip() for side in self.sides]
            for i, (name, side) in enumerate(zip(names, self.sides, strict=True)):
                values.append(Column(name, "value", figure.unit, side=side.label))
                selected.append(f"MAX(CASE WHEN side = {i} THEN {quote(figure.name)} END) AS {quote(name)}")
            self.counts |= set(names) if figure.name in self.counts else set()
            if len(names) > 2:
                continue
            prefix = f"{figure.name} " if len(figures) > 1 else ""
            old, new = map(quote, names)
            # An item with no rows on one side has zero there; a date with none may just lack data.
            sums = self.catalogue.measure(request.table, wanted.measure).additive or figure.name in self.counts
            zeroed = sums and not wanted.per and wanted.how in ("", "sum") and (request.part or not request.times)
            before, after = (f"COALESCE({sql}, 0)" if zeroed else sql for sql in (old, new))
            if request.part:
                derived = [(f"100.0 * {after} / NULLIF({old}, 0)", Column(f"{prefix}비중", "share", "%"))]
            else:
                word = "차이" if request.contrast else "증감"
                derived = [(f"{after} - {before}", Column(prefix + word, "change", "%p" if figure.unit == "%" else figure.unit))]
                self.counts |= {prefix + word} if figure.name in self.counts else set()
                if figure.unit != "%":
                    rate = Column(prefix + ("차이 비율" if request.contrast else "증감률"), "rate", "%")
                    derived.append((f"100.0 * ({after} - {old}) / NULLIF(ABS({old}), 0)", rate))
            extra |= {column.name: (expression, column) for expression, column in derived}
        rest = "\nGROUP BY " + ", ".join(quote(key.name) for key in keys) if keys else ""
        self._step("compared", "SELECT " + ",\n  ".join(selected), rest + ("\nHAVING MAX(side) = 1" if self.sides[0].shift else ""))
        return values, extra

    def _windows(self, keys: list[Column], main: str, unit: str) -> dict[str, tuple[str, Column]]:
        def over(columns: list[Column]) -> str:
            return "PARTITION BY " + ", ".join(quote(column.name) for column in columns) if columns else ""

        extra = {}
        times = [key for key in keys if key.group.startswith(TIME)]
        if self.request.share:
            outer = (times if 0 < len(times) < len(keys) else keys[:-1]) if len(keys) > 1 else []
            name = f"{'·'.join(key.name for key in outer)} 내 비중" if outer else "비중"
            share = f"100.0 * {quote(main)} / NULLIF(SUM({quote(main)}) OVER ({over(outer)}), 0)"
            extra[name] = (share, Column(name, "share", "%"))
        if self.request.cumulative and times:
            window = f"{over([k for k in keys if k not in times])} ORDER BY {', '.join(quote(k.name) for k in times)}"
            extra[f"누적 {main}"] = (f"SUM({quote(main)}) OVER ({window.strip()})", Column(f"누적 {main}", "running", unit))
        return extra

    def _ranked(self, keys: list[Column], by: str, tests: list[str]) -> str:
        """The last step's WHERE clause. Rows that tie for the last place all stay."""
        request = self.request
        if not request.limit or not keys:
            return "\nWHERE " + " AND ".join(tests) if tests else ""
        ranked = next((key for key in keys if key.group == request.ranked), keys[-1])
        others = ", ".join(quote(key.name) for key in keys if key is not ranked)
        rank, window, size = "RANK", f"PARTITION BY {others} " if others else "", quote(by)
        if others and not request.within:
            self._step("sized", f"SELECT *, SUM({size}) OVER (PARTITION BY {quote(ranked.name)}) AS overall")
            rank, window, size = "DENSE_RANK", "", "overall"
        order = f"{dialects.rounded(size, 6, self.dialect)} {'ASC' if request.order == 'low' else 'DESC'}"
        where = "\nWHERE " + " AND ".join([f"{size} IS NOT NULL", *tests])
        self._step("ranked", f"SELECT *, {rank}() OVER ({window}ORDER BY {order}) AS place", where)
        return f"\nWHERE place {'=' if request.nth else '<='} {request.limit}"

    def _order(self, keys: list[Column], by: str) -> str:
        request = self.request
        names = [quote(key.name) for key in keys]
        by_value = f"{quote(by)} {'ASC' if request.order == 'low' else 'DESC'} NULLS LAST"
        if not keys:
            return ""
        if len(keys) == 1:
            order = names if keys[0].group.startswith(TIME) and not request.order else [by_value, *names]
        elif request.within and request.limit:
            order = [*(quote(key.name) for key in keys if key.group != request.ranked), by_value]
        elif keys[-1].group.startswith(TIME) and not request.order:
            order = names
        else:
            order = ["place", *names] if request.limit else [by_value, *names] if request.order else [*names[:-1], by_value]
        return "\nORDER BY " + ", ".join(order)


def write(request: Request, catalogue: Catalogue, dialect: str) -> Query:
    writer = _Writer(request, catalogue, dialect)
    return writer.detail() if request.detail else writer.summary()
