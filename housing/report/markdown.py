"""The report as Korean Markdown, whole or for one follow-up question."""

from collections.abc import Iterable, Sequence
from typing import Literal

from core.markdown import escape
from housing.register.compare import describe
from housing.register.model import Register
from housing.report.build import clause_sentence, mortgage_sentence, owner_sentence
from housing.report.model import LEVELS, VERDICTS, House, Point, Report
from housing.report.texts import say
from korean.money import format_won

Topic = Literal[
    "all",
    "points",
    "rights",
    "other_rights",
    "owner",
    "property",
    "auction",
    "small_tenant",
    "rank",
    "guarantee",
    "lease",
    "clauses",
    "missing_clauses",
    "changes",
    "next",
]


def to_markdown(report: Report, house: House, topic: Topic = "all", *, lead: Topic = "all") -> str:
    sections = _sections(report)
    summary, shown = _focus(report, house, topic)
    whole = shown is None
    if whole and lead != "all":
        answer = _focus(report, house, lead)[0][0]
        summary = [answer, *filter(None, (line.replace(answer, "").strip() for line in summary))]
    detail = [f"### {title}\n{body}" for title, body in sections.items() if shown is None or title in shown]
    cautions = [
        *([] if whole else report.doubts),
        *([say("clause_limit")] if report.clauses and (whole or topic == "clauses") else []),
        *(
            [f"등기부로는 알 수 없는 {text}" for text in report.unseen]
            if whole or topic in ("points", "next")
            else []
        ),
        *([say("limit")] if house.register or not report.clauses else []),
    ]
    parts = {
        "핵심 요약": _bullets(summary),
        "상세 설명": "\n\n".join(detail),
        "주의사항": _bullets(cautions or [say("limit")]),
        "추가 확인": _bullets(report.questions),
    }
    return "\n\n".join(f"## {title}\n{body}" for title, body in parts.items() if body)


def _focus(report: Report, house: House, topic: Topic) -> tuple[list[str], Sequence[str] | None]:
    """The lines that answer the question, and the sections that back them; None for all of them."""
    register, lease = house.register, house.lease
    dangers = [point for point in report.points if point.level == "danger"]
    also = [f"함께 보셔야 할 위험: {', '.join(dict.fromkeys(p.title for p in dangers))}."] if dangers else []
    if topic == "points":
        return report.headline, ["의심 포인트", "살아 있는 권리", "경매 때 받을 돈"]
    if topic in ("rights", "other_rights") and register:
        lines = [mortgage_sentence(register), _other_rights(register)]
        lines = lines if topic == "rights" else lines[::-1]
        return [*lines, *filter(None, [report.rights_note])], ["살아 있는 권리"]
    if topic in ("small_tenant", "rank") and report.auction and report.auction.deposit:
        note = report.auction.notes[topic == "small_tenant"]
        return [note, report.auction.summary], ["경매 때 받을 돈"]
    if topic == "missing_clauses" and lease and not lease.blank:
        titles = ", ".join(item.title for item in report.missing_clauses)
        return [f"넣어 달라고 하실 특약: {titles}." if titles else say("protections_present")], [
            "빠진 보호 특약"
        ]
    if topic in ("small_tenant", "rank"):
        topic = "auction"
    if topic == "property" and register:
        return [f"{name}: {value}" for name, value in report.property.items()], ["의심 포인트"]
    if topic == "owner" and register:
        about = [
            p.detail
            for p in report.points
            if p.id in ("landlord", "some_owners", "co_owned", "new_owner", "신탁")
        ]
        same = (
            house.landlord
            and register.owners
            and not any(p.id in ("landlord", "some_owners") for p in report.points)
        )
        return [owner_sentence(register) + say("landlord_matches") * bool(same), *about], ["집과 소유자"]
    if topic == "auction" and report.auction:
        load = [p.detail for p in report.points if p.id.startswith(("said_", "loaded", "overloaded"))]
        others = [p.title for p in dangers if p.detail not in load]
        also = [f"함께 보셔야 할 위험: {', '.join(dict.fromkeys(others))}."] if others else []
        return [report.auction.summary, *load, *also], ["경매 때 받을 돈"]
    if topic == "auction" and register:
        return [say("needs_deposit"), mortgage_sentence(register)], ["살아 있는 권리"]
    if topic == "guarantee" and report.guarantee:
        failed = [f"{c.name}: {c.detail}" for c in report.guarantee.checks if c.outcome == "미달"]
        return [report.guarantee.summary, *failed[:2]], ["HUG 반환보증 기준"]
    if topic == "lease" and report.lease:
        terms = ", ".join(f"{name} {report.lease[name]}" for name in ("보증금", "월세", "기간"))
        return [f"계약서에 적힌 조건: {terms}.", *also], ["계약 내용"]
    if topic == "clauses" and lease and not lease.blank and not house.clauses:
        return [clause_sentence(lease.clauses)], ["특약", "빠진 보호 특약"]
    if topic == "changes" and register:
        none = [say("one_copy")]
        return [f"{change}." for change in report.changes] or none, ["살아 있는 권리"]
    if topic == "next" and report.next_steps:
        return [report.next_steps[0], *also], ["다음에 할 일"]
    return report.headline, None


