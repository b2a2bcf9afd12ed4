"""Puts the report together. It never calls a house safe, nor clear of what it could not read."""

from collections.abc import Sequence

from housing.lease.clauses import missing_protections
from housing.lease.model import Clause, Lease
from housing.register.compare import compare
from housing.register.model import Register, Right
from housing.report import auction, insurance, records
from housing.report.model import VERDICTS, House, Report, RightRow, Wording
from housing.report.points import find_points
from housing.report.stated import least_favourable
from housing.report.texts import say, texts
from housing.rules import Rules, load
from korean.dates import format_date
from korean.money import format_won

UNREAD = "읽지 못함"


def build_report(house: House, rules: Rules | None = None) -> Report:
    house = least_favourable(house)
    register, lease = house.register, house.lease
    names = [name for name, given in (("등기부", register), ("계약서", lease)) if given]
    papers = "·".join(dict.fromkeys([*names, *map(records.name, house.records)]))
    report = Report(title=f"{papers or '특약'} 점검 결과", as_of=format_date(house.today), files=house.files)
    report.points = find_points(house)
    report.clauses = [*(lease.clauses + lease.body_clauses if lease else []), *house.clauses]
    if register:
        _add_register(report, house, register, rules or load())
    if lease:
        _add_lease(report, lease, register)
    report.records = [records.view(record) for record in house.records]
    report.headline = _headline(report, house)
    report.next_steps = _steps(report, house)
    report.questions = _questions(report, house)
    return report


def _add_register(report: Report, house: House, register: Register, rules: Rules) -> None:
    report.doubts = [] if register.settled else list(register.doubts)
    report.property = {
        "주소": register.address or UNREAD,
        "용도": (register.use or register.category or UNREAD)
        + (f", 전용 {register.area}㎡" if register.area else ""),
        "소유자": ", ".join(owner.label for owner in register.owners) or UNREAD,
        "열람일": format_date(register.issued) if register.issued else UNREAD,
    }
    report.rights = [_row(right) for right in sorted(register.live, key=lambda right: right.order)]
    report.rights_note = _rights_note(register)
    if house.earlier:
        report.changes = [change.text for change in compare(house.earlier, register)]
        if not report.changes:
            sure = register.settled and house.earlier.settled
            report.changes = [say("unchanged") if sure else say("unchanged_as_read")]
    report.auction = auction.estimate(house, register, rules)
    report.chart = auction.chart(report.auction) if report.auction else None
    if register.whole:
        report.guarantee = insurance.assess(house, register, rules)
    needs_land = register.category == "건물" and not house.land
    seen = {record.kind for record in records.of_house(house) if record.read != "unreadable"}
    shown = {
        "land": not needs_land,
        "building": "building_ledger" in seen,
        "tenants": {"fixed_dates", "households"} <= seen,
    }
    report.unseen = [text for key, text in texts()["unseen"].items() if not shown.get(key)]


def _row(right: Right) -> RightRow:
    amount = format_won(right.amount) if right.amount else "-"
    if right.first_amount and right.first_amount != right.amount:
        amount += " (변경 후)"
    day = format_date(right.date) if right.date else UNREAD
    return RightRow(place=right.place, kind=right.kind, date=day, amount=amount, holder=right.holder or "-")


def _rights_note(register: Register) -> str:
    if not register.settled:
        notes = [say("rights_as_read")]
    elif not register.live:
        notes = [say("rights_none")]
    else:
        notes = []
    if register.cancelled:
        notes.append(
            f"말소된 것: {', '.join(f'{right.place} {right.kind}' for right in register.cancelled)}."
        )
    if register.summary_checked:
        notes.append(say("summary_agrees"))
    if register.confirmed:
        notes.append(say("confirmed"))
    return " ".join(notes)


def _add_lease(report: Report, lease: Lease, register: Register | None) -> None:
    report.doubts += lease.doubts
    if lease.blank:
        return
    start, end = (format_date(day) if day else UNREAD for day in (lease.start, lease.end))
    rent = (
        UNREAD
        if lease.monthly_rent is None
        else format_won(lease.monthly_rent)
        if lease.monthly_rent
        else "없음"
    )
    report.lease = {
        "소재지": lease.address or UNREAD,
        "임대인": lease.landlord or UNREAD,
        "임차인": lease.tenant or UNREAD,
        "보증금": format_won(lease.deposit) if lease.deposit else UNREAD,
        "월세": rent,
        "기간": f"{start} ~ {end}",
    }
    if not lease.commercial:
        missing = missing_protections(lease.clauses, mortgaged=bool(register and register.mortgage_total))
        report.missing_clauses = [Wording(title=p.title, wording=p.wording) for p in missing]


def mortgage_sentence(register: Register) -> str:
    count, total = sum(right.kind == "근저당권" for right in register.live), register.mortgage_total
    if total is None:
        return say("mortgage_unknown")
    if not count:
        return say("mortgage_none")
    return say(
        "mortgage_total",
        count=count,
        total=format_won(total),
        ending="입니다" if register.settled else "으로 읽었습니다",
    )


