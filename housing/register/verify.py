"""Independent checks that nothing was lost. One failure keeps a register from being `complete`."""

import re
from collections.abc import Sequence

from housing.register.acts import UNKNOWN, acts, completion
from housing.register.fields import AMOUNT_LABELS, DATE, RANK, amount_label, find_amount, find_date, squeeze
from housing.register.model import SECTIONS, Right, Row, Section
from housing.register.rights import Ledger
from housing.register.sheet import Sheet

_UNSURE = ("신탁", UNKNOWN)
_STRAY_RECEIPT = re.compile(
    r"(?<!목록|원부|증서|등기|접수|번호)(?<![층동])제(?:\d{5,}호|\d+호(?:매매|증여|상속|신탁|해[지제]|[설변].계약|\d{4}년))"
)


def gaps(sheet: Sheet, *, current_only: bool, ocr: bool) -> list[str]:
    """What is missing from the copy."""
    if "요약소유자" in sheet.rows and not sheet.rows.keys() & {"표제부", "끝", *SECTIONS}:
        return ["요약 쪽만 있고 등기부 본문이 없습니다."]
    found = []
    total = max((of for _, of in sheet.pages), default=0)
    absent = sorted(set(range(1, total + 1)) - {page for page, _ in sheet.pages})
    # OCR drops a small page number now and then; the ranks and the closing mark still have to hold.
    if absent and not (ocr and len(sheet.pages) + sheet.unnumbered >= total):
        found.append(f"전체 {total}쪽 중 {', '.join(map(str, absent[:10]))}쪽이 빠져 있습니다.")
    if "끝" not in sheet.rows and not (ocr and total and not absent):
        found.append("등기부의 끝 표시(이하 여백)가 없어 뒷부분이 빠졌을 수 있습니다.")
    if "표제부" not in sheet.rows:
        found.append("표제부를 찾지 못했습니다.")
    if "등기사항일부증명서" in squeeze("".join(sheet.loose)):
        found.append("일부증명서라서 나오지 않은 권리가 있을 수 있습니다.")
    if re.search(r"증명서\([^)]*폐쇄", squeeze("".join(sheet.loose))):
        found.append("폐쇄된 등기부라서 지금의 권리는 나오지 않습니다.")
    for section in SECTIONS:
        rows = sheet.rows.get(section)
        if rows is None:
            found.append(f"{section}를 찾지 못했습니다.")
        elif not rows and (section == "갑구" or "기록사항없음" not in sheet.text(section)):
            found.append(f"{section}의 내용을 읽지 못했습니다.")
        elif not current_only and (skipped := _skipped(rows)):
            found.append(f"{section} {', '.join(skipped[:10])}번이 보이지 않습니다.")
    return found


def _skipped(rows: Sequence[Row]) -> list[str]:
    seen: dict[str, set[int]] = {}
    for row in rows:
        if row.rank != "?":
            parent, _, last = re.sub(r"\(\d+\)", "", row.rank).rpartition("-")
            seen.setdefault(parent, set()).add(int(last))
            seen.setdefault("", set())
    needed = {int(parent) for parent in seen if parent.isdigit()}
    return [
        f"{parent}-{n}".lstrip("-")
        for parent, numbers in seen.items()
        for n in range(1, max(numbers | (set() if parent else needed), default=0) + 1)
        if n not in numbers
    ]


def muddles(sheet: Sheet, *, current_only: bool) -> list[str]:
    """Signs that rows were run together, split or put in the wrong place."""
    found = ["표 밖에서 권리에 관한 문구가 보여 줄을 놓쳤을 수 있습니다."] if sheet.strays else []
    if current_only and not sheet.pages:
        found.append("현재 유효사항만 나온 등기부인데 쪽 번호가 없어 빠진 부분이 없는지 확인하지 못했습니다.")
    for section in SECTIONS:
        rows = sheet.rows.get(section, [])
        ranks = [row.rank for row in rows]
        if "?" in ranks or len(set(ranks)) < len(ranks):
            found.append(f"{section}의 순위번호를 모두 읽지는 못했습니다.")
        for row in rows:
            if _two_entries(row):
                found.append(f"{section} {row.rank}번에 두 줄이 섞여 읽힌 것 같습니다.")
            elif not row.ocr and _broken_off(row):
                found.append(f"{section} {row.rank}번의 일부가 빠진 것 같습니다.")
            if re.search(r"\(cid:|[\ufffd\ue000-\uf8ff]", row.purpose.text + row.details.text):
                found.append(f"{section} {row.rank}번에 깨진 글자가 있습니다.")
    return found


