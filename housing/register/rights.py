"""Which rights a section's rows leave in force."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from housing.register.fields import (
    AMOUNT_LABELS,
    RANK,
    amount_label,
    find_amount,
    find_date,
    find_holder,
    kind_of,
    squeeze,
    terms,
)
from housing.register.model import Right, Row, Section

UNKNOWN = "미확인 등기"
_REFERENCE = re.compile(rf"({RANK})번(.*?)(?={RANK}번|$)")
_CHANGE = re.compile(
    rf"(?:을구)?({RANK})번(?:\(\d\))?(?:근?저당권?|전세권|(?:주택)?임차권|가압류)(?:설정)?(?:등기)?(?:변경|경정)"
)
_HANDED_ON = re.compile(rf"{RANK}번(?:근?저당권|전세권|가등기|소유권이전청구권).*이전")


@dataclass
class Ledger:
    live: list[Right] = field(default_factory=list)
    cancelled: list[Right] = field(default_factory=list)
    transfers: list[Row] = field(default_factory=list)
    """Rows in force that change an owner or an owner's name."""
    doubts: list[str] = field(default_factory=list)


def settle(section: Section, rows: Sequence[Row], *, current_only: bool) -> Ledger:
    ledger = Ledger()
    ended = _cancellations(section, rows, ledger, current_only=current_only)
    shows_strikes = any(row.struck for row in rows) and not any(row.ocr for row in rows)
    later: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.rank not in ended and not row.struck:
            change = _CHANGE.match(squeeze(row.purpose.text))
            later[change[1] if change and "-" not in row.rank else row.main].append(row)
    for row in rows:
        purpose = _own_purpose(row)
        gone = "소유권" in ended.get(row.rank, "") or row.struck
        moves = re.search(terms()["ownership"], purpose) and not re.search(
            "가등기|청구권|가처분|권설정", purpose
        )
        if section == "갑구" and not gone and (moves or re.search("표시(변경|경정)|소유권경정", purpose)):
            ledger.transfers.append(row)
        kind = _kind(row, purpose, moves=bool(moves))
        if kind is None:
            continue
        named = ended.get(row.rank)
        if row.ocr and named:
            kind = kind_of(named) or kind  # Struck words are the hardest to recognise.
        right = _right(section, row, kind)
        by_row = named is not None and (kind_of(named) == kind or not named or row.ocr or kind == UNKNOWN)
        if kind == "신탁":
            by_row = named is not None and bool(re.search("신탁|소유권", named))
        elif named is not None and not by_row:
            ledger.doubts.append(
                f"{right.place}을 말소한다는 줄의 등기 종류가 원래 등기({kind})와 맞지 않습니다."
            )
        if by_row and shows_strikes and not row.struck and kind != "신탁":
            ledger.doubts.append(
                f"{right.place}은 말소한다는 줄은 있는데 실선이 없어 살아 있는 것으로 보았습니다."
            )
            by_row = False
        elif row.struck and not by_row:
            ledger.doubts.append(f"{right.place}은 실선이 그어져 있지만 말소한다는 줄을 찾지 못했습니다.")
        if by_row or (row.struck and not row.ocr):
            ledger.cancelled.append(right)
            continue
        _follow(right, row, later[row.rank], ledger)
        ledger.live.append(right)
        if kind == "가등기" and re.search("가등기.*소유권이전$", purpose):
            ledger.transfers.append(row)
            ledger.doubts.append(
                f"{right.place} 가등기에 본등기가 된 것으로 보입니다. 소유자를 확인해 주세요."
            )
    return ledger


def _own_purpose(row: Row) -> str:
    """등기목적 without what it cancels: a transfer and a trust's end may share one rank."""
    purpose = squeeze(row.purpose.text)
    if not purpose.endswith(("말소", "회복")):
        return purpose
    transfer = re.match(r".*?(?:소유권|지분.*?)이전(?=\d+(?:-\d+)?번)", purpose)
    return transfer[0] if transfer and not re.match(rf"{RANK}번소유권이전", purpose) else "말소"


