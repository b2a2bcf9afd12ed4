"""Dates, amounts, names and kinds as a register writes them."""

import re
from datetime import date
from functools import cache
from typing import Any

from core.wordlists import beside
from korean.money import parse_won

RANK = r"\d{1,3}(?:\(\d{1,2}\))?(?:-\d{1,2}){0,5}"
DATE = r"((?:19|20)\d\d)\s*년\s*(\d{1,2})\s*월\s*(\d{1,2})\s*일"
# Chat input is masked before it is read, so a number may have become its name.
ID_NUMBER = r"\d{6}\s?[-.]\s?[\d*●○xX]{3,7}|\[[가-힣]+번호\]"
AMOUNT_LABELS = "채권최고액|전세금|임차보증금|청구금액|채권액"
_HOLDER = r"(?:근?저당권자|전세권자|임차권자|가등기권자|지상권자|환매권자|수탁자|채권자|(?<![가-힣])권리자)"
SHARE = r"(\d[\d,]*(?:\.\d+)?)\s*분\s*의\s*(\d[\d,]*(?:\.\d+)?)"
_NATIONALITY = r"^(?:[가-힣]{1,8}국|캐나다|호주|뉴질랜드|대만|독일|프랑스)인\s+(?=\D)"
_OLD_NUMERALS = str.maketrans("壹貳參拾萬億", "일이삼십만억")


@cache
def terms() -> dict[str, Any]:
    return beside(__file__, "terms")


def squeeze(text: str) -> str:
    """Cells wrap inside words and headings are letter-spaced, so whitespace means nothing."""
    return "".join(text.split())


def find_date(text: str, label: str = "") -> date | None:
    found = re.search(label + DATE, squeeze(text))
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def find_amount(text: str, label: str) -> int | None:
    """The last amount in won after `label`. Misplaced commas or another currency give None."""
    found = re.findall(
        rf"(?:{label}):?(?:일?금|[\\₩])?([\d,]+|[\d,일이삼사오육칠팔구십백천만억]+)원", _plain(text)
    )
    if not found:
        return None
    if re.fullmatch(r"[\d,]+", found[-1]):
        well_formed = re.fullmatch(r"[1-9]\d{0,2}(,\d{3}){1,4}|[1-9]\d{3,13}", found[-1])
        return int(found[-1].replace(",", "")) if well_formed else None
    return parse_won(f"{found[-1]}원")


def _plain(text: str) -> str:
    return squeeze(text).translate(_OLD_NUMERALS)


def kind_of(purpose: str) -> str | None:
    return next((k["kind"] for k in terms()["kinds"] if re.search(k["purpose"], squeeze(purpose))), None)


def amount_label(kind: str) -> str | None:
    return next((k.get("amount") for k in terms()["kinds"] if k["kind"] == kind), None)


def name_at(text: str) -> str | None:
    """The name that `text` begins with. It ends at its 등록번호, which may be on the next line."""
    lines = re.sub(_NATIONALITY, "", text.strip()).split("\n")[:2]
    wrapped = re.match(rf"(\D{{1,60}}?)\s*(?:{ID_NUMBER})", "\n".join(lines))
    name = wrapped[1] if wrapped else re.split(r"\s+\S*\d|\d{5}", lines[0])[0]
    return squeeze(name).strip(":.,·ㆍ-_'")[:60] or None


def find_holder(text: str) -> str | None:
    found = re.search(rf"{_HOLDER}(?:\s*지\s*분\s*{SHARE})?", text)
    return name_at(text[found.end() :]) if found else None