def _two_entries(row: Row) -> bool:
    details, most = squeeze(row.details.kept), 2 if completion(row) or "신탁" in row.purpose.text else 1
    if len(set(re.findall(r"제\d+호", squeeze(row.receipt.text)))) > most:
        return True
    if len(re.findall(rf"(?:{AMOUNT_LABELS})[금\d]", details)) > most:
        return True
    # A transfer of ownership has no creditor.
    moves = re.fullmatch("소유권(?:보존|이전)", squeeze(row.purpose.text))
    creditor = moves and re.search(rf"{AMOUNT_LABELS}|채권자|권리자|가등기권자", details)
    stray_head = re.search(rf"(?m)^{RANK} {RANK}번|{DATE} {DATE} ?(?:$|[소공]유자)", row.details.text)
    return not row.ruled and bool(creditor or stray_head or _STRAY_RECEIPT.search(details))


def _broken_off(row: Row) -> bool:
    purpose, receipt, details = (squeeze(cell.text) for cell in (row.purpose, row.receipt, row.details))
    if re.search("주의사항|표시(?:변경|경정)", purpose):
        return not (row.ruled or details)
    if not purpose and "-" not in row.rank:
        return True
    stray_number = (
        not receipt and re.search(r"제\d+호", details[:60]) and purpose.endswith(("설정", "이전", "변경"))
    )
    if not row.ruled and (stray_number or bool(find_date(receipt)) != bool(re.search(r"제\d+호", receipt))):
        return True
    if re.search("권(?:변경|경정)$", purpose):
        said = (
            rf"{AMOUNT_LABELS}|채무자|목적|기간|담보|범위|권자|주소|소유자|지분|차임|일자|약|가액|이자|변제"
        )
        return not (row.ruled or "갱신" in row.cause.text or re.search(said, details))
    # A row that names another entry either cancels, changes or hands it on.
    refers = re.match(
        rf"{RANK}번(?:근?저당권|가?압류|가처분|전세권|주택임차권|소유권이전|[임강][의제]경매|가등기)", purpose
    )
    return bool(
        refers and "-" not in row.rank and not re.search("(?:말소|회복|변경|경정|권이전|예고등기)$", purpose)
    )


def against_summary(section: Section, sheet: Sheet, ledger: Ledger) -> list[str]:
    rows = sheet.rows.get(f"요약{section}")
    if rows is None:
        return []
    found, body = [], {row.rank: row for row in sheet.rows.get(section, [])}
    ours = {right.rank: right for right in ledger.live if right.kind != "신탁"}
    for row in rows:
        kinds = [act.kind for act in acts(section, row) if act.does == "enter" and act.kind not in _UNSURE]
        completed = row.rank in body and completion(body[row.rank])
        if kinds and row.rank not in ours and not completed and ("-" not in row.rank or row.rank not in body):
            found.append(
                f"요약에 있는 {section} {row.rank}번({kinds[0]})을 본문에서 살아 있는 권리로 찾지 못했습니다."
            )
    # Whether a summary lists a 부기 varies.
    for right in (right for right in ours.values() if "-" not in right.rank):
        if right.rank not in {row.rank for row in rows}:
            found.append(f"{right.place}({right.kind})이 요약에는 없습니다.")
        elif _differs(right, rows, ledger.changed_by[right.rank]):
            found.append(f"{right.place}의 금액이나 날짜가 요약과 다릅니다.")
    return found


def _differs(right: Right, rows: Sequence[Row], changed_by: Sequence[str]) -> bool:
    label, own = amount_label(right.kind), next(row for row in rows if row.rank == right.rank)
    changes = [
        row
        for row in rows
        if row.rank in changed_by or (row.main == right.rank and acts(right.section, row)[0].does == "change")
    ]
    changes.sort(key=lambda row: str(find_date(row.receipt.text)))
    amounts = [won for row in (own, *changes) if label and (won := find_amount(row.details.text, label))]
    day = find_date(own.receipt.text)
    return bool((amounts and amounts[-1] != right.amount) or (day and day != right.date))