def _cancellations(
    section: Section, rows: Sequence[Row], ledger: Ledger, *, current_only: bool
) -> dict[str, str]:
    """Cancelled ranks, each with the words that name what was cancelled."""
    ended: dict[str, str] = {}
    ranks = {row.rank for row in rows}
    for row in rows:
        purpose = squeeze(row.purpose.text)
        if not purpose.endswith(("말소", "회복")) or (row.struck and not row.ocr):
            continue
        own = _own_purpose(row)
        rest = purpose.removeprefix(own) if own != "말소" else purpose
        rest = re.sub(r"(\d+)번?내지(\d+)번", _spell_out, rest)
        rest = re.sub(r"(?<=\d),(?=[\d,]*\d번)", "번,", re.sub(r"번(\(\d+\))", r"\1번", rest))
        references = _REFERENCE.findall(rest)
        if not references or "일부" in rest or purpose.endswith("회복"):
            ledger.doubts.append(
                f"{section} {row.rank}번({purpose[:30]})이 어느 등기에 미치는지 확인이 필요합니다."
            )
            for rank, _ in references if purpose.endswith("회복") else ():
                ended.pop(rank, None)
            continue
        for rank, words in references:
            ended[rank] = words if kind_of(words) or "소유권" in words else ""
            if rank not in ranks and not current_only:
                ledger.doubts.append(f"{section} {row.rank}번이 말소한다는 {rank}번을 찾지 못했습니다.")
    return ended


def _spell_out(span: re.Match[str]) -> str:
    return ",".join(f"{rank}번" for rank in range(int(span[1]), min(int(span[2]), 999) + 1))


def _kind(row: Row, purpose: str, *, moves: bool) -> str | None:
    details = squeeze(row.details.text)
    has_amount = bool(re.search(AMOUNT_LABELS, details))
    if purpose == "말소":
        return UNKNOWN if has_amount or re.search("권리자|채권자|권자", details) else None
    if _CHANGE.match(purpose):
        return None
    if "-" in row.rank:
        if "환매특약" in purpose:
            return "환매특약"
        harmless = re.search(terms()["harmless"], purpose) or (
            re.search("변경|경정", purpose) and not has_amount
        )
        return None if harmless else kind_of(purpose) or UNKNOWN
    if moves:
        return "신탁" if re.search("신탁$", purpose) or re.search("수탁자|신탁원부제", details) else None
    if re.search(terms()["neutral"] + "|소유권경정", purpose) and not has_amount and not kind_of(purpose):
        return None
    if (kind := kind_of(purpose)) or not row.ocr:
        return kind or UNKNOWN
    labelled = (k["kind"] for k in terms()["kinds"] if "amount" in k and re.search(k["amount"], details))
    return next(labelled, UNKNOWN)


def _right(section: Section, row: Row, kind: str) -> Right:
    label = amount_label(kind)
    number = re.search(r"제(\d+)호", squeeze(row.receipt.text))
    right = Right(
        section=section,
        rank=row.rank,
        kind=kind,
        amount=(find_amount(row.details.kept, label) or find_amount(row.details.text, label))
        if label
        else None,
        date=find_date(row.receipt.text),
        receipt=int(number[1]) if number else None,
        holder=find_holder(row.details.text),
        joint="공동담보" in squeeze(row.details.kept),
    )
    days = [find_date(row.details.text, name) for name in ("주민등록일자", "점유개시일자", "확정일자")]
    if days[0] and days[1] and days[2]:
        right.ranks_from = max(max(days[0], days[1]) + timedelta(days=1), days[2])
    return right


def _follow(right: Right, row: Row, standing: Sequence[Row], ledger: Ledger) -> None:
    """Apply the later rows that change this right's amount or holder, and note what is unclear."""
    label = amount_label(right.kind)
    source = row
    for later in standing:
        purpose = squeeze(later.purpose.text)
        change = _CHANGE.match(purpose)
        hangs = later is not row and later.main == row.rank
        if (
            label
            and change
            and (change[1] == row.rank or hangs)
            and re.search(label, squeeze(later.details.text))
        ):
            right.first_amount = right.first_amount or right.amount
            right.amount, source = find_amount(later.details.text, label), later
        elif hangs and _HANDED_ON.match(purpose) and "일부" not in purpose:
            right.holder = find_holder(later.details.text) or right.holder
        if hangs and "공동담보" in squeeze(later.details.kept):
            right.joint = "소멸" not in purpose or right.joint
    if right.kind == UNKNOWN:
        ledger.doubts.append(
            f"{right.place}({squeeze(row.purpose.text)[:30]})이 어떤 등기인지 판단하지 못했습니다."
        )
    if right.date is None:
        ledger.doubts.append(f"{right.place}의 접수일을 읽지 못했습니다.")
    if label and right.amount is None:
        ledger.doubts.append(f"{right.place}의 금액을 읽지 못했습니다.")
    elif label and not source.ocr and find_amount(source.details.kept, label) is None:
        ledger.doubts.append(f"{right.place}의 금액에 실선이 있는데 바뀐 금액을 찾지 못했습니다.")
