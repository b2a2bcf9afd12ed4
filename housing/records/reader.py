"""Recognises a paper by its title and its form's fixed words, and reads the few facts that a check needs."""

import re
import unicodedata
from datetime import date
from typing import Any, cast

from core.wordlists import beside
from housing.lease.text import DAY, to_day
from housing.records.model import Kind, Record
from housing.records.tenancies import read_tenancies
from housing.register.fields import squeeze, terms

_TITLE_LINES = 8
_AFTER_TITLE = r"(?:$|\(?\d|사건|고유번호|발급|문서확인|\(?[갑을]\)?$)"
_PARTICULAR = r"[시군구][가-힣\d]{1,12}[동로길리가](?:지번)?산?\d|\d타경\d|번호:?제?\d{4}|신탁원부제\d"
_CLEARED = "해제|삭제|말소|시정완료|정리|없음|아니"


def kinds() -> dict[str, Any]:
    return beside(__file__, "kinds")


def read_record(text: str, *, ocr: bool = False) -> Record | None:
    text = unicodedata.normalize("NFKC", text).replace("|", " ")
    if (kind := _recognise(text)) is None:
        return None
    record = Record(kind=kind, ocr=ocr, address=_address(text))
    if kind == "building_ledger":
        _read_ledger(record, text)
    elif record.at_auction:
        _read_auction(record, text)
    if kind in ("fixed_dates", "households", "sale_specification"):
        record.tenancies = read_tenancies(kind, text)
    return record


def named_record(stem: str) -> Record | None:
    """For a picture whose words could not be made out: the kind that its file name gives."""
    names = {squeeze(about["name"]): cast("Kind", kind) for kind, about in kinds().items()}
    kind = names.get(re.sub(r"[^가-힣]", "", stem))
    return Record(kind=kind, ocr=True) if kind else None


def _recognise(text: str) -> Kind | None:
    top = [squeeze(line) for line in text[:1500].splitlines() if line.strip()][:_TITLE_LINES]
    opening = squeeze(text[:5000])
    # An article about such papers is about no one house, case or person.
    if not (re.search(DAY, text[:5000]) and re.search(_PARTICULAR, opening)):
        return None
    for kind, about in kinds().items():
        titled = any(re.match(rf".{{0,14}}?(?:{about['title']}){_AFTER_TITLE}", line) for line in top)
        signs = sum(bool(re.search(sign, opening)) for sign in about["signs"])
        if titled and signs >= 2:
            return cast("Kind", kind)
    return None


def _address(text: str) -> str | None:
    label = r"대\s*지\s*위\s*치|소\s*재\s*지|(?:신청|대상)\s*주소|임대차\s*목적물|부동산의\s*표시"
    found = re.search(rf"(?:{label})[ :]*([가-힣]{{2,}}[시도] [^\n]*\d[^\n]*)", text)
    if not found:
        return None
    address = re.split(r"\s(?:도로명\s*주소|명칭|호명칭|(?:요청|조회)\s*기간)", found[1])[0]
    unit = re.search(r"호\s*명\s*칭[ :]*(\S*\d+)호?", text)
    return " ".join([*re.sub(r"지\s*번", " ", address).split(), *([f"{unit[1]}호"] if unit else [])])[:200]


def _read_ledger(record: Record, text: str) -> None:
    # Former uses and lifted marks are in the history, which may lie between two pages of floors.
    pages = [
        re.split("변동(?:사항|내용)", page, maxsplit=1)
        for page in re.split("건축물대장(?=[(총])", squeeze(text))
    ]
    standing, history = "".join(page[0] for page in pages), "".join("".join(page[1:]) for page in pages)
    record.divided = "집합건축물대장" in squeeze(text[:1500]) or "전유부" in standing
    own = re.split("공용부분", standing.partition("전유부분")[2])[0]
    listed = [use for use in terms()["uses"] if use in (own or standing)]
    if not listed:
        listed = [use for use in terms()["uses"] if use in standing]
    record.uses = [use for use in listed if use not in ("주택", "공동주택", "업무시설")] or listed[:1]
    # The last word on it counts, unless the mark is still in the heading.
    last = re.findall(r"위[반법]건축물((?:(?!위[반법]건축물).){0,12})", history)[-1:]
    marked = re.search(rf"위[반법]건축물(?!(?:여부)?:?(?:해당)?(?:{_CLEARED}|N))", standing)
    if marked or (last and not re.search(_CLEARED, last[0])):
        record.violation = True
    elif record.uses and not record.ocr:  # OCR tends to lose the coloured stamp.
        record.violation = False


def _read_auction(record: Record, text: str) -> None:
    flat = " ".join(text.split())
    if number := re.search(r"(\d{4})\s*타\s*경\s*(\d+)", flat):
        record.case_number = f"{number[1]}타경{number[2]}"
    deadline = r"배\s?[당분]\s?요\s?구의?\s?종\s?기"
    record.demand_deadline = _dated(rf"{deadline}(?:일자?)?[은는를을인 :(]*{DAY}", flat) or _dated(
        rf"{DAY}\s*까지[^.\d]{{0,30}}배[당분]\s?요구", flat
    )
    record.sale_date = _dated(rf"매\s?각\s?기\s?일[은 :]*{DAY}", flat)
    record.first_security = _dated(rf"최\s?선\s?순\s?위\s?(?:설\s?정)?(?:\s?일자?)?[ :]*{DAY}", flat)


def _dated(pattern: str, text: str) -> date | None:
    found = re.search(pattern, text)
    return to_day(found.groups()) if found else None
