"""Checks files on disk without a conversation, for the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from core.errors import InputError
from core.evidence import Json
from core.markdown import escape
from core.privacy import mask, mask_json
from core.settings import Settings
from housing import rules
from housing.files.attach import check_size, display_name
from housing.files.reading import NOT_RECOGNISED, Facts, read_file
from housing.register.model import Register
from housing.report.build import build_report
from housing.report.houses import Paper, houses
from housing.report.markdown import to_markdown
from housing.report.records import view
from ingest import readers
from services.prices import market

_LIVE = {"section", "rank", "kind", "amount", "date"}


@dataclass(frozen=True)
class Checked:
    files: list[Json]
    reports: list[Json]
    text: str


def check_files(
    settings: Settings,
    paths: Sequence[Path],
    *,
    moved_in: date | None,
    amounts: Mapping[str, int | None],
) -> Checked:
    papers, problems = [], {}
    for path in paths:
        name = display_name(
            path.name if sum(p.name == path.name for p in paths) == 1 else "_".join(path.parts)
        )
        try:
            check_size(path.stat().st_size if path.is_file() else 1)
            data = readers.load(path)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        try:
            papers.append(Paper(name, read_file(name, data)[1]))
        except InputError as error:
            papers.append(Paper(name, Facts()))
            problems[name] = str(error)

    today = settings.now().date()
    found = houses(papers, today)
    # Several leases are several deals, and each gets its report.
    leases = [paper for paper in papers if paper.facts.lease]
    found += [houses([paper], today)[0] for paper in leases[:-1]]
    reports, texts = [], []
    for house in found:
        house.moved_in = moved_in
        for key, won in amounts.items():
            setattr(house, key, getattr(house, key) if won is None else won)
        house.said = {
            key: won for key in ("deposit", "other_deposits") if (won := amounts.get(key)) is not None
        }
        market.look_up(house, settings)
        report = build_report(house, rules.load(settings.home))
        reports.append(mask_json(report.model_dump(mode="json")))
        texts.append(f"# {report.title}: {escape(', '.join(house.files))}\n\n{to_markdown(report, house)}")

    files = []
    for paper in papers:
        fields = {
            "file": paper.name,
            "kind": paper.facts.kind,
            "read": paper.facts.read,
            **_fields(paper.facts),
        }
        if paper.facts.kind == "unknown":
            fields["doubts"] = [problems.get(paper.name, NOT_RECOGNISED)]
            texts.append(f"# {escape(paper.name)}\n\n{fields['doubts'][0]}")
        files.append(
            mask_json(fields) | {"report": next((r for r in reports if paper.name in r["files"]), None)}
        )
    return Checked(files, reports, mask("\n\n".join(texts)))


def _fields(facts: Facts) -> Json:
    if facts.lease:
        return facts.lease.model_dump(mode="json", exclude={"read"})
    if facts.record:
        return facts.record.model_dump(mode="json", exclude={"kind"}) | {"doubts": [view(facts.record).note]}
    if not facts.registers:
        return {}
    fields, *others = map(_register_fields, facts.registers)
    if others:
        fields["doubts"].append(
            "한 파일에 등기부가 여러 통 들어 있습니다. 나머지는 other_registers에 있습니다."
        )
        fields["other_registers"] = others
    return fields


def _register_fields(register: Register) -> Json:
    plain = register.model_dump(mode="json", exclude={"read", "confirmed", "corrected"})
    return plain | {
        "live": [{key: right[key] for key in right if key in _LIVE} for right in plain["live"]],
        "cancelled": [
            {key: right[key] for key in ("section", "rank", "kind")} for right in plain["cancelled"]
        ],
        "mortgage_total": register.mortgage_total,
    }
