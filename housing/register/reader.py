"""From printed lines to a register's facts."""

import re
from collections.abc import Sequence

from housing.register import owners, verify
from housing.register.fields import find_date, squeeze, terms
from housing.register.model import SECTIONS, Line, Register, Right, Section
from housing.register.paste import text_lines
from housing.register.rights import Ledger, settle
from housing.register.sheet import Sheet, sort_lines
from housing.register.spelling import align_summary, infer_ranks

OCR_DOUBT = "스캔이나 사진에서 글자를 인식한 결과라 틀린 곳이 있을 수 있습니다."
OCR_ADVICE = "인터넷등기소에서 받은 PDF 원본이나 쪽마다 크고 선명하게 찍은 사진이면 더 정확히 읽습니다."


def read_text(text: str, *, ocr: bool = False) -> list[Register]:
    return read_copies(text_lines(text, ocr=ocr))


def read_copies(lines: Sequence[Line]) -> list[Register]:
    """One file may hold several certificates, such as the land's and the building's."""
    copies: list[list[Line]] = [[]]
    for line in lines:
        titled = re.match(r"등기사항(?:전부|일부)증명서\(", squeeze(line.text))
        if titled and any(len(earlier.cells) == 5 for earlier in copies[-1]):
            copies.append([])
        copies[-1].append(line)
    return [read_lines(copy) for copy in copies]


def read_lines(lines: Sequence[Line]) -> Register:
    sheet = sort_lines(lines)
    loose = squeeze("\n".join(sheet.loose)) + sheet.text("머리")
    register = Register(
        read="complete", ocr=any(line.ocr for line in lines), current_only="현재유효사항" in loose
    )
    _describe(register, sheet, loose)

    if not register.current_only:
        for section in SECTIONS:
            infer_ranks(sheet.rows.get(section, []))
            align_summary(sheet.rows.get(f"요약{section}", []), sheet.rows.get(section, []))
    gaps = verify.gaps(sheet, current_only=register.current_only, ocr=register.ocr)
    doubts = [*gaps, *verify.muddles(sheet, current_only=register.current_only)]
    mismatches: list[str] = []
    for section in SECTIONS:
        ledger = settle(section, sheet.rows.get(section, []), current_only=register.current_only)
        register.live += ledger.live + (_only_in_summary(section, sheet, ledger) if gaps else [])
        register.cancelled += ledger.cancelled
        register.marks += dict.fromkeys(ledger.marks)
        doubts += ledger.doubts
        mismatches += verify.against_summary(section, sheet, ledger) if section in sheet.rows else []
        if section == "갑구":
            doubts += _own(
                register, owners.replay(ledger.transfers, current_only=register.current_only), sheet
            )
    register.summary_checked = "요약을구" in sheet.rows and not (mismatches or gaps)
    if not register.ocr and len(set(re.findall(r"고유번호(\d{4}-\d{4}-\d{6})", loose))) > 1:
        doubts.append("고유번호가 다른 등기부의 쪽이 섞여 있습니다.")
    # A long address wraps at another place in the summary.
    places = [
        squeeze(line).partition("고유번호")[0] for line in sheet.loose if re.match(r"\[(집합)?건물\]", line)
    ]
    if not register.ocr and not all(max(places, key=len).startswith(place) for place in places):
        doubts.append("주소가 다른 등기부의 쪽이 섞여 있습니다.")
    if not register.ocr and len(set(re.findall(r"열람일시:?(\d+년\d+월\d+일)", loose))) > 1:
        doubts.append("열람한 날짜가 다른 쪽이 섞여 있습니다.")

    register.whole = not gaps
    register.doubts = list(dict.fromkeys([*doubts, *mismatches, *[OCR_DOUBT] * register.ocr]))
    if register.ocr:
        register.doubts.append(OCR_ADVICE)
    if register.doubts:
        register.read = "needs_confirmation" if register.owners or register.live else "unreadable"
    return register


def _only_in_summary(section: Section, sheet: Sheet, body: Ledger) -> list[Right]:
    """What the summary lists of the pages that are missing."""
    listed = settle(section, sheet.rows.get(f"요약{section}", []), current_only=True).live
    # In a paste the last column, 대상소유자, follows the holder's name.
    for name in owners.from_summary(sheet.lines.get("요약소유자", [])):
        for right in listed:
            right.holder = right.holder and (right.holder.removesuffix(name) or name)
    read = body.live + body.cancelled
    return [
        right
        for right in listed
        if not any(right.rank == r.rank or (right.receipt and right.order == r.order) for r in read)
    ]


