"""Rebuilds table rows from text that has lost its ruling.

Viewers copy a table either line by line across the columns or cell by cell. In both, a row starts
with its rank, 등기목적 runs up to the first date, and the 접수 number follows that date.
"""

import re
import unicodedata

from housing.register.fields import AMOUNT_LABELS, DATE, RANK, squeeze
from housing.register.model import Cell, Line
from housing.register.sheet import heading, is_furniture

_WORDS = (
    "소유권|근?저당|전세권|임차권|압류|가처분|가등기|경매|신탁|지상권|지역권|지분|공유자전"
    "|주의사항|환매|공매|금지사항|민간임대|약정"
)
_PURPOSE = rf"(?:(?:갑구|을구)?{RANK}번(?![길지](?![가-힣]))|[가-힣]{{0,8}}?(?:{_WORDS}))"
_START = re.compile(rf"({RANK})(?:\s+|$)(.*)")
_FORMER_RANK = re.compile(r"\(\s*전\s*[\d-]+\s*\)")
_RECEIPT = re.compile(r"제\s*\d+\s*호")
_FINISHED = re.compile(
    r"(설정|이전|말소|변경|경정|보존|가등기|압류|가처분|결정|임차권|신탁|회복|사항|특약|질권|공고)$"
)
_GOES_ON = re.compile(
    rf"(?:등기|등|기)?말소|등기$|등$|말소|회복|(?:등기)?(?:변경|경정)$|청구권가|가등기$|{RANK}번(?![길지](?![가-힣]))"
)
_DETAILS = re.compile(
    rf"{AMOUNT_LABELS}|소유자|공유자(?!전)|수탁자|합유자|권리자|채권자|채무자|[가-힣]*권자|피보전|목\s*적"
)
_TRUST = re.compile(r"신탁(?:\s+신탁원부.*)?")


def text_lines(text: str, *, ocr: bool = False) -> list[Line]:
    lines: list[Line] = []
    row: list[str] = []
    in_rights = False
    printed = _printed(text)

    def close() -> None:
        if row:
            lines.append(Line(cells=[Cell.of(part) for part in _cells(row)], ocr=ocr))
            row.clear()

    held: list[Line] = []
    for index, line in enumerate(printed):
        loose = Line(cells=[Cell.of(line)], ocr=ocr)
        if part := heading(squeeze(line)):
            close()
            in_rights = part.endswith(("갑구", "을구"))
            lines += [*held, loose]
            held = []
        elif is_furniture(squeeze(line)):
            # A row may run on over a page break, so the furniture waits until the row is closed.
            (held if row else lines).append(loose)
        elif in_rights and _opens_row(line, printed[index + 1 : index + 4]):
            close()
            lines += held
            held = []
            row.append(line)
        elif row:
            row.append(line)
        else:
            lines.append(loose)
    close()
    return lines + held


def _printed(text: str) -> list[str]:
    text = re.sub(r"[\u200b-\u200f\u2060\ufeff\u00ad]", "", unicodedata.normalize("NFKC", text))
    text = re.sub(r"[‐‑‒–—−]", "-", text).replace("|", " ")
    text = re.sub(r"열\s+람\s+용|열람용(?!이)", " ", text)
    # Two copies pasted together, or a page number glued to the next page's first line.
    text = re.sub(r"(?<=\S)[ \t]*(?=【|\[(?:집합건물|건물|토지)\]|등기사항전부증명서|열람일시)", "\n", text)
    return [line for line in (" ".join(raw.split()) for raw in text.splitlines()) if line]


def _opens_row(line: str, following: list[str]) -> bool:
    found = _START.fullmatch(line)
    if not found:
        return False
    if found[2] and re.match(rf"[가-힣]{{2,20}}\s+{DATE}", found[2]) and not _DETAILS.match(found[2]):
        return True
    rest = squeeze(_FORMER_RANK.sub("", found[2] or " ".join(following)))
    if not _FORMER_RANK.sub("", found[2]).strip():
        rest = squeeze(_FORMER_RANK.sub("", " ".join(following)))
    dated = re.search(DATE, " ".join([line, *following])) or "주의사항" in rest or "번" in rest[:6]
    return bool(re.match(_PURPOSE, rest) and not _DETAILS.match(rest) and dated)


def _cells(printed: list[str]) -> list[str]:
    """Rank, 등기목적, 접수, 등기원인 and the rest."""
    rank, _, first = printed[0].partition(" ")
    lines = [line for raw in (first, *printed[1:]) if (line := _FORMER_RANK.sub("", raw).strip())]
    purpose, receipt, cause = "", "", ""
    details: list[str] = []
    while lines and not re.search(DATE, lines[0]) and not _DETAILS.match(lines[0]):
        purpose += lines.pop(0) + "\n"
    if lines and (dated := re.search(DATE, lines[0])):
        purpose += lines[0][: dated.start()]
        receipt, lines[0] = dated[0], lines[0][dated.end() :].strip()
    across = bool(lines and lines[0])
    # A cancelling row has nothing in its last column, so its later lines are all 등기목적.
    cancels = across and re.match(rf"{RANK}번", purpose) and not any(map(_DETAILS.search, lines))
    tail = "".join(lines[2:]) if cancels and squeeze("".join(lines[2:])).endswith(("말소", "소")) else ""
    lines = lines[:2] if tail else lines
    for index, line in enumerate(lines):
        if index < 2 and "제" not in receipt and (number := _RECEIPT.search(line[:40])):
            if index == 0 and number.start() > 0:
                number = None
            else:
                purpose += line[: number.start()]
                receipt += f"\n{number[0]}"
                line = line[number.end() :].strip()
            if number and index == 1 and cause and not _DETAILS.match(line):
                word, _, line = line.partition(" ")
                cause += f"\n{word}"
        elif index > 1:
            more, line = _more_purpose(squeeze(purpose), line, across=across, index=index)
            purpose += more
        if not cause and not details and (caused := re.match(DATE, line)):
            cause, line = caused[0], line[caused.end() :].strip()
        if line:
            details.append(line)
    return [rank, (purpose + tail).strip(), receipt, cause, "\n".join(details)]


def _more_purpose(purpose: str, line: str, *, across: bool, index: int) -> tuple[str, str]:
    """The start of a later line may still be 등기목적: its tail, or a trust entered under a transfer."""
    if _TRUST.fullmatch(line) and "신탁원부" in line:
        return "\n신탁", line[2:].strip()
    word, _, rest = line.partition(" ")
    unfinished = not _FINISHED.search(purpose) and ((across and index < 8) or "번신탁" in purpose)
    if not _DETAILS.match(line) and (
        _GOES_ON.match(word) or (unfinished and re.search("번|지분|권", purpose))
    ):
        while (
            tail := re.match(r"(중|일부\S*|전부\S*|\d\S*분의\S*|\d\)\S*|이전)(?:\s+|$)", rest)
        ) is not None:
            word, rest = word + tail[1], rest[tail.end() :]
        return f"\n{word}", rest
    return "", line