def _other_rights(register: Register) -> str:
    if others := [describe(right) for right in register.live if right.kind != "근저당권"]:
        return f"근저당 말고 살아 있는 권리: {', '.join(others)}."
    if register.settled:
        return say("others_none")
    return say("others_unknown")


def _sections(report: Report) -> dict[str, str]:
    rights = [[row.place, row.kind, row.date, row.amount, row.holder] for row in report.rights]
    sections = {
        "확인이 필요한 부분": _bullets(report.doubts),
        "의심 포인트": "\n".join(f"{n}. {_point(point)}" for n, point in enumerate(report.points, 1)),
        "이전 등기부와 달라진 점": _bullets(report.changes),
        "집과 소유자": _bullets(f"{name}: {value}" for name, value in report.property.items()),
        "살아 있는 권리": _blocks(
            _table(["순위", "권리", "접수일", "금액", "권리자"], rights), escape(report.rights_note)
        ),
        "경매 때 받을 돈": _auction(report),
        "HUG 반환보증 기준": _guarantee(report),
        **{
            f"{record.title}에서 읽은 내용": _blocks(
                _bullets(f"{name}: {value}" for name, value in record.facts.items()), escape(record.note)
            )
            for record in report.records
        },
        "계약 내용": _bullets(f"{name}: {value}" for name, value in report.lease.items()),
        "특약": _clauses(report),
        "빠진 보호 특약": "\n".join(
            f"- **{item.title}**: “{item.wording}”" for item in report.missing_clauses
        ),
        "다음에 할 일": _bullets(report.next_steps),
    }
    return {title: body for title, body in sections.items() if body}


def _point(point: Point) -> str:
    where = f" ({point.where})" if point.where else ""
    return f"**{LEVELS[point.level]} · {escape(point.title)}**{where}: {escape(point.detail)}"


def _auction(report: Report) -> str:
    if (auction := report.auction) is None:
        return ""
    rows = [
        [f"{format_won(row.price)} ({row.label})", *map(format_won, (row.tenant, row.first, row.lost))]
        for row in auction.rows
    ]
    table = _table(["낙찰가", "받는 돈", "그중 최우선변제", "받지 못하는 돈"], rows)
    assumed = [f"가정: {' '.join(auction.assumptions)}"] if auction.assumptions else []
    return _blocks(table or escape(auction.summary), _bullets([*auction.notes, *assumed]))


def _guarantee(report: Report) -> str:
    if (found := report.guarantee) is None:
        return ""
    checks = [f"{check.outcome} · {check.name}: {check.detail}" for check in found.checks]
    return _blocks(_bullets(checks), escape(" ".join(found.notes)))


def _clauses(report: Report) -> str:
    lines = []
    for number, clause in enumerate(report.clauses, 1):
        lines.append(f"{number}. **{VERDICTS[clause.verdict]}** “{escape(clause.text[:400])}”")
        lines.append(f"    - {clause.reason}" + (f" (근거: {clause.basis})" if clause.basis else ""))
        if clause.better:
            lines.append(f"    - 이렇게 고쳐 보세요: “{clause.better}”")
    return "\n".join(lines)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def _table(columns: list[str], rows: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *([escape(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _blocks(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