def _own(register: Register, title: owners.Title, sheet: Sheet) -> list[str]:
    listed = owners.from_summary(sheet.lines.get("요약소유자", []))
    shares = title.shares if title.sure or not listed else listed
    register.owners = owners.as_owners(shares)
    register.past_owners = [name for name in title.everyone if name not in shares]
    register.last_transfer = title.last
    if not title.sure and not listed:
        return ["현재 소유자와 지분을 확정하지 못했습니다."]
    return ["본문에서 읽은 소유자가 요약과 다릅니다."] if listed and listed != shares else []


def _describe(register: Register, sheet: Sheet, loose: str) -> None:
    if number := re.search(r"고유번호(\d{4}-\d{4}-\d{6})", loose):
        register.number = number[1]
    for line in sheet.loose:
        if found := re.match(r"\[\s*(집합건물|건물|토지)\s*\]\s*(.+?)(?:\s*고유번호.*)?$", line):
            register.category, register.address = found[1], found[2][:200]
            if register.ocr:
                register.address = _respaced(register.address)
            break
    register.issued = find_date(loose, "(?:열람일시|출력일시|발행일):?")
    if not register.issued and (issued := re.search(r"발행일:?(\d{4})[/.-](\d\d)[/.-](\d\d)", loose)):
        register.issued = find_date("{}년{}월{}일".format(*issued.groups()))

    lines = sheet.lines.get("표제부", [])
    standing = "".join(squeeze(cell.kept) for line in lines for cell in line.cells)
    register.use = _use(lines, register.address or "")
    register.marks = [mark for mark, pattern in terms()["marks"].items() if re.search(pattern, standing)]
    if re.search("별도등기.{0,12}말소", standing):
        register.marks = [mark for mark in register.marks if mark != "별도등기"]
    if register.category == "집합건물":
        unit = re.split(r"제\S{1,3}층제\S{1,6}?호", standing)
        if unit[1:] and (area := re.search(r"(\d{1,3}\.\d{1,4})m", unit[-1])):
            register.area = float(area[1])
        if unit[1:] and not register.ocr and "대지권" not in unit[-1]:
            register.marks.append("대지권없음")
    if re.search("신청사건처리중|사건이접수되어처리중", loose + sheet.text("표제부") + sheet.text("끝")):
        register.marks.append("처리중")


def _respaced(address: str) -> str:
    """OCR loses the spaces between a district, a 동 and the numbers."""
    address = re.sub(r"(특별시|광역시|자치시|자치도|(?<=[가-힣]{2})구(?=[가-힣]{2}))", r"\1 ", address)
    address = re.sub(r"(?<=[가-힣][동리])(?=\d)|(?<=\S)(?=제\d+[동층호])", " ", address)
    return " ".join(address.split())


def _use(lines: Sequence[Line], address: str) -> str | None:
    """The use of the unit's own floor where the register gives one, else that of the building."""
    cells = [cell.kept for line in lines for cell in line.cells]
    # In pasted text another column may cut through a word: rejoin each line's end with the next one's.
    ends = "".join(
        re.split(r"\s", cell)[-1] if "콘크" in cell or "지붕" not in cell else cell for cell in cells
    )
    text = squeeze("".join(cells)) + "|" + squeeze(ends)
    uses = [use for use in terms()["uses"] if use in text]
    if "근린생활시" in text and "근린생활시설" not in uses:
        uses.insert(0, "근린생활시설")
    homes = [use for use in uses if use != "근린생활시설"]
    if "근린생활시설" not in uses or not homes:
        return next(iter(uses), None)
    floor = re.search(r"제(\d+)층", address)
    own = (
        re.search(rf"(?<![\d지하]){floor[1]}층([^층]{{0,25}})", re.sub(r"제\d+층|지붕\d+층", "", text))
        if floor
        else None
    )
    if own and "근린생활" in own[1]:
        return "근린생활시설"
    return homes[0] if own and any(home in own[1] for home in homes) else f"{homes[0]}·근린생활시설"
