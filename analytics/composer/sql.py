"""Writes the SQL of a request: totals first, then comparison, shares and ranks, each a named step."""

from analytics import dialects
from analytics.catalogue import Catalogue
from analytics.composer.selects import Column, Query, Selects, figure_name
from analytics.dialects import literal, quote
from analytics.request import GRAINS, TIME, Request


def _over(columns: list[Column]) -> str:
    return "PARTITION BY " + ", ".join(quote(column.name) for column in columns) if columns else ""


class _Writer(Selects):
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
        bounds = [
            (next(n for n, f in figures.items() if f.measure == b.name), b)
            for b in request.bounds
            if b.on == "totals"
        ]
        derived = request.share or request.cumulative or request.limit or bounds or request.total
        if len(self.sides) == 1 and not derived:
            totals = self._totals(
                keys, [self._rounded(sql[name], name, units[name]) for name in sql], self.sides[0]
            )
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
        tests = [
            f"{quote(f'{self.sides[-1].label} {n}'.strip())} {b.operator} {literal(b.number)}"
            for n, b in bounds
        ]
        tests += [f"{quote(keys[-1].name)} IN ({', '.join(map(literal, f.values))})" for f in self.picked]
        if request.moved:
            change = next(column.name for column in columns if column.role == "change")
            tests.append(f"{quote(change)} {'>' if request.moved == 'rose' else '<'} 0")
        where = self._ranked(keys, by, tests)
        final = [quote(key.name) for key in keys] + [
            self._rounded(quote(c.name), c.name, c.unit) for c in columns[len(keys) :]
        ]
        if request.total and len(self.sides) == 1:
            margins = (
                {"행 합계": keys[:-1], "열 합계": keys[-1:]} if request.form == "pivot" and keys[1:] else {}
            )
            for name, within in {**margins, "전체 합계": []}.items():
                self.counts |= {name} if first in self.counts else set()
                columns.append(Column(name, "total", units[first]))
                final.append(self._rounded(f"SUM({quote(main)}) OVER ({_over(within)})", name, units[first]))
        select = "SELECT " + ",\n  ".join(final) + f"\nFROM {list(self.steps)[-1]}"
        return self._finish(select + where + self._order(keys, by), columns)

    def _step(self, name: str, select: str, rest: str = "") -> None:
        self.steps[name] = f"{select}\nFROM {list(self.steps)[-1]}{rest}"

    def _side_by_side(
        self, keys: list[Column], figures: list[Column]
    ) -> tuple[list[Column], dict[str, tuple[str, Column]]]:
        request = self.request
        values, selected = [], [quote(key.name) for key in keys]
        extra: dict[str, tuple[str, Column]] = {}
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
            sums = (
                self.catalogue.measure(request.table, wanted.measure).additive or figure.name in self.counts
            )
            zeroed = (
                sums and not wanted.per and wanted.how in ("", "sum") and (request.part or not request.times)
            )
            before, after = (f"COALESCE({sql}, 0)" if zeroed else sql for sql in (old, new))
            if request.part:
                derived = [(f"100.0 * {after} / NULLIF({old}, 0)", Column(f"{prefix}비중", "share", "%"))]
            else:
                word = "차이" if request.contrast else "증감"
                unit = "%p" if figure.unit == "%" else figure.unit
                derived = [(f"{after} - {before}", Column(prefix + word, "change", unit))]
                self.counts |= {prefix + word} if figure.name in self.counts else set()
                if figure.unit != "%":
                    rate = Column(prefix + ("차이 비율" if request.contrast else "증감률"), "rate", "%")
                    derived.append((f"100.0 * ({after} - {old}) / NULLIF(ABS({old}), 0)", rate))
            extra |= {column.name: (expression, column) for expression, column in derived}
        rest = "\nGROUP BY " + ", ".join(quote(key.name) for key in keys) if keys else ""
        self._step(
            "compared",
            "SELECT " + ",\n  ".join(selected),
            rest + ("\nHAVING MAX(side) = 1" if self.sides[0].shift else ""),
        )
        return values, extra

    def _windows(self, keys: list[Column], main: str, unit: str) -> dict[str, tuple[str, Column]]:
        extra = {}
        times = [key for key in keys if key.group.startswith(TIME)]
        if self.request.share:
            outer = (times if 0 < len(times) < len(keys) else keys[:-1]) if len(keys) > 1 else []
            name = f"{'·'.join(key.name for key in outer)} 내 비중" if outer else "비중"
            share = f"100.0 * {quote(main)} / NULLIF(SUM({quote(main)}) OVER ({_over(outer)}), 0)"
            extra[name] = (share, Column(name, "share", "%"))
        if self.request.cumulative and times:
            in_time = ", ".join(quote(key.name) for key in times)
            window = f"{_over([key for key in keys if key not in times])} ORDER BY {in_time}"
            extra[f"누적 {main}"] = (
                f"SUM({quote(main)}) OVER ({window.strip()})",
                Column(f"누적 {main}", "running", unit),
            )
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
            unranked = [by_value, *names] if request.order else [*names[:-1], by_value]
            order = ["place", *names] if request.limit else unranked
        return "\nORDER BY " + ", ".join(order)


def write(request: Request, catalogue: Catalogue, dialect: str) -> Query:
    writer = _Writer(request, catalogue, dialect)
    return writer.detail() if request.detail else writer.summary()
