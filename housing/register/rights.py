"""Which rights a section's rows leave in force."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from housing.register.acts import ADDITION, UNKNOWN, Act, acts, completion
from housing.register.fields import DATE, amount_label, find_amount, find_date, find_holder, squeeze
from housing.register.model import Right, Row, Section

Entries = Sequence[tuple[Row, Act]]
Ended = dict[str, set[str]]
"""Cancelled ranks, each with the kinds that the cancelling rows name."""


@dataclass
class Ledger:
    live: list[Right] = field(default_factory=list)
    cancelled: list[Right] = field(default_factory=list)
    transfers: list[tuple[Row, Act]] = field(default_factory=list)
    """Rows in force that change an owner or an owner's name."""
    marks: list[str] = field(default_factory=list)
    changed_by: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For a right's rank, the ranks that changed its amount."""
    doubts: list[str] = field(default_factory=list)


def settle(section: Section, rows: Sequence[Row], *, current_only: bool) -> Ledger:
    ledger = Ledger()
    entries = [(row, act) for row in rows for act in acts(section, row)]
    ended = _cancellations(section, entries, ledger, current_only=current_only)
    shows_strikes = any(row.struck for row in rows) and not any(row.ocr for row in rows)
    standing = [(row, act) for row, act in entries if not (row.struck or _named(row, ended))]
    ledger.marks = [act.kind for _, act in standing if act.does == "mark"]
    deeds = {row.rank for row, act in entries if act.does == "transfer"}
    for row, act in entries:
        named = _named(row, ended)
        if row.main in deeds and act.does in ("transfer", "rename", "correct"):
            if act.does == "transfer":
                _check_transfer(row, named, ledger)
            if not (row.struck or named & {"소유권", ADDITION, ""}):
                ledger.transfers.append((row, act))
        if act.does != "enter":
            continue
        # Struck words are the hardest to recognise, so the cancelling row knows better.
        kind = max(named - {"소유권", "신탁", ADDITION}, default="") if row.ocr and act.kind != "신탁" else ""
        right = _right(section, row, kind or act.kind)
        if _is_cancelled(right, row, named, ledger, shows_strikes=shows_strikes):
            ledger.cancelled.append(right)
        else:
            _follow(right, row, standing, ledger)
            ledger.live.append(right)
    for row, act in standing:
        if act.does == "change" and not current_only and not any(act.target == other.rank for other in rows):
            ledger.doubts.append(f"{section} {row.rank}번이 어느 등기를 바꾸는지 찾지 못했습니다.")
    _match_trust(ledger)
    return ledger


def _match_trust(ledger: Ledger) -> None:
    """A trust stands exactly while a trustee holds the house, so each is a check on the other."""
    deeds = [row for row, act in ledger.transfers if act.does == "transfer"]
    trusts = [right for right in ledger.live if right.kind == "신탁"]
    if not deeds:
        return
    last, to_trustee = deeds[-1], "수탁자" in squeeze(deeds[-1].details.text)
    if to_trustee and not trusts and not any(r.rank == last.rank for r in ledger.cancelled):
        ledger.live.append(_right("갑구", last, "신탁"))
    for trust in trusts:
        if not to_trustee and trust.order < _right("갑구", last, "").order:
            ledger.doubts.append(
                f"{trust.place} 신탁 뒤에 소유자가 바뀌었는데 신탁을 말소한 줄을 찾지 못했습니다."
            )


def _named(row: Row, ended: Ended) -> set[str]:
    """A 부기 falls with the entry that it hangs from, but not with a trust that only shares that rank."""
    parts = row.rank.split("-")
    above = (ended.get("-".join(parts[:depth]), set()) for depth in range(1, len(parts)))
    return ended.get(row.rank, set()) | ({""} if any(kinds - {"신탁"} for kinds in above) else set())


def _cancellations(section: Section, entries: Entries, ledger: Ledger, *, current_only: bool) -> Ended:
    ended: Ended = {}
    ranks = {row.rank for row, _ in entries}
    for row, act in entries:
        if row.struck and not row.ocr:
            continue
        if act.does == "unclear":
            purpose = squeeze(row.purpose.text)[:30]
            ledger.doubts.append(
                f"{section} {row.rank}번({purpose})이 어느 등기에 미치는지 확인이 필요합니다."
            )
            ended.pop(act.target, None)
        elif act.does == "cancel":
            ended.setdefault(act.target, set()).add(act.kind)
            if act.target not in ranks and not current_only:
                ledger.doubts.append(f"{section} {row.rank}번이 말소한다는 {act.target}번을 찾지 못했습니다.")
    return ended


def _check_transfer(row: Row, named: set[str], ledger: Ledger) -> None:
    if named - {"소유권", "신탁", ""} or (named - {"신탁"} and completion(row)):
        ledger.doubts.append(f"갑구 {row.rank}번의 어느 부분이 말소됐는지 확인이 필요합니다.")
    elif row.struck and not named:
        ledger.doubts.append(f"갑구 {row.rank}번은 실선이 그어져 있지만 말소한다는 줄을 찾지 못했습니다.")


