"""A database's catalogue: its measures, dimensions and joins, under their Korean names."""

import json
import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from core.errors import InputError, SetupError, field_problems
from core.wordlists import read_toml

VERSION = 1
Precision = Literal["year", "month", "day", "hour"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    words: list[str] = Field(default_factory=list)
    implies: dict[str, str] = Field(default_factory=dict)
    """Dimension -> value: the only rows that this entry says anything about."""


class Source(_Entry):
    """A table, or a query that stands for one."""

    sql: str | None = None
    date: str | None = None
    date_name: str = "날짜"
    precision: Precision = "day"
    events: list[str] = Field(default_factory=list)
    """Values that happen on another date, as 퇴사 does. A period is never applied to them."""
    joins: dict[str, str] = Field(default_factory=dict)
    """Other table -> ON clause. Each row here may match at most one row there."""


class Measure(_Entry):
    name: str
    table: str
    sql: str
    column: str | None = None
    """The value of one row, where its average, highest and lowest mean something."""
    patterns: list[str] = Field(default_factory=list)
    hints: list[str] = Field(default_factory=list)
    """Patterns that suggest this measure without naming it."""
    unit: str = ""
    additive: bool = False
    default: bool = False
    better: Literal["higher", "lower"] | None = None
    note: str = ""


class Dimension(_Entry):
    name: str
    table: str
    sql: str
    values: dict[str, list[str]] = Field(default_factory=dict)
    """Stored value -> its Korean names, the one to show first."""
    entity: bool = False
    """Whether its word also names the thing itself, as 제품 does in 제품 색상."""
    family: str = ""
    """Shared by the levels of one hierarchy."""
    numeric: bool = False
    unit: str = ""

    def label(self, value: Any) -> Any:
        return next(iter(self.values.get(str(value), ())), value)


class Catalogue(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    title: str
    description: str = ""
    keywords: list[str] = Field(default_factory=list)
    tables: dict[str, Source]
    measures: list[Measure] = Field(default_factory=list)
    dimensions: list[Dimension] = Field(default_factory=list)

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        used = {m.table for m in self.measures} | {d.table for d in self.dimensions}
        used |= {name for source in self.tables.values() for name in source.joins}
        if missing := used - set(self.tables):
            raise ValueError(f"add [tables.{min(missing)}]")
        names = [dimension.name for dimension in self.dimensions]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"two dimensions are named {min(twice)}")
        implied = [e.implies for e in (*self.tables.values(), *self.measures, *self.dimensions)]
        if unknown := {name for pairs in implied for name in pairs} - set(names):
            raise ValueError(f"`implies` names {min(unknown)}, which is no dimension")
        for measure in self.measures:
            for pattern in measure.patterns + measure.hints:
                try:
                    re.compile(pattern)
                except re.error as error:
                    raise ValueError(f"the pattern {pattern!r} is not valid: {error}") from None
        return self

    def dimension(self, name: str) -> Dimension:
        return next(d for d in self.dimensions if d.name == name)

    def measure(self, table: str, name: str) -> Measure:
        return next(m for m in self.measures if (m.table, m.name) == (table, name))

    def paths(self, table: str) -> dict[str, list[tuple[str, str]]]:
        """For each table that `table` can reach, the shortest chain of (table, ON clause)."""
        found: dict[str, list[tuple[str, str]]] = {table: []}
        queue = [table]
        for here in queue:
            for there, on in self.tables[here].joins.items():
                if there not in found:
                    found[there] = [*found[here], (there, on)]
                    queue.append(there)
        return found


def load(path: Path) -> Catalogue:
    return _parse(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _parse(path: Path, _modified: int) -> Catalogue:
    try:
        return Catalogue.model_validate(read_toml(path))
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise SetupError(f"The catalogue {path} is not valid TOML: {error}") from None
    except ValidationError as error:
        problems = field_problems(error)
        raise SetupError(f"Correct the catalogue {path}. {problems}") from None


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def dumps(catalogue: Catalogue) -> str:
    def block(heading: str, entry: BaseModel, *skipped: str) -> str:
        fields = entry.model_dump(exclude_defaults=True, exclude=set(skipped))
        ordered = sorted(fields, key=lambda key: key != "name")
        return "\n".join([heading, *(f"{key} = {_toml(fields[key])}" for key in ordered)])

    head = f"# Add the words that people use, and check the measures: docs/analyst.md\nversion = {VERSION}"
    blocks = [block(head, catalogue, "tables", "measures", "dimensions")]
    blocks += [block(f"[tables.{_toml(name)}]", source) for name, source in catalogue.tables.items()]
    blocks += [block("[[measures]]", measure) for measure in catalogue.measures]
    blocks += [block("[[dimensions]]", dimension) for dimension in catalogue.dimensions]
    return "\n\n".join(blocks) + "\n"