def owner_sentence(register: Register) -> str:
    if not register.owners:
        return say("owner_unknown")
    return say("owner", names=", ".join(owner.label for owner in register.owners))


def clause_sentence(clauses: Sequence[Clause]) -> str:
    if not clauses:
        return say("clauses_none")
    if len(clauses) == 1:
        verdict = {
            "void": say("clause_void"),
            "unfavourable": say("clause_unfavourable"),
            "fine": say("clause_fine"),
            "unknown": say("clause_unknown"),
        }[clauses[0].verdict]
        return verdict if clauses[0].verdict == "unknown" else f"{verdict} {clauses[0].reason}"
    numbers = {v: [f"{n}번" for n, clause in enumerate(clauses, 1) if clause.verdict == v] for v in VERDICTS}
    names = {"void": "무효로 보이는 것", "unfavourable": "불리한 것", "unknown": "판단하지 못한 것"}
    found = [f"{name}은 {'·'.join(numbers[verdict])}" for verdict, name in names.items() if numbers[verdict]]
    if not found:
        return say("clauses_fine", count=len(clauses))
    return say("clauses_found", count=len(clauses), found=", ".join(found))


def _headline(report: Report, house: House) -> list[str]:
    register, lease, lines = house.register, house.lease, []
    serious = [point for point in report.points if point.level != "note"]
    for record in house.records:
        key = "headline_record_unread" if record.read == "unreadable" else "headline_record"
        lines += (
            [say(key, name=records.name(record))]
            if not (register or lease) or record.read == "unreadable"
            else []
        )
    if register and (not register.whole or register.read == "unreadable"):
        if seen := [point.title for point in serious if point.level == "danger" and point.id != "unread"]:
            lines.append(say("headline_seen", titles=", ".join(dict.fromkeys(seen))))
        lines.append(say("headline_unread", why=register.doubts[0]))
    elif serious:
        worst = [point for point in serious if point.level == serious[0].level]
        named = list(dict.fromkeys(point.title for point in worst))
        titles = ", ".join(named[:5]) + " 등" * (len(named) > 5)
        lead = "가장 위험한 것" if serious[0].level == "danger" else "먼저 보실 것"
        lines.append(say("headline_points", count=len(serious), lead=lead, titles=titles))
    elif register and register.settled:
        lines.append(say("headline_no_points"))
    lines += [point.detail for point in report.points if point.id.startswith(("said_", "deadline"))]
    if register and register.whole:
        unsure = "" if register.settled else say("headline_unconfirmed")
        if register.confirmed or register.corrected:
            unsure = say("headline_applied", how="고쳐" if register.corrected else "확인해")
        lines.append(f"{unsure}{owner_sentence(register)} {mortgage_sentence(register)}")
    if report.changes:
        lines.append(f"이전 등기부와 비교: {'. '.join(report.changes)}.")
    if report.auction and register and register.whole:
        lines.append(report.auction.summary)
    elif register and register.whole and report.auction is None:
        lines.append(say("headline_needs_figures"))
    if lease and lease.blank:
        lines.append(say("headline_blank"))
    elif lease and lease.commercial:
        lines.append(lease.doubts[0])
    elif lease or house.clauses:
        lines.append(clause_sentence(lease.clauses if lease else house.clauses))
    return lines


def _steps(report: Report, house: House) -> list[str]:
    wanted = {
        "demand": any(point.id == "deadline" for point in report.points),
        "stop": any(
            point.level == "danger" and point.id not in ("void", "unread") for point in report.points
        ),
        "mortgage": any(point.id == "mortgage" for point in report.points) and not house.moved_in,
        "rewrite": bool(house.lease and not house.lease.blank and (report.missing_clauses or report.points)),
        "identity": bool(house.register) and not house.moved_in,
        "again": bool(house.register) and not house.moved_in,
        "move_in": bool(house.register or house.lease) and not house.moved_in,
    }
    return [texts()["steps"][key] for key, needed in wanted.items() if needed]


def _questions(report: Report, house: House) -> list[str]:
    register = house.register
    if register is None:
        return [
            texts()["questions"]["register" if house.lease else "also_register" if house.records else "lease"]
        ]
    if not register.whole:
        return [texts()["questions"]["whole"]]
    computable = report.auction is None or report.auction.deposit is not None
    wanted = {
        "confirm": not register.settled,
        "both": computable and not house.deposit and not house.price,
        "deposit": computable and not house.deposit and bool(house.price),
        "price": computable and bool(house.deposit) and not house.price,
        "others": computable and auction.is_shared_house(register) and house.other_deposits is None,
    }
    lead = {key: f"{house.price_note} " for key in ("both", "price") if house.price_note}
    return [lead.get(key, "") + texts()["questions"][key] for key, needed in wanted.items() if needed]