def _is_cancelled(right: Right, row: Row, named: set[str], ledger: Ledger, *, shows_strikes: bool) -> bool:
    if right.kind == "신탁":
        by_row = bool(named & {"신탁", "소유권", ""})
        if not by_row and not row.ocr and "신탁" not in row.purpose.kept and "신탁" in row.purpose.text:
            ledger.doubts.append(
                f"{right.place} 신탁은 실선이 그어져 있지만 말소한다는 줄을 찾지 못했습니다."
            )
        return by_row
    loosely = row.ocr or right.kind == UNKNOWN or "-" in row.rank
    by_row = bool(named & {right.kind, ""} or (named and loosely))
    if named and not by_row:
        ledger.doubts.append(
            f"{right.place}을 말소한다는 줄의 등기 종류가 원래 등기({right.kind})와 맞지 않습니다."
        )
    if by_row and shows_strikes and not row.struck:
        ledger.doubts.append(
            f"{right.place}은 말소한다는 줄은 있는데 실선이 없어 살아 있는 것으로 보았습니다."
        )
        return False
    if row.struck and not by_row:
        ledger.doubts.append(f"{right.place}은 실선이 그어져 있지만 말소한다는 줄을 찾지 못했습니다.")
    return by_row or (row.struck and not row.ocr)


def _right(section: Section, row: Row, kind: str) -> Right:
    label, details = amount_label(kind), row.details
    number = re.search(r"제(\d+)호", squeeze(row.receipt.text))
    # What the registrar enters unasked has no 접수, and ends with its own date.
    unasked = re.search(rf"{DATE}(?:부기|등기)", squeeze(details.text))
    right = Right(
        section=section,
        rank=row.rank,
        kind=kind,
        amount=(find_amount(details.kept, label) or find_amount(details.text, label)) if label else None,
        date=find_date(row.receipt.text or (unasked[0] if unasked else "")),
        receipt=int(number[1]) if number else None,
        holder=find_holder(details.text),
        joint="공동담보" in squeeze(details.kept),
    )
    days = [find_date(details.text, name) for name in ("주민등록일자", "점유개시일자", "확정일자")]
    if days[0] and days[1] and days[2]:
        right.ranks_from = max(max(days[0], days[1]) + timedelta(days=1), days[2])
    return right


def _follow(right: Right, row: Row, standing: Entries, ledger: Ledger) -> None:
    """Apply the later rows that change this right's amount or holder, and note what is unclear."""
    label, source = amount_label(right.kind), row
    later = [(other, act) for other, act in standing if other is not row]
    # A change entered under a rank of its own can be older than a 부기 that is printed above it.
    if all(find_date(other.receipt.text) for other, act in later if act.does == "change"):
        later.sort(key=lambda entry: str(find_date(entry[0].receipt.text)))
    for other, act in later:
        # A summary names no rank in a change.
        changes = act.does == "change" and (
            act.target == row.rank or (not act.target and act.kind == right.kind)
        )
        if label and changes and re.search(label, squeeze(other.details.text)):
            right.first_amount = right.first_amount or right.amount
            right.amount, source = find_amount(other.details.text, label), other
            ledger.changed_by[row.rank].append(other.rank)
        elif act.does == "hand_on" and act.target == row.rank:
            right.holder = find_holder(other.details.text) or right.holder
        if other.main == row.rank and "공동담보" in squeeze(other.details.kept):
            right.joint = "소멸" not in other.purpose.text or right.joint
    if right.kind == UNKNOWN:
        purpose = squeeze(row.purpose.text)[:30]
        ledger.doubts.append(f"{right.place}({purpose})이 어떤 등기인지 판단하지 못했습니다.")
    if right.date is None:
        ledger.doubts.append(f"{right.place}의 접수일을 읽지 못했습니다.")
    if label and right.amount is None:
        ledger.doubts.append(f"{right.place}의 금액을 읽지 못했습니다.")
    elif label and not source.ocr and find_amount(source.details.kept, label) is None:
        ledger.doubts.append(f"{right.place}의 금액에 실선이 있는데 바뀐 금액을 찾지 못했습니다.")
    elif label and _has_larger_sum(source, label, right.amount or 0):
        ledger.doubts.append(f"{right.place}에 금액이 여러 개 적혀 있어 어느 것이 맞는지 확인이 필요합니다.")


def _has_larger_sum(row: Row, label: str, amount: int) -> bool:
    """A deposit that was raised is sometimes written as a list of sums."""
    stated = re.search(rf"(?:{label})(.*?)(?:차임|범위|채무자|채권자|권자|$)", squeeze(row.details.kept))
    sums = re.findall(r"금(\d[\d,]*)원", stated[1]) if stated else []
    return any(int(won.replace(",", "")) > amount for won in sums)
