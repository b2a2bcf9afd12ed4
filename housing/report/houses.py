"""Sorts a set of files into houses: which copies are of one property, and which pages belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from housing.files.reading import Facts
from housing.register.compare import same_property
from housing.register.fields import squeeze
from housing.register.model import Register
from housing.register.paste import in_cells
from housing.register.reader import read_lines
from housing.register.sheet import sort_lines
from housing.report.model import House
from housing.report.records import is_elsewhere


@dataclass(frozen=True)
class Paper:
    name: str
    facts: Facts


def houses(papers: Sequence[Paper], today: date) -> list[House]:
    """One for each property, the one given last at the end. Each is held against the last lease."""
    groups: list[list[tuple[list[str], Register]]] = []
    for copy in _copies(papers):
        group = next((g for g in groups if same_property(g[0][1], copy[1])), [])
        groups = [*(g for g in groups if g is not group), [*group, copy]]
    found = []
    for group in groups:
        # A whole copy outranks a fragment of the same day.
        *older, (names, newest) = sorted(group, key=lambda copy: (copy[1].issued or today, copy[1].whole))
        earlier = next((copy for copy in reversed(older) if copy[1].whole), None)
        files = [*(earlier[0] if earlier else []), *names]
        found.append(House(today, files, register=newest, earlier=earlier[1] if earlier else None))

    for land in [house for house in found if house.register and house.register.category == "토지"]:
        if building := next((house for house in found if _stands_on(house, land)), None):
            building.land, building.files = land.register, building.files + land.files
            found.remove(land)
    leases = [paper for paper in papers if paper.facts.lease]
    if leases:
        found = found or [House(today)]
        for house in found:
            house.lease = leases[-1].facts.lease
            house.files.append(leases[-1].name)
    _add_records(found, papers, today)
    for house in found:
        house.files = list(dict.fromkeys(house.files))
        if house.lease:
            house.deposit, house.landlord = house.lease.deposit, house.lease.landlord
    return found


def _add_records(found: list[House], papers: Sequence[Paper], today: date) -> None:
    """Each goes to the houses that it may be of, or else to the last, whose report says that it is not."""
    for paper in papers:
        if record := paper.facts.record:
            found += [] if found else [House(today)]
            for house in [house for house in found if not is_elsewhere(house, record)] or found[-1:]:
                # A later copy replaces an earlier one, but a ledger's 표제부 and 전유부 are both needed.
                kept = [r for r in house.records if r.kind != record.kind or r.address != record.address]
                house.records = [*kept, record]
                house.files.append(paper.name)


def _stands_on(house: House, land: House) -> bool:
    if house is land or not (house.register and land.register and land.register.address):
        return False
    return f"{house.register.address} ".startswith(f"{land.register.address} ")


def _copies(papers: Sequence[Paper]) -> list[tuple[list[str], Register]]:
    """Each certificate with its files' names. Pages that came as separate files are put in order."""
    copies: list[tuple[list[str], Register]] = []
    parts: list[Paper] = []
    for paper in papers:
        if not paper.facts.lines:
            copies += [([paper.name], register) for register in reversed(paper.facts.registers)]
            parts = [] if paper.facts.registers else parts
        elif parts and _belongs(paper, parts):
            parts.append(paper)
            copies[-1] = [part.name for part in parts], _joined(parts)
        else:
            parts = [paper]
            copies.append(([paper.name], paper.facts.registers[0]))
    return copies


def _numbers(paper: Paper) -> list[tuple[int, int]]:
    return sort_lines(paper.facts.lines).pages


def _belongs(paper: Paper, parts: Sequence[Paper]) -> bool:
    if any(set(_numbers(paper)) & set(_numbers(part)) for part in parts):
        return False
    # OCR spells an address differently from page to page, but seldom its numbers.
    one, other = (
        [c for c in squeeze(p.facts.registers[0].address or "") if c.isdigit()] for p in (paper, parts[0])
    )
    return not one or not other or one == other


def _joined(parts: Sequence[Paper]) -> Register:
    def position(paper: Paper) -> int:
        summary_only = next(iter(sort_lines(paper.facts.lines).rows), "").startswith("요약")
        return 999 if summary_only else min(_numbers(paper), default=(0, 0))[0]

    numbered = all(position(part) for part in parts)
    ordered = sorted(parts, key=position) if numbered else parts
    lines = [
        line.model_copy(update={"page": 100 * index + line.page})
        for index, part in enumerate(ordered)
        for line in part.facts.lines
    ]
    return read_lines(in_cells(lines))
