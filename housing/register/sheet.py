"""Sorts a register's lines into its sections, by their headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from housing.register.fields import AMOUNT_LABELS, RANK, squeeze
from housing.register.model import Cell, Line, Row
from housing.register.spelling import starts_entry

# Matched with brackets and punctuation removed, which OCR garbles.
_HEADINGS = {
    "요약": r"^주요등기사항요약",
    "요약소유자": r"^.?소유지분현황",
    "요약갑구": r"^.?소유지분을제외한",
    "요약을구": r"^.?근?저당권및전세권",
    "갑구": r"^갑구(?:기록사항없음)?$|^.{0,5}소유권에관한사항",
    "을구": r"^을구(?:기록사항없음)?$|^.{0,5}소유권이외의권리",
    "표제부": r"^.?표제부|^.{0,8}(?:건물|토지|대지권)의표시$",
    "목록": r"^(?:매매|공동담보|공동전세)목록$|^참고사항$",
    "끝": r"^이하여백(?:$|관할)",
}
_FURNITURE = re.compile(
    r"\[(?:집합건물|건물|토지)\]|(?:열람|출력)일시|발행일|발행번호|발급확인번호|고유번호|관할등기소|\d{1,3}/\d{1,3}(?:$|발[급행])"
    r"|\*[가-힣]|등기사항(?:전부|일부)증명서|\[인터넷발급\]|수수료|문서하단의|.{0,20}위.?변조여부|.{0,30}[35](?:개월까지|회에한하여)|열람용$"
    r"|(?:순위번호|등기목적|접수정보|접수|등기원인|권리자및기타사항|주요등기사항|대상소유자)+$"
)
_PAGE = re.compile(r"(?:^|\s)(\d{1,3})\s?/\s?(\d{1,3})(?:$|\s+발[급행])")
_PARTY = re.compile(rf"{AMOUNT_LABELS}|권리자|권자|소유자.{{2,20}}\d{{6}}")
_RIGHT = re.compile("압류|가처분|가등기|경매|신탁|설정|임차권")
_SIGNS = (
    r"등기사항(?:전부|일부)증명서|등기부등본\(",
    r"고유번호\d{4}-\d{4}-\d{6}",
    r"순위번호",
    r"권리자및기타사항|대상소유자",
    r"【(?:갑구|을구|표제부)】|소유권에관한사항|소유권이외의권리",
    r"\d{1,2}일.{0,40}제\d+호",
    r"채권최고액금[\d,]+원|소유자.{2,20}\d{6}-",
    r"\[(?:집합건물|건물|토지)\]",
)


@dataclass
class Sheet:
    rows: dict[str, list[Row]] = field(default_factory=dict)
    """By section, for each section whose heading was seen."""
    lines: dict[str, list[Line]] = field(default_factory=dict)
    """Everything else, by section."""
    loose: list[str] = field(default_factory=list)
    pages: list[tuple[int, int]] = field(default_factory=list)
    """Printed page numbers of the certificate itself, as (page, of)."""
    unnumbered: int = 0
    """Pages of the certificate on which no number was read."""
    strays: list[str] = field(default_factory=list)
    """Sections that hold a right's wording outside any row."""

    def text(self, part: str) -> str:
        return squeeze("".join(line.text for line in self.lines.get(part, [])))


def heading(squeezed: str) -> str | None:
    words = re.sub(r"[^가-힣\d]", "", squeezed)
    if words == squeezed and words in ("갑구", "을구", "매매목록", "공동담보목록", "공동전세목록"):
        return None  # Without its brackets this is a word of an entry, wrapped on to a line of its own.
    return next((part for part, pattern in _HEADINGS.items() if re.search(pattern, words)), None)


def is_furniture(squeezed: str) -> bool:
    return bool(_FURNITURE.match(squeezed))


def looks_like_register(text: str) -> bool:
    """Several fixed phrases and a dated entry, near the top: an article about registers has fewer."""
    squeezed = squeeze(text[:6000])
    signs = [bool(re.search(sign, squeezed)) for sign in _SIGNS]
    return sum(signs) >= 3 and (signs[1] or signs[5] or signs[7]) and any(signs[i] for i in (0, 1, 2, 4, 7))


def page_number(line: Line) -> tuple[int, int] | None:
    found = _PAGE.search(line.text) if len(line.cells) == 1 else None
    if found and (found.start() == 0 or is_furniture(squeeze(line.text))):
        return int(found[1]), int(found[2])
    return None


def sort_lines(lines: Sequence[Line]) -> Sheet:
    sheet, part, in_summary = Sheet(), "머리", False
    sheets, numbered = set(), set()
    for line in lines:
        squeezed = squeeze(line.text)
        entry = len(line.cells) == 5 and _rank(line) is not None
        if not entry and (found := heading(squeezed)):
            part, in_summary = found, in_summary or found.startswith("요약")
            sheet.rows.setdefault(part, [])
            if "기록사항없음" in squeezed:
                sheet.lines.setdefault(part, []).append(line)
        elif not entry and (is_furniture(squeezed) or page_number(line) or _is_column_heading(line)):
            if part != "목록" or not squeezed.startswith("["):
                sheet.loose.append(line.text)
            if (number := page_number(line)) and not in_summary:
                sheet.pages.append(number)
                numbered.add(line.page)
        elif part.endswith(("갑구", "을구")) and len(line.cells) == 5 and "기록사항없음" not in squeezed:
            _add_row(sheet, part, line)
        else:
            sheet.lines.setdefault(part, []).append(line)
            outside = part in ("머리", "끝", "표제부") and _PARTY.search(squeezed)
            outside = outside or (part == "목록" and re.search(AMOUNT_LABELS, squeezed))
            if outside or (part in ("갑구", "을구") and (_PARTY.search(squeezed) or _RIGHT.search(squeezed))):
                sheet.strays.append(part)
        if not in_summary:
            sheets.add(line.page)
    sheet.unnumbered = len(sheets - numbered)
    return sheet


def _is_column_heading(line: Line) -> bool:
    first, last = squeeze(line.cells[0].text), squeeze(line.cells[-1].text)
    named = re.match("순위번호|표시번호|등기명의인$", first) or re.search("및기타사항$|대상소유자$", last)
    return len(line.cells) > 1 and bool(named)


def _rank(line: Line) -> str | None:
    found = re.fullmatch(rf"({RANK})(?:\(전[^)]*\)?)*", squeeze(line.cells[0].text))
    return found[1] if found else None


def _add_row(sheet: Sheet, part: str, line: Line) -> None:
    rows, rank = sheet.rows[part], _rank(line)
    unreadable_rank = squeeze(line.cells[0].text) and not squeeze(line.cells[0].text).startswith("(전")
    # "(전 3)" is easily misread, but stands beside the 접수 number and not beside a date.
    former = line.ocr and not rank and re.match(r"제\d+호", squeeze(line.cells[2].text))
    if not rows or (not former and (rank or (unreadable_rank and not line.ocr) or starts_entry(line))):
        rows.append(Row(rank or "?", ocr=line.ocr, ruled=not (line.ocr or line.pasted)))
    row = rows[-1]
    if part.startswith("요약"):
        # The summary has no 등기원인, though pasted text is cut into the same five cells.
        targets = [row.purpose, row.receipt, row.details, row.details if line.pasted else Cell()]
    else:
        targets = [row.purpose, row.receipt, row.cause, row.details]
    for target, cell in zip(targets, line.cells[1:], strict=False):
        target.add(cell)
